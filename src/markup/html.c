/* Finds links in the HTML that authors write: raw blocks, tags in Markdown, and templates. */
#include "html/charref.h"
#include "html/lexer.h"
#include "markup/readers.h"

enum {
    LONGEST_TAG = 4096
};

/* The size of what follows a start tag and is not prose. */
static size_t code_size(const struct token *token, struct str after)
{
    static const char *const ends[] = {"</pre", "</code",   "</kbd",   "</samp",
                                       "</tt",  "</script", "</style", "</textarea"};
    for (size_t i = 0; i < COUNT_OF(ends) && !token->is_end; i++)
        if (str_is_nocase(token->name, ends[i] + 2))
            return str_find_nocase(after, ends[i]);
    return 0;
}

size_t read_html_tag(struct source_links *links, struct str text)
{
    static const enum attribute wanted[] = {ATTRIBUTE_HREF, ATTRIBUTE_SRC, ATTRIBUTE_DATA,
                                            ATTRIBUTE_POSTER, ATTRIBUTE_ACTION};
    if (str_starts(text, "<!--"))
        return str_find(text, "-->");
    size_t name_end = 1 + str_span(str_skip(text, 1), ASCII_ALNUM "-");
    if (!ascii_is_alpha(str_at(text, 1)) || !ascii_is_one_of(str_at(text, name_end), " \t\r\n/>") ||
        !str_contains(str_head(text, LONGEST_TAG), ">"))
        return 0;
    if (!links->html_names)
        names_init(links->html_names = arena_new(&links->arena, struct names));
    struct lexer lexer = {
        .names = links->html_names, .at = text.data, .end = str_end(str_head(text, LONGEST_TAG))};
    struct token token;
    if (!lexer_next(&lexer, &token))
        return 0;
    struct str after = str_skip(text, token.text.size);
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        struct str written = str_trim(attributes_get(&token.attributes, wanted[i]));
        if (!written.size)
            continue;
        SCOPED(buffer) value = {0};
        charref_decode(&value, written);
        struct source_link *link =
            source_links_add(links, SOURCE_LINK_URL, buffer_str(&value), written);
        link->syntax = LINK_ATTRIBUTE;
        if (str_contains(written, "://") && str_has_prefix(after, written) &&
            str_at(after, written.size) == '<') {
            link->caption = source_links_split(links, str_head(after, written.size));
            return token.text.size + written.size;
        }
    }
    return token.text.size + code_size(&token, after);
}

void read_html(struct source_links *links, struct str text)
{
    while ((text = str_skip(text, str_find(text, "<"))).size) {
        size_t size = read_html_tag(links, text);
        text = str_skip(text, size ? size : 1);
    }
}

void read_template(struct source_links *links, struct str text)
{
    source_links_enter(links, HELD_BY_TEMPLATE, STR(""));
    while (text.size) {
        size_t comment = str_find(text, "{#");
        read_html(links, str_head(text, comment));
        text = str_skip(text, comment);
        text = str_skip(text, str_find(text, "#}"));
    }
}
