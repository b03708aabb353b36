#include "causes/cause_rules.h"

#include "audit/audit.h"
#include "base/path.h"
#include "check/local.h"
#include "check/makers.h"
#include "suggest/depth.h"
#include "trace/place.h"

void cause_survey_free(struct cause_survey *survey)
{
    table_free(&survey->types);
    arena_free(&survey->scratch);
    arena_free(&survey->arena);
}

/* Makes a path in the tree the subject of a key, and says whether there is one. */
static bool set_path(struct cause_key *key, const struct candidate *candidate, struct str path)
{
    const struct version *version = candidate->lead->file->version;
    key->is_in_build = version && str_has_prefix(path, version->folder);
    key->subject = key->is_in_build ? str_skip(path, version->folder.size) : path;
    return path.size > 0;
}

static bool same_leftovers(struct cause_survey *survey, const struct candidate *candidate,
                           struct cause_key *key)
{
    (void)survey;
    *key = (struct cause_key){.type = CAUSE_LEFTOVERS};
    return candidate->lead->file->is_leftover;
}

static bool same_setting(struct cause_survey *survey, const struct candidate *candidate,
                         struct cause_key *key)
{
    (void)survey;
    const struct source_place *source = candidate->lead->file->source;
    *key = (struct cause_key){.type = CAUSE_SETTING,
                              .mistake = (uintptr_t)(source ? source->setting : NULL)};
    /* No answer either way says nothing of the setting. */
    return key->mistake && candidate->finding->kind != KIND_UNVERIFIED;
}

/* One dead :issue:`999` is a mistake of the line that has it, and not of the role's setting. */
static bool only_link_of_setting(struct cause_survey *survey, const struct candidate *candidate,
                                 struct cause_key *key)
{
    const struct source_place *source = candidate->lead->file->source;
    return same_setting(survey, candidate, key) &&
           (source == source->setting || !source->line || source->setting->is_editable ||
            str_starts(source->setting->setting_name, "intersphinx"));
}

static bool same_failure(struct cause_survey *survey, const struct candidate *candidate,
                         struct cause_key *key)
{
    (void)survey;
    const struct verdict *verdict = candidate->finding->outcome->verdict;
    if (!verdict || !verdict->failure)
        return false;
    *key = (struct cause_key){.type = CAUSE_FAILURE, .mistake = verdict->failure};
    if (!failure_is_wholesale(verdict->failure)) {
        key->type = CAUSE_HOST;
        key->subject = verdict->end.url.host;
    }
    return true;
}

static bool same_page_lost_them(struct cause_survey *survey, const struct candidate *candidate,
                                struct cause_key *key)
{
    (void)survey;
    *key = (struct cause_key){.type = CAUSE_LOST_ANCHORS,
                              .subject = candidate->lead->link->start.page};
    return candidate->finding->kind == KIND_REMOVED_ANCHOR;
}

/* With :noindex:, an object's definition has its [source] link but no id, so the [docs] link in
 * that source has nothing to lead back to. */
static bool is_documented_without_id(struct cause_survey *survey, const struct occurrence *lead)
{
    struct address wanted = lead->link->start;
    const struct node *file = tree_find(survey->tree, survey->tree->root, wanted.page);
    struct str listing = link_file_path_in_build(lead->file), last_id = STR("");
    if (!file || !file->page || !str_starts(listing, "_modules/") || !wanted.id.size)
        return false;
    if (!str_take_suffix(&listing, "index.html"))
        listing = path_stem(listing);
    PAGE_EACH_CONTENT_REF (use, ref_at, file->page) {
        struct str text = ref_text(ref_at->ref), name = str_skip(text, str_find(text, "#") + 1);
        if (ref_at->ref->type == REF_ID)
            last_id = text;
        else if (name.size && str_has_suffix(wanted.id, name) &&
                 str_at(wanted.id, wanted.id.size - name.size - 1) == '.' &&
                 str_find_str(text, listing) < text.size)
            return !str_has_suffix(last_id, str_skip(wanted.id, str_find_last(wanted.id, '.')));
    }
    return false;
}

