#include "check/makers.h"

#include "base/interrupt.h"
#include "base/parallel.h"
#include "base/path.h"
#include "check/markup_errors.h"
#include "check/places.h"
#include "check/stray_tags.h"
#include "html/link_markup.h"
#include "html/scan.h"
#include "site/reread.h"

enum {
    FILES_PER_THREAD = 4
};

/* Makers that are known by the file that a link stands in, or by the link alone. */

struct survey {
    struct tree *tree;
    struct builds *builds;
};

/* The name of a page at the root of a build, as html and dirhtml write it; or "". */
static struct str name_at_root(struct str path)
{
    struct str name = document_name(path);
    return path_is_page(path) && !str_contains(name, "/") ? name : STR("");
}

static bool is_index(struct str name)
{
    return str_is(name, "genindex") || str_starts(name, "genindex-") || str_ends(name, "-modindex");
}

static bool is_diagram(const struct node *file)
{
    struct str name = path_name(file->path);
    return str_ends_nocase(name, ".svg") &&
           (str_starts(name, "graphviz-") || str_starts(name, "inheritance-") ||
            page_count_id(file->page, STR("graph0")) || page_count_id(file->page, STR("node1")));
}

/* A stub names its destination in the refresh, and often again in a link or as canonical. */
static bool is_destination(const struct page *page, const struct outcome *link)
{
    if (!page->refresh || page->refresh->role != ROLE_REFRESH)
        return ref_is_refresh(link->ref);
    struct str own = ref_text(link->ref), destination = ref_text(page->refresh);
    return str_equal(str_take_until(&own, '#'), str_take_until(&destination, '#'));
}

static bool is_singlehtmls_own(struct build *build, const struct outcome *link)
{
    struct str name = name_at_root(str_skip(link->start.page, build->root->path.size));
    return link->target_type == TARGET_FILE &&
           (str_starts(link->start.id, "document-") || is_index(name) || str_is(name, "search")) &&
           build->is_single_page;
}

static enum maker maker_in_page(struct survey *survey, const struct occurrence *occurrence)
{
    const struct node *file = occurrence->file->node;
    const struct outcome *link = occurrence->link;
    if (is_destination(file->page, link))
        return MAKER_STUB;
    if (occurrence->after_markup_error)
        return MAKER_MARKUP;
    if (link->ref->role == ROLE_EXHALE_TREE)
        return MAKER_EXHALE;
    if (!file->is_page)
        return is_diagram(file)          ? MAKER_DIAGRAM
               : occurrence->in_document ? MAKER_NONE
                                         : MAKER_THEME;
    struct build *build = build_of(survey->builds, survey->tree, file->parent);
    if (is_singlehtmls_own(build, link))
        return MAKER_SINGLEHTML;
    if (!occurrence->in_document)
        return MAKER_THEME;
    struct str path = build_path(build, file);
    if (is_index(name_at_root(path)))
        return MAKER_INDEX;
    if (str_is(path, "_modules/index.html") &&
        str_starts(link->start.page, file->parent->path.data))
        return MAKER_VIEWCODE;
    return str_contains(link->href, "_images/math/") ? MAKER_MATH : MAKER_NONE;
}

bool maker_lists_module_without_page(const struct occurrence *occurrence)
{
    const struct outcome *link = occurrence->link;
    const struct occurrence *all = link->finding->occurrences.items;
    return occurrence->maker == MAKER_VIEWCODE && link->kind == KIND_MISSING_FILE &&
           !outcome_has_certain_fix(link) &&
           str_is(link_file_path_in_build(occurrence->file), "_modules/index.html") &&
           all[0].file->node == all[link->finding->occurrences.count - 1].file->node;
}

static enum maker maker_of(struct survey *survey, const struct occurrence *occurrence)
{
    if (occurrence->link->is_in_page)
        return maker_in_page(survey, occurrence);
    if (occurrence->link->kind != KIND_STALE_INVENTORY)
        return occurrence->in_document ? MAKER_NONE : MAKER_THEME;
    struct node *folder =
        tree_find(survey->tree, survey->tree->root, path_folder(occurrence->file->path));
    return build_of(survey->builds, survey->tree, folder)->is_single_page ? MAKER_SINGLEHTML
                                                                          : MAKER_INDEX;
}

static void survey_finding(struct survey *survey, struct finding *finding)
{
    const struct occurrence *last = NULL;
    ARRAY_EACH (occurrence, &finding->occurrences) {
        /* A sidebar's link comes again on thousands of pages. */
        bool is_repeat = last && last->maker == MAKER_THEME && last->link == occurrence->link &&
                         !occurrence->in_document && !occurrence->after_markup_error &&
                         occurrence->link->is_in_page && !occurrence->file->node->page->refresh;
        occurrence->maker = (uint8_t)(is_repeat ? MAKER_THEME : maker_of(survey, occurrence));
        last = occurrence;
    }
}

/* Makers that are known by the markup around a link. */

struct reading {
    const struct tree *tree;
    places_by_file places;
    struct arena *arenas; /* one for each thread */
    atomic_size_t next;
};

static bool needs_markup(const struct occurrence *occurrence)
{
    return occurrence->maker == MAKER_NONE ||
           (occurrence->after_markup_error && !occurrence->file->is_leftover);
}

