/* The "replace" format: the suggestions as a list for --replace. A line that is not certain starts
 * with "# ", and a reason with "## ", so that taking "# " away accepts a line and leaves a reason a
 * comment. A second guess for the same link starts with "# # ", so that one step accepts all the
 * first. */
#include "base/percent.h"
#include "base/utf8.h"
#include "report/report.h"
#include "suggest/replacements.h"

/* A list may have one NEW for each OLD, though several links may share that OLD. */
struct line {
    const struct suggestion *suggestion;
    bool is_certain, was_fetched, has_links_below;
};

/* Whether other findings lie in the folder that this one names. They follow it in the list. */
static bool has_findings_below(const struct findings *findings, size_t index)
{
    struct str folder = findings->list.items[index]->target;
    while (str_ends(folder, "/") && ++index < findings->list.count &&
           str_has_prefix(findings->list.items[index]->target, folder))
        if (str_at(findings->list.items[index]->target, folder.size) != '#' &&
            findings->list.items[index]->target.size > folder.size)
            return true;
    return false;
}

static void gather(struct table *lines, struct arena *arena, const struct findings *findings,
                   size_t index)
{
    const struct outcome *last = NULL;
    ARRAY_EACH (occurrence, &findings->list.items[index]->occurrences) {
        const struct outcome *link = occurrence->link;
        const struct suggestion *advice = link == last ? NULL : outcome_advice(link);
        last = link;
        if (!advice || !advice->old_url.size)
            continue;
        struct line *line =
            table_obtain(lines, percent_decode(arena, advice->old_url), arena, struct line);
        if (!line->suggestion)
            *line =
                (struct line){advice, true, link->suggestion, has_findings_below(findings, index)};
        line->is_certain &=
            advice->certain && str_equal(advice->new_url, line->suggestion->new_url);
    }
}

static bool can_be_read(struct str text)
{
    SCOPED(replacements) trial = {0};
    size_t line;
    return str_find_any(text, "\r\n") == text.size && !replacements_parse(&trial, text, &line);
}

static void add_line(struct report *report, struct buffer *out, const struct line *line,
                     const struct suggestion *suggestion)
{
    /* A line with two folders would stand for all below them. The '#' keeps it to one address. */
    bool is_narrowed = line->has_links_below && str_ends(suggestion->new_url, "/");
    struct str text = arena_format(&report->arena, "%.*s%s %.*s", STR_ARG(suggestion->old_url),
                                   is_narrowed ? "#" : "", STR_ARG(suggestion->new_url));
    if (!can_be_read(text))
        return;
    buffer_add_text(out, "\n## ");
    utf8_add_visible(out, suggestion->reason);
    if (line->is_certain)
        buffer_format(out, " (proof: %s)", suggestion->proof);
    const char *mark = line->is_certain ? "" : suggestion == line->suggestion ? "# " : "# # ";
    buffer_format(out, "%s\n%s%.*s\n", line->was_fetched ? "" : " (not fetched)", mark,
                  STR_ARG(text));
}

void report_replace(struct report *report, struct buffer *out)
{
    const struct findings *findings = &report->result->findings;
    struct table lines = {.arena = &report->lasting}; /* a decoded OLD -> struct line */
    for (size_t i = 0; i < findings->list.count; i++)
        gather(&lines, &report->lasting, findings, i);
    buffer_add_text(out, "## For --replace: an old and a new URL on each line. To accept one that "
                         "is not certain,\n## take the \"# \" before it away.\n");
    TABLE_EACH (entry, &lines) {
        const struct line *line = entry->value;
        for (const struct suggestion *each = line->suggestion; each; each = each->second)
            add_line(report, out, line, each);
        report_pass_on(report, out);
    }
}
