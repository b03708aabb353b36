/* One self-contained page. This file gives the data, and report.html draws it. */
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

/* Where the checked pages can be opened: on the site if its URL is known, since the report may be
 * read on another machine. */
static struct str link_to_pages(struct report *report, const struct link_file *file)
{
    if (!file->version || !report->site_url || !url_is_web(report->site_url))
        return link_to_folder(report, file->folder);
    struct str url = password_hide(&report->arena, url_text(&report->arena, report->site_url));
    return str_ends(url, "/") ? url : arena_concat(&report->arena, url, STR("/"));
}

static json_t *source_of(struct report *report, const struct source_place *source)
{
    json_t *object = json_object();
    json_put_str(object, "file", source->file);
    json_put_number(object, "line", source->line);
    if (!source->is_copy)
        json_put_str(object, "url", report_source_page(report, source->path));
    return object;
}

static json_t *place_of(struct report *report, const struct occurrence *occurrence)
{
    const struct outcome *link = occurrence->link;
    json_t *place = json_object();
    json_put_str(place, "page", occurrence->file->path);
    json_put_str(place, "path",
                 percent_encode(&report->arena, occurrence->file->path, PERCENT_FILE_NAME));
    json_put_number(place, "line", occurrence->line);
    /* A markup error's link is a number of Docutils', and the message quotes the text instead. */
    if (!link->finding->quote)
        json_put_str(place, "href", link->href);
    if (occurrence->file->version)
        json_put_str(place, "version", version_name(occurrence->file->version));
    if (message_symbol(&report->arena, link).size)
        json_put_str(place, "symbol", message_symbol(&report->arena, link));
    if (occurrence->file->source)
        json_put(place, "source", source_of(report, occurrence->file->source));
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
    json_put_text(object, "maker", occurrence->maker ? maker_names[occurrence->maker] : "author");
    if (occurrence->file->folder.size && !json_object_get(folders, build))
        json_put_str(folders, build, link_to_pages(report, occurrence->file));
    json_append(places, place_of(report, occurrence));
    /* Each version keeps a place, so that the finding shows when that version is chosen. */
    bool *is_listed = arena_zeroed(
        &report->arena, report->result->findings.facts->versions.count + 1, sizeof(bool));
    is_listed[occurrence->file->version ? occurrence->file->version->index : 0] = true;
    ARRAY_EACH (other, &finding->occurrences) {
        bool *has_version = &is_listed[other->file->version ? other->file->version->index : 0];
        if (other != occurrence && (json_array_size(places) < most_places || !*has_version)) {
            json_append(places, place_of(report, other));
            *has_version = true;
        }
    }
    json_put(object, "places", places);
    return object;
}

static json_t *versions_as_json(struct version_totals totals)
{
    json_t *list = json_array();
    ARRAY_EACH (total, &totals)
        json_append(list, version_as_json(total));
    return list;
}

/* Lists at most `most` of the cause's findings, starting with the one that leads it. */
static json_t *cause_of(struct report *report, const struct cause *cause, size_t most,
                        json_t *folders)
{
    const struct findings *all = &report->result->findings;
    size_t places = ALL_PLACES / all->list.count;
    places = places < MOST_PLACES ? places : MOST_PLACES;
    struct description description = report_cause(report, cause, false);
    json_t *object = json_object(), *findings = json_array();
    if (cause->type != CAUSE_ALONE || (description.versions.count > 1 && cause->count > 1))
        json_put_str(object, "summary", description_sentence(&report->arena, &description));
    if (description.to_do.size)
        json_put_str(object, "remedy", description.to_do);
    if (cause_setting(cause))
        json_put(object, "source", source_of(report, cause_setting(cause)));
    if (report_quoted_place(cause)) {
        const struct quote *quote = &report_quoted_place(cause)->quote;
        struct str rest = str_skip(quote->text, quote->start);
        json_put_str(object, "before", str_head(quote->text, quote->start));
        json_put_str(object, "marked", str_head(rest, quote->size));
        json_put_str(object, "after", str_skip(rest, quote->size));
    }
    json_put_str(object, "linkText", report_link_text(report, cause));
    if (cause->maker)
        json_put_text(object, "maker", maker_names[cause->maker]);
    json_put(object, "versions", versions_as_json(description.versions));
    if (description.versions.count)
        json_put_str(object, "where", versions_list(&report->arena, description.versions, false));
    json_put_number(object, "error", description.counts[SEVERITY_ERROR]);
    json_put_number(object, "warning", description.counts[SEVERITY_WARNING]);
    json_append(findings, finding_of(report, cause_first(cause), places, folders));
    /* Where some must go, those that stay are spread evenly, and so over all versions. */
    for (size_t i = 0; i < cause->count; i++) {
        const struct finding *finding = all->list.items[cause->findings[i]];
        if (finding != cause_first(cause) && json_array_size(findings) < most &&
            i * most % cause->count < most)
            json_append(findings, finding_of(report, finding, places, folders));
    }
    json_put(object, "findings", findings);
    arena_reset(&report->arena);
    return object;
}

/* How many findings a cause may list, so that only the largest causes are cut. */
static size_t find_share(const struct causes *causes)
{
    size_t share = MOST_FINDINGS;
    for (;; share = share * 9 / 10) {
        size_t sum = 0;
        ARRAY_EACH (cause, &causes->list)
            sum += (*cause)->count < share ? (*cause)->count : share;
        if (sum <= MOST_FINDINGS || share == 1)
            return share;
    }
}

void report_html(struct report *report, struct buffer *out)
{
    const struct result *result = report->result;
    json_t *data = json_object(), *causes = json_array(), *folders = json_object();
    struct buffer text = {0};
    report_add_summary(result, &text);
    json_put_str(data, "summary", buffer_finish(&text, &report->arena));
    json_put_text(data, "folder", report->folder);
    json_put(data, "complete", json_boolean(result->complete));
    json_put_number(data, "causeCount", result->causes.list.count);
    json_put(data, "versions",
             versions_as_json(versions_count(&report->arena, &result->findings, NULL)));
    size_t share = find_share(&result->causes);
    for (size_t i = 0; i < result->causes.list.count && i < MOST_FINDINGS; i++)
        json_append(causes, cause_of(report, result->causes.list.items[i], share, folders));
    json_put(data, "causes", causes);
    json_put(data, "folders", folders);

    struct str script = json_for_script(&report->arena, data, JSON_COMPACT);
    template_fill(out, template_report, &script, 1);
}
