#include "check/landing.h"

#include "base/path.h"
#include "check/known_hosts.h"

static const char sign_in_names[] =
    "login log-in log_in logon signin sign-in sign_in signon sso wp-login servicelogin";
static const char error_names[] = "404 410 error404 error-404 404-error 404-page 404-not-found "
                                  "notfound not-found not_found pagenotfound page-not-found";

struct str landing_bare_path(struct str path)
{
    if (str_in_list(path_extension(path), ".html .htm .xhtml .shtml .php .asp .aspx .jsp"))
        path = path_stem(path);
    str_take_suffix(&path, "/index");
    str_take_suffix(&path, "/");
    return path;
}

static bool has_segment(const struct url *url, const char *names)
{
    for (struct str rest = landing_bare_path(url->path); rest.size;)
        if (str_in_list(str_take_until(&rest, '/'), names))
            return true;
    return false;
}

static struct str name_of(const struct url *url)
{
    return path_name(landing_bare_path(url->path));
}

bool landing_is_front_page(const struct url *url)
{
    return !url->query.size && !landing_bare_path(url->path).size;
}

bool landing_is_sign_in(const struct url *url)
{
    struct str host = url->host;
    /* The query says where to go afterwards. */
    return known_host_signs_in(url) || str_in_list(name_of(url), sign_in_names) ||
           (url->query.size &&
            (has_segment(url, sign_in_names) || has_segment(url, "authorize saml saml2") ||
             str_in_list(str_take_until(&host, '.'), "login signin sso auth idp")));
}

bool landing_is_error_page(const struct url *url)
{
    return str_in_list(name_of(url), error_names);
}

bool landing_speaks_of_sign_in(const struct url *url)
{
    return landing_is_sign_in(url) || has_segment(url, sign_in_names);
}

/* Whether a path has a number, and not as a part of a longer one. */
static bool has_number(struct str path, const char *number)
{
    while (path.size) {
        size_t digits = 0;
        while (ascii_is_digit(str_at(path, digits)))
            digits++;
        struct str found = str_head(path, digits);
        while (str_take_prefix(&found, "0"))
            continue;
        if (str_is(found, number))
            return true;
        path = str_skip(path, digits + 1);
    }
    return false;
}

bool landing_speaks_of_errors(const struct url *url)
{
    return has_segment(url, error_names) || has_number(url->path, "404") ||
           str_find_nocase(url->path, "not-found") < url->path.size ||
           str_find_nocase(url->path, "notfound") < url->path.size;
}

bool landing_is_version(struct str segment)
{
    if (str_in_list(segment, "latest stable dev devel current nightly"))
        return true;
    if (str_take_prefix(&segment, "v"))
        return ascii_is_digit(str_at(segment, 0));
    struct str major = str_take_until(&segment, '.');
    return str_is_digits(major) &&
           (segment.size ? ascii_is_digit(segment.data[0]) || segment.data[0] == 'x'
                         : major.size <= 2);
}
