#include "net/hosts.h"

#include "base/url.h"

/* The first row that matches counts. "Observed" marks what a host does not document. */
static const struct host hosts[] = {
    /* docs.github.com, "Editing files" and "Creating an issue". Its limit on pages is observed. */
    {"github.com gist.github.com", HOST_HAS_CODE | HOST_LIMITS_RATE | HOST_LIMITS_WITH_404,
     .forms = "edit new issues/new discussions/new"},
    /* docs.github.com, "What is GitHub Pages?"; docs.gitlab.com, "GitLab Pages default domain names
     * and URLs". */
    {".github.io .gitlab.io", .traits = HOST_HAS_PROJECT_SITES},
    /* GitHub Enterprise Server is usually named github.COMPANY.com. GitHub's blog is no such
     * host. */
    {".github.blog", .traits = 0},
    {"github.", HOST_HAS_CODE, .forms = "edit new issues/new discussions/new"},
    /* GitLab's config/routes/repository.rb and project.rb. */
    {"gitlab. salsa.debian.org invent.kde.org", HOST_HAS_CODE,
     .forms = "edit new issues/new merge_requests/new"},
    /* Gitea's routers/web/web.go. Codeberg runs its fork, Forgejo. */
    {"gitea. codeberg.org", HOST_HAS_CODE, .forms = "_edit _new issues/new"},
    /* Observed. */
    {"bitbucket.org gitee.com git.sr.ht", HOST_HAS_CODE, .forms = "edit new issues/new"},
    /* Read the Docs' docs/user/automated-access.rst, and readthedocs/proxito/middleware.py for the
     * header. The challenge is observed. */
    {".readthedocs.io .readthedocs.org .readthedocs.build .readthedocs-hosted.com .rtfd.io",
     HOST_LIMITS_RATE | HOST_LIMITS_WITH_CHALLENGE, .rate = 4, .header = "x-rtd-domain"},
    /* Observed. */
    {"accounts.google.com id.atlassian.com idmsa.apple.com login.live.com "
     "login.microsoftonline.com",
     .traits = HOST_SIGNS_IN},
    /* sansec.io/research/polyfill-supply-chain-attack */
    {".polyfill.io", .traits = HOST_WAS_SOLD},
};

/* A page's sign includes the markup around it, which a page that only writes about it has escaped.
 * Cloudflare's "challenge-platform" script is no sign: it is added to ordinary pages too. */
static const struct wall {
    enum wall_sign where;
    const char *sign;
} walls[] = {
    /* developers.cloudflare.com, "Detect a Challenge Page response". */
    {WALL_IN_HEADER_NAME, "cf-mitigated"},
    /* AWS WAF's API reference, "ChallengeAction" and "CaptchaAction". */
    {WALL_IN_HEADER_NAME, "x-amzn-waf-action"},
    /* F5 BIG-IP's default blocking response page. */
    {WALL_IN_PAGE, "<title>Request Rejected</title>"},
    /* The rest are observed. Cloudflare: */
    {WALL_IN_PAGE, "<title>Just a moment...</title>"},
    {WALL_IN_PAGE, "<title>Attention Required! | Cloudflare</title>"},
    {WALL_IN_PAGE, "<title>Checking your browser..."},
    {WALL_IN_PAGE, "<title>Checking your browser before"},
    {WALL_IN_PAGE, "<form id=\"challenge-form\""},
    {WALL_IN_PAGE, "(function(){window._cf_chl_opt"},
    {WALL_IN_PAGE, "<script>window._cf_chl_opt"},
    {WALL_IN_HEADER_NAME, "x-vercel-mitigated"},
    {WALL_IN_PAGE, "<title>Vercel Security Checkpoint</title>"},
    {WALL_IN_LOCATION, "/apology_objects/"},                  /* Akamai */
    {WALL_IN_PAGE, "<title>Client Challenge</title>"},        /* Fastly */
    {WALL_IN_PAGE, "<title>Pardon Our Interruption</title>"}, /* Imperva */
    {WALL_IN_PAGE, "<title>DDoS-Guard</title>"},
    {WALL_IN_PAGE, "<script id=\"anubis_challenge\""},
    {WALL_IN_PAGE, "<div id=\"px-captcha\""},                 /* PerimeterX */
    {WALL_IN_PAGE, "src=\"https://ct.captcha-delivery.com/"}, /* DataDome */
};

static bool matches(struct str name, struct str pattern)
{
    if (str_take_prefix(&pattern, "."))
        return host_is_within(name, pattern);
    return str_ends(pattern, ".") ? str_has_prefix(name, pattern) : str_equal(name, pattern);
}

const struct host *hosts_find(struct str name)
{
    static const struct host unknown;
    str_take_prefix(&name, "www.");
    for (size_t i = 0; i < COUNT_OF(hosts); i++)
        for (struct str rest = str_from(hosts[i].names); rest.size;)
            if (matches(name, str_take_until(&rest, ' ')))
                return &hosts[i];
    return &unknown;
}

const struct host *hosts_find_by_header(struct str name)
{
    for (size_t i = 0; i < COUNT_OF(hosts); i++)
        if (hosts[i].header && str_is_nocase(name, hosts[i].header))
            return &hosts[i];
    return NULL;
}

bool hosts_see_wall(enum wall_sign where, struct str text)
{
    text = str_head(text, 64 * 1024);
    for (const struct wall *wall = walls; wall < walls + COUNT_OF(walls); wall++)
        if (wall->where == where && (where == WALL_IN_HEADER_NAME ? str_is_nocase(text, wall->sign)
                                                                  : str_contains(text, wall->sign)))
            return true;
    return false;
}
