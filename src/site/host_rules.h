/* The services that a site may be published on, as --host names them: what each serves besides
 * files, and how it reads the rules of a _redirects file. Any thread may ask those. */
#ifndef SITE_HOST_RULES_H
#define SITE_HOST_RULES_H

#include "base/table.h"
#include "base/url.h"

enum hosting_trait {
    HOSTING_ADDS_HTML = 1 << 0,      /* /a serves a.html */
    HOSTING_DROPS_SLASH = 1 << 1,    /* so does /a/, where there is no a/index.html */
    HOSTING_PREFERS_FOLDER = 1 << 2, /* but /a is the folder a, if there is one */
    HOSTING_DROPS_HTML = 1 << 3,     /* /a.html redirects to /a */
    HOSTING_HAS_404 = 1 << 4,        /* /404.html answers for every missing address */
    HOSTING_HAS_NESTED_404 = 1 << 5, /* and a folder's own 404.html for those below it */
    /* The tree is served at /LANGUAGE/VERSION/. /page/ leads there too, and /_/ is the host's. */
    HOSTING_HAS_VERSIONS = 1 << 6,

    /* Of the rules in _redirects: */
    RULES_BEFORE_FILES = 1 << 7, /* they apply even where there is a file */
    RULES_MAY_FORCE = 1 << 8,    /* they do so with a '!' after the status */
    RULES_IGNORE_SLASH = 1 << 9, /* a final slash makes no difference */
    RULES_MAY_NAME_HOST = 1 << 10,
    RULES_MAY_HAVE_CONDITIONS = 1 << 11,
    RULES_MAY_PROXY = 1 << 12, /* with the status 200, to another site */
    RULES_MAY_HAVE_ANY_STATUS = 1 << 13,
    RULES_SPLAT_IS_LAST = 1 << 14,   /* otherwise a rule may have one, anywhere */
    RULES_MAY_HAVE_PREFIX = 1 << 15, /* their paths start with the project's name */
    RULES_NEED_SLASH = 1 << 16,      /* "a.html" is no short form of "/a.html" */
    RULES_NEED_HTTPS = 1 << 17,      /* in a destination on another site */
    RULES_MUST_DIFFER = 1 << 18,     /* a second rule for one path is an error */
    /* The third word is the status, even if it starts a comment. A line that has no number there,
     * or has only one word, makes the host ignore the whole file. */
    RULES_FAIL_TOGETHER = 1 << 19,
};

/* What the host takes for a placeholder in a rule's first path. */
enum placeholder_syntax {
    PLACEHOLDER_LETTERS,  /* a whole segment of letters: /:page/ */
    PLACEHOLDER_SEGMENT,  /* any whole segment: /:my-page/ */
    PLACEHOLDER_ANYWHERE, /* a word in any place: /v:major_1.x/ */
};

struct hosting {
    const char *name;
    unsigned traits;
    const char *statuses; /* of rules, the default first; NULL if it reads no _redirects */
    enum placeholder_syntax placeholders;
    /* What it reads at most; 0 for no limit of its own. */
    unsigned most_rules, longest_rule, largest_file, most_slashes;
    unsigned most_dynamic_rules; /* the first with a wildcard, and all after it; counted apart */
};

/* NULL if there is none of that name. */
const struct hosting *hosting_find(struct str name);

#define HOST_RULES_NAME "_redirects"

/* One line: "FROM [QUERY]... TO [STATUS[!]] [CONDITION]...". */
struct host_rule {
    uint32_t line;
    struct str text;     /* the whole line */
    const char *problem; /* why the host ignores it; if so, the rest may not be set */
    size_t word_count;   /* before any comment */
    bool spoils_file;    /* for that problem the host ignores all other rules too */

    struct url origin; /* the host that FROM names; URL_LOCAL if it names none */
    struct str from;   /* a path, with wildcards */
    struct str to;
    int status;
    bool is_forced;
    bool needs_query, has_conditions;
    struct wildcards *wildcards; /* NULL if FROM has none */
};

/* `text` is neither blank nor a comment, and must outlive the rule. */
struct host_rule host_rule_parse(struct arena *arena, const struct hosting *hosting,
                                 struct str text, uint32_t line);
void host_rule_free(struct host_rule *rule);

/* The one spelling in which an encoded path is compared with FROM. */
struct str host_rule_spell(struct arena *arena, struct str path);

/* For a rule with wildcards: whether it matches such a path. If so, *to is its filled-in TO. */
bool host_rule_match(const struct host_rule *rule, struct arena *arena, struct str path,
                     struct str *to);
/* Whether TO holds a part of the path that was asked for. */
bool host_rule_has_open_end(const struct host_rule *rule);

struct host_rules {
    const struct hosting *hosting;
    struct url site; /* the site's own URL; URL_LOCAL if that is not known */
    struct str text; /* of the file */
    int error;       /* why it could not be read, for file_error() */
    ARRAY(struct host_rule) all;
    bool is_too_large, is_ignored; /* the host then uses none of them */
    size_t counted;                /* how many count towards the host's `most_rules` */
    bool may_hide_files;           /* some rule applies even where there is a file */

    struct arena arena;
    struct table by_path; /* FROM -> the first rule without wildcards or conditions */
    ARRAY(const struct host_rule *) others;
};

/* What the rules make of one request. */
struct host_answer {
    const struct host_rule *rule; /* the first that is sure to apply, or NULL */
    struct str to;
    bool is_in_doubt; /* one before it may apply, depending on the reader or on the query */
};

/* `bytes` is the file as it was saved. The host must be one that has rules. */
struct host_rules *host_rules_new(const struct hosting *hosting, const struct url *site,
                                  struct str bytes);
void host_rules_free(struct host_rules *rules);

/* Whether a rule is for every reader, and for this site's own host name. */
bool host_rules_is_certain(const struct host_rules *rules, const struct host_rule *rule);

/* The folder that all the rules' paths start with, if the host may put the project's name there; or
 * nothing. */
struct str host_rules_find_prefix(const struct host_rules *rules);

/* `has_file` says whether there is a file at the URL. */
struct host_answer host_rules_ask(const struct host_rules *rules, struct arena *arena,
                                  const struct url *url, bool has_file);

#endif
