/* Traces links in a page's content. If the page's source has a link as often as the page does, the
 * two pair up in order. Otherwise the page's words choose among the places in the project. */
#include "trace/tracer.h"

#include "trace/keys.h"

enum {
    MOST_CANDIDATES = 400 /* in one file, for one link */
};

/* The one written link that must have made all of a page's links with this href, or NULL. That is
 * an image, which a page links to again if it is scaled; or the only definition of a name, which
 * references may use that the reader did not recognise. */
static const struct use *sole_origin(const struct use_list *list)
{
    const struct use *sole = list->definitions.count == 1 ? list->definitions.items : NULL;
    if (list->used.count == 1 && (list->used.items->link->type == SOURCE_LINK_IMAGE ||
                                  list->used.items->link->syntax == LINK_IMAGE))
        return list->used.items;
    ARRAY_EACH (use, &list->used)
        if (sole && use->link != sole->link)
            return NULL;
    return sole && sole->link->name.size ? sole : NULL;
}

/* How many links of the group stand before this one on the same line of the page. */
static size_t count_before(const struct trace_group *group, size_t index)
{
    size_t count = 0;
    while (count < index &&
           group->traces[index - count - 1].page_line == group->traces[index].page_line)
        count++;
    return count;
}

/* Whether the words around a link in the page allow the written link that it is paired with. They
 * are compared only if equal counts could be chance: the page has generated text, or the source was
 * saved after the build. */
static bool words_agree(struct tracer *tracer, const struct trace_group *group, size_t index,
                        const struct use *use)
{
    bool has_generated = tracer->source.has_generated;
    if (!group->is_authors || (!has_generated && use->user->saved <= tracer->built))
        return true;
    if (has_generated && use->showing != SHOWN)
        return false;
    struct link_context context = page_context_find(
        &tracer->context, group->traces[index].page_line, group->href, count_before(group, index));
    return choice_may_be(&(struct choice){&context, group->href, .scratch = &tracer->scratch}, use);
}

static bool pair_up(struct tracer *tracer, const struct trace_group *group,
                    const struct href_keys *keys)
{
    struct page_source *source = &tracer->source;
    const struct use_list *list = NULL;
    for (size_t k = 0; k < keys->count; k++)
        uses_borrow(&source->uses, keys->keys[k]);
    for (size_t k = 0; k < keys->sure_count && !list; k++)
        if ((list = uses_find(&source->uses, keys->keys[k])) && !list->used.count &&
            !list->definitions.count)
            list = NULL;
    if (!list)
        return false;
    const struct use *sole = source->has_generated ? NULL : sole_origin(list);
    bool is_paired = list->used.count == group->count;
    for (size_t i = 0; i < group->count && is_paired; i++)
        is_paired = words_agree(tracer, group, i, &list->used.items[i]);
    for (size_t i = 0; i < group->count && (is_paired || sole); i++)
        group->traces[i].use = is_paired ? list->used.items[i] : *sole;
    return is_paired || sole;
}

static bool may_feed_page(const struct page_source *source, const struct source_link *link)
{
    return link->type != SOURCE_LINK_SETTING &&
           (link->around.holder != HELD_BY_DOCUMENT || source->has_unknown_text);
}

enum role_fit {
    ROLE_MAKES_OTHERS,
    ROLE_MAY_MAKE_IT,
    ROLE_MAKES_IT
};

/* A role that conf.py defines makes only links with its prefix, and its whole href is known. */
static enum role_fit fit_role(struct tracer *tracer, const struct use *use, struct str href)
{
    const struct conf_link *role = use->link->role.size ? conf_links_of(&tracer->conf, use) : NULL;
    if (!role || !role->prefix.size || !href.size)
        return ROLE_MAY_MAKE_IT;
    if (!str_has_prefix(href, role->prefix))
        return ROLE_MAKES_OTHERS;
    struct str suffix = str_skip(role->use.link->value, role->prefix.size + strlen("%s"));
    return str_equal(str_skip(href, role->prefix.size),
                     arena_concat(&tracer->scratch, use->link->value, suffix))
               ? ROLE_MAKES_IT
               : ROLE_MAY_MAKE_IT;
}

