/* Reports the link markup that reached the reader as text. The parser has kept the paragraphs that
 * may have some, and slip.h finds it in those. */
#include "audit/auditor.h"

#include "audit/slip.h"
#include "base/interrupt.h"
#include "base/password.h"
#include "html/charref.h"
#include "html/decode.h"
#include "html/sax.h"

struct reading {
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
    struct reading *reading = context;
    if (prose->in_main || !(reading->file->page->traits & PAGE_HAS_MAIN))
        slips_find(&reading->slips, prose);
}

static void find_shown_markup(void *context, const struct prose *prose)
{
    static const char *const signs[] = {"](", ">`_", ":`", "}`"};
    struct reading *reading = context;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        for (size_t at = 0;
             (at += str_find(str_skip(prose->text, at), signs[i])) < prose->text.size; at++)
            reading->shows_markup |= prose->styles[at + 1] == PROSE_CODE;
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
static bool teaches_markup(struct reading *reading, struct str html)
{
    reading->shows_markup = false;
    if (is_about_markup(reading->file->page))
        prose_read(&reading->names, &(struct html_excerpt){.html = html}, find_shown_markup,
                   reading);
    return reading->shows_markup;
}

/* The lines of a page that are in a docstring or in a table of sphinx-needs. */
struct text_around {
    unsigned list_depth, table_depth; /* open <dl> and <table> elements, from such a one in */
    struct slip *next, *end;          /* the slips whose lines have not been passed */
};

static void leave_right_markup(struct text_around *around, uint32_t line)
{
    for (; around->next < around->end && around->next->line < line; around->next++)
        if (around->table_depth || (around->list_depth && around->next->may_be_quoted))
            around->next->fault = NULL;
}

static void on_element(void *context, const struct token *token, const struct sax *sax)
{
    struct text_around *around = context;
    struct str classes = attributes_get(&token->attributes, ATTRIBUTE_CLASS);
    bool is_list = str_is(token->name, "dl");
    unsigned *depth = is_list ? &around->list_depth : &around->table_depth;
    if (!is_list && !str_is(token->name, "table"))
        return;
    /* A slip on the line of a tag is taken to be inside its element. */
    leave_right_markup(around, sax_end_line(sax) + token->is_end);
    if (*depth || (is_list ? str_has_word(classes, STR("py")) : str_contains(classes, "NEEDS_")))
        *depth += token->is_end ? -1 : 1;
}

/* Drops the slips whose source is right. The tables of sphinx-needs show a need's text as it was
 * typed, and a docstring may quote a URL in angle brackets, as RDF writes one. */
static void drop_right_markup(struct reading *reading, struct str html)
{
    if (!str_contains(html, "NEEDS_") && !str_contains(html, "<cite>&lt;"))
        return;
    static const struct sax_handler handler = {.element = on_element, .wants_end_tags = true};
    struct slip *slips = reading->slips.found.items;
    struct buffer clean = {0};
    charref_sanitize_page(&clean, html);
    sax_parse(&reading->names, buffer_str(&clean), &handler,
              &(struct text_around){.next = slips, .end = slips + reading->slips.found.count});
    buffer_free(&clean);
}

static void report(struct auditor *auditor, struct node *file, const struct slip *slip)
{
    struct arena *arena = &auditor->outcomes->arena;
    struct str wrong = password_hide(&auditor->scratch, slip->wrong);
    struct outcome *outcome =
        outcomes_add_fault(auditor->outcomes, auditor->checker,
                           &(struct other_fault){.fault = slip->fault,
                                                 .target.page = wrong,
                                                 .href = wrong,
                                                 .file = link_file_of(auditor->checker, file),
                                                 .line = slip->line});
    if (!slip->right.size)
        return;
    struct address right =
        address_new(arena, password_hide(&auditor->scratch, slip->right), STR(""));
    struct suggestion suggestion = {.target = right,
                                    .href = right.page,
                                    .reason = STR("the markup that makes a link here"),
                                    .certain = slip->is_certain && str_equal(wrong, slip->wrong)};
    outcome->suggestion = arena_duplicate(arena, &suggestion, sizeof(suggestion));
}

static void check_page(struct reading *reading, struct node *file)
{
    struct auditor *auditor = reading->auditor;
    const struct build *build = checker_build(auditor->checker, file);
    if (file->is_leftover || build_is_auxiliary_page(build_path(build, file)))
        return;
    arena_reset(&auditor->scratch);
    reading->file = file;
    reading->slips = (struct slips){.arena = &auditor->scratch,
                                    .syntax = syntax_of(&auditor->scratch, build, file)};
    for (const struct html_excerpt *excerpt = file->page->excerpts; excerpt;
         excerpt = excerpt->next)
        if (!prose_read(&reading->names, excerpt, find_slips, reading))
            array_push(&auditor->outcomes->unread, file->path);
    slips_finish(&reading->slips);
    /* Few pages have a slip, so only those are read again. */
    struct buffer bytes = {0}, decoded = {0};
    struct str html = reading->slips.found.count && tree_read(auditor->tree, file, &bytes) == 0
                          ? decode_page(&reading->names, buffer_str(&bytes), STR(""), &decoded)
                          : STR("");
    drop_right_markup(reading, html);
    if (html.size && !teaches_markup(reading, html))
        ARRAY_EACH (slip, &reading->slips.found)
            if (slip->fault)
                report(auditor, file, slip);
    buffer_free(&bytes);
    buffer_free(&decoded);
    slips_free(&reading->slips);
}

void audit_link_text(struct auditor *auditor)
{
    struct reading reading = {.auditor = auditor};
    names_init(&reading.names);
    ARRAY_EACH (file, &auditor->tree->pages)
        if ((*file)->page && (*file)->page->excerpts && !interrupt_requested())
            check_page(&reading, *file);
}
