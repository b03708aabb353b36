/* The report for people at a terminal, laid out like a compiler's messages. */
#include "report/report.h"

#include "base/path.h"
#include "base/utf8.h"
#include "markup/columns.h"

enum {
    FIXED_SHOWN = 5,
    LONGEST_SHOWN = 400,
    LONG_REPORT = 20
};

#define BOLD "\033[1m"
#define FAINT "\033[2m"
#define RED "\033[1;31m"
#define GREEN "\033[1;32m"
#define YELLOW "\033[1;33m"
#define PLAIN "\033[0m"

struct printer {
    struct report *report;
    struct buffer *out;
    const struct suggestion *advised; /* the last that was printed */
};

static void add(struct printer *printer, const char *style, struct str text)
{
    bool styled = printer->report->color && *style;
    struct str shown = printer->report->verbose ? text : utf8_head(text, LONGEST_SHOWN);
    buffer_add_text(printer->out, styled ? style : "");
    utf8_add_visible(printer->out, shown);
    buffer_add_text(printer->out, shown.size < text.size ? "..." : "");
    buffer_add_text(printer->out, styled ? PLAIN : "");
}

/* The same, and ends the line. */
static void add_last(struct printer *printer, const char *style, struct str text)
{
    add(printer, style, text);
    buffer_add_char(printer->out, '\n');
}

/* Adds an indented line that starts with a label. */
static void add_labelled(struct printer *printer, const char *style, struct str label,
                         struct str text)
{
    buffer_add_text(printer->out, "    ");
    add(printer, style, label);
    add_last(printer, "", text);
}

static void add_location(struct printer *printer, const char *style, struct str path, uint32_t line)
{
    /* A CI runner would take a line that starts with "::" for a command. */
    bool styled = printer->report->color && *style;
    buffer_add_text(printer->out, styled ? style : "");
    buffer_add_text(printer->out, str_starts(str_trim_start(path), ":") ? "./" : "");
    add(printer, "", path);
    buffer_add_char(printer->out, ':');
    if (line) {
        buffer_add_digits(printer->out, line);
        buffer_add_char(printer->out, ':');
    }
    buffer_add_text(printer->out, styled ? PLAIN " " : " ");
}

/* The copy in _sources is not the file to edit, so then the source's own name is given. */
static struct str source_name(const struct source_place *source)
{
    return source->is_copy ? source->file : source->path;
}

static void add_lead(struct printer *printer, const char *style,
                     const struct occurrence *occurrence)
{
    const struct link_file *file = occurrence->file;
    if (report_has_line(occurrence))
        add_location(printer, style, source_name(file->source), file->source->line);
    else
        add_location(printer, style, path_join(&printer->report->arena, file->folder, file->path),
                     occurrence->line);
}

static void add_advice(struct printer *printer, const struct outcome *link)
{
    const struct suggestion *advice = link->suggestion, *last = printer->advised;
    if (!advice ||
        (last && str_equal(last->href, advice->href) && str_equal(last->reason, advice->reason)))
        return;
    printer->advised = advice;
    buffer_add_text(printer->out, "    ");
    add(printer, GREEN, advice->certain ? STR("fix: ") : STR("try: "));
    add(printer, "", advice->href);
    add_last(printer, FAINT,
             arena_format(&printer->report->arena, " (%.*s)", STR_ARG(advice->reason)));
}

/* Where a link comes from, as far as its location does not show; or "". */
static struct str origin_of(struct arena *arena, const struct occurrence *occurrence)
{
    const char *origin = report_origin(occurrence);
    if (!occurrence->file->source || report_has_line(occurrence) || occurrence->maker)
        return str_from(origin);
    return arena_format(arena, "%s %.*s%s%s", origin ? "not found in" : "from",
                        STR_ARG(source_name(occurrence->file->source)), origin ? ": " : "",
                        origin ? origin : "");
}

