#include "html/sieve.h"

#include "html/charref.h"
#include "html/extract.h"
#include "html/page.h"

/* This much tells one data: URL from another, and the rest can run to megabytes. */
enum {
    DATA_URL_KEPT = 256
};

static bool matters(const struct token *token)
{
    const struct attributes *attributes = &token->attributes;
    return (attributes->present & (token->element->attributes | ATTRIBUTE_BIT(ID))) ||
           extract_is_markup_error(attributes);
}

void sieve_accept(struct sieve *sieve, const struct token *token)
{
    struct str text = STR("");
    if (nesting_open(&sieve->nesting, token))
        text = lexer_take_raw_text(&sieve->lexer, token);
    if (sieve->nesting.main_depth)
        sieve->traits |= PAGE_HAS_MAIN;
    if (token->element->id == ELEMENT_SCRIPT && !sieve->nesting.templates)
        sieve->traits |= extract_script_traits(text);
    if (text.size) {
        /* The end tag closes this element alone, whatever its name means around it. */
        struct token end;
        if (lexer_next(&sieve->lexer, &end) && end.key == sieve->nesting.main_key)
            nesting_close(&sieve->nesting, &end);
    }
}

void sieve_put_back(struct sieve *sieve, const struct token *token)
{
    sieve->lexer.at = token->text.data;
}

bool sieve_next(struct sieve *sieve, struct token *token)
{
    for (;;) {
        bool foreign = nesting_is_foreign(&sieve->nesting);
        sieve->lexer.reads_cdata = foreign || sieve->nesting.is_xml;
        sieve->lexer.skips_spans = !foreign && sieve->nesting.main_key != names_key(STR("span"));
        if (!lexer_next(&sieve->lexer, token))
            return false;
        if (token->is_end)
            nesting_close(&sieve->nesting, token);
        else if (!sieve->nesting.templates && matters(token))
            return true;
        else
            sieve_accept(sieve, token);
    }
}

static void write_attribute(struct buffer *out, enum attribute attribute, struct str value)
{
    bool is_url = attribute == ATTRIBUTE_SRC || attribute == ATTRIBUTE_HREF ||
                  attribute == ATTRIBUTE_XLINK_HREF;
    if (is_url && str_starts(value, "data:"))
        value = str_head(value, DATA_URL_KEPT);
    buffer_add_char(out, ' ');
    buffer_add_text(out, names_of_attribute(attribute));
    buffer_add_text(out, "=\"");
    charref_mend_value(out, value);
    buffer_add_char(out, '"');
}

void sieve_write_tag(struct buffer *out, const struct token *token)
{
    const struct element *element = token->element;
    struct str names = str_from(element->name);
    struct str name = !element->name                        ? STR("span")
                      : element->traits & ELEMENT_IS_UNIQUE ? STR("nav")
                                                            : str_take_word(&names);
    unsigned kept =
        token->attributes.present & extract_attributes_read(element, &token->attributes);
    buffer_add_char(out, '<');
    buffer_add(out, name);
    for (unsigned i = 0; i < ATTRIBUTE_COUNT; i++)
        if (kept >> i & 1)
            write_attribute(out, i, token->attributes.values[i]);
    buffer_add_char(out, '>');
    if (!(element->traits & ELEMENT_IS_VOID)) {
        buffer_add_text(out, "</");
        buffer_add(out, name);
        buffer_add_char(out, '>');
    }
}
