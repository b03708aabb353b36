#include "suggest/proofs.h"

#include "base/path.h"
#include "base/percent.h"
#include "check/code_host.h"
#include "check/final_url.h"
#include "check/judge.h"
#include "sphinx/symbol.h"
#include "suggest/former.h"
#include "suggest/search_anchor.h"
#include "suggest/successor.h"

/* The claim to be proved: that a link should lead to a proposal's target. */
struct claim {
    const struct query *query;
    const struct proposal *proposal;
    struct str old_page, page; /* in the query's index; the latter is "" if the target is not */
    struct str old_id, id;
};

/* Not "NOTES.org" or "scipy.io", which may as well be a file or a module. */
static bool is_plainly_a_host(const struct claim *claim)
{
    const struct url *url = &claim->proposal->target.url;
    return str_starts(url->host, "www.") || url->path.size > 1;
}

/* Whether only brackets and quotes were cut off. A full stop or an underscore may be part of the
 * address. */
static bool lost_only_brackets(const struct claim *claim)
{
    struct str old = claim->query->href, new = claim->proposal->href,
               end = percent_decode(claim->query->arena,
                                    str_skip(old, str_find_str(old, new) + new.size));
    return str_find_any(end, ".,;:!*") == end.size && !str_starts(end, "_");
}

/* Whether the part after the second # is meant. The first must be empty, the same, or the anchor of
 * a singlehtml document. The id must be unique, since each such document may have its own "id1" or
 * "usage". */
static bool second_hash_is_meant(const struct claim *claim)
{
    struct str first = str_head(claim->old_id, str_find_last(claim->old_id, '#'));
    return (!first.size || str_starts(first, "document-") || str_equal(first, claim->id)) &&
           page_count_id(claim->query->verdict.page, claim->id) == 1 &&
           !symbol_id_is_generated(claim->id);
}

/* Whether the fragment is unchanged, or spelled as Docutils spells a title. A dotted name such as
 * m.f must be unchanged. */
static bool keeps_anchor(const struct claim *claim)
{
    struct str old = claim->old_id, plain = search_plain_id(claim->query);
    return str_equal(claim->id, old) || (!str_contains(old, ".") && str_equal(claim->id, plain));
}

/* Whether a page links to a file of its own name, as a "download this notebook" button does. */
static bool offers_its_source(const struct claim *claim)
{
    const struct node *node = claim->proposal->target.node;
    struct searcher *searcher = claim->query->searcher;
    struct str name = path_name(claim->old_page),
               key = arena_concat(claim->query->arena, TABLE_KEY(node), name);
    if (node && node->page && table_add(&searcher->source_offers, key, &searcher->arena))
        PAGE_EACH_REF (use, ref_at, node->page)
            if (str_equal(ref_text(ref_at->ref), name))
                table_find(&searcher->source_offers, key)->value = searcher;
    return table_get(&searcher->source_offers, key);
}

static bool is_built_from_source(const struct claim *claim)
{
    return str_in_list(path_extension(claim->old_page), ".rst .md .ipynb") &&
           str_equal(document_name(claim->old_page), document_name(claim->page)) &&
           keeps_anchor(claim) && !offers_its_source(claim);
}

/* _tensor and tensor_ are other things than tensor. */
static bool has_same_underscores(struct str a, struct str b)
{
    return str_starts(a, "_") == str_starts(b, "_") && str_ends(a, "_") == str_ends(b, "_");
}

static bool is_id_respelled(const struct claim *claim)
{
    const struct query *query = claim->query;
    return str_equal(claim->proposal->target.name, query->start.name) &&
           str_equal(claim->id,
                     spelling_find_variant(search_ids_of_page(query), search_plain_id(query))) &&
           has_same_underscores(claim->old_id, claim->id) && !str_contains(claim->old_id, "._") &&
           !search_is_exact_name(query, claim->id);
}

static bool is_path_respelled(const struct claim *claim)
{
    struct str old = claim->old_page, new = claim->page;
    /* What the inventory lists is spelled right. And Sphinx tells images of one name apart by a
     * number: plot1.png is not plot-1.png. */
    if (!new.size || !keeps_anchor(claim) ||
        !str_equal(new, spelling_find_variant(build_index_paths(claim->query->view.index), old)) ||
        build_index_find_listed(claim->query->view.index, old) ||
        (str_starts(old, "_images/") && !str_equal_nocase(old, new)))
        return false;
    /* autosummary and Exhale name pages after objects, and m.Tensor is not m.tensor. */
    for (old = path_stem(old), new = path_stem(new); old.size;) {
        struct str a = str_take_until(&old, '/'), b = str_take_until(&new, '/');
        if (!str_equal(a, b) &&
            (str_contains(a, ".") || str_contains(b, ".") || !has_same_underscores(a, b) ||
             symbol_from_page(claim->query->arena, a).is_sure))
            return false;
    }
    return true;
}

