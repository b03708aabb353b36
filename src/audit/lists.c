/* Checks the files that list a site's pages for search engines, and its versions. */
#include "audit/audit.h"
#include "audit/auditor.h"
#include "base/charset.h"
#include "base/file.h"
#include "base/interrupt.h"
#include "base/json.h"
#include "html/scan.h"
#include "sphinx/sitemap.h"

/* Checks the addresses in a build's sitemap.xml, and in the sitemaps that an index lists. */
static const struct fault unreadable = {KIND_BROKEN_METADATA, 0,
                                        "cannot read the sitemap ({detail})"};

struct sitemaps {
    struct auditor *auditor;
    struct table files; /* path -> struct node; it grows while an index is read */
    struct node *file;  /* the one at hand */
};

static void check_location(void *context, struct str location, uint32_t line, bool is_sitemap)
{
    struct sitemaps *sitemaps = context;
    struct auditor *auditor = sitemaps->auditor;
    if (interrupt_requested())
        return;
    struct stated_link link = {location, ROLE_SITEMAP_ENTRY, sitemaps->file, sitemaps->file, line};
    struct target target;
    struct verdict verdict = auditor_check(auditor, &link, &target);
    if (is_sitemap && verdict.state == LINK_GOOD && target.mount == &auditor->checker->site.home &&
        target.node && str_ends(target.node->path, ".xml"))
        table_enter(&sitemaps->files, target.node->path, NULL)->value = target.node;
}

void audit_sitemap(struct auditor *auditor, const struct build *build)
{
    enum {
        SIZE_LIMIT = 50 * 1024 * 1024 /* that of the sitemap protocol */
    };
    struct node *first = build_file(build, "sitemap.xml");
    if (!first)
        return;
    struct sitemaps sitemaps = {.auditor = auditor, .files.arena = &auditor->outcomes->arena};
    SCOPED(buffer) bytes = {0};
    table_enter(&sitemaps.files, first->path, NULL)->value = first;
    for (size_t i = 0; i < table_count(&sitemaps.files); i++) {
        sitemaps.file = sitemaps.files.entries.items[i].value;
        auditor_note_read(auditor, sitemaps.file);
        uint32_t line = 0;
        int error = tree_read(auditor->tree, sitemaps.file, &bytes);
        const char *problem = error                     ? file_error(error)
                              : bytes.size > SIZE_LIMIT ? "larger than the limit of 50 MiB"
                                                        : NULL;
        if (!problem && sitemap_read(buffer_str(&bytes), check_location, &sitemaps, &line))
            continue;
        array_push(&auditor->outcomes->unread, sitemaps.file->path);
        auditor_blame_file(auditor, &unreadable, sitemaps.file, line,
                           str_from(problem ? problem : "it is not well-formed XML"));
    }
}

/* Checks the version switcher of the pydata theme. Each page names a JSON file, which is a list of
 * objects that each have a "version" and a "url". */
static const struct fault malformed = {KIND_BROKEN_METADATA, 0,
                                       "the version switcher cannot use this list: {detail}"};

const struct fault fault_switcher_lacks_slash = {
    KIND_BROKEN_METADATA, 0,
    "the version switcher adds each page's path to this URL, which has no slash at its end"};

struct switcher {
    struct auditor *auditor;
    struct stated_link link; /* from a page to the list */
    struct str name;         /* of the list, as a target */
    struct node *file;       /* the list; NULL if it is not in the checked tree */
    struct arena arena;
    struct url url;
    struct answer answer;
};

/* An address in the list. A list from outside the tree is shown at the line that names it. */
static struct stated_link entry_at(const struct switcher *switcher, uint32_t line, struct str href)
{
    return (struct stated_link){href, ROLE_SWITCHER_ENTRY, switcher->link.base,
                                switcher->file ? switcher->file : switcher->link.file,
                                switcher->file ? line : switcher->link.line};
}

static void reject(struct switcher *switcher, uint32_t line, const char *reason)
{
    struct stated_link where = entry_at(switcher, line, STR(""));
    auditor_blame(switcher->auditor, where.file,
                  (struct other_fault){.fault = &malformed,
                                       .target.page = switcher->name,
                                       .detail = str_from(reason),
                                       .line = where.line});
}