static void consider(struct choice *choice, struct tracer *tracer, const struct use_list *list,
                     unsigned traits)
{
    if (!list || list->used.count + list->definitions.count > MOST_CANDIDATES)
        return;
    ARRAY_EACH (use, &list->used) {
        if (!(traits & CANDIDATE_IS_OWN) && !may_feed_page(&tracer->source, use->link))
            continue;
        enum role_fit fit = fit_role(tracer, use, choice->href);
        if (fit != ROLE_MAKES_OTHERS)
            choice_consider(choice, use, traits | (fit == ROLE_MAKES_IT ? CANDIDATE_IS_SURE : 0));
    }
    ARRAY_EACH (use, &list->definitions)
        choice_consider(choice, use, traits);
}

/* Looks in a set of uses, which may be NULL, and perhaps in the project. */
static void choose(struct choice *choice, struct tracer *tracer, const struct uses *uses,
                   bool in_project, const struct href_keys *keys)
{
    struct str owner = key_of_owner(&tracer->scratch, choice->context->object);
    for (size_t k = 0; k < keys->count; k++) {
        unsigned traits = k < keys->sure_count ? CANDIDATE_IS_SURE : 0;
        if (uses)
            consider(choice, tracer, uses_find(uses, keys->keys[k]), traits | CANDIDATE_IS_OWN);
        if (!in_project)
            continue;
        project_file_array files =
            project_files_with(&tracer->scratch, &tracer->files, keys->keys[k], owner);
        ARRAY_EACH (file, &files)
            consider(choice, tracer, uses_find(&(*file)->uses, keys->keys[k]), traits);
    }
}

/* A link that is written once makes one link in the page. If several chose it, only the one that
 * fits best keeps it. In a group that is too large to compare, none does. */
static void drop_rivals(const struct trace_group *group)
{
    for (size_t i = 0; i < group->count; i++) {
        struct trace *trace = &group->traces[i];
        for (size_t j = 0; j < group->count && trace->score && trace->use.file; j++)
            if (group->count > MOST_CANDIDATES ||
                (j != i && group->traces[j].use.at.data == trace->use.at.data &&
                 group->traces[j].score >= trace->score))
                trace->use.file = NULL;
    }
}

static size_t owner_fit(struct tracer *tracer, struct str object, const struct source_file *file,
                        const struct source_link *link)
{
    return object.size && link->around.holder != HELD_BY_DOCUMENT
               ? choice_count_shared_names(object,
                                           project_files_owner(&tracer->scratch, file, link))
               : 0;
}

/* The true source may have lost the link since the build, and the search would then find some other
 * text that is merely alike. So this is true if a file that could be the true source was saved
 * after the build. */
static bool may_be_outdated(struct tracer *tracer, struct str object, const struct use *use)
{
    /* An id such as "utils" may be a section's, and so says nothing of the module utils.py. */
    size_t fit = str_contains(object, ".") ? owner_fit(tracer, object, use->file, use->link) : 0;
    if (!fit || tracer->files.last_saved <= tracer->built)
        return tracer->files.last_saved > tracer->built;
    bool has_rival = false;
    project_file_array files = project_files_all_with(&tracer->scratch, &tracer->files,
                                                      key_of_owner(&tracer->scratch, object));
    ARRAY_EACH (each, &files) {
        const struct source_file *file = (*each)->source;
        for (size_t i = 0; file->saved > tracer->built && i < file->links.all.count; i++)
            has_rival |= owner_fit(tracer, object, file, &file->links.all.items[i]) >=
                         fit + (file == use->file);
    }
    return has_rival;
}

const char *trace_refusal(struct tracer *tracer, const struct choice *choice)
{
    if (choice->shares_line)
        return "the line has several links that it could be";
    if (choice->best.link->around.holder == HELD_BY_STRING)
        return "it stands in a string that is no docstring, and may be data";
    return !(choice->traits & CANDIDATE_IS_OWN) &&
                   may_be_outdated(tracer, choice->context->object, &choice->best)
               ? "sources have been saved since the build, so this text may be merely alike; build "
                 "again"
               : NULL;
}

