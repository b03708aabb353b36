/* Traces links outside a page's content. The theme's own are not in the project, so the href must
 * stand whole in a place from which a theme takes links. */
#include "trace/tracer.h"

#include "trace/keys.h"

enum rank {
    RANK_NONE,
    RANK_CONSTANT, /* in conf.py, under a name that is not Sphinx's */
    RANK_DATA,     /* such as the version switcher's list */
    RANK_THEME,
};

static enum rank rank_of(const struct source_link *link)
{
    const struct surroundings *around = &link->around;
    bool is_absolute = str_contains(link->value, "://");
    if (around->holder == HELD_BY_TEMPLATE || (around->in_toctree && is_absolute))
        return RANK_THEME;
    if (around->holder != HELD_BY_CONFIG)
        return around->holder == HELD_BY_DATA ? RANK_DATA : RANK_NONE;
    if (str_starts(around->owner, "html_") || str_ends(around->owner, "copyright"))
        return is_absolute || str_find_any(link->value, "./") < link->value.size ? RANK_THEME
                                                                                 : RANK_NONE;
    struct str name = around->owner;
    return is_absolute && link->type == SOURCE_LINK_SETTING &&
                   !str_in_list(str_take_until(&name, '_'),
                                "intersphinx linkcheck anchorwatch extlinks latex epub myst rst")
               ? RANK_CONSTANT
               : RANK_NONE;
}

bool trace_is_for_theme(const struct source_link *link)
{
    return rank_of(link) == RANK_THEME;
}

struct use trace_theme(struct tracer *tracer, struct str href)
{
    struct use best = {0};
    enum rank highest = RANK_NONE;
    bool has_rival = false, is_link_elsewhere = false;
    struct str key = key_of_url(&tracer->scratch, href);
    project_file_array files = project_files_with(&tracer->scratch, &tracer->files, key, STR(""));
    ARRAY_EACH (file, &files) {
        const struct use_list *list = uses_find(&(*file)->uses, key);
        for (size_t i = 0; list && i < list->written.count; i++) {
            const struct use *use = &list->written.items[i];
            enum rank rank = rank_of(use->link);
            is_link_elsewhere |= rank == RANK_NONE && use->link->type == SOURCE_LINK_URL;
            has_rival |= rank == highest && use->link != best.link;
            if (rank > highest) {
                best = *use;
                highest = rank;
                has_rival = false;
            }
        }
    }
    bool is_clear = highest > RANK_CONSTANT || (highest == RANK_CONSTANT && !is_link_elsewhere);
    return is_clear && !has_rival ? best : (struct use){0};
}
