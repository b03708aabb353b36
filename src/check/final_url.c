#include "check/final_url.h"

#include "base/path.h"
#include "net/hosts.h"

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

bool final_url_is_sign_in(const struct url *url)
{
    struct str host = url->host;
    if (host_has(host, HOST_SIGNS_IN) ||
        (str_is(host, "www.linkedin.com") && str_starts(url->path, "/authwall")))
        return true;
    /* The query says where to go afterwards. */
    return str_in_list(path_name(final_url_bare_path(url->path)), sign_in_names) ||
           (url->query.size &&
            (has_segment(url, sign_in_names) || has_segment(url, "authorize saml saml2") ||
             str_in_list(str_take_until(&host, '.'), "login signin sso auth idp")));
}

bool final_url_is_error_page(const struct url *url)
{
    return str_in_list(path_name(final_url_bare_path(url->path)), error_names);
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