static bool same_gap_in_viewcode(struct cause_survey *survey, const struct candidate *candidate,
                                 struct cause_key *key)
{
    const struct occurrence *lead = candidate->lead;
    bool lacks_listing = maker_lists_module_without_page(lead);
    *key = (struct cause_key){.type = lacks_listing ? CAUSE_NO_LISTING : CAUSE_NO_INDEX};
    return lacks_listing || (lead->maker == MAKER_VIEWCODE && !lead->link->suggestion &&
                             candidate->finding->kind == KIND_MISSING_ANCHOR &&
                             is_documented_without_id(survey, lead));
}

/* Sphinx wrote the id, and its inventory says so. A theme or a later step has taken it away. */
static bool same_dropped_ids(struct cause_survey *survey, const struct candidate *candidate,
                             struct cause_key *key)
{
    (void)survey;
    *key = (struct cause_key){.type = CAUSE_DROPPED_IDS};
    return candidate->finding->is_in_inventory && candidate->finding->kind == KIND_MISSING_ANCHOR;
}

/* These mistakes of a maker's show as many kinds, and as missing folders that are not the cause. */
static bool same_known_mistake(struct cause_survey *survey, const struct candidate *candidate,
                               struct cause_key *key)
{
    (void)survey;
    const struct occurrence *lead = candidate->lead;
    *key = (struct cause_key){.type = CAUSE_MAKER, .maker = lead->maker};
    switch (lead->maker) {
    case MAKER_DIAGRAM:
    case MAKER_MATH:
        key->type = CAUSE_DEPTH;
        return depth_is_the_mistake(lead->link);
    case MAKER_THEME:
        key->type = CAUSE_DEPTH;
        return depth_is_fixed_in_template(lead->link);
    case MAKER_VIEWCODE:
        key->type = CAUSE_DOCS_LINKS;
        return lead->link->target_type == TARGET_FILE && lead->link->start.id.size &&
               !str_contains(lead->link->start.page, "_modules/");
    case MAKER_STUB:
        key->mistake = candidate->finding->kind;
        return true;
    default:
        return lead->maker == MAKER_MARKUP || lead->maker == MAKER_SINGLEHTML;
    }
}

/* One setting makes them all, so they are not a missing folder or a rewrite. */
static bool same_canonical(struct cause_survey *survey, const struct candidate *candidate,
                           struct cause_key *key)
{
    (void)survey;
    const struct finding *finding = candidate->finding;
    ARRAY_EACH (occurrence, &finding->occurrences)
        if (!occurrence->link->is_in_page || occurrence->link->ref->role != ROLE_CANONICAL ||
            occurrence->maker == MAKER_STUB)
            return false;
    *key = (struct cause_key){.type = CAUSE_CANONICAL, .mistake = finding->kind};
    return finding->kind != KIND_UNVERIFIED;
}

static bool same_href(struct cause_survey *survey, const struct candidate *candidate,
                      struct cause_key *key)
{
    (void)survey;
    const struct finding *finding = candidate->finding;
    const struct outcome *link = candidate->lead->link;
    /* Only a typed link is one mistake. A generator's links are grouped by their maker. */
    if (candidate->lead->maker && candidate->lead->maker != MAKER_THEME)
        return false;
    ARRAY_EACH (occurrence, &finding->occurrences)
        if (occurrence->link != link && !str_equal(occurrence->link->href, link->href))
            return false;
    *key = (struct cause_key){.type = CAUSE_HREF, .subject = link->href, .mistake = finding->kind};
    /* Two documents that both get "#usage" wrong have made two mistakes. */
    return link->is_in_page && link->href.size &&
           !(str_starts(link->href, "#") && candidate->lead->file->source &&
             !candidate->lead->maker);
}

/* Whether the finding is that a file of the checked tree is not there. */
static bool lacks_file(const struct finding *finding)
{
    const struct outcome *link = finding->outcome;
    if (finding->kind == KIND_STALE_INVENTORY)
        return !(link->fault->traits & FAULT_OF_FRAGMENT);
    return (finding->kind == KIND_MISSING_FILE || finding->kind == KIND_MISSING_STYLE_ASSET) &&
           link->target_type == TARGET_FILE && !(link->verdict && link->verdict->hops) &&
           !str_contains(finding->target, "://");
}

