/* Checks the addresses in a build's sitemap.xml, and in the sitemaps that an index of them lists.
 */
#include "audit/auditor.h"

#include "base/file.h"
#include "base/interrupt.h"
#include "sphinx/sitemap.h"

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

static void give_up(struct sitemaps *sitemaps, uint32_t line, const char *reason)
{
    array_push(&sitemaps->auditor->outcomes->unread, sitemaps->file->path);
    auditor_blame_file(sitemaps->auditor, &unreadable, sitemaps->file, line, str_from(reason));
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
        uint32_t line;
        int error = tree_read(auditor->tree, sitemaps.file, &bytes);
        if (error || bytes.size > SIZE_LIMIT)
            give_up(&sitemaps, 0, error ? file_error(error) : "larger than the limit of 50 MiB");
        else if (!sitemap_read(buffer_str(&bytes), check_location, &sitemaps, &line))
            give_up(&sitemaps, line, "it is not well-formed XML");
    }
}
