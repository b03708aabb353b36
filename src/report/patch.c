/* A diff of the sources that applies the certain suggestions. An absolute URL means the same
 * everywhere, and is replaced wherever it stands. A relative link is replaced only on the source
 * line that it was traced to. */
#include "report/report.h"

#include "base/file.h"
#include "base/log.h"
#include "base/path.h"
#include "base/percent.h"
#include "report/diff.h"

/* What may stand right before and after a link in reST, Markdown, HTML or Python. */
#define OPENERS " \t<(\"'`=["
#define CLOSERS " \t\r\n<>\"`\\|"
#define PUNCTUATION ".,;:!?')]}*"

struct patcher {
    struct report *report;
    struct table urls;  /* an absolute URL -> struct suggestion */
    struct table links; /* "file:line:href" -> struct suggestion */
    struct table files; /* the set of files that have such links */
    struct arena scratch;
    size_t withheld;
};

static struct str link_key(struct arena *arena, struct str file, size_t line, struct str href)
{
    return arena_format(arena, "%.*s:%zu:%.*s", STR_ARG(file), line, STR_ARG(href));
}

static void gather_fix(struct patcher *patcher, const struct occurrence *occurrence)
{
    struct arena *arena = &patcher->report->arena;
    const struct link *link = occurrence->link;
    const struct source_place *source = occurrence->source;
    if (!link->fact || !link->suggestion || !link->suggestion->certain ||
        str_contains(link->suggestion->href, ":***@"))
        return;
    if (str_starts_nocase(link->href, "http://") || str_starts_nocase(link->href, "https://")) {
        table_enter(&patcher->urls, link->href, NULL)->value = link->suggestion;
    } else if (source && source->line && !source->is_copy) {
        table_add(&patcher->files, source->file, NULL);
        table_enter(&patcher->links, link_key(arena, source->file, source->line, link->href), NULL)
            ->value = link->suggestion;
    }
}

/* The fix for the link that `text` starts with. *size gets the link's size. The link must be whole:
 * only punctuation may lie between it and the next closer. */
static const struct suggestion *find_fix(struct patcher *patcher, struct str file, size_t line,
                                         struct str text, size_t *size)
{
    enum {
        MOST_TRIES = 8
    };
    struct str link = str_head(text, str_find_any(str_head(text, URL_SIZE_LIMIT), CLOSERS));
    link = str_head(link, str_find(link, "]("));
    for (int tries = 0; link.size && tries < MOST_TRIES; tries++, link.size--) {
        const struct suggestion *fix = table_get(&patcher->urls, link);
        if (!fix && table_count(&patcher->links))
            fix = table_get(&patcher->links, link_key(&patcher->scratch, file, line, link));
        *size = link.size;
        if (fix || !ascii_is_one_of(str_last(link), PUNCTUATION))
            return fix;
    }
    return NULL;
}

/* A server chooses where it redirects to, and the result may land in a Python string. */
static struct str safe_href(struct arena *arena, const struct suggestion *fix, struct str old)
{
    bool unbalanced = str_contains(fix->href, "(") != str_contains(fix->href, ")");
    return percent_encode(arena, fix->href,
                          unbalanced && str_find_any(old, "()") == old.size ? "\"'`<>\\|{}()"
                                                                            : "\"'`<>\\|{}");
}

static struct str mend_line(struct patcher *patcher, struct str file, size_t number,
                            struct str line, bool has_links)
{
    struct buffer mended = {0};
    size_t copied = 0;
    for (size_t at = 0, size; at < line.size; at++) {
        struct str rest = str_skip(line, at);
        char before = str_at(line, at - 1);
        if ((at && !ascii_is_one_of(before, OPENERS)) ||
            !(has_links || str_starts_nocase(rest, "http")))
            continue;
        /* After "=", a URL is a parameter of another. A relative link is never a bare word in
         * prose. */
        bool is_delimited = ascii_is_one_of(before, "<(\"'") ||
                            str_ends(str_trim(str_head(line, at)), ":") ||
                            !str_trim(str_head(line, at)).size;
        if (before == '=' || (!is_delimited && !str_starts_nocase(rest, "http")))
            continue;
        const struct suggestion *fix = find_fix(patcher, file, number, rest, &size);
        if (!fix)
            continue;
        buffer_add(&mended, str_skip(str_head(line, at), copied));
        buffer_add(&mended, safe_href(&patcher->scratch, fix, str_head(rest, size)));
        copied = at + size;
        at = copied - 1;
    }
    if (!copied)
        return line;
    buffer_add(&mended, str_skip(line, copied));
    return buffer_finish(&mended, &patcher->scratch);
}

