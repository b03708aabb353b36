#include "suggest/ranking.h"

#include "base/path.h"
#include "check/code_host.h"
#include "check/final_url.h"
#include "sphinx/symbol.h"
#include "suggest/search_anchor.h"

/* A weight of 50 is a good reason by itself, and one of 25 is worth a look. */
static const struct {
    unsigned weight;
    const char *reason;
} clues[CLUE_COUNT] = {
    [CLUE_FORMER_ANCHOR] = {400, "an older inventory gave this anchor's label to the old page"},
    [CLUE_FORMER_LABEL] = {100, "an older inventory gave this label or object to the old page"},
    [CLUE_FORMER_IDS] = {100, "anchors that the old page had are here now"},
    [CLUE_FORMER_TITLE] = {56, "it has the title that the old page had"},
    [CLUE_SOURCE_NAME] = {200, "the page that is built from that source"},
    [CLUE_SYMBOL] = {160, "the same Doxygen hash, under a new name"},
    [CLUE_VARIANT] = {90, "it differs only in letter case or punctuation"},
    [CLUE_DOCUMENT] = {70, "the page of that name"},
    [CLUE_SAME_NAME] = {50, "the same file name, in another folder"},
    [CLUE_LIKE_NAME] = {40, "nearly the same file name, in another folder"},
    [CLUE_LABEL_AS_LINK] = {48, "a label of that name; the source may need :ref:"},
    [CLUE_NAMED_OBJECT] = {220, "the object that the page was named after is here"},
    [CLUE_NAMED_LABEL] = {42, "it has a label of the old page's name"},
    [CLUE_NAMED_TITLE] = {26, "its title is the old page's name"},
    [CLUE_SAME_MEMBER] = {38, "the same name, under another module"},
    [CLUE_FEW_MEMBERS] = {32, NULL},
    [CLUE_CLOSE_SPELLING] = {30, "a close spelling"},
    [CLUE_SHARED_WORDS] = {34, "its name has much the same words"},
    [CLUE_SAME_LABEL] = {110, "the same anchor is on another page"},
    [CLUE_SAME_ID] = {54, "the same anchor is on another page"},
    [CLUE_FRAGMENT_NAME] = {40, "the fragment names this page"},
    [CLUE_LINK_TEXT] = {28, "its title is the link's text"},
    [CLUE_NEW_ROOT] = {80, "the same page, where the site's root now redirects"},
    [CLUE_OTHER_VERSION] = {75, "the same page, in a version that has it"},
    [CLUE_LAST_VERSION] = {36, "the last version that has the page"},
    [CLUE_DEFAULT_BRANCH] = {60, "the same path, on the default branch"},
    [CLUE_OTHER_ENDING] = {35, "the same address, with another ending"},
    [CLUE_OTHER_HOST] = {33, "the same address, with or without www."},
    [CLUE_HTTPS] = {34, "the same address, with https"},
};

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
    struct evidence best; /* its heaviest, with the highest confidence of all */
    unsigned best_weight, score;
    uint32_t clues; /* a bit for each that has counted */
    struct index_view view;
    struct url url;          /* of a guess */
    struct guess_way *guess; /* NULL if an index lists it */
    bool lacks_anchor, is_out;
};

/* Decides among equals: a point for each word that both paths have in their folders, and two more
 * for each folder that they share at their ends. */
static unsigned weigh_folders(struct str a, struct str b)
{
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

static void weigh(struct ranked_page *candidate, struct evidence evidence)
{
    unsigned weight =
        clues[evidence.clue].weight * (evidence.percent ? evidence.percent : 100) / 100;
    if (candidate->clues >> evidence.clue & 1)
        return;
    candidate->clues |= 1U << evidence.clue;
    candidate->score += weight;
    enum confidence highest = evidence.confidence > candidate->best.confidence
                                  ? evidence.confidence
                                  : candidate->best.confidence;
    if (weight >= candidate->best_weight) {
        candidate->best = evidence;
        candidate->best_weight = weight;
    }
    candidate->best.confidence = highest;
}

void ranking_add(struct ranking *ranking, const struct index_view *view, struct evidence evidence)
{
    if (!evidence.page.size)
        return;
    struct arena *arena = ranking->query->arena;
    struct str key = arena_concat(arena, TABLE_KEY(view->index), evidence.page);
    struct ranked_page *candidate =
        table_obtain(&ranking->candidates, key, arena, struct ranked_page);
    if (!candidate->clues) {
        candidate->view = *view;
        candidate->score =
            evidence.clue == CLUE_LAST_VERSION ? 0 : weigh_folders(view->path, evidence.page);
    }
    weigh(candidate, evidence);
}

void ranking_guess(struct ranking *ranking, enum clue clue, struct str way, const struct url *url)
{
    const struct query *query = ranking->query;
    struct arena *arena = query->arena;
    struct guess_way *guess = table_obtain(&query->host->guess_ways,
                                           arena_format(arena, "%d %.*s", (int)clue, STR_ARG(way)),
                                           &query->searcher->arena, struct guess_way);
    if (!search_may_ask(query, url) ||
        (!query->host->has_spare && guess->misses >= FREE_MISSES * (guess->hits + 1)))
        return;
    struct ranked_page *candidate =
        table_obtain(&ranking->candidates, url_text(arena, url), arena, struct ranked_page);
    if (!candidate->clues)
        *candidate = (struct ranked_page){
            .url = *url, .guess = guess, .score = guess->hits ? LEARNT_BONUS : 0};
    weigh(candidate, (struct evidence){.clue = clue, .confidence = CONFIDENCE_RELATED});
}

/* A folder on the web may answer 200 for a page that it cannot have. Then all in it has failed. */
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
                                  struct str id, enum confidence confidence, struct str reason)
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
    search_claim(tried, confidence, reason);
    return tried;
}

