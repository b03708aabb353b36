#include "markup/readers.h"

#include "base/path.h"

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
