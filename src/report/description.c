#include "report/description.h"

#include "check/local.h"
#include "fix/repair.h"
#include "report/message.h"
#include "trace/place.h"

enum {
    FEW_EXAMPLES = 3,
    MARKUP_EXAMPLES = 5,
    MOST_EXAMPLES = 10,
    /* A finding's further places are shown while they bring new advice. */
    MOST_WITH_ADVICE = 8,
};

struct maker_words {
    const char *links;  /* the subject of a sentence */
    const char *remedy; /* where --repair cannot help */
};

static const struct maker_words maker_words[MAKER_COUNT] = {
    [MAKER_VIEWCODE] = {"viewcode's links",
                        "No source line has these links. If a clean build keeps "
                        "them, accept them with --severity viewcode=warning."},
    [MAKER_EXHALE] = {"the links in Exhale's trees",
                      "Exhale writes these files anew, so an edit is lost. If a clean build keeps "
                      "the links, accept them with --severity exhale=warning."},
    [MAKER_INDEX] = {"the entries of the indexes",
                     "Build from a clean folder. If they stay, accept them with --severity "
                     "index=warning."},
    [MAKER_MARKUP] = {"Docutils' links", "Mend the markup at these places; the build log has a "
                                         "message for each."},
    [MAKER_DIAGRAM] = {"the links in diagrams",
                       "Mend the graph's source if it names them, or accept "
                       "them with --severity diagram=warning."},
    [MAKER_MATH] = {"formula images",
                    "Build from a clean folder, and look for LaTeX's errors in the build log."},
    [MAKER_SINGLEHTML] = {"the singlehtml builder's own links",
                          "No source line has these links. Leave them out with --severity "
                          "singlehtml=off."},
    [MAKER_STUB] = {"redirect pages", "Send each redirect to a page that is there, or remove it."},
    [MAKER_THEME] = {"the theme's links",
                     "Mend the template, theme option or toctree that has it."},
};

static struct str describe_maker(struct arena *arena, const struct cause *cause)
{
    const struct finding *first = cause_first(cause);
    const char *links = maker_words[cause->lead->maker].links;
    if (cause->maker == MAKER_MARKUP)
        return first->is_markup_error ? STR("markup errors in the sources have left dead links")
                                      : STR("Docutils' links back to a reference lead nowhere");
    if (cause->maker == MAKER_SINGLEHTML)
        return STR("the singlehtml builder links to pages and anchors that it does not write");
    if (first->kind == KIND_MISSING_FILE || first->kind == KIND_MISSING_ANCHOR ||
        first->kind == KIND_STALE_INVENTORY || first->kind == KIND_MISSING_STYLE_ASSET)
        return arena_format(arena, "%s lead to %s that are not there", links,
                            first->outcome->fault->traits & FAULT_OF_FRAGMENT ? "anchors"
                                                                              : "files");
    return arena_format(arena, "%s fail alike (%.*s)", links,
                        STR_ARG(message_of_finding(arena, first)));
}

static struct str describe_rewrite(struct arena *arena, const struct cause *cause)
{
    const char *verb = outcome_has_certain_fix(cause->lead->link) ? "need" : "may need";
    if (!cause->text->subject.size)
        return arena_format(arena, "these links %s '%.*s' added", verb,
                            STR_ARG(cause->text->replacement));
    if (!cause->text->replacement.size)
        return arena_format(arena, "these links %s '%.*s' removed", verb,
                            STR_ARG(cause->text->subject));
    return arena_format(arena, "these links %s '%.*s' in place of '%.*s'", verb,
                        STR_ARG(cause->text->replacement), STR_ARG(cause->text->subject));
}

static struct str describe_lost_anchors(struct arena *arena, const struct findings *findings,
                                        const struct cause *cause)
{
    size_t moved = 0;
    CAUSE_EACH (index, cause)
        moved += findings->list.items[*index]->outcome->suggestion != NULL;
    struct buffer text = {0};
    buffer_add_count(&text, cause->count, "published anchor");
    buffer_add_text(&text, " left this page, ");
    buffer_add_number(&text, moved);
    buffer_add_text(&text, " for a known place");
    return buffer_finish(&text, arena);
}