static void add_link(struct printer *printer, const struct occurrence *occurrence)
{
    const struct outcome *link = occurrence->link;
    add(printer, "", message_link(&printer->report->arena, link));
    if (message_symbol(&printer->report->arena, link).size) {
        buffer_add_text(printer->out, " = ");
        add(printer, BOLD, message_symbol(&printer->report->arena, link));
    }
    struct str origin = origin_of(&printer->report->arena, occurrence);
    if (origin.size)
        add(printer, FAINT, arena_format(&printer->report->arena, " (%.*s)", STR_ARG(origin)));
    buffer_add_char(printer->out, '\n');
}

/* Adds what the headline has not said of the lead: its built page, the link as written, and where
 * it comes from. */
static void add_lead_details(struct printer *printer, const struct cause *cause, struct str subject)
{
    const struct occurrence *lead = cause->lead;
    struct arena *arena = &printer->report->arena;
    bool is_named =
        !message_symbol(arena, lead->link).size &&
        (str_equal(lead->link->href, subject) ||
         (cause->type == CAUSE_ALONE && (!lead->link->href.size || cause_first(cause)->quote)));
    /* A file of --links-from is its own source, so there is no built page to name. */
    bool has_page = report_has_line(lead) && lead->file->node;
    struct str page = path_join(arena, lead->file->folder, lead->file->path),
               origin = origin_of(arena, lead);
    if (is_named && !has_page && !origin.size)
        return;
    buffer_add_text(printer->out, "    ");
    if (is_named) {
        add(printer, FAINT,
            has_page ? arena_format(arena, "built as %.*s:%u%s", STR_ARG(page),
                                    lead->line ? (unsigned)lead->line : 1, origin.size ? ", " : "")
                     : STR(""));
        add_last(printer, FAINT, origin);
        return;
    }
    if (has_page)
        add_location(printer, FAINT, page, lead->line);
    else
        add(printer, FAINT, STR("link: "));
    add_link(printer, lead);
}

/* Text of a source or a page, for the terminal. An editor would take a number as in "a.py:12: x",
 * "a.py(12): x" or "a.py|12| x" for a place to go to, so a space is put before the last sign. */
static struct str quoted(struct report *report, struct str text)
{
    struct buffer shown = {0};
    size_t first_sign = str_find_any(text, ":(|\"");
    for (size_t i = 0; i < text.size; i++) {
        if (i > first_sign && ascii_is_one_of(text.data[i], ":|") &&
            ascii_is_digit(str_at(text, i - 1 - (text.data[i - 1] == ')'))))
            buffer_add_char(&shown, ' ');
        buffer_add_char(&shown, text.data[i]);
    }
    return report_visible(report, buffer_finish(&shown, &report->arena));
}

/* Adds the source line with the link marked, or else the link's text. */
static void add_quote(struct printer *printer, const struct cause *cause)
{
    struct report *report = printer->report;
    const struct source_place *place = report_quoted_place(cause);
    struct str text = report_link_text(report, cause);
    if (text.size)
        add_labelled(printer, FAINT, STR("text: "), quoted(report, text));
    if (!place)
        return;
    const struct quote *quote = &place->quote;
    struct str margin = arena_format(&report->arena, "%u | ", (unsigned)place->line);
    add_labelled(printer, FAINT, margin, quoted(report, quote->text));
    size_t first = columns_of(quoted(report, str_head(quote->text, quote->start))),
           end = columns_of(quoted(report, str_head(quote->text, quote->start + quote->size)));
    struct str marks = arena_format(&report->arena, "^%*s", (int)(end - first - (end > first)), "");
    add(printer, FAINT,
        arena_format(&report->arena, "    %*s%*s", (int)margin.size, "| ", (int)first, ""));
    add_last(printer, cause->severity == SEVERITY_ERROR ? RED : YELLOW,
             arena_replace(&report->arena, marks, ' ', '~'));
}

