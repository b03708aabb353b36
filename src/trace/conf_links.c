#include "trace/conf_links.h"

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

static void add_entry(struct conf_links *links, struct conf_link found)
{
    const struct source_link *link = found.use.link;
    struct conf_link *last = links->all.count ? &links->all.items[links->all.count - 1] : NULL;
    found.name = arena_format(&links->arena, "%.*s['%.*s']", STR_ARG(link->around.owner),
                              STR_ARG(link->role));
    /* An entry has several strings. Its place is the first that is a URL, or else its key. */
    if (!last || !str_equal(last->name, found.name))
        array_push_in(&links->arena, &links->all, found);
    else if (!str_contains(last->use.link->value, "://") && str_contains(link->value, "://"))
        *last = found;
}

void conf_links_read(struct conf_links *links, struct source_file *config)
{
    ARRAY_EACH (link, &config->links.all) {
        struct str name = link->around.owner;
        struct conf_link found = {CONF_PROLOG,
                                  {config, link, config, link->written, SHOWN},
                                  name,
                                  known_prefix(link),
                                  NULL};
        if (link->type == SOURCE_LINK_URL &&
            (str_ends(name, "_prolog") || str_ends(name, "_epilog") ||
             str_is(name, "myst_substitutions"))) {
            /* A link with no placeholder makes only itself, so it is no prefix of others. */
            if (!link->is_partial && !str_contains(link->value, "{") &&
                !str_contains(link->value, "%s"))
                found.prefix = STR("");
            array_push_in(&links->arena, &links->all, found);
        } else if (link->type == SOURCE_LINK_SETTING && link->role.size &&
                   str_in_list(name, "extlinks myst_url_schemes intersphinx_mapping")) {
            found.type = str_starts(name, "intersphinx") ? CONF_INVENTORY : CONF_ROLE;
            add_entry(links, found);
        }
    }
}

static int compare_with_link(const void *setting, const void *link)
{
    return COMPARE(((const struct conf_link *)setting)->use.link, (const struct source_link *)link);
}

struct conf_link *conf_links_of(const struct conf_links *links, const struct use *use)
{
    size_t rank = links->all.count && use->file == links->all.items->use.file
                      ? array_rank(&links->all, use->link, compare_with_link)
                      : links->all.count;
    if (rank < links->all.count && links->all.items[rank].use.link == use->link)
        return &links->all.items[rank];
    for (size_t i = 0; use->link->role.size && i < links->all.count; i++)
        if (links->all.items[i].type == CONF_ROLE &&
            str_equal_nocase(links->all.items[i].use.link->role, use->link->role))
            return &links->all.items[i];
    return NULL;
}

struct conf_link *conf_links_find(const struct conf_links *links, enum conf_link_type type,
                                  struct str href)
{
    struct conf_link *best = NULL;
    ARRAY_EACH (each, &links->all)
        if (each->type == type && each->prefix.size > (best ? best->prefix.size : 0) &&
            str_has_prefix(href, each->prefix))
            best = each;
    return best;
}
