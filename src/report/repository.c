/* The web address of a source file at its code host. */
#include "report/report.h"

#include "base/git.h"
#include "base/path.h"
#include "base/percent.h"

/* The queries turn off the rendering of Markdown and reStructuredText, which has no lines. */
static const struct layout {
    const char *host_start, *view, *query;
} layouts[] = {
    {"github.", "blob", "?plain=1"},
    {"gitlab.", "-/blob", "?plain=1"},
    {"codeberg.org", "src/commit", "?display=source"},
};

struct repository {
    struct str prefix; /* of the pages of its files; empty if that is not known */
    const char *query;
    struct table changed; /* since the commit */
};

static struct str ask_word(struct arena *arena, struct str top, const char *const *arguments)
{
    struct buffer output = {0};
    const char *problem = git_ask(arena, top.data, arguments, &output);
    struct str word = str_trim(buffer_finish(&output, arena));
    return problem ? STR("") : word;
}

/* A remote is a URL, or "git@host:owner/name.git". Only the port of https is the web server's. */
static bool parse_remote(struct arena *arena, struct str remote, struct url *url)
{
    bool is_ssh = str_take_prefix(&remote, "ssh://");
    if (!is_ssh && !str_contains(remote, "://")) {
        struct str host = str_take_until(&remote, ':');
        str_take_prefix(&remote, "/");
        remote = arena_format(arena, "%.*s/%.*s", STR_ARG(host), STR_ARG(remote));
        is_ssh = true;
    }
    if (!url_parse_web(arena, is_ssh ? arena_concat(arena, STR("https://"), remote) : remote, url))
        return false;
    str_take_suffix(&url->path, "/");
    str_take_suffix(&url->path, ".git");
    *url = (struct url){url->scheme, is_ssh ? 0 : url->port, .host = url->host, .path = url->path};
    return true;
}

static struct repository *read_repository(struct arena *arena, struct str top)
{
    static const char *const
        origin[] = {"config", "--get", "remote.origin.url", NULL},
        *const head[] = {"rev-parse", "--verify", "HEAD", NULL},
        *const changes[] = {"--no-optional-locks", "diff", "--name-only", "-z", "HEAD", "--", NULL};
    struct repository *found = arena_keep(arena, (struct repository){.changed.arena = arena});
    struct url url;
    if (!parse_remote(arena, ask_word(arena, top, origin), &url))
        return found;
    for (const struct layout *each = layouts; each < layouts + COUNT_OF(layouts); each++) {
        if (!str_starts(url.host, each->host_start) || git_list(&found->changed, top, changes))
            continue;
        found->prefix = arena_format(arena, "%s/%s/%.*s", url_text(arena, &url).data, each->view,
                                     STR_ARG(ask_word(arena, top, head)));
        found->query = each->query;
    }
    return found;
}

struct str report_source_page(struct report *report, struct str path)
{
    struct arena *arena = &report->lasting;
    struct str *page = table_obtain(&report->source_pages, path, arena, struct str);
    if (page->data)
        return *page;
    *page = STR("");
    path = path_real(arena, arena_copy(arena, path).data);
    const struct checkout *checkout = git_checkout_of(&report->checkouts, path);
    if (!checkout || !git_lists(checkout, &checkout->tracked, path))
        return *page;
    struct table_entry *entry = table_enter(&report->repositories, checkout->top, arena);
    const struct repository *repository = entry->value =
        entry->value ? entry->value : read_repository(arena, checkout->top);
    struct str inside =
        percent_encode(arena, str_skip(path, checkout->top.size), PERCENT_FILE_NAME);
    if (repository->prefix.size && !git_lists(checkout, &repository->changed, path))
        *page = arena_format(arena, "%s%.*s%s", repository->prefix.data, STR_ARG(inside),
                             repository->query);
    return *page;
}
