/* Where links lead. A site is the checked tree, with its address if that is known, and the URL
 * prefixes that are looked up somewhere else. Once it is set up, any thread may resolve links. */
#ifndef SITE_SITE_H
#define SITE_SITE_H

#include "base/url.h"
#include "site/tree.h"

/* What answers for the URLs under a prefix: a tree, or else another prefix. */
struct mount {
    struct url prefix;
    struct tree *tree;
    struct url destination;
};

struct site {
    struct mount home; /* the checked tree; URL_LOCAL unless --site-url names a host */
    ARRAY(struct mount) maps;
};

enum target_type {
    TARGET_FILE, /* in the checked tree or a mapped folder, though perhaps not there */
    TARGET_WEB,
    TARGET_OUTSIDE,
    TARGET_OTHER_SCHEME,
    TARGET_FILE_URL,
    TARGET_INVALID,
    TARGET_TOO_LONG,
};

struct target {
    enum target_type type;
    struct str name;     /* as reports give it, without the fragment */
    struct str fragment; /* as written, less any text directive; empty if there is none */
    struct url url;      /* as published */

    const struct mount *mount; /* NULL for a URL that is not mapped */
    struct str path;           /* TARGET_FILE: decoded, from the root of the mount's tree */
    struct node *node;         /* TARGET_FILE: a file, a folder that cannot be listed, or NULL */
};

/* The site owns this tree, and those of the maps that are added to it. `url` may be NULL. */
struct site site_new(struct tree *tree, const struct url *url);
void site_free(struct site *site);

/* The URL of a file or folder in a mount's tree. */
struct url site_url_of(struct arena *arena, const struct mount *mount, const struct node *node);
/* What a document's links resolve against: its <base>, or else its own `url`. */
struct url site_base(struct arena *arena, const struct url *url, const struct page *page);

void site_resolve(const struct site *site, struct arena *arena, const struct url *base,
                  struct str href, struct target *target);
/* The same for a URL that a server redirects to. */
void site_resolve_url(const struct site *site, struct arena *arena, const struct url *url,
                      struct target *target);
/* Resolves a link of a file that has been parsed. Gives what it was resolved against. */
struct url site_resolve_from(const struct site *site, struct arena *arena,
                             const struct mount *mount, const struct node *file, struct str href,
                             struct target *target);

/* The URL to request for a TARGET_WEB. */
struct url site_request_url(struct arena *arena, const struct target *target);
/* The same for any URL. One that is not mapped to another URL, or is there already, stays. */
struct url site_mapped_url(const struct site *site, struct arena *arena, const struct url *url);
/* The reverse: the published URL of one that was requested or redirected to. */
struct url site_published_url(const struct site *site, struct arena *arena, const struct url *url);

/* Moves all of a target's texts into an arena. */
void target_keep(struct arena *arena, struct target *target);
/* "name#fragment", decoded, or the name alone where there is no fragment. */
struct str target_full_name(struct arena *arena, const struct target *target);
/* A fragment as it is shown: decoded, except for NUL. */
struct str fragment_decode(struct arena *arena, struct str fragment);

/* The page at a decoded path with .html added, or NULL. */
struct node *bare_find_page(struct tree *tree, struct arena *arena, struct str path);

#endif
