#include "html/sax.h"

#include "html/charref.h"

/* sax_line() has no other way to the parser's position than these members. */
#define XML_DEPRECATED_MEMBER
#include <libxml/HTMLparser.h>
#include <libxml/SAX2.h>
#include <limits.h>
#include <stdlib.h>

/* From 2.14 on, libxml2 has the HTML standard's tokenizer, and can report its tokens as they are.
 */
#if LIBXML_VERSION >= 21400
#define RAW_TOKENS HTML_PARSE_HTML5
#else
#define RAW_TOKENS 0
#endif

enum {
    LEAST_ALLOCATION = 400
};

struct sax {
    const struct names *names;
    sax_element_sink *element;
    sax_text_sink *text;
    void *context;
    htmlParserCtxtPtr parser;
};

/* libxml2 2.9 starts each attribute's value in 100 bytes, and doubles them at its first character.
 * If every block has more room than that from the start, this takes no realloc(). */
static size_t with_room(size_t size)
{
    return size < LEAST_ALLOCATION ? LEAST_ALLOCATION : size;
}

static void *allocate(size_t size)
{
    return malloc(with_room(size));
}

static void *reallocate(void *memory, size_t size)
{
    return memory && size <= LEAST_ALLOCATION ? memory : realloc(memory, with_room(size));
}

static char *duplicate(const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = allocate(size);
    return copy ? memcpy(copy, text, size) : NULL;
}

void sax_init(void)
{
    if (!sax_follows_html5())
        xmlMemSetup(free, allocate, reallocate, duplicate);
    xmlInitParser();
}

bool sax_follows_html5(void)
{
    return RAW_TOKENS != 0;
}

static void report(struct sax *sax, const xmlChar *name, const xmlChar **pairs, bool is_end)
{
    struct token token;
    token.text = STR("");
    token.name = str_from((const char *)name);
    token.key = names_key(token.name);
    token.element = names_find_element(sax->names, token.name, token.key);
    token.is_end = is_end;
    /* Raw tokens do not say whether a tag closes itself, but the parser then stands on its "/>". An
     * older libxml2 reports an end tag for it. */
    const xmlParserInput *input = sax->parser->input;
    token.self_closing = !is_end && sax_follows_html5() && input->end - input->cur >= 2 &&
                         memcmp(input->cur, "/>", 2) == 0;
    token.attributes.present = 0;
    for (; pairs && pairs[0]; pairs += 2)
        attributes_add(&token.attributes, str_from((const char *)pairs[0]),
                       str_from(pairs[1] ? (const char *)pairs[1] : ""));
    sax->element(sax->context, &token, sax);
}

static void on_start(void *parser, const xmlChar *name, const xmlChar **pairs)
{
    report(((htmlParserCtxtPtr)parser)->_private, name, pairs, false);
}

static void on_end(void *parser, const xmlChar *name)
{
    report(((htmlParserCtxtPtr)parser)->_private, name, NULL, true);
}

static void on_text(void *parser, const xmlChar *text, int size)
{
    struct sax *sax = ((htmlParserCtxtPtr)parser)->_private;
    sax->text(sax->context, (struct str){(const char *)text, (size_t)size});
}

static bool is_ascii(struct str text)
{
    uint64_t all = 0;
    size_t at = 0;
    for (uint64_t word; at + sizeof(word) <= text.size; at += sizeof(word)) {
        memcpy(&word, text.data + at, sizeof(word));
        all |= word;
    }
    for (; at < text.size; at++)
        all |= (unsigned char)text.data[at];
    return !(all & UINT64_C(0x8080808080808080));
}

bool sax_parse(const struct names *names, struct str html, sax_element_sink *element,
               sax_text_sink *text, void *context)
{
    SCOPED(buffer) clean = {0};
    if (text) {
        charref_sanitize_page(&clean, html);
        html = buffer_str(&clean);
    }
    if (!html.size)
        return true;
    if (html.size > INT_MAX)
        return false;
    struct sax sax = {names, element, text, context, memory_checked(htmlNewParserCtxt())};
    sax.parser->_private = &sax;
    *sax.parser->sax = (htmlSAXHandler){
        .startElement = on_start,
        .endElement = sax.text ? on_end : NULL,
        .characters = sax.text ? on_text : NULL,
        .cdataBlock = sax.text ? on_text : NULL,
    };
    /* The push parser of 2.9 drops what follows </html>, so the page is given whole. Without
     * XML_PARSE_HUGE, 2.15 stops at a long attribute. */
    int options = HTML_PARSE_RECOVER | HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC |
                  HTML_PARSE_NOIMPLIED | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING |
                  XML_PARSE_HUGE | RAW_TOKENS;
    /* Told of UTF-8, 2.9 copies the text through a converter. Told nothing, it reads ASCII in
     * place. */
    const char *encoding = !sax_follows_html5() && is_ascii(html) ? NULL : "UTF-8";
    xmlFreeDoc(htmlCtxtReadMemory(sax.parser, html.data, (int)html.size, NULL, encoding, options));
    bool finished = !sax.parser->disableSAX && sax.parser->errNo != XML_ERR_NO_MEMORY;
    htmlFreeParserCtxt(sax.parser);
    return finished;
}

bool sax_has_huge_tag(const struct names *names, struct str html)
{
    enum {
        MOST_ATTRIBUTES = 5000
    };
    struct lexer lexer = {.names = names, .at = html.data, .end = str_end(html), .vector = true};
    for (struct token tag; html.size > MOST_ATTRIBUTES && lexer_next(&lexer, &tag);)
        if (tag.text.size > MOST_ATTRIBUTES && str_count(tag.text, '=') > MOST_ATTRIBUTES)
            return true;
    return false;
}

void sax_limit_depth(const struct sax *sax)
{
    enum {
        DEEPEST = 256
    };
    if (!sax_follows_html5() && sax->parser->nameNr > DEEPEST)
        xmlStopParser(sax->parser);
}

uint32_t sax_end_line(const struct sax *sax)
{
    return (uint32_t)sax->parser->input->line;
}

/* libxml2 knows the line where the tag ends. Its start is the nearest "<name" before that. */
uint32_t sax_line(const struct sax *sax, const struct token *token)
{
    const xmlParserInput *input = sax->parser->input;
    const char *first = (const char *)input->base, *end = (const char *)input->cur;
    int line = input->line;
    for (const char *at = end; at > first; at--) {
        if (at[-1] == '<' &&
            str_equal_nocase(str_head(str_between(at, end), token->name.size), token->name))
            return (uint32_t)line;
        line -= at[-1] == '\n';
    }
    return (uint32_t)input->line;
}
