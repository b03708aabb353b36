#include "check/kind.h"

const struct kind_info kinds[KIND_COUNT] = {
    [KIND_MISSING_FILE] = {"missing-file", SEVERITY_ERROR, FOUND_IN_LINKS,
                           "No such file in the tree or a mapped folder", NULL},
    [KIND_MISSING_ANCHOR] = {"missing-anchor", SEVERITY_ERROR, FOUND_IN_LINKS,
                             "The page is there, but the id is not", NULL},
    [KIND_REDIRECT_LOOP] = {"redirect-loop", SEVERITY_ERROR, FOUND_IN_LINKS,
                            "Stubs or redirects that never end",
                            "Point one of the redirects at a real page."},
    [KIND_UNREADABLE_PAGE] = {"unreadable-page", SEVERITY_ERROR, FOUND_IN_LINKS,
                              "A page or folder that cannot be read",
                              "Make it readable, or leave it out with --exclude-page."},
    [KIND_OUTSIDE_TREE] = {"outside-tree", SEVERITY_WARNING, FOUND_IN_LINKS,
                           "A link that leaves the tree", NULL},
    [KIND_BAD_URL] = {"bad-url", SEVERITY_WARNING, FOUND_IN_LINKS,
                      "Not a URL that a reader can follow", NULL},
    [KIND_FRAGMENT_LOST] =
        {"fragment-lost", SEVERITY_WARNING, FOUND_IN_LINKS, "A stub that drops the link's fragment",
         "Link to the anchor's new page, or have the stub pass the fragment on."},
    [KIND_DEAD_URL] = {"dead-url", SEVERITY_ERROR, FOUND_ON_THE_WEB,
                       "An external URL that is definitely broken", NULL},
    [KIND_MISSING_REMOTE_ANCHOR] = {"missing-remote-anchor", SEVERITY_ERROR, FOUND_ON_THE_WEB,
                                    "An external page that lacks the id", NULL},
    [KIND_UNVERIFIED] = {"unverified", SEVERITY_WARNING, FOUND_ON_THE_WEB, "No answer either way",
                         NULL},
    [KIND_MOVED] = {"moved", SEVERITY_WARNING, FOUND_ON_THE_WEB,
                    "A permanent redirect, or one to a front page", NULL},
    [KIND_REMOVED_PAGE] = {"removed-page", SEVERITY_WARNING, FOUND_OTHERWISE,
                           "A page that the earlier build published",
                           "Keep the address alive with a redirect; --write-redirects writes one."},
    [KIND_REMOVED_ANCHOR] = {"removed-anchor", SEVERITY_WARNING, FOUND_OTHERWISE,
                             "An anchor that the earlier build published",
                             "Forward the old id with --write-redirects."},
    [KIND_STALE_INVENTORY] = {"stale-inventory", SEVERITY_WARNING, FOUND_OTHERWISE,
                              "objects.inv names what is not there", NULL},
    [KIND_MISSING_STYLE_ASSET] = {"missing-style-asset", SEVERITY_WARNING, FOUND_IN_LINKS,
                                  "A broken url() or @import in a style sheet", NULL},
    [KIND_STALE_PAGE] = {"stale-page", SEVERITY_OFF, FOUND_OTHERWISE,
                         "A page left by an earlier build", "Build from a clean folder."},
    [KIND_DUPLICATE_ID] = {"duplicate-id", SEVERITY_OFF, FOUND_IN_LINKS,
                           "A linked id that stands twice", NULL},
    [KIND_UNRESOLVED_XREF] = {"unresolved-xref", SEVERITY_WARNING, FOUND_OTHERWISE,
                              "A reference that Sphinx left unlinked", NULL},
    [KIND_NEEDS_NOJEKYLL] = {"needs-nojekyll", SEVERITY_OFF, FOUND_OTHERWISE,
                             "_static without .nojekyll",
                             "Put an empty file named .nojekyll at the root of the site."},
    [KIND_STALE_LINK] = {"stale-link", SEVERITY_WARNING, FOUND_OTHERWISE,
                         "A link to a page that a clean build will not make",
                         "Build from a clean folder, and mend the link."},
    [KIND_LINK_AS_TEXT] = {"link-as-text", SEVERITY_WARNING, FOUND_OTHERWISE,
                           "Link markup that reached the reader as text",
                           "Correct the markup in the source file or docstring."},
    [KIND_BROKEN_METADATA] = {"broken-metadata", SEVERITY_WARNING, FOUND_OTHERWISE,
                              "A dead preview image, sitemap entry, version or rule", NULL},
    [KIND_LFS_POINTER] = {"lfs-pointer", SEVERITY_WARNING, FOUND_IN_LINKS,
                          "A Git LFS pointer in place of a linked file",
                          "Run 'git lfs pull' before building."},
    [KIND_INSECURE_ASSET] = {"insecure-asset", SEVERITY_WARNING, FOUND_OTHERWISE,
                             "An asset over http on an https site, or a script from a sold domain",
                             "Load it over https from a host that you trust, or remove it."},
};

const char *const severity_names[SEVERITY_COUNT] = {
    [SEVERITY_OFF] = "off", [SEVERITY_WARNING] = "warning", [SEVERITY_ERROR] = "error"};

const char *const skip_names[SKIP_COUNT] = {
    [SKIP_OFFLINE] = "offline",         [SKIP_EXCLUDED] = "excluded",
    [SKIP_SCHEME] = "other-scheme",     [SKIP_EXAMPLE] = "example",
    [SKIP_PRIVATE] = "private",         [SKIP_CANONICAL] = "canonical",
    [SKIP_EDIT] = "edit-link",          [SKIP_NO_NETWORK] = "no-network",
    [SKIP_INTERRUPTED] = "interrupted", [SKIP_FORM] = "form",
    [SKIP_HOST_RULE] = "host-rule",     [SKIP_NO_SITE_URL] = "no-site-url",
    [SKIP_UNCHANGED] = "unchanged",     [SKIP_RELATIVE] = "relative",
};

bool kind_find(struct str name, enum kind *kind)
{
    for (*kind = 0; *kind < KIND_COUNT; ++*kind)
        if (str_is(name, kinds[*kind].name))
            return true;
    return false;
}

const char *const maker_names[MAKER_COUNT] = {
    [MAKER_VIEWCODE] = "viewcode",     [MAKER_EXHALE] = "exhale",   [MAKER_INDEX] = "index",
    [MAKER_MARKUP] = "markup",         [MAKER_DIAGRAM] = "diagram", [MAKER_MATH] = "math",
    [MAKER_SINGLEHTML] = "singlehtml", [MAKER_STUB] = "stub",       [MAKER_THEME] = "theme",
    [MAKER_LINKCODE] = "linkcode",     [MAKER_DOXYGEN] = "doxygen",
};

enum maker maker_find(struct str name)
{
    for (enum maker maker = MAKER_NONE + 1; maker < MAKER_COUNT; maker++)
        if (str_is(name, maker_names[maker]))
            return maker;
    return MAKER_NONE;
}
