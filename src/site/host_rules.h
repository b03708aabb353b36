/* The rules of a _redirects file, as one host reads them. Once made, any thread may ask them. */
#ifndef SITE_HOST_RULES_H
#define SITE_HOST_RULES_H

#include "base/table.h"
#include "base/url.h"
#include "site/hosting.h"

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
