#include "fix/edits.h"

#include "base/charset.h"
#include "base/path.h"
#include "base/utf8.h"

enum {
    CONTEXT = 3
};

static bool is_changed(const struct diff_line *line)
{
    return !str_equal(line->old, line->new);
}

/* Takes back each change whose hunk would show a URL's password. False if there is none. */
static bool undo_near_passwords(struct arena *arena, diff_lines *lines)
{
    bool has_undone = false;
    for (size_t i = 0; i < lines->count; i++) {
        if (str_equal(lines->items[i].old, password_hide_in_text(arena, lines->items[i].old)))
            continue;
        for (size_t near = i > CONTEXT ? i - CONTEXT : 0;
             near <= i + CONTEXT && near < lines->count; near++) {
            has_undone |= is_changed(&lines->items[near]);
            lines->items[near].new = lines->items[near].old;
        }
    }
    return has_undone;
}

/* A name with unusual bytes is quoted as git quotes it. One with a space ends in a tab. */
static void add_name(struct buffer *out, const char *sign, char side, struct str path)
{
    SCOPED(buffer) name = {0};
    for (size_t i = 0; i < path.size; i++) {
        unsigned char c = (unsigned char)path.data[i];
        if (c < ' ' || c >= 0x7F || c == '"' || c == '\\')
            buffer_format(&name, "\\%03o", c);
        else
            buffer_add_char(&name, (char)c);
    }
    const char *quote = name.size > path.size ? "\"" : "";
    buffer_format(out, "%s %s%c/%.*s%s%s\n", sign, quote, side, STR_ARG(buffer_str(&name)), quote,
                  str_contains(path, " ") ? "\t" : "");
}

static void add_line(struct buffer *out, char sign, struct str line)
{
    buffer_add_char(out, sign);
    buffer_add(out, line);
    if (str_last(line) != '\n')
        buffer_add_text(out, "\n\\ No newline at end of file\n");
}

/* Adds the hunk whose first change is at `change`, and returns the index after it. *removed
 * counts the lines that the hunks so far remove. */
static size_t add_hunk(struct buffer *out, const diff_lines *lines, size_t change, size_t *removed)
{
    size_t first = change > CONTEXT ? change - CONTEXT : 0;
    for (size_t i = change + 1; i < lines->count && i <= change + 2 * (size_t)CONTEXT + 1; i++)
        if (is_changed(&lines->items[i]))
            change = i;
    size_t end = change + CONTEXT + 1 < lines->count ? change + CONTEXT + 1 : lines->count;
    size_t kept = 0;
    for (size_t i = first; i < end; i++)
        kept += lines->items[i].new.size > 0;
    buffer_format(out, "@@ -%zu,%zu +%zu,%zu @@\n", first + 1, end - first, first + 1 - *removed,
                  kept);
    *removed += end - first - kept;
    for (const struct diff_line *line = lines->items + first; line < lines->items + end; line++) {
        add_line(out, is_changed(line) ? '-' : ' ', line->old);
        if (is_changed(line) && line->new.size)
            add_line(out, '+', line->new);
    }
    return end;
}

/* Returns how many lines it changes. */
static size_t add_diff(struct buffer *out, struct str path, const diff_lines *lines)
{
    size_t changed = 0, removed = 0, shown = 0;
    for (size_t i = 0; i < lines->count; i++) {
        if (!is_changed(&lines->items[i]))
            continue;
        if (!changed++) {
            add_name(out, "---", 'a', path);
            add_name(out, "+++", 'b', path);
        }
        if (i >= shown)
            shown = add_hunk(out, lines, i, &removed);
    }
    return changed;
}

/* Adds a file's diff, and returns why some or all of its edits are not in it; or NULL. */
static const char *add_file(struct buffer *out, struct arena *arena,
                            const struct planned_file *file, size_t *changed)
{
    struct str text = file->source->bytes;
    const char *charset = charset_take_bom(&text);
    if (charset_is_utf16(charset))
        return "git cannot patch UTF-16";
    diff_lines lines = file->result.lines;
    lines.items = arena_duplicate(arena, lines.items, lines.count * sizeof(*lines.items));
    if (charset) {
        lines.items->old = arena_concat(arena, STR(UTF8_BOM), lines.items->old);
        lines.items->new = arena_concat(arena, STR(UTF8_BOM), lines.items->new);
    }
    bool has_undone = undo_near_passwords(arena, &lines);
    if (!has_undone || !file->result.lines_are_tied)
        *changed += add_diff(out, file->path, &lines);
    return has_undone ? "the diff would show a password" : NULL;
}

static bool is_outside(struct str path)
{
    return str_is(path, "..") || str_starts(path, "../") || path_is_absolute(path);
}

void patch_write(const struct edits *edits, const struct source_settings *settings,
                 struct buffer *out)
{
    SCOPED(arena) arena = {0};
    const char *folder =
        settings->source_folder ? settings->source_folder : settings->project_folder;
    /* One path that leads out of the working folder makes git refuse the whole patch. */
    bool is_elsewhere = folder && is_outside(path_from_here(&arena, folder));
    bool has_inside = false;
    TABLE_EACH (entry, &edits->groups)
        ARRAY_EACH (file, (const file_group *)entry->value)
            has_inside |= !is_outside((*file)->path);
    size_t changed = 0;
    TABLE_EACH (entry, &edits->groups) {
        const file_group *group = entry->value;
        size_t size = out->size, changed_before = changed;
        const char *reason = NULL;
        for (size_t i = 0; i < group->count && !reason; i++)
            reason = is_outside(group->items[i]->path) && (has_inside || !is_elsewhere)
                         ? "git patches nothing outside the working folder"
                         : add_file(out, &arena, group->items[i], &changed);
        if (reason && group->count > 1) {
            out->size = size;
            changed = changed_before;
        }
        for (size_t i = 0; i < group->count && reason && !settings->quiet; i++)
            log_note("not in the patch: edits of %s%s, since %s; --fix makes them",
                     group->items[i]->path.data,
                     group->count > 1 ? " and the files that change with it" : "", reason);
    }
    if (changed && !settings->quiet)
        log_note("lines that the patch changes: %zu (check again after applying it)", changed);
    if (changed && !has_inside)
        log_warning("git will not apply this patch, since %s lies outside the working folder; run "
                    "from above it",
                    folder);
}