/* If the earlier build had both spellings, they named two different things. */
static bool is_respelled(const struct claim *claim)
{
    const struct query *query = claim->query;
    bool is_id = verdict_lacks_anchor(&query->verdict);
    struct str old_id = is_id ? claim->old_id : STR("");
    return (is_id ? is_id_respelled(claim) : is_path_respelled(claim)) &&
           !(former_had(query, claim->old_page, old_id) &&
             former_had(query, is_id ? claim->old_page : claim->page, claim->id));
}

/* A host's name without the parts that may change while its owner stays. Any other change may mean
 * that the domain was sold, or lead to another customer of a shared one. */
static struct str owner_of(struct arena *arena, struct str host)
{
    if (str_take_suffix(&host, ".readthedocs.org"))
        return arena_concat(arena, host, STR(".readthedocs.io"));
    struct str rest = host;
    str_take_prefix(&rest, "www.");
    str_take_prefix(&rest, "docs.");
    return str_contains(rest, ".") ? rest : host;
}

/* The new path may lack folders of the old, but none with a digit, which may be a version. */
static bool keeps_path(struct str old, struct str new)
{
    if (!str_equal_nocase(path_name(old), path_name(new)))
        return false;
    while (old.size) {
        struct str rest = new, part = str_take_until(&old, '/');
        if (str_equal_nocase(part, str_take_until(&rest, '/')))
            new = rest;
        else if (str_find_any(part, ASCII_DIGITS) < part.size)
            return false;
    }
    return !new.size;
}

/* Whether only the first two parts of "/owner/name/rest" differ. A name with ".git" is for cloning,
 * so it must not become the address of the page. */
static bool is_renamed_repository(struct str old, struct str new)
{
    struct str old_name, new_name;
    for (int i = 0; i < 3; i++) {
        old_name = str_take_until(&old, '/');
        new_name = str_take_until(&new, '/');
    }
    return old_name.size && new_name.size && !str_ends(old_name, ".git") && str_equal(old, new);
}

static bool redirect_keeps_page(struct arena *arena, const struct url *from, const struct url *to)
{
    struct str old = final_url_bare_path(from->path), new = final_url_bare_path(to->path);
    return str_equal(owner_of(arena, from->host), owner_of(arena, to->host)) &&
           from->port == to->port && str_equal(from->query, to->query) &&
           (from->scheme != URL_HTTPS || to->scheme == URL_HTTPS) &&
           (keeps_path(old, new) || (code_host_is_known(from) && is_renamed_repository(old, new)));
}

static bool is_same_page_redirected(const struct claim *claim)
{
    return redirect_keeps_page(claim->query->arena, &claim->query->start.url,
                               &claim->proposal->target.url);
}

/* The place that the index has for an id, if that is the only one, and on the new page. */
static const struct place *only_place(const struct claim *claim, struct str id)
{
    if (!claim->page.size)
        return NULL;
    const struct place *place = build_index_find_id(claim->query->view.index, id);
    bool is_there = place && str_equal(document_name(place->page), document_name(claim->page));
    return is_there && !place->is_ambiguous ? place : NULL;
}

static bool keeps_file_name(const struct claim *claim)
{
    return str_equal(page_name(claim->old_page), page_name(claim->page));
}

/* An object is known by its id. A label such as "set-up" may belong to another section, so the
 * earlier build or the same file name must confirm it. */
static bool is_same_object(const struct claim *claim)
{
    const struct query *query = claim->query;
    const struct place *place = only_place(claim, claim->id);
    if (!place || search_is_in_listing(query))
        return false;
    const struct place *followed = former_follow(query, query->former.object);
    if (followed && query->former.is_older)
        return str_equal(followed->id, claim->id);
    return str_equal(claim->old_id, claim->id) &&
           (search_is_object(place) || (former_is_name(place->object) && keeps_file_name(claim)));
}

/* The successor that the proposal leads to. NULL if it is doubtful, or outside the link's own site.
 */
static const struct successor *sure_successor(const struct claim *claim, bool is_for_page)
{
    const struct successor *found = claim->proposal->successor;
    bool is_in_site =
        claim->page.size || str_equal(claim->proposal->target.name, claim->query->start.name);
    bool is_sure =
        found && found->is_for_page == is_for_page && found->old.is_sure && !found->is_doubtful;
    return is_sure && is_in_site && claim->query->view.index ? found : NULL;
}

/* Whether it is the only C++ entity that has the old one's name. */
static bool is_only_entity(const struct successor *found)
{
    return found && found->is_only && !found->old.is_python && !successor_is_renamed(found) &&
           str_equal(found->old.specialization, found->new->symbol->specialization);
}

