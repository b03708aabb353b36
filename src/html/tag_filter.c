#include "html/fast_path.h"

#include "html/charref.h"
#include "html/extract.h"

/* This much tells one data: URL from another, and the rest can run to megabytes. */
enum {
    DATA_URL_KEPT = 256
};

struct tag_filter tag_filter_new(const struct names *names, struct str text, bool is_xml,
                                 bool vector)
{
    return (struct tag_filter){.lexer = {names, text.data, str_end(text), .vector = vector},
                               .nesting.is_xml = is_xml,
                               .uses_simd_skip = vector && platform_has_avx2()};
}

static bool matters(const struct token *token)
{
    const struct attributes *attributes = &token->attributes;
    return (attributes->present & (token->element->attributes | ATTRIBUTE_BIT(ID))) ||
           extract_is_markup_error(attributes) || extract_reads_text(token->element) ||
           extract_style_may_link(attributes);
}

struct str tag_filter_accept(struct tag_filter *tag_filter, const struct token *token)
{
    struct str text = STR("");
    if (nesting_open(&tag_filter->nesting, token))
        text = lexer_take_raw_text(&tag_filter->lexer, token);
    if (tag_filter->nesting.main_depth)
        tag_filter->traits |= PAGE_HAS_MAIN;
    if (token->element->id == ELEMENT_SCRIPT && !tag_filter->nesting.templates)
        tag_filter->traits |= extract_script_traits(text);
    if (text.size) {
        /* The end tag closes this element alone, whatever its name means around it. */
        struct token end;
        if (lexer_next(&tag_filter->lexer, &end) && end.key == tag_filter->nesting.main_key)
            nesting_close(&tag_filter->nesting, &end);
    }
    return text;
}

bool tag_filter_next(struct tag_filter *tag_filter, struct token *token)
{
    for (;;) {
        bool foreign = nesting_is_foreign(&tag_filter->nesting);
        tag_filter->lexer.reads_cdata = foreign || tag_filter->nesting.is_xml;
        /* The tags that open and close the main element must all be seen. */
        const struct nesting *nesting = &tag_filter->nesting;
        const char watched[2] = {(char)(nesting->main_key & 0xFF),
                                 (char)(nesting->main_key >> 8 & 0xFF)};
        if (tag_filter->uses_simd_skip && !nesting->graphics && !nesting->templates &&
            (!watched[0] || ascii_is_alpha(watched[1])))
            tag_filter->lexer.at = simd_skip(tag_filter->lexer.at, tag_filter->lexer.end, watched);
        if (!lexer_next(&tag_filter->lexer, token))
            return false;
        if (token->is_end)
            nesting_close(&tag_filter->nesting, token);
        else if (!tag_filter->nesting.templates && matters(token))
            return true;
        else
            tag_filter_accept(tag_filter, token);
    }
}

static void write_attribute(struct buffer *out, enum attribute attribute, struct str value)
{
    bool is_url = attribute == ATTRIBUTE_SRC || attribute == ATTRIBUTE_HREF ||
                  attribute == ATTRIBUTE_XLINK_HREF;
    if (is_url && str_starts(value, "data:"))
        value = str_head(value, DATA_URL_KEPT);
    buffer_add_char(out, ' ');
    buffer_add(out, attribute_names[attribute]);
    buffer_add_text(out, "=\"");
    charref_sanitize_value(out, value);
    buffer_add_char(out, '"');
}

/* An element that matters only for its id is written as <dt>, <label> or <b>, whichever has the
 * same traits. libxml2 would drop a second <body>, and is slow over names that it does not know. */
static struct str name_to_write(const struct element *element)
{
    if (element->attributes || element->id == ELEMENT_DIV)
        return str_from(element->name);
    return element->traits & ELEMENT_IS_SECTION  ? STR("dt")
           : element->traits & ELEMENT_IS_WIDGET ? STR("label")
                                                 : STR("b");
}

void tag_filter_write_tag(struct buffer *out, const struct token *token)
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
