#include "check/move.h"

#include "base/path.h"
#include "check/landing.h"

static struct str bare_host(struct str host)
{
    str_take_suffix(&host, ".");
    struct str rest = host;
    str_take_prefix(&rest, "www.");
    str_take_prefix(&rest, "docs.");
    return str_contains(rest, ".") ? rest : host;
}

/* Any other name may have been bought, or be another customer's on a shared domain. */
static bool is_in_same_hands(const struct url *from, const struct url *to)
{
    struct str old = bare_host(from->host), new = bare_host(to->host);
    return str_equal(old, new) || (str_take_suffix(&old, ".readthedocs.org") &&
                                   str_take_suffix(&new, ".readthedocs.io") && str_equal(old, new));
}

/* Such as "en" or "pt-BR". */
static bool is_language(struct str segment)
{
    return (segment.size == 2 || (segment.size == 5 && ascii_is_one_of(segment.data[2], "-_"))) &&
           str_in_list(str_head(segment, 2), "de en es fr it ja ko nl pl pt ru tr uk zh");
}

static bool has_segment(struct str path, struct str segment)
{
    while (path.size)
        if (str_equal_nocase(str_take_until(&path, '/'), segment))
            return true;
    return false;
}

/* Whether `path` names a version or language that `other` does not. To write it in would pin what
 * the server now chooses for each reader, or lead to another edition. */
static bool names_other_edition(struct str path, struct str other)
{
    while (path.size) {
        struct str segment = str_take_until(&path, '/');
        if ((landing_is_version(segment) || is_language(segment)) && !has_segment(other, segment))
            return true;
    }
    return false;
}

static size_t depth_of(struct str path)
{
    size_t depth = 0;
    for (size_t i = 0; i < path.size; i++)
        depth += path.data[i] == '/';
    return depth;
}

static bool is_folder(const struct url *url)
{
    return str_last(url->path) == '/' || str_starts(path_name(url->path), "index.");
}

/* A page may be renamed. But sites also send the readers of a page that is gone to some list. */
static bool is_same_page(const struct url *from, const struct url *to)
{
    struct str old = landing_bare_path(from->path), new = landing_bare_path(to->path);
    if (names_other_edition(old, new) || names_other_edition(new, old))
        return false;
    if (!str_equal(from->query, to->query) && (from->query.size || str_contains(to->query, "=")))
        return false;
    if (str_equal_nocase(path_name(old), path_name(new)))
        return true;
    return old.size && depth_of(new) >= depth_of(old) && (is_folder(from) || !is_folder(to)) &&
           !str_in_list(path_name(new), "archive archives blog contents docs documentation error "
                                        "help home news overview products search support welcome");
}

enum move move_judge(const struct url *from, const struct url *to)
{
    if ((landing_is_front_page(to) && landing_bare_path(from->path).size) ||
        (landing_is_sign_in(to) && !landing_speaks_of_sign_in(from)) ||
        (landing_is_error_page(to) && !landing_speaks_of_errors(from)))
        return MOVE_USELESS;
    bool loses_tls = from->scheme == URL_HTTPS && to->scheme == URL_HTTP;
    return !loses_tls && is_in_same_hands(from, to) && is_same_page(from, to) ? MOVE_CERTAIN
                                                                              : MOVE_DOUBTFUL;
}
