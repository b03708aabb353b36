#include "html/parser.h"

#include "base/utf8.h"
#include "html/decode.h"
#include "html/excerpts.h"
#include "html/extract.h"
#include "html/fast_path.h"
#include "html/sax.h"
#include "html/scan.h"

enum {
    USUAL_CHUNK_SIZE = 1024,
    MOST_TAGS_PER_CHUNK = 256
};

struct parser {
    enum parser_mode mode;
    struct names names;
    struct arena arena;
    struct buffer decoded;
    struct tag_cache tag_cache;
    struct chunks chunks;
    ARRAY(struct chunk_use) uses;
    struct table whole_refs;
    bool keeps_excerpts;
    ARRAY(struct html_excerpt) spans; /* beside `uses` */
};

struct parser *parser_new(enum parser_mode mode)
{
    struct parser *parser = memory_zeroed(1, sizeof(*parser));
    parser->mode = mode;
    names_init(&parser->names);
    parser->tag_cache = (struct tag_cache){.names = &parser->names, .arena = &parser->arena};
    return parser;
}

void parser_keep_excerpts(struct parser *parser, bool keeps)
{
    parser->keeps_excerpts = keeps;
}

/* Whether a tag starts a chunk depends on its own bytes and on `gap`, the distance from the tag
 * before. So two pages that differ in one place cut the HTML after it in the same way again. */
static bool starts_chunk(uint64_t hash, size_t gap, size_t tags_before)
{
    return tags_before >= MOST_TAGS_PER_CHUNK ||
           (tags_before > 0 && (hash >> 32) % USUAL_CHUNK_SIZE < gap);
}

/* Where the text of a script or a style starts. */
struct raw_text {
    struct parser *parser;
    struct chunk_refs *chunk_refs;
    struct ref_at start;
};

static void add_text_ref(void *context, enum ref_type type, enum ref_role role, struct str text,
                         uint32_t line)
{
    const struct raw_text *raw = context;
    SCOPED(buffer) valid = {0};
    utf8_add_sanitized(&valid, text);
    struct ref_at ref_at = raw->start;
    ref_at.ref = ref_new(&raw->parser->arena, type, role, buffer_str(&valid));
    ref_at.line += line;
    tag_cache_add_ref(&raw->parser->tag_cache, raw->chunk_refs, ref_at);
}

static void read_tag(struct parser *parser, struct tag_filter *tag_filter,
                     const struct token *token, struct chunk_refs *chunk_refs, uint32_t line)
{
    const struct nesting *nesting = &tag_filter->nesting;
    bool was_in_main = nesting->main_depth > 0;
    struct str text = tag_filter_accept(tag_filter, token);
    struct ref_at ref_at = {.line = line,
                            .in_main = was_in_main || nesting->main_depth > 0,
                            .in_graphic = nesting->graphics > 0};
    ref_at.is_reference = !ref_at.in_main && extract_is_reference(&token->attributes);
    tag_cache_add(&parser->tag_cache, token, chunk_refs, ref_at);
    if (!text.size)
        return;
    ref_at.line += scan_count_lines(token->text.data, text.data, tag_filter->lexer.vector);
    extract_text_refs(token->element, text, add_text_ref,
                      &(struct raw_text){parser, chunk_refs, ref_at});
}

static uint32_t count_lines(const struct tag_filter *tag_filter, const char *at, const char *end)
{
    return tag_filter->uses_simd_skip ? simd_count_lines(at, end, tag_filter->lexer.end)
                                      : scan_count_lines(at, end, tag_filter->lexer.vector);
}

/* Filters up to the start of the next chunk. The chunk is filled when the tag cache is flushed. */
static struct chunk read_chunk(struct parser *parser, struct tag_filter *tag_filter)
{
    const struct lexer *lexer = &tag_filter->lexer;
    const char *start = lexer->at, *counted = start;
    struct chunk_refs *chunk_refs = arena_new(&parser->arena, struct chunk_refs);
    chunk_refs_fill(chunk_refs, &parser->arena, NULL, 0);
    struct chunk chunk = {.before = tag_filter->nesting, .chunk_refs = chunk_refs};
    tag_filter->traits = 0;

