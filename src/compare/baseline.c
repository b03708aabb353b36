#include "compare/baseline.h"

#include "base/charset.h"
#include "base/file.h"
#include "base/utf8.h"
#include "compare/snapshot.h"

#define FORMAT "1"
#define PRESENT "# present\t" /* a comment to earlier releases */

static const char *parse_entry(struct baseline *baseline, struct str line)
{
    struct arena *arena = &baseline->arena;
    if (str_starts(line, "<<<<<<<") || str_starts(line, "=======") || str_starts(line, ">>>>>>>"))
        return "a merge conflict is left here; keep the lines of both sides";
    struct baseline_entry entry = {0};
    struct str kind = field_take(arena, &line);
    entry.target = field_take_link(arena, &line);
    struct str where = field_take(arena, &line);
    entry.place = field_take_link(arena, &line);
    entry.in_content = str_is(where, "page");
    if ((!entry.in_content && !str_is(where, "theme")) || (entry.in_content && !entry.place.size) ||
        line.size)
        return "expected a kind, a target, \"page\" or \"theme\", and a place, with tabs between "
               "them";
    if (!kind_find(kind, &entry.kind))
        return arena_format(arena, "unknown kind '%.*s'", STR_ARG(kind)).data;
    /* Earlier releases kept the line breaks in the text of a reference. */
    if (entry.kind == KIND_UNRESOLVED_XREF)
        entry.target = arena_replace(arena, entry.target, '\n', ' ');
    array_push_in(&baseline->arena, &baseline->entries, entry);
    return NULL;
}

const char *baseline_parse(struct baseline *baseline, struct str bytes, size_t *line)
{
    struct str text = charset_read_saved(&baseline->arena, bytes);
    bool is_signed = false;
    for (*line = 1; text.size; ++*line) {
        struct str row = str_trim(str_take_line(&text));
        const char *problem = NULL;
        if (str_take_prefix(&row, BASELINE_SIGNATURE)) {
            is_signed = true;
            if (!str_is(row, FORMAT))
                problem = "this baseline is in the format of a later version; upgrade anchorwatch";
        } else if (str_take_prefix(&row, PRESENT)) {
            array_push_in(&baseline->arena, &baseline->present, field_take(&baseline->arena, &row));
        } else if (row.size && row.data[0] != '#') {
            if (!is_signed)
                break;
            problem = parse_entry(baseline, row);
        }
        if (problem)
            return problem;
    }
    if (is_signed)
        return NULL;
    *line = 1;
    return "not a baseline: it does not start with \"" BASELINE_SIGNATURE FORMAT
           "\" (--write-baseline makes one)";
}

static bool load(struct baseline *baseline, const char *path)
{
    struct str bytes;
    int error = file_load(&baseline->arena, path, &bytes);
    if (error)
        return log_failure("cannot read the baseline %s: %s (--write-baseline makes one)", path,
                           file_error(error));
    size_t line;
    const char *problem = baseline_parse(baseline, bytes, &line);
    return !problem || log_failure("%s:%zu: %s", path, line, problem);
}

bool baseline_open(struct baseline *baseline, const char *path, const char *path_to_renew)
{
    if (!path_to_renew)
        return !path || load(baseline, path);
    struct str old = STR("");
    int error =
        file_is_regular(path_to_renew) ? file_load(&baseline->arena, path_to_renew, &old) : 0;
    if (error)
        return log_failure("not overwriting %s, which cannot be read as a baseline: %s",
                           path_to_renew, file_error(error));
    if (!old.size)
        return !path || !file_is_regular(path) || load(baseline, path);
    return load(baseline, path_to_renew) ||
           log_failure("not overwriting %s; mend or delete it first", path_to_renew);
}

bool baseline_save(const struct baseline *baseline, const char *path)
{
    SCOPED(buffer) text = {0};
    baseline_write(baseline, &text);
    int error = file_write(path, buffer_str(&text));
    return !error || log_failure("cannot write the baseline %s: %s", path, file_error(error));
}

static void list_present(struct baseline *baseline, const struct tree *tree)
{
    struct table names = {.arena = &baseline->arena};
    ARRAY_EACH (entry, &baseline->entries)
        if (!entry->in_content && entry->kind == KIND_MISSING_FILE)
            table_add(&names, page_name(entry->target), NULL);
    baseline->present.count = 0;
    ARRAY_EACH (folder, &tree->folders)
        TABLE_EACH (child, &(*folder)->children) {
            const struct node *file = child->value;
            if (table_find(&names, page_name(file->path)))
                array_push_in(&baseline->arena, &baseline->present, file->path);
        }
}

void baseline_renew(struct baseline *baseline, const struct findings *findings,
                    const struct tree *tree)
{
    size_t kept = 0;
    ARRAY_EACH (entry, &baseline->entries)
        if (entry->is_unproven)
            baseline->entries.items[kept++] = *entry;
    baseline->entries.count = kept;
    ARRAY_EACH (finding, &findings->list) {
        const struct outcome *last = NULL;
        if ((*finding)->is_off)
            continue;
        ARRAY_EACH (occurrence, &(*finding)->occurrences) {
            struct baseline_entry entry = {(*finding)->kind, !occurrence->in_theme,
                                           (*finding)->target, .is_found = true};
            entry.place = occurrence->in_theme ? occurrence->link->href : occurrence->file->path;
            /* A theme's link on thousands of pages makes one entry. */
            if (!occurrence->in_theme || occurrence->link != last)
                array_push_in(&baseline->arena, &baseline->entries, entry);
            last = occurrence->in_theme ? occurrence->link : NULL;
        }
    }
    if (tree)
        list_present(baseline, tree);
}

void baseline_write(const struct baseline *baseline, struct buffer *out)
{
    SCOPED(arena) arena = {0};
    struct table lines = {.arena = &arena};
    SCOPED(buffer) line = {0};
    ARRAY_EACH (entry, &baseline->entries) {
        line.size = 0;
        buffer_format(&line, "%s\t", kinds[entry->kind].name);
        field_add(&line, entry->target);
        buffer_add_text(&line, entry->in_content ? "\tpage\t" : "\ttheme\t");
        field_add(&line, entry->place);
        table_add(&lines, str_trim(buffer_str(&line)), &arena);
    }
    ARRAY_EACH (path, &baseline->present) {
        line.size = 0;
        buffer_add_text(&line, PRESENT);
        field_add(&line, *path);
        if (path->size)
            table_add(&lines, buffer_str(&line), &arena);
    }
    table_sort(&lines);
    buffer_add_text(out, BASELINE_SIGNATURE FORMAT "\n");
    TABLE_EACH (entry, &lines)
        buffer_format(out, "%s\n", entry->key.data);
}
