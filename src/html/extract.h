/* The link rules: which ids and links an element gives, by its attributes, its script or its CSS.
 */
#ifndef HTML_EXTRACT_H
#define HTML_EXTRACT_H

#include "html/names.h"
#include "html/page.h"

/* Receives a ref, whose text lasts only for the call. In a script or in CSS, `line` counts from the
 * first of that text, which is 0. For an attribute it has no meaning. */
typedef void extract_sink(void *context, enum ref_type type, enum ref_role role, struct str text,
                          uint32_t line);

void extract_refs(const struct element *element, const struct attributes *attributes,
                  extract_sink *sink, void *context);

/* The attributes that extract_refs() may read of this tag. The tag filter drops the others. */
unsigned extract_attributes_read(const struct element *element,
                                 const struct attributes *attributes);

static inline bool extract_is_markup_error(const struct attributes *attributes)
{
    return str_is(attributes_get(attributes, ATTRIBUTE_CLASS), "problematic");
}

static inline bool extract_is_reference(const struct attributes *attributes)
{
    return str_starts(attributes_get(attributes, ATTRIBUTE_CLASS), "reference ");
}

/* Whether a tag's style attribute may hold a url(). */
static inline bool extract_style_may_link(const struct attributes *attributes)
{
    if (!attributes_has(attributes, ATTRIBUTE_STYLE))
        return false;
    struct str style = attributes->values[ATTRIBUTE_STYLE];
    return style.size && memchr(style.data, '(', style.size) &&
           str_find_nocase(style, "url(") < style.size;
}

static inline bool extract_reads_text(const struct element *element)
{
    return element->id == ELEMENT_SCRIPT || element->id == ELEMENT_STYLE;
}

/* The refs in the text of a <script> or a <style>. */
void extract_text_refs(const struct element *element, struct str text, extract_sink *sink,
                       void *context);

/* The traits (enum page_trait) that a <script> with this text gives its page. */
unsigned extract_script_traits(struct str text);

/* From this delay on, a page is meant to be read before it refreshes. */
enum {
    SLOW_REFRESH_SECONDS = 10
};

/* Removes the next candidate from a srcset and gives a view of its URL. False at the end. */
bool srcset_take(struct str *srcset, struct str *url);

/* Reads a meta refresh's content. False if it is invalid, or only reloads the page. */
bool refresh_parse(struct str content, unsigned *seconds, struct str *url);

/* A style sheet as a page that has only links. */
struct page *style_read(struct arena *arena, struct str css);

#endif
