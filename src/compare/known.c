/* Decides which occurrences are old faults, for --since and the baseline alike.
 *
 * A fault is a kind and a target, in the content or the theme of a page. An occurrence is known if
 * its page, or a page that it continues, had that fault. Only a page with no past in its folder
 * takes over the faults that the theme had on any page.  */
#include "compare/compare.h"

#include "base/path.h"
#include "check/local.h"
#include "compare/predecessors.h"
#include "sphinx/symbol.h"

typedef ARRAY(const struct old_fault *) fault_array;

struct matcher {
    const struct snapshot *old;
    struct predecessor_finder finder;
    struct arena arena, scratch;
    struct buffer key;
    bool theme_has_link; /* of the finding at hand */
    /* A page's path -> how many of its numbered ids are missing, as size_t. */
    struct table old_numbered, new_numbered;
    fault_array *theme_faults; /* by old page's number; made on first need */
    /* For a baseline, what has covered an occurrence: a set of use_key()s, and one of the pages
     * whose numbered ids have shifted. */
    struct table used, renumbered;
};

static const struct old_fault *find_fault(struct matcher *matcher, enum kind kind,
                                          enum fault_area area, struct str name)
{
    return table_get(&matcher->old->faults, snapshot_fault_key(&matcher->key, kind, area, name));
}

static int compare_with_range(const void *number, const void *item)
{
    const struct page_range *range = item;
    return (*(const uint32_t *)number > range->last) - (*(const uint32_t *)number < range->first);
}

static struct str use_key(struct matcher *matcher, const struct old_fault *fault, struct str page)
{
    matcher->key.size = 0;
    buffer_add(&matcher->key, TABLE_KEY(fault));
    buffer_add(&matcher->key, page);
    return buffer_str(&matcher->key);
}

/* Whether the snapshot has a fault on a page, or if that is NULL, on any. */
static bool had_fault(struct matcher *matcher, enum kind kind, enum fault_area area,
                      struct str name, const struct old_page *page)
{
    const struct old_fault *fault = find_fault(matcher, kind, area, name);
    if (!fault || (page && !(fault->pages.count &&
                             bsearch(&page->number, fault->pages.items, fault->pages.count,
                                     sizeof(struct page_range), compare_with_range))))
        return false;
    if (matcher->old->is_baseline)
        table_add(&matcher->used, use_key(matcher, fault, page ? page->path : STR("")),
                  &matcher->arena);
    return true;
}

/* The file in a finding's target. Empty if it is no file. */
static struct str file_of(const struct finding *finding)
{
    struct str target = finding->target, start = finding->outcome->start.page;
    if (finding->outcome->target_type != TARGET_FILE)
        return STR("");
    return str_has_prefix(target, start) ? start : str_take_until(&target, '#');
}

/* The same as had_fault() for a finding's target, under each name that it may have had: its own,
 * that of a page which it continues, and the one that the same href gave on the old page. */
static bool had_target(struct matcher *matcher, const struct finding *finding, enum fault_area area,
                       struct str path, const struct old_page *page)
{
    struct arena *scratch = &matcher->scratch;
    if (had_fault(matcher, finding->kind, area, finding->target, page))
        return true;
    struct str file = file_of(finding), rest = str_skip(finding->target, file.size);
    if (!file.size)
        return false;
    const struct predecessors *before = predecessors_of(&matcher->finder, file);
    /* If b.html is a copy of a.html, which stays, then an old page's link to b.html is new. */
    bool follows_copies = !page || !str_equal(page->path, path);
    for (size_t i = 0; i < before->count; i++)
        if ((follows_copies || before->is_gone[i]) &&
            had_fault(matcher, finding->kind, area,
                      arena_concat(scratch, before->pages[i]->path, rest), page))
            return true;
    if (!page || str_equal(path_folder(page->path), path_folder(path)))
        return false;
    struct str way = path_relative(scratch, path_folder(path), file),
               old = path_normalize(scratch, path_join(scratch, path_folder(page->path), way));
    return had_fault(matcher, finding->kind, area, arena_concat(scratch, old, rest), page);
}

/* For a missing anchor such as a.html#id3, which Docutils numbers anew when the text above it
 * changes: its page. Otherwise empty. */
static struct str page_of_numbered(enum kind kind, struct str target)
{
    size_t sign = str_find_last(target, '#');
    return kind == KIND_MISSING_ANCHOR && symbol_id_is_generated(str_skip(target, sign + 1))
               ? str_head(target, sign)
               : STR("");
}

