/* Recognises a page that is only a notice in place of the real one. */
#ifndef NET_NOTICE_H
#define NET_NOTICE_H

#include "base/str.h"

enum notice {
    NOTICE_NONE,
    NOTICE_NOT_FOUND, /* its title says so, and it has little text */
    NOTICE_SIGN_IN,   /* its title says so, and it asks for a password */
};

/* For a page that comes with status 200. */
enum notice notice_in_page(struct str html);

#endif
