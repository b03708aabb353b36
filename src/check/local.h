/* Judges a route that stands in the files, or at something that is no place at all. */
#ifndef CHECK_LOCAL_H
#define CHECK_LOCAL_H

#include "check/checker.h"
#include "check/route.h"
#include "check/verdict.h"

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

/* What the host's redirect rules make of a route that stands in the checked tree. */

/* True if a rule sends the reader on to `next`. Otherwise the verdict is given, or is still
 * LINK_GOOD because no rule applies. */
bool hosted_visit(struct route *route, struct next_hop *next);

/* Whether the host itself serves a target, as Read the Docs does /_/downloads/. */
bool hosted_is_hosts_own(const struct site *site, const struct target *target);

/* Browsers refuse to load a script, a style sheet or a frame over http into an https page. */

/* Whether the kind is on, and the site is known to be served over https. */
bool insecure_is_sought(const struct checker *checker);

/* Changes the verdict on such a link, unless it is still open or has found something worse. */
void insecure_judge(const struct checker *checker, const struct target *target, enum ref_role role,
                    struct verdict *verdict);

/* Links with a scheme other than http, https and file. Most are for another program, and are
 * skipped. A few can only be slips of the pen. */

void scheme_judge(struct arena *arena, struct str url, struct verdict *verdict);
/* "http", "https" or "mailto" for a scheme in lower case that is that one, or a slip away; or "".
 */
struct str scheme_meant(struct str scheme);

#endif
