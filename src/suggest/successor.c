/* The successor has the same name, or else the new name that shares the most last parts with it.
 * The signature then chooses among the overloads. */
#include "suggest/successor.h"

#include "suggest/former.h"

enum {
    MOST_COMPARED = 256,
    /* How well a name fits. Each step outweighs all below it, and the nearness of the scopes. */
    FIT_LIKELY = 1 << 20,
    FIT_ON_PAGE = 1 << 21,
    FIT_AGREED = 1 << 22,
    FIT_EXACT = 1 << 23,
};

struct matcher {
    const struct query *query;
    struct symbol old;
    bool is_for_page, has_id; /* the latter: its signature is in the notation of an id */
    bool is_over;             /* names with more last parts have tied */
};

struct rename {
    struct str new_scope;
    size_t votes;
};

/* searcher.renames has each rename under both its scopes, the one with the most votes under the old
 * scope and "?", and each name that has voted under that and "!". */
static struct str rename_key(const struct query *query, struct str old, struct str new)
{
    const struct build_index *index = query->view.index;
    return arena_format(query->arena, "%p %.*s %.*s",
                        index->build ? (void *)index->build : (void *)index, STR_ARG(old),
                        STR_ARG(new));
}

static struct rename find_rename(const struct query *query, struct str old, struct str new)
{
    /* While votes are cast, none counts yet, so that their order does not matter. */
    const struct rename *rename = table_get(&query->searcher->renames, rename_key(query, old, new));
    return rename && query->depth > DEPTH_INDEX ? *rename : (struct rename){0};
}

static struct str last_part(struct str name)
{
    return symbol_within(name, symbol_scope(name));
}

/* Its id, or its own page. */
static const struct place *find_named(const struct query *query, struct str name, bool is_page)
{
    const struct place_list *each = build_index_find_symbols(query->view.index, name);
    for (size_t n = 0; each && n < MOST_COMPARED; each = each->next, n++)
        if (is_page == !each->place->id.size && str_equal(each->place->symbol->name, name))
            return each->place;
    return NULL;
}

/* As opposed to a namespace or a module. The inventory or the name of its page tells, or else a
 * capital. */
static bool is_class(const struct query *query, struct str name)
{
    const struct place *place = find_named(query, name, false);
    if (place && place->is_object)
        return str_in_list(place->object->role,
                           "cpp:class cpp:union cpp:enum py:class py:exception");
    const struct place *page = find_named(query, name, true);
    if (page)
        return !str_starts(page_name(page->page), "namespace");
    struct str last = last_part(name);
    return ascii_is_upper(str_at(last, str_span(last, "_"))) && (place || last.size < name.size);
}

static bool is_in_linked_page(const struct query *query, const struct place *place)
{
    return verdict_lacks_anchor(&query->verdict) && page_count_id(query->verdict.page, place->id);
}

/* Whether two names that end alike are likely to be one symbol. They are not for members of
 * different classes, for a name with no scope on another page, or for sibling scopes such as
 * cuda.init and xpu.init while the linked page is still there. */
static bool is_likely(const struct matcher *in, const struct successor *move)
{
    const struct query *query = in->query;
    const struct symbol *old = &in->old, *new = move->new->symbol;
    const struct place *owner = find_named(query, old->scope, false);
    /* Breathe may have left the class out of a member's id. */
    if (owner && !new->scope.size && str_equal(owner->page, move->new->page))
        return true;
    if (!old->scope.size || !new->scope.size)
        return is_in_linked_page(query, move->new) ||
               (is_class(query, new->name) && !is_class(query, move->new_scope));
    if (is_class(query, move->new_scope))
        return false;
    if (is_class(query, old->scope) && !is_class(query, new->name))
        return move->shared > 1 && !owner;
    return move->shared > 1 || !verdict_lacks_anchor(&query->verdict) || query->former.is_older ||
           is_in_linked_page(query, move->new) || str_has_prefix(old->scope, new->scope) ||
           str_has_prefix(new->scope, old->scope);
}

/* How well a new name fits, or 0. An unlikely one gets 1 while votes are cast, and fits once enough
 * names have voted for its scope. */