static void add_headline(struct printer *printer, const struct cause *cause,
                         const struct description *description)
{
    struct buffer *out = printer->out;
    const struct occurrence *lead = cause->lead;
    const struct source_place *setting = cause_setting(cause);
    if (setting)
        add_location(printer, BOLD, setting->path, setting->line);
    else
        add_lead(printer, BOLD, lead);
    add(printer, cause->severity == SEVERITY_ERROR ? RED : YELLOW,
        cause->severity == SEVERITY_ERROR ? STR("error:") : STR("warning:"));
    buffer_add_char(out, ' ');
    add(printer, "", description->what);
    if (description->subject.size) {
        buffer_add_text(out, ": ");
        add(printer, BOLD, description->subject);
    }
    struct str since = report_since(printer->report, cause_first(cause));
    if (cause->count > 1) {
        buffer_add_text(out, " (");
        description_add_count(out, description);
        buffer_add_char(out, ')');
    }
    if (since.size)
        buffer_format(out, " (since %s)", since.data);
    bool names_maker = cause->maker && (cause->maker != MAKER_THEME || cause->count > 1);
    buffer_add_text(out, printer->report->color ? FAINT " [" : " [");
    buffer_add_text(out, kinds[cause_first(cause)->kind].name);
    if (names_maker)
        buffer_format(out, ", %s", maker_names[cause->maker]);
    buffer_add_text(out, printer->report->color ? "]" PLAIN "\n" : "]\n");
    if (cause->type != CAUSE_LEFTOVERS)
        add_quote(printer, cause);

    struct report *report = printer->report;
    size_t versions = description->versions.count;
    if (versions)
        add_labelled(printer, FAINT,
                     versions == 1 ? STR("version: ")
                                   : arena_format(&report->arena, "%zu versions: ", versions),
                     versions_list(&report->arena, description->versions, report->verbose));
    if (setting || cause->type == CAUSE_LEFTOVERS)
        return;
    add_lead_details(printer, cause, description->subject);
    add_advice(printer, lead->link);
}

static void add_rest(struct printer *printer, size_t count)
{
    if (!count)
        return;
    buffer_add_text(printer->out, "  and ");
    buffer_add_number(printer->out, count);
    buffer_add_text(printer->out, " more");
    add_last(printer, FAINT, STR(" (--verbose lists all)"));
}

/* The remedy is to delete the pages, so their links are not listed. */
static void add_leftovers(struct printer *printer, const struct description *description)
{
    struct report *report = printer->report;
    const node_array *all = &report->result->findings.facts->leftovers;
    size_t shown = report->verbose ? all->count : description->examples.count;
    for (size_t i = 0; i < shown; i++) {
        const struct node *page =
            report->verbose ? all->items[i] : description->examples.items[i]->file->node;
        buffer_add_text(printer->out, "  ");
        add_location(printer, "", path_join(&report->arena, str_from(report->folder), page->path),
                     0);
        buffer_add_text(printer->out, !report->verbose       ? "left by an earlier build\n"
                                      : page->can_be_deleted ? "can be deleted\n"
                                                             : "may still be needed\n");
        report_pass_on(report, printer->out);
    }
    add_rest(printer, all->count - shown);
}

static void add_cause(struct printer *printer, const struct cause *cause)
{
    struct description description = report_cause(printer->report, cause, printer->report->verbose);
    printer->advised = NULL;
    add_headline(printer, cause, &description);
    if (description.to_do.size)
        add_labelled(printer, GREEN, STR("remedy: "), description.to_do);
    if (cause->type == CAUSE_LEFTOVERS) {
        add_leftovers(printer, &description);
    } else {
        for (size_t i = !cause_setting(cause); i < description.examples.count; i++) {
            const struct occurrence *occurrence = description.examples.items[i];
            buffer_add_text(printer->out, "  ");
            add_lead(printer, "", occurrence);
            add_link(printer, occurrence);
            add_advice(printer, occurrence->link);
            report_pass_on(printer->report, printer->out);
        }
        add_rest(printer, description.lines - description.examples.count);
    }
    buffer_add_char(printer->out, '\n');
    report_pass_on(printer->report, printer->out);
}

/* In a terminal the eye lands next to the prompt. So errors come after warnings, and the authors'
 * own after the makers'. Each of those groups stays in the order of its files. */
static void add_causes(struct printer *printer, const struct causes *causes)
{
    struct cause *const *list = causes->list.items;
    for (size_t end = causes->list.count, first; end; end = first) {
        for (first = end - 1; first && list[first - 1]->severity == list[first]->severity &&
                              list[first - 1]->is_authors == list[first]->is_authors;)
            first--;
        for (size_t i = first; i < end; i++)
            add_cause(printer, list[i]);
    }
}