static void check_entries(struct switcher *switcher, const json_t *list, struct str text)
{
    bool lacks_member = false;
    uint32_t line = 1;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i), *url = json_object_get(entry, "url");
        lacks_member |= !json_object_get(entry, "version") || !json_is_string(url);
        if (!json_is_string(url))
            continue;
        /* Jansson keeps no lines, but the entries come in order. */
        size_t key = str_find(text, "\"url\"");
        line += key < text.size ? scan_count_lines(text.data, text.data + key, true) : 0;
        text = str_skip(text, key + 1);
        struct stated_link link = entry_at(switcher, line, json_to_str(url));
        struct auditor *auditor = switcher->auditor;
        struct target target;
        auditor_check(auditor, &link, &target);
        if (link.href.size && !str_ends(link.href, "/"))
            auditor_blame(
                auditor, link.file,
                (struct other_fault){.fault = &fault_switcher_lacks_slash,
                                     .target.page = password_hide(&switcher->arena, link.href),
                                     .line = link.line});
    }
    if (lacks_member)
        reject(switcher, 0, "an entry lacks its \"version\" or its \"url\"");
}

static void check_list(struct switcher *switcher, struct str bytes)
{
    struct str text = charset_read_saved(&switcher->arena, bytes);
    json_error_t error;
    json_t *list = json_loadb(text.data, text.size, JSON_DECODE_ANY, &error);
    if (!list)
        reject(switcher, error.line > 0 ? (uint32_t)error.line : 0, "it is not valid JSON");
    else if (!json_is_array(list))
        reject(switcher, 0, "it is not a JSON array");
    else
        check_entries(switcher, list, text);
    json_decref(list);
}

static void download(void *context, size_t index)
{
    (void)index;
    struct switcher *switcher = context;
    web_get_file(switcher->auditor->checker->web, &switcher->url, &switcher->answer);
}

/* Gives false if the list is not to be had. Its own outcome then says why. */
static bool load_list(struct switcher *switcher, const struct verdict *verdict,
                      struct buffer *bytes)
{
    struct checker *checker = switcher->auditor->checker;
    const struct target *end = &verdict->end;
    if (verdict->state == LINK_GOOD && end->node) {
        switcher->file = end->mount == &checker->site.home ? end->node : NULL;
        if (switcher->file)
            auditor_note_read(switcher->auditor, switcher->file);
        return tree_read(end->mount->tree, end->node, bytes) == 0;
    }
    const struct table *unchanged = switcher->auditor->unchanged;
    if (verdict->state != LINK_PENDING || (unchanged && table_find(unchanged, switcher->name)))
        return false;
    struct progress silent = {0};
    switcher->url = site_request_url(&switcher->auditor->scratch, end);
    web_settle(checker->web, 1, download, switcher, &silent);
    if (switcher->answer.failure || !status_is_success(switcher->answer.status) ||
        switcher->answer.is_challenge)
        return false;
    buffer_add(bytes, switcher->answer.body);
    return true;
}

static void check_switcher(struct auditor *auditor, const struct build *build, struct node *file)
{
    struct switcher switcher = {
        .auditor = auditor,
        .link = {ref_text(file->page->switcher), ROLE_SWITCHER, build->root, file, 0}};
    PAGE_EACH_REF (use, ref_at, file->page)
        if (ref_at->ref == file->page->switcher)
            switcher.link.line = use->line + ref_at->line;
    struct target target;
    struct verdict verdict = auditor_check(auditor, &switcher.link, &target);
    switcher.name = arena_copy(&switcher.arena, target.name);
    SCOPED(buffer) bytes = {0};
    if (load_list(&switcher, &verdict, &bytes))
        check_list(&switcher, buffer_str(&bytes));
    else /* its entries are not known, so none of them can be called fixed */
        auditor->outcomes->was_sought[KIND_BROKEN_METADATA] = false;
    arena_free(&switcher.arena);
}

void audit_switchers(struct auditor *auditor)
{
    SCOPED(arena) keys = {0};
    struct table seen = {.arena = &keys};
    ARRAY_EACH (each, &auditor->tree->pages) {
        struct node *file = *each;
        if (!file->page || !file->page->switcher || file->is_leftover ||
            checker_excludes_page(auditor->checker, file->path))
            continue;
        /* Every page of a build names the same list, so one stands for all. */
        const struct build *build = checker_build(auditor->checker, file);
        struct str key = arena_concat(&keys, TABLE_KEY(build), ref_text(file->page->switcher));
        if (table_add(&seen, key, NULL))
            check_switcher(auditor, build, file);
    }
}
