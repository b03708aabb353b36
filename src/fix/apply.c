#include "fix/apply.h"

#include "base/charset.h"
#include "base/file.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "base/utf8.h"

static void add_unit(struct buffer *out, uint32_t unit, bool is_big_endian)
{
    buffer_add_char(out, (char)(is_big_endian ? unit >> 8 : unit & 0xFF));
    buffer_add_char(out, (char)(is_big_endian ? unit & 0xFF : unit >> 8));
}

/* `charset` is from charset_take_bom(). */
static void add_encoded(struct buffer *out, struct str text, const char *charset)
{
    if (!str_starts(str_from(charset), "UTF-16")) {
        buffer_add(out, text);
        return;
    }
    bool is_big_endian = strcmp(charset, CHARSET_UTF_16_BE) == 0;
    while (text.size) {
        uint32_t code = utf8_take(&text);
        if (code > 0xFFFF)
            add_unit(out, 0xD800 + ((code - 0x10000) >> 10), is_big_endian);
        add_unit(out, code > 0xFFFF ? 0xDC00 + (code & 0x3FF) : code, is_big_endian);
    }
}

/* The file's old or new bytes, made from its lines. */
static struct buffer encode(const struct edited_file *file, bool wants_new)
{
    struct buffer out = {0};
    struct str rest = file->old_bytes;
    const char *charset = charset_take_bom(&rest);
    buffer_add(&out, str_head(file->old_bytes, file->old_bytes.size - rest.size));
    ARRAY_EACH (line, &file->lines)
        add_encoded(&out, wants_new ? line->new : line->old, charset);
    return out;
}

/* Makes a file's edits, or takes them back. Gives NULL, or why the file was not written. */
static const char *write_file(const struct edited_file *file, bool takes_back)
{
    struct buffer old = encode(file, false), new = encode(file, true);
    const char *problem = "it is not valid UTF-16, so bytes would be lost";
    if (str_equal(buffer_str(&old), file->old_bytes)) {
        int error = file_replace(file->real_path.data, buffer_str(takes_back ? &new : &old),
                                 buffer_str(takes_back ? &old : &new));
        problem = error ? file_error(error) : NULL;
    }
    buffer_free(&old);
    buffer_free(&new);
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
    for (size_t index = 0; index < edits->files.count;) {
        const struct edited_file *first = &edits->files.items[index],
                                 *end = edits_group_end(edits, first);
        bool is_written = write_group(first, end);
        for (const struct edited_file *file = first; file < end; file++, index++) {
            links += is_written ? file->link_count : 0;
            files += is_written;
        }
    }
    struct buffer note = {0};
    buffer_add_count(&note, links, "link");
    buffer_add_text(&note, " in ");
    buffer_add_count(&note, files, "file");
    if (!quiet)
        log_note("fixed %.*s%s", STR_ARG(buffer_str(&note)),
                 files ? "; the report is of the sources as they were, so check again" : "");
    buffer_free(&note);
    return files == edits->files.count;
}
