#include "net/challenge.h"

#include "base/memory.h"

bool challenge_in_header(struct str name, struct str value)
{
    return str_in_list(name, "cf-mitigated x-amzn-waf-action x-vercel-mitigated") &&
           str_in_list(value, "challenge captcha");
}

/* Markers include the markup around them, which a page that only writes about them has escaped.
 * Cloudflare's "challenge-platform" script is no marker: it is added to ordinary pages too. */
bool challenge_in_page(struct str html)
{
    static const char *const markers[] = {
        "<title>Just a moment...</title>",
        "<title>Attention Required! | Cloudflare</title>",
        "<title>Client Challenge</title>",
        "<title>DDoS-Guard</title>",
        "<title>Vercel Security Checkpoint</title>",
        "<title>Pardon Our Interruption</title>",
        "<title>Checking your browser...",
        "<title>Checking your browser before",
        "<script id=\"anubis_challenge\"",
        "<div id=\"px-captcha\"",
        "<form id=\"challenge-form\"",
        "(function(){window._cf_chl_opt",
        "<script>window._cf_chl_opt",
        "src=\"https://ct.captcha-delivery.com/",
    };
    html = str_head(html, 64 * 1024);
    for (size_t i = 0; i < COUNT_OF(markers); i++)
        if (str_contains(html, markers[i]))
            return true;
    return false;
}
