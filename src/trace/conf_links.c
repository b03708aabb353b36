/* The settings in conf.py that make many links from one address: a role of extlinks or
 * myst_url_schemes, an entry of intersphinx_mapping, or a link in a prolog or an epilog. The file
 * is read, never run. */
#include "trace/tracer.h"

struct str conf_links_prefix(struct str address)
{
    return str_head(address, str_find_any(address, "%{"));
}

/* What all the links of a setting start with. A prefix that ends inside the host name, as in
 * "https://%s.org/", is too short to tell them from other links, and gives "". */
static struct str known_prefix(const struct source_link *link)
{
    struct str prefix = conf_links_prefix(link->value),
               host = str_skip(prefix, str_find(prefix, "://") + strlen("://"));
    return host.size && (str_contains(host, "/") || prefix.size == link->value.size) ? prefix
                                                                                     : STR("");
}

conf_link_array conf_links_read(struct arena *arena, struct source_file *config)
{
    conf_link_array all = {0};
    ARRAY_EACH (link, &config->links.all) {
        struct str name = link->around.owner;
        struct use use = {config, link, config, link->written, SHOWN};
        struct conf_link found = {CONF_PROLOG, use, name, known_prefix(link), NULL};
        if (link->type == SOURCE_LINK_URL &&
            (str_ends(name, "_prolog") || str_ends(name, "_epilog") ||
             str_is(name, "myst_substitutions"))) {
            /* A link with no placeholder makes only itself, so it is no prefix of others. */
            if (!link->is_partial && !str_contains(link->value, "{") &&
                !str_contains(link->value, "%s"))
                found.prefix = STR("");
            array_push_in(arena, &all, found);
        } else if (link->type == SOURCE_LINK_SETTING && link->role.size &&
                   str_in_list(name, "extlinks myst_url_schemes intersphinx_mapping")) {
            found.type = str_starts(name, "intersphinx") ? CONF_INVENTORY : CONF_ROLE;
            found.name = arena_format(arena, "%.*s['%.*s']", STR_ARG(name), STR_ARG(link->role));
            /* An entry has several strings. Its place is the first that is a URL, or else its key.
             */
            struct conf_link *last = all.count ? &all.items[all.count - 1] : NULL;
            if (!last || !str_equal(last->name, found.name))
                array_push_in(arena, &all, found);
            else if (!str_contains(last->use.link->value, "://") &&
                     str_contains(link->value, "://"))
                *last = found;
        }
    }
    return all;
}

static int compare_with_link(const void *setting, const void *link)
{
    return COMPARE(((const struct conf_link *)setting)->use.link, (const struct source_link *)link);
}

struct conf_link *conf_links_of(const conf_link_array *links, const struct use *use)
{
    size_t rank = links->count && use->file == links->items->use.file
                      ? array_rank(links, use->link, compare_with_link)
                      : links->count;
    if (rank < links->count && links->items[rank].use.link == use->link)
        return &links->items[rank];
    for (size_t i = 0; use->link->role.size && i < links->count; i++)
        if (links->items[i].type == CONF_ROLE &&
            str_equal_nocase(links->items[i].use.link->role, use->link->role))
            return &links->items[i];
    return NULL;
}

struct conf_link *conf_links_find(const conf_link_array *links, enum conf_link_type type,
                                  struct str href)
{
    struct conf_link *best = NULL;
    ARRAY_EACH (each, links)
        if (each->type == type && each->prefix.size > (best ? best->prefix.size : 0) &&
            str_has_prefix(href, each->prefix))
            best = each;
    return best;
}
