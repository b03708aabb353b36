/* Checks that a build's search works: that its page has the scripts it needs, that a browser can
 * load its index, and that the results lead to pages. */
#include "audit/audit.h"
#include "audit/auditor.h"
#include "base/path.h"
#include "base/percent.h"
#include "html/lexer.h"

const struct fault fault_search_lacks_jquery = {
    KIND_BROKEN_METADATA, 0, "search does not work, since its page calls jQuery and loads none"};
const struct fault fault_search_lacks_language = {
    KIND_BROKEN_METADATA, 0, "search does not work, since its page does not load language_data.js"};
const struct fault fault_search_lacks_root = {
    KIND_BROKEN_METADATA, 0,
    "search results lead nowhere, since the page's <html> has no data-content_root"};
const struct fault fault_search_damaged = {
    KIND_BROKEN_METADATA, 0, "search does not work, since its index is damaged ({detail})"};
const struct fault fault_search_lacks_page = {KIND_BROKEN_METADATA, 0,
                                              "search offers a page that is not there"};

/* How the builders, and html_file_suffix, may name a document's page. */
static const char *const endings[] = {"/index.html", ".html", ".htm", ".xhtml"};

/* The ending with which a document has a page, or NULL. */
static const char *find_ending(struct auditor *auditor, const struct build *build, struct str name,
                               const char *likely)
{
    arena_reset(&auditor->scratch);
    for (size_t i = 0; i <= COUNT_OF(endings); i++) {
        const char *ending = i ? endings[i - 1] : likely;
        if (tree_find(build->tree, build->root,
                      arena_concat(&auditor->scratch, name, str_from(ending))))
            return ending;
    }
    return NULL;
}

/* A host's rule may still lead the reader to the page. */
static void check_missing(struct auditor *auditor, const struct build *build, struct node *file,
                          struct str name, const char *ending)
{
    struct arena *arena = &auditor->outcomes->arena;
    if (str_is(name, "index") || str_ends(name, "/index"))
        ending = strcmp(ending, endings[0]) == 0 ? ".html" : ending;
    struct str href =
        arena_concat(arena, percent_encode(arena, name, PERCENT_FILE_NAME), str_from(ending));
    struct target target;
    struct verdict verdict = auditor_judge(
        auditor, &(struct stated_link){href, ROLE_PLAIN, build->root, file, 0}, &target);
    if (verdict.state != LINK_GOOD)
        auditor_blame(auditor, file,
                      (struct other_fault){.fault = verdict_is(&verdict, KIND_MISSING_FILE)
                                                        ? &fault_search_lacks_page
                                                        : NULL,
                                           .target.page = target.name,
                                           .href = href});
}

static void check_index(struct auditor *auditor, struct build *build)
{
    struct node *file = build_file(build, SEARCH_INDEX_NAME);
    if (!file)
        return;
    const struct search_index *index = build_search_index(build);
    auditor_note_read(auditor, file);
    if (index->damage)
        auditor_blame_file(auditor, &fault_search_damaged, file, 0, str_from(index->damage));
    const char *usual = NULL;
    ARRAY(struct str) missing = {0};
    TABLE_EACH (document, &index->documents) {
        const char *ending = find_ending(auditor, build, document->key, usual ? usual : ".html");
        if (!ending)
            array_push_in(&auditor->outcomes->arena, &missing, document->key);
        /* Both builders give a document named "index" the same page. */
        else if (!usual || !str_ends(document->key, "index"))
            usual = ending;
    }
    /* If no document has a page, they have an ending that is not known here. */
    for (size_t i = 0; usual && i < missing.count; i++)
        check_missing(auditor, build, file, missing.items[i], usual);
}

/* What the search page runs. No script is run here, so only their texts can tell. */
struct search_page {
    struct node *file;
    struct str html;
    struct buffer inline_code;
    node_array scripts;
    struct buffer tools; /* Sphinx's searchtools.js */
    uint32_t tools_line;
    bool has_unknown; /* a script that could not be read, and so may supply anything */
};

static void add_script(struct auditor *auditor, struct search_page *page, const struct token *tag)
{
    struct str src = attributes_get(&tag->attributes, ATTRIBUTE_SRC);
    struct target target;
    struct verdict verdict = auditor_judge(
        auditor, &(struct stated_link){src, ROLE_SCRIPT, page->file, page->file, 0}, &target);
    struct node *file = verdict.end.mount == &auditor->checker->site.home ? verdict.end.node : NULL;
    /* An async or deferred script, such as for analytics, may run last, so none depends on it. */
    bool is_late = str_contains(tag->text, " async") || str_contains(tag->text, " defer");
    if (verdict.state != LINK_GOOD || !file) {
        page->has_unknown |= !is_late || str_contains(src, "jquery");
        return;
    }
    array_push_in(&auditor->outcomes->arena, &page->scripts, file);
    if (str_is(path_name(file->path), "searchtools.js") &&
        tree_read(auditor->tree, file, &page->tools) == 0)
        page->tools_line =
            1 + (uint32_t)str_count(str_between(page->html.data, tag->text.data), '\n');
}

