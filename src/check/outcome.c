#include "check/outcome.h"

struct address address_new(struct arena *arena, struct str page, struct str id)
{
    char *text = arena_alloc(arena, page.size + id.size + 2);
    if (page.size)
        memcpy(text, page.data, page.size);
    text[page.size] = id.size ? '#' : '\0';
    if (id.size)
        memcpy(text + page.size + 1, id.data, id.size);
    text[page.size + id.size + 1] = '\0';
    return (struct address){{text, page.size}, {text + page.size + 1, id.size}};
}

void outcome_set_verdict(struct outcome *outcome, struct arena *arena,
                         const struct verdict *verdict)
{
    outcome->state = (uint8_t)verdict->state;
    outcome->skip = (uint8_t)verdict->skip;
    outcome->fragment_unchecked = verdict->fragment_unchecked;
    outcome->fault = NULL;
    outcome->verdict = NULL;
    if (verdict->state != LINK_BROKEN)
        return;
    outcome->fault = verdict->fault;
    outcome->kind = (uint8_t)verdict->fault->kind;
    enum ref_role role = outcome->ref ? outcome->ref->role : ROLE_PLAIN;
    if ((role == ROLE_STYLE_ASSET || role == ROLE_STYLE_IMPORT) &&
        kinds[outcome->kind].severity == SEVERITY_ERROR)
        outcome->kind = KIND_MISSING_STYLE_ASSET;
    if (!verdict->hops && !verdict->detail.size && !verdict->blamed.size &&
        verdict->end.type != TARGET_WEB)
        return;
    struct verdict *kept = arena_duplicate(arena, verdict, sizeof(*verdict));
    target_keep(arena, &kept->end);
    kept->detail = arena_copy(arena, kept->detail);
    kept->blamed = arena_copy(arena, kept->blamed);
    outcome->verdict = kept;
}

struct url outcome_resolve(const struct outcome *outcome, const struct site *site,
                           struct arena *arena, struct target *start)
{
    struct url url = site_url_of(arena, &site->home, outcome->base),
               base = site_base(arena, &url, outcome->base->page);
    site_resolve(site, arena, &base, ref_text(outcome->ref), start);
    return base;
}

struct verdict outcome_verdict(const struct outcome *outcome, const struct target *start)
{
    if (outcome->verdict)
        return *outcome->verdict;
    struct verdict verdict = {.state = LINK_BROKEN,
                              .fault = outcome->fault,
                              .fragment_unchecked = outcome->fragment_unchecked,
                              .end = *start,
                              .page = start->node ? start->node->page : NULL};
    if (outcome->fragment_unchecked)
        verdict.end.fragment = STR("");
    return verdict;
}
