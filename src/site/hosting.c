#include "site/host_rules.h"

/* The rules are those of parseRedirects.ts in cloudflare/workers-sdk, of @netlify/redirect-parser
 * and netlify-redirector, and of internal/redirects in gitlab-pages with its default limits. */
static const struct hosting hostings[] = {
    {.name = "static"},
    {.name = "github", .traits = HOSTING_ADDS_HTML | HOSTING_HAS_404},
    {.name = "gitlab",
     .traits = HOSTING_ADDS_HTML | HOSTING_DROPS_SLASH | HOSTING_PREFERS_FOLDER | HOSTING_HAS_404 |
               RULES_IGNORE_SLASH | RULES_MAY_NAME_HOST | RULES_MAY_HAVE_PREFIX | RULES_NEED_SLASH |
               RULES_FAIL_TOGETHER,
     .statuses = "301 302 200",
     .placeholders = PLACEHOLDER_LETTERS,
     .most_rules = 1000,
     .largest_file = 65536,
     .most_slashes = 25},
    {.name = "netlify",
     .traits = HOSTING_ADDS_HTML | HOSTING_DROPS_SLASH | HOSTING_HAS_404 | RULES_MAY_FORCE |
               RULES_IGNORE_SLASH | RULES_MAY_NAME_HOST | RULES_MAY_HAVE_CONDITIONS |
               RULES_MAY_PROXY | RULES_MAY_HAVE_ANY_STATUS | RULES_SPLAT_IS_LAST,
     .statuses = "301",
     .placeholders = PLACEHOLDER_SEGMENT},
    {.name = "cloudflare",
     .traits = HOSTING_ADDS_HTML | HOSTING_DROPS_SLASH | HOSTING_DROPS_HTML | HOSTING_HAS_404 |
               HOSTING_HAS_NESTED_404 | RULES_BEFORE_FILES | RULES_NEED_HTTPS | RULES_MUST_DIFFER,
     .statuses = "302 301 303 307 308 200",
     .placeholders = PLACEHOLDER_ANYWHERE,
     .most_rules = 2000,
     .most_dynamic_rules = 100,
     .longest_rule = 2000},
    {.name = "readthedocs", .traits = HOSTING_HAS_404 | HOSTING_HAS_VERSIONS},
};

const struct hosting *hosting_find(struct str name)
{
    for (size_t i = 0; i < COUNT_OF(hostings); i++)
        if (str_is(name, hostings[i].name))
            return &hostings[i];
    return NULL;
}
