#include "fix/working_links.h"

#include "trace/page_context.h"

struct working_links working_links_new(const struct findings *findings)
{
    return (struct working_links){.findings = findings};
}

void working_links_free(struct working_links *links)
{
    if (links->context)
        page_context_free(links->context);
    TABLE_EACH (entry, &links->hrefs)
        table_free(entry->value);
    table_free(&links->hrefs);
    table_free(&links->texts);
    arena_free(&links->arena);
}

static bool is_relative(const struct occurrence *occurrence)
{
    return occurrence->link->ref && occurrence->file->node && occurrence->in_content &&
           !str_contains(occurrence->link->href, "://");
}

/* The href and the words of its paragraph, as one key. */
static struct str describe(struct working_links *links, uint32_t line, struct str href)
{
    struct link_context context = page_context_find(links->context, line, href, 0);
    struct buffer key = {0};
    buffer_format(&key, "%.*s\n%.*s\n", STR_ARG(href), STR_ARG(context.text));
    for (size_t i = 0; i < context.near_before + context.near_after; i++)
        buffer_format(&key, "%x ",
                      i < context.near_before ? context.before.items[i]
                                              : context.after.items[i - context.near_before]);
    return buffer_finish(&key, &links->arena);
}

static void note_broken(struct working_links *links)
{
    ARRAY_EACH (finding, &links->findings->list) {
        ARRAY_EACH (occurrence, &(*finding)->occurrences) {
            if (!is_relative(occurrence))
                continue;
            struct table_entry *entry =
                table_enter(&links->hrefs, ref_text(occurrence->link->ref), NULL);
            if (!entry->value)
                entry->value = arena_new(&links->arena, struct table);
            table_add(entry->value, occurrence->file->node->path, NULL);
        }
    }
}

static void note_working(struct working_links *links, const struct node *node)
{
    if (!node_was_read(node))
        return;
    TABLE_EACH (child, &node->children)
        note_working(links, child->value);
    if (!node->page || !node->is_page)
        return;
    page_context_open(links->context, node);
    PAGE_EACH_REF (use, ref_at, node->page) {
        struct str href = ref_text(ref_at->ref);
        const struct table *broken =
            ref_at->ref->type == REF_LINK && page_is_content(node->page, ref_at)
                ? table_get(&links->hrefs, href)
                : NULL;
        if (broken && !table_find(broken, node->path))
            table_add(&links->texts, describe(links, use->line + ref_at->line, href), NULL);
    }
}

bool working_links_have(struct working_links *links, const struct occurrence *occurrence)
{
    if (!is_relative(occurrence))
        return false;
    const struct node *page = occurrence->file->node, *root = page;
    if (!links->context) {
        while (root->parent)
            root = root->parent;
        links->context = page_context_new(occurrence->file->folder);
        note_broken(links);
        note_working(links, root);
    }
    if (!table_count(&links->texts))
        return false;
    page_context_open(links->context, page);
    return table_find(&links->texts,
                      describe(links, occurrence->line, ref_text(occurrence->link->ref)));
}
