#include "html/whole.h"

#include "html/charref.h"
#include "html/extract.h"
#include "html/nesting.h"
#include "html/sax.h"

struct reading {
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

static const struct ref *share_ref(struct reading *reading, enum ref_type type, enum ref_role role,
                                   struct str text)
{
    const struct ref *known = table_get(reading->refs, text);
    if (known && known->type == type && known->role == role)
        return known;
    const struct ref *ref = ref_new(reading->arena, type, role, text);
    table_enter(reading->refs, ref_text(ref), NULL)->value = (void *)ref;
    return ref;
}

static void add_at_line(struct reading *reading, const struct ref *ref, uint32_t line)
{
    array_push(&reading->refs_at,
               (struct ref_at){
                   .ref = ref,
                   .line = line - 1,
                   .in_main = reading->nesting.main_depth > 0,
                   .in_graphic = reading->nesting.graphics > 0,
                   .is_reference = !reading->nesting.main_depth && !reading->raw &&
                                   extract_is_reference(&reading->token->attributes),
               });
}

static void add_ref_at(void *context, enum ref_type type, enum ref_role role, struct str text)
{
    struct reading *reading = context;
    add_at_line(reading, share_ref(reading, type, role, text),
                sax_line(reading->sax, reading->token));
}

static void add_text_ref(void *context, enum ref_type type, enum ref_role role, struct str text,
                         uint32_t line)
{
    struct reading *reading = context;
    add_at_line(reading, share_ref(reading, type, role, text), reading->raw_line + line);
}

static void end_raw_text(struct reading *reading)
{
    struct str text = buffer_str(&reading->raw_text);
    if (!reading->nesting.templates) {
        reading->traits |= reading->raw->id == ELEMENT_SCRIPT ? extract_script_traits(text) : 0;
        extract_text_refs(reading->raw, text, add_text_ref, reading);
    }
    reading->raw_text.size = 0;
    reading->raw = NULL;
}

static void on_element(void *context, const struct token *token, const struct sax *sax)
{
    struct reading *reading = context;
    if (reading->raw) {
        if (token->is_end && token->element == reading->raw)
            end_raw_text(reading);
    } else if (token->is_end) {
        /* libxml2 reports the end of an empty element too, which opened nothing. */
        if (!(token->element->traits & ELEMENT_IS_VOID))
            nesting_close(&reading->nesting, token);
    } else {
        bool inert = reading->nesting.templates > 0;
        if (nesting_open(&reading->nesting, token)) {
            reading->raw = token->element;
            reading->raw_line = sax_end_line(sax);
        }
        if (reading->nesting.main_depth)
            reading->traits |= PAGE_HAS_MAIN;
        reading->sax = sax;
        reading->token = token;
        if (!inert)
            extract_refs(token->element, &token->attributes, add_ref_at, reading);
    }
}

static void on_text(void *context, struct str text)
{
    struct reading *reading = context;
    if (reading->raw && extract_reads_text(reading->raw))
        buffer_add(&reading->raw_text, text);
}

struct page *whole_read(const struct names *names, struct arena *arena, struct table *refs,
                        struct str text, bool is_xml)
{
    static const struct sax_handler handler = {on_element, on_text, true};
    struct reading reading = {
        .arena = arena, .refs = refs, .nesting.is_xml = is_xml && sax_follows_html5()};
    struct buffer sanitized = {0};
    charref_sanitize_page(&sanitized, text);
    struct page *page = NULL;
    if (sax_parse(names, buffer_str(&sanitized), &handler, &reading))
        page = page_from_refs(arena, reading.refs_at.items, reading.refs_at.count, reading.traits);
    buffer_free(&sanitized);
    buffer_free(&reading.raw_text);
    array_free(&reading.refs_at);
    return page;
}