static void mend_file(struct patcher *patcher, struct buffer *out, struct tree *tree,
                      const struct node *file, struct buffer *bytes)
{
    bool has_links = table_find(&patcher->files, file->path);
    if ((!has_links && !table_count(&patcher->urls)) || tree_read(tree, file, bytes) != 0)
        return;
    struct str text = buffer_str(bytes);
    if (memchr(text.data, '\0', text.size) || str_contains(str_head(text, 256), BASELINE_SIGNATURE))
        return;
    arena_reset(&patcher->scratch);
    diff_lines lines = {0};
    bool changed = false;
    while (text.size) {
        struct str line = str_head(text, str_find(text, "\n") + 1);
        text = str_skip(text, line.size);
        struct diff_line pair = {line,
                                 mend_line(patcher, file->path, lines.count + 1, line, has_links)};
        changed |= pair.new.data != line.data;
        array_push(&lines, pair);
    }
    if (changed) {
        struct str folder = path_from_here(&patcher->scratch, tree->folder.data);
        patcher->withheld +=
            diff_add_file(out, path_join(&patcher->scratch, folder, file->path), &lines);
    }
    array_free(&lines);
}

/* Builds lie among the sources, and so do reports, settings and tools' own folders. */
static bool holds_sources(struct patcher *patcher, struct tree *tree, struct node *node,
                          struct str name)
{
    if (node->is_symlink || name.data[0] == '.')
        return false;
    if (node->type != NODE_FOLDER)
        return !str_in_list(path_extension(name), ".patch .diff .sarif .conf .log");
    struct arena *arena = &patcher->report->arena;
    return !str_in_list(name, "_build node_modules") &&
           !tree_child(tree, node, STR(".buildinfo")) &&
           !tree_child(tree, node, STR("pyvenv.cfg")) &&
           !str_equal(path_real(arena, tree_path(tree, arena, node).data),
                      path_real(arena, patcher->report->folder));
}

static void list_files(struct patcher *patcher, struct tree *tree, struct node *folder,
                       node_array *files)
{
    const struct table *children = tree_children(tree, folder);
    TABLE_EACH (entry, children) {
        struct node *node = entry->value;
        if (!holds_sources(patcher, tree, node, entry->key))
            continue;
        if (node->type == NODE_FOLDER)
            list_files(patcher, tree, node, files);
        else if (!table_find(patcher->report->own_files,
                             path_real(&patcher->report->arena,
                                       tree_path(tree, &patcher->report->arena, node).data)))
            array_push(files, node);
    }
}

void report_patch(struct report *report, struct buffer *out)
{
    struct patcher patcher = {.report = report};
    ARRAY_EACH (finding, &report->result->findings.list)
        ARRAY_EACH (occurrence, &(*finding)->occurrences)
            gather_fix(&patcher, occurrence);

    struct tree *tree = tree_new(report->source_folder, PARSER_SIEVED);
    node_array files = {0};
    struct buffer bytes = {0};
    list_files(&patcher, tree, tree->root, &files);
    nodes_sort(&files);
    ARRAY_EACH (file, &files)
        mend_file(&patcher, out, tree, *file, &bytes);
    if (patcher.withheld)
        log_warning(
            "the patch leaves out %zu of its lines, because a URL near them holds a password",
            patcher.withheld);
    buffer_free(&bytes);
    array_free(&files);
    tree_free(tree);
    table_free(&patcher.urls);
    table_free(&patcher.links);
    table_free(&patcher.files);
    arena_free(&patcher.scratch);
}