/* autosummary, Exhale and Doxygen name a page after the object that it documents. */
static bool is_object_of_page(const struct claim *claim)
{
    if (claim->old_id.size && !str_starts(claim->old_id, "exhale-"))
        return false;
    const struct place *place = only_place(claim, page_name(claim->old_page));
    if (place && place->is_object)
        return keeps_file_name(claim) || former_had(claim->query, claim->old_page, place->id);
    return !symbol_hash(page_name(claim->old_page)).size &&
           is_only_entity(sure_successor(claim, true));
}

/* Without an earlier build, a function must be on the linked page. One on another page may be an
 * overload that was always there. */
static bool is_same_function(const struct claim *claim)
{
    const struct query *query = claim->query;
    const struct successor *found = sure_successor(claim, false);
    return is_only_entity(found) && found->is_new &&
           (str_equal(claim->proposal->target.name, query->start.name) || query->former.is_older ||
            !found->new->symbol->is_function);
}

/* Other names must have gone the same way since the build of --against. On the linked page, or the
 * one that has its title now, the parts that both names share count too: Metric and update. */
static bool is_agreed_rename(const struct claim *claim, const struct successor *found)
{
    const struct query *query = claim->query;
    if (!found || !found->votes || !found->keeps_signature || !query->view.index->build ||
        (found->old.is_python && !found->new->is_object))
        return false;
    return found->votes >= SUCCESSOR_AGREEMENT ||
           (found->votes + found->shared >= SUCCESSOR_AGREEMENT &&
            (!claim->page.size || str_equal(former_heirs(query).by_title, claim->page)));
}

static bool is_renamed_symbol(const struct claim *claim)
{
    return is_agreed_rename(claim, sure_successor(claim, false));
}

/* The page of the old page's symbol. A fragment must keep its id. */
static bool is_page_of_symbol(const struct claim *claim)
{
    const struct successor *found = sure_successor(claim, true);
    if (!found || (claim->old_id.size && !str_starts(claim->old_id, "exhale-") &&
                   (!keeps_anchor(claim) || symbol_id_is_generated(claim->id))))
        return false;
    if (successor_is_renamed(found))
        return is_agreed_rename(claim, found);
    return claim->query->former.is_older && !found->old.is_python &&
           !former_had(claim->query, claim->page, STR("")) &&
           (found->keeps_signature || (found->is_new && is_only_entity(found)));
}

/* The title and the anchors must not point to different pages. Docutils numbers ids such as "id3"
 * anew on a page that was moved, and so perhaps rewritten. */
static bool is_same_page_renamed(const struct claim *claim)
{
    const struct query *query = claim->query;
    if (!claim->page.size || !query->former.is_older || verdict_lacks_anchor(&query->verdict) ||
        !keeps_anchor(claim) || symbol_id_is_generated(claim->id) ||
        former_had(query, claim->page, STR("")))
        return false;
    struct heirs heirs = former_heirs(query);
    bool has_most = heirs.taken * 2 > heirs.anchors && (heirs.taken > 1 || heirs.took_name);
    if (has_most && !str_equal(heirs.by_anchors, claim->page))
        return false;
    return heirs.by_title.size ? str_equal(heirs.by_title, claim->page) : has_most;
}

/* What has moved, by a proof. The proof fails if two different ones have moved to the same address.
 */
enum mover {
    MOVES_NOTHING, /* the link names its end, or someone who knows does */
    MOVES_PAGE,
    MOVES_ANCHOR,
};

static const struct proof {
    const char *name;
    enum grounds grounds;
    enum mover mover;
    bool (*holds)(const struct claim *claim); /* NULL if the grounds suffice */
} proofs[] = {
    {"replace", GROUNDS_REPLACE_LINE, MOVES_NOTHING, NULL},
    {"miswritten", GROUNDS_MISTYPED, MOVES_NOTHING, NULL},
    {"miswritten", GROUNDS_NO_SCHEME, MOVES_NOTHING, is_plainly_a_host},
    {"miswritten", GROUNDS_STRAY_SIGNS, MOVES_NOTHING, lost_only_brackets},
    {"miswritten", GROUNDS_TWO_HASHES, MOVES_NOTHING, second_hash_is_meant},
    {"source", GROUNDS_SEARCH, MOVES_NOTHING, is_built_from_source},
    {"spelling", GROUNDS_SEARCH, MOVES_NOTHING, is_respelled},
    {"redirect", GROUNDS_REDIRECT, MOVES_PAGE, is_same_page_redirected},
    {"redirect", GROUNDS_FORMER_STUB, MOVES_NOTHING, NULL},
    {"object", GROUNDS_SEARCH, MOVES_ANCHOR, is_same_object},
    {"object", GROUNDS_SEARCH, MOVES_NOTHING, is_object_of_page},
    {"object", GROUNDS_SEARCH, MOVES_ANCHOR, is_renamed_symbol},
    {"signature", GROUNDS_SEARCH, MOVES_ANCHOR, is_same_function},
    {"page", GROUNDS_SEARCH, MOVES_PAGE, is_same_page_renamed},
    {"page", GROUNDS_SEARCH, MOVES_PAGE, is_page_of_symbol},
    {"maker", GROUNDS_MAKER, MOVES_NOTHING, NULL},
};

