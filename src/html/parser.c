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
    MOST_TAGS_PER_CHUNK = 256,
    TAG_MEMORY_LIMIT = 512 * 1024,
    LONGEST_REMEMBERED = 2048,
    /* libxml2 is called before the page's end once this much is waiting: */
    FULL_DOCUMENT = 128 * 1024,
    FULL_USES = 8192,
};

struct parsed_tag {
    const struct ref **refs;
    size_t ref_count;
};

/* A tag as it stands in a chunk. Its refs may not yet be known. */
struct tag_use {
    struct parsed_tag *tag; /* NULL for a ref of raw text, which `ref_at` has already */
    struct chunk_refs *chunk_refs;
    struct ref_at ref_at;
};

struct parser {
    enum parser_mode mode;
    struct names names;
    struct arena arena;
    struct buffer decoded;
    struct chunks chunks;
    ARRAY(struct chunk_use) uses;
    struct table whole_refs;
    bool keeps_excerpts;
    ARRAY(struct html_excerpt) spans; /* beside `uses` */

    /* The tag cache. It gathers filtered tags, and has libxml2 parse the new ones in one go. */
    struct table remembered; /* a tag as the tag filter wrote it -> struct parsed_tag */
    struct arena tag_memory; /* for those; it is emptied when full */
    struct buffer document;
    ARRAY(struct parsed_tag *) unparsed;
    size_t next_unparsed, tags_parsed;
    ARRAY(struct tag_use) tag_uses;
    ARRAY(const struct ref *) refs;
    ARRAY(struct ref_at) refs_at;
};

struct parser *parser_new(enum parser_mode mode)
{
    struct parser *parser = memory_zeroed(1, sizeof(*parser));
    parser->mode = mode;
    names_init(&parser->names);
    return parser;
}

void parser_keep_excerpts(struct parser *parser, bool keeps)
{
    parser->keeps_excerpts = keeps;
}

static void add_tag(struct parser *parser, const struct token *token, struct chunk_refs *chunk_refs,
                    struct ref_at ref_at)
{
    size_t start = parser->document.size;
    tag_filter_write_tag(&parser->document, token);
    struct str written = str_skip(buffer_str(&parser->document), start);
    struct table_entry unremembered = {0}, *entry = &unremembered;
    if (written.size <= LONGEST_REMEMBERED)
        entry = table_enter(&parser->remembered, written, &parser->tag_memory);
    if (entry->value) {
        parser->document.size = start;
    } else {
        entry->value = arena_new(&parser->tag_memory, struct parsed_tag);
        array_push(&parser->unparsed, entry->value);
    }
    array_push(&parser->tag_uses, (struct tag_use){entry->value, chunk_refs, ref_at});
}

static void add_ref(void *context, enum ref_type type, enum ref_role role, struct str text,
                    uint32_t line)
{
    (void)line;
    struct parser *parser = context;
    array_push(&parser->refs, ref_new(&parser->arena, type, role, text));
}

/* The document is flat, so libxml2 reports one element for each tag, in order. */
static void on_element(void *context, const struct token *token, const struct sax *sax)
{
    (void)sax;
    struct parser *parser = context;
    if (parser->next_unparsed++ >= parser->unparsed.count)
        return;
    struct parsed_tag *tag = parser->unparsed.items[parser->next_unparsed - 1];
    parser->refs.count = 0;
    extract_refs(token->element, &token->attributes, add_ref, parser);
    tag->ref_count = parser->refs.count;
    tag->refs = arena_duplicate(&parser->tag_memory, parser->refs.items,
                                tag->ref_count * sizeof(const struct ref *));
}

static void fill_chunks(struct parser *parser)
{
    const struct tag_use *uses = parser->tag_uses.items;
    for (size_t i = 0; i < parser->tag_uses.count; i++) {
        if (!uses[i].tag)
            array_push(&parser->refs_at, uses[i].ref_at);
        for (size_t n = 0; uses[i].tag && n < uses[i].tag->ref_count; n++) {
            struct ref_at ref_at = uses[i].ref_at;
            ref_at.ref = uses[i].tag->refs[n];
            array_push(&parser->refs_at, ref_at);
        }
        if (i + 1 == parser->tag_uses.count || uses[i + 1].chunk_refs != uses[i].chunk_refs) {
            chunk_refs_fill(uses[i].chunk_refs, &parser->arena, parser->refs_at.items,
                            parser->refs_at.count);
            parser->refs_at.count = 0;
        }
    }
}

/* Fills the chunks. False if libxml2 did not report every tag. */
static bool flush_tags(struct parser *parser)
{
    bool parsed =
        sax_parse(&parser->names, buffer_str(&parser->document), on_element, NULL, parser) &&
        parser->next_unparsed == parser->unparsed.count;
    fill_chunks(parser);
    parser->tags_parsed += parser->unparsed.count;
    parser->document.size = parser->unparsed.count = parser->next_unparsed =
        parser->tag_uses.count = 0;
    if (!parsed || parser->tag_memory.size > TAG_MEMORY_LIMIT) {
        table_clear(&parser->remembered);
        arena_reset(&parser->tag_memory);
    }
    return parsed;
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
    array_push(&raw->parser->tag_uses, (struct tag_use){NULL, raw->chunk_refs, ref_at});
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
    add_tag(parser, token, chunk_refs, ref_at);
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

/* Filters up to the start of the next chunk. The chunk is filled by flush_tags(). */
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
        if (!text.size || parser->document.size >= FULL_DOCUMENT ||
            parser->tag_uses.count >= FULL_USES)
            parsed = flush_tags(parser) && parsed;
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
    return parser->tags_parsed;
}

void parser_trim(struct parser *parser)
{
    buffer_free(&parser->decoded);
    table_free(&parser->remembered);
    arena_free(&parser->tag_memory);
    buffer_free(&parser->document);
    array_free(&parser->unparsed);
    array_free(&parser->tag_uses);
    array_free(&parser->refs);
    array_free(&parser->refs_at);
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
