#include "check/makers.h"

#include "base/parallel.h"
#include "base/path.h"
#include "base/utf8.h"
#include "check/places.h"
#include "html/prose.h"
#include "site/page_reader.h"

enum {
    FILES_PER_THREAD = 4
};

/* Makers that are known by the file that a link stands in, or by the link alone. */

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

/* Whether a link is where a stub redirects to: its refresh, or another link to the same page. */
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

/* Doxygen gives no class to the links of its page for crawlers, nor to "More...". */
static bool is_doxygens_plain_link(const struct node *file, const struct outcome *link)
{
    return (file->page->traits & PAGE_IS_DOXYGENS) &&
           (str_starts(path_name(file->path), "doxygen_crawl.") ||
            str_is(link->start.id, "details"));
}

static enum maker maker_in_page(struct checker *checker, const struct occurrence *occurrence)
{
    const struct node *file = occurrence->file->node;
    const struct outcome *link = occurrence->link;
    if (is_destination(file->page, link))
        return MAKER_STUB;
    if (occurrence->after_markup_error)
        return MAKER_MARKUP;
    if (link->ref->role == ROLE_EXHALE_TREE)
        return MAKER_EXHALE;
    if (str_ends(file->path, "_cgraph.svg") || str_ends(file->path, "_icgraph.svg"))
        return MAKER_DOXYGEN; /* its call graphs */
    if (!file->is_page)
        return is_diagram(file) ? MAKER_DIAGRAM : !occurrence->in_theme ? MAKER_NONE : MAKER_THEME;
    if (is_doxygens_plain_link(file, link))
        return MAKER_DOXYGEN;
    struct build *build = checker_build(checker, file);
    if (is_singlehtmls_own(build, link))
        return MAKER_SINGLEHTML;
    if (occurrence->in_theme)
        return MAKER_THEME;
    struct str path = build_path(build, file);
    if (is_index(name_at_root(path)))
        return MAKER_INDEX;
    if (str_is(path, "_modules/index.html") &&
        str_starts(link->start.page, file->parent->path.data))
        return MAKER_VIEWCODE;
    return str_contains(link->href, "_images/math/") ? MAKER_MATH : MAKER_NONE;
}

static enum maker maker_of(struct checker *checker, const struct occurrence *occurrence)
{
    if (occurrence->link->is_in_page)
        return maker_in_page(checker, occurrence);
    if (occurrence->link->kind != KIND_STALE_INVENTORY)
        return !occurrence->in_theme ? MAKER_NONE : MAKER_THEME;
    struct tree *tree = checker_tree(checker);
    return checker_build(checker, tree_find(tree, tree->root, occurrence->file->path))
                   ->is_single_page
               ? MAKER_SINGLEHTML
               : MAKER_INDEX;
}

static void survey_finding(struct checker *checker, struct finding *finding)
{
    const struct occurrence *last = NULL;
    ARRAY_EACH (occurrence, &finding->occurrences) {
        /* A sidebar's link comes again on thousands of pages. */
        bool is_repeat = last && last->maker == MAKER_THEME && last->link == occurrence->link &&
                         occurrence->in_theme && !occurrence->after_markup_error &&
                         occurrence->link->is_in_page && !occurrence->file->node->page->refresh;
        occurrence->maker = (uint8_t)(is_repeat ? MAKER_THEME : maker_of(checker, occurrence));
        last = occurrence;
        occurrence->is_lone_module =
            occurrence->maker == MAKER_VIEWCODE && finding->kind == KIND_MISSING_FILE &&
            finding->occurrences.items[0].file->node ==
                finding->occurrences.items[finding->occurrences.count - 1].file->node;
    }
}

/* Makers that are known by the markup around a link. */

struct markup_reading {
    places_by_file places;
    struct {
        struct page_reader *reader;
        struct arena arena;
    } * threads;
};

/* A stray </div> in an author's raw HTML ends the main element early, so that the rest of the
 * document stands after it. */
