#include "suggest/viewcode.h"

#include "base/interrupt.h"
#include "base/parallel.h"
#include "base/percent.h"
#include "check/places.h"
#include "site/page_reader.h"
#include "suggest/proofs.h"

enum {
    MOST_COMPARED = 256,
    WAYS_PER_THREAD = 16
};

/* An object's definition in the documentation. */
struct definition {
    const struct node *page;
    const struct build *build;
    struct str id;
    bool has_source_link;
    struct definition *next;
};

/* A broken [docs] link. */
struct docs_link {
    struct occurrence *occurrence;
    const struct build *build;
    struct str block; /* the object's name within its module, which is the id of its code */
};

/* A link that may be the [source] link of a definition. Only its markup can tell. */
struct way_back {
    struct definition definition;
    uint32_t line;
    struct str href;
    struct table_entry *block; /* in `by_block` */
    bool is_confirmed;
};

struct finder {
    struct searcher *searcher;
    struct advice_list *advice;
    struct checker *checker;
    struct arena arena, scratch; /* the arrays and tables live in the first */
    ARRAY(struct docs_link) links;
    struct table by_name;  /* a block's name -> the definitions whose ids end in it */
    struct table by_block; /* "listing#block" -> the definitions that lead back to it */
    ARRAY(struct way_back) ways;
    size_t shares; /* among which those are confirmed */
};

static struct str block_key(struct arena *arena, const struct node *listing, struct str block)
{
    return address_text(address_new(arena, listing->path, block));
}

static void add_definition(struct finder *finder, struct table_entry *list,
                           struct definition definition)
{
    definition.next = list->value;
    list->value = arena_keep(&finder->arena, definition);
}

static bool may_be_docs_link(const struct occurrence *occurrence)
{
    return occurrence->maker == MAKER_VIEWCODE && occurrence->link->start.id.size;
}

static bool ends_in_name(struct str id, struct str name)
{
    return str_has_suffix(id, name) && str_at(id, id.size - name.size - 1) == '.';
}

/* A [docs] link directly follows the id of its block, and ends in that name. */
static void list_links(struct finder *finder, const struct file_places *places)
{
    const struct ref *before = NULL;
    PAGE_EACH_REF (use, ref_at, places->file->page) {
        const struct ref *ref = ref_at->ref;
        size_t count = 0, first = 0;
        if (ref->type == REF_LINK && before && before->type == REF_ID)
            first = places_find(places, use->line + ref_at->line, ref_text(ref), &count);
        if (count == 1 && !advice_has(finder->advice, places->occurrences.items[first]->link) &&
            ends_in_name(places->occurrences.items[first]->link->start.id, ref_text(before))) {
            struct str block = ref_text(before);
            array_push_in(&finder->arena, &finder->links,
                          (struct docs_link){places->occurrences.items[first],
                                             checker_build(finder->checker, places->file), block});
            table_add(&finder->by_name, block, NULL);
            table_add(&finder->by_block, block_key(&finder->arena, places->file, block), NULL);
        }
        before = ref;
    }
}

static void note_definition(struct finder *finder, struct definition definition)
{
    for (struct str name = definition.id; str_take_until(&name, '.'), name.size;) {
        struct table_entry *list = table_find(&finder->by_name, name);
        if (list)
            add_definition(finder, list, definition);
    }
}

static void note_way_back(struct finder *finder, struct way_back way)
{
    const struct site *site = &finder->checker->site;
    struct str block = way.href;
    str_take_until(&block, '#');
    arena_reset(&finder->scratch);
    block = percent_decode(&finder->scratch, block);
    if (!table_find(&finder->by_name, block))
        return;
    struct target target;
    site_resolve_from(site, &finder->scratch, &site->home, way.definition.page, way.href, &target);
    way.block = target.node
                    ? table_find(&finder->by_block, block_key(&finder->scratch, target.node, block))
                    : NULL;
    if (way.block)
        array_push_in(&finder->arena, &finder->ways, way);
}

static void scan_page(struct finder *finder, const struct node *file)
{
    const struct build *build = checker_build(finder->checker, file);
    struct way_back way = {0};
    PAGE_EACH_CONTENT_REF (use, ref_at, file->page) {
        const struct ref *ref = ref_at->ref;
        if (ref->type == REF_ID && ref->role == ROLE_SECTION) {
            note_definition(finder, way.definition);
            way.definition = (struct definition){.page = file, .build = build, .id = ref_text(ref)};
        } else if (ref->type == REF_LINK && way.definition.page &&
                   str_at(ref_text(ref), 0) != '#' && str_contains(ref_text(ref), "_modules/")) {
            way.href = ref_text(ref);
            way.line = use->line + ref_at->line;
            way.definition.has_source_link = true;
            note_way_back(finder, way);
        }
    }
    note_definition(finder, way.definition);
}

static bool is_source_link(struct page_reader *reader, const struct way_back *way)
{
    for (size_t skip = 0;; skip++) {
        const struct marked_link *link =
            page_reader_find(reader, way->definition.page, way->line, way->href, skip).markup;
        if (!link || (link->sign == SIGN_SOURCE_LINK && str_equal(link->term, way->definition.id)))
            return link;
    }
}