static void add_fixed(struct printer *printer)
{
    const struct result *result = printer->report->result;
    if (!result->fixed.count)
        return;
    add(printer, GREEN, STR("fixed:"));
    buffer_add_char(printer->out, ' ');
    buffer_add_count(printer->out, result->fixed.count, "line");
    buffer_add_text(printer->out, " of the baseline can go (--write-baseline renews it)\n");
    size_t shown = 0;
    for (; shown < result->fixed.count && (shown < FIXED_SHOWN || printer->report->verbose);
         shown++) {
        const struct baseline_entry *entry = result->fixed.items[shown];
        add_last(printer, "",
                 arena_format(&printer->report->arena, "  %s %.*s, in %.*s",
                              kinds[entry->kind].name, STR_ARG(entry->target),
                              STR_ARG(entry->in_content ? entry->place : STR("the theme"))));
    }
    add_rest(printer, result->fixed.count - shown);
    buffer_add_char(printer->out, '\n');
}

static void add_version_totals(struct printer *printer)
{
    struct report *report = printer->report;
    struct version_totals totals = versions_count(&report->arena, &report->result->findings, NULL);
    if (!totals.count || !report->result->findings.list.count)
        return;
    bool has_frozen = false;
    add_last(printer, FAINT, STR(" errors warnings version"));
    ARRAY_EACH (total, &totals) {
        buffer_format(printer->out, "%7zu %8zu ", total->counts[SEVERITY_ERROR],
                      total->counts[SEVERITY_WARNING]);
        add(printer, "", version_label(total->version));
        buffer_add_text(printer->out, total->version->is_frozen ? " (frozen)\n" : "\n");
        has_frozen |= total->version->is_frozen;
    }
    if (!has_frozen && report->result->counts[SEVERITY_ERROR])
        buffer_add_text(printer->out, "note: name the versions that will not be built again with "
                                      "--frozen, and they only warn\n");
    buffer_add_char(printer->out, '\n');
}

/* Under a long report: what it consists of, and what to do about it. */
static void add_overview(struct printer *printer)
{
    const struct result *result = printer->report->result;
    size_t counts[KIND_COUNT] = {0}, certain = 0;
    bool has_copy = false;
    ARRAY_EACH (finding, &result->findings.list) {
        const struct occurrence *first = finding_lead(*finding);
        counts[(*finding)->kind]++;
        certain += edits_mend(&result->edits, first->file->source);
        has_copy |= first->file->source && first->file->source->is_copy;
    }
    for (size_t i = 0; i < KIND_COUNT; i++)
        if (counts[i])
            buffer_format(printer->out, "%7zu %s\n", counts[i], kinds[i].name);
    if (has_copy)
        buffer_add_text(
            printer->out,
            "note: with --source-dir, source files are named by paths that you can open\n");
    ARRAY_EACH (cause, &result->causes.list)
        certain = (*cause)->was_edited ? 0 : certain;
    if (certain)
        buffer_format(printer->out, "note: --fix mends %zu of them in the sources\n", certain);
    if (!result->known && result->counts[SEVERITY_ERROR])
        buffer_add_text(printer->out, "note: to fail only for new faults, see --write-baseline\n");
}

void report_text(struct report *report, struct buffer *out)
{
    const struct result *result = report->result;
    struct printer printer = {.report = report, .out = out};
    add_causes(&printer, &result->causes);
    if (!report->quiet) {
        add_fixed(&printer);
        add_version_totals(&printer);
        if (result->causes.list.count > LONG_REPORT)
            add_overview(&printer);
        struct buffer summary = {0};
        report_add_summary(result, &summary);
        buffer_format(&summary, "; %.2f s", result->seconds);
        add_last(&printer,
                 result->counts[SEVERITY_ERROR]                          ? RED
                 : result->counts[SEVERITY_WARNING] || !result->complete ? YELLOW
                                                                         : GREEN,
                 buffer_finish(&summary, &report->arena));
    }
}
