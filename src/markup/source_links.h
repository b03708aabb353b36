/* The links and blocks of a source file, found without running Sphinx. readers.h has the functions
 * that find them; this is the list that they fill. */
#ifndef MARKUP_SOURCE_LINKS_H
#define MARKUP_SOURCE_LINKS_H

#include "base/table.h"

struct source_links;

/* Adds the links and blocks of a text. They keep views of it. */
typedef void source_reader(struct source_links *links, struct str text);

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
    /* Blocks, which have no value: */
    SOURCE_LINK_TEXT, /* a paragraph, a title or the like. Its links follow it in the list. */
    SOURCE_LINK_CODE, /* code, a comment, or markup with an error; it has no links */
};

/* The `role` of the block of code that is the argument of one of Breathe's directives. */
#define BREATHE_ROLE "doxygen"

/* What ends a URL in the source. */
enum link_syntax {
    LINK_DELIMITED, /* brackets, quotes or the line's end */
    LINK_BARE,      /* white space or the sentence's punctuation */
    LINK_ANGLED,    /* <https://example.org/>, which is its own text, as a bare one is */
    LINK_ATTRIBUTE, /* in HTML */
    LINK_IMAGE,     /* as LINK_DELIMITED, but a relative one is a path among the sources */
};

/* The kind of text that holds a link. */
enum link_holder {
    HELD_BY_DOCUMENT,
    HELD_BY_DOCSTRING,    /* or a documentation comment */
    HELD_BY_NAMED_STRING, /* a string that the code calls documentation: f.__doc__ = "..." */
    HELD_BY_STRING,       /* any other string in code, which may be data */
    HELD_BY_CONFIG,
    HELD_BY_TEMPLATE,
    HELD_BY_MSGID,
    HELD_BY_MSGSTR,
    HELD_BY_DATA, /* a file of JSON or YAML */
};

/* Whether a page shows the text. Where two of these apply, the one further down counts. */
enum showing {
    SHOWN,
    MAYBE_SHOWN, /* under a condition that only the build knows */
    MAYBE_CODE,  /* in an extension's directive, whose content may be prose or code */
    HIDDEN,      /* as under "only:: latex". Its names are defined all the same. */
};

/* Where a reader is. Each link gets a copy. */
struct surroundings {
    struct str owner; /* the object that a docstring is about, or the name of a setting */
    uint32_t scope;   /* tells one docstring or message of a file from another */
    uint8_t holder;   /* enum link_holder */
    uint8_t showing;  /* enum showing */
    char delimiter;   /* that would end the cell of a CSV table; or NUL */
    bool in_rst, in_title, in_toctree;
    bool in_string;  /* of a programming language, JSON or YAML */
    bool in_comment; /* of C */
};

/* A text that may be written in several pieces, as a URL is that goes on in the next line. */
typedef ARRAY(struct str) piece_array;

/* How a file is included. */
struct include {
    source_reader *read;
    struct str start_line, end_line, start_after, end_before; /* its options; may be empty */
};

struct source_link {
    uint8_t type;          /* enum source_link_type */
    uint8_t syntax;        /* enum link_syntax */
    bool is_definition;    /* it makes no link where it stands, but only where `name` is used */
    bool has_default_role; /* so it is a link only if the project has set one that links */
    bool is_partial;       /* code adds to this string, or a {placeholder} follows this URL */
    bool has_no_text;      /* `<a.html>`__, which shows its address */
    struct surroundings around;
    struct str value;
    struct str name; /* by which references use it, from source_links_make_name(); or empty */
    struct str role; /* if that is not one of Sphinx's own; or a setting's key in a dictionary */
    const struct include *include;

    /* The text of its block as a msgid has it, with single spaces. A translation has that of its
     * msgid. Empty if the block has no markup. */
    struct str message;
    uint64_t digest; /* of a block: stands for its letters and digits, less those of addresses */

    /* Views of the text that was read. */
    struct str written;  /* all of it, from the first piece to the last */
    piece_array address; /* what an edit replaces: a URL, a role's argument or a setting */
    piece_array caption; /* the link's text, if that repeats the URL */
};

/* A part of one line whose width matters: of a table's cell or rule, or of a title or its rule. */
struct cell {
    struct str text;
    uint32_t table;       /* the same for all cells of one table or title */
    uint32_t level;       /* the greater, the further inside other tables */
    uint32_t left, right; /* columns */
    uint32_t room;        /* by how many columns its text may grow */
    char fill;            /* the sign that pads it; NUL if it ends its line, and so needs none */
};

/* A zeroed one is ready. */
struct source_links {
    ARRAY(struct source_link) all; /* in the order of the page */
    ARRAY(struct cell) cells;      /* those of a table stand together */
    bool has_generated;            /* a directive pulls in docstrings or the like */
    bool has_fragments;            /* or documents that it does not name, as towncrier does */
    struct arena arena;

    /* The readers' own: */
    struct surroundings around;
    uint32_t scope_count;
    unsigned anonymous_uses, anonymous_urls; /* reStructuredText pairs these up in order */
    unsigned depth;                          /* of blocks within each other */
    struct names *html_names;
    const struct document_readers *documents;
};

void source_links_free(struct source_links *links);

/* The id that Docutils makes of a name: lower case, with one dash for each run of other signs. */
struct str source_links_make_id(struct arena *arena, struct str name);
/* Names of references ignore letter case and the amount of white space. */
struct str source_links_make_name(struct arena *arena, struct str name);

/* For the readers: */

enum {
    DEEPEST_BLOCK = 40 /* what lies deeper counts as code */
};

/* The value is copied. The result is valid until the next link is added. */
struct source_link *source_links_add(struct source_links *links, enum source_link_type type,
                                     struct str value, struct str written);
/* Adds a URL in reStructuredText, where it may be broken over lines and have escapes. */
struct source_link *source_links_add_wrapped(struct source_links *links, struct str written);
/* Adds an image at a path or a URL. */
void source_links_add_image(struct source_links *links, struct str value, struct str written);
void source_links_refer(struct source_links *links, struct str name, struct str written);
/* The words of a text, as pieces. */
piece_array source_links_split(struct source_links *links, struct str text);

/* Adds a block of prose, and the links that `read` finds in it. */
void source_links_add_prose(struct source_links *links, struct str text, source_reader *read);
source_reader source_links_add_code;

static inline void source_links_doubt(struct source_links *links, enum showing showing)
{
    if (showing > links->around.showing)
        links->around.showing = (uint8_t)showing;
}

/* Makes the links from index `first` on the content of a substitution. */
void source_links_define_substitution(struct source_links *links, size_t first, struct str name);
void source_links_substitute(struct source_links *links, struct str name);

/* Starts a docstring or the like, whose anonymous links and names are its own. */
void source_links_enter(struct source_links *links, enum link_holder holder, struct str owner);

#endif
