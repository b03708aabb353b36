#include "suggest/ranking.h"

#include "base/path.h"
#include "check/code_host.h"
#include "check/final_url.h"
#include "suggest/proofs.h"
#include "suggest/search_anchor.h"

enum {
    MOST_TRIED = 8,
    GOOD_SCORE = 38, /* the host's requests go to those first */
    LEAST_FOR_SECOND = 28,
    MOST_WITHOUT_ANCHOR = 45, /* less than another page gets for having it */
    LEARNT_BONUS = 30,
    MOST_FOR_FOLDERS = 12,
    FREE_MISSES = 2,
};

/* One way of guessing an address, such as taking ".html" away, and how it has fared on a host. */
struct guess_way {
    unsigned hits, misses;
};

struct ranked_page {
    struct evidence best; /* its heaviest */
    const struct successor *successor;
    unsigned score;
    struct index_view view;
    struct url url;          /* of a guess */
    struct guess_way *guess; /* NULL if an index lists it */
    bool lacks_anchor, is_out;
};

/* Decides among equals: a point for each word that both paths have in their folders, and two more
 * for each folder that they share at their ends. */
static unsigned weigh_folders(struct str a, struct str b)
{
    if (str_equal(document_name(a), document_name(b)))
        return 0;
    a = path_folder(document_name(a));
    b = path_folder(document_name(b));
    unsigned points = 0;
    for (struct str rest = a; rest.size && points < MOST_FOR_FOLDERS;)
        points += name_has_word(b, name_take_word(&rest));
    for (; str_take_suffix(&a, "/") && str_take_suffix(&b, "/") &&
           str_equal(path_name(a), path_name(b));
         a = path_folder(a), b = path_folder(b))
        points += 2;
    return points < MOST_FOR_FOLDERS ? points : MOST_FOR_FOLDERS;
}

static void weigh(struct ranking *ranking, struct ranked_page *candidate, struct evidence evidence)
{
    struct str key =
        arena_concat(ranking->query->arena, TABLE_KEY(candidate), str_from(evidence.clue.reason));
    if (!table_add(&ranking->counted, key, NULL))
        return;
    candidate->score += evidence.clue.weight;
    if (evidence.successor)
        candidate->successor = evidence.successor;
    if (evidence.clue.weight >= candidate->best.clue.weight)
        candidate->best = evidence;
}

void ranking_add(struct ranking *ranking, const struct index_view *view, struct evidence evidence)
{
    if (!evidence.page.size)
        return;
    struct arena *arena = ranking->query->arena;
    struct str key = arena_concat(arena, TABLE_KEY(view->index), evidence.page);
    struct ranked_page *candidate =
        table_obtain(&ranking->candidates, key, arena, struct ranked_page);
    if (!candidate->best.clue.reason)
        *candidate =
            (struct ranked_page){.view = *view, .score = weigh_folders(view->path, evidence.page)};
    weigh(ranking, candidate, evidence);
}

void ranking_guess(struct ranking *ranking, struct clue clue, struct str way, const struct url *url)
{
    const struct query *query = ranking->query;
    struct arena *arena = query->arena;
    struct str key = arena_concat(arena, str_from(clue.reason), way);
    struct guess_way *guess =
        table_obtain(&query->host->guess_ways, key, &query->searcher->arena, struct guess_way);
    if (!search_may_ask(query, url) ||
        (!query->host->has_spare && guess->misses >= FREE_MISSES * (guess->hits + 1)))
        return;
    struct ranked_page *candidate =
        table_obtain(&ranking->candidates, url_text(arena, url), arena, struct ranked_page);
    if (!candidate->best.clue.reason)
        *candidate = (struct ranked_page){
            .url = *url, .guess = guess, .score = guess->hits ? LEARNT_BONUS : 0};
    weigh(ranking, candidate, (struct evidence){.clue = clue});
}

/* Asks for a page that cannot exist. If the folder answers 200 for that, its other answers prove
 * nothing, and this fails. */