    struct token token;
    for (size_t tags = 0; tag_filter_next(tag_filter, &token); tags++) {
        /* A markup error stays in one chunk with the link before it. */
        if (starts_chunk(str_hash(token.text), (size_t)(token.text.data - counted), tags) &&
            !extract_is_markup_error(&token.attributes)) {
            tag_filter->lexer.at = token.text.data;
            break;
        }
        chunk.lines += count_lines(tag_filter, counted, token.text.data);
        counted = token.text.data;
        read_tag(parser, tag_filter, &token, chunk_refs, chunk.lines);
    }
    chunk.lines += count_lines(tag_filter, counted, lexer->at);
    chunk.text = str_between(start, lexer->at);
    chunk.after = tag_filter->nesting;
    chunk.ends_page = lexer->at == lexer->end;
    chunk_refs->traits = tag_filter->traits;
    return chunk;
}

/* `file` is the start of the bytes that `text` is a view of, or NULL if it was converted. */
static struct page *read_filtered(struct parser *parser, struct str text, const char *file,
                                  bool is_xml)
{
    struct tag_filter tag_filter =
        tag_filter_new(&parser->names, text, is_xml, parser->mode == PARSER_FILTERED);
    bool parsed = true;
    parser->uses.count = parser->spans.count = 0;
    for (uint32_t line = 1; text.size;) {
        struct chunk fresh;
        const struct chunk *chunk = chunks_find(&parser->chunks, text, &tag_filter.nesting);
        if (!chunk) {
            tag_filter.lexer.at = text.data;
            fresh = read_chunk(parser, &tag_filter);
            chunks_offer(&parser->chunks, text, &fresh);
            chunk = &fresh;
        }
        array_push(&parser->uses, (struct chunk_use){chunk->chunk_refs, line,
                                                     file ? (uint32_t)(text.data - file) : 0});
        array_push(&parser->spans, (struct html_excerpt){str_head(text, chunk->text.size), line,
                                                         chunk->before, NULL});
        line += chunk->lines;
        tag_filter.nesting = chunk->after;
        text = str_skip(text, chunk->text.size);
        if (!text.size || tag_cache_is_full(&parser->tag_cache))
            parsed = tag_cache_flush(&parser->tag_cache) && parsed;
    }
    if (!parsed)
        chunks_forget(&parser->chunks);
    return parsed ? page_new(&parser->arena, parser->uses.items, parser->uses.count) : NULL;
}

const struct page *parser_read(struct parser *parser, struct str bytes, enum syntax syntax,
                               struct str content_type)
{
    struct str text = decode_page(&parser->names, bytes, content_type, &parser->decoded);
    if (syntax == SYNTAX_CSS)
        return style_read(&parser->arena, text);
    bool is_converted = text.data == parser->decoded.data, is_xml = syntax == SYNTAX_XML;
    struct page *page =
        parser->mode == PARSER_WHOLE
            ? whole_read(&parser->names, &parser->arena, &parser->whole_refs, text, is_xml)
            : read_filtered(parser, text, is_converted ? NULL : bytes.data, is_xml);
    const struct html_excerpt all = {.html = text, .line = 1};
    if (page && parser->keeps_excerpts)
        page->excerpts = excerpts_keep(&parser->arena, &parser->names, page,
                                       parser->mode == PARSER_WHOLE ? &all : parser->spans.items);
    return page;
}

size_t parser_tags_parsed(const struct parser *parser)
{
    return parser->tag_cache.tags_parsed;
}

void parser_trim(struct parser *parser)
{
    buffer_free(&parser->decoded);
    tag_cache_free(&parser->tag_cache);
    chunks_forget(&parser->chunks);
    array_free(&parser->uses);
    array_free(&parser->spans);
    table_free(&parser->whole_refs);
}

void parser_free(struct parser *parser)
{
    if (!parser)
        return;
    parser_trim(parser);
    arena_free(&parser->arena);
    free(parser);
}
