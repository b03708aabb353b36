#include "fix/edits.h"

#include "base/charset.h"
#include "base/file.h"
#include "base/interrupt.h"

/* Makes a file's edits, or takes them back. Gives NULL, or why the file was not written. */
static const char *write_file(const struct planned_file *file, bool takes_back)
{
    SCOPED(arena) arena = {0};
    SCOPED(buffer) text = {0};
    ARRAY_EACH (line, &file->result.lines)
        buffer_add(&text, line->new);
    struct str old = file->source->bytes, new = charset_save_like(&arena, buffer_str(&text), old);
    if (!str_equal(charset_save_like(&arena, file->source->text, old), old))
        return "it is not valid UTF-16, so bytes would be lost";
    int error = file_replace(file->real_path.data, takes_back ? new : old, takes_back ? old : new);
    return error ? file_error(error) : NULL;
}

/* Writes all the files of a group, or none. */
static bool write_group(const file_group *group)
{
    size_t done = 0;
    const char *problem = interrupt_requested() ? "interrupted" : NULL;
    while (!problem && done < group->count && !(problem = write_file(group->items[done], false)))
        done++;
    if (!problem)
        return true;
    log_error("cannot fix %s%s: %s", group->items[done]->path.data,
              group->count > 1 ? ", nor the files that must change with it" : "", problem);
    while (done--)
        if ((problem = write_file(group->items[done], true)))
            log_error("cannot take back the edits of %s: %s", group->items[done]->path.data,
                      problem);
    return false;
}

bool apply_edits(const struct edits *edits, bool quiet)
{
    size_t links = 0, files = 0;
    bool has_products = false, is_complete = true;
    TABLE_EACH (entry, &edits->groups) {
        const file_group *group = entry->value;
        platform_hold_signals(true);
        bool is_written = write_group(group);
        platform_hold_signals(false);
        is_complete &= is_written;
        for (size_t i = 0; is_written && i < group->count; i++, files++) {
            links += group->items[i]->result.link_count;
            has_products |= group->items[i]->has_products;
            if (!quiet)
                log_note("edited %s", group->items[i]->path.data);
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
    return is_complete;
}