static struct str describe(struct arena *arena, const struct findings *findings,
                           const struct cause *cause)
{
    switch (cause->type) {
    case CAUSE_FAILURE:
    case CAUSE_HOST:
        return str_from(failure_describe(cause_first(cause)->outcome->verdict->failure));
    case CAUSE_SETTING:
        return arena_format(arena, "links that %.*s makes %s",
                            STR_ARG(cause_setting(cause)->setting_name),
                            cause_first(cause)->kind == KIND_MOVED ? "have moved" : "are broken");
    case CAUSE_LOST_ANCHORS:
        return describe_lost_anchors(arena, findings, cause);
    case CAUSE_DEPTH:
        return arena_format(arena, "%s have the wrong number of ../",
                            maker_words[cause->lead->maker].links);
    case CAUSE_CANONICAL:
        return arena_format(
            arena, "the canonical links, which Sphinx makes from html_baseurl, fail alike (%.*s)",
            STR_ARG(message_of_finding(arena, cause_first(cause))));
    case CAUSE_HREF:
        return arena_format(arena, "%.*s, for one relative link on many pages",
                            STR_ARG(message_of_finding(arena, cause_first(cause))));
    case CAUSE_FOLDER:
        return cause_first(cause)->kind == KIND_OUTSIDE_TREE
                   ? STR("links lead to a folder outside the tree")
                   : STR("a whole folder is not there");
    case CAUSE_DOWNLOADS:
        return STR("files that pages offer for download are missing from their folder");
    case CAUSE_FILE_TYPE:
        return STR("pages link to a type of file that the tree has few or none of");
    case CAUSE_PAGES:
        return STR("pages that the navigation or an index lists are missing from their folder");
    case CAUSE_DOCS_LINKS:
        return STR("viewcode's [docs] links name the wrong module or page");
    case CAUSE_MAKER:
        return describe_maker(arena, cause);
    case CAUSE_REWRITE:
        return describe_rewrite(arena, cause);
    case CAUSE_DOCUMENT:
        return cause->text->subject.size
                   ? STR("this document links to several anchors that one page lacks")
                   : arena_format(arena, "%.*s, several times in this document",
                                  STR_ARG(message_of_finding(arena, cause_first(cause))));
    default:
        return message_of_finding(arena, cause_first(cause));
    }
}

static struct str subject_of(const struct cause *cause)
{
    if (cause->type == CAUSE_PAGES && !cause->text->subject.size)
        return STR("./");
    return cause->type == CAUSE_ALONE     ? cause_first(cause)->target
           : cause->type == CAUSE_REWRITE ? STR("")
                                          : cause->text->subject;
}

static const char *remedy_of_failure(enum failure failure)
{
    switch (failure) {
    case FAILURE_LIMITING_HOST:
        return "Run again, with a longer --max-wait or a lower --host-rate.";
    case FAILURE_SILENT_HOST:
        return "Run again later, or with a longer --timeout.";
    case FAILURE_OUT_OF_TIME:
        return "Run again, with a longer --max-time.";
    default:
        return "Run again.";
    }
}

/* Some versions of the dirhtml builder write a/index.html, and give a.html as its address. */
static const char *remedy_of_canonical(const struct occurrence *lead)
{
    struct str document = lead->file->path, named = lead->link->start.page;
    if (str_take_suffix(&document, "/index.html") && str_take_suffix(&named, ".html") &&
        str_has_suffix(named, document))
        return "They end in .html, which this build does not write. Correct pageurl in a handler "
               "of Sphinx's html-page-context event.";
    return "Set html_baseurl, or the theme's own option for it, to the full URL at which this "
           "build is published.";
}

/* The remedy that follows from what the findings share, or NULL. */
static const char *remedy_of_type(const struct cause *cause)
{
    switch (cause->type) {
    case CAUSE_FAILURE:
        return remedy_of_failure(cause_first(cause)->outcome->verdict->failure);
    case CAUSE_FAULT:
        return cause_first(cause)->outcome->fault == &fault_needs_host
                   ? "Say with --host how the site is served."
                   : NULL;
    case CAUSE_CANONICAL:
        return remedy_of_canonical(cause->lead);
    case CAUSE_LOST_ANCHORS:
        return "Keep the old addresses alive with --write-redirects.";
    case CAUSE_FOLDER:
        return cause_first(cause)->kind == KIND_OUTSIDE_TREE
                   ? "Mend the links, or have them checked: give --site-url, and --map if you have "
                     "that folder."
                   : "Publish that folder with the pages, or mend the links to it.";
    case CAUSE_DOCUMENT:
        return cause->text->subject.size ? "Give that page the anchors, or mend the links." : NULL;
    case CAUSE_DOWNLOADS:
        return "Build from a clean folder, and see that no later step drops those files.";
    case CAUSE_FILE_TYPE:
        return "Publish those files, or stop linking to that format.";
    case CAUSE_PAGES:
        return "Build from a clean folder, and see that no later step renames or drops pages.";
    default:
        return NULL;
    }
}

