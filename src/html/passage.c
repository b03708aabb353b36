#include "html/passage.h"

#include "html/excerpts.h"
#include "html/sax.h"

/* The state of libxml2's pass over one passage. */
struct pass {
    struct arena *arena;
    struct passage *passage;
    uint32_t first_line;
    struct buffer text;
    struct str term;
    size_t tree_depth; /* open <ul> elements, from one of Exhale's lists in */
    /* The link or reference whose text is being read: */
    size_t open;       /* its index */
    uint64_t open_key; /* the name of its element */
    size_t open_depth; /* open elements of that name; 0 if there is none */
    bool follows_item, in_doxygens_block, in_raw_text;
};

static bool is_graphviz_area(const struct token *token)
{
    struct str id = attributes_get(&token->attributes, ATTRIBUTE_ID);
    return str_is(token->name, "area") &&
           (str_take_prefix(&id, "node") || str_take_prefix(&id, "edge") ||
            str_take_prefix(&id, "clust")) &&
           ascii_is_digit(str_at(id, 0));
}

static enum link_sign sign_of(const struct pass *pass, const struct token *token,
                              struct str classes)
{
    if (str_has_word(classes, STR("viewcode-back")))
        return SIGN_DOCS_LINK;
    if (str_has_word(classes, STR("fn-backref")) ||
        str_is(attributes_get(&token->attributes, ATTRIBUTE_ROLE), "doc-backlink"))
        return SIGN_BACK_LINK;
    if (str_is(token->name, "img") && str_has_word(classes, STR("math")))
        return SIGN_FORMULA;
    if (pass->in_doxygens_block || (str_is(token->name, "area") && !is_graphviz_area(token)) ||
        str_in_list(str_take_word(&classes), "el elRef code codeRef line qindex"))
        return SIGN_DOXYGEN;
    return is_graphviz_area(token) ? SIGN_DIAGRAM : pass->tree_depth ? SIGN_TREE_VIEW : SIGN_NONE;
}

/* Notes a tag within the open link. Signatures have a span of the class "pre" around each word. */
static void note_inner(struct pass *pass, const struct token *token, struct str classes)
{
    struct marked_link *link = &pass->passage->links.items[pass->open];
    link->end = (uint32_t)pass->text.size;
    if (token->key == pass->open_key)
        pass->open_depth = token->element->id == ELEMENT_A ? 0
                           : token->is_end                 ? pass->open_depth - 1
                                                           : pass->open_depth + 1;
    if (token->is_end || !pass->open_depth)
        return;
    if (str_has_word(classes, STR("viewcode-link")))
        link->sign = SIGN_SOURCE_LINK;
    if (str_has_word(classes, STR("xref")))
        link->form = FORM_XREF;
    else if (link->form == FORM_PLAIN && str_in_list(token->name, "code span") &&
             !str_is(classes, "pre"))
        link->form = FORM_UNKNOWN;
}

static void add_link(struct pass *pass, const struct token *token, const struct sax *sax,
                     struct str classes)
{
    const struct attributes *attributes = &token->attributes;
    enum attribute address =
        attributes_has(attributes, ATTRIBUTE_HREF) ? ATTRIBUTE_HREF : ATTRIBUTE_SRC;
    bool is_link = attributes_has(attributes, address);
    if (!is_link && (pass->open_depth || !str_has_word(classes, STR("xref"))))
        return;
    if (!is_link || token->element->id == ELEMENT_A) {
        pass->open = pass->passage->links.count;
        pass->open_key = token->key;
        pass->open_depth = 1;
    }
    array_push_in(
        pass->arena, &pass->passage->links,
        (struct marked_link){
            .href = arena_copy(pass->arena, str_trim(attributes_get(attributes, address))),
            .term = pass->term,
            .line = pass->first_line + sax_line(sax, token) - 1,
            .start = (uint32_t)pass->text.size,
            .end = (uint32_t)pass->text.size,
            .sign = (uint8_t)(is_link ? sign_of(pass, token, classes) : SIGN_UNRESOLVED),
            .form = str_has_word(classes, STR("external")) ? FORM_PLAIN : FORM_UNKNOWN,
            .must_link = xref_must_link(classes),
            .starts_item = pass->follows_item});
}

static void on_element(void *context, const struct token *token, const struct sax *sax)
{
    struct pass *pass = context;
    struct str classes = attributes_get(&token->attributes, ATTRIBUTE_CLASS);
    pass->in_raw_text = !token->is_end && token->element->traits & ELEMENT_IS_RAW;
    if (pass->open_depth)
        note_inner(pass, token, classes);
    if (!str_is(token->name, "span") &&
        !str_in_list(token->name, "a code em strong cite b i img sub sup kbd abbr tt")) {
        buffer_add_char(&pass->text, BLOCK_END);
        if (str_is(token->name, "ul") &&
            (pass->tree_depth || str_has_word(classes, STR("treeView"))))
            pass->tree_depth += token->is_end ? -1 : 1;
        pass->in_doxygens_block = str_in_list(classes, "ttname ttdef summary");
        if (str_in_list(token->name, "dt dd"))
            pass->term =
                str_is(token->name, "dt")
                    ? arena_copy(pass->arena, attributes_get(&token->attributes, ATTRIBUTE_ID))
                    : STR("");
    }
    if (!token->is_end)
        add_link(pass, token, sax, classes);
    pass->follows_item = !token->is_end && str_is(token->name, "li");
    sax_limit_depth(sax);
}

static void on_text(void *context, struct str text)
{
    struct pass *pass = context;
    if (!pass->in_raw_text)
        buffer_add(&pass->text, text);
}

static int compare_links(const void *left, const void *right)
{
    const struct marked_link *a = left, *b = right;
    return a->line != b->line ? COMPARE(a->line, b->line) : str_compare(a->href, b->href);
}

struct passage *passage_read(struct arena *arena, const struct names *names, struct str html,
                             uint32_t first_line)
{
    struct pass pass = {
        .arena = arena, .passage = arena_new(arena, struct passage), .first_line = first_line};
    if (!sax_has_huge_tag(names, html))
        sax_parse(names, html, on_element, on_text, &pass);
    pass.passage->text = buffer_finish(&pass.text, arena);
    array_sort(&pass.passage->links, compare_links);
    return pass.passage;
}

const struct marked_link *passage_find(const struct passage *passage, uint32_t line,
                                       struct str href, size_t skip)
{
    struct marked_link wanted = {.href = str_trim(href), .line = line};
    size_t index = array_rank(&passage->links, &wanted, compare_links) + skip;
    return index < passage->links.count && compare_links(&passage->links.items[index], &wanted) == 0
               ? &passage->links.items[index]
               : NULL;
}
