#include "report/report.h"

#include "base/log.h"
#include "base/path.h"
#include "base/percent.h"
#include "base/utf8.h"

#include <errno.h>
#include <time.h>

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
    SCOPED(buffer) out = {0};
    report.paths.arena = &report.lasting;
    report.checkouts = report.repositories = report.source_pages = report.paths;
    report.draft = draft_open(report.file);
    report.reader = report.sources->tree ? page_reader_new(report.sources->tree) : NULL;
    format->write(&report, &out);
    page_reader_free(report.reader);
    draft_write(&report.draft, buffer_str(&out));
    int error = draft_finish(&report.draft);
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
    struct str *folder =
        table_obtain(&report->paths, path_folder(path), &report->lasting, struct str);
    if (!folder->data)
        *folder =
            path_from_here(&report->lasting, arena_copy(&report->arena, path_folder(path)).data);
    return path_join(&report->arena, *folder, path_name(path));
}

struct location report_location(struct report *report, const struct occurrence *occurrence)
{
    const struct link_file *file = occurrence->file;
    struct str path =
        file->source ? file->source->path : path_join(&report->arena, file->folder, file->path);
    return (struct location){from_here(report, path),
                             file->source ? file->source->line : occurrence->line};
}

struct location report_cause_location(struct report *report, const struct cause *cause)
{
    const struct source_place *setting = cause_setting(cause);
    return setting ? (struct location){from_here(report, setting->path), setting->line}
                   : report_location(report, cause->lead);
}

const struct source_place *report_quoted_place(const struct cause *cause)
{
    const struct source_place *place =
        cause_setting(cause) ? cause_setting(cause) : cause->lead->file->source;
    return place && place->quote.text.size ? place : NULL;
}

struct str report_link_text(struct report *report, const struct cause *cause)
{
    enum {
        MOST_CAUSES = 10000 /* in a longer report, parsing for the texts adds a third to the time */
    };
    const struct occurrence *lead = cause->lead;
    const struct node *page =
        report->result->causes.list.count <= MOST_CAUSES ? lead->file->node : NULL;
    if (report_quoted_place(cause) || !page || !page->is_page || !lead->link->ref ||
        lead->in_theme || lead->after_markup_error)
        return STR("");
    struct str href = ref_text(lead->link->ref),
               text = str_trim(page_reader_find(report->reader, page, lead->line, href, 0).text);
    text = arena_replace(&report->arena, text, '\n', ' ');
    return str_equal(text, href) ? STR("") : quote_of(&report->arena, text, text).text;
}

static struct str day_of(struct arena *arena, time_t time)
{
    struct tm day;
    return time && gmtime_r(&time, &day) ? arena_format(arena, "%04d-%02d-%02d", day.tm_year + 1900,
                                                        day.tm_mon + 1, day.tm_mday)
                                         : STR("");
}

struct str report_first_failure(struct report *report, const struct finding *finding)
{
    const struct verdict *verdict = finding->outcome->verdict;
    return day_of(&report->arena, verdict ? (time_t)verdict->failing_since : 0);
}

struct str report_since(struct report *report, const struct finding *finding)
{
    struct str day = report_first_failure(report, finding);
    return day.size && !str_equal(day, day_of(&report->arena, time(NULL))) ? day : STR("");
}

struct str report_archive(struct report *report, const struct outcome *link)
{
    /* Neither a login nor a query, which may hold a key, is for another site to see. */
    struct str url = str_head(link->start.page, str_find(link->start.page, "?"));
    if (link->kind != KIND_DEAD_URL || link->target_type != TARGET_WEB || outcome_advice(link) ||
        password_is_in(url))
        return STR("");
    return arena_concat(&report->arena, STR("https://web.archive.org/web/"),
                        percent_encode(&report->arena, url, PERCENT_FRAGMENT "()[]\\|*"));
}

struct str report_visible(struct report *report, struct str text)
{
    struct buffer visible = {0};
    utf8_add_visible(&visible, text);
    return buffer_finish(&visible, &report->arena);
}

void report_add_escaped(struct buffer *out, struct str text, const char *signs, const char *format)
{
    for (size_t i = 0; i < text.size; i++)
        if (ascii_is_one_of(text.data[i], signs))
            buffer_format(out, format, text.data[i]);
        else
            buffer_add_char(out, text.data[i]);
}