/* The remedy where the link is right and its file is amiss, or NULL. */
static const char *remedy_of_file(const struct fault *fault)
{
    if (fault == &fault_dead_symlink)
        return "Put back what the symlink leads to, or publish a copy in its place.";
    if (fault == &fault_compressed)
        return "Publish the file uncompressed, or link to the compressed one.";
    return NULL;
}

/* `otherwise` is the remedy for the findings that --repair leaves. */
static struct str remedy_of_repair(struct arena *arena, size_t repairable, size_t count,
                                   struct str otherwise)
{
    if (repairable == count)
        return STR("Run with --repair, which mends the built pages.");
    struct buffer text = {0};
    buffer_add_text(&text, "Run with --repair, which mends ");
    buffer_add_number(&text, repairable);
    buffer_add_text(&text, " of them in the built pages.");
    if (otherwise.size)
        buffer_format(&text, " For the rest: %.*s", STR_ARG(otherwise));
    return buffer_finish(&text, arena);
}

static bool has_line_to_edit(const struct occurrence *occurrence)
{
    const struct source_place *source = occurrence->file->source;
    return source && source->line && (!occurrence->maker || occurrence->maker == MAKER_THEME);
}

static void find_remedy(struct description *description, const struct cause *cause)
{
    const struct occurrence *lead = cause->lead;
    enum kind kind = cause_first(cause)->kind;
    bool is_edited = has_line_to_edit(lead);
    bool has_fix = is_edited && outcome_has_certain_fix(lead->link);
    const char *remedy = remedy_of_file(cause_first(cause)->outcome->fault);
    if (cause_setting(cause))
        remedy = cause_setting(cause)->is_editable
                     ? "Run with --fix, which changes the address on this line."
                     : "Change the address on this line, or the links that use it.";
    if (remedy) {
        description->remedy = str_from(remedy);
        return;
    }
    remedy = has_fix ? NULL : remedy_of_type(cause);
    remedy = remedy ? remedy : kinds[kind].remedy;
    if (!remedy && !is_edited && kinds[kind].way != FOUND_ON_THE_WEB)
        remedy = maker_words[lead->maker].remedy;
    description->remedy_is_plain =
        cause->type == CAUSE_ALONE && (!remedy || !lead->maker || lead->maker == MAKER_THEME);
    if (!remedy && is_edited && kind != KIND_UNVERIFIED)
        remedy = !has_fix ? "Edit the source line."
                 : lead->file->source->is_editable
                     ? "Edit the source line as shown, or run with --fix."
                     : "Edit the source line as shown.";
    description->remedy = str_from(remedy);
}

/* Each version of a site that was built from one source has the link of that source line. */
static bool repeats_source_line(const struct description *description,
                                const struct occurrence *occurrence)
{
    const struct source_place *source = occurrence->file->source;
    for (size_t i = 0; source && source->line && i < description->example_count; i++) {
        const struct occurrence *shown = description->examples[i].occurrence;
        const struct source_place *other = shown->file->source;
        if (other && other->line == source->line && str_equal(other->file, source->file) &&
            str_equal(shown->link->href, occurrence->link->href))
            return true;
    }
    return false;
}

/* Puts an example among the best `most`, behind those of its own rank. */
static void offer(struct description *description, size_t first, size_t most,
                  struct example example)
{
    unsigned rank = occurrence_rank(example.occurrence);
    size_t at = description->example_count;
    while (at > first && occurrence_rank(description->examples[at - 1].occurrence) > rank)
        at--;
    if (at >= most ||
        (example.occurrence->maker && repeats_source_line(description, example.occurrence)))
        return;
    description->example_count += description->example_count < most;
    memmove(description->examples + at + 1, description->examples + at,
            (description->example_count - at - 1) * sizeof(example));
    description->examples[at] = example;
}

static bool is_shown(const struct description *description, const struct occurrence *occurrence)
{
    for (size_t i = 0; i < description->example_count; i++)
        if (description->examples[i].occurrence == occurrence)
            return true;
    return false;
}

static bool has_new_advice(const struct description *description,
                           const struct occurrence *occurrence)
{
    const struct suggestion *advice = occurrence->in_document ? occurrence->link->suggestion : NULL;
    for (size_t i = 0; advice && i < description->example_count; i++) {
        const struct suggestion *shown = description->examples[i].occurrence->link->suggestion;
        if (shown && str_equal(shown->href, advice->href))
            return false;
    }
    return advice != NULL;
}