/* Gives a place to those of the group that have none yet. `href` is empty if they are no links. */
static void trace_by_context(struct tracer *tracer, const struct trace_group *group,
                             const struct uses *uses, bool in_project, const struct href_keys *keys,
                             struct str href)
{
    bool has_candidates = in_project;
    for (size_t k = 0; k < keys->count && !has_candidates; k++)
        has_candidates = uses_find(uses, keys->keys[k]);
    if (!has_candidates)
        return;
    for (size_t i = 0; i < group->count; i++) {
        struct trace *trace = &group->traces[i];
        if (trace->use.file)
            continue;
        struct link_context context =
            page_context_find(&tracer->context, trace->page_line, href, count_before(group, i));
        struct choice choice = {&context, href, .scratch = &tracer->scratch};
        choose(&choice, tracer, uses, in_project, keys);
        if (!choice_is_clear(&choice))
            continue;
        bool is_single = choice.traits & CANDIDATE_IS_OWN && choice.best.at.size &&
                         choice.best.link->around.holder == HELD_BY_DOCUMENT &&
                         choice.best.link->type != SOURCE_LINK_IMAGE && !choice.shares_line;
        *trace = (struct trace){trace->page_line, choice.best, trace_refusal(tracer, &choice),
                                is_single ? choice.score : 0, NULL};
    }
    drop_rivals(group);
}

/* A line such as ":issue:`1` :issue:`2`" has no words to compare, since the page shows captions. If
 * as many roles fit the href as the page has such links, they are paired in order. */
static void pair_roles(struct tracer *tracer, const struct trace_group *group,
                       const struct href_keys *keys)
{
    use_array roles = {0};
    for (size_t k = keys->sure_count; k < keys->count && !roles.count; k++) {
        const struct use_list *list = uses_find(&tracer->source.uses, keys->keys[k]);
        for (size_t i = 0; list && i < list->used.count && list->used.count <= MOST_CANDIDATES;
             i++) {
            const struct use *use = &list->used.items[i];
            if (use->link->type == SOURCE_LINK_ROLE &&
                fit_role(tracer, use, group->href) >
                    (tracer->source.has_generated ? ROLE_MAY_MAKE_IT : ROLE_MAKES_OTHERS))
                array_push_in(&tracer->scratch, &roles, *use);
        }
    }
    for (size_t i = 0; i < group->count && roles.count == group->count; i++)
        if (!group->traces[i].use.file)
            group->traces[i] = (struct trace){
                .page_line = group->traces[i].page_line,
                .use = roles.items[i],
                .refusal = fit_role(tracer, &roles.items[i], group->href) == ROLE_MAKES_IT
                               ? NULL
                               : "only its place among the roles speaks for this line"};
}

/* Many builds copy a changelog into the source folder. If just one file of the project has the very
 * text of the page's source, this moves a use to the same place in that file. */
static struct use in_original(struct tracer *tracer, struct use use)
{
    struct str key = key_of_link(&tracer->scratch, use.link, STR(""));
    project_file_array files = project_files_with(&tracer->scratch, &tracer->files, key, STR(""));
    struct source_file *original = NULL;
    size_t count = 0;
    ARRAY_EACH (file, &files)
        if (str_equal((*file)->source->text, use.file->text) && !count++)
            original = (*file)->source;
    if (count != 1 || original->links.all.count != use.file->links.all.count)
        return use;
    return use_of(original, &original->links.all.items[use.link - use.file->links.all.items]);
}

static struct conf_link *find_setting(struct tracer *tracer, const struct trace *trace,
                                      struct str href)
{
    const struct use *use = &trace->use;
    struct conf_link *found = use->file ? conf_links_of(&tracer->conf, use) : NULL;
    if (found || (use->file && use->link->type == SOURCE_LINK_URL))
        return found;
    found = conf_links_find(&tracer->conf, CONF_INVENTORY, href);
    if (found && page_context_is_from_inventory(&tracer->context, trace->page_line, href))
        return found;
    found = use->file ? NULL : conf_links_find(&tracer->conf, CONF_PROLOG, href);
    bool is_notebook = tracer->source.file && tracer->source.file->read == read_notebook;
    return found && (is_notebook || !str_starts(found->name, "nbsphinx")) ? found : NULL;
}

