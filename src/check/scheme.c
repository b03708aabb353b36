#include "check/scheme.h"

#include "base/percent.h"

static const struct fault mistyped_scheme = {KIND_BAD_URL, 0, "the scheme is mistyped"};
static const struct fault no_mail_address = {KIND_BAD_URL, 0,
                                             "what follows mailto: is no mail address"};
static const struct fault host_as_scheme = {
    KIND_BAD_URL, 0, "without http:// in front, a browser takes the host for a scheme"};
static const struct fault drive_letter = {KIND_BAD_URL, 0,
                                          "a path on a drive works only on its author's machine"};

struct str scheme_meant(struct str scheme)
{
    if (str_distance(scheme, STR("mailto"), 1) <= 1)
        return STR("mailto");
    if (str_in_list(scheme, "httphttp httphttps httpshttp httpshttps"))
        return str_ends(scheme, "s") ? STR("https") : STR("http");
    bool is_near_http = str_distance(scheme, STR("http"), 1) <= 1;
    if (is_near_http && !str_contains(scheme, "s"))
        return STR("http");
    return is_near_http || str_distance(scheme, STR("https"), 1) <= 1 ? STR("https") : STR("");
}

static bool is_mistyped(struct str scheme, struct str rest)
{
    struct str meant = scheme_meant(scheme);
    if (str_is(meant, "mailto"))
        return str_contains(rest, "@");
    return meant.size && str_starts(rest, "/") && !str_in_list(scheme, "shttp httpu");
}

/* "mailto:?subject=..." leaves the address to the reader. */
static bool lacks_mail_address(struct arena *arena, struct str rest)
{
    struct str to = str_trim(percent_decode(arena, str_take_until(&rest, '?')));
    return to.size && (!str_contains(to, "@") || str_starts(to, "//") || str_ends(to, "@") ||
                       str_starts_nocase(to, "mailto:"));
}

static const struct fault *find_fault(struct arena *arena, struct str url)
{
    struct str rest = url, scheme = arena_lower(arena, str_take_until(&rest, ':'));
    if (str_is(scheme, "mailto"))
        return lacks_mail_address(arena, rest) ? &no_mail_address : NULL;
    if (scheme.size == 1 && ascii_is_one_of(str_at(rest, 0), "/\\") && str_at(rest, 1) != '/')
        return &drive_letter;
    if ((str_is(scheme, "localhost") || str_contains(scheme, ".")) &&
        str_is_digits(str_head(rest, str_find_any(rest, "/?#"))))
        return &host_as_scheme;
    return is_mistyped(scheme, rest) ? &mistyped_scheme : NULL;
}

void scheme_judge(struct arena *arena, struct str url, struct verdict *verdict)
{
    const struct fault *fault = find_fault(arena, url);
    if (fault)
        verdict_break(verdict, fault);
    else
        verdict_skip(verdict, SKIP_SCHEME);
}
