/* Traces links in a page's content. If the page's source has a link as often as the page does, the
 * two pair up in order. Otherwise the page's words choose among the places in the project. */
#include "trace/tracer.h"

#include "base/path.h"
#include "trace/choice.h"
#include "trace/keys.h"

enum {
    MOST_CANDIDATES = 400 /* in one file, for one link */
};

/* References that were not recognised can only have come from the one definition, and an image
 * gives a second link if it is scaled. */
static const struct use *sole_origin(const struct use_list *list)
{
    const struct use *sole = list->definitions.count == 1 ? list->definitions.items : NULL;
    if (list->used.count == 1 && list->used.items->link->type == SOURCE_LINK_IMAGE)
        return list->used.items;
    ARRAY_EACH (use, &list->used)
        if (sole && use->link != sole->link)
            return NULL;
    return sole && sole->link->name.size ? sole : NULL;
}

static bool may_have_code(const struct use_list *list)
{
    ARRAY_EACH (use, &list->used)
        if (source_link_may_be_code(use->link))
            return true;
    return false;
}

static bool pair_up(const struct page_source *source, const struct trace_group *group,
                    const struct href_keys *keys)
{
    for (size_t k = 0; k < keys->sure_count; k++) {
        const struct use_list *list = uses_find(&source->uses, keys->keys[k]);
        if (!list)
            continue;
        /* The counts could agree by chance: a URL in code here, and a link in a docstring. */
        if (source->has_generated && may_have_code(list))
            return false;
        const struct use *sole = source->has_generated ? NULL : sole_origin(list);
        if (list->used.count != group->count && !sole)
            return false;
        for (size_t i = 0; i < group->count; i++)
            group->traces[i].use = list->used.count == group->count ? list->used.items[i] : *sole;
        return true;
    }
    return false;
}

static bool may_feed_page(const struct page_source *source, const struct source_link *link)
{
    return link->type != SOURCE_LINK_SETTING &&
           (link->setting.holder != HELD_BY_DOCUMENT || source->has_unknown_text);
}

static void consider(struct choice *choice, const struct page_source *source,
                     const struct use_list *list, unsigned traits)
{
    if (!list || list->used.count + list->definitions.count > MOST_CANDIDATES)
        return;
    ARRAY_EACH (use, &list->used)
        if (traits & CANDIDATE_IS_OWN || may_feed_page(source, use->link))
            choice_consider(choice, use, traits);
    ARRAY_EACH (use, &list->definitions)
        choice_consider(choice, use, traits);
}

/* Where to look for a link: in one set of uses or none, and perhaps in the project. */
struct scope {
    const struct uses *uses;
    bool has_project;
};

static struct choice choose(struct tracer *tracer, struct scope scope, const struct href_keys *keys,
                            struct choice choice)
{
    struct str owner = key_of_owner(&tracer->scratch, choice.context->object);
    for (size_t k = 0; k < keys->count; k++) {
        unsigned traits = k < keys->sure_count ? CANDIDATE_IS_SURE : 0;
        if (scope.uses)
            consider(&choice, &tracer->source, uses_find(scope.uses, keys->keys[k]),
                     traits | CANDIDATE_IS_OWN);
        if (!scope.has_project)
            continue;
        project_file_array files = project_files_with(&tracer->files, keys->keys[k], owner);
        ARRAY_EACH (file, &files)
            consider(&choice, &tracer->source, uses_find(&(*file)->uses, keys->keys[k]), traits);
        array_free(&files);
    }
    return choice;
}

/* What stands once in a page's source makes one link, so only the best fit may keep it. */
static void drop_rivals(const struct trace_group *group)
{
    for (size_t i = 0; i < group->count; i++) {
        struct trace *trace = &group->traces[i];
        for (size_t j = 0; j < group->count && trace->score && trace->use.file; j++)
            if (j != i && group->traces[j].use.at.data == trace->use.at.data &&
                group->traces[j].score >= trace->score)
                trace->use.file = NULL;
    }
}

static bool has_any(const struct uses *uses, const struct href_keys *keys)
{
    for (size_t k = 0; uses && k < keys->count; k++)
        if (uses_find(uses, keys->keys[k]))
            return true;
    return false;
}