/* Whether a script gives a value to one of the names in a list, as in "window.jQuery = x". */
static bool assigns(struct str code, const char *names)
{
    for (struct str list = str_from(names), name; (name = str_take_word(&list)).size;)
        for (struct str rest = code; (rest = str_skip(rest, str_find_str(rest, name))).size;) {
            rest = str_trim_start(str_skip(rest, name.size));
            if (str_starts(rest, "=") && !str_starts(rest, "=="))
                return true;
        }
    return false;
}

/* Whether the page loads the file that usually sets one of the names, or a bundle that does. A
 * script that replaces Sphinx's search needs none of them. */
static bool supplies(struct auditor *auditor, const struct search_page *page,
                     const char *usual_file, const char *names)
{
    ARRAY_EACH (script, &page->scripts)
        if (str_is(path_name((*script)->path), usual_file))
            return true;
    SCOPED(buffer) code = {0};
    names = arena_format(&auditor->scratch, "%s Search.query Search.performSearch", names).data;
    ARRAY_EACH (script, &page->scripts)
        if (!str_is(path_name((*script)->path), SEARCH_INDEX_NAME) &&
            (tree_read(auditor->tree, *script, &code) != 0 || assigns(buffer_str(&code), names)))
            return true;
    return assigns(buffer_str(&page->inline_code), names);
}

/* Sphinx's search used jQuery until version 5, and some themes use it to load the index. */
static bool needs_jquery(const struct search_page *page)
{
    struct str code = buffer_str(&page->inline_code);
    size_t load = str_find(code, "Search.loadIndex(");
    struct str before = str_tail(str_head(code, load), 60);
    bool waits =
        load < code.size && (str_contains(before, "jQuery(") || str_contains(before, "$("));
    ARRAY_EACH (script, &page->scripts)
        waits &= !str_is(path_name((*script)->path), SEARCH_INDEX_NAME);
    return waits || str_contains(buffer_str(&page->tools), "$(document).ready(");
}

/* These come of a theme or a template that is older than the Sphinx that built the pages. */
static const struct fault *find_fault(struct auditor *auditor, const struct search_page *page)
{
    struct str tools = buffer_str(&page->tools);
    if (!tools.size || page->has_unknown)
        return NULL;
    /* Sphinx ships no jQuery from version 6. An inline script that names it may load it. */
    if (needs_jquery(page) && !str_contains(buffer_str(&page->inline_code), "jquery") &&
        !supplies(auditor, page, "jquery.js", ".jQuery .$"))
        return &fault_search_lacks_jquery;
    /* From 3.4, only the search page's own template loads this. */
    if (str_contains(tools, "new Stemmer") &&
        !supplies(auditor, page, "language_data.js", "Stemmer"))
        return &fault_search_lacks_language;
    /* From 7.2. With the html builder, the results only lose their summaries. */
    if (str_contains(tools, "dataset.content_root") && page_is_index(page->file->path) &&
        !str_contains(page->html, "data-content_root") &&
        !supplies(auditor, page, "", "dataset.content_root"))
        return &fault_search_lacks_root;
    return NULL;
}

static void check_page(struct auditor *auditor, struct node *file)
{
    SCOPED(buffer) html = {0};
    /* Sphinx's script shows its results in that element. Other searches have their own. */
    if (!file || !file->page || file->page->base ||
        !page_count_id(file->page, STR("search-results")) ||
        tree_read(auditor->tree, file, &html) != 0)
        return;
    struct search_page page = {.file = file, .html = buffer_str(&html)};
    struct names names;
    names_init(&names);
    struct lexer lexer = {
        .names = &names, .at = page.html.data, .end = str_end(page.html), .vector = true};
    for (struct token tag; lexer_next(&lexer, &tag);) {
        if (tag.is_end || !str_is_nocase(tag.name, "script"))
            continue;
        buffer_add(&page.inline_code, lexer_take_raw_text(&lexer, &tag));
        if (attributes_has(&tag.attributes, ATTRIBUTE_SRC))
            add_script(auditor, &page, &tag);
    }
    const struct fault *fault = find_fault(auditor, &page);
    if (fault)
        auditor_blame_file(auditor, fault, file, page.tools_line, STR(""));
    buffer_free(&page.inline_code);
    buffer_free(&page.tools);
}

void audit_search(struct auditor *auditor, struct build *build)
{
    check_index(auditor, build);
    check_page(auditor, build_file(build, "search.html"));
    check_page(auditor, tree_find(build->tree, build->root, STR("search/index.html")));
}
