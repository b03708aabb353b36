/* The places in a source file that give rise to links, found without running Sphinx. readers.h has
 * the functions that find them; this is the list that they fill. */
#ifndef MARKUP_SOURCE_LINKS_H
#define MARKUP_SOURCE_LINKS_H

#include "base/table.h"

/* What a link's `value` is. */
enum source_link_type {
    SOURCE_LINK_URL,       /* the href, as it will stand in the page */
    SOURCE_LINK_DOCUMENT,  /* a document's name, perhaps with a fragment */
    SOURCE_LINK_LABEL,     /* a label or an object's name */
    SOURCE_LINK_IMAGE,     /* the name of a file that Sphinx copies to _images or _downloads */
    SOURCE_LINK_ROLE,      /* the argument of a role that may build a URL from it */
    SOURCE_LINK_STANDARD,  /* "pep-8" or "rfc-2822#section-3" */
    SOURCE_LINK_REFERENCE, /* a name that another link defines */
    SOURCE_LINK_INCLUDE,   /* the path of a file whose text stands here */
    SOURCE_LINK_SETTING,   /* a whole string in the configuration */
    SOURCE_LINK_TEXT,      /* nothing: this is a stretch of prose, in which markup can be sought */
};

/* What ends a link in the source, and so what a new one must not contain. */
enum link_syntax {
    LINK_DELIMITED, /* brackets, quotes or the line's end */
    LINK_BARE,      /* white space or the sentence's punctuation */
    LINK_ATTRIBUTE, /* in HTML */
    LINK_IMAGE,     /* as LINK_DELIMITED, but a relative one is a path among the sources */
};

/* The kind of text that holds a link. */
enum link_holder {
    HELD_BY_DOCUMENT,
    HELD_BY_DOCSTRING, /* or a documentation comment */
    HELD_BY_STRING,    /* some other string in code, which may be documentation or data */
    HELD_BY_CONFIG,
    HELD_BY_TEMPLATE,
    HELD_BY_TRANSLATION,
};

/* Where a reader is. Each link gets a copy. */
struct link_setting {
    struct str owner; /* the object that a docstring is about, or the name of a setting */
    uint32_t scope;   /* tells one docstring of a file from another */
    uint8_t holder;   /* enum link_holder */
    bool in_rst, in_grid_table, in_csv, in_toctree;
    bool in_string;            /* of a programming language or JSON */
    bool in_unknown_directive; /* an extension's, whose content may be prose or code */
};

struct source_link {
    uint8_t type;          /* enum source_link_type */
    uint8_t syntax;        /* enum link_syntax */
    bool is_definition;    /* it makes no link where it stands, but only where `name` is used */
    bool has_default_role; /* so it is a link only if the project has set one that links */
    struct link_setting setting;
    struct str value;
    struct str name;    /* by which references use it, from source_links_make_name(); or empty */
    struct str options; /* an include's options; or the name of a role that is not Sphinx's own */
    /* Views of the text that was read. */
    struct str written; /* all of it, from the first part to the last */
    struct str caption; /* the link's text, if that repeats the URL */
    struct str *parts;  /* for a URL that is wrapped, one for each line; otherwise NULL */
    size_t part_count;
};

/* Whether only the built page can tell if this is a link. */
static inline bool source_link_may_be_code(const struct source_link *link)
{
    return link->setting.in_unknown_directive && link->syntax == LINK_BARE;
}

/* A zeroed one is ready. */
struct source_links {
    ARRAY(struct source_link) all; /* in the order of the page */
    bool has_generated;            /* a directive pulls in docstrings or the like */
    struct arena arena;

    struct link_setting setting;
    unsigned anonymous_uses, anonymous_urls; /* reStructuredText pairs these up in order */
    unsigned depth;                          /* of tables and the like within each other */
    struct names *html_names;
};

void source_links_free(struct source_links *links);

/* The id that Docutils makes of a name: lower case, with one dash for each run of other signs. */
struct str source_links_make_id(struct arena *arena, struct str name);
/* Names of references ignore letter case and the amount of white space. */
struct str source_links_make_name(struct arena *arena, struct str name);

/* The value is copied. The result is valid until the next link is added. */
struct source_link *source_links_add(struct source_links *links, enum source_link_type type,
                                     struct str value, struct str written);
/* Adds a URL in reStructuredText, where it may be broken over lines and have escapes. */
struct source_link *source_links_add_wrapped(struct source_links *links, struct str written);
/* If a bare URL starts at text[at], adds it and gives its size. */
size_t source_links_add_bare(struct source_links *links, struct str text, size_t at);
void source_links_refer(struct source_links *links, struct str name, struct str written);

/* Makes the links from index `first` on the content of a substitution. */
void source_links_define_substitution(struct source_links *links, size_t first, struct str name);
void source_links_substitute(struct source_links *links, struct str name);

/* Starts a docstring or the like, whose anonymous links and names are its own. */
void source_links_enter(struct source_links *links, enum link_holder holder, struct str owner);

#endif
