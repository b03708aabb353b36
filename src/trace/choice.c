/* Chooses, among the places that could have made a link, the one that fits its context in the page.
 * If none fits, or two on different lines fit alike, none is chosen. */
#include "trace/tracer.h"

/* What a sign of fit is worth. Each outweighs all of those below it. */
enum {
    PER_NEAR_WORD = 4096,
    PER_OWNER_NAME = 512,
    FOR_SURE_KEY = 256,
    FOR_ROLE_NAME = 128,
    PER_FAR_WORD = 1,

    MOST_OWNER_NAMES = 7,
    OWNER_AS_WORDS = 2,   /* the right object's docstring is as good as this many words */
    ENOUGH_WORDS = 4,     /* to believe a place that nothing else ties to the page */
    LONGEST_TITLE = 14,   /* words between a link's text and its URL */
    LONGEST_FIELD = 1000, /* bytes of a line before a link */
};

struct fit {
    size_t near, near_count; /* words of the link's paragraph: those found, and all */
    size_t own;              /* words of its text */
    size_t far;              /* all words around it */
    size_t owner;            /* names at the end of the object's that the docstring's shares */
};

size_t choice_count_shared_names(struct str a, struct str b)
{
    size_t count = 0;
    for (; a.size && b.size && str_last(a) == str_last(b); a.size--, b.size--)
        count += str_last(a) == '.';
    count += !a.size && (!b.size || str_last(b) == '.');
    return count < MOST_OWNER_NAMES ? count : MOST_OWNER_NAMES;
}

static struct fit measure(const struct choice *choice, const struct use *use)
{
    const struct link_context *context = choice->context;
    struct str text = use->user->text;
    struct words before = words_from_end(str_between(text.data, use->at.data), MOST_WORDS),
                 own = words_from_start(use->at, MOST_WORDS),
                 after = words_from_start(str_between(str_end(use->at), str_end(text)), MOST_WORDS);
    struct fit fit = {
        .near = words_in_order(&context->before, context->near_before, &before) +
                words_in_order(&context->after, context->near_after, &after),
        .near_count = context->near_before + context->near_after,
        .far = words_in_order(&context->before, context->before.count, &before) +
               words_in_order(&context->after, context->after.count, &after),
    };
    for (size_t i = 0; i < context->own.count; i++) {
        uint32_t word = context->own.items[i];
        fit.own += words_have(&own, MOST_WORDS, word) || words_have(&before, LONGEST_TITLE, word) ||
                   (use->link->syntax == LINK_ATTRIBUTE && words_have(&after, LONGEST_TITLE, word));
    }
    uint8_t holder = use->link->around.holder;
    if (context->object.size && holder >= HELD_BY_DOCSTRING && holder <= HELD_BY_STRING)
        fit.owner = choice_count_shared_names(
            context->object, project_files_owner(choice->scratch, use->file, use->link));
    return fit;
}

static bool is_enough(const struct link_context *context, const struct use *use, struct fit fit,
                      unsigned traits)
{
    if (fit.owner)
        return fit.near * 3 >= fit.near_count &&
               (traits & CANDIDATE_IS_SURE || fit.near + fit.own > 0);
    if (!context->has_words || fit.near * 5 < fit.near_count * 3)
        return false;
    bool is_whole = fit.near == fit.near_count && fit.own == context->own.count;
    if (traits & CANDIDATE_IS_OWN)
        return traits & CANDIDATE_IS_SURE ? fit.near > 0 || is_whole : fit.near + fit.own > 0;
    /* Sphinx also links the names in signatures and type fields, where no role stands. */
    if (use->link->type == SOURCE_LINK_LABEL)
        return is_whole && fit.near + fit.own >= ENOUGH_WORDS;
    return fit.near + fit.own >= ENOUGH_WORDS ||
           (is_whole && fit.far + fit.own >= ENOUGH_WORDS - 1 && traits & CANDIDATE_IS_SURE &&
            use->link->around.holder != HELD_BY_STRING &&
            use->link->around.holder != HELD_BY_NAMED_STRING);
}

/* A reference may stand in a docstring or in a table that a directive makes, far from its
 * definition. Its text is then the definition's name. */
static unsigned score_definition(const struct choice *choice, const struct use *use,
                                 unsigned traits)
{
    struct str text = source_links_make_name(choice->scratch, choice->context->text);
    return traits & CANDIDATE_IS_OWN && text.size && str_equal(text, use->link->name) ? CLEAR_LEAD
                                                                                      : 0;
}

