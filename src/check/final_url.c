#include "check/final_url.h"

#include "base/path.h"

static bool known_host_signs_in(const struct url *url)
{
    return str_in_list(url->host, "accounts.google.com id.atlassian.com idmsa.apple.com "
                                  "login.live.com login.microsoftonline.com") ||
           (str_is(url->host, "www.linkedin.com") && str_starts(url->path, "/authwall"));
}

bool final_url_shows_file(struct arena *arena, const struct url *url, struct url *file)
{
    struct str path = url->path;
    /* A shorter path opens a list of the repository's notebooks. */
    if (!str_is(url->host, "colab.research.google.com") || !str_contains(path, "/blob/") ||
        !str_take_prefix(&path, "/github/"))
        return false;
    const char *scheme = url->scheme == URL_HTTP ? "http" : "https";
    return url_parse_web(arena, arena_format(arena, "%s://github.com/%.*s", scheme, STR_ARG(path)),
                         file);
}

static const char sign_in_names[] =
    "login log-in log_in logon signin sign-in sign_in signon sso wp-login servicelogin";
static const char error_names[] = "404 410 error404 error-404 404-error 404-page 404-not-found "
                                  "notfound not-found not_found pagenotfound page-not-found";

struct str final_url_bare_path(struct str path)
{
    if (str_in_list(path_extension(path), ".html .htm .xhtml .shtml .php .asp .aspx .jsp"))
        path = path_stem(path);
    str_take_suffix(&path, "/index");
    str_take_suffix(&path, "/");
    return path;
}

static bool has_segment(const struct url *url, const char *names)
{
    for (struct str rest = final_url_bare_path(url->path); rest.size;)
        if (str_in_list(str_take_until(&rest, '/'), names))
            return true;
    return false;
}

static struct str name_of(const struct url *url)
{
    return path_name(final_url_bare_path(url->path));
}

bool final_url_is_front_page(const struct url *url)
{
    return !url->query.size && !final_url_bare_path(url->path).size;
}

bool final_url_is_sign_in(const struct url *url)
{
    struct str host = url->host;
    /* The query says where to go afterwards. */
    return known_host_signs_in(url) || str_in_list(name_of(url), sign_in_names) ||
           (url->query.size &&
            (has_segment(url, sign_in_names) || has_segment(url, "authorize saml saml2") ||
             str_in_list(str_take_until(&host, '.'), "login signin sso auth idp")));
}

bool final_url_is_error_page(const struct url *url)
{
    return str_in_list(name_of(url), error_names);
}

bool final_url_speaks_of_sign_in(const struct url *url)
{
    return final_url_is_sign_in(url) || has_segment(url, sign_in_names);
}

/* Whether a path has a number, and not as a part of a longer one. */
static bool has_number(struct str path, const char *number)
{
    while (path.size) {
        size_t digits = str_span(path, "0123456789");
        if (str_is(str_skip(str_head(path, digits), str_span(path, "0")), number))
            return true;
        path = str_skip(path, digits + 1);
    }
    return false;
}

bool final_url_speaks_of_errors(const struct url *url)
{
    return has_segment(url, error_names) || has_number(url->path, "404") ||
           str_find_nocase(url->path, "not-found") < url->path.size ||
           str_find_nocase(url->path, "notfound") < url->path.size;
}

bool final_url_is_version(struct str segment)
{
    if (str_in_list(segment, "latest stable dev devel current nightly master main trunk"))
        return true;
    if (str_take_prefix(&segment, "v"))
        return ascii_is_digit(str_at(segment, 0));
    struct str major = str_take_until(&segment, '.');
    return str_is_digits(major) &&
           (segment.size ? ascii_is_digit(segment.data[0]) || segment.data[0] == 'x'
                         : major.size <= 2);
}

static struct str bare_host(struct str host)
{
    str_take_suffix(&host, ".");
    struct str rest = host;
    str_take_prefix(&rest, "www.");
    str_take_prefix(&rest, "docs.");
    return str_contains(rest, ".") ? rest : host;
}

/* Any other name may have been bought, or be another customer's on a shared domain. */
static bool has_same_owner(const struct url *from, const struct url *to)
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

static bool has_same_segment(struct str path, struct str segment)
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
        /* A default branch that has been renamed is still the same edition. */
        if ((final_url_is_version(segment) || is_language(segment)) &&
            !str_in_list(segment, "master main trunk") && !has_same_segment(other, segment))
            return true;
    }
    return false;
}

static bool is_folder(const struct url *url)
{
    return str_last(url->path) == '/' || str_starts(path_name(url->path), "index.");
}

/* A page may be renamed. But sites also send the readers of a page that is gone to some list. */
static bool is_same_page(const struct url *from, const struct url *to)
{
    struct str old = final_url_bare_path(from->path), new = final_url_bare_path(to->path);
    if (names_other_edition(old, new) || names_other_edition(new, old))
        return false;
    if (!str_equal(from->query, to->query) && (from->query.size || str_contains(to->query, "=")))
        return false;
    if (str_equal_nocase(path_name(old), path_name(new)))
        return true;
    return old.size && str_count(new, '/') >= str_count(old, '/') &&
           (is_folder(from) || !is_folder(to)) &&
           !str_in_list(path_name(new), "archive archives blog contents docs documentation error "
                                        "help home news overview products search support welcome");
}

enum move move_judge(const struct url *from, const struct url *to)
{
    if ((final_url_is_front_page(to) && final_url_bare_path(from->path).size) ||
        (final_url_is_sign_in(to) && !final_url_speaks_of_sign_in(from)) ||
        (final_url_is_error_page(to) && !final_url_speaks_of_errors(from)))
        return MOVE_USELESS;
    bool loses_tls = from->scheme == URL_HTTPS && to->scheme == URL_HTTP;
    return !loses_tls && has_same_owner(from, to) && is_same_page(from, to) ? MOVE_CERTAIN
                                                                            : MOVE_DOUBTFUL;
}