/* The page may have the anchor in another spelling. If not, it is proposed without. */
static struct proposal *try_like_anchor(const struct query *query,
                                        const struct ranked_page *candidate, struct str reason)
{
    const struct proposal *page =
        try_place(query, candidate, query->id, CONFIDENCE_RELATED, reason);
    struct query there = *query;
    there.start = page->target;
    there.verdict = page->verdict;
    there.view = candidate->view;
    struct proposal *like =
        verdict_lacks_anchor(&there.verdict) ? search_misspelled_anchor(&there) : NULL;
    if (!like)
        return try_place(query, candidate, candidate->best.id, CONFIDENCE_RELATED,
                         arena_concat(query->arena, reason, STR(", though without the anchor")));
    return search_claim(like, CONFIDENCE_RELATED,
                        arena_concat(query->arena, reason, STR(", and a similar anchor")));
}

/* Keeps the link's fragment if the page has it. Without it, the result is no longer certain. */
static struct proposal *try_with_fragment(const struct query *query,
                                          const struct ranked_page *candidate)
{
    const struct evidence *best = &candidate->best;
    struct str id = query->id,
               reason = best->reason.size ? best->reason : str_from(clues[best->clue].reason);
    if (best->id_is_final || !id.size)
        return try_place(query, candidate, best->id, best->confidence, reason);
    if (candidate->lacks_anchor)
        return try_like_anchor(query, candidate, reason);
    /* Docutils numbers such ids anew on a page that was moved, and so perhaps rewritten. */
    if (symbol_id_is_generated(id) && best->clue != CLUE_VARIANT && best->clue != CLUE_SOURCE_NAME)
        return try_place(query, candidate, id, CONFIDENCE_RELATED, reason);
    struct proposal *tried = try_place(query, candidate, id, best->confidence, reason);
    if (tried->state != PROPOSAL_FAILED)
        return tried;
    /* A section that is named like a dotted id may be about another object. */
    return try_place(query, candidate, search_plain_id(query),
                     str_contains(id, ".") ? CONFIDENCE_RELATED : best->confidence, reason);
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
    if (verdict_is(&found->verdict, KIND_MOVED) ||
        (candidate->best.clue == CLUE_DEFAULT_BRANCH && code_host_names_branch(&end.url)))
        found->target = end;
    return true;
}

static struct proposal *try_candidate(struct ranking *ranking, const struct ranked_page *candidate)
{
    const struct query *query = ranking->query;
    struct guess_way *guess = candidate->guess;
    /* One request tells for a whole index. A guess is most often wrong, so it is asked first. */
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

static void drop_equals(const struct table *candidates, unsigned score)
{
    TABLE_EACH (entry, candidates) {
        struct ranked_page *each = entry->value;
        each->is_out |= each->score == score && !each->guess;
    }
}

/* Tries the candidates of at least that score, until one checks out or must wait. That is *chosen.
 */
static struct proposal *try_in_turn(struct ranking *ranking, unsigned least,
                                    const struct ranked_page **chosen)
{
    const struct query *query = ranking->query;
    for (size_t tries = 0, equals = 0; tries < MOST_TRIED; tries++) {
        struct ranked_page *best = find_best(&ranking->candidates, &equals);
        if (!best || best->score < least)
            break;
        /* Only the anchor can decide among equals. On the web two are both named, as they would be
         * hard to find by hand. */
        bool has_anchor = query->id.size && !best->best.id_is_final && !best->lacks_anchor;
        if (equals > (has_anchor ? MOST_TRIED / 2 : query->host ? 2 : 1) && !best->guess) {
            drop_equals(&ranking->candidates, best->score);
            continue;
        }
        if (equals > 1 && best->best.confidence == CONFIDENCE_CERTAIN)
            best->best.confidence = CONFIDENCE_LIKELY;
        best->is_out = true;
        struct proposal *tried = try_candidate(ranking, *chosen = best);
        if (tried->state != PROPOSAL_FAILED)
            return tried;
        if (has_anchor && verdict_lacks_anchor(&tried->verdict)) {
            best->is_out = false;
            best->lacks_anchor = true;
            best->score =
                best->score / 2 < MOST_WITHOUT_ANCHOR ? best->score / 2 : MOST_WITHOUT_ANCHOR;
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
    if (!first || !proposal_is_open(first) || chosen->guess ||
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
