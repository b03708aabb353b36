#include "targets.h"

#include "fix/plan.h"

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
            require(lies_in(link->written, file->text), "a link is within the file");
            for (size_t piece = 0; piece < link->address.count; piece++)
                require(lies_in(link->address.items[piece], link->written),
                        "its address is within it");
            for (size_t piece = 0; piece < link->caption.count; piece++)
                require(lies_in(link->caption.items[piece], file->text),
                        "its text is within the file");
        }
        ARRAY_EACH (cell, &file->links.cells)
            require(lies_in(cell->text, file->text), "a cell is within the file");
        struct uses uses = {0};
        ARRAY_EACH (link, &file->links.all)
            uses_add(&uses, file, link);
        uses_finish(&uses, STR("guide/page"));
        uses_free(&uses);
        source_file_free(file);
    }
}

/* Adds a text's letters, digits and line ends, and all that is not ASCII. */
static void add_substance(struct buffer *out, struct str text)
{
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] < ' ' || text.data[i] > '~' || ascii_is_alnum(text.data[i]))
            buffer_add_char(out, text.data[i]);
}

/* Each URL gets a longer one, by signs alone. So only signs and spaces may differ afterwards. */
static void lengthen_urls(struct arena *arena, struct source_file *source, const char *tail)
{
    struct planned_file file = {.source = source, .budget = 32};
    ARRAY_EACH (link, &source->links.all) {
        bool is_verbatim = link->address.count == 1 && str_equal(link->written, link->value) &&
                           !link->caption.count;
        for (size_t i = 0; i < link->value.size; i++)
            is_verbatim &=
                ascii_is_alnum(link->value.data[i]) || ascii_is_one_of(link->value.data[i], ":/.");
        if (link->type != SOURCE_LINK_URL || !is_verbatim || !link->value.size ||
            link->around.delimiter)
            continue;
        struct edit *edit = arena_new(arena, struct edit);
        *edit = (struct edit){.file = &file, .link = link, .number = table_count(&file.edits)};
        edit_ask(edit, link->value, arena_concat(arena, link->value, str_from(tail)));
        spell_note_needs(edit);
        edit_refuse(edit, spell_edit(arena, edit));
        table_enter(&file.edits, TABLE_KEY(edit), arena)->value = edit;
    }
    proof_make(arena, &file);
    struct buffer old = {0}, before = {0}, after = {0};
    ARRAY_EACH (line, &file.result.lines) {
        buffer_add(&old, line->old);
        add_substance(&before, line->old);
        add_substance(&after, line->new);
    }
    require(!file.result.link_count || str_equal(buffer_str(&old), source->text),
            "the old lines are the text");
    require(str_equal(buffer_str(&before), buffer_str(&after)),
            "only links, padding and rules change");
    buffer_free(&old);
    buffer_free(&before);
    buffer_free(&after);
    array_free(&file.result.lines);
    table_free(&file.edits);
}

void fuzz_rewrite(struct arena *arena, struct str input)
{
    for (size_t i = 0; i < 2 * COUNT_OF(readers); i++) {
        struct source_file *file = source_file_new(STR("page"), input, readers[i / 2]);
        lengthen_urls(arena, file, i % 2 ? "/~/" : "/(~)/~~~~~~~~~-");
        source_file_free(file);
    }
}
