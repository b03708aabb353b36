/* A GitHub issue or job summary. Text from the site always stands in a code span, where neither
 * markup nor an @mention has any effect. */
#include "report/report.h"

#include "base/utf8.h"

/* GitHub takes 65,536 characters. Counting bytes, with room for the last lines, stays below. */
enum {
    SIZE_LIMIT = 64000,
    ROOM_FOR_SHARED = 8000,
    LONGEST_SHOWN = 300,
    MOST_ROWS = 100 /* in the table of versions */
};

/* How many of a cause's places are listed. */
enum detail {
    DETAIL_NONE,
    DETAIL_EXAMPLES,
    DETAIL_ALL
};

static void add_code(struct buffer *out, struct str text)
{
    SCOPED(buffer) visible = {0};
    utf8_add_visible(&visible, utf8_head(text, LONGEST_SHOWN));
    buffer_add_text(&visible, text.size > LONGEST_SHOWN ? "..." : text.size ? "" : " ");
    size_t longest = 0;
    for (size_t i = 0, ticks = 0; i < visible.size; i++) {
        ticks = visible.data[i] == '`' ? ticks + 1 : 0;
        longest = ticks > longest ? ticks : longest;
    }
    memset(buffer_reserve(out, longest + 1), '`', longest + 1);
    out->size += longest + 1;
    buffer_format(out, longest ? " %.*s " : "%.*s", STR_ARG(buffer_str(&visible)));
    memset(buffer_reserve(out, longest + 1), '`', longest + 1);
    out->size += longest + 1;
}

/* Messages and reasons may quote the site, and are then code too. */
static void add_words(struct buffer *out, struct str text)
{
    if (str_span(text, ASCII_ALNUM " ,;'()-") == text.size)
        buffer_add(out, text);
    else
        add_code(out, text);
}

static void add_table(const struct result *result, struct buffer *out)
{
    if (result->findings.list.count)
        buffer_add_text(out, "\n| Kind | Severity | Findings | Places |\n|---|---|--:|--:|\n");
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        size_t count = 0, places = 0;
        enum severity severity = SEVERITY_OFF;
        ARRAY_EACH (finding, &result->findings.list) {
            if ((*finding)->kind == kind) {
                count++;
                places += (*finding)->occurrences.count;
                severity = (*finding)->severity > severity ? (*finding)->severity : severity;
            }
        }
        if (count)
            buffer_format(out, "| `%s` | %s | %zu | %zu |\n", kinds[kind].name,
                          severity_names[severity], count, places);
    }
}

static void add_versions(struct report *report, struct buffer *out)
{
    struct version_totals totals = versions_count(&report->arena, &report->result->findings, NULL);
    if (!totals.count || !report->result->findings.list.count)
        return;
    buffer_add_text(out, "\n| Version | Errors | Warnings |\n|---|--:|--:|\n");
    for (size_t i = 0; i < totals.count && i < MOST_ROWS; i++) {
        const struct version_total *total = &totals.items[i];
        buffer_add_text(out, "| ");
        /* Even in code, a bar would end the cell. */
        add_code(out, arena_replace(&report->arena, version_label(total->version), '|', '?'));
        buffer_format(out, "%s | %zu | %zu |\n", total->version->is_frozen ? " (frozen)" : "",
                      total->counts[SEVERITY_ERROR], total->counts[SEVERITY_WARNING]);
    }
    if (totals.count > MOST_ROWS)
        buffer_format(out, "\nThe `json` report has %zu more versions.\n",
                      totals.count - MOST_ROWS);
}

static void add_link(struct report *report, struct buffer *out, const struct outcome *link)
{
    struct str symbol = message_symbol(&report->arena, link);
    add_code(out, link->href.size ? message_link(&report->arena, link) : link->finding->target);
    if (symbol.size) {
        buffer_add_text(out, " (");
        add_code(out, symbol);
        buffer_add_char(out, ')');
    }
}

static void add_advice(struct report *report, struct buffer *out, const char *before,
                       const struct outcome *link)
{
    const struct suggestion *suggestion = link->suggestion;
    struct str archive = report_archive(report, link);
    if (archive.size)
        buffer_format(out, "%s[Archived copy](%s)", before, archive.data);
    if (!suggestion)
        return;
    buffer_format(out, "%s%s ", before, suggestion->certain ? "Use" : "Try");
    add_code(out, suggestion->href);
    buffer_add_text(out, ": ");
    add_words(out, suggestion->reason);
}

static void add_place(struct report *report, struct buffer *out, struct location place)
{
    add_code(out, place.line ? arena_format(&report->arena, "%.*s:%u", STR_ARG(place.path),
                                            (unsigned)place.line)
                             : place.path);
}

/* Lists places from the example `first` on. It stops once the text is past the limit. */
static void add_examples(struct report *report, struct buffer *out,
                         const struct description *description, size_t first, enum detail detail)
{
    size_t shown = first;
    while (shown < description->examples.count && detail != DETAIL_NONE &&
           out->size <= SIZE_LIMIT) {
        const struct occurrence *example = description->examples.items[shown++];
        buffer_add_text(out, "  - ");
        add_place(report, out, report_location(report, example));
        buffer_add_text(out, ": ");
        add_link(report, out, example->link);
        add_advice(report, out, ". ", example->link);
        buffer_add_char(out, '\n');
    }
    if (shown && shown < description->lines) {
        buffer_add_text(out, "  - and ");
        buffer_add_count(out, description->lines - shown, "more place");
        buffer_add_char(out, '\n');
    }
}

