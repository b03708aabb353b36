#include "suggest/ranking.h"

#include "base/path.h"
#include "base/percent.h"
#include "check/code_host.h"
#include "check/final_url.h"
#include "sphinx/symbol.h"
#include "suggest/web_host.h"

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

static struct ranked_page *enter(struct search *search, struct str key)
{
    struct table_entry *entry = table_enter(&search->searcher->candidates, key, NULL);
    return entry->value =
               entry->value ? entry->value : arena_new(search->arena, struct ranked_page);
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

void ranking_add(struct search *search, struct evidence evidence)
{
    if (!evidence.page.size)
        return;
    const void *index = search->view.index;
    struct str key = arena_concat(search->arena, TABLE_KEY(index), evidence.page);
    struct ranked_page *candidate = enter(search, key);
    if (!candidate->clues) {
        candidate->view = search->view;
        candidate->score = evidence.clue == CLUE_LAST_VERSION
                               ? 0
                               : weigh_folders(search->view.path, evidence.page);
    }
    weigh(candidate, evidence);
}

void ranking_guess(struct search *search, enum clue clue, struct str way, const struct url *url)
{
    struct target target;
    site_resolve_url(&search->searcher->checker->site, search->arena, url, &target);
    struct guess_way *guess = web_host_guess_way(
        search->host, arena_format(search->arena, "%d %.*s", (int)clue, STR_ARG(way)));
    if (!search_may_ask(search, &target) || !web_host_allows_guess(search->host, guess))
        return;
    struct ranked_page *candidate = enter(search, url_text(search->arena, url));
    if (!candidate->clues)
        *candidate = (struct ranked_page){
            .url = *url, .guess = guess, .score = guess->hits ? LEARNT_BONUS : 0};
    weigh(candidate, (struct evidence){.clue = clue, .confidence = CONFIDENCE_RELATED});
}

/* Whether a folder on the web answers 200 for a page that it cannot have. While that is not known,
 * the search is pending or held back. */
static bool answers_anything(struct search *search, const struct url *folder, struct str like)
{
    if (!search->host || code_host_is_known(folder))
        return false;
    struct str ending = str_ends(like, "/") ? STR("/") : path_extension(like);
    struct search control = *search;
    control.found = false;
    search_propose_link(&control, folder,
                        arena_concat(search->arena, STR("anchorwatch-no-such-page"), ending),
                        CONFIDENCE_RELATED, STR(""));
    search->pending |= control.pending;
    search->is_held_back |= control.tried.was_not_requested;
    return control.tried.state == LINK_GOOD || verdict_is(&control.tried, KIND_MOVED);
}

static bool propose(struct search *search, const struct ranked_page *candidate, struct str id,
                    enum confidence confidence, struct str reason)
{
    if (!candidate->guess) {
        search->view = candidate->view;
        return search_propose(search, candidate->best.page, id, confidence, reason);
    }
    struct str href =
        arena_format(search->arena, "%.*s%s%.*s", STR_ARG(url_text(search->arena, &candidate->url)),
                     id.size ? "#" : "", STR_ARG(percent_encode(search->arena, id, PERCENT_ID)));
    /* An anchor that cannot be checked, such as a line on GitHub, stays as it is. */
    return search_propose_link(search, &candidate->url, href, confidence, reason) ||
           (search_checks_out(&search->tried) &&
            search_conclude(search, &search->proposed, confidence, reason));
}

/* The page may have the anchor in another spelling. */
static bool propose_like_anchor(struct search *search, const struct ranked_page *candidate,
                                struct str reason)
{
    propose(search, candidate, search->id, CONFIDENCE_RELATED, reason);
    struct search there = *search;
    there.verdict = search->tried;
    there.start = search->proposed;
    return verdict_lacks_anchor(&there.verdict) && search_misspelled_anchor(&there) &&
           there.found &&
           search_conclude(
               search, &there.result, CONFIDENCE_RELATED,
               arena_format(search->arena, "%.*s, and a similar anchor", STR_ARG(reason)));
}

/* Keeps the link's fragment if the page has it. Without it, the result is no longer certain. */
static bool propose_with_fragment(struct search *search, const struct ranked_page *candidate)
{
    const struct evidence *best = &candidate->best;
    struct str reason = best->reason.size ? best->reason : str_from(clues[best->clue].reason);
    if (best->id_is_final || !search->id.size)
        return propose(search, candidate, best->id, best->confidence, reason);
    if (candidate->lacks_anchor)
        return propose_like_anchor(search, candidate, reason) ||
               propose(search, candidate, best->id, CONFIDENCE_RELATED,
                       arena_concat(search->arena, reason, STR(", though without the anchor")));
    /* Docutils numbers such ids anew on a page that was moved, and so perhaps rewritten. */
    if (symbol_id_is_generated(search->id) && best->clue != CLUE_VARIANT &&
        best->clue != CLUE_SOURCE_NAME)
        return propose(search, candidate, search->id, CONFIDENCE_RELATED, reason);
    /* A section that is named like a dotted id may be about another object. */
    return propose(search, candidate, search->id, best->confidence, reason) ||
           propose(search, candidate, search_plain_id(search),
                   str_contains(search->id, ".") ? CONFIDENCE_RELATED : best->confidence, reason);
}

/* A guess may be redirected to its proper address, but also to any other page. */
static bool follow_guess(struct search *search, const struct ranked_page *candidate)
{
    const struct target *end = &search->tried.end;
    if (!search->tried.hops)
        return true;
    if (searcher_sees_secret(search->searcher, search->arena, end) ||
        !str_equal_nocase(path_name(final_url_bare_path(end->url.path)),
                          path_name(final_url_bare_path(candidate->url.path))))
        return false;
    if (verdict_is(&search->tried, KIND_MOVED) ||
        (candidate->best.clue == CLUE_DEFAULT_BRANCH && code_host_names_branch(&end->url))) {
        struct str fragment = search->result.fragment;
        search->result = *end;
        search->result.fragment = fragment;
    }
    return true;
}

/* True if the search is over. */
static bool try_candidate(struct search *search, struct ranked_page *candidate)
{
    struct guess_way *guess = candidate->guess;
    /* One request tells for a whole index. A guess is most often wrong, so it is asked first. */
    if (!guess && answers_anything(search, candidate->view.roots, candidate->best.page))
        return false;
    if (search->pending || (propose_with_fragment(search, candidate) && search->pending))
        return true;
    if (!guess)
        return search->found;
    if (search->is_held_back)
        search->found &= guess->hits > 0;
    else if (search->found)
        search->found = follow_guess(search, candidate) &&
                        ((guess->hits > 1 && !guess->misses) ||
                         !answers_anything(search, &candidate->url, candidate->url.path));
    if (!search->is_held_back && !search->pending && !verdict_lacks_anchor(&search->tried))
        web_host_note_guess(search->host, guess, search->found);
    return search->found || search->pending;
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

/* The first candidate of at least that score which checks out, or at which the search must wait. */
static struct ranked_page *try_in_turn(struct search *search, unsigned least)
{
    const struct table *candidates = &search->searcher->candidates;
    for (size_t tries = 0, equals = 0; tries < MOST_TRIED; tries++) {
        struct ranked_page *best = find_best(candidates, &equals);
        if (!best || best->score < least)
            break;
        /* Only the anchor can decide among equals. On the web two are both named, as they would be
         * hard to find by hand. */
        bool has_anchor = search->id.size && !best->best.id_is_final && !best->lacks_anchor;
        if (equals > (has_anchor ? MOST_TRIED / 2 : search->host ? 2 : 1) && !best->guess) {
            drop_equals(candidates, best->score);
            continue;
        }
        if (equals > 1 && best->best.confidence == CONFIDENCE_CERTAIN)
            best->best.confidence = CONFIDENCE_LIKELY;
        best->is_out = true;
        if (try_candidate(search, best))
            return best;
        if (has_anchor && verdict_lacks_anchor(&search->tried)) {
            best->is_out = false;
            best->lacks_anchor = true;
            best->score =
                best->score / 2 < MOST_WITHOUT_ANCHOR ? best->score / 2 : MOST_WITHOUT_ANCHOR;
        }
    }
    return NULL;
}

/* Names the next candidate too, unless its evidence is slight beside that of the first. */
static void find_second(struct search *search, const struct ranked_page *first)
{
    if (search->confidence == CONFIDENCE_CERTAIN || first->guess ||
        (search->host && !search->host->has_spare))
        return;
    struct search *second = arena_duplicate(search->arena, search, sizeof(*search));
    second->found = false;
    TABLE_EACH (entry, &search->searcher->candidates) {
        struct ranked_page *each = entry->value;
        each->is_out |= each->guess != NULL;
    }
    try_in_turn(second, first->score / 4 > LEAST_FOR_SECOND ? first->score / 4 : LEAST_FOR_SECOND);
    search->pending = second->pending;
    if (second->found && !second->is_held_back &&
        !str_equal(second->result.name, search->result.name))
        search->second = second;
}

bool ranking_choose(struct search *search)
{
    struct index_view view = search->view;
    const struct ranked_page *chosen =
        search->pending ? NULL : try_in_turn(search, search->depth == DEPTH_ALL ? 0 : GOOD_SCORE);
    if (chosen && !search->pending)
        find_second(search, chosen);
    search->view = view;
    table_clear(&search->searcher->candidates);
    return search->found || search->pending;
}
