#include "targets.h"

#include "../support/dump.h"
#include "base/url.h"
#include "built.h"
#include "check/patterns.h"
#include "cli/config.h"
#include "compare/snapshot.h"
#include "html/extract.h"
#include "html/sax.h"
#include "lists.h"
#include "sphinx/inventory.h"
#include "sphinx/symbol.h"

#include <stdio.h>
#include <zlib.h>

void require(bool holds, const char *property)
{
    if (!holds) {
        fprintf(stderr, "does not hold: %s\n", property);
        abort();
    }
}

static void fuzz_page(struct arena *arena, struct str input)
{
    enum syntax syntax = input.size % 8 == 7 ? SYNTAX_XML : SYNTAX_HTML;
    struct parser *vector = parser_new(PARSER_FILTERED), *portable = parser_new(PARSER_PORTABLE);
    const struct page *page = parser_read(portable, input, syntax, STR(""));
    require(page, "libxml2 reports every tag that the sieve writes");
    struct str expected = dump_page(arena, page, true);
    /* The third reading is from remembered runs. */
    for (int reading = 0; reading < 3; reading++)
        require(str_equal(dump_page(arena, parser_read(vector, input, syntax, STR("")), true),
                          expected),
                "the fast path agrees with the plain one");
    parser_free(vector);
    parser_free(portable);
}

/* The first line is a pattern, and the rest is a text to try it on. */
static void fuzz_pattern(struct arena *arena, struct str input)
{
    struct str pattern = str_take_until(&input, '\n');
    pattern_array patterns = {0};
    if (!patterns_add(&patterns, arena, pattern) && pattern_matches(patterns.items[0], input)) {
        struct str literal = pattern_literal(arena, pattern);
        require(!literal.size || memmem(input.data, input.size, literal.data, literal.size),
                "a match holds the pattern's literal");
        require(patterns_match(&patterns, input), "the list finds what its pattern does");
    }
    patterns_free(&patterns);
}

static void fuzz_url(struct arena *arena, struct str input)
{
    struct url base = {.path = STR("/a/b.html")}, url, again;
    if (url_parse(arena, &base, input, &url) && url.scheme == URL_LOCAL)
        require(!str_contains(url.path, "/../") && !str_ends(url.path, "/.."),
                "a resolved path has no '..'");
    password_hide(arena, input);
    require(url_parse_web(arena, STR("https://h.example/a/b?q"), &base), "the base is a URL");
    if (!url_parse(arena, &base, input, &url) || !url_is_web(&url))
        return;
    struct str text = url_text(arena, &url);
    require(url_parse_web(arena, text, &again) && str_equal(url_text(arena, &again), text),
            "a resolved URL resolves to itself");
}

static void fuzz_values(struct arena *arena, struct str input)
{
    (void)arena;
    struct str url;
    unsigned seconds;
    if (refresh_parse(input, &seconds, &url))
        require(url.size && url.size < input.size, "a refresh's URL is a part of it");
    while (srcset_take(&input, &url))
        require(url.size && str_last(url) != ',' && str_find_any(url, " \t\n") == url.size,
                "a candidate is one word");
}

static void fuzz_style(struct arena *arena, struct str input)
{
    (void)arena;
    struct parser *parser = parser_new(PARSER_FILTERED);
    const struct page *page = parser_read(parser, input, SYNTAX_CSS, STR(""));
    PAGE_EACH_REF (use, ref_at, page)
        require(ref_at->ref->size && ref_at->line <= input.size,
                "a link is not empty, and is within the sheet");
    parser_free(parser);
}

/* Random bytes hardly ever inflate, so the input is also tried as the rows themselves. */
static void fuzz_inventory(struct arena *arena, struct str input)
{
    struct str header = STR("# Sphinx inventory version 2\n#\n#\n#\n");
    struct inventory inventory = {0};
    inventory_parse(&inventory, arena_concat(arena, header, input));
    inventory_free(&inventory);
    uLongf size = compressBound(input.size);
    Bytef *packed = arena_alloc(arena, size);
    require(compress2(packed, &size, (const Bytef *)input.data, input.size, 0) == Z_OK,
            "zlib compresses");
    require(!inventory_parse(&inventory,
                             arena_concat(arena, header, (struct str){(char *)packed, size})),
            "no row spoils the others");
    inventory_free(&inventory);
}