static void confirm_share(void *context, size_t share)
{
    const struct finder *finder = context;
    size_t count = finder->ways.count, shares = finder->shares;
    struct page_reader *reader = page_reader_new(checker_tree(finder->checker));
    struct way_back *ways = finder->ways.items;
    for (size_t i = count * share / shares;
         i < count * (share + 1) / shares && !interrupt_requested(); i++)
        ways[i].is_confirmed = is_source_link(reader, &ways[i]);
    page_reader_free(reader);
}

/* An object may be documented under several names, or inherited by several classes. The best
 * definition has the id that the link names, or else the block's name, or is on the link's page. */
static int score_way_back(const struct docs_link *link, const struct definition *definition)
{
    struct address wanted = link->occurrence->link->start;
    return 1 + 4 * str_equal(definition->id, wanted.id) +
           2 * ends_in_name(definition->id, link->block) +
           str_equal(definition->page->path, wanted.page);
}

static struct str owner_of(const struct docs_link *link, const struct definition *definition)
{
    return str_head(definition->id, definition->id.size - link->block.size - 1);
}

/* Whether a module is the one at `path`, such as "pkg/core", or a package above that. */
static bool holds_module(struct str module, struct str path)
{
    while (module.size)
        if (!str_equal(str_take_until(&module, '.'), str_take_until(&path, '/')))
            return false;
    return true;
}

/* A public module's code is exported by the packages above it, and a private one's by any module.
 * What another module has under the same name is another thing. */
static bool may_export(const struct docs_link *link, const struct definition *definition)
{
    struct str wanted = link->occurrence->link->start.id, owner = owner_of(link, definition),
               listing = str_skip(build_path(link->build, link->occurrence->file->node),
                                  strlen("_modules/"));
    listing = document_name(listing);
    return holds_module(owner, listing) || str_contains(listing, "/_") ||
           (str_has_prefix(wanted, owner) && str_at(wanted, owner.size) == '.');
}

/* Without a way back, an id fits if it is the same name in the same build and package, and is
 * neither a class's member nor the definition of other code. */
static int score_name(const struct docs_link *link, const struct definition *definition)
{
    struct str wanted = link->occurrence->link->start.id, owner = owner_of(link, definition),
               package = owner;
    bool is_member = false;
    for (struct str rest = owner; rest.size;) {
        struct str part = str_take_until(&rest, '.');
        str_take_prefix(&part, "_");
        is_member |= ascii_is_upper(str_at(part, 0)) && part.data > owner.data + 1;
    }
    return definition->build == link->build && !definition->has_source_link && !is_member &&
           str_equal(str_take_until(&package, '.'), str_take_until(&wanted, '.'));
}

/* The one definition with the highest score above 0, or NULL. */
static const struct definition *choose(const struct docs_link *link, const struct definition *list,
                                       int (*score_of)(const struct docs_link *,
                                                       const struct definition *))
{
    const struct definition *best = NULL;
    int highest = 0;
    for (size_t compared = 0; list; list = list->next) {
        int score = score_of(link, list);
        if (++compared > MOST_COMPARED)
            return NULL;
        bool is_repeat = best && best->page == list->page && str_equal(best->id, list->id);
        if (score && score >= highest && !is_repeat)
            best = score > highest ? list : NULL;
        highest = score > highest ? score : highest;
    }
    return best;
}

static void settle_link(struct finder *finder, const struct docs_link *link)
{
    struct arena *scratch = &finder->scratch;
    struct occurrence *occurrence = link->occurrence;
    arena_reset(scratch);
    const struct definition *ways =
        table_get(&finder->by_block, block_key(scratch, occurrence->file->node, link->block));
    const struct definition *definition =
        ways ? choose(link, ways, score_way_back)
             : choose(link, table_get(&finder->by_name, link->block), score_name);
    if (!definition || (!ways && !may_export(link, definition)))
        return;
    struct query query = search_query(finder->searcher, scratch, occurrence->link);
    struct url page = site_url_of(scratch, &finder->checker->site.home, definition->page);
    if (str_ends(query.start.url.path, "/"))
        page.path = page_as_folder(page.path);
    struct proposal *found = search_explain(
        search_try_place(&query, &page, STR(""), definition->id), GROUNDS_MAKER,
        ways ? STR("its [source] link leads back here") : STR("the only definition of that name"));
    /* Two listings in one folder may have the same link for different objects. */
    advice_add(finder->advice, &query, proofs_judge(&query, found), occurrence);
}

void viewcode_suggest(const struct findings *findings, struct searcher *searcher,
                      struct advice_list *advice)
{
    struct finder finder = {searcher, advice, .checker = searcher->checker};
    finder.by_name.arena = finder.by_block.arena = &finder.arena;
    places_by_file places = places_list(&finder.arena, findings, may_be_docs_link);
    ARRAY_EACH (each, &places)
        list_links(&finder, each);

    ARRAY_EACH (file, &checker_tree(finder.checker)->pages)
        if (finder.links.count && (*file)->page && !interrupt_requested())
            scan_page(&finder, *file);
    finder.shares = parallel_thread_count(finder.ways.count, WAYS_PER_THREAD, finder.checker->jobs);
    parallel_run(finder.shares, finder.shares, confirm_share, &finder);
    ARRAY_EACH (way, &finder.ways)
        if (way->is_confirmed)
            add_definition(&finder, way->block, way->definition);
    ARRAY_EACH (link, &finder.links)
        if (!interrupt_requested())
            settle_link(&finder, link);
    arena_free(&finder.arena);
    arena_free(&finder.scratch);
}