static void add_lone_finding(struct report *report, struct buffer *out, const struct cause *cause,
                             const struct description *description)
{
    struct location place = report_location(report, cause->lead);
    if (place.line)
        buffer_format(out, "Line %u: ", (unsigned)place.line);
    if (!cause_first(cause)->quote) {
        add_link(report, out, cause->lead->link);
        buffer_add_text(out, ": ");
    }
    add_words(out, description->what);
    if (report_origin(cause->lead))
        buffer_format(out, ", %s", report_origin(cause->lead));
    add_advice(report, out, "\n  - ", cause->lead->link);
}

static void add_cause(struct report *report, struct buffer *out, const struct cause *cause,
                      enum detail detail)
{
    struct description description = report_cause(report, cause, detail == DETAIL_ALL);
    struct str since = report_since(report, cause_first(cause));
    buffer_add_text(out, "- ");
    if (cause->type == CAUSE_ALONE) {
        add_lone_finding(report, out, cause, &description);
    } else {
        buffer_add_text(out, "**");
        description_add_count(out, &description);
        buffer_add_text(out, "**: ");
        add_words(out, description.what);
        if (description.subject.size) {
            buffer_add_text(out, ": ");
            add_code(out, description.subject);
        }
        if (cause_setting(cause)) {
            buffer_add_text(out, ", at ");
            add_place(report, out, report_cause_location(report, cause));
        }
    }
    const struct source_place *quoted = report_quoted_place(cause);
    struct str text = detail == DETAIL_NONE ? STR("")
                      : quoted              ? quoted->quote.text
                                            : report_link_text(report, cause);
    if (text.size) {
        buffer_add_text(out, quoted ? "\n  - Source: " : "\n  - Text: ");
        add_code(out, text);
    }
    if (description.versions.count) {
        buffer_add_text(out, "\n  - In ");
        add_code(out, versions_list(&report->arena, description.versions, false));
    }
    if (since.size)
        buffer_format(out, "\n  - Failing since %s", since.data);
    if (description.to_do.size)
        buffer_format(out, "\n  - **To do:** %.*s", STR_ARG(description.to_do));
    buffer_add_char(out, '\n');
    add_examples(report, out, &description, cause->type == CAUSE_ALONE, detail);
}

/* Lone findings stand under their file, and the other causes under a heading of their own. */
static void add_headings(struct report *report, struct buffer *out, const struct cause *cause,
                         const struct cause *previous)
{
    if (previous && previous->severity != cause->severity)
        previous = NULL;
    if (!previous)
        buffer_add_text(out,
                        cause->severity == SEVERITY_ERROR ? "\n### Errors\n" : "\n### Warnings\n");
    if (cause->type != CAUSE_ALONE) {
        if (!previous || previous->type == CAUSE_ALONE)
            buffer_add_text(out, "\n#### With a shared cause\n\n");
        return;
    }
    struct str path = report_location(report, cause->lead).path;
    if (!previous || previous->type != CAUSE_ALONE ||
        !str_equal(report_location(report, previous->lead).path, path)) {
        buffer_add_text(out, "\n#### ");
        add_code(out, path);
        buffer_add_text(out, "\n\n");
    }
}

/* Adds the causes in their order, with the lone ones up to `lone_limit` bytes. Counts those that
 * do not fit, and says whether all did. */
static bool add_causes(struct report *report, struct buffer *out, enum detail detail,
                       size_t lone_limit, size_t left_out[SEVERITY_COUNT])
{
    const struct cause *previous = NULL;
    bool is_full[2] = {false, false}; /* for shared causes, and for lone ones */
    left_out[SEVERITY_ERROR] = left_out[SEVERITY_WARNING] = 0;
    ARRAY_EACH (each, &report->result->causes.list) {
        bool is_lone = (*each)->type == CAUSE_ALONE;
        size_t before = out->size;
        arena_reset(&report->arena);
        if (!is_full[is_lone]) {
            add_headings(report, out, *each, previous);
            add_cause(report, out, *each, detail);
        }
        is_full[is_lone] |= out->size > (is_lone ? lone_limit : SIZE_LIMIT);
        out->size = is_full[is_lone] ? before : out->size;
        previous = is_full[is_lone] ? previous : *each;
        left_out[(*each)->severity] += is_full[is_lone];
    }
    return !is_full[0] && !is_full[1];
}

void report_markdown(struct report *report, struct buffer *out)
{
    const struct result *result = report->result;
    buffer_add_text(out, "## Link check\n\n");
    report_add_summary(result, out);
    buffer_add_text(out, ".\n");
    add_table(result, out);
    add_versions(report, out);

    /* Examples go before any cause does, and lone findings leave room for the shared causes. */
    size_t start = out->size, left_out[SEVERITY_COUNT];
    for (int detail = report->verbose ? DETAIL_ALL : DETAIL_EXAMPLES; detail >= DETAIL_NONE;
         detail--) {
        if (add_causes(report, out, (enum detail)detail, SIZE_LIMIT, left_out))
            return;
        out->size = start;
    }
    add_causes(report, out, DETAIL_NONE, SIZE_LIMIT - ROOM_FOR_SHARED, left_out);
    buffer_format(out,
                  "\n**Left out to fit GitHub's limit: %zu more causes of errors and %zu of "
                  "warnings.** The `json` report lists all.\n",
                  left_out[SEVERITY_ERROR], left_out[SEVERITY_WARNING]);
}
