/* What is known of GitHub, GitLab and their like, also when they are self-hosted. */
#ifndef CHECK_CODE_HOST_H
#define CHECK_CODE_HOST_H

#include "base/url.h"

bool code_host_is_known(const struct url *url);
/* An "edit this page" or "new issue" link, which needs a login or a file that is not merged yet. */
bool code_host_is_edit_link(const struct url *url);
/* Whether a redirect leads from a wiki's page to the front page of the wiki or its repository. */
bool code_host_leaves_wiki_page(const struct url *from, const struct url *to);
/* A fragment such as L10-L20 or issuecomment-1, which the host's scripts act on. */
bool code_host_owns_fragment(const struct url *url, struct str fragment);
/* The path of the same file or folder on the branch HEAD, which these hosts take for the default
 * one; or "" if the URL names no branch. */
struct str code_host_on_default_branch(struct arena *arena, const struct url *url);
/* For the page that shows a file, the address of the file itself; or "". */
struct str code_host_raw_url(struct arena *arena, const struct url *url);
/* Whether a URL shows a file or folder on a branch or tag, as opposed to at a commit. */
bool code_host_names_branch(const struct url *url);

#endif