static size_t weigh_name(const struct matcher *in, struct successor *move)
{
    const struct query *query = in->query;
    const struct symbol *old = &in->old, *new = move->new->symbol;
    struct str from = move->old_scope, to = move->new_scope;
    move->is_doubtful = !str_equal(symbol_within(old->name, from), symbol_within(new->name, to));
    if (old->is_python != new->is_python || !(in->is_for_page || move->new->id.size) ||
        (move->is_doubtful && !(old->is_function && new->is_function)))
        return 0;
    bool is_near = is_in_linked_page(query, move->new);
    if (!successor_is_renamed(move)) {
        bool is_bare = !old->scope.size && !is_near && !in->is_for_page;
        move->is_doubtful |= is_bare;
        return is_bare && !query->former.is_older ? 0 : FIT_EXACT + !move->is_doubtful;
    }
    if (old->is_function != new->is_function || str_equal(last_part(from), last_part(to)) ||
        former_had_anywhere(query, move->new))
        return 0;
    move->votes = find_rename(query, from, to).votes;
    size_t fit = (move->votes >= SUCCESSOR_AGREEMENT ? FIT_AGREED : 0) +
                 (is_near ? FIT_ON_PAGE : 0) + FIT_LIKELY;
    if (!is_likely(in, move)) {
        move->is_doubtful = true;
        return fit > FIT_AGREED ? fit : query->depth == DEPTH_INDEX;
    }
    /* The nearest scope starts as the old one does, and has its depth. */
    for (struct str scope = from; scope.size; scope = symbol_scope(scope))
        fit += str_has_prefix(to, scope) ? SYMBOL_LONGEST : 0;
    for (; old->scope.size && (from.size || to.size);
         from = symbol_scope(from), to = symbol_scope(to))
        fit -= !from.size || !to.size;
    return fit;
}

/* The signature without the symbol's own name, which a rename changes in the parameters too. */
static struct str bare_signature(struct arena *arena, const struct symbol *symbol)
{
    struct str text = symbol->signature;
    for (struct str name = symbol->name; name.size; name = symbol_scope(name)) {
        struct str part = last_part(name);
        text = str_substitute(arena, text,
                              arena_format(arena, "%zu%.*s", part.size, STR_ARG(part)).data, "");
        text = str_substitute(arena, text, arena_concat(arena, part, STR("::")).data, "");
    }
    return text;
}

/* What both have at their starts and their ends. Among equals, the nearer length wins. */
static size_t likeness(struct str a, struct str b)
{
    size_t start = 0, end = 0;
    while (start < a.size && a.data[start] == str_at(b, start))
        start++;
    while (start + end < a.size && start + end < b.size &&
           a.data[a.size - 1 - end] == b.data[b.size - 1 - end])
        end++;
    return (start + end) * 256 + 255 / (1 + (a.size > b.size ? a.size - b.size : b.size - a.size));
}

/* Chooses among the places that have the found name. What counts, in this order: it is an id for an
 * id or a page for a page; it has the same signature; it is new; it is on the linked page; its
 * signature is most alike. */
static void choose_overload(const struct matcher *in, const struct place_list *each,
                            struct successor *found)
{
    const struct query *query = in->query;
    struct str name = found->new->symbol->name, old = bare_signature(query->arena, &in->old);
    size_t best = 0, equals = 0, counts[2] = {0};
    for (size_t n = 0; each && n < MOST_COMPARED; each = each->next, n++) {
        const struct place *place = each->place;
        if (!str_equal(place->symbol->name, name) || !(in->is_for_page || place->id.size))
            continue;
        struct str new = bare_signature(query->arena, place->symbol);
        bool has_form = in->has_id == (place->id.size > 0),
             is_new = !former_had_anywhere(query, place),
             is_equal = has_form ? str_equal(old, new)
                                 : !old.size && !place->symbol->is_function &&
                                       !place->symbol->specialization.size;
        size_t score =
            (((has_form * 2U + is_equal) * 2 + is_new) * 2 + is_in_linked_page(query, place)) *
                FIT_LIKELY +
            likeness(old, new) + 1;
        counts[has_form]++;
        equals += is_equal && has_form;
        if (score > best) {
            best = score;
            found->new = place;
            found->is_new = is_new;
            found->keeps_signature = is_equal;
        }
    }
    found->is_only = counts[0] <= 1 && counts[1] <= 1;
    found->keeps_signature &= equals <= 1;
}

