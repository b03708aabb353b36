#include "check/findings.h"

#include "base/password.h"

/* Links to one target may fail with different words. The choice must not depend on their order. */
static bool is_preferred(struct str message, int status, const struct finding *finding)
{
    int order = str_compare(message, finding->message);
    return order ? order < 0 : status < finding->status;
}

/* A finding's key is its target after one byte for the kind, so the target needs no copy. */
static struct table_entry *enter(struct findings *findings, enum kind kind, struct str target)
{
    struct buffer key = {0};
    buffer_add_char(&key, (char)kind);
    buffer_add(&key, target);
    struct table_entry *entry = table_enter(&findings->by_key, buffer_str(&key), &findings->arena);
    buffer_free(&key);
    return entry;
}

struct finding *findings_add(struct findings *findings, enum kind kind, struct str target,
                             struct str message, int status)
{
    struct table_entry *entry = enter(findings, kind, target);
    struct finding *finding = entry->value;
    if (finding && !is_preferred(message, status, finding))
        return finding;
    if (!finding) {
        finding = entry->value = arena_new(&findings->arena, struct finding);
        finding->kind = kind;
        finding->target = str_skip(entry->key, 1);
        array_push(&findings->list, finding);
    }
    finding->message = arena_copy(&findings->arena, message);
    finding->status = status;
    return finding;
}

struct link *findings_new_link(struct findings *findings, struct str href, struct str id)
{
    struct link *link = arena_new(&findings->arena, struct link);
    link->href = arena_copy(&findings->arena, password_hide(&findings->arena, href));
    link->id = id.size ? arena_copy(&findings->arena, id) : STR("");
    return link;
}

void finding_add_occurrence(struct finding *finding, struct occurrence occurrence)
{
    occurrence.order = (uint32_t)finding->occurrences.count;
    array_push(&finding->occurrences, occurrence);
}

void findings_add_for_file(struct findings *findings, enum kind kind, struct str path,
                           struct str message)
{
    struct finding *finding = findings_add(findings, kind, path, message, 0);
    finding_add_occurrence(
        finding, (struct occurrence){.page = finding->target,
                                     .link = findings_new_link(findings, STR(""), STR("")),
                                     .in_content = true});
}

void findings_merge(struct findings *findings, struct findings *other)
{
    if (other->list.count > findings->list.count) {
        struct findings larger = *other;
        *other = *findings;
        *findings = larger;
    }
    ARRAY_EACH (each, &other->list) {
        const struct finding *from = *each;
        struct finding *to =
            findings_add(findings, from->kind, from->target, from->message, from->status);
        ARRAY_EACH (occurrence, &from->occurrences)
            finding_add_occurrence(to, *occurrence);
    }
    arena_adopt(&findings->arena, &other->arena);
    findings_free(other);
}

static int compare_findings(const void *left, const void *right)
{
    const struct finding *a = *(struct finding *const *)left, *b = *(struct finding *const *)right;
    int order = str_compare(a->target, b->target);
    return order ? order : strcmp(kinds[a->kind].name, kinds[b->kind].name);
}

static int compare_occurrences(const void *left, const void *right)
{
    const struct occurrence *a = left, *b = right;
    int order = str_compare(a->page, b->page);
    return order                ? order
           : a->line != b->line ? COMPARE(a->line, b->line)
                                : COMPARE(a->order, b->order);
}

void findings_sort(struct findings *findings)
{
    table_free(&findings->by_key);
    findings_drop_empty(findings);
    ARRAY_EACH (each, &findings->list)
        array_sort(&(*each)->occurrences, compare_occurrences);
    array_sort(&findings->list, compare_findings);
}

void findings_drop_empty(struct findings *findings)
{
    size_t kept = 0;
    ARRAY_EACH (each, &findings->list) {
        if ((*each)->occurrences.count)
            findings->list.items[kept++] = *each;
        else
            array_free(&(*each)->occurrences);
    }
    findings->list.count = kept;
}

void findings_free(struct findings *findings)
{
    ARRAY_EACH (each, &findings->list)
        array_free(&(*each)->occurrences);
    array_free(&findings->list);
    table_free(&findings->by_key);
    arena_free(&findings->arena);
}

struct str finding_target_page(const struct finding *finding)
{
    struct str page = finding->target, id = finding->occurrences.items[0].link->id;
    if (id.size && str_has_suffix(page, id) && str_at(page, page.size - id.size - 1) == '#')
        page.size -= id.size + 1;
    return page;
}
