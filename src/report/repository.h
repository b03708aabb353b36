/* The web address of a source file at its code host. For the main thread. */
#ifndef REPORT_REPOSITORY_H
#define REPORT_REPOSITORY_H

#include "base/table.h"

/* Give each table the same arena. */
struct repositories {
    struct table checkouts; /* for git_checkout_of() */
    struct table by_top, by_path;
};

/* The page that shows a file's text at the commit that is checked out, to which "#L12" can be
 * added. It is "" unless the remote "origin" is a known host's and the file is as committed. */
struct str repository_page_of(struct repositories *known, struct str path);

#endif