static void read_file(struct link_markup *markup, const struct file_places *places)
{
    static const enum maker makers[] = {
        [SIGN_NONE] = MAKER_NONE,
        [SIGN_DOCS_LINK] = MAKER_VIEWCODE,
        [SIGN_SOURCE_LINK] = MAKER_VIEWCODE,
        [SIGN_TREE_VIEW] = MAKER_EXHALE,
        [SIGN_BACK_LINK] = MAKER_MARKUP,
        [SIGN_DIAGRAM] = MAKER_DIAGRAM,
        [SIGN_FORMULA] = MAKER_MATH,
    };
    /* Lines that lie close together are read as one part. */
    struct occurrence *const *items = places->occurrences.items;
    for (size_t first = 0, last; first < places->occurrences.count; first = last + 1) {
        for (last = first; last + 1 < places->occurrences.count &&
                           items[last + 1]->line <= items[last]->line + 1;)
            last++;
        link_markup_read(markup, items[first]->line, items[last]->line);
    }
    /* For the first of several equal links on a line: how many of them have been met. */
    size_t *met = memory_zeroed(places->occurrences.count + 1, sizeof(*met));
    ARRAY_EACH (link, &markup->links) {
        size_t count, first = places_find(places, link->line, link->href, &count);
        struct occurrence *occurrence = met[first] < count ? items[first + met[first]++] : NULL;
        if (occurrence && !occurrence->maker)
            occurrence->maker = (uint8_t)makers[link->sign];
    }
    free(met);
}

static void give_to_theme(struct occurrence *occurrence)
{
    occurrence->maker = MAKER_THEME;
    occurrence->origin = ORIGIN_THEME;
    occurrence->in_document = false;
}

/* The pydata theme, and sphinx-book-theme with it, put buttons, a sidebar and a footer into <main>.
 * The document is the article between them. */
static void mark_theme_around_article(const struct file_places *places, const struct reread *page)
{
    struct str rest = str_skip(page->text, str_find(page->text, "<article class=\"bd-article\""));
    if (!rest.size)
        return;
    const char *start = rest.data, *end = str_end(rest);
    for (; (rest = str_skip(rest, str_find(rest, "</article>"))).size; rest = str_skip(rest, 1))
        end = rest.data;
    uint32_t first = page->first_line + scan_count_lines(page->text.data, start, true),
             last = first + scan_count_lines(start, end, true);
    ARRAY_EACH (each, &places->occurrences) {
        struct occurrence *occurrence = *each;
        if (!occurrence->maker && (occurrence->line < first || occurrence->line > last))
            give_to_theme(occurrence);
    }
}

static void read_places(struct reading *reading, size_t share, struct link_markup *markup,
                        struct reread *page, const struct file_places *places)
{
    reread_page(page, reading->tree->folder, places->file, places->occurrences.items[0]->line);
    link_markup_open(markup, page->text, page->first_line);
    read_file(markup, places);
    mark_theme_around_article(places, page);
    markup_errors_quote(&reading->arenas[share], &markup->names, places, page);
}

/* Equal files of two versions may still differ in which of their links are broken. */
static bool has_same_links(const struct file_places *done, const struct file_places *places)
{
    if (done->occurrences.count != places->occurrences.count)
        return false;
    for (size_t i = 0; i < places->occurrences.count; i++) {
        const struct occurrence *a = done->occurrences.items[i], *b = places->occurrences.items[i];
        if (a->line != b->line || !str_equal(ref_text(a->link->ref), ref_text(b->link->ref)) ||
            a->after_markup_error != b->after_markup_error ||
            markup_error_is_quoted(a) != markup_error_is_quoted(b))
            return false;
    }
    return true;
}

static void copy_reading(const struct file_places *done, const struct file_places *places)
{
    for (size_t i = 0; i < places->occurrences.count; i++) {
        const struct occurrence *from = done->occurrences.items[i];
        struct occurrence *to = places->occurrences.items[i];
        to->maker = from->maker;
        if (to->maker == MAKER_THEME)
            give_to_theme(to);
        if (markup_error_is_quoted(to))
            to->link->finding->quote = from->link->finding->quote;
    }
}

/* Equal files share one parsed page. */
static bool equals_previous(const places_by_file *places, size_t index)
{
    return index && index < places->count &&
           places->items[index].file->page == places->items[index - 1].file->page;
}

/* Equal files stand together, and all go to the thread that takes the first of them. */
static void read_share(void *context, size_t share)
{
    struct reading *reading = context;
    const places_by_file *all = &reading->places;
    struct link_markup *markup = link_markup_new();
    struct reread page = {0};
    for (size_t i; (i = atomic_fetch_add(&reading->next, 1)) < all->count;) {
        if (equals_previous(all, i))
            continue;
        if (interrupt_requested())
            break;
        do {
            const struct file_places *places = &all->items[i];
            if (equals_previous(all, i) && has_same_links(places - 1, places))
                copy_reading(places - 1, places);
            else
                read_places(reading, share, markup, &page, places);
        } while (equals_previous(all, ++i) && !interrupt_requested());
    }
    reread_free(&page);
    link_markup_free(markup);
}

static int compare_pages(const void *left, const void *right)
{
    const struct file_places *a = left, *b = right;
    return COMPARE((uintptr_t)a->file->page, (uintptr_t)b->file->page);
}

void makers_find(struct findings *findings, struct tree *tree, struct builds *builds, size_t jobs)
{
    stray_tags_find(findings, tree, jobs);
    struct survey survey = {.tree = tree, .builds = builds};
    ARRAY_EACH (finding, &findings->list)
        survey_finding(&survey, *finding);

    struct reading reading = {.tree = tree, .places = places_list(findings, needs_markup)};
    array_sort(&reading.places, compare_pages);
    size_t threads = parallel_thread_count(reading.places.count, FILES_PER_THREAD, jobs);
    reading.arenas = memory_zeroed(threads, sizeof(*reading.arenas));
    if (reading.places.count)
        parallel_run(threads, threads, read_share, &reading);
    for (size_t i = 0; i < threads; i++)
        arena_adopt(&findings->arena, &reading.arenas[i]);
    free(reading.arenas);
    places_free(&reading.places);
}
