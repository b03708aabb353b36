#include "built.h"

#include "fix/splice.h"
#include "html/parser.h"
#include "html/passage.h"

/* What a page's ids and links are, with their lines. A link that was `old` is listed as `new`. */
static struct str list_refs(struct arena *arena, struct str bytes, struct str old, struct str new)
{
    struct parser *parser = parser_new(PARSER_FILTERED);
    const struct page *page = parser_read(parser, bytes, SYNTAX_HTML, STR(""));
    struct buffer list = {0};
    PAGE_EACH_REF (use, ref_at, page) {
        struct str text = ref_text(ref_at->ref);
        if (ref_at->ref->type != REF_ID && ref_at->ref->type != REF_LINK)
            continue;
        buffer_format(&list, "\n%u ", (unsigned)(use->line + ref_at->line));
        buffer_add(&list, ref_at->ref->type == REF_LINK && str_equal(text, old) ? new : text);
    }
    parser_free(parser);
    return buffer_finish(&list, arena);
}

/* Rewrites each link to "old.html", as --repair would. */
void fuzz_repair(struct arena *arena, struct str input)
{
    struct str old = STR("old.html"), new = STR("../new.html?a&b#c");
    struct page_text page = page_text_new(input);
    written_links links = link_tags_find(arena, page.text, false, UINT32_MAX);
    ARRAY(struct splice) splices = {0};
    ARRAY_EACH (link, &links)
        if (str_equal(link->href, old) && !str_contains(link->written, "&"))
            array_push(&splices, (struct splice){*link, new, NULL});
    struct buffer out = {0};
    if (splices.count && splice_page(&page, splices.items, splices.count, &out))
        require(str_equal(list_refs(arena, input, old, new),
                          list_refs(arena, buffer_str(&out), old, new)),
                "a repaired page has the same ids and other links, on the same lines");
    struct names names;
    names_init(&names);
    passage_read(arena, &names, input, 1);
    buffer_free(&out);
    array_free(&splices);
    array_free(&links);
    page_text_free(&page);
}