/* Finds the best name that ends in the old name's parts below `scope`. Names that share more parts
 * are tried first, and a tie gives NULL. */
static struct successor *find_within(struct matcher *in, struct str scope, size_t shared)
{
    struct successor *longer = scope.size ? find_within(in, symbol_scope(scope), shared + 1) : NULL,
                     best = {0};
    if (longer || in->is_over)
        return longer;
    const struct place_list *all = build_index_find_symbols(in->query->view.index,
                                                            symbol_within(in->old.name, scope)),
                            *each = all;
    size_t best_fit = 0, rival_fit = 0;
    for (size_t n = 0; each && n < MOST_COMPARED; each = each->next, n++) {
        struct successor move = {.old = in->old,
                                 .new = each->place,
                                 .old_scope = scope,
                                 .new_scope = each->place->symbol->name,
                                 .shared = shared};
        if (best_fit && str_equal(best.new->symbol->name, move.new_scope))
            continue;
        for (size_t i = 0; i < shared; i++)
            move.new_scope = symbol_scope(move.new_scope);
        size_t fit = weigh_name(in, &move), lower = fit < best_fit ? fit : best_fit;
        rival_fit = lower > rival_fit ? lower : rival_fit;
        best = fit > best_fit ? move : best;
        best_fit = fit > best_fit ? fit : best_fit;
    }
    in->is_over = best_fit > 0;
    if (best_fit == rival_fit)
        return NULL;
    best.is_doubtful |= each || rival_fit >= FIT_AGREED;
    best.is_for_page = in->is_for_page;
    choose_overload(in, all, &best);
    return arena_keep(in->query->arena, best);
}

/* Exhale shows a nested class on two pages. The one that the linked page has become is meant. */
static void choose_page(const struct matcher *in, struct successor *found)
{
    const struct successor *page = in->is_for_page ? NULL : successor_of_page(in->query);
    const struct place *place = page ? found->new : NULL;
    for (size_t n = 0; place && !str_equal(place->page, page->new->page); n++)
        place = n < MOST_COMPARED ? place->other : NULL;
    found->is_doubtful |= !place;
    if (place)
        found->new = arena_keep(in->query->arena, (struct place){place->page, place->id,
                                                                 .is_object = place->is_object,
                                                                 .symbol = found->new->symbol});
}

static struct successor *match(struct matcher in)
{
    struct str name = in.old.name;
    if (!name.size || name.size > SYMBOL_LONGEST || !in.query->view.index ||
        search_is_in_listing(in.query))
        return NULL;
    struct successor *found = find_within(&in, symbol_scope(name), 1);
    /* A namespace or a class goes where its members went. */
    struct rename rename = found ? (struct rename){0} : find_rename(in.query, name, STR("?"));
    const struct place *place =
        rename.votes >= SUCCESSOR_AGREEMENT
            ? find_named(in.query, rename.new_scope, in.is_for_page && !in.old.is_python)
            : NULL;
    if (place && place->symbol->is_python == in.old.is_python)
        found =
            arena_keep(in.query->arena, (struct successor){in.old, place, name, rename.new_scope,
                                                           .is_doubtful = true});
    if (found && found->new->is_ambiguous && !is_in_linked_page(in.query, found->new))
        choose_page(&in, found);
    return found;
}

static struct successor *match_id(const struct query *query)
{
    struct matcher in = {query, symbol_from_any_id(query->arena, query->id), .has_id = true};
    struct successor *found = match(in);
    /* In Sphinx's first scheme, a C ends the id of a const method without parameters. */
    if (!found && str_contains(query->id, "::") && str_last(in.old.name) == 'C') {
        in.old.name.size--;
        found = match(in);
    }
    return found && !str_equal(found->new->id, query->id) ? found : NULL;
}

