#include "sphinx/search_index.h"

#include "base/file.h"
#include "base/json.h"

enum {
    TAIL = 256,
    USUAL_HEAD = 256 * 1024, /* the list of documents comes early */
};

#define CALL "Search.setIndex"

/* Old versions leave the keys unquoted, so only the list itself is JSON. */
static json_t *find_document_list(struct str rest)
{
    json_t *list = NULL;
    while (rest.size && !list) {
        rest = str_skip(rest, str_find(rest, "docnames") + strlen("docnames"));
        str_take_prefix(&rest, "\"");
        if (str_take_prefix(&rest, ":") && str_starts(str_trim_start(rest), "["))
            list = json_loadb(rest.data, rest.size, JSON_DISABLE_EOF_CHECK, NULL);
        if (!json_is_string(json_array_get(list, 0))) {
            json_decref(list);
            list = NULL;
        }
    }
    return list;
}

static struct str trim_end(struct str text, const char *signs)
{
    while (ascii_is_one_of(str_last(text), signs))
        text.size--;
    return text;
}

/* The script is one call, with one object. `head` and `tail` may be the same text. */
static const char *find_damage(struct str head, struct str tail)
{
    if (str_starts(head, "<<<<<<<") || str_contains(head, "\n<<<<<<<"))
        return "it has the markers of a merge conflict";
    if (!str_contains(head, CALL))
        return str_trim(head).size ? "it does not call " CALL "()" : "it is empty";
    tail = trim_end(tail, "; \t\r\n");
    bool is_closed = str_take_suffix(&tail, ")");
    return is_closed && ascii_is_one_of(str_last(trim_end(tail, ", \t\r\n")), "})")
               ? NULL
               : "it is cut short";
}

static int read_tail(const char *path, struct buffer *tail)
{
    struct file_status status;
    int error = platform_status(path, true, &status);
    return error
               ? error
               : file_read_part(path, status.size > TAIL ? status.size - TAIL : 0, SIZE_MAX, tail);
}

void search_index_read(struct search_index *index, struct tree *tree, const struct node *file)
{
    struct buffer head = {0}, tail = {0};
    json_t *list = NULL;
    if (tree_read_head(tree, file, USUAL_HEAD, &head))
        list = find_document_list(buffer_str(&head));
    /* Sphinx writes one line. A file with more has been changed, and may have a conflict anywhere.
     */
    bool is_whole = !list || str_contains(buffer_str(&head), "\n") || head.size < USUAL_HEAD;
    int error = 0;
    if (!is_whole)
        error = read_tail(tree_path(tree, &index->arena, file).data, &tail);
    else if (!list || head.size == USUAL_HEAD)
        error = tree_read(tree, file, &head);
    list = list || error ? list : find_document_list(buffer_str(&head));
    /* Other generators have a file of this name too. */
    if (str_contains(buffer_str(&head), CALL) ||
        tree_find(tree, file->parent, STR("_static/searchtools.js")))
        index->damage = error
                            ? file_error(error)
                            : find_damage(buffer_str(&head), buffer_str(is_whole ? &head : &tail));
    for (size_t i = 0; i < json_array_size(list) && !index->damage; i++)
        table_add(&index->documents, json_to_str(json_array_get(list, i)), &index->arena);
    json_decref(list);
    buffer_free(&head);
    buffer_free(&tail);
}

void search_index_free(struct search_index *index)
{
    table_free(&index->documents);
    arena_free(&index->arena);
}
