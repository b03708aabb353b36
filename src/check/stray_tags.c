#include "check/stray_tags.h"

#include "base/interrupt.h"
#include "base/parallel.h"
#include "html/decode.h"
#include "html/overflow.h"

enum {
    FIRST_PLACES = 8,
    FILES_PER_THREAD = 4
};

struct late_page {
    const struct node *file;
    bool is_listed;
    overflow_lines lines;
};

struct inquiry {
    const struct tree *tree;
    struct arena arena;
    struct table pages; /* a file's address -> struct late_page */
    ARRAY(struct late_page *) to_read;
    atomic_size_t next;
};

static bool is_after_main(const struct occurrence *occurrence)
{
    const struct node *file = occurrence->file->node;
    return !occurrence->in_document && occurrence->link->is_in_page && file->is_page &&
           occurrence->line >= file->page->main_line;
}

static const struct occurrence *find_after_main(const struct finding *finding)
{
    ARRAY_EACH (occurrence, &finding->occurrences)
        if (is_after_main(occurrence))
            return occurrence;
    return NULL;
}

/* The page of a link that comes after the main element, or NULL for any other link. */
static struct late_page *page_of(struct inquiry *inquiry, const struct occurrence *occurrence)
{
    const struct node *file = occurrence->file->node;
    if (!is_after_main(occurrence))
        return NULL;
    struct table_entry *entry = table_enter(&inquiry->pages, TABLE_KEY(file), &inquiry->arena);
    if (!entry->value)
        entry->value = arena_duplicate(&inquiry->arena, &(struct late_page){.file = file},
                                       sizeof(struct late_page));
    return entry->value;
}

/* Lists the pages of up to `most` such links, and says how many that were. */
static size_t list_pages(struct inquiry *inquiry, const struct finding *finding, size_t most)
{
    size_t count = 0;
    for (size_t i = 0; i < finding->occurrences.count && count < most; i++) {
        struct late_page *page = page_of(inquiry, &finding->occurrences.items[i]);
        count += page != NULL;
        if (page && !page->is_listed) {
            page->is_listed = true;
            array_push(&inquiry->to_read, page);
        }
    }
    return count;
}

static void read_share(void *context, size_t share)
{
    (void)share;
    struct inquiry *inquiry = context;
    struct names names;
    names_init(&names);
    struct buffer bytes = {0}, decoded = {0};
    for (size_t i; (i = atomic_fetch_add(&inquiry->next, 1)) < inquiry->to_read.count;) {
        struct late_page *page = inquiry->to_read.items[i];
        if (!interrupt_requested() && tree_read(inquiry->tree, page->file, &bytes) == 0)
            page->lines = overflow_find(decode_page(&names, buffer_str(&bytes), STR(""), &decoded));
    }
    buffer_free(&bytes);
    buffer_free(&decoded);
}

/* Reads the pages that are listed, and says whether any overflows. */
static bool read_pages(struct inquiry *inquiry, size_t jobs)
{
    size_t threads = parallel_thread_count(inquiry->to_read.count, FILES_PER_THREAD, jobs);
    atomic_store(&inquiry->next, 0);
    parallel_run(threads, threads, read_share, inquiry);
    bool overflows = false;
    ARRAY_EACH (page, &inquiry->to_read)
        overflows |= (*page)->lines.count > 0;
    inquiry->to_read.count = 0;
    return overflows;
}

/* Says whether any of the finding's links has overflowed. */
static bool mark_links(struct inquiry *inquiry, struct finding *finding)
{
    bool has_marked = false;
    ARRAY_EACH (occurrence, &finding->occurrences) {
        const struct late_page *page = page_of(inquiry, occurrence);
        if (page && overflow_has(&page->lines, occurrence->line)) {
            occurrence->in_document = has_marked = true;
            occurrence->origin = ORIGIN_UNKNOWN;
        }
    }
    return has_marked;
}

void stray_tags_find(struct findings *findings, const struct tree *tree, size_t jobs)
{
    struct inquiry inquiry = {.tree = tree};
    ARRAY(struct finding *) candidates = {0};
    /* A footer's relative link is another finding in each folder, and a few of them show it. */
    struct table hrefs = {0};
    ARRAY_EACH (finding, &findings->list) {
        const struct occurrence *first = find_after_main(*finding);
        if (!first)
            continue;
        array_push(&candidates, *finding);
        struct table_entry *entry = table_enter(&hrefs, first->link->href, NULL);
        size_t *listed = entry->value =
            entry->value ? entry->value : arena_new(&inquiry.arena, size_t);
        *listed += list_pages(&inquiry, *finding, FIRST_PLACES - *listed);
    }
    table_free(&hrefs);
    while (inquiry.to_read.count && read_pages(&inquiry, jobs))
        ARRAY_EACH (finding, &candidates)
            list_pages(&inquiry, *finding,
                       mark_links(&inquiry, *finding) ? SIZE_MAX : FIRST_PLACES);
    TABLE_EACH (entry, &inquiry.pages)
        array_free(&((struct late_page *)entry->value)->lines);
    array_free(&candidates);
    array_free(&inquiry.to_read);
    table_free(&inquiry.pages);
    arena_free(&inquiry.arena);
}
