#include "fix/apply.h"

#include "base/charset.h"
#include "base/file.h"
#include "base/interrupt.h"
#include "base/log.h"

/* The file's old or new bytes, made from its lines. */
static struct str encode(struct arena *arena, const struct edited_file *file, bool wants_new)
{
    struct buffer text = {0};
    ARRAY_EACH (line, &file->lines)
        buffer_add(&text, wants_new ? line->new : line->old);
    return charset_save_like(arena, buffer_finish(&text, arena), file->old_bytes);
}

/* Makes a file's edits, or takes them back. Gives NULL, or why the file was not written. */
static const char *write_file(const struct edited_file *file, bool takes_back)
{
    SCOPED(arena) arena = {0};
    struct str old = encode(&arena, file, false), new = encode(&arena, file, true);
    const char *problem = "it is not valid UTF-16, so bytes would be lost";
    if (str_equal(old, file->old_bytes)) {
        int error =
            file_replace(file->real_path.data, takes_back ? new : old, takes_back ? old : new);
        problem = error ? file_error(error) : NULL;
    }
    return problem;
}

/* Writes all the files of a group, or none. */
static bool write_group(const struct edited_file *first, const struct edited_file *end)
{
    const struct edited_file *file = first;
    const char *problem = interrupt_requested() ? "interrupted" : NULL;
    while (!problem && file < end && !(problem = write_file(file, false)))
        file++;
    if (!problem)
        return true;
    log_error("cannot fix %s%s: %s", file->path.data,
              end > first + 1 ? ", nor the files that must change with it" : "", problem);
    while (file > first)
        if ((problem = write_file(--file, true)))
            log_error("cannot take back the edits of %s: %s", file->path.data, problem);
    return false;
}

bool apply_edits(const struct edits *edits, bool quiet)
{
    size_t links = 0, files = 0;
    bool has_products = false;
    for (size_t index = 0; index < edits->files.count;) {
        const struct edited_file *first = &edits->files.items[index],
                                 *end = edits_group_end(edits, first);
        platform_hold_signals(true);
        bool is_written = write_group(first, end);
        platform_hold_signals(false);
        for (const struct edited_file *file = first; file < end; file++, index++) {
            links += is_written ? file->link_count : 0;
            files += is_written;
            if (is_written && !quiet)
                log_note("edited %s", file->path.data);
            has_products |= is_written && file->has_products;
        }
    }
    SCOPED(buffer) note = {0};
    buffer_add_count(&note, links, "link");
    buffer_add_text(&note, " in ");
    buffer_add_count(&note, files, "file");
    if (!quiet)
        log_note(
            "fixed %.*s%s%s", STR_ARG(buffer_str(&note)),
            has_products
                ? "; make the .pot and .mo files that git tracks anew, since their catalogs changed"
                : "",
            files ? "; the report is of the sources as they were, so check again" : "");
    return files == edits->files.count;
}
