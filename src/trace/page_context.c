/* What stands around a link in a built page. */
#include "trace/tracer.h"

#include "sphinx/symbol.h"

enum {
    NEAR_WORDS = 8,
    FAR_WORDS = 20,
    HEAD_SIZE = 1024
};

static int compare_with_line(const void *heading, const void *line)
{
    return ((const struct heading *)heading)->line <= *(const uint32_t *)line ? -1 : 1;
}

/* The id of the last section or definition that starts at or before a line. */
static struct str find_heading(struct page_context *context, uint32_t line)
{
    if (!context->headings.count) {
        array_push(&context->headings, (struct heading){0, STR("")});
        PAGE_EACH_REF (use, ref_at, context->page->page)
            if (ref_at->ref->type == REF_ID && !symbol_id_is_generated(ref_text(ref_at->ref)) &&
                (ref_at->ref->role == ROLE_SECTION || str_starts(ref_text(ref_at->ref), "module-")))
                array_push(&context->headings,
                           (struct heading){use->line + ref_at->line, ref_text(ref_at->ref)});
    }
    return context->headings.items[array_rank(&context->headings, &line, compare_with_line) - 1].id;
}

static struct str object_of(struct page_context *context, struct str id)
{
    struct str name = symbol_from_id(&context->scratch, id).name;
    if (!name.size) {
        str_take_prefix(&id, "module-");
        /* These docstrings count as their class's, since a page may show them in either place. */
        if (!str_take_suffix(&id, ".__init__"))
            str_take_suffix(&id, ".__new__");
        return id;
    }
    size_t colon = str_find_last(name, ':');
    return colon < name.size ? str_skip(name, colon + 1) : name;
}

/* Sphinx writes "name (type) – text", "name – text", or "name (type)". */
static struct str parameter_of_entry(struct str paragraph)
{
    struct str name = str_take_word(&paragraph);
    paragraph = str_trim(paragraph);
    bool is_entry = str_starts(paragraph, "–") ||
                    (str_starts(paragraph, "(") &&
                     (str_contains(paragraph, ") –") || str_ends(paragraph, ")")));
    return is_entry ? words_first_name(name) : STR("");
}

struct link_context page_context_find(struct page_context *context, uint32_t line, struct str href,
                                      size_t skip)
{
    arena_reset(&context->scratch);
    struct link_context found = {.object = object_of(context, find_heading(context, line))};
    struct link_in_page link =
        href.data ? page_reader_find(context->reader, context->page, line, href, skip)
                  : (struct link_in_page){0};
    if (!link.markup)
        return found;
    struct str before, after;
    page_reader_surroundings(context->reader, &before, &after);
    found.has_words = true;
    found.form = link.markup->form;
    found.text = link.text;
    found.own = words_from_start(found.text, NEAR_WORDS);
    found.before = words_from_end(before, FAR_WORDS);
    found.after = words_from_start(after, FAR_WORDS);
    size_t block = str_find_last(before, BLOCK_END);
    before = str_skip(before, block < before.size ? block + 1 : 0);
    after = str_take_until(&after, BLOCK_END);
    found.near_before = words_from_end(before, NEAR_WORDS).count;
    found.near_after = words_from_start(after, NEAR_WORDS).count;
    if (found.near_before)
        found.parameter =
            parameter_of_entry(arena_format(&context->scratch, "%.*s%.*s%.*s", STR_ARG(before),
                                            STR_ARG(found.text), STR_ARG(after)));
    return found;
}

/* The parser gives no title attribute. Intersphinx writes one such as "(in Python v3)". */
bool page_context_is_from_inventory(struct page_context *context, uint32_t line, struct str href)
{
    arena_reset(&context->scratch);
    return str_contains(page_reader_html(context->reader, context->page, line),
                        arena_format(&context->scratch, "%.*s\" title=\"(", STR_ARG(href)).data);
}

struct str page_context_language(struct page_context *context, const struct tree *tree)
{
    struct buffer bytes = {0};
    tree_read_part(tree, context->page, 0, HEAD_SIZE, &bytes);
    struct str head = buffer_finish(&bytes, &context->scratch);
    head = str_skip(head, str_find(head, " lang=\"") + strlen(" lang=\""));
    return arena_replace(&context->scratch, str_take_until(&head, '"'), '-', '_');
}
