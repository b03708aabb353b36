/* A checkout without Git LFS has a short text in place of each large file. */
#ifndef SITE_LFS_H
#define SITE_LFS_H

#include "base/str.h"

enum {
    LFS_POINTER_LIMIT = 1024 /* a pointer is smaller */
};

/* Whether a file's first bytes are such a pointer, by the Git LFS specification. */
static inline bool lfs_is_pointer(struct str head)
{
    return head.size < LFS_POINTER_LIMIT &&
           str_starts(head, "version https://git-lfs.github.com/spec/v1") &&
           str_contains(head, "\noid sha256:") && str_contains(head, "\nsize ");
}

#endif
