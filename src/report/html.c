/* One self-contained page. This file gives the data, and report.html draws it. */
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/percent.h"
#include "base/template.h"
#include "report/report.h"

/* These keep the page to a few megabytes, however broken the site is. */
enum {
    MOST_PLACES = 200, /* of one finding */
    MOST_FINDINGS = 12000,
    ALL_PLACES = 12000,
};

/* A link from the report to a folder. "./" keeps any name from being read as a scheme. */
static struct str link_to_folder(struct report *report, struct str folder)
{
    struct arena *arena = &report->arena;
    struct str from = path_real(arena, arena_copy(arena, path_folder(str_from(report->file))).data);
    struct str to = arena_concat(arena, path_real(arena, arena_copy(arena, folder).data), STR("/"));
    struct str way =
        path_relative(arena, str_is(from, "/") ? from : arena_concat(arena, from, STR("/")), to);
    return arena_concat(arena, STR("./"), percent_encode(arena, way, PERCENT_FILE_NAME));
}

static json_t *place_of(struct report *report, const struct occurrence *occurrence)
{
    const struct outcome *link = occurrence->link;
    json_t *place = json_object();
    json_put_str(place, "page", occurrence->file->path);
    json_put_str(place, "path",
                 percent_encode(&report->arena, occurrence->file->path, PERCENT_FILE_NAME));
    json_put_number(place, "line", occurrence->line);
    json_put_str(place, "href", link->href);
    if (message_symbol(&report->arena, link).size)
        json_put_str(place, "symbol", message_symbol(&report->arena, link));
    if (occurrence->file->source) {
        json_put_str(place, "source", occurrence->file->source->file);
        json_put_number(place, "sourceLine", occurrence->file->source->line);
    }
    if (report_origin(occurrence))
        json_put_text(place, "origin", report_origin(occurrence));
    if (link->suggestion) {
        json_put_str(place, link->suggestion->certain ? "fix" : "try", link->suggestion->href);
        json_put_str(place, "reason", link->suggestion->reason);
    }
    if (report_archive(report, link).size)
        json_put_str(place, "archive", report_archive(report, link));
    return place;
}

static json_t *finding_of(struct report *report, const struct finding *finding, size_t most_places,
                          json_t *folders)
{
    json_t *object = json_object(), *places = json_array();
    json_put_text(object, "kind", kinds[finding->kind].name);
    json_put_text(object, "severity", severity_names[finding->severity]);
    json_put_str(object, "target", finding->target);
    json_put_str(object, "message", message_of_finding(&report->arena, finding));
    json_put_number(object, "count", finding->occurrences.count);
    if (report_since(report, finding).size)
        json_put_str(object, "since", report_since(report, finding));
    const struct occurrence *occurrence = finding_lead(finding);
    const char *build = kind_is_removal(finding->kind) ? "earlier" : "checked";
    json_put_text(object, "build", build);
    if (occurrence->file->folder.size && !json_object_get(folders, build))
        json_put_str(folders, build, link_to_folder(report, occurrence->file->folder));
    json_append(places, place_of(report, occurrence));
    for (size_t i = 0; i < finding->occurrences.count && json_array_size(places) < most_places; i++)
        if (&finding->occurrences.items[i] != occurrence)
            json_append(places, place_of(report, &finding->occurrences.items[i]));
    json_put(object, "places", places);
    return object;
}

/* Lists at most `most` of the cause's findings, starting with the one that leads it. */
static json_t *cause_of(struct report *report, const struct cause *cause, size_t most,
                        json_t *folders)
{
    const struct findings *all = &report->result->findings;
    size_t places = ALL_PLACES / all->list.count;
    places = places < MOST_PLACES ? places : MOST_PLACES;
    struct description description = report_cause(report, cause);
    json_t *object = json_object(), *findings = json_array();
    if (cause->type != CAUSE_ALONE)
        json_put_str(object, "summary", description_sentence(&report->arena, &description));
    if (description.remedy.size && !description.remedy_is_plain)
        json_put_str(object, "remedy", description.remedy);
    if (cause_setting(cause))
        json_put_str(object, "source",
                     arena_format(&report->arena, "%.*s:%u", STR_ARG(cause_setting(cause)->file),
                                  (unsigned)cause_setting(cause)->line));
    if (cause->maker)
        json_put_text(object, "maker", maker_names[cause->maker]);
    json_put_number(object, "error", description.counts[SEVERITY_ERROR]);
    json_put_number(object, "warning", description.counts[SEVERITY_WARNING]);
    json_append(findings, finding_of(report, cause_first(cause), places, folders));
    CAUSE_EACH (index, cause)
        if (all->list.items[*index] != cause_first(cause) && json_array_size(findings) < most)
            json_append(findings, finding_of(report, all->list.items[*index], places, folders));
    json_put(object, "findings", findings);
    arena_reset(&report->arena);
    return object;
}

/* Each cause may have an equal share of what the causes before it have left. */
static json_t *causes_of(struct report *report, json_t *folders)
{
    const struct result *result = report->result;
    json_t *list = json_array();
    size_t room = MOST_FINDINGS, count = result->causes.list.count;
    for (size_t i = 0; i < count && room; i++) {
        size_t most = result->findings.list.count <= MOST_FINDINGS ? room : room / (count - i);
        json_t *cause = cause_of(report, result->causes.list.items[i], most, folders);
        room -= json_array_size(json_object_get(cause, "findings"));
        json_append(list, cause);
    }
    return list;
}

void report_html(struct report *report, struct buffer *out)
{
    const struct result *result = report->result;
    json_t *data = json_object(), *folders = json_object();
    struct buffer text = {0};
    report_add_summary(result, &text);
    json_put_str(data, "summary", buffer_str(&text));
    json_put_text(data, "folder", report->folder);
    json_put(data, "complete", json_boolean(result->complete));
    json_put_number(data, "pages", result->stats->pages);
    json_put_number(data, "links", result->stats->links);
    json_put_number(data, "errors", result->counts[SEVERITY_ERROR]);
    json_put_number(data, "warnings", result->counts[SEVERITY_WARNING]);
    json_put_number(data, "skipped", stats_skipped(result->stats));
    json_put_number(data, "causeCount", result->causes.list.count);
    json_put(data, "causes", causes_of(report, folders));
    json_put(data, "folders", folders);

    text.size = 0;
    json_write_for_script(&text, data, JSON_COMPACT);
    template_fill(out, template_report, (struct str[]){buffer_str(&text)}, 1);
    buffer_free(&text);
}
