#include "trace/page_context.h"

#include "html/charref.h"
#include "html/sax.h"
#include "site/reread.h"
#include "sphinx/symbol.h"

enum {
    LINES_AROUND = 8,
    LINES_AT_ONCE = 8, /* so that neighbouring links share one parse */
    NEAR_WORDS = 8,
    FAR_WORDS = 20,
    LONGEST_REACH = 1024,
    LONGEST_EXCERPT = 128 * 1024, /* libxml2 2.9 takes quadratic time for stray end tags */
    HEAD_SIZE = 1024,
    BLOCK_END = '\f' /* stands in the text where a paragraph or the like starts or ends */
};

struct found_link {
    size_t start, end; /* in the text */
    enum link_form form;
};

typedef ARRAY(struct found_link) found_links;

struct heading {
    uint32_t line;
    struct str id;
};

struct page_context {
    struct str folder;
    struct names names;
    const struct node *page;
    struct reread reread;
    ARRAY(struct str) lines;        /* of that text; empty until the page is read */
    ARRAY(struct heading) headings; /* likewise */

    /* The lines that were parsed last: */
    uint32_t first_line;
    struct buffer text;
    struct table links; /* "line href" -> found_links */
    found_links *open;  /* holds the <a> that has not ended; or NULL */
    size_t open_index;
    bool in_raw_text;
    struct arena arena, scratch;
};

struct page_context *page_context_new(struct str folder)
{
    struct page_context *context = memory_zeroed(1, sizeof(*context));
    context->folder = folder;
    names_init(&context->names);
    return context;
}

static void forget_lines(struct page_context *context)
{
    TABLE_EACH (entry, &context->links)
        array_free((found_links *)entry->value);
    table_clear(&context->links);
    arena_reset(&context->arena);
    context->text.size = context->first_line = 0;
    context->open = NULL;
    context->in_raw_text = false;
}

void page_context_free(struct page_context *context)
{
    forget_lines(context);
    table_free(&context->links);
    arena_free(&context->arena);
    arena_free(&context->scratch);
    buffer_free(&context->text);
    reread_free(&context->reread);
    array_free(&context->lines);
    array_free(&context->headings);
    free(context);
}

void page_context_open(struct page_context *context, const struct node *page)
{
    forget_lines(context);
    context->page = page;
    context->lines.count = context->headings.count = 0;
}

/* Makes sure that `lines` has all from this one on. */
static void read_page(struct page_context *context, uint32_t line)
{
    struct reread *reread = &context->reread;
    if (context->lines.count && (reread->first_line < line || reread->first_line == 1))
        return;
    /* A page is read at most twice. */
    reread_page(reread, context->folder, context->page, context->lines.count ? 1 : line);
    context->lines.count = 0;
    struct str rest = reread->text;
    bool has_returns = str_contains(rest, "\r");
    do
        array_push(&context->lines,
                   has_returns ? str_take_line(&rest) : str_take_until(&rest, '\n'));
    while (rest.size);
}

static size_t last_line(const struct page_context *context)
{
    return context->reread.first_line + context->lines.count - 1;
}

static struct str line_text(const struct page_context *context, size_t line)
{
    return context->lines.items[line - context->reread.first_line];
}

static struct str link_key(struct arena *arena, uint32_t line, struct str href)
{
    return arena_format(arena, "%u %.*s", line, STR_ARG(str_trim(href)));
}

/* Notes an element within a link. Signatures have a span of the class "pre" around each word. */
static void note_inner(struct found_link *link, struct str name, struct str classes)
{
    if (str_has_word(classes, STR("xref")))
        link->form = FORM_XREF;
    else if (link->form == FORM_PLAIN && str_in_list(name, "code span") && !str_is(classes, "pre"))
        link->form = FORM_UNKNOWN;
}

static void on_element(void *data, const struct token *token, const struct sax *sax)
{
    struct page_context *context = data;
    context->in_raw_text = !token->is_end && token->element->traits & ELEMENT_IS_RAW;
    if (!str_in_list(token->name, "span a code em strong cite b i img sub sup kbd abbr tt"))
        buffer_add_char(&context->text, BLOCK_END);
    if (token->element->id == ELEMENT_A && context->open) {
        context->open->items[context->open_index].end = context->text.size;
        context->open = NULL;
    }
    struct str classes = attributes_get(&token->attributes, ATTRIBUTE_CLASS),
               href = attributes_get(&token->attributes, ATTRIBUTE_HREF);
    if (context->open && !token->is_end)
        note_inner(&context->open->items[context->open_index], token->name, classes);
    href = href.size ? href : attributes_get(&token->attributes, ATTRIBUTE_SRC);
    if (!href.size)
        return;
    struct table_entry *entry = table_enter(
        &context->links,
        link_key(&context->arena, context->first_line + sax_line(sax, token) - 1, href), NULL);
    if (!entry->value)
        entry->value = arena_new(&context->arena, found_links);
    found_links *links = entry->value;
    if (token->element->id == ELEMENT_A) {
        context->open = links;
        context->open_index = links->count;
    }
    enum link_form form = str_has_word(classes, STR("external")) ? FORM_PLAIN : FORM_UNKNOWN;
    array_push(links, (struct found_link){context->text.size, context->text.size, form});
}