static enum proposal_state test_folder(struct ranking *ranking, const struct url *folder,
                                       struct str like)
{
    const struct query *query = ranking->query;
    if (!query->host || code_host_is_known(folder))
        return PROPOSAL_FOUND;
    struct str ending = str_ends(like, "/") ? STR("/") : path_extension(like),
               href = arena_concat(query->arena, STR("anchorwatch-no-such-page"), ending);
    const struct verdict *control = &search_try(query, folder, href)->verdict;
    if (control->state == LINK_PENDING)
        return PROPOSAL_PENDING;
    ranking->is_held_back |= control->was_not_requested;
    return control->state == LINK_GOOD || verdict_is(control, KIND_MOVED) ? PROPOSAL_FAILED
                                                                          : PROPOSAL_FOUND;
}

/* Never NULL: the verdict on a link that fails says whether only its anchor is lacking. */
static struct proposal *try_place(const struct query *query, const struct ranked_page *candidate,
                                  struct str id, struct str reason)
{
    struct arena *arena = query->arena;
    struct proposal *tried =
        candidate->guess ? search_try(query, &candidate->url,
                                      arena_concat(arena, url_text(arena, &candidate->url),
                                                   search_write_place(arena, STR(""), id)))
                         : search_try_page(query, &candidate->view, candidate->best.page, id);
    /* An anchor that cannot be checked, such as a line on GitHub, stays as it is. */
    if (candidate->guess && search_checks_out(&tried->verdict))
        tried->state = PROPOSAL_FOUND;
    tried->reason = reason;
    tried->successor = candidate->successor;
    return tried;
}

/* The page may have the anchor in another spelling. If not, it is proposed without. */
static struct proposal *try_like_anchor(const struct query *query,
                                        const struct ranked_page *candidate, struct str reason)
{
    const struct proposal *page = try_place(query, candidate, query->id, reason);
    struct query there = *query;
    there.start = page->target;
    there.verdict = page->verdict;
    there.view = candidate->view;
    struct proposal *like =
        verdict_lacks_anchor(&there.verdict) ? search_misspelled_anchor(&there) : NULL;
    if (!like)
        return try_place(query, candidate, candidate->best.id,
                         arena_concat(query->arena, reason, STR(", though without the anchor")));
    like->page = page->page;
    like->reason = arena_concat(query->arena, reason, STR(", and a similar anchor"));
    return like;
}

/* Keeps the link's fragment if the page has it. */
static struct proposal *try_with_fragment(const struct query *query,
                                          const struct ranked_page *candidate)
{
    const struct evidence *best = &candidate->best;
    struct str id = query->id, reason = str_from(best->clue.reason);
    if (best->id_is_final || !id.size)
        return try_place(query, candidate, best->id, reason);
    return candidate->lacks_anchor ? try_like_anchor(query, candidate, reason)
                                   : try_place(query, candidate, id, reason);
}

/* A guess may be redirected to its proper address, but also to any other page. */
static bool follow_guess(const struct query *query, const struct ranked_page *candidate,
                         struct proposal *found)
{
    struct target end = found->verdict.end;
    if (!found->verdict.hops)
        return true;
    if (searcher_sees_secret(query->searcher, query->arena, &end) ||
        !str_equal_nocase(path_name(final_url_bare_path(end.url.path)),
                          path_name(final_url_bare_path(candidate->url.path))))
        return false;
    end.fragment = found->target.fragment;
    if (code_host_names_branch(&end.url))
        found->target = end;
    return true;
}

