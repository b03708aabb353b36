#include "html/whole.h"

#include "html/extract.h"
#include "html/lexer.h"
#include "html/sax.h"

struct whole_page {
    struct arena *arena;
    struct table *refs;
    struct nesting nesting;
    const struct element *raw; /* libxml2 2.9 finds tags in some raw text, which must not count */
    struct buffer raw_text;
    uint32_t raw_line; /* on which that starts */
    unsigned traits;
    ARRAY(struct ref_at) refs_at;
    const struct sax *sax;
    const struct token *token;
};

static const struct ref *share_ref(struct whole_page *whole, enum ref_type type, enum ref_role role,
                                   struct str text)
{
    const struct ref *known = table_get(whole->refs, text);
    if (known && known->type == type && known->role == role)
        return known;
    const struct ref *ref = ref_new(whole->arena, type, role, text);
    table_enter(whole->refs, ref_text(ref), NULL)->value = (void *)ref;
    return ref;
}

static void add_at_line(struct whole_page *whole, const struct ref *ref, uint32_t line)
{
    array_push(&whole->refs_at, (struct ref_at){
                                    .ref = ref,
                                    .line = line - 1,
                                    .in_main = whole->nesting.main_depth > 0,
                                    .in_graphic = whole->nesting.graphics > 0,
                                    .is_reference = !whole->nesting.main_depth && !whole->raw &&
                                                    extract_is_reference(&whole->token->attributes),
                                });
}

static void add_ref_at(void *context, enum ref_type type, enum ref_role role, struct str text)
{
    struct whole_page *whole = context;
    add_at_line(whole, share_ref(whole, type, role, text), sax_line(whole->sax, whole->token));
}

static void add_text_ref(void *context, enum ref_type type, enum ref_role role, struct str text,
                         uint32_t line)
{
    struct whole_page *whole = context;
    add_at_line(whole, share_ref(whole, type, role, text), whole->raw_line + line);
}

static void end_raw_text(struct whole_page *whole)
{
    struct str text = buffer_str(&whole->raw_text);
    if (!whole->nesting.templates) {
        whole->traits |= whole->raw->id == ELEMENT_SCRIPT ? extract_script_traits(text) : 0;
        extract_text_refs(whole->raw, text, add_text_ref, whole);
    }
    whole->raw_text.size = 0;
    whole->raw = NULL;
}

static void on_element(void *context, const struct token *token, const struct sax *sax)
{
    struct whole_page *whole = context;
    if (whole->raw) {
        if (token->is_end && token->element == whole->raw)
            end_raw_text(whole);
    } else if (token->is_end) {
        /* libxml2 reports the end of an empty element too, which opened nothing. */
        if (!(token->element->traits & ELEMENT_IS_VOID))
            nesting_close(&whole->nesting, token);
    } else {
        bool inert = whole->nesting.templates > 0;
        if (nesting_open(&whole->nesting, token)) {
            whole->raw = token->element;
            whole->raw_line = sax_end_line(sax);
        }
        if (whole->nesting.main_depth)
            whole->traits |= PAGE_HAS_MAIN;
        whole->sax = sax;
        whole->token = token;
        if (!inert)
            extract_refs(token->element, &token->attributes, add_ref_at, whole);
    }
}

static void on_text(void *context, struct str text)
{
    struct whole_page *whole = context;
    if (whole->raw && extract_reads_text(whole->raw))
        buffer_add(&whole->raw_text, text);
}

struct page *whole_read(const struct names *names, struct arena *arena, struct table *refs,
                        struct str text, bool is_xml)
{
    struct whole_page whole = {
        .arena = arena, .refs = refs, .nesting.is_xml = is_xml && sax_follows_html5()};
    struct page *page = NULL;
    if (sax_parse(names, text, on_element, on_text, &whole))
        page = page_from_refs(arena, whole.refs_at.items, whole.refs_at.count, whole.traits);
    buffer_free(&whole.raw_text);
    array_free(&whole.refs_at);
    return page;
}
