#include "check/code_host.h"

#include "net/hosts.h"

bool code_host_is_known(const struct url *url)
{
    return host_has(url->host, HOST_HAS_CODE);
}

/* What follows "/owner/repository/", or GitLab's "/-/". */
static struct str action_of(const struct url *url)
{
    struct str path = url->path;
    if (str_contains(path, "/-/"))
        return str_skip(path, str_find(path, "/-/") + 3);
    for (int i = 0; i < 3; i++)
        str_take_until(&path, '/');
    return path;
}

bool code_host_is_edit_link(const struct url *url)
{
    /* GitLab is known by its paths too, wherever it runs. */
    const char *forms =
        hosts_find(str_contains(url->path, "/-/") ? STR("gitlab.com") : url->host)->forms;
    for (struct str rest = str_from(forms); rest.size;) {
        struct str form = str_take_word(&rest), action = action_of(url);
        if (str_has_prefix(action, form) &&
            (action.size == form.size || action.data[form.size] == '/'))
            return true;
    }
    return forms && str_contains(url->query, "mode=edit"); /* Bitbucket's */
}

bool code_host_leaves_wiki_page(const struct url *from, const struct url *to)
{
    struct str old = action_of(from), new = action_of(to);
    str_take_suffix(&new, "/");
    return code_host_is_known(from) && str_equal(from->host, to->host) &&
           str_take_prefix(&old, "wiki/") && old.size && !str_is_nocase(old, "home") &&
           (!new.size || str_is(new, "wiki"));
}

static bool is_line_range(struct str fragment)
{
    return str_starts(fragment, "L") && ascii_is_digit(str_at(fragment, 1)) &&
           str_span(fragment, "0123456789LC-") == fragment.size;
}

bool code_host_owns_fragment(const struct url *url, struct str fragment)
{
    struct str action = action_of(url);
    /* A self-hosted one is known by its paths, and then only the unmistakable fragments count. */
    if (!code_host_is_known(url))
        return str_in_list(str_take_until(&action, '/'),
                           "blob blame src issues pull pulls merge_requests") &&
               (is_line_range(fragment) || str_starts(fragment, "issuecomment-") ||
                str_starts(fragment, "note_"));
    struct str prefixes =
        STR("issuecomment- issue- discussion_r discussioncomment- pullrequestreview- "
            "commitcomment- gistcomment- event- diff- note_ lines- comment- ref- step: file-");
    while (prefixes.size)
        if (str_has_prefix(fragment, str_take_word(&prefixes)))
            return true;
    return is_line_range(fragment) || str_is(fragment, "readme") ||
           str_ends(fragment, "-ov-file") ||
           (str_take_prefix(&fragment, "r") && str_is_digits(fragment));
}

/* What follows "blob/", "tree/" or "raw/", up to the next slash; or "". */
static struct str revision_of(const struct url *url)
{
    struct str action = action_of(url);
    bool has_revision =
        code_host_is_known(url) && str_in_list(str_take_until(&action, '/'), "blob tree raw");
    return has_revision ? str_take_until(&action, '/') : STR("");
}

struct str code_host_on_default_branch(struct arena *arena, const struct url *url)
{
    struct str revision = revision_of(url);
    if (!revision.size)
        return revision;
    return arena_format(arena, "%.*sHEAD%.*s", STR_ARG(str_between(url->path.data, revision.data)),
                        STR_ARG(str_between(str_end(revision), str_end(url->path))));
}

struct str code_host_raw_url(struct arena *arena, const struct url *url)
{
    struct str rest = action_of(url), front = str_head(url->path, url->path.size - rest.size);
    if (!code_host_is_known(url) || !str_in_list(str_take_until(&rest, '/'), "blob src"))
        return STR("");
    struct url raw = {url->scheme, url->port, .host = url->host,
                      .path = arena_format(arena, "%.*sraw/%.*s", STR_ARG(front), STR_ARG(rest))};
    return url_text(arena, &raw);
}

bool code_host_names_branch(const struct url *url)
{
    enum {
        COMMIT_SIZE = 40
    };
    return revision_of(url).size && revision_of(url).size < COMMIT_SIZE;
}