bool report_lists(const struct occurrence *occurrence, bool *theme_listed)
{
    bool lists = !occurrence->in_theme || !*theme_listed;
    *theme_listed |= occurrence->in_theme;
    return lists;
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

static void add_count(struct buffer *out, const char *before, size_t count, const char *noun)
{
    buffer_add_text(out, before);
    buffer_add_count(out, count, noun);
}

struct str report_describe(struct report *report, const struct occurrence *occurrence)
{
    const struct outcome *link = occurrence->link;
    const struct finding *finding = link->finding;
    struct buffer text = {0};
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
    if (occurrence->in_theme && finding->occurrences.count > 1)
        add_count(&text, ", in ", finding->occurrences.count, "place");
    if (link->suggestion)
        buffer_format(&text, "; %s %.*s (%.*s)", link->suggestion->certain ? "use" : "try",
                      STR_ARG(link->suggestion->href), STR_ARG(link->suggestion->reason));
    return report_visible(report, buffer_finish(&text, &report->arena));
}

static void add_clause(struct buffer *out, size_t count, const char *noun, const char *rest)
{
    if (!count)
        return;
    add_count(out, ", ", count, noun);
    buffer_add_text(out, rest);
}

/* Adds one item of a list such as " (607 exhale, 2 math)", unless its count is 0. */
static void add_share(struct buffer *out, const char **separator, size_t count, const char *name)
{
    if (!count)
        return;
    buffer_add_text(out, *separator);
    buffer_add_number(out, count);
    buffer_format(out, " %s", name);
    *separator = ", ";
}

void report_add_summary(const struct result *result, struct buffer *out)
{
    const struct stats *stats = result->stats;
    buffer_add_count(out, result->stats->pages, "page");
    add_count(out, ", ", stats->links, "link");
    add_count(out, ": ", result->counts[SEVERITY_ERROR], "error");
    add_count(out, ", ", result->counts[SEVERITY_WARNING], "warning");
    if (result->causes.list.count)
        add_count(out, " from ", result->causes.list.count, "cause");
    add_clause(out, result->repaired, "finding", " repaired");
    add_clause(out, result->known, "known finding", "");
    add_clause(out, result->fixed.count, "baseline line", " fixed");
    add_clause(out, result->counts[SEVERITY_OFF], "finding", " turned off");
    buffer_add_text(out, "; ");
    buffer_add_number(out, stats_skipped(stats));
    buffer_add_text(out, " skipped");
    const char *separator = " (";
    for (size_t i = 0; i < SKIP_COUNT; i++)
        add_share(out, &separator, table_count(&stats->skipped[i]), skip_names[i]);
    buffer_add_text(out, stats_skipped(stats) ? ")" : "");
    add_clause(out, table_count(&stats->unchecked_fragments), "fragment", " not checked");
    add_clause(out, stats->cached, "answer", " from the cache");
    separator = " (";
    add_share(out, &separator, stats->overdue, "overdue, to be asked first in the next run)");
    add_clause(out, result->not_requested, "link", " never requested");
    add_clause(out, stats->excluded_pages, "page", " excluded");
    buffer_add_text(out, result->is_out_of_date ? "; the build is out of date" : "");

    buffer_add_text(out, result->complete ? "" : "; the check did not finish");
}

/* Adds " (607 exhale, 2 math)". */
static void add_makers(struct buffer *out, const size_t counts[MAKER_COUNT])
{
    const char *separator = " (";
    for (enum maker maker = MAKER_NONE; maker < MAKER_COUNT; maker++)
        add_share(out, &separator, counts[maker],
                  maker ? maker_names[maker] : "by authors of frozen versions");
    buffer_add_char(out, ')');
}

void repairs_log(const struct repairs *repairs, bool verbose)
{
    SCOPED(arena) arena = {0};
    size_t made[MAKER_COUNT] = {0}, left = 0;
    ARRAY_EACH (each, &repairs->made) {
        const struct outcome *link = (*each)->link;
        made[(*each)->maker]++;
        if (verbose)
            log_note("%s:%u: %.*s is now %.*s",
                     path_join(&arena, (*each)->file->folder, (*each)->file->path).data,
                     (unsigned)(*each)->line, STR_ARG(link->href),
                     STR_ARG(outcome_has_certain_fix(link) ? link->suggestion->href
                                                           : STR("plain text")));
    }
    SCOPED(buffer) text = {0};
    add_count(&text, "repaired ", repairs->made.count, "link");
    add_count(&text, " in ", repairs->files, "file");
    add_makers(&text, made);
    if (repairs->made.count)
        log_note("%s", buffer_finish(&text, &arena).data);
    for (enum maker maker = MAKER_NONE; maker < MAKER_COUNT; maker++)
        left += repairs->left[maker];
    text.size = 0;
    add_count(&text, "left ", left, repairs->left[MAKER_NONE] ? "link" : "generated link");
    add_makers(&text, repairs->left);
    if (left)
        log_note("%.*s with no fix that is certain and safe to make", STR_ARG(buffer_str(&text)));
}
