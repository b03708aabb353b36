/* The report for scripts. It holds no time, so the same site always gives the same bytes.
 * It may have millions of occurrences, each on a line of its own. So it is written as it is made,
 * and what the occurrences of one link share is put into JSON once. */
#include "base/path.h"
#include "report/report.h"

enum {
    LINKS_REMEMBERED = 61
};

/* The members of an occurrence that depend on its link alone. */
struct link_members {
    const struct outcome *link;
    struct buffer text;
    size_t suggestion; /* where that member starts; the others stand before it */
};

struct writer {
    struct report *report;
    struct buffer *out;
    struct link_members links[LINKS_REMEMBERED];
};

static void add_string(struct buffer *out, const char *before, struct str text)
{
    bool is_plain = true;
    for (size_t i = 0; i < text.size; i++)
        is_plain &=
            ((signed char)text.data[i] >= ' ') & (text.data[i] != '"') & (text.data[i] != '\\');
    buffer_add_text(out, before);
    if (!is_plain) {
        json_write(out, json_from_str(text), 0);
        return;
    }
    buffer_add_char(out, '"');
    buffer_add(out, text);
    buffer_add_char(out, '"');
}

static void add_number(struct buffer *out, const char *before, size_t number)
{
    buffer_add_text(out, before);
    buffer_add_digits(out, number);
}

static void add_source(struct buffer *out, const struct source_place *source)
{
    if (!source)
        return;
    add_string(out, ", \"source\": {\"file\": ", source->file);
    if (source->line)
        add_number(out, ", \"line\": ", source->line);
    buffer_add_char(out, '}');
}

static json_t *summary_of(const struct result *result)
{
    const struct stats *stats = result->stats;
    json_t *summary = json_object(), *reasons = json_object();
    json_put_number(summary, "pages", result->stats->pages);
    json_put_number(summary, "links", stats->links);
    json_put_number(summary, "external", table_count(&stats->external));
    json_put_number(summary, "skipped", stats_skipped(stats));
    json_put_number(summary, "errors", result->counts[SEVERITY_ERROR]);
    json_put_number(summary, "warnings", result->counts[SEVERITY_WARNING]);
    json_put(summary, "complete", json_boolean(result->complete));
    for (size_t i = 0; i < SKIP_COUNT; i++)
        if (table_count(&stats->skipped[i]))
            json_put_number(reasons, skip_names[i], table_count(&stats->skipped[i]));
    json_put(summary, "skipped_by", reasons);
    json_put_number(summary, "unchecked_fragments", table_count(&stats->unchecked_fragments));
    json_put_number(summary, "excluded_pages", stats->excluded_pages);
    json_put_number(summary, "off", result->counts[SEVERITY_OFF]);
    json_put_number(summary, "known", result->known);
    json_put_number(summary, "fixed", result->fixed.count);
    json_put_number(summary, "causes", result->causes.list.count);
    json_put_number(summary, "repaired", result->repaired);
    json_put_number(summary, "not_requested", result->not_requested);
    json_put_number(summary, "cached", result->stats->cached);
    return summary;
}

static const struct link_members *write_link(struct writer *writer, const struct outcome *link)
{
    struct link_members *written = &writer->links[(uintptr_t)link % LINKS_REMEMBERED];
    struct buffer *text = &written->text;
    if (written->link == link)
        return written;
    written->link = link;
    text->size = 0;
    add_string(text, ", \"href\": ", link->href);
    struct str symbol = message_symbol(&writer->report->arena, link);
    if (symbol.size)
        add_string(text, ", \"symbol\": ", symbol);
    written->suggestion = text->size;
    const struct suggestion *suggestion = link->suggestion;
    if (suggestion) {
        add_string(text, ", \"suggestion\": {\"target\": ", address_text(suggestion->target));
        add_string(text, ", \"reason\": ", suggestion->reason);
        buffer_add_text(text, suggestion->certain ? ", \"certain\": true" : ", \"certain\": false");
        add_string(text, ", \"href\": ", suggestion->href);
        buffer_add_char(text, '}');
    }
    return written;
}

static void add_occurrence(struct writer *writer, const struct occurrence *occurrence)
{
    struct buffer *out = writer->out;
    const struct link_members *link = write_link(writer, occurrence->link);
    add_string(out, "{\"page\": ", occurrence->file->path);
    add_number(out, ", \"line\": ", occurrence->line ? occurrence->line : 1);
    buffer_add(out, str_head(buffer_str(&link->text), link->suggestion));
    add_source(out, occurrence->file->source);
    if (report_is_from_theme(occurrence))
        buffer_add_text(out, ", \"origin\": \"theme\"");
    else if (occurrence->file->is_generated)
        buffer_add_text(out, ", \"origin\": \"generated\"");
    if (occurrence->file->is_leftover)
        buffer_add_text(out, ", \"leftover\": true");
    if (occurrence->maker)
        add_string(out, ", \"maker\": ", str_from(maker_names[occurrence->maker]));
    buffer_add(out, str_skip(buffer_str(&link->text), link->suggestion));
    buffer_add_char(out, '}');
}