/* The first folder on a path that the tree lacks, with its slash; or "". */
static struct str find_missing_folder(struct tree *tree, struct str path)
{
    struct node *folder = tree->root;
    /* A link to a folder names a page, as one to "name.html" does. */
    struct str rest = path_folder(document_name(path));
    while (rest.size) {
        struct str name = str_take_until(&rest, '/');
        if (!(folder = tree_child(tree, folder, name)))
            return str_between(path.data, str_end(name) + 1);
    }
    return STR("");
}

/* Of a path outside the tree, so much says which place is meant. */
static struct str outside_folder(struct str path)
{
    enum {
        SYSTEM_DEPTH = 4 /* as in /usr/share/doc/name/ */
    };
    struct str rest = path_folder(path);
    bool is_rooted = str_take_prefix(&rest, "/");
    while (str_take_prefix(&rest, "../"))
        continue;
    if (!rest.size)
        return STR("");
    for (int depth = is_rooted && str_starts(rest, "usr/") ? SYSTEM_DEPTH : 1; depth; depth--)
        str_take_until(&rest, '/');
    return str_head(path, path_folder(path).size - rest.size);
}

/* Sphinx copies each download to a folder of its own, _downloads/HASH/. */
static bool same_downloads(struct cause_survey *survey, const struct candidate *candidate,
                           struct cause_key *key)
{
    enum {
        HASH_SIZE = 32
    };
    struct str folder = path_folder(candidate->finding->target);
    if (!str_take_suffix(&folder, "/") || path_name(folder).size != HASH_SIZE)
        return false;
    folder = path_folder(folder);
    *key = (struct cause_key){.type = CAUSE_DOWNLOADS};
    return str_ends(folder, "_downloads/") && lacks_file(candidate->finding) &&
           !find_missing_folder(survey->tree, folder).size && set_path(key, candidate, folder);
}

static bool same_missing_folder(struct cause_survey *survey, const struct candidate *candidate,
                                struct cause_key *key)
{
    struct str target = candidate->finding->target;
    *key = (struct cause_key){.type = CAUSE_FOLDER};
    if (lacks_file(candidate->finding))
        return set_path(key, candidate, find_missing_folder(survey->tree, target));
    if (candidate->finding->kind == KIND_OUTSIDE_TREE)
        key->subject = outside_folder(target);
    return key->subject.size > 0;
}

/* How many files with one extension the tree has, and how many it lacks. */
struct type_count {
    size_t present, missing;
};

static void count_types(struct cause_survey *survey)
{
    ARRAY_EACH (folder, &survey->tree->folders) {
        const struct table *children = tree_children(survey->tree, *folder);
        TABLE_EACH (child, children) {
            struct table_entry *entry =
                table_enter(&survey->types, path_extension(child->key), NULL);
            if (!entry->value)
                entry->value = arena_new(&survey->arena, struct type_count);
            ((struct type_count *)entry->value)->present++;
        }
    }
    ARRAY_EACH (finding, &survey->findings->list) {
        struct type_count *count = table_get(&survey->types, path_extension((*finding)->target));
        if (count && lacks_file(*finding))
            count->missing++;
    }
}

static bool is_mostly_missing(struct cause_survey *survey, struct str extension)
{
    enum {
        MISSING_PER_EXCEPTION = 5
    };
    if (!table_count(&survey->types))
        count_types(survey);
    const struct type_count *count = table_get(&survey->types, extension);
    return !count || count->missing >= MISSING_PER_EXCEPTION * count->present;
}

/* Whether the tree has the same picture or document in another format. */
static bool has_other_format(struct cause_survey *survey, struct str path)
{
    static const char *const formats[] = {".png", ".svg", ".jpg", ".pdf", ".woff2", ".woff", ".py"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        arena_reset(&survey->scratch);
        if (tree_find(survey->tree, survey->tree->root,
                      arena_concat(&survey->scratch, path_stem(path), str_from(formats[i]))))
            return true;
    }
    return false;
}