/* Gives a place to those of the group that have none yet. `href` is empty if they are no links. */
static void trace_by_context(struct tracer *tracer, const struct trace_group *group,
                             struct scope scope, const struct href_keys *keys, struct str href)
{
    if (!scope.has_project && !has_any(scope.uses, keys))
        return;
    for (size_t i = 0, skip = 0; i < group->count; i++) {
        struct trace *trace = &group->traces[i];
        skip = i && trace[-1].page_line == trace->page_line ? skip + 1 : 0;
        if (trace->use.file)
            continue;
        struct link_context context =
            page_context_find(tracer->context, trace->page_line, href, skip);
        struct choice choice =
            choose(tracer, scope, keys, choice_new(&context, href, &tracer->scratch));
        if (!choice_result(&choice))
            continue;
        bool is_single = choice.traits & CANDIDATE_IS_OWN && choice.best.at.size &&
                         choice.best.link->setting.holder == HELD_BY_DOCUMENT &&
                         choice.best.link->type != SOURCE_LINK_IMAGE && !choice.shares_line;
        *trace = (struct trace){trace->page_line, choice.best, choice.shares_line,
                                is_single ? choice.score : 0};
    }
    if (group->count <= MOST_CANDIDATES)
        drop_rivals(group);
    else
        for (size_t i = 0; i < group->count; i++)
            group->traces[i].use.file = group->traces[i].score ? NULL : group->traces[i].use.file;
}

/* A catalog is named after its document, or after the top folder that holds that. */
static const struct project_file *find_catalog(struct tracer *tracer)
{
    struct str document = tracer->source.document, rest = document,
               language = page_context_language(tracer->context),
               names[] = {document, str_take_until(&rest, '/')};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct str end = arena_format(&tracer->scratch, "/%.*s/LC_MESSAGES/%.*s.po",
                                      STR_ARG(language), STR_ARG(names[i]));
        ARRAY_EACH (path, &tracer->files.catalogs)
            if (str_has_suffix(*path, end))
                return project_files_get(&tracer->files, *path, read_catalog);
    }
    return NULL;
}

/* The one file of the project that has the very text of the page's source; or NULL. Many builds
 * copy a changelog into the source folder. */
static const struct project_file *find_original(struct tracer *tracer, struct str key)
{
    const struct project_file *original = NULL;
    size_t count = 0;
    project_file_array files = project_files_with(&tracer->files, key, STR(""));
    ARRAY_EACH (file, &files) {
        if (str_equal((*file)->source->text, tracer->source.file->text)) {
            original = *file;
            count++;
        }
    }
    array_free(&files);
    return count == 1 ? original : NULL;
}

/* Moves a use from the page's source to the same place in its original, if it has one. */
static struct use in_original(struct tracer *tracer, struct use use)
{
    const struct project_file *original =
        find_original(tracer, key_of_link(&tracer->scratch, use.link, STR("")));
    size_t index = (size_t)(use.link - use.file->links.all.items);
    if (!original || original->source->links.all.count != use.file->links.all.count)
        return use;
    const struct source_link *link = &original->source->links.all.items[index];
    return (struct use){original->source, link, original->source, link->written};
}

void trace_links(struct tracer *tracer, const struct trace_group *group)
{
    const struct page_source *source = &tracer->source;
    struct href_keys keys = keys_of_href(&tracer->scratch, group->href, tracer->page_folder);
    bool has_project = source->is_of_project && group->is_authors;
    /* The project has the original of a source that was generated or is only a copy. */
    bool has_original = has_project && (source->is_copy || source->is_ignored ||
                                        (source->file && source->file->is_generated));
    if (has_original)
        trace_by_context(tracer, group, (struct scope){NULL, true}, &keys, group->href);

    struct trace_group own = *group;
    own.traces =
        arena_duplicate(&tracer->scratch, group->traces, group->count * sizeof(struct trace));
    if (!pair_up(source, &own, &keys) && group->is_authors)
        trace_by_context(tracer, &own, (struct scope){&source->uses, has_project}, &keys,
                         group->href);

    const struct project_file *catalog =
        has_project && tracer->files.catalogs.count ? find_catalog(tracer) : NULL;
    if (catalog)
        trace_by_context(tracer, group, (struct scope){&catalog->uses, false}, &keys, group->href);
    for (size_t i = 0; i < group->count; i++) {
        struct trace *trace = &group->traces[i];
        if (trace->use.file)
            continue;
        *trace = own.traces[i];
        if (has_original && trace->use.file && trace->use.file == source->file)
            trace->use = in_original(tracer, trace->use);
    }
}

void trace_names(struct tracer *tracer, const struct trace_group *group)
{
    struct href_keys keys = {{key_of_label(&tracer->scratch, group->href)}, 1, 1};
    if (!pair_up(&tracer->source, group, &keys) && tracer->source.is_of_project)
        trace_by_context(tracer, group, (struct scope){NULL, true}, &keys, STR(""));
}
