/* A passage is a few whole lines of a page, as libxml2 reads them: their text, and what the markup
 * says of each link. A finished one never changes. */
#ifndef HTML_PASSAGE_H
#define HTML_PASSAGE_H

#include "base/array.h"
#include "html/names.h"

/* What a link's markup says of who wrote it. */
enum link_sign {
    SIGN_NONE,
    SIGN_DOCS_LINK,   /* viewcode's [docs] */
    SIGN_SOURCE_LINK, /* viewcode's [source] */
    SIGN_TREE_VIEW,   /* in one of Exhale's lists */
    SIGN_BACK_LINK,   /* from a footnote, or from a message of Docutils */
    SIGN_DIAGRAM,     /* in Graphviz's image map */
    SIGN_FORMULA,
    SIGN_DOXYGEN,    /* by its class, or by the tooltip, summary or image map that holds it */
    SIGN_UNRESOLVED, /* no link, but a reference that Sphinx left as text; its href is empty */
};

/* What it says of how the link was written. */
enum link_form {
    FORM_UNKNOWN,
    FORM_PLAIN, /* external, and without the element that Sphinx's roles put around their text */
    FORM_XREF,  /* with that element */
};

/* Stands in a passage's text where a paragraph or the like starts or ends. */
#define BLOCK_END '\f'

struct marked_link {
    struct str href;
    struct str term; /* the id of the <dt> around it, or "" */
    uint32_t line;
    uint32_t start, end; /* of its text, in that of the passage */
    uint8_t sign;        /* enum link_sign */
    uint8_t form;        /* enum link_form */
    bool must_link;      /* see xref_must_link() */
    bool starts_item;    /* it directly follows an <li>, as the entries of a toctree do */
};

struct passage {
    struct str text;
    ARRAY(struct marked_link) links; /* by line and href; equal ones in the order of the page */
};

/* `html` is UTF-8, and starts on `first_line`. */
struct passage *passage_read(struct arena *arena, const struct names *names, struct str html,
                             uint32_t first_line);
/* The link with this href on a line, after `skip` such links; or NULL. */
const struct marked_link *passage_find(const struct passage *passage, uint32_t line,
                                       struct str href, size_t skip);

static inline struct str passage_text_of(const struct passage *passage,
                                         const struct marked_link *link)
{
    return str_skip(str_head(passage->text, link->end), link->start);
}

#endif
