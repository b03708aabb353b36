#include "report/report.h"

#include "base/file.h"
#include "base/log.h"
#include "base/path.h"
#include "base/percent.h"
#include "base/utf8.h"

#include <errno.h>
#include <time.h>

const struct format formats[] = {
    {"text", report_text},
    {"json", report_json},
    {"markdown", report_markdown},
    {"github", report_github},
    {"sarif", report_sarif},
    {"junit", report_junit},
    {"html", report_html},
    {"sphinx", report_sphinx},
    {"patch", report_patch},
    {"replace", report_replace},
    {NULL, NULL},
};

void report_patch(struct report *report, struct buffer *out)
{
    patch_write(&report->result->edits, report->sources, out);
}

void report_pass_on(struct report *report, struct buffer *out)
{
    enum {
        PIECE_SIZE = 256 * 1024
    };
    arena_reset(&report->arena);
    if (out->size >= PIECE_SIZE) {
        draft_write(&report->draft, buffer_str(out));
        out->size = 0;
    }
}

bool report_write(struct report report, const struct format *format)
{
    struct buffer out = {0};
    report.draft = draft_open(report.file);
    format->write(&report, &out);
    draft_write(&report.draft, buffer_str(&out));
    int error = draft_finish(&report.draft);
    buffer_free(&out);
    table_free(&report.paths);
    arena_free(&report.lasting);
    arena_free(&report.described);
    arena_free(&report.arena);
    /* A reader such as `head` has left on purpose, so that is no error to report. */
    if (error == EPIPE)
        return false;
    return !error || log_failure("cannot write the %s report to %s: %s", format->name,
                                 report.file ? report.file : "standard output", file_error(error));
}

/* Only the folder is resolved: a file that is a symlink keeps the name that the repository has. */
static struct str from_here(struct report *report, struct str path)
{
    struct table_entry *entry = table_enter(&report->paths, path_folder(path), &report->lasting);
    if (!entry->value) {
        struct str folder = path_from_here(&report->lasting, entry->key.data);
        entry->value = arena_duplicate(&report->lasting, &folder, sizeof(folder));
    }
    return path_join(&report->arena, *(const struct str *)entry->value, path_name(path));
}

struct report_place report_place(struct report *report, const struct occurrence *occurrence)
{
    if (occurrence->file->source)
        return (struct report_place){from_here(report, occurrence->file->source->path),
                                     occurrence->file->source->line};
    return (struct report_place){
        from_here(report,
                  path_join(&report->arena, occurrence->file->folder, occurrence->file->path)),
        occurrence->line};
}

struct report_place report_cause_place(struct report *report, const struct cause *cause)
{
    const struct source_place *setting = cause_setting(cause);
    return setting ? (struct report_place){from_here(report, setting->path), setting->line}
                   : report_place(report, cause->lead);
}

struct description report_cause(struct report *report, const struct cause *cause)
{
    const struct result *result = report->result;
    arena_reset(&report->described);
    return description_of(&report->described, &result->findings, cause, &result->aliases,
                          result->was_repaired);
}

struct str report_since(struct report *report, const struct finding *finding)
{
    const struct verdict *verdict = finding->outcome->verdict;
    time_t since = verdict ? (time_t)verdict->failing_since : 0;
    struct tm day;
    if (!since || !gmtime_r(&since, &day))
        return STR("");
    return arena_format(&report->arena, "%04d-%02d-%02d", day.tm_year + 1900, day.tm_mon + 1,
                        day.tm_mday);
}

struct str report_archive(struct report *report, const struct outcome *link)
{
    struct str url = link->start.page, after_scheme = str_skip(url, str_find(url, "//") + 2);
    /* A user name is not for another site to see. */
    if (link->kind != KIND_DEAD_URL || link->target_type != TARGET_WEB || outcome_advice(link) ||
        str_contains(str_take_until(&after_scheme, '/'), "@"))
        return STR("");
    return arena_concat(&report->arena, STR("https://web.archive.org/web/"),
                        percent_encode(&report->arena, url, PERCENT_FRAGMENT "()[]\\|*"));
}

bool report_lists(const struct occurrence *occurrence, bool *theme_listed)
{
    bool lists = !occurrence->in_theme || !*theme_listed;
    *theme_listed |= occurrence->in_theme;
    return lists;
}

