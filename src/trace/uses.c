#include "trace/uses.h"

#include "trace/keys.h"

enum {
    MOST_STEPS = 32 /* for one reference, since names may lead to each other without end */
};

void uses_add(struct uses *uses, struct source_file *file, const struct source_link *link)
{
    struct arena *arena = uses->names.arena = uses->lists.arena = &uses->arena;
    array_push_in(arena, &uses->written, use_of(file, link));
    if (!link->name.size || link->type >= SOURCE_LINK_TEXT)
        return;
    use_array *definitions = table_obtain(&uses->names, link->name, arena, use_array);
    array_push_in(arena, definitions, use_of(file, link));
}

struct resolution {
    struct uses *uses;
    struct str document;
    const struct use *user;
    unsigned steps;
};

static struct use_list *list_of(struct resolution *resolution, const struct source_link *link)
{
    struct uses *uses = resolution->uses;
    struct str key = key_of_link(&uses->arena, link, resolution->document);
    return key.size ? table_obtain(&uses->lists, key, &uses->arena, struct use_list) : NULL;
}

static bool share_scope(const struct use *a, const struct use *b)
{
    return a->file == b->file && a->link->around.scope == b->link->around.scope;
}

/* A name means what the same docstring defines, or else what is defined first. */
static const struct use *find_definition(const use_array *definitions, const struct use *reference)
{
    ARRAY_EACH (definition, definitions)
        if (share_scope(definition, reference))
            return definition;
    return definitions->items;
}

static void resolve(struct resolution *resolution, const struct use *use)
{
    const struct source_link *link = use->link;
    if (link->type != SOURCE_LINK_REFERENCE) {
        struct use_list *list = list_of(resolution, link);
        if (list)
            array_push_in(&resolution->uses->arena, &list->used,
                          (struct use){use->file, link, resolution->user->file,
                                       resolution->user->at, resolution->user->showing});
        return;
    }
    const use_array *definitions = table_get(&resolution->uses->names, link->value);
    ARRAY_EACH (other, &resolution->uses->borrowed)
        definitions = definitions ? definitions : table_get(&(*other)->names, link->value);
    if (!definitions)
        return;
    const struct use *first = find_definition(definitions, use),
                     /* A substitution may hold several links. */
        *end = str_starts(link->value, "|") ? definitions->items + definitions->count : first + 1;
    for (const struct use *each = first; each < end && share_scope(each, first); each++)
        if (resolution->steps++ < MOST_STEPS)
            resolve(resolution, each);
}

void uses_finish(struct uses *uses, struct str document)
{
    ARRAY_EACH (use, &uses->written) {
        struct resolution resolution = {uses, document, use, 0};
        struct use_list *list = list_of(&resolution, use->link);
        if (list)
            array_push_in(&uses->arena, &list->written, *use);
        if (list && use->link->is_definition)
            array_push_in(&uses->arena, &list->definitions,
                          (struct use){use->file, use->link, use->file, STR(""), use->showing});
        else if (!use->link->is_definition && use->showing != HIDDEN)
            resolve(&resolution, use);
    }
}

void uses_borrow(struct uses *uses, struct str key)
{
    const struct use_list *own = uses_find(uses, key);
    if (own && own->has_borrowed)
        return;
    uses->lists.arena = &uses->arena;
    ARRAY_EACH (other, &uses->borrowed) {
        const struct use_list *theirs = uses_find(*other, key);
        if (!theirs)
            continue;
        struct use_list *list = table_obtain(&uses->lists, key, &uses->arena, struct use_list);
        list->has_borrowed = true;
        ARRAY_EACH (use, &theirs->definitions)
            array_push_in(&uses->arena, &list->definitions, *use);
    }
}

void uses_free(struct uses *uses)
{
    arena_free(&uses->arena);
    *uses = (struct uses){0};
}