static bool same_missing_type(struct cause_survey *survey, const struct candidate *candidate,
                              struct cause_key *key)
{
    struct str target = candidate->finding->target;
    *key = (struct cause_key){.type = CAUSE_FILE_TYPE, .subject = path_extension(target)};
    return lacks_file(candidate->finding) && key->subject.size && !path_is_page(target) &&
           !outcome_has_certain_fix(candidate->lead->link) &&
           is_mostly_missing(survey, key->subject) &&
           (candidate->lead->maker || has_other_format(survey, target));
}

static bool is_word_byte(char c)
{
    return ascii_is_alnum(c) || (unsigned char)c >= 0x80;
}

/* A template that writes "#{{ pagename }}" makes another link on each page. */
static bool same_but_for_own_name(struct cause_survey *survey, const struct candidate *candidate,
                                  struct cause_key *key)
{
    const struct occurrence *lead = candidate->lead;
    if (!lead->link->is_in_page || (lead->maker && lead->maker != MAKER_THEME) ||
        candidate->finding->kind == KIND_UNVERIFIED)
        return false;
    struct str href = depth_without_climb(lead->link->href), names[2];
    size_t count = build_document_names(link_file_path_in_build(lead->file), names);
    for (size_t i = 0; i < count; i++) {
        size_t start = str_find_str(href, names[i]), end = start + names[i].size;
        if (start == href.size || is_word_byte(str_at(href, start - 1)) ||
            is_word_byte(str_at(href, end)))
            continue;
        arena_reset(&survey->scratch);
        *key = (struct cause_key){.type = CAUSE_OWN_NAME,
                                  .subject = arena_format(&survey->scratch, "%.*s{page}%.*s",
                                                          STR_ARG(str_head(href, start)),
                                                          STR_ARG(str_skip(href, end))),
                                  .mistake = candidate->finding->kind};
        return true;
    }
    return false;
}

/* If a sidebar or an index has a page too, the link to it is no author's slip. */
static bool same_folder_lacks_pages(struct cause_survey *survey, const struct candidate *candidate,
                                    struct cause_key *key)
{
    (void)survey;
    const struct finding *finding = candidate->finding;
    if (!lacks_file(candidate->finding) || !path_is_page(finding->target))
        return false;
    bool is_listed = finding->is_in_inventory;
    for (size_t i = 0; i < finding->occurrences.count && !is_listed; i++)
        is_listed = finding->occurrences.items[i].maker == MAKER_THEME ||
                    finding->occurrences.items[i].maker == MAKER_INDEX;
    *key = (struct cause_key){.type = CAUSE_PAGES};
    set_path(key, candidate, path_folder(document_name(finding->target)));
    return is_listed;
}

static bool same_maker(struct cause_survey *survey, const struct candidate *candidate,
                       struct cause_key *key)
{
    (void)survey;
    const struct finding *finding = candidate->finding;
    bool is_theme = candidate->lead->maker == MAKER_THEME;
    *key = (struct cause_key){.type = CAUSE_MAKER,
                              .maker = candidate->lead->maker,
                              .mistake =
                                  is_theme ? (uintptr_t)finding->outcome->fault : finding->kind};
    /* Somebody typed each of the theme's external links. */
    return key->maker && !(is_theme && finding->outcome->target_type == TARGET_WEB);
}

/* The rewrite is what is left of both targets without the whole words that they share at each end.
 */
static bool same_rewrite(struct cause_survey *survey, const struct candidate *candidate,
                         struct cause_key *key)
{
    (void)survey;
    const struct outcome *link = candidate->lead->link;
    const struct suggestion *advice = outcome_advice(link);
    if (!advice || !link->ref)
        return false;
    bool names_id = candidate->finding->target.size > link->start.page.size;
    struct str old = candidate->finding->target,
               new = names_id ? address_text(advice->target) : advice->target.page;
    size_t start = 0, end = 0;
    while (start < old.size && old.data[start] == str_at(new, start))
        start++;
    while (start && is_word_byte(old.data[start - 1]))
        start--;
    while (start + end < old.size &&
           start + end < new.size &&old.data[old.size - 1 - end] == new.data[new.size - 1 - end])
        end++;
    while (end && is_word_byte(old.data[old.size - end]) &&
           (is_word_byte(str_at(old, old.size - end - 1)) ||
            is_word_byte(str_at(new, new.size - end - 1))))
        end--;
    *key = (struct cause_key){.type = CAUSE_REWRITE,
                              .subject = str_skip(str_head(old, old.size - end), start),
                              .replacement = str_skip(str_head(new, new.size - end), start),
                              .mistake = candidate->finding->kind * 2U + advice->certain};
    return key->subject.size || key->replacement.size;
}