static struct proposal *try_candidate(struct ranking *ranking, const struct ranked_page *candidate)
{
    const struct query *query = ranking->query;
    struct guess_way *guess = candidate->guess;
    /* One test of the folder serves a whole index, so it comes first. A guess is most often wrong,
     * so its folder is tested only after it has answered. */
    enum proposal_state folder =
        guess ? PROPOSAL_FOUND : test_folder(ranking, candidate->view.roots, candidate->best.page);
    if (folder != PROPOSAL_FOUND)
        return arena_keep(query->arena, (struct proposal){.state = folder});
    struct proposal *tried = try_with_fragment(query, candidate);
    ranking->is_held_back |= tried->is_unfetched;
    if (guess && proposal_is_found(tried)) {
        if (ranking->is_held_back ? !guess->hits : !follow_guess(query, candidate, tried))
            tried->state = PROPOSAL_FAILED;
        else if (!ranking->is_held_back && (guess->hits < 2 || guess->misses))
            tried->state = test_folder(ranking, &candidate->url, candidate->url.path);
    }
    if (guess && query->host && !ranking->is_held_back && tried->state != PROPOSAL_PENDING &&
        !verdict_lacks_anchor(&tried->verdict))
        array_push_in(&query->searcher->arena, &query->host->lessons,
                      proposal_is_found(tried) ? &guess->hits : &guess->misses);
    tried->is_unfetched = ranking->is_held_back;
    return tried;
}

/* The heaviest candidate that is left. *equals counts the listed ones of its score. */
static struct ranked_page *find_best(const struct table *candidates, size_t *equals)
{
    struct ranked_page *best = NULL;
    TABLE_EACH (entry, candidates) {
        struct ranked_page *each = entry->value;
        if (each->is_out || (best && each->score < best->score))
            continue;
        if (!best || each->score > best->score) {
            best = each;
            *equals = 0;
        }
        *equals += !each->guess;
    }
    return best;
}

/* Tries the candidates of at least that score, until *chosen checks out or must wait. */
static struct proposal *try_in_turn(struct ranking *ranking, unsigned least,
                                    const struct ranked_page **chosen)
{
    const struct query *query = ranking->query;
    for (size_t tries = 0, equals = 0; tries < MOST_TRIED; tries++) {
        struct ranked_page *best = find_best(&ranking->candidates, &equals);
        if (!best || best->score < least)
            break;
        /* A tie is dropped, unless the anchor can decide it. On the web, two equals are both named,
         * since they would be hard to find by hand. */
        bool has_anchor = query->id.size && !best->best.id_is_final && !best->lacks_anchor;
        if (equals > (has_anchor ? MOST_TRIED / 2 : query->host ? 2 : 1) && !best->guess) {
            TABLE_EACH (entry, &ranking->candidates) {
                struct ranked_page *each = entry->value;
                each->is_out |= each->score == best->score && !each->guess;
            }
            continue;
        }

        best->is_out = true;
        struct proposal *tried = try_candidate(ranking, *chosen = best);
        if (tried->state != PROPOSAL_FAILED)
            return tried;
        if (has_anchor && verdict_lacks_anchor(&tried->verdict)) {
            best->is_out = false;
            best->lacks_anchor = true;
            /* A page that has only the name comes after any that has the anchor, unless the anchor
             * is a common one. */
            bool is_telling =
                !symbol_id_is_generated(query->id) && !symbol_id_is_commonplace(query->id);
            best->score /= is_telling && best->score < 2 * MOST_WITHOUT_ANCHOR ? 4 : 2;
            best->score = best->score < MOST_WITHOUT_ANCHOR ? best->score : MOST_WITHOUT_ANCHOR;
        }
    }
    return NULL;
}

struct proposal *ranking_choose(struct ranking *ranking)
{
    const struct query *query = ranking->query;
    const struct ranked_page *chosen;
    struct proposal *first =
        try_in_turn(ranking, query->depth == DEPTH_ALL ? 0 : GOOD_SCORE, &chosen);
    if (!first || !proposal_is_open(proofs_judge(query, first)) || chosen->guess ||
        (query->host && !query->host->has_spare))
        return first;

    /* The next listed page is named too, unless its evidence is slight beside that of the first. */
    TABLE_EACH (entry, &ranking->candidates) {
        struct ranked_page *each = entry->value;
        each->is_out |= each->guess != NULL;
    }
    unsigned least = chosen->score / 4 > LEAST_FOR_SECOND ? chosen->score / 4 : LEAST_FOR_SECOND;
    struct proposal *second = try_in_turn(ranking, least, &chosen);
    if (second && second->state == PROPOSAL_PENDING)
        return second;
    if (second && !second->is_unfetched && !str_equal(second->target.name, first->target.name))
        first->second = second;
    return first;
}