static void add_finding(struct writer *writer, const struct finding *finding)
{
    struct buffer *out = writer->out;
    add_string(out, "  {\"kind\": ", str_from(kinds[finding->kind].name));
    add_string(out, ", \"severity\": ", str_from(severity_names[finding->severity]));
    add_string(out, ", \"target\": ", finding->target);
    add_string(out, ", \"message\": ", message_of_finding(&writer->report->arena, finding));
    if (outcome_status(finding->outcome))
        add_number(out, ", \"status\": ", (size_t)outcome_status(finding->outcome));
    struct str since = report_first_failure(writer->report, finding);
    if (since.size)
        add_string(out, ", \"since\": ", since);
    buffer_add_text(out, ", \"occurrences\": [");
    ARRAY_EACH (occurrence, &finding->occurrences) {
        buffer_add(out, occurrence == finding->occurrences.items ? STR("\n   ") : STR(",\n   "));
        add_occurrence(writer, occurrence);
        report_pass_on(writer->report, out);
    }
    buffer_add_text(out, "]}");
}

static void add_cause(struct report *report, struct buffer *out, const struct cause *cause)
{
    struct description description = report_cause(report, cause, false);
    add_string(out, "  {\"summary\": ", description_sentence(&report->arena, &description));
    if (description.remedy.size)
        add_string(out, ", \"remedy\": ", description.remedy);
    if (cause->maker)
        add_string(out, ", \"maker\": ", str_from(maker_names[cause->maker]));
    add_source(out, cause_setting(cause));
    ARRAY_EACH (total, &description.versions)
        add_string(out, total == description.versions.items ? ", \"versions\": [" : ", ",
                   version_name(total->version));
    buffer_add_text(out, description.versions.count ? "]" : "");
    CAUSE_EACH (index, cause)
        add_number(out, index == cause->findings ? ", \"findings\": [" : ", ", *index);
    buffer_add_text(out, "]}");
    report_pass_on(report, out);
}

static json_t *fixed_of(const struct result *result)
{
    json_t *list = json_array();
    ARRAY_EACH (each, &result->fixed) {
        json_t *entry = json_object();
        json_put_text(entry, "kind", kinds[(*each)->kind].name);
        json_put_str(entry, "target", (*each)->target);
        json_put_str(entry, (*each)->in_content ? "page" : "href", (*each)->place);
        json_append(list, entry);
    }
    return list;
}

/* The paths are those by which the user can delete the pages. */
static void add_leftovers(struct report *report, struct buffer *out)
{
    const char *separator = "\n  ";
    buffer_add_text(out, ",\n \"leftovers\": [");
    ARRAY_EACH (page, &report->result->findings.facts->leftovers) {
        if (!(*page)->can_be_deleted)
            continue;
        add_string(out, separator,
                   path_join(&report->arena, str_from(report->folder), (*page)->path));
        separator = ",\n  ";
        report_pass_on(report, out);
    }
    buffer_add_char(out, ']');
}

void report_json(struct report *report, struct buffer *out)
{
    const struct result *result = report->result;
    buffer_add_text(out, "{\"version\": 1,\n \"summary\": ");
    json_write(out, summary_of(result), 0);
    struct version_totals totals = versions_count(&report->arena, &result->findings, NULL);
    ARRAY_EACH (total, &totals) {
        buffer_add_text(out, total == totals.items ? ",\n \"versions\": [\n" : ",\n");
        json_write(out, version_as_json(total), 0);
    }
    buffer_add_text(out, totals.count ? "]" : "");
    buffer_add_text(out, ",\n \"causes\": [");
    ARRAY_EACH (cause, &result->causes.list) {
        buffer_add_text(out, cause == result->causes.list.items ? "\n" : ",\n");
        add_cause(report, out, *cause);
    }
    struct writer writer = {.report = report, .out = out};
    buffer_add_text(out, "],\n \"findings\": [");
    ARRAY_EACH (finding, &result->findings.list) {
        buffer_add_text(out, finding == result->findings.list.items ? "\n" : ",\n");
        add_finding(&writer, *finding);
    }
    for (size_t i = 0; i < LINKS_REMEMBERED; i++)
        buffer_free(&writer.links[i].text);
    buffer_add_char(out, ']');
    add_leftovers(report, out);
    if (result->fixed.count) {
        buffer_add_text(out, ",\n \"fixed\": ");
        json_write(out, fixed_of(result), 0);
    }
    buffer_add_text(out, "}\n");
}