static bool may_have_strayed(const struct occurrence *occurrence)
{
    return occurrence->is_reference && occurrence->maker == MAKER_THEME &&
           occurrence->line >= occurrence->file->node->page->main_line;
}

/* Docutils turns markup that it cannot read into a link such as "#id3", which tells an author
 * nothing. The reports quote the text of that link instead. */
static bool is_quoted(const struct occurrence *occurrence)
{
    return occurrence->after_markup_error && occurrence->link->finding->is_markup_error &&
           !occurrence->file->is_leftover &&
           str_equal(occurrence->link->start.page, occurrence->file->path);
}

static bool needs_markup(const struct occurrence *occurrence)
{
    return occurrence->maker == MAKER_NONE || may_have_strayed(occurrence) || is_quoted(occurrence);
}

/* NULL if the link has no text. */
static const char *quote(struct arena *arena, struct page_reader *reader, struct str text)
{
    enum {
        LONGEST_QUOTE = 80,
        /* A lone * or ` is hard to find in a source, so it is quoted with the words after it. */
        SHORTEST_QUOTE = 4,
        QUOTE_WITH_WORDS = 30,
    };
    bool is_short = str_trim(text).size < SHORTEST_QUOTE;
    if (is_short) {
        struct str before, after;
        page_reader_surroundings(reader, &before, &after);
        text = arena_concat(arena, text, str_take_until(&after, BLOCK_END));
    }
    struct buffer words = {0};
    for (struct str word; (word = str_take_word(&text)).size;)
        for (buffer_add_text(&words, words.size ? " " : ""); word.size;)
            buffer_add(&words, prose_take_plain(&word));
    struct str all = password_hide(arena, buffer_finish(&words, arena)),
               head = utf8_head(all, is_short ? QUOTE_WITH_WORDS : LONGEST_QUOTE);
    return all.size ? arena_concat(arena, head, head.size < all.size ? STR("...") : STR("")).data
                    : NULL;
}