bool report_fails(const struct report *report, const struct finding *finding)
{
    return finding->severity == SEVERITY_ERROR || report->strict;
}

bool report_has_line(const struct occurrence *occurrence)
{
    return occurrence->file->source && occurrence->file->source->line;
}

bool report_is_from_theme(const struct occurrence *occurrence)
{
    return occurrence->in_theme ||
           (occurrence->file->source && occurrence->file->source->is_for_theme);
}

const char *report_origin(const struct occurrence *occurrence)
{
    if (occurrence->file->is_leftover)
        return "on a page that an earlier build left";
    if (occurrence->maker && occurrence->maker != MAKER_THEME)
        return NULL;
    if (report_is_from_theme(occurrence))
        return "from the theme";
    /* Once the line is known, its file says which of these it is. */
    return occurrence->file->is_generated && !report_has_line(occurrence)
               ? "from a docstring, an include or a generator"
               : NULL;
}

struct str report_describe(struct report *report, const struct finding *finding,
                           const struct occurrence *occurrence)
{
    const struct outcome *link = occurrence->link;
    struct buffer text = {0}, visible = {0};
    buffer_add(&text, message_of_finding(&report->arena, finding));
    if (!finding->quote)
        buffer_format(&text, ": %.*s",
                      STR_ARG(kind_is_removal(finding->kind) ? link->href : finding->target));
    if (message_symbol(&report->arena, link).size)
        buffer_format(&text, " (%.*s)", STR_ARG(message_symbol(&report->arena, link)));
    if (report_since(report, finding).size)
        buffer_format(&text, ", since %s", report_since(report, finding).data);
    if (report_origin(occurrence))
        buffer_format(&text, ", %s", report_origin(occurrence));
    if (occurrence->in_theme && finding->occurrences.count > 1) {
        buffer_add_text(&text, ", in ");
        buffer_add_count(&text, finding->occurrences.count, "place");
    }
    if (link->suggestion)
        buffer_format(&text, "; %s %.*s (%.*s)", link->suggestion->certain ? "use" : "try",
                      STR_ARG(link->suggestion->href), STR_ARG(link->suggestion->reason));
    utf8_add_visible(&visible, buffer_str(&text));
    buffer_free(&text);
    return buffer_finish(&visible, &report->arena);
}

static void add_clause(struct buffer *out, size_t count, const char *noun, const char *rest)
{
    if (!count)
        return;
    buffer_add_text(out, ", ");
    buffer_add_count(out, count, noun);
    buffer_add_text(out, rest);
}

void report_add_summary(const struct result *result, struct buffer *out)
{
    const struct stats *stats = result->stats;
    buffer_add_count(out, result->stats->pages, "page");
    buffer_add_text(out, ", ");
    buffer_add_count(out, stats->links, "link");
    buffer_add_text(out, ": ");
    buffer_add_count(out, result->counts[SEVERITY_ERROR], "error");
    buffer_add_text(out, ", ");
    buffer_add_count(out, result->counts[SEVERITY_WARNING], "warning");
    if (result->causes.list.count) {
        buffer_add_text(out, " from ");
        buffer_add_count(out, result->causes.list.count, "cause");
    }
    add_clause(out, result->repaired, "finding", " repaired");
    add_clause(out, result->known, "known finding", "");
    add_clause(out, result->fixed.count, "baseline line", " fixed");
    add_clause(out, result->counts[SEVERITY_OFF], "finding", " turned off");
    buffer_add_text(out, "; ");
    buffer_add_number(out, stats_skipped(stats));
    buffer_add_text(out, " skipped");
    const char *separator = " (";
    for (size_t i = 0; i < SKIP_COUNT; i++) {
        if (!table_count(&stats->skipped[i]))
            continue;
        buffer_add_text(out, separator);
        buffer_add_number(out, table_count(&stats->skipped[i]));
        buffer_format(out, " %s", skip_names[i]);
        separator = ", ";
    }
    buffer_add_text(out, stats_skipped(stats) ? ")" : "");
    add_clause(out, table_count(&stats->unchecked_fragments), "fragment", " not checked");
    add_clause(out, result->not_requested, "link", " never requested");
    add_clause(out, stats->excluded_pages, "page", " excluded");
    buffer_add_text(out, result->grace_starts_today
                             ? "; the cache is new, so the count for --grace starts today"
                             : "");
    buffer_add_text(out, result->complete ? "" : "; the check did not finish");
}