static void count_numbered(struct matcher *matcher, struct table *counts, enum kind kind,
                           struct str target)
{
    struct str page = page_of_numbered(kind, target);
    if (page.size)
        ++*table_obtain(counts, page, &matcher->arena, size_t);
}

/* A markup error is known, whatever its number, unless its page has more of them than it had. */
static bool was_renumbered(struct matcher *matcher, const struct finding *finding,
                           struct str old_path)
{
    const size_t *now = table_get(&matcher->new_numbered,
                                  page_of_numbered(finding->kind, finding->target)),
                 *before = table_get(&matcher->old_numbered, old_path);
    if (!now || !before || *now > *before)
        return false;
    table_add(&matcher->renumbered, old_path, NULL);
    return true;
}

static bool is_in_word(char c)
{
    return ascii_is_alnum(c) || (unsigned char)c >= 0x80;
}

static struct str take_word(struct str *text)
{
    while (text->size && !is_in_word(text->data[0]))
        *text = str_skip(*text, 1);
    size_t size = 0;
    while (is_in_word(str_at(*text, size)))
        size++;
    struct str word = str_head(*text, size);
    *text = str_skip(*text, size);
    return word;
}

static bool names_page(struct str word, struct str page)
{
    for (struct str rest = path_stem(page); rest.size;)
        if (str_equal(take_word(&rest), word))
            return true;
    return false;
}

static struct str take_other_word(struct str *text, struct str page, struct str other_page)
{
    struct str word = take_word(text);
    while (word.size && (names_page(word, page) || names_page(word, other_page)))
        word = take_word(text);
    return word;
}

/* Whether two targets differ only in punctuation and in words of two pages' paths. */
static bool differ_by_page(struct str a, struct str b, struct str page, struct str other_page)
{
    while (a.size || b.size)
        if (!str_equal(take_other_word(&a, page, other_page),
                       take_other_word(&b, page, other_page)))
            return false;
    return true;
}

static void list_theme_faults(struct matcher *matcher)
{
    size_t count = table_count(&matcher->old->files);
    matcher->theme_faults = arena_zeroed(&matcher->arena, count, sizeof(fault_array));
    TABLE_EACH (entry, &matcher->old->faults) {
        const struct old_fault *fault = entry->value;
        ARRAY_EACH (range, &fault->pages)
            for (size_t i = range->first;
                 fault->area == FAULT_IN_THEME && i <= range->last && i < count; i++)
                array_push_in(&matcher->arena, &matcher->theme_faults[i], fault);
    }
}

/* A theme writes the page's name into some links, such as _sources/NAME.rst.txt. */
static bool had_link_with_its_name(struct matcher *matcher, const struct finding *finding,
                                   struct str path, const struct old_page *page)
{
    if (!matcher->theme_faults)
        list_theme_faults(matcher);
    ARRAY_EACH (fault, &matcher->theme_faults[page->number])
        if ((*fault)->kind == finding->kind &&
            differ_by_page((*fault)->name, finding->target, path, page->path))
            return true;
    return false;
}

/* Whether the old build had the file that a theme's link leads to. A baseline of an earlier release
 * does not list such files. But an href like "../a.html" that leads to the root's a.html has no
 * entry only if it worked, so that file counts as there. */
static bool had_file(const struct matcher *matcher, const struct finding *finding, struct str href)
{
    if (!matcher->old->is_baseline)
        return table_find(&matcher->old->files, finding->target);
    while (str_take_prefix(&href, "../") || str_take_prefix(&href, "./"))
        continue;
    return table_find(&matcher->old->pages, finding->target) ||
           str_has_prefix(href, finding->target);
}

/* One href may be broken in some folders and good in others. So an old fault with that href does
 * not cover a link to a file which the old build had. */
static bool had_in_any_theme(struct matcher *matcher, const struct finding *finding,
                             const struct occurrence *occurrence)
{
    return had_target(matcher, finding, FAULT_IN_THEME, occurrence->file->path, NULL) ||
           (!had_file(matcher, finding, occurrence->link->href) &&
            had_fault(matcher, finding->kind, FAULT_BY_HREF, occurrence->link->href, NULL));
}

