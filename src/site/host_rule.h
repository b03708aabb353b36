/* One line of a _redirects file: "FROM [QUERY]... TO [STATUS[!]] [CONDITION]...". */
#ifndef SITE_HOST_RULE_H
#define SITE_HOST_RULE_H

#include "base/url.h"
#include "site/hosting.h"

enum {
    HOST_RULE_SIZE_LIMIT = 4096,
    HOST_RULE_MOST_WILDCARDS = 16
};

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

#endif