static void fuzz_symbol(struct arena *arena, struct str input)
{
    struct symbol symbol = symbol_from_id(arena, arena_concat(arena, STR("_CPPv4"), input));
    require(str_has_prefix(symbol.name, symbol.scope), "a name starts with its scope");
    symbol_of_link(arena, input, input);
    symbol_from_page(arena, input);
    symbol_id_is_generated(input);
}

static void fuzz_config(struct arena *arena, struct str input)
{
    (void)arena;
    struct settings settings;
    size_t line;
    settings_init(&settings);
    config_parse(&settings, &(struct provenance){STR("/nonexistent/"), true}, input, &line);
    require(!settings.net.allow_private && !settings.net.headers.count && !settings.net.cache &&
                !settings.net.cacert && !settings.output.file && !settings.reports.count &&
                !settings.new_baseline && !settings.new_snapshot && !settings.redirects &&
                !settings.rules.patterns[PATTERNS_INSECURE].count,
            "a stranger's configuration sets nothing harmful");
    settings_free(&settings);
}

static struct str rewrite_baseline(struct arena *arena, struct str text)
{
    struct baseline baseline = {0};
    struct buffer out = {0};
    size_t line;
    if (!baseline_parse(&baseline, text, &line))
        baseline_write(&baseline, &out);
    arena_free(&baseline.arena);
    return buffer_finish(&out, arena);
}

static void fuzz_baseline(struct arena *arena, struct str input)
{
    struct str once = rewrite_baseline(arena, input);
    /* A password is sought within 512 bytes, so hiding one may bring another '@' into reach. */
    require((input.size > 512 && str_contains(once, "***@")) ||
                str_equal(once, rewrite_baseline(arena, once)),
            "a written baseline reads back the same");
}

/* Random bytes hardly ever inflate, so the input is also tried as the records themselves. */
static void fuzz_snapshot(struct arena *arena, struct str input)
{
    const unsigned parts = SNAPSHOT_ANCHORS | SNAPSHOT_LINKS;
    const struct checker checker = {.rules = &(struct rules){.host = hosting_find(STR("static"))}};
    struct snapshot raw = {0}, plain = {0}, unpacked = {0};
    struct buffer packed = {0};
    snapshot_unpack(&raw, input, parts, &checker);
    require(!snapshot_pack(input, &packed), "small records can be packed");
    bool is_good = !snapshot_parse(&plain, input, parts, &checker);
    require(is_good == !snapshot_unpack(&unpacked, buffer_str(&packed), parts, &checker) &&
                table_count(&plain.faults) == table_count(&unpacked.faults),
            "packed records read the same");
    TABLE_EACH (entry, &plain.pages)
        require(!str_starts(entry->key, "/") &&
                    !str_contains(arena_format(arena, "/%.*s/", STR_ARG(entry->key)), "/../"),
                "no page lies outside the tree");
    buffer_free(&packed);
    snapshot_free(&raw);
    snapshot_free(&plain);
    snapshot_free(&unpacked);
}

fuzz_target *fuzz_find_target(const char *name)
{
    static const struct {
        const char *name;
        fuzz_target *target;
    } targets[] = {
        {"pattern", fuzz_pattern},     {"repair", fuzz_repair},
        {"page", fuzz_page},           {"url", fuzz_url},
        {"values", fuzz_values},       {"style", fuzz_style},
        {"inventory", fuzz_inventory}, {"symbol", fuzz_symbol},
        {"config", fuzz_config},       {"baseline", fuzz_baseline},
        {"redirects", fuzz_redirects}, {"slips", fuzz_slips},
        {"source", fuzz_source},       {"rewrite", fuzz_rewrite},
        {"url_list", fuzz_url_list},   {"replacements", fuzz_replacements},
        {"snapshot", fuzz_snapshot},
    };
    sax_init();
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        if (str_is(str_from(name), targets[i].name))
            return targets[i].target;
    fprintf(stderr, "no fuzz target '%s'\n", name ? name : "");
    exit(2);
}

void fuzz_run(fuzz_target *target, struct str input)
{
    struct arena arena = {0};
    /* A copy of the exact size, so that a read past its end is caught. */
    target(&arena, (struct str){arena_duplicate(&arena, input.data, input.size), input.size});
    arena_free(&arena);
}