static bool was_on_page(struct matcher *matcher, const struct finding *finding,
                        const struct occurrence *occurrence, const struct old_page *page)
{
    struct str path = occurrence->file->path;
    /* A stray </div> ends the content early. Stored files may list the links after it as the
     * theme's. */
    if ((occurrence->in_theme || !occurrence->in_content) &&
        (had_target(matcher, finding, FAULT_IN_THEME, path, page) ||
         (!str_equal(path, page->path) && had_link_with_its_name(matcher, finding, path, page))))
        return true;
    return had_target(matcher, finding, FAULT_IN_CONTENT, path, page) ||
           (occurrence->after_markup_error && was_renumbered(matcher, finding, page->path));
}

static bool is_known(struct matcher *matcher, const struct finding *finding,
                     const struct occurrence *occurrence)
{
    struct str path = occurrence->file->path;
    bool is_baseline = matcher->old->is_baseline;
    arena_reset(&matcher->scratch);
    /* A baseline does not say on which pages the theme had a fault. */
    if (is_baseline && occurrence->in_theme &&
        (had_in_any_theme(matcher, finding, occurrence) ||
         (occurrence->after_markup_error && was_renumbered(matcher, finding, path))))
        return true;
    const struct predecessors *before = predecessors_of(&matcher->finder, path);
    for (size_t i = 0; i < before->count; i++)
        if (was_on_page(matcher, finding, occurrence, before->pages[i]))
            return true;
    /* A baseline may list a link after a stray </div> as the theme's, though the theme lacks it. */
    if (is_baseline)
        return !occurrence->in_content && !matcher->theme_has_link &&
               had_fault(matcher, finding->kind, FAULT_IN_THEME, finding->target, NULL);
    return occurrence->in_theme && !before->has_stayed && path_is_page(path) &&
           had_in_any_theme(matcher, finding, occurrence);
}

/* Whether a link led to the same address on the web before. What is wrong there is then not the
 * change's doing. */
static bool had_web_link(struct matcher *matcher, const struct occurrence *occurrence)
{
    const struct outcome *link = occurrence->link;
    struct str address = str_from(link->web_address);
    if (!table_find(&matcher->old->web_links, address))
        return false;
    struct finding finding = {.kind = KIND_OF_WEB_LINK, .target = address, .outcome = link};
    /* The files of --links-from have no past of their own, so that of any page stands for it. */
    if (link->is_from_file)
        return find_fault(matcher, finding.kind, FAULT_IN_CONTENT, finding.target) ||
               find_fault(matcher, finding.kind, FAULT_IN_THEME, finding.target);
    return outcome_is_minor(link) || is_known(matcher, &finding, occurrence);
}

/* The end of those occurrences of a finding that are in the same file as `first`. */
static struct occurrence *end_of_file(const struct finding *finding, struct occurrence *first)
{
    struct occurrence *end = first, *last = finding->occurrences.items + finding->occurrences.count;
    while (end < last && str_equal(end->file->path, first->file->path))
        end++;
    return end;
}

static void mark_known(struct matcher *matcher, struct findings *findings)
{
    TABLE_EACH (entry, &matcher->old->faults) {
        const struct old_fault *fault = entry->value;
        if (fault->area == FAULT_IN_CONTENT ||
            (fault->area == FAULT_IN_THEME &&
             !find_fault(matcher, fault->kind, FAULT_IN_CONTENT, fault->name)))
            count_numbered(matcher, &matcher->old_numbered, fault->kind, fault->name);
    }
    ARRAY_EACH (finding, &findings->list)
        count_numbered(matcher, &matcher->new_numbered, (*finding)->kind, (*finding)->target);

    ARRAY_EACH (each, &findings->list) {
        struct finding *finding = *each;

        matcher->theme_has_link = false;
        ARRAY_EACH (occurrence, &finding->occurrences)
            matcher->theme_has_link |= occurrence->in_theme;
        bool is_counted = finding->kind == KIND_UNRESOLVED_XREF && matcher->old->knows_references;
        struct finding counted = *finding;
        struct occurrence *end = finding->occurrences.items;
        ARRAY_EACH (occurrence, &finding->occurrences) {
            if (is_counted && occurrence == end) {
                end = end_of_file(finding, occurrence);
                counted.target = snapshot_counted_name(&matcher->arena, finding->target,
                                                       (size_t)(end - occurrence));
            }
            occurrence->is_known |=
                is_known(matcher, &counted, occurrence) || had_web_link(matcher, occurrence);
        }
    }
}