static const struct proof *find_proof(enum grounds grounds, const struct claim *claim)
{
    for (const struct proof *proof = proofs; proof < proofs + COUNT_OF(proofs); proof++)
        if (proof->grounds == grounds && (!proof->holds || proof->holds(claim)))
            return proof;
    return NULL;
}

struct proposal *proofs_judge(const struct query *query, struct proposal *proposal)
{
    if (!proposal_is_found(proposal) ||
        !(proposal->is_unfetched || search_checks_out(&proposal->verdict)))
        return proposal;
    struct arena *arena = query->arena;
    struct target *target = &proposal->target, written;
    struct claim claim = {query,          proposal,  query->view.path,
                          proposal->page, query->id, percent_decode(arena, target->fragment)};
    proposal->proof = find_proof(proposal->grounds, &claim);
    /* A new address that has moved in turn would be the next run's finding. */
    if (verdict_is(&proposal->verdict, KIND_MOVED)) {
        if (!redirect_keeps_page(arena, &target->url, &proposal->verdict.end.url))
            proposal->proof = NULL;
        *target = search_end(target, &proposal->verdict);
        proposal->href = STR("");
    }
    if (proposal->is_unfetched)
        return proposal;
    struct checker *checker = query->searcher->checker;
    site_resolve(&checker->site, arena, &query->base, search_href(query, proposal), &written);
    judge(checker, arena, &written, query->link->ref->role, ASK_THE_WEB, &proposal->verdict);
    if (proposal->verdict.state == LINK_PENDING)
        proposal->state = PROPOSAL_PENDING;
    if (proposal->verdict.state == LINK_BROKEN)
        proposal->proof = NULL;
    return proposal;
}

/* What has come to one new address. */
struct arrivals {
    struct str first;
    bool is_shared;
};

/* Notes where the page or anchor went, and says whether another went there too. A redirect counts
 * even without a proof. */
static bool shares_its_end(struct table *ends, const struct advice *advice)
{
    enum mover mover = advice->grounds == GROUNDS_REDIRECT ? MOVES_PAGE : MOVES_NOTHING;
    mover = advice->proof ? advice->proof->mover : mover;
    if (mover == MOVES_NOTHING)
        return false;
    struct address start = advice->link->start, end = advice->suggestion->target;
    /* A C++ entity has an id for each version of the mangling. */
    struct str old = str_skip(start.id, cpp_id_is_mangled(start.id) ? strlen("_CPPv4") : 0);
    if (mover == MOVES_PAGE) {
        old = final_url_bare_path(start.page);
        old = str_contains(old, "://") ? str_skip(old, str_find(old, "://") + 3) : old;
        str_take_prefix(&old, "www.");
    }
    /* Many pages may move to different anchors of one page, as Exhale's classes do. */
    bool is_whole = mover == MOVES_PAGE && (start.id.size || advice->grounds == GROUNDS_REDIRECT);
    struct str key = is_whole ? end.page : address_text(end);
    if (mover == MOVES_ANCHOR)
        key = arena_concat(ends->arena, STR("#"), key);
    struct arrivals *arrivals = table_obtain(ends, key, ends->arena, struct arrivals);
    arrivals->first = arrivals->first.data ? arrivals->first : old;
    return arrivals->is_shared |= !str_equal(arrivals->first, old);
}

static void certify(struct suggestion *suggestion, const struct proof *proof)
{
    suggestion->proof = proof ? proof->name : NULL;
    suggestion->certain = proof != NULL;
}

void proofs_certify(const struct advice_list *advice, const struct findings *findings)
{
    SCOPED(arena) arena = {0};
    struct table ends = {.arena = &arena}; /* a new address -> struct arrivals */
    TABLE_EACH (entry, &advice->items)
        shares_its_end(&ends, entry->value);
    TABLE_EACH (entry, &advice->items) {
        const struct advice *each = entry->value;
        certify(each->suggestion,
                each->is_unfetched || shares_its_end(&ends, each) ? NULL : each->proof);
    }
    /* Markup that was left as text has its suggestion from the audit. */
    ARRAY_EACH (finding, &findings->list)
        ARRAY_EACH (occurrence, &(*finding)->occurrences)
            if (occurrence->link->suggestion && occurrence->link->suggestion->is_verbatim)
                certify(occurrence->link->suggestion, find_proof(GROUNDS_MISTYPED, NULL));
}
