#include "html/whole.h"

#include "html/charref.h"
#include "html/extract.h"
#include "html/nesting.h"
#include "html/sax.h"

struct reading {
    struct arena *arena;
    struct table *facts;
    struct nesting nesting;
    const struct element *raw; /* libxml2 2.9 finds tags in some raw text, which must not count */
    struct buffer script;
    unsigned traits;
    ARRAY(struct mark) marks;
    const struct sax *sax;
    const struct token *token;
};

static const struct fact *share_fact(struct reading *reading, enum fact_type type,
                                     enum fact_role role, struct str text)
{
    const struct fact *known = table_get(reading->facts, text);
    if (known && known->type == type && known->role == role)
        return known;
    const struct fact *fact = fact_new(reading->arena, type, role, text);
    table_enter(reading->facts, fact_text(fact), NULL)->value = (void *)fact;
    return fact;
}

static void add_mark(void *context, enum fact_type type, enum fact_role role, struct str text)
{
    struct reading *reading = context;
    array_push(&reading->marks, (struct mark){
                                    .fact = share_fact(reading, type, role, text),
                                    .line = sax_line(reading->sax, reading->token) - 1,
                                    .in_main = reading->nesting.main_depth > 0,
                                    .in_graphic = reading->nesting.graphics > 0,
                                });
}

static void end_raw_text(struct reading *reading)
{
    if (reading->raw->id == ELEMENT_SCRIPT && !reading->nesting.templates)
        reading->traits |= extract_script_traits(buffer_str(&reading->script));
    reading->script.size = 0;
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
        if (nesting_open(&reading->nesting, token))
            reading->raw = token->element;
        if (reading->nesting.main_depth)
            reading->traits |= PAGE_HAS_MAIN;
        reading->sax = sax;
        reading->token = token;
        if (!inert)
            extract_facts(token->element, &token->attributes, add_mark, reading);
    }
}

static void on_text(void *context, struct str text)
{
    struct reading *reading = context;
    if (reading->raw && reading->raw->id == ELEMENT_SCRIPT)
        buffer_add(&reading->script, text);
}

struct page *whole_read(const struct names *names, struct arena *arena, struct table *facts,
                        struct str text)
{
    static const struct sax_handler handler = {on_element, on_text, true};
    struct reading reading = {.arena = arena, .facts = facts};
    struct buffer mended = {0};
    charref_mend_page(&mended, text);
    struct page *page = NULL;
    if (sax_parse(names, buffer_str(&mended), &handler, &reading))
        page = page_from_marks(arena, reading.marks.items, reading.marks.count, reading.traits);
    buffer_free(&mended);
    buffer_free(&reading.script);
    array_free(&reading.marks);
    return page;
}
