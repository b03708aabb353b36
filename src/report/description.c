#include "report/description.h"

#include "fix/repair.h"
#include "report/message.h"
#include "report/remedy.h"
#include "trace/place.h"

enum {
    FEW_EXAMPLES = 3,
    SOME_EXAMPLES = 5,
    MOST_EXAMPLES = 10,
    MOST_DOCUMENTS = 20, /* with markup errors */
    /* A finding's further places are shown while they bring new advice. */
    MOST_WITH_ADVICE = 8,
};

/* Each is the subject of a sentence. */
static const char *const links_of_maker[MAKER_COUNT] = {
    [MAKER_VIEWCODE] = "viewcode's links",
    [MAKER_EXHALE] = "the links in Exhale's trees",
    [MAKER_INDEX] = "the entries of the indexes",
    [MAKER_MARKUP] = "Docutils' links",
    [MAKER_DIAGRAM] = "the links in diagrams",
    [MAKER_MATH] = "formula images",
    [MAKER_SINGLEHTML] = "the singlehtml builder's own links",
    [MAKER_STUB] = "redirect pages",
    [MAKER_THEME] = "the theme's links",
};

static struct str describe_maker(struct arena *arena, const struct cause *cause)
{
    const struct finding *first = cause_first(cause);
    const char *links = links_of_maker[cause->lead->maker];
    if (cause->maker == MAKER_MARKUP)
        return first->is_markup_error ? STR("markup errors in the sources show as dead links")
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

static struct str describe_leftovers(struct arena *arena, const struct findings *findings)
{
    struct buffer text = {0};
    buffer_add_text(&text, "earlier builds left ");
    buffer_add_count(&text, findings->facts->leftovers.count, "page");
    buffer_add_text(&text, " that no source makes any more");
    return buffer_finish(&text, arena);
}

static struct str describe(struct arena *arena, const struct findings *findings,
                           const struct cause *cause)
{
    switch (cause->type) {
    case CAUSE_FAILURE:
    case CAUSE_HOST:
        return str_from(failure_describe(cause_first(cause)->outcome->verdict->failure));
    case CAUSE_LEFTOVERS:
        return describe_leftovers(arena, findings);
    case CAUSE_DROPPED_IDS:
        return STR(
            "pages lack anchors that Sphinx gave them, so correct references miss their place");
    case CAUSE_NO_LISTING:
        return STR("viewcode lists modules that have no source page, such as compiled ones");
    case CAUSE_NO_INDEX:
        return STR("viewcode's [docs] links lead to objects that are documented without an anchor");
    case CAUSE_OWN_NAME:
        return arena_format(arena, "%.*s, for a link that has each page's own name",
                            STR_ARG(message_of_finding(arena, cause_first(cause))));
    case CAUSE_SETTING:
        return arena_format(arena, "links that %.*s makes %s",
                            STR_ARG(cause_setting(cause)->setting_name),
                            cause_first(cause)->kind == KIND_MOVED ? "have moved" : "are broken");
    case CAUSE_LOST_ANCHORS:
        return describe_lost_anchors(arena, findings, cause);
    case CAUSE_DEPTH:
        return arena_format(arena, "%s have the wrong number of ../",
                            links_of_maker[cause->lead->maker]);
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

/* A path is from the root of the build where several versions have the cause. */
static struct str subject_of(struct arena *arena, const struct cause *cause, bool is_joined)
{
    struct str subject = cause->text->subject;
    if (cause->type == CAUSE_REWRITE || (cause->type == CAUSE_ALONE && cause_first(cause)->quote))
        return STR("");
    if (cause->type == CAUSE_ALONE && !(is_joined && cause->text->is_in_build))
        return cause_first(cause)->target;
    if (cause->text->is_in_build && !is_joined)
        subject = arena_concat(arena, cause->lead->file->version->folder, subject);
    return cause->type == CAUSE_PAGES && !subject.size ? STR("./") : subject;
}

/* Whether an occurrence would only repeat an example: it has the same source line, or is the same
 * link on the same page of another version. */
static bool is_repeat(const struct description *description, const struct occurrence *occurrence)
{
    const struct source_place *source = occurrence->file->source;
    for (size_t i = 0; i < description->example_count && i < MOST_EXAMPLES; i++) {
        const struct occurrence *shown = description->examples[i].occurrence;
        const struct source_place *other = shown->file->source;
        bool is_same_line = occurrence->maker && source && source->line && other &&
                            other->line == source->line && str_equal(other->file, source->file);
        bool is_same_page = shown->file->version != occurrence->file->version &&
                            str_equal(link_file_path_in_build(shown->file),
                                      link_file_path_in_build(occurrence->file));
        if (shown == occurrence || ((is_same_line || is_same_page) &&
                                    str_equal(shown->link->href, occurrence->link->href)))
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
    if (at >= most || is_repeat(description, example.occurrence))
        return;
    description->example_count += description->example_count < most;
    memmove(description->examples + at + 1, description->examples + at,
            (description->example_count - at - 1) * sizeof(example));
    description->examples[at] = example;
}

static bool has_new_advice(const struct description *description,
                           const struct occurrence *occurrence)
{
    const struct suggestion *advice = !occurrence->in_theme ? occurrence->link->suggestion : NULL;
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
        if (leads < FEW_EXAMPLES && !occurrence->file->is_leftover &&
            (!occurrence->in_theme || description->example_count < FEW_EXAMPLES))
            offer(description, leads, FEW_EXAMPLES, (struct example){finding, occurrence});
    ARRAY_EACH (occurrence, &finding->occurrences)
        if (leads == 1 && description->example_count < MOST_WITH_ADVICE &&
            has_new_advice(description, occurrence))
            description->examples[description->example_count++] =
                (struct example){finding, occurrence};
}

typedef ARRAY(struct example) example_array;

/* Of the examples that have the same page in their versions, and the same link unless `by_page`,
 * keeps the best. The first stays where it is. */
static void drop_repeats(example_array *examples, bool by_page)
{
    struct arena arena = {0};
    struct table kept = {0};
    struct buffer key = {0};
    ARRAY_EACH (example, examples) {
        const struct occurrence *occurrence = example->occurrence;
        key.size = 0;
        buffer_add(&key, link_file_path_in_build(occurrence->file));
        buffer_add_char(&key, '\0');
        if (!by_page)
            buffer_add(&key, message_link(&arena, occurrence->link));
        size_t count = table_count(&kept);
        struct table_entry *entry = table_enter(&kept, buffer_str(&key), &arena);
        struct example *best = &examples->items[entry - kept.entries.items];
        if (table_count(&kept) > count ||
            (best > examples->items &&
             occurrence_rank(occurrence) < occurrence_rank(best->occurrence)))
            *best = *example;
    }
    examples->count = table_count(&kept);
    buffer_free(&key);
    table_free(&kept);
    arena_free(&arena);
}

static int compare_lines(const void *left, const void *right)
{
    const struct example *a = left, *b = right;
    int order = str_compare(a->occurrence->file->path, b->occurrence->file->path);
    order = order ? order : COMPARE(a->occurrence->line, b->occurrence->line);
    return order ? order : str_compare(a->finding->target, b->finding->target);
}

/* Chooses among the leads of a cause's findings, of which the cause's own is the first. */
static void choose_examples(struct description *description, struct arena *arena,
                            const struct cause *cause, example_array *leads)
{
    bool is_markup = cause->maker == MAKER_MARKUP && cause_first(cause)->is_markup_error;
    if (description->versions.count > 1)
        drop_repeats(leads, false);
    /* No document with an author's mistake is to hide behind another that has many. */
    if (cause->type == CAUSE_LEFTOVERS || (is_markup && leads->count > MOST_EXAMPLES))
        drop_repeats(leads, true);
    size_t most = FEW_EXAMPLES;
    /* Each of a document's mistakes needs an edit of its own. */
    if (cause->type == CAUSE_DOCUMENT)
        most = leads->count;
    else if (cause->type != CAUSE_LEFTOVERS && cause->type != CAUSE_HREF &&
             cause->type != CAUSE_FAILURE && (cause->is_authors || is_markup))
        most = is_markup                       ? MOST_DOCUMENTS
               : leads->count <= MOST_EXAMPLES ? MOST_EXAMPLES
                                               : SOME_EXAMPLES;
    description->examples = arena_alloc(arena, (most + MOST_WITH_ADVICE) * sizeof(struct example));
    description->examples[description->example_count++] = leads->items[0];
    for (size_t i = 1; i < leads->count; i++)
        offer(description, 1, most, leads->items[i]);
    if (cause->type == CAUSE_DOCUMENT)
        array_sort_items(description->examples + 1, description->example_count - 1,
                         sizeof(struct example), compare_lines);
    if (cause->type != CAUSE_LEFTOVERS)
        add_further_places(description, cause_first(cause));
}

struct description description_of(struct arena *arena, const struct findings *findings,
                                  const struct cause *cause, const struct aliases *aliases,
                                  bool was_repaired)
{
    struct description description = {.what = describe(arena, findings, cause),
                                      .versions = versions_of_cause(arena, findings, cause)};
    description.subject = subject_of(arena, cause, description.versions.count > 1);
    example_array leads = {0};
    size_t repairable = 0;
    array_push(&leads, (struct example){cause_first(cause), cause->lead});
    CAUSE_EACH (index, cause) {
        const struct finding *finding = findings->list.items[*index];
        const struct occurrence *lead =
            finding == cause_first(cause) ? cause->lead : finding_lead(finding);
        description.counts[finding->severity]++;
        description.places += finding->occurrences.count;
        repairable += !was_repaired && repair_would_mend(aliases, lead) &&
                      (cause->type == CAUSE_DEPTH || !occurrence_has_line_to_edit(lead));
        if (finding != cause_first(cause))
            array_push(&leads, (struct example){finding, lead});
    }
    choose_examples(&description, arena, cause, &leads);
    array_free(&leads);
    struct remedy remedy = remedy_of(arena, cause, repairable);
    description.remedy = remedy.text;
    description.remedy_is_plain = remedy.is_plain;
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