static bool may_have_sign(struct str html)
{
    static const char *const words[] = {"viewcode-", "treeView", "backref",
                                        "backlink",  "<area",    "math"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (str_contains(html, words[i]))
            return true;
    return false;
}

static enum maker maker_of_sign(struct page_reader *reader, const struct occurrence *occurrence,
                                enum link_sign sign)
{
    static const enum maker makers[] = {
        [SIGN_DOCS_LINK] = MAKER_VIEWCODE, [SIGN_SOURCE_LINK] = MAKER_VIEWCODE,
        [SIGN_TREE_VIEW] = MAKER_EXHALE,   [SIGN_BACK_LINK] = MAKER_MARKUP,
        [SIGN_DIAGRAM] = MAKER_DIAGRAM,    [SIGN_FORMULA] = MAKER_MATH,
        [SIGN_UNRESOLVED] = MAKER_NONE,
    };
    struct str href = occurrence->link->href;
    if (sign == SIGN_SOURCE_LINK && (str_contains(href, "//") || !str_contains(href, "_modules/")))
        return MAKER_LINKCODE;
    const struct node *file = occurrence->file->node;
    if (sign != SIGN_DOXYGEN || !(file->page->traits & PAGE_IS_DOXYGENS))
        return makers[sign];
    /* An author may borrow Doxygen's class, which it then writes after the href. */
    struct str html = page_reader_html(reader, file, occurrence->line);
    return str_starts(str_skip(html, str_find_str(html, href) + href.size), "\" class=")
               ? MAKER_NONE
               : MAKER_DOXYGEN;
}

static void read_markup(struct arena *arena, struct page_reader *reader,
                        struct occurrence *occurrence, size_t skip)
{
    struct link_in_page link = page_reader_find(reader, occurrence->file->node, occurrence->line,
                                                ref_text(occurrence->link->ref), skip);
    if (link.markup && is_quoted(occurrence)) {
        occurrence->link->finding->quote = quote(arena, reader, link.text);
    } else if (link.markup && !(occurrence->in_theme && link.markup->starts_item)) {
        /* The entries of a sidebar's toctree have Docutils' class too, but each starts an item. */
        occurrence->in_theme = false;
        occurrence->maker = (uint8_t)maker_of_sign(reader, occurrence, link.markup->sign);
    }
}

static void read_file(const struct markup_reading *reading, const struct file_places *places,
                      size_t thread)
{
    struct page_reader *reader = reading->threads[thread].reader;
    struct str last = {0};
    bool has_sign = false;
    ARRAY_EACH (each, &places->occurrences) {
        struct occurrence *occurrence = *each;
        struct str html = page_reader_html(reader, places->file, occurrence->line);
        has_sign = html.data == last.data ? has_sign : may_have_sign(html);
        last = html;
        size_t equals;
        if (has_sign || occurrence->maker || (places->file->page->traits & PAGE_IS_DOXYGENS))
            read_markup(&reading->threads[thread].arena, reader, occurrence,
                        (size_t)(each - places->occurrences.items) -
                            places_find(places, occurrence->line, ref_text(occurrence->link->ref),
                                        &equals));
        if (!occurrence->maker &&
            page_reader_is_beside_article(reader, places->file, occurrence->line)) {
            occurrence->in_theme = true;
            occurrence->maker = MAKER_THEME;
        }
    }
}

static int compare_pages(const void *left, const void *right)
{
    const struct file_places *a = left, *b = right;
    return COMPARE((uintptr_t)a->file->page, (uintptr_t)b->file->page);
}

/* Equal files share one parsed page. One thread takes them all, and reads only the first. */
static void read_page(void *context, size_t index, size_t thread)
{
    const struct markup_reading *reading = context;
    const struct file_places *all = reading->places.items;
    if (index && !compare_pages(&all[index - 1], &all[index]))
        return;
    for (size_t i = index; i < reading->places.count && !compare_pages(&all[i], &all[index]); i++)
        read_file(reading, &all[i], thread);
}

void makers_find(struct findings *findings, struct checker *checker)
{
    ARRAY_EACH (finding, &findings->list)
        survey_finding(checker, *finding);
    SCOPED(arena) arena = {0};
    struct markup_reading reading = {.places = places_list(&arena, findings, needs_markup)};
    array_sort(&reading.places, compare_pages);
    size_t count = parallel_thread_count(reading.places.count, FILES_PER_THREAD, checker->jobs);
    reading.threads = arena_zeroed(&arena, count, sizeof(*reading.threads));
    for (size_t i = 0; i < count; i++)
        reading.threads[i].reader = page_reader_new(checker_tree(checker));
    parallel_each(reading.places.count, count, read_page, &reading);
    for (size_t i = 0; i < count; i++) {
        page_reader_free(reading.threads[i].reader);
        arena_adopt(&findings->arena, &reading.threads[i].arena);
    }
}

bool maker_links_back_to_no_id(struct tree *tree, const struct occurrence *lead)
{
    struct address wanted = lead->link->start;
    const struct node *file = tree_find(tree, tree->root, wanted.page);
    struct str listing = link_file_path_in_build(lead->file), last_id = STR("");
    if (!file || !file->page || !str_starts(listing, "_modules/") || !wanted.id.size)
        return false;
    if (!str_take_suffix(&listing, "index.html"))
        listing = path_stem(listing);
    PAGE_EACH_CONTENT_REF (use, ref_at, file->page) {
        struct str text = ref_text(ref_at->ref), name = str_skip(text, str_find(text, "#") + 1);
        if (ref_at->ref->type == REF_ID)
            last_id = text;
        else if (name.size && str_has_suffix(wanted.id, name) &&
                 str_at(wanted.id, wanted.id.size - name.size - 1) == '.' &&
                 str_find_str(text, listing) < text.size)
            return !str_has_suffix(last_id, str_skip(wanted.id, str_find_last(wanted.id, '.')));
    }
    return false;
}
