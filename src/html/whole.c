#include "html/sax.h"

#include "html/extract.h"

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
    const struct token *token; /* whose attributes are being read; NULL for raw text */
};

static void add_ref(void *context, enum ref_type type, enum ref_role role, struct str text,
                    uint32_t line)
{
    struct whole_page *whole = context;
    const struct ref *ref = table_get(whole->refs, text);
    if (!ref || ref->type != type || ref->role != role) {
        ref = ref_new(whole->arena, type, role, text);
        table_enter(whole->refs, ref_text(ref), NULL)->value = (void *)ref;
    }
    const struct token *tag = whole->token;
    struct ref_at ref_at = {.ref = ref,
                            .line = (tag ? sax_line(whole->sax, tag) : whole->raw_line + line) - 1,
                            .in_main = whole->nesting.main_depth > 0,
                            .in_graphic = whole->nesting.graphics > 0};
    ref_at.is_reference =
        !ref_at.in_main && !whole->raw && tag && extract_is_reference(&tag->attributes);
    array_push(&whole->refs_at, ref_at);
}

static void end_raw_text(struct whole_page *whole)
{
    struct str text = buffer_str(&whole->raw_text);
    if (!whole->nesting.templates) {
        whole->traits |= whole->raw->id == ELEMENT_SCRIPT ? extract_script_traits(text) : 0;
        whole->token = NULL;
        extract_text_refs(whole->raw, text, add_ref, whole);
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
            extract_refs(token->element, &token->attributes, add_ref, whole);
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
