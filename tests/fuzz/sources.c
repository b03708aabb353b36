#include "targets.h"

#include "fix/rewrite.h"
#include "trace/uses.h"

static source_reader *const readers[] = {read_rst,      read_markdown, read_python,
                                         read_config,   read_notebook, read_comments,
                                         read_template, read_catalog,  read_csv};

static bool lies_in(struct str view, struct str text)
{
    return !view.size ||
           (view.data >= text.data && view.size <= (size_t)(str_end(text) - view.data));
}

void fuzz_source(struct arena *arena, struct str input)
{
    (void)arena;
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        struct source_file *file = source_file_new(STR("page"), input, readers[i]);
        ARRAY_EACH (link, &file->links.all) {
            require(lies_in(link->written, file->text) && lies_in(link->caption, file->text),
                    "a link is within the file");
            for (size_t part = 0; part < link->part_count; part++)
                require(lies_in(link->parts[part], link->written), "its parts are within it");
        }
        struct uses uses = {0};
        uses_add_file(&uses, file);
        uses_finish(&uses, STR("guide/page"));
        uses_free(&uses);
        source_file_free(file);
    }
}

/* Adds a text without what padding, tables and titles' rules are made of. */
static void add_substance(struct buffer *out, struct str text)
{
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] != ' ' &&
            (text.data[i] <= ' ' || text.data[i] > '~' || ascii_is_alnum(text.data[i])))
            buffer_add_char(out, text.data[i]);
}

static int compare_changes(const void *left, const void *right)
{
    return COMPARE(((const struct change *)left)->span.offset,
                   ((const struct change *)right)->span.offset);
}

static bool is_subsequence(struct str part, struct str whole)
{
    for (size_t i = 0; i < whole.size && part.size; i++)
        part = str_skip(part, whole.data[i] == part.data[0]);
    return !part.size;
}

/* `plain` has the changes and nothing else. The layout may add signs to it, and move spaces. */
static void compare_with_plain(struct str text, change_array *changes, const diff_lines *lines)
{
    struct buffer old = {0}, new = {0}, plain = {0}, substances[2] = {{0}}, signs = {0};
    ARRAY_EACH (line, lines) {
        buffer_add(&old, line->old);
        buffer_add(&new, line->new);
    }
    array_sort(changes, compare_changes);
    size_t copied = 0;
    ARRAY_EACH (change, changes) {
        buffer_add(&plain, str_skip(str_head(text, change->span.offset), copied));
        buffer_add(&plain, change->text);
        copied = change->span.offset + change->span.size;
    }
    buffer_add(&plain, str_skip(text, copied));
    add_substance(&substances[0], buffer_str(&plain));
    add_substance(&substances[1], buffer_str(&new));
    for (struct str rest = buffer_str(&plain); rest.size;)
        buffer_add(&signs, str_take_until(&rest, ' '));
    require(str_equal(buffer_str(&old), text), "the old lines are the text");
    require(str_equal(buffer_str(&substances[0]), buffer_str(&substances[1])) &&
                is_subsequence(buffer_str(&signs), buffer_str(&new)),
            "only links, padding and rules change");
    struct buffer *all[] = {&old, &new, &plain, &substances[0], &substances[1], &signs};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        buffer_free(all[i]);
}

void fuzz_rewrite(struct arena *arena, struct str input)
{
    static const char *const hrefs[] = {"http://a/", "https://b.example/a/longer/(way)?c&d#e_"};
    for (size_t i = 0; i < 2 * COUNT_OF(readers); i++) {
        struct source_file *file = source_file_new(STR("page"), input, readers[i / 2]);
        change_array changes = {0};
        ARRAY_EACH (link, &file->links.all)
            if (link->type == SOURCE_LINK_URL && link->written.size)
                change_link(&changes, arena, file->text, spot_new(arena, file, link), link->value,
                            str_from(hrefs[i % 2]));
        struct rewritten result =
            rewrite_text(arena, file->text, &changes, readers[i / 2] == read_python);
        if (result.is_sound)
            compare_with_plain(file->text, &changes, &result.lines);
        array_free(&result.lines);
        array_free(&changes);
        source_file_free(file);
    }
}