/* These faults say why a file is missing, whoever links to it, and one step mends them all. */
static bool same_reason_for_missing(struct cause_survey *survey, const struct candidate *candidate,
                                    struct cause_key *key)
{
    (void)survey;
    const struct fault *fault = candidate->finding->outcome->fault;
    *key = (struct cause_key){.type = CAUSE_FAULT, .mistake = (uintptr_t)fault};
    return fault == &fault_needs_host || fault == &fault_dead_symlink || fault == &fault_compressed;
}

/* For these, one step mends all findings. */
static bool same_remedy(struct cause_survey *survey, const struct candidate *candidate,
                        struct cause_key *key)
{
    (void)survey;
    enum kind kind = candidate->finding->kind;
    const struct fault *fault = candidate->finding->outcome->fault;
    *key = (struct cause_key){.type = CAUSE_FAULT, .mistake = (uintptr_t)fault};
    return fault == &fault_search_lacks_page || fault == &fault_switcher_lacks_slash ||
           kind == KIND_STALE_PAGE || kind == KIND_LFS_POINTER || kind == KIND_NEEDS_NOJEKYLL;
}

/* An author who gets the markup of one link wrong often does so throughout the document. And the
 * links of a hand-made table of contents all break together. */
static bool same_mistake_in_document(struct cause_survey *survey, const struct candidate *candidate,
                                     struct cause_key *key)
{
    (void)survey;
    const struct finding *finding = candidate->finding;
    const struct occurrence *lead = candidate->lead;
    bool lacks_anchor = finding->kind == KIND_MISSING_ANCHOR && !lead->link->suggestion;
    *key = (struct cause_key){.type = CAUSE_DOCUMENT,
                              .document = link_file_path_in_build(lead->file),
                              .mistake = (uintptr_t)finding->outcome->fault};
    if (lacks_anchor)
        set_path(key, candidate, lead->link->start.page);
    return !lead->maker && (lacks_anchor || finding->kind == KIND_LINK_AS_TEXT);
}

/* What no other rule has taken may still stand in several versions. */
static bool same_target(struct cause_survey *survey, const struct candidate *candidate,
                        struct cause_key *key)
{
    const struct finding *finding = candidate->finding;
    *key = (struct cause_key){.type = CAUSE_ALONE,
                              .maker = candidate->lead->maker,
                              .mistake = (uintptr_t)finding->outcome->fault + finding->kind};
    return survey->findings->facts->versions.count > 1 &&
           set_path(key, candidate, finding->target) && key->is_in_build;
}

const struct cause_rule cause_rules[] = {
    {same_leftovers, 1, IN_THE_SITE},
    {same_failure, 2, IN_THE_SITE},
    {same_setting, 2, IN_THE_SITE},
    {only_link_of_setting, 1, IN_THE_SITE},
    {same_page_lost_them, 2, IN_THE_SITE},
    {same_reason_for_missing, 2, IN_THE_SITE},
    {same_gap_in_viewcode, 1, IN_THE_SITE},
    {same_known_mistake, 2, IN_ONE_BUILD},
    {same_dropped_ids, 1, IN_THE_SITE},
    {same_canonical, 2, IN_ONE_BUILD},
    {same_href, 2, IN_ONE_BUILD},
    {same_downloads, 2, IN_ONE_BUILD},
    {same_missing_folder, 2, IN_ONE_BUILD},
    {same_missing_type, 2, IN_ONE_BUILD},
    {same_but_for_own_name, 2, IN_ONE_BUILD},
    {same_folder_lacks_pages, 3, IN_ONE_BUILD},
    {same_remedy, 2, IN_THE_SITE},
    {same_maker, 2, IN_ONE_BUILD},
    {same_rewrite, 2, IN_ONE_BUILD},
    {same_mistake_in_document, 3, IN_ONE_BUILD},
    {same_target, 2, IN_THE_SITE},
    {NULL, 0, IN_THE_SITE},
};
