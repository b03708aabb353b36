/* The rule that goes before all others: what the user has said that a link is to become. */
#include "suggest/search.h"

#include "base/interrupt.h"
#include "check/judge.h"

static enum replacement_result result_of(const struct verdict *verdict)
{
    if (search_checks_out(verdict))
        return REPLACEMENT_GOOD;
    return verdict->state == LINK_SKIPPED || verdict_is(verdict, KIND_UNVERIFIED)
               ? REPLACEMENT_UNCHECKED
               : REPLACEMENT_BAD;
}

static const char *cause_of(const struct verdict *verdict)
{
    if (verdict->state == LINK_SKIPPED)
        return skip_names[verdict->skip];
    return verdict->state == LINK_BROKEN ? kinds[verdict->fault->kind].name
                                         : "it leads to a broken page";
}

bool search_replacement(struct search *search)
{
    struct checker *checker = search->searcher->checker;
    struct replacements *replacements = &search->searcher->replacements;
    struct str new;
    const struct replacement *replacement =
        replacements_find(replacements, search->arena, search->href, &search->start, &new);
    if (!replacement)
        return false;
    struct target target;
    struct verdict verdict;
    site_resolve(&checker->site, search->arena, NULL, new, &target);
    judge_link(checker, search->arena, &target, ROLE_PLAIN, &verdict);
    if (verdict.state == LINK_PENDING)
        return search->pending = true;
    enum replacement_result result = result_of(&verdict);
    replacements_record(replacements, replacement, new, result, cause_of(&verdict));
    if (result == REPLACEMENT_BAD)
        return false;
    bool is_good = result == REPLACEMENT_GOOD;
    search_conclude(search, &target, is_good ? CONFIDENCE_CERTAIN : CONFIDENCE_RELATED,
                    arena_format(search->arena, "line %zu of --replace%s", replacement->line,
                                 is_good ? "" : ", which could not be checked"));
    /* A relative link stays relative where it can. */
    if (search->start.url.absolute || !url_is_web(&search->start.url) || !url_is_web(&target.url))
        search->new_href = new;
    return true;
}

struct replacer {
    struct searcher *searcher;
    struct arena *arena;
    struct arena scratch;
    struct table links; /* an outcome's address -> the outcome */
};

static void replace_link(void *context, size_t index)
{
    struct replacer *replacer = context;
    struct outcome *link = replacer->links.entries.items[index].value;
    if (interrupt_requested())
        return;
    arena_reset(&replacer->scratch);
    struct search search = search_new(replacer->searcher, &replacer->scratch, link);
    search_replacement(&search);
    link->suggestion = search.found ? search_suggestion(&search, replacer->arena) : NULL;
    link->is_explained = search.found;
}

void searcher_replace(struct searcher *searcher, struct findings *findings,
                      struct progress *progress)
{
    if (replacements_are_empty(&searcher->replacements))
        return;
    struct replacer replacer = {.searcher = searcher, .arena = &findings->arena};
    struct arena keys = {0};
    const struct outcome *last = NULL;
    ARRAY_EACH (finding, &findings->list) {
        ARRAY_EACH (occurrence, &(*finding)->occurrences) {
            struct outcome *link = occurrence->link;
            if (link != last && link->ref && !link->is_explained && !kind_is_removal(link->kind))
                table_enter(&replacer.links, TABLE_KEY(link), &keys)->value = link;
            last = link;
        }
    }
    web_settle(searcher->checker->web, table_count(&replacer.links), replace_link, &replacer,
               progress);
    table_free(&replacer.links);
    arena_free(&keys);
    arena_free(&replacer.scratch);
}
