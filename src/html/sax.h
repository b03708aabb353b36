/* libxml2's HTML parser, as a stream of elements and text. It builds no tree. */
#ifndef HTML_SAX_H
#define HTML_SAX_H

#include "base/buffer.h"
#include "base/table.h"
#include "html/lexer.h"
#include "html/page.h"

struct sax;

/* A token's name and attributes come from libxml2, and last only for the call. */
typedef void sax_element_sink(void *context, const struct token *token, const struct sax *sax);
typedef void sax_text_sink(void *context, struct str text);

/* Call once, before any thread starts. */
void sax_init(void);

/* Whether this libxml2 reads tags as a browser does. If so, it reports the tags that the page has
 * and no others; if not, it also makes up the end tags that it misses. */
bool sax_follows_html5(void);

/* Parses UTF-8 as a page has it. Without `text`, it reports only start tags, and takes only what
 * tag_filter_write_tag() wrote. False if libxml2 gave up. */
bool sax_parse(const struct names *names, struct str html, sax_element_sink *element,
               sax_text_sink *text, void *context);

/* Whether a tag has thousands of attributes. libxml2 compares each with all before it. */
bool sax_has_huge_tag(const struct names *names, struct str html);
/* During a call for a tag: gives up if very many elements are open. libxml2 before 2.14 goes
 * through them all for each stray end tag, which would take minutes on a page made of those. */
void sax_limit_depth(const struct sax *sax);
/* During a call for a start tag: the line on which it starts. */
uint32_t sax_line(const struct sax *sax, const struct token *token);
/* Likewise, the line on which it ends. */
uint32_t sax_end_line(const struct sax *sax);

/* In whole.c: reads a page of UTF-8 by handing libxml2 all of it, as --whole-pages asks. With 2.14
 * or later the result is that of the tag filter. NULL if libxml2 gave up. `refs` lets pages share
 * equal refs. */
struct page *whole_read(const struct names *names, struct arena *arena, struct table *refs,
                        struct str text, bool is_xml);

#endif
