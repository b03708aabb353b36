#include "dump.h"

struct str dump_page(struct arena *arena, const struct page *page, bool in_full)
{
    static const char *const types[] = {[FACT_ID] = "id",
                                        [FACT_LINK] = "link",
                                        [FACT_BASE] = "base",
                                        [FACT_GENERATOR] = "generator",
                                        [FACT_MARKUP_ERROR] = "markup-error"};
    if (!page)
        return STR("unreadable");
    struct buffer text = {0};
    PAGE_EACH_MARK (use, mark, page) {
        buffer_format(&text, "%u %s %.*s%s", (unsigned)(use->line + mark->line),
                      types[mark->fact->type], STR_ARG(fact_text(mark->fact)),
                      mark->in_main ? " main" : "");
        if (in_full)
            buffer_format(&text, " role %d graphic %d", mark->fact->role, mark->in_graphic);
        buffer_add_char(&text, '\n');
    }
    if (in_full)
        buffer_format(&text, "traits %u\n", page->traits);
    return buffer_finish(&text, arena);
}
