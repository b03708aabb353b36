/* Shows the edits of the sources as a diff that git can apply in the working folder. */
#ifndef FIX_PATCH_H
#define FIX_PATCH_H

#include "base/buffer.h"
#include "fix/edits.h"

void patch_write(const struct edits *edits, const struct source_settings *settings,
                 struct buffer *out);

#endif
