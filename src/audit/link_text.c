/* Reports the link markup that reached the reader as text. The parser has kept the paragraphs that
 * may have some, and slip.h finds it in those. */
#include "audit/auditor.h"

#include "audit/slip.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "base/url.h"

struct slip_search {
    struct auditor *auditor;
    struct names names;
    struct node *file;
    struct slips slips;
    bool shows_markup; /* as code */
};

static enum source_syntax syntax_of(struct arena *arena, const struct build *build,
                                    const struct node *file)
{
    const struct node *copy = build_source_copy(build, arena, file);
    struct str name = copy ? copy->path : STR("");
    str_take_suffix(&name, ".txt");
    return str_ends(name, ".md")    ? SOURCE_MARKDOWN
           : str_ends(name, ".rst") ? SOURCE_RST
                                    : SOURCE_UNKNOWN;
}

static void find_slips(void *context, const struct prose *prose)
{
    struct slip_search *search = context;
    if (prose->in_main || !(search->file->page->traits & PAGE_HAS_MAIN))
        slips_find(&search->slips, prose);
}

static void find_shown_markup(void *context, const struct prose *prose)
{
    static const char *const signs[] = {"](", ">`_", ":`", "}`"};
    struct slip_search *search = context;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        for (size_t at = 0;
             (at += str_find(str_skip(prose->text, at), signs[i])) < prose->text.size; at++)
            search->shows_markup |= prose->styles[at + 1] == PROSE_CODE;
}

/* The id of a page's first section is its title, in lower case. */
static bool is_about_markup(const struct page *page)
{
    PAGE_EACH_REF (use, ref_at, page) {
        if (ref_at->ref->role != ROLE_SECTION || !page_is_content(page, ref_at))
            continue;
        for (struct str title = ref_text(ref_at->ref); title.size;)
            if (str_in_list(str_take_until(&title, '-'), "syntax markup primer cheat cheatsheet"))
                return true;
        return false;
    }
    return false;
}

/* A page that teaches markup may show how not to write it. */
static bool teaches_markup(struct slip_search *search)
{
    search->shows_markup = false;
    if (is_about_markup(search->file->page))
        prose_read(&search->names,
                   &(struct html_excerpt){
                       .html = page_reader_content(search->auditor->reader, search->file)},
                   find_shown_markup, search);
    return search->shows_markup;
}

/* Whether the last definition or section before a line is that of a Python object. */
static bool is_in_docstring(const struct page *page, uint32_t line)
{
    bool is_object = false;
    PAGE_EACH_CONTENT_REF (use, ref_at, page)
        if (ref_at->ref->role == ROLE_SECTION && use->line + ref_at->line <= line)
            is_object = str_contains(ref_text(ref_at->ref), ".");
    return is_object;
}

static void report(struct auditor *auditor, struct node *file, const struct slip *slip)
{
    struct arena *arena = &auditor->outcomes->arena;
    struct str wrong = password_hide(&auditor->scratch, slip->wrong);
    struct outcome *outcome = auditor_blame(
        auditor, file,
        (struct other_fault){
            .fault = slip->fault, .target.page = wrong, .href = wrong, .line = slip->line});
    if (!slip->right.size)
        return;
    struct address right =
        address_new(arena, password_hide(&auditor->scratch, slip->right), STR(""));
    struct suggestion suggestion = {.target = right,
                                    .href = right.page,
                                    .reason = STR("the markup that makes a link here"),
                                    .is_verbatim =
                                        slip->is_verbatim && str_equal(wrong, slip->wrong)};
    outcome->suggestion = arena_keep(arena, suggestion);
}

static void check_page(struct slip_search *search, struct node *file)
{
    struct auditor *auditor = search->auditor;
    const struct build *build = checker_build(auditor->checker, file);
    if (file->is_leftover || build_is_auxiliary_page(build_path(build, file)))
        return;
    arena_reset(&auditor->scratch);
    search->file = file;
    search->slips = (struct slips){.arena = &auditor->scratch,
                                   .definitions.arena = &auditor->scratch,
                                   .syntax = syntax_of(&auditor->scratch, build, file)};
    for (const struct html_excerpt *excerpt = file->page->excerpts; excerpt;
         excerpt = excerpt->next)
        if (!prose_read(&search->names, excerpt, find_slips, search)) {
            log_warning("%s:%u: libxml2 gave up on a paragraph, so markup that is left as text "
                        "there is not found",
                        file->path.data, (unsigned)excerpt->line);
            array_push(&auditor->outcomes->unread, file->path);
        }
    slips_finish(&search->slips);
    /* A docstring may quote a URL in angle brackets, as RDF writes one. */
    if (search->slips.found.count && !teaches_markup(search))
        ARRAY_EACH (slip, &search->slips.found)
            if (checker_wants(auditor->checker, slip->fault->kind) &&
                !(slip->may_be_quoted && is_in_docstring(file->page, slip->line)))
                report(auditor, file, slip);
}

void audit_link_text(struct auditor *auditor)
{
    struct slip_search search = {.auditor = auditor};
    names_init(&search.names);
    ARRAY_EACH (file, &auditor->tree->pages)
        if ((*file)->page && (*file)->page->excerpts && !interrupt_requested())
            check_page(&search, *file);
}
