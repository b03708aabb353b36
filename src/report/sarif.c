/* SARIF 2.1.0, as code scanning services read it. */
#include "base/log.h"
#include "base/percent.h"
#include "report/report.h"

/* GitHub takes 25,000, but silently keeps only this many. */
enum {
    MOST_RESULTS = 5000
};

static json_t *message_of(struct str text)
{
    return json_pack("{so}", "text", json_from_str(text));
}

/* In a message, brackets make a link and braces a placeholder. */
static struct str escape_message(struct arena *arena, struct str text)
{
    struct buffer escaped = {0};
    text = str_substitute(arena, str_substitute(arena, text, "{", "{{"), "}", "}}");
    report_add_escaped(&escaped, text, "[]\\", "\\%c");
    return buffer_finish(&escaped, arena);
}

/* GitHub demands all three texts. */
static json_t *rule_of(struct arena *arena, const struct kind_info *kind)
{
    struct str full = arena_format(arena, "%s. anchorwatch reports this as %s.", kind->summary,
                                   kind->name),
               help = arena_format(arena, "%s See %s under FINDINGS in anchorwatch(1).",
                                   kind->remedy
                                       ? kind->remedy
                                       : "Mend the link; the message has the fix if one is known.",
                                   kind->name);
    return json_pack("{ss so so so s{ss}}", "id", kind->name, "shortDescription",
                     message_of(str_from(kind->summary)), "fullDescription", message_of(full),
                     "help", message_of(help), "defaultConfiguration", "level",
                     kind->severity == SEVERITY_ERROR ? "error" : "warning");
}

/* The fingerprint leaves lines out, so that it outlives edits above the link. `repeat` tells apart
 * a page's links to one target. */
static json_t *result_of(struct report *report, const struct occurrence *occurrence, size_t repeat)
{
    const struct finding *finding = occurrence->link->finding;
    struct arena *arena = &report->arena;
    struct str identity =
        arena_format(arena, "%s\n%.*s\n%.*s", kinds[finding->kind].name, STR_ARG(finding->target),
                     STR_ARG(!occurrence->in_theme ? occurrence->file->path : STR("")));
    /* GitHub's uploader adds a primaryLocationLineHash, and warns of each that is not its own. */
    struct str fingerprint =
        arena_format(arena, "%016llx:%zu", (unsigned long long)str_fingerprint(identity), repeat);
    struct location place = report_location(report, occurrence);
    struct str uri = percent_encode(arena, place.path, PERCENT_FILE_NAME "[]^|");
    json_t *locations = json_pack("[{s{s{so} s{sI}}}]", "physicalLocation", "artifactLocation",
                                  "uri", json_from_str(uri), "region", "startLine",
                                  (json_int_t)(place.line ? place.line : 1));
    return json_pack("{ss si ss so so s{ss}}", "ruleId", kinds[finding->kind].name, "ruleIndex",
                     (int)finding->kind, "level", severity_names[finding->severity], "message",
                     message_of(escape_message(arena, report_describe(report, occurrence))),
                     "locations", locations, "partialFingerprints", "anchorwatch/v1",
                     fingerprint.data);
}

/* Adds a finding's first `most` results, of which its lead is always one. */
static void add_results(struct report *report, json_t *results, const struct finding *finding,
                        size_t most)
{
    const struct occurrence *lead = finding_lead(finding);
    bool theme_listed = lead->in_theme;
    struct str page = STR("");
    size_t repeat = 0, others = 0;
    ARRAY_EACH (occurrence, &finding->occurrences) {
        if (occurrence != lead && !report_lists(occurrence, &theme_listed))
            continue;
        if (!occurrence->in_theme) {
            repeat = str_equal(page, occurrence->file->path) ? repeat + 1 : 1;
            page = occurrence->file->path;
        }
        if (occurrence == lead || ++others < most)
            json_append(results, result_of(report, occurrence, !occurrence->in_theme ? repeat : 1));
        arena_reset(&report->arena);
    }
}

static size_t count_results(const struct finding *finding)
{
    bool theme_listed = false;
    size_t count = 0;
    ARRAY_EACH (occurrence, &finding->occurrences)
        count += report_lists(occurrence, &theme_listed);
    return count;
}

/* Decides how many results each finding gets, and returns how many are left out. First each cause
 * gets one, then each finding, and then the further places come. */
static size_t share_results(const struct result *result, size_t *shares)
{
    size_t room = MOST_RESULTS, left_out = 0;
    for (int round = 0; round < 3; round++) {
        ARRAY_EACH (cause, &result->causes.list) {
            CAUSE_EACH (index, *cause) {
                const struct finding *finding = result->findings.list.items[*index];
                size_t wanted = round == 2 ? count_results(finding)
                                           : round == 1 || finding == cause_first(*cause),
                       more = wanted - shares[*index] < room ? wanted - shares[*index] : room;
                shares[*index] += more;
                room -= more;
                left_out += round == 2 ? wanted - shares[*index] : 0;
            }
        }
    }
    return left_out;
}

void report_sarif(struct report *report, struct buffer *out)
{
    const struct result *result = report->result;
    size_t *shares = arena_zeroed(&report->lasting, result->findings.list.count, sizeof(*shares));
    size_t left_out = share_results(result, shares);
    json_t *results = json_array(), *notes = json_array();
    for (size_t i = 0; i < result->findings.list.count; i++)
        if (shares[i])
            add_results(report, results, result->findings.list.items[i], shares[i]);
    struct buffer summary = {0};
    report_add_summary(result, &summary);
    if (left_out) {
        log_warning("the SARIF report leaves out %zu places, to stay within GitHub's limit",
                    left_out);
        buffer_format(&summary, "; %zu places are left out of this report", left_out);
    }
    json_append(notes, json_pack("{ss so}", "level", left_out ? "warning" : "note", "message",
                                 message_of(buffer_finish(&summary, &report->arena))));
    json_t *rules = json_array();
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        json_append(rules, rule_of(&report->arena, &kinds[kind]));
    json_t *tool = json_pack("{s{ss ss so}}", "driver", "name", "anchorwatch", "version",
                             PACKAGE_VERSION, "rules", rules);
    json_write(out,
               json_pack("{ss ss s[{so s[{sb so}] so}]}", "$schema",
                         "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0",
                         "runs", "tool", tool, "invocations", "executionSuccessful",
                         result->complete, "toolExecutionNotifications", notes, "results", results),
               JSON_INDENT(1));
    buffer_add_char(out, '\n');
}