/* Keys of labels ignore letter case, but :class:`type` is not typing.Type. */
static bool is_other_name(struct str href, const struct source_link *link)
{
    struct str name = link->value;
    while (str_take_prefix(&name, "~") || str_take_prefix(&name, "."))
        continue;
    struct str end = str_tail(href, name.size);
    return link->type == SOURCE_LINK_LABEL && !str_contains(href, "#term-") &&
           str_equal_nocase(end, name) && !str_equal(end, name);
}

/* Sphinx gives the link of a role such as :ref: markup of its own. A plain link in the page did not
 * come from such a role, however well the words fit. */
static bool fits_form(enum link_form form, const struct source_link *link)
{
    if (link->has_default_role)
        return form == FORM_XREF;
    bool is_role = link->type == SOURCE_LINK_LABEL || link->type == SOURCE_LINK_ROLE;
    return form != FORM_PLAIN || !is_role || link->role.size;
}

/* "size" of a line such as ":param int size: text" or ":type size: int"; or "". */
static struct str parameter_of_field(struct str line)
{
    line = str_trim_start(line);
    if (!str_take_prefix(&line, ":"))
        return STR("");
    struct str head = str_take_until(&line, ':'), kind = str_take_word(&head), name = STR("");
    while (str_trim(head).size)
        name = str_take_word(&head);
    return str_in_list(kind, "type vartype param parameter arg argument key keyword var ivar cvar")
               ? words_first_name(name)
               : STR("");
}

/* The fields of parameters often read alike but for the name, and the page has them in another
 * order than the source. */
static bool is_of_other_parameter(struct str parameter, const struct use *use)
{
    const char *start = use->at.data;
    while (start > use->user->text.data && start[-1] != '\n' &&
           use->at.data - start < LONGEST_FIELD)
        start--;
    struct str name = parameter_of_field(str_between(start, use->at.data));
    return parameter.size && name.size && !str_equal(name, parameter);
}

static unsigned score_use(const struct choice *choice, const struct use *use, unsigned traits)
{
    if (!(traits & CANDIDATE_IS_SURE) && is_other_name(choice->href, use->link))
        return 0;
    if (!fits_form(choice->context->form, use->link) ||
        is_of_other_parameter(choice->context->parameter, use))
        return 0;
    struct fit fit = measure(choice, use);
    if (!is_enough(choice->context, use, fit, traits))
        return 0;
    struct str role = use->link->role;
    bool names_role = role.size && str_contains(choice->href, role.data);
    return (unsigned)((1 + fit.near + fit.own + (fit.owner ? OWNER_AS_WORDS : 0)) * PER_NEAR_WORD +
                      fit.owner * PER_OWNER_NAME + (traits & CANDIDATE_IS_SURE ? FOR_SURE_KEY : 0) +
                      (names_role ? FOR_ROLE_NAME : 0) + fit.far * PER_FAR_WORD);
}

void choice_consider(struct choice *choice, const struct use *use, unsigned traits)
{
    unsigned score =
        use->at.size ? score_use(choice, use, traits) : score_definition(choice, use, traits);
    if (!score)
        return;
    /* One file may have been read twice: as a page's source, and as one of the project's. */
    const struct use *best = &choice->best;
    const char *at = use_written(use).data,
               *best_at = choice->score ? use_written(best).data : NULL;
    bool is_beside = choice->score && str_equal(best->file->path, use->file->path) &&
                     source_file_line(best->file, best_at) == source_file_line(use->file, at);
    if (score > choice->score) {
        choice->runner_up = is_beside ? choice->runner_up : choice->score;
        choice->best = *use;
        choice->traits = traits;
        choice->score = score;
        choice->shares_line = false;
    } else if (!is_beside) {
        choice->runner_up = score > choice->runner_up ? score : choice->runner_up;
    } else if (score == choice->score &&
               best_at - best->file->text.data != at - use->file->text.data) {
        choice->shares_line = true;
    }
}

bool choice_may_be(const struct choice *choice, const struct use *use)
{
    if (!choice->context->has_words || !use->at.size)
        return true;
    struct fit fit = measure(choice, use);
    /* A role's text in the page is not the one in the source. */
    return fit.near * 2 >= fit.near_count &&
           (fit.near_count || use->link->type != SOURCE_LINK_URL ||
            fit.own == choice->context->own.count);
}
