#include "markup/source_file.h"

#include "base/charset.h"
#include "base/file.h"
#include "base/path.h"

enum {
    HEADER_SIZE = 300
};

source_reader *reader_for(struct str path)
{
    static const struct {
        const char *extensions;
        source_reader *read;
    } readers[] = {
        {".rst .rest .txt .inc", read_rst},
        {".feature .bugfix .doc .removal .misc", read_rst}, /* towncrier's fragments */
        {".py .pyi .pyx", read_python},
        {".md .myst .markdown", read_markdown},
        {".ipynb", read_notebook},
        {".h .c .hpp .cpp .hh .cc .hxx .cxx .cu .cuh .inl .dox", read_comments},
        {".html .jinja .j2", read_template},
        {".po", read_catalog},
    };
    struct str name = path_name(path), extension = path_extension(path);
    if (str_is(name, "conf.py"))
        return read_config;
    if (str_is(name, "theme.conf") || str_is(name, "theme.toml"))
        return read_theme_config;
    for (size_t i = 0; i < COUNT_OF(readers) && extension.size; i++)
        if (str_in_list(extension, readers[i].extensions))
            return readers[i].read;
    return NULL;
}

struct source_file *source_file_new(struct str path, struct str bytes, source_reader *read)
{
    struct source_file *file = memory_zeroed(1, sizeof(*file));
    struct arena *arena = &file->links.arena;
    file->path = arena_copy(arena, path);
    file->bytes = arena_copy(arena, bytes);
    file->text = charset_read_saved(arena, file->bytes);
    struct str header = str_head(file->text, HEADER_SIZE);
    file->is_generated = str_contains(header, "DO NOT EDIT") ||
                         str_contains(header, "@generated") ||
                         str_contains(header, ".. _exhale_") ||
                         (read == read_rst && str_contains(file->text, ":: sphx-glr-signature"));
    file->is_misread = read == read_rst && reader_for(path) == read_markdown;
    file->read = read;
    if (read)
        read(&file->links, file->text);
    return file;
}

struct source_file *source_file_load(struct str path, source_reader *read)
{
    SCOPED(buffer) bytes = {0};
    struct source_file *file =
        file_read(path.data, &bytes) == 0 ? source_file_new(path, buffer_str(&bytes), read) : NULL;
    if (file)
        file->saved = file_modified(path.data);
    return file;
}

void source_file_free(struct source_file *file)
{
    if (!file)
        return;
    array_free(&file->line_starts);
    source_links_free(&file->links);
    free(file);
}

static int compare_offsets(const void *a, const void *b)
{
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

uint32_t source_file_line(struct source_file *file, const char *at)
{
    if (!file->line_starts.count)
        for (struct str rest = file->text; rest.size; str_take_line(&rest))
            array_push(&file->line_starts, (uint32_t)(rest.data - file->text.data));
    uint32_t after = (uint32_t)(at - file->text.data) + 1;
    return (uint32_t)array_rank(&file->line_starts, &after, compare_offsets);
}

uint64_t source_file_fingerprint(struct source_file *file)
{
    if (!file->fingerprint)
        file->fingerprint = str_fingerprint(file->bytes);
    return file->fingerprint;
}
