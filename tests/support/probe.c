/* Shows the Python tests what the parsers make of an input. Each line of standard input is a JSON
 * list, and gets one line of JSON in answer:
 *
 *   ["page", HTML]       -> [[ids], [links]]
 *   ["url", BASE, HREF]  -> the URL, "other" for another scheme, or null
 *   ["symbol", ID]       -> the qualified name
 *   ["html5"]            -> whether libxml2 has the HTML standard's tokenizer
 */
#include "base/json.h"
#include "base/percent.h"
#include "base/url.h"
#include "html/parser.h"
#include "html/sax.h"
#include "sphinx/symbol.h"

#include <stdio.h>
#include <stdlib.h>

static json_t *probe_page(struct parser *parser, struct str html)
{
    const struct page *page =
        parser_read(parser, html, SYNTAX_HTML, STR("text/html; charset=utf-8"));
    if (!page)
        return json_null();
    json_t *ids = json_array(), *links = json_array();
    PAGE_EACH_REF (use, ref_at, page)
        if (ref_at->ref->type == REF_ID || ref_at->ref->type == REF_LINK)
            json_append(ref_at->ref->type == REF_ID ? ids : links,
                        json_from_str(ref_text(ref_at->ref)));
    return json_pack("[oo]", ids, links);
}

static json_t *probe_url(struct arena *arena, struct str base_text, struct str href)
{
    struct url base, url;
    if (!url_parse_web(arena, base_text, &base) || !url_parse(arena, &base, href, &url))
        return json_null();
    if (!url_is_web(&url))
        return json_string("other");
    struct str text =
        arena_concat(arena, url_text(arena, &url), url.has_fragment ? STR("#") : STR(""));
    return json_from_str(
        arena_concat(arena, text, percent_encode(arena, url.fragment, PERCENT_FRAGMENT)));
}

int main(void)
{
    sax_init();
    struct parser *parser = parser_new(PARSER_FILTERED);
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, stdin) > 0;) {
        json_t *request = json_loads(line, JSON_ALLOW_NUL, NULL);
        struct str what = json_to_str(json_array_get(request, 0)),
                   first = json_to_str(json_array_get(request, 1));
        struct arena arena = {0};
        struct buffer out = {0};
        json_write(&out,
                   str_is(what, "page")    ? probe_page(parser, first)
                   : str_is(what, "html5") ? json_boolean(sax_follows_html5())
                   : str_is(what, "url")
                       ? probe_url(&arena, first, json_to_str(json_array_get(request, 2)))
                       : json_from_str(symbol_from_id(&arena, first).name),
                   JSON_ENSURE_ASCII);
        printf("%.*s\n", STR_ARG(buffer_str(&out)));
        buffer_free(&out);
        arena_free(&arena);
        json_decref(request);
    }
    free(line);
    parser_free(parser);
    return 0;
}