static void on_text(void *data, struct str text)
{
    struct page_context *context = data;
    if (!context->in_raw_text)
        buffer_add(&context->text, text);
}

static void parse_around(struct page_context *context, uint32_t line)
{
    static const struct sax_handler handler = {on_element, on_text, true};
    uint32_t start = line - line % LINES_AT_ONCE,
             first = start > LINES_AROUND ? start - LINES_AROUND : 1;
    size_t last = (size_t)start + LINES_AT_ONCE + LINES_AROUND;
    read_page(context, first);
    if (context->first_line == first || first > last_line(context))
        return;
    forget_lines(context);
    context->first_line = first;
    last = last < last_line(context) ? last : last_line(context);
    /* libxml2 2.9 drops an end tag whose element it did not see start, so a <p> is opened. */
    struct buffer html = {0};
    buffer_add_text(&html, "<div><p>");
    charref_sanitize_page(&html, str_head(str_between(line_text(context, first).data,
                                                      str_end(line_text(context, last))),
                                          LONGEST_EXCERPT));
    sax_parse(&context->names, buffer_str(&html), &handler, context);
    buffer_free(&html);
}

static struct heading find_heading(struct page_context *context, uint32_t line)
{
    if (!context->headings.count) {
        array_push(&context->headings, (struct heading){0, STR("")});
        PAGE_EACH_REF (use, ref_at, context->page->page)
            if (ref_at->ref->type == REF_ID && !symbol_id_is_generated(ref_text(ref_at->ref)) &&
                (ref_at->ref->role == ROLE_SECTION || str_starts(ref_text(ref_at->ref), "module-")))
                array_push(&context->headings,
                           (struct heading){use->line + ref_at->line, ref_text(ref_at->ref)});
    }
    size_t low = 0, high = context->headings.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (context->headings.items[middle].line <= line)
            low = middle;
        else
            high = middle;
    }
    return context->headings.items[low];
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
    struct heading heading = find_heading(context, line);
    struct link_context found = {.object = object_of(context, heading.id)};
    if (!href.size)
        return found;
    parse_around(context, line);
    const found_links *links = table_get(&context->links, link_key(&context->scratch, line, href));
    if (!links || skip >= links->count)
        return found;
    struct found_link link = links->items[skip];
    struct str text = buffer_str(&context->text),
               before = str_skip(str_head(text, link.start),
                                 link.start > LONGEST_REACH ? link.start - LONGEST_REACH : 0),
               after = str_head(str_skip(text, link.end), LONGEST_REACH);
    size_t block = str_find_last(before, BLOCK_END);
    found.has_words = true;
    found.form = link.form;
    found.text = str_skip(str_head(text, link.end), link.start);
    found.own = words_from_start(found.text, NEAR_WORDS);
    found.before = words_from_end(before, FAR_WORDS);
    found.after = words_from_start(after, FAR_WORDS);
    before = str_skip(before, block < before.size ? block + 1 : 0);
    found.near_before = words_from_end(before, NEAR_WORDS).count;
    after = str_take_until(&after, BLOCK_END);
    found.near_after = words_from_start(after, NEAR_WORDS).count;
    if (found.near_before)
        found.parameter = parameter_of_entry(str_between(before.data, str_end(after)));
    return found;
}

/* The parser gives no title attribute. Intersphinx writes one such as "(in Python v3)". */
bool page_context_is_from_inventory(struct page_context *context, uint32_t line, struct str href)
{
    read_page(context, line);
    arena_reset(&context->scratch);
    return line && line <= last_line(context) &&
           str_contains(line_text(context, line),
                        arena_format(&context->scratch, "%.*s\" title=\"(", STR_ARG(href)).data);
}

struct str page_context_language(struct page_context *context)
{
    read_page(context, 1);
    struct str head = str_head(context->reread.text, HEAD_SIZE);
    head = str_skip(head, str_find(head, " lang=\"") + strlen(" lang=\""));
    return arena_replace(&context->scratch, str_take_until(&head, '"'), '-', '_');
}
