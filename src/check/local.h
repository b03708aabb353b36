/* The verdicts that need no network: on a route that stands in the files, at one of the host's
 * rules, or at a URL that cannot be followed. */
#ifndef CHECK_LOCAL_H
#define CHECK_LOCAL_H

#include "check/route.h"

/* The two faults of an unreadable page or folder. The detail is the reason. */
extern const struct fault fault_unreadable_page, fault_unreadable_folder;
/* No such file, but there is one with .html added, which most hosts would serve. */
extern const struct fault fault_needs_host;
/* No such file for a web server, though the folder lists its name. */
extern const struct fault fault_dead_symlink;
/* No such file, but there is one with .gz added, as packaging tools leave it. */
extern const struct fault fault_compressed;

/* True if the reader is sent on to `next`. Otherwise the verdict is given. */
bool local_visit(struct route *route, struct next_hop *next);

/* Fragments are not checked in SVG files, except by this: for a link of such a file to itself. */
void local_judge_in_graphic(const struct node *file, struct arena *arena, struct verdict *verdict);

/* Whether the host itself serves a target, as Read the Docs does /_/downloads/. */
bool hosted_is_hosts_own(const struct site *site, const struct target *target);

/* Whether insecure-asset is on, and the site is known to be served over https. */
bool insecure_is_sought(const struct checker *checker);

/* Changes the verdict on an http script, style sheet or frame, unless it is still open or has found
 * something worse. */
void insecure_judge(const struct checker *checker, const struct target *target, enum ref_role role,
                    struct verdict *verdict);

/* "http", "https" or "mailto" for a scheme in lower case that is that one, or a slip away; or "".
 */
struct str scheme_meant(struct str scheme);

#endif