/* Where the findings are few, further places of the first one fill the list. */
static void add_further_places(struct description *description, const struct finding *finding)
{
    size_t leads = description->example_count;
    ARRAY_EACH (occurrence, &finding->occurrences)
        if (leads < FEW_EXAMPLES &&
            (occurrence->in_document || description->example_count < FEW_EXAMPLES) &&
            !is_shown(description, occurrence))
            offer(description, leads, FEW_EXAMPLES, (struct example){finding, occurrence});
    ARRAY_EACH (occurrence, &finding->occurrences)
        if (leads == 1 && description->example_count < MOST_WITH_ADVICE &&
            has_new_advice(description, occurrence))
            description->examples[description->example_count++] =
                (struct example){finding, occurrence};
}

/* How many of a cause's findings get an example. */
static size_t count_shown_findings(const struct cause *cause)
{
    if (cause->type == CAUSE_HREF || cause->type == CAUSE_FAILURE)
        return FEW_EXAMPLES;
    /* Each of a document's mistakes needs an edit of its own. */
    if (cause->type == CAUSE_DOCUMENT || (cause->is_authors && cause->count <= MOST_EXAMPLES))
        return cause->count;
    return cause->is_authors || cause->maker == MAKER_MARKUP ? MARKUP_EXAMPLES : FEW_EXAMPLES;
}

static int compare_lines(const void *left, const void *right)
{
    const struct example *a = left, *b = right;
    int order = COMPARE(a->occurrence->line, b->occurrence->line);
    return order ? order : str_compare(a->finding->target, b->finding->target);
}

struct description description_of(struct arena *arena, const struct findings *findings,
                                  const struct cause *cause, const struct aliases *aliases,
                                  bool was_repaired)
{
    size_t most = count_shown_findings(cause),
           room = most > MOST_WITH_ADVICE ? most : MOST_WITH_ADVICE;
    struct description description = {.what = describe(arena, findings, cause),
                                      .subject = subject_of(cause),
                                      .examples = arena_alloc(arena, room * sizeof(struct example)),
                                      .example_count = 1};
    size_t repairable = 0;
    description.examples[0] = (struct example){cause_first(cause), cause->lead};
    CAUSE_EACH (index, cause) {
        const struct finding *finding = findings->list.items[*index];
        const struct occurrence *lead =
            finding == cause_first(cause) ? cause->lead : finding_lead(finding);
        description.counts[finding->severity]++;
        description.places += finding->occurrences.count;
        repairable += !was_repaired && repair_would_mend(aliases, lead) && !has_line_to_edit(lead);
        if (finding != cause_first(cause))
            offer(&description, 1, most, (struct example){finding, lead});
    }
    if (cause->type == CAUSE_DOCUMENT)
        array_sort_items(description.examples + 1, description.example_count - 1,
                         sizeof(struct example), compare_lines);
    add_further_places(&description, cause_first(cause));
    find_remedy(&description, cause);
    if (repairable) {
        description.remedy = remedy_of_repair(arena, repairable, cause->count, description.remedy);
        description.remedy_is_plain = false;
    }
    const struct suggestion *advice = cause->lead->link->suggestion;
    if (advice && advice->role.size && !cause->lead->maker && !cause_setting(cause)) {
        description.remedy = arena_format(
            arena,
            "%.*s%sWith that site in intersphinx_mapping, a role such as %.*s would survive the "
            "next move.",
            STR_ARG(description.remedy), description.remedy.size ? " " : "", STR_ARG(advice->role));
        description.remedy_is_plain = false;
    }
    return description;
}

struct str description_sentence(struct arena *arena, const struct description *description)
{
    return arena_format(arena, "%.*s%s%.*s", STR_ARG(description->what),
                        description->subject.size ? ": " : "", STR_ARG(description->subject));
}

void description_add_count(struct buffer *out, const struct description *description)
{
    size_t errors = description->counts[SEVERITY_ERROR],
           warnings = description->counts[SEVERITY_WARNING];
    if (errors)
        buffer_add_count(out, errors, "error");
    buffer_add_text(out, errors && warnings ? " and " : "");
    if (warnings)
        buffer_add_count(out, warnings, "warning");
    if (description->places > errors + warnings) {
        buffer_add_text(out, " in ");
        buffer_add_count(out, description->places, "place");
    }
}
