/* Traces markup that a page shows as text, by looking for it in the prose of the page's source and
 * of the docstring that it stands in. */
#include "trace/tracer.h"

#include "trace/keys.h"

enum {
    MOST_HITS = 2000
};

/* The size of the markup at the start of the text, or 0. Any white space matches any other. */
static size_t match(struct str text, struct str markup)
{
    struct str rest = text;
    while (markup.size) {
        if (ascii_is_space(markup.data[0]) && ascii_is_space(str_at(rest, 0))) {
            markup = str_trim_start(markup);
            rest = str_trim_start(rest);
        } else if (rest.size && rest.data[0] == markup.data[0]) {
            markup = str_skip(markup, 1);
            rest = str_skip(rest, 1);
        } else {
            return 0;
        }
    }
    return text.size - rest.size;
}

/* Whether the text before a hit leaves a literal open, in which markup is meant as text. */
static bool ends_in_literal(struct str text, bool in_rst)
{
    size_t open = 0;
    while ((text = str_skip(text, str_find(text, "`"))).size) {
        size_t ticks = str_span(text, "`");
        text = str_skip(text, ticks);
        if (!in_rst || ticks > 1)
            open = !open ? ticks : ticks == open || in_rst ? 0 : open;
    }
    return open > 0;
}

/* Whether a hit is listed already. A cell's text runs from its first line to its last, and so
 * covers its neighbours in the row. */
static bool is_known(const use_array *hits, const char *at)
{
    ARRAY_EACH (hit, hits)
        if (hit->at.data == at)
            return true;
    return false;
}

static void add_hits(struct arena *arena, use_array *hits, const struct use *prose,
                     struct str markup)
{
    struct str text = prose->link->written;
    for (const char *at = text.data;
         hits->count <= MOST_HITS && at < str_end(text) &&
         (at = memchr(at, markup.data[0], (size_t)(str_end(text) - at)));
         at++) {
        struct str hit = {at, match(str_between(at, str_end(text)), markup)};
        /* With a further underscore it is other markup, such as the mended link. */
        bool goes_on = str_at(str_between(at, str_end(text)), hit.size) == '_';
        if (!hit.size || goes_on ||
            ends_in_literal(str_between(text.data, at), prose->link->around.in_rst) ||
            is_known(hits, at))
            continue;
        array_push_in(arena, hits,
                      (struct use){prose->file, prose->link, prose->file, hit, prose->showing});
    }
}

/* With an `owner`, only in the docstrings that have that key.  */
static use_array find_hits(struct arena *arena, const struct uses *uses, struct str markup,
                           struct str owner)
{
    use_array hits = {0};
    ARRAY_EACH (use, &uses->written) {
        if (use->link->type != SOURCE_LINK_TEXT || use->showing == HIDDEN)
            continue;
        size_t count = hits.count;
        add_hits(arena, &hits, use, markup);
        if (hits.count > count && owner.size &&
            !str_equal(owner,
                       key_of_owner(arena, project_files_owner(arena, use->file, use->link))))
            hits.count = count;
    }
    hits.count = hits.count > MOST_HITS ? 0 : hits.count;
    return hits;
}

/* A sign such as '*' stands in many places, so the word on one side of it must be the page's. */
static bool has_neighbour(const struct link_context *context, const struct use *hit)
{
    struct str text = hit->file->text;
    struct words after = words_from_start(str_between(str_end(hit->at), str_end(text)), 1),
                 before = words_from_end(str_between(text.data, hit->at.data), 1);
    return (!context->near_after && !context->near_before) ||
           (context->near_after && words_have(&after, 1, context->after.items[0])) ||
           (context->near_before && words_have(&before, 1, context->before.items[0]));
}

static void consider(struct choice *choice, const struct uses *uses, struct str markup,
                     struct str owner)
{
    use_array hits = find_hits(choice->scratch, uses, markup, owner);
    ARRAY_EACH (hit, &hits)
        if (has_neighbour(choice->context, hit))
            choice_consider(choice, hit, CANDIDATE_IS_SURE | (owner.size ? 0 : CANDIDATE_IS_OWN));
}