void trace_links(struct tracer *tracer, const struct trace_group *group)
{
    const struct page_source *source = &tracer->source;
    struct href_keys keys = keys_of_href(&tracer->scratch, group->href, tracer->page_folder);
    bool has_project = source->is_of_project && group->is_authors;
    bool has_original = has_project && page_source_is_derived(source);
    if (has_original)
        trace_by_context(tracer, group, NULL, true, &keys, group->href);

    struct trace_group own = *group;
    own.traces =
        arena_duplicate(&tracer->scratch, group->traces, group->count * sizeof(struct trace));
    if (!pair_up(tracer, &own, &keys) && group->is_authors) {
        trace_by_context(tracer, &own, &source->uses, has_project, &keys, group->href);
        pair_roles(tracer, &own, &keys);
    }

    const struct project_file *catalog = group->is_authors ? tracer->catalog : NULL;
    if (catalog)
        trace_by_context(tracer, group, &catalog->uses, false, &keys, group->href);
    for (size_t i = 0; i < group->count; i++) {
        struct trace *trace = &group->traces[i];
        if (trace->use.file)
            continue;
        *trace = own.traces[i];
        if (has_original && trace->use.file && trace->use.file == source->file)
            trace->use = in_original(tracer, trace->use);
    }
    for (size_t i = 0; i < group->count && has_project; i++)
        group->traces[i].setting = find_setting(tracer, &group->traces[i], group->href);
}

/* The text that a role or a link of Markdown leaves if it is not resolved: its title, or else its
 * target. */
static struct str text_left_by(const struct use *use)
{
    struct str before = str_between(use->file->text.data, use->link->written.data);
    if (str_take_suffix(&before, "]("))
        return str_skip(before, str_find_last(before, '['));
    return str_take_suffix(&before, "<") ? str_skip(before, str_find_last(before, '`'))
                                         : use->link->written;
}

static bool have_same_words(struct str a, struct str b)
{
    struct words x = words_from_start(a, MOST_WORDS), y = words_from_start(b, MOST_WORDS);
    return x.count == y.count && memcmp(x.items, y.items, x.count * sizeof(*x.items)) == 0;
}

/* The links in the page's source that would leave this text, or the toctree entries that are it. */
static use_array find_references(struct tracer *tracer, struct str text, bool in_toctree)
{
    use_array found = {0};
    const char *last = NULL;
    ARRAY_EACH (use, &tracer->source.uses.written) {
        const struct source_link *link = use->link;
        if (link->type <= SOURCE_LINK_IMAGE && link->around.in_toctree == in_toctree &&
            use->showing != HIDDEN && link->written.data != last &&
            have_same_words(in_toctree ? link->written : text_left_by(use), text))
            array_push_in(&tracer->scratch, &found, *use);
        last = link->written.data;
    }
    return found;
}

/* Links that were resolved may have the same text, so the words around it choose. */
static void choose_reference(struct tracer *tracer, const struct trace_group *group, size_t index,
                             const use_array *found)
{
    struct trace *trace = &group->traces[index];
    struct link_context context;
    size_t skip = 0, equals = count_before(group, index);
    do
        context = page_context_find(&tracer->context, trace->page_line, STR(""), skip++);
    while (context.has_words && (!have_same_words(context.text, group->href) || equals--));
    struct choice choice = {&context, STR(""), .scratch = &tracer->scratch};
    ARRAY_EACH (use, found)
        choice_consider(&choice, use, CANDIDATE_IS_OWN | CANDIDATE_IS_SURE);
    if (choice_is_clear(&choice))
        trace->use = choice.best;
}

void trace_names(struct tracer *tracer, const struct trace_group *group)
{
    /* A lost entry of a toctree has no line in the page, and so comes first. */
    struct trace_group rest = *group;
    use_array entries = find_references(tracer, rest.href, true);
    for (size_t i = 0; i < entries.count && rest.count && !rest.traces->page_line;
         i++, rest.count--)
        rest.traces++->use = entries.items[i];
    use_array found = find_references(tracer, rest.href, false);
    for (size_t i = 0; i < rest.count && found.count; i++)
        if (found.count == rest.count)
            rest.traces[i].use = found.items[i];
        else
            choose_reference(tracer, &rest, i, &found);
    struct href_keys keys = {{key_of_label(&tracer->scratch, rest.href)}, 1, 1};
    if ((found.count || !pair_up(tracer, &rest, &keys)) && tracer->source.is_of_project)
        trace_by_context(tracer, &rest, NULL, true, &keys, (struct str){0});
}
