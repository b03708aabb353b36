/* What the rules ask about more than the finding at hand. */
#include "causes/rules.h"

#include "base/path.h"

struct str evidence_missing_folder(const struct suspect *suspect, struct str path)
{
    struct node *folder = suspect->tree->root;
    /* A link to a folder names a page, as one to "name.html" does. */
    struct str rest = path_folder(document_name(path));
    while (rest.size) {
        struct str name = str_take_until(&rest, '/');
        if (!(folder = tree_child(suspect->tree, folder, name)))
            return str_between(path.data, str_end(name) + 1);
    }
    return STR("");
}

bool evidence_ask(struct suspect *suspect, evidence_question *question, struct str subject)
{
    struct arena *arena = suspect->answers.arena;
    struct table *answers =
        table_obtain(&suspect->answers, TABLE_KEY(question), arena, struct table);
    answers->arena = arena;
    if (!table_find(answers, subject))
        *table_obtain(answers, subject, arena, bool) = question(suspect, subject);
    return *(bool *)table_get(answers, subject);
}

bool evidence_some_link_works(const struct suspect *suspect, struct str prefix)
{
    SCOPED(arena) arena = {0};
    struct table broken = {.arena = &arena};
    ARRAY_EACH (finding, &suspect->all->list)
        if (str_has_prefix((*finding)->target, prefix))
            ARRAY_EACH (each, &(*finding)->occurrences)
                table_add(&broken, address_text(each->link->start), NULL);
    size_t count = 0;
    TABLE_EACH (entry, &suspect->all->outcomes->stats.external)
        count += str_has_prefix(entry->key, prefix);
    return count > table_count(&broken);
}

static int compare_with_target(const void *finding, const void *target)
{
    return str_compare((*(struct finding *const *)finding)->target, *(const struct str *)target);
}

bool evidence_most_moved(const struct suspect *suspect, struct str prefix)
{
    const struct findings *all = suspect->all;
    long lead = 0;
    for (size_t i = array_rank(&all->list, &prefix, compare_with_target);
         i < all->list.count && str_has_prefix(all->list.items[i]->target, prefix); i++)
        if (kind_is_removal(all->list.items[i]->kind))
            lead += all->list.items[i]->outcome->suggestion ? 1 : -1;
    return lead > 0;
}

bool evidence_has_objects(const struct suspect *suspect, struct str page)
{
    const struct node *file = tree_find(suspect->tree, suspect->tree->root, page);
    if (file && file->page)
        PAGE_EACH_CONTENT_REF (use, ref_at, file->page)
            if (ref_at->ref->type == REF_ID && id_names_object(ref_text(ref_at->ref)))
                return true;
    return false;
}