static void trace_one(struct tracer *tracer, struct trace *trace,
                      const struct link_context *context, struct str markup)
{
    struct choice choice = {context, STR(""), .scratch = &tracer->scratch};
    if (tracer->catalog)
        consider(&choice, &tracer->catalog->uses, markup, STR(""));
    if (!choice_is_clear(&choice))
        consider(&choice, &tracer->source.uses, markup, STR(""));
    if (tracer->source.is_of_project && context->object.size) {
        struct str owner = key_of_owner(&tracer->scratch, context->object);
        project_file_array files =
            project_files_with(&tracer->scratch, &tracer->files, owner, STR(""));
        ARRAY_EACH (file, &files)
            consider(&choice, &(*file)->uses, markup, owner);
    }
    if (choice_is_clear(&choice))
        *trace =
            (struct trace){trace->page_line, choice.best, trace_refusal(tracer, &choice), 0, NULL};
}

void trace_text(struct tracer *tracer, const struct trace_group *group)
{
    struct str markup = str_trim(group->href);
    if (!markup.size)
        return;
    use_array hits = find_hits(&tracer->scratch, &tracer->source.uses, markup, STR(""));
    const struct project_file *catalog = hits.count ? NULL : tracer->catalog;
    hits = catalog ? find_hits(&tracer->scratch, &catalog->uses, markup, STR("")) : hits;
    for (size_t i = 0; i < group->count; i++) {
        struct trace *trace = &group->traces[i];
        if (hits.count == group->count) {
            trace->use = hits.items[i];
            trace->refusal = catalog ? "only the translation has this markup" : NULL;
        } else if (tracer->source.is_of_project) {
            struct link_context context =
                page_context_find(&tracer->context, trace->page_line, (struct str){0}, 0);
            trace_one(tracer, trace, &context, markup);
        }
    }
}

void trace_bare_names(struct tracer *tracer, const struct trace_group *group)
{
    struct str name = group->href;
    if (!tracer->source.file || tracer->source.file->read == read_rst ||
        !str_take_prefix(&name, "http://"))
        return;
    for (struct trace *trace = group->traces; trace < group->traces + group->count; trace++) {
        if (trace->use.file || trace->setting)
            continue;
        struct link_context context =
            page_context_find(&tracer->context, trace->page_line, group->href, 0);
        if (name.size && str_equal(context.text, name))
            trace_one(tracer, trace, &context, name);
        trace->refusal = "the source has no link here, but a word that MyST took for one";
    }
}

void trace_directives(struct tracer *tracer, const struct trace_group *group)
{
    use_array whole = {0}, named = {0};
    ARRAY_EACH (use, &tracer->source.uses.written) {
        struct str argument = use->link->written;
        size_t size = str_is(use->link->role, BREATHE_ROLE) && use->showing != HIDDEN
                          ? match(argument, group->href)
                          : 0;
        if (size && size == argument.size)
            array_push_in(&tracer->scratch, &whole, *use);
        if (size && (size == argument.size || str_starts(str_trim(str_skip(argument, size)), "(")))
            array_push_in(&tracer->scratch, &named, *use);
    }
    use_array hits = named.count == group->count ? named : whole;
    for (size_t i = 0; i < group->count && hits.count == group->count; i++)
        group->traces[i].use = hits.items[i];
}

void trace_markup_errors(struct tracer *tracer, const struct trace_group *group)
{
    if (!tracer->source.file && !tracer->source.is_of_project)
        return;
    for (size_t i = 0; i < group->count; i++) {
        struct trace *trace = &group->traces[i];
        struct link_context context =
            page_context_find(&tracer->context, trace->page_line, group->href, 0);
        if (str_trim(context.text).size)
            trace_one(tracer, trace, &context, str_trim(context.text));
        trace->refusal = "the markup there has an error";
    }
}