/* The name of a member's page has only a hash. Its symbol is known from the title or the first id
 * that it had, or else from the link's text. */
const struct successor *successor_of_page(const struct query *query)
{
    struct arena *arena = query->arena;
    struct str path = query->view.path, title = query->former.title;
    struct matcher in = {query, symbol_from_page(arena, path), .is_for_page = true};
    if (in.old.hash.size) {
        const struct place_list *each = title.size ? NULL : query->former.places;
        while (each && !cpp_id_is_mangled(each->place->id))
            each = each->next;
        in.has_id = each;
        in.old = each
                     ? symbol_from_id(arena, each->place->id)
                     : symbol_from_title(arena, path, title.size ? title : search_link_text(query));
        in.old.is_sure = each || title.size;
    } else if (!in.old.is_sure && str_contains(page_name(path), ".")) {
        in.old = symbol_from_any_id(arena, page_name(path));
    }
    return match(in);
}

void successor_learn(const struct query *query)
{
    const struct successor *found = query->id.size ? match_id(query) : successor_of_page(query);
    struct table *renames = &query->searcher->renames;
    struct str name = found ? last_part(found->old.name) : STR("");
    /* Any two classes have constructors and operators in common. */
    if (!found || !successor_is_renamed(found) || str_starts(name, "operator") ||
        str_starts(name, "~") || str_starts(name, "__") ||
        str_equal(name, last_part(found->old.scope)) ||
        !table_add(renames, rename_key(query, found->old.name, STR("!")), renames->arena))
        return;
    struct rename *rename =
        table_obtain(renames, rename_key(query, found->old_scope, found->new_scope), renames->arena,
                     struct rename);
    *rename = (struct rename){arena_copy(renames->arena, found->new_scope), rename->votes + 1};
    struct rename *best = table_obtain(renames, rename_key(query, found->old_scope, STR("?")),
                                       renames->arena, struct rename);
    *best = rename->votes > best->votes ? *rename : *best;
}

struct str successor_reason(struct arena *arena, const struct successor *found)
{
    const struct symbol *new = found->new->symbol;
    if (!str_equal(found->old.name, new->name))
        return arena_format(arena, "it is now %.*s", STR_ARG(new->name));
    if (found->is_for_page)
        return arena_format(arena, "%.*s is documented here", STR_ARG(new->name));
    if (!str_equal(found->old.specialization, new->specialization))
        return STR("the same template, with other arguments");
    return found->is_only ? STR("the same name, with another signature")
                          : STR("the nearest overload of the same name");
}

static struct proposal *propose(const struct query *query, const struct place *place,
                                struct str reason)
{
    return is_in_linked_page(query, place) ? search_propose_id(query, place->id, reason)
                                           : search_propose(query, place, reason);
}

struct proposal *successor_propose(const struct query *query)
{
    struct query within = *query;
    if (!query->view.index && verdict_lacks_anchor(&query->verdict) &&
        symbol_from_any_id(query->arena, query->id).is_sure)
        within.view.index = index_set_of_page(&query->searcher->indexes, query->verdict.page);
    const struct successor *found = match_id(&within);
    struct proposal *proposal =
        found ? propose(query, found->new, successor_reason(query->arena, found)) : NULL;
    if (proposal)
        proposal->successor = found;
    return proposal;
}

struct proposal *successor_propose_class(const struct query *query)
{
    struct symbol member = symbol_from_any_id(query->arena, query->id),
                  scope = {member.scope, symbol_scope(member.scope), .is_python = member.is_python};
    /* As for a lost page, a class with no namespace may be on any page. */
    struct matcher in = {query, scope, .is_for_page = true, .has_id = true};
    /* An old address is not sent to anything but its own successor. */
    const struct successor *owner = kind_is_removal(query->link->kind) ? NULL : match(in);
    if (!owner || ((member.is_python || successor_is_renamed(owner)) &&
                   !is_class(query, owner->new->symbol->name)))
        return NULL;
    return propose(query, owner->new,
                   arena_format(query->arena, "the member%s is gone; this is its class, %.*s",
                                member.name.size ? "" : "'s id",
                                STR_ARG(owner->new->symbol->name)));
}
