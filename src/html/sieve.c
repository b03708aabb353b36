#include "html/sieve.h"

#include "html/charref.h"
#include "html/extract.h"
#include "html/page.h"
#include "html/skim.h"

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
        /* The tags that open and close the main element must all be seen. */
        const struct nesting *nesting = &sieve->nesting;
        const char watched[2] = {(char)(nesting->main_key & 0xFF),
                                 (char)(nesting->main_key >> 8 & 0xFF)};
        if (sieve->skims && !nesting->graphics && !nesting->templates &&
            (!watched[0] || ascii_is_alpha(watched[1])))
            sieve->lexer.at = skim(sieve->lexer.at, sieve->lexer.end, watched);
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
    buffer_add(out, names_of_attribute(attribute));
    buffer_add_text(out, "=\"");
    charref_mend_value(out, value);
    buffer_add_char(out, '"');
}

/* An element that matters only for its id goes by a plain name of its class. libxml2 would drop a
 * second <body>, and is slow over names that it does not know. */
static struct str name_to_write(const struct element *element)
{
    if (element->attributes || element->id == ELEMENT_DIV)
        return str_from(element->name);
    return element->traits & ELEMENT_IS_SECTION  ? STR("dt")
           : element->traits & ELEMENT_IS_WIDGET ? STR("label")
                                                 : STR("b");
}

void sieve_write_tag(struct buffer *out, const struct token *token)
{
    const struct element *element = token->element;
    struct str name = name_to_write(element);
    buffer_add_char(out, '<');
    buffer_add(out, name);
    unsigned kept =
        token->attributes.present & extract_attributes_read(element, &token->attributes);
    for (; kept; kept &= kept - 1) {
        enum attribute attribute = (enum attribute)__builtin_ctz(kept);
        write_attribute(out, attribute, token->attributes.values[attribute]);
    }
    if (element->attributes && (element->traits & ELEMENT_IS_RAW)) {
        buffer_add_text(out, "></");
        buffer_add(out, name);
    } else {
        buffer_add_char(out, '/');
    }
    buffer_add_char(out, '>');
}