static void matcher_init(struct matcher *matcher, const struct snapshot *old,
                         struct checker *checker)
{
    struct table table = {.arena = &matcher->arena};
    *matcher = (struct matcher){.old = old,
                                .finder = {old, checker, &matcher->arena, table, table, table},
                                .old_numbered = table,
                                .new_numbered = table,

                                .used = table,
                                .renumbered = table};
}

static void matcher_free(struct matcher *matcher)
{
    buffer_free(&matcher->key);
    arena_free(&matcher->scratch);
    arena_free(&matcher->arena);
}

void known_skip_web_links(const struct snapshot *old, struct outcomes *outcomes,
                          struct checker *checker)
{
    SCOPED(matcher) matcher;
    matcher_init(&matcher, old, checker);
    struct table added = {.arena = &matcher.arena};
    OUTCOMES_EACH (holder, chunk, at, outcomes) {
        struct str address = str_from(at->outcome->web_address);
        if (at->outcome->state == LINK_PENDING &&
            !had_web_link(&matcher,
                          &(struct occurrence){.link = at->outcome,
                                               .file = &holder->file,
                                               .in_theme = !outcome_at_is_content(holder, at),
                                               .in_content = outcome_at_is_content(holder, at)}))
            table_add(&added, address, NULL);
    }
    ARRAY_EACH (each, &outcomes->all) {
        struct outcome *link = *each;
        if (link->state != LINK_PENDING || table_find(&added, str_from(link->web_address)))
            continue;
        struct target start;
        struct verdict verdict = {.state = LINK_SKIPPED, .skip = SKIP_UNCHANGED};
        arena_reset(&matcher.scratch);
        outcome_resolve(link, &checker->site, &matcher.scratch, &start);
        insecure_judge(checker, &start, link->ref->role, &verdict);
        outcome_set_verdict(link, &outcomes->arena, &verdict);
        stats_count(&outcomes->stats, address_text(link->start), link->target_type, &verdict);
    }
}

void known_mark(const struct snapshot *old, struct findings *findings, struct checker *checker)
{
    if (!table_count(&old->files))
        return;
    SCOPED(matcher) matcher;
    matcher_init(&matcher, old, checker);
    mark_known(&matcher, findings);
}

static int compare_ranges(const void *a, const void *b)
{
    return COMPARE(((const struct page_range *)a)->first, ((const struct page_range *)b)->first);
}

static struct snapshot snapshot_of(const struct baseline *baseline)
{
    struct snapshot old = {.is_baseline = true};
    ARRAY_EACH (entry, &baseline->entries) {
        struct old_fault *fault = snapshot_enter_fault(
            &old, entry->kind, entry->in_content ? FAULT_IN_CONTENT : FAULT_IN_THEME,
            entry->target);
        if (entry->in_content) {
            uint32_t number = snapshot_enter_file(&old, entry->place)->number;
            array_push_in(&old.arena, &fault->pages, (struct page_range){number, number});
        } else {
            snapshot_enter_fault(&old, entry->kind, FAULT_BY_HREF, entry->place);
        }
    }
    ARRAY_EACH (path, &baseline->present)
        table_add(&old.pages, *path, NULL);
    TABLE_EACH (entry, &old.faults)
        array_sort(&((struct old_fault *)entry->value)->pages, compare_ranges);
    return old;
}

static bool was_used(struct matcher *matcher, enum kind kind, enum fault_area area, struct str name,
                     struct str page)
{
    return table_find(&matcher->used,
                      use_key(matcher, find_fault(matcher, kind, area, name), page));
}

void known_mark_baseline(struct baseline *baseline, struct findings *findings,
                         struct checker *checker)
{
    if (!baseline->entries.count)
        return;
    SCOPED(snapshot) old = snapshot_of(baseline);
    SCOPED(matcher) matcher;
    matcher_init(&matcher, &old, checker);
    mark_known(&matcher, findings);
    ARRAY_EACH (entry, &baseline->entries) {
        enum kind kind = entry->kind;
        entry->is_found |=
            table_find(&matcher.renumbered, page_of_numbered(kind, entry->target)) ||
            (entry->in_content
                 ? was_used(&matcher, kind, FAULT_IN_CONTENT, entry->target, entry->place)
                 : was_used(&matcher, kind, FAULT_IN_THEME, entry->target, STR("")) ||
                       was_used(&matcher, kind, FAULT_BY_HREF, entry->place, STR("")));
    }
}
