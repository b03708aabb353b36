#include "html/parser.h"

#include "html/batch.h"
#include "html/decode.h"
#include "html/extract.h"
#include "html/runs.h"
#include "html/sax.h"
#include "html/scan.h"
#include "html/sieve.h"
#include "html/skim.h"
#include "html/style.h"
#include "html/whole.h"

enum {
    USUAL_RUN_SIZE = 1024,
    MOST_TAGS_PER_RUN = 256
};

struct parser {
    enum parser_mode mode;
    struct names names;
    struct arena arena;
    struct buffer decoded;
    struct batch batch;
    struct runs runs;
    ARRAY(struct block_use) uses;
    struct table whole_facts;
};

void parser_init_library(void)
{
    sax_init();
}

struct parser *parser_new(enum parser_mode mode)
{
    struct parser *parser = memory_zeroed(1, sizeof(*parser));
    parser->mode = mode;
    names_init(&parser->names);
    parser->batch.names = &parser->names;
    parser->batch.arena = &parser->arena;
    return parser;
}

/* Whether a tag starts a run depends on its own bytes and on `gap`, the distance from the tag
 * before. So two pages that differ in one place cut the HTML after it in the same way again. */
static bool starts_run(uint64_t hash, size_t gap, size_t tags_before)
{
    return tags_before >= MOST_TAGS_PER_RUN ||
           (tags_before > 0 && (hash >> 32) % USUAL_RUN_SIZE < gap);
}

/* Sieves up to the start of the next run. The block is filled when the batch is flushed. */
static struct run read_run(struct parser *parser, struct sieve *sieve)
{
    const struct lexer *lexer = &sieve->lexer;
    const char *start = lexer->at, *counted = start;
    struct block *block = arena_new(&parser->arena, struct block);
    block_fill(block, &parser->arena, NULL, 0);
    struct run run = {.before = sieve->nesting, .block = block};
    sieve->traits = 0;

    struct token token;
    for (size_t tags = 0; sieve_next(sieve, &token); tags++) {
        /* A markup error stays in one block with the link before it. */
        if (starts_run(str_hash(token.text), (size_t)(token.text.data - counted), tags) &&
            !extract_is_markup_error(&token.attributes)) {
            sieve_put_back(sieve, &token);
            break;
        }
        run.lines += scan_count_lines(counted, token.text.data, lexer->vector);
        counted = token.text.data;
        bool was_in_main = sieve->nesting.main_depth > 0;
        sieve_accept(sieve, &token);
        batch_add(&parser->batch, &token, block,
                  (struct mark){
                      .line = run.lines,
                      .in_main = was_in_main || sieve->nesting.main_depth > 0,
                      .in_graphic = sieve->nesting.graphics > 0,
                  });
    }
    run.lines += scan_count_lines(counted, lexer->at, lexer->vector);
    run.text = str_between(start, lexer->at);
    run.after = sieve->nesting;
    run.ends_page = lexer->at == lexer->end;
    block->traits = sieve->traits;
    return run;
}

static const struct page *read_sieved(struct parser *parser, struct str text, bool is_xml)
{
    struct sieve sieve = {
        .lexer = {.names = &parser->names,
                  .at = text.data,
                  .end = str_end(text),
                  .vector = parser->mode == PARSER_SIEVED},
        .nesting.is_xml = is_xml,
        .skims = parser->mode == PARSER_SIEVED && skim_is_available(),
    };
    bool parsed = true;
    parser->uses.count = 0;
    for (uint32_t line = 1; text.size;) {
        struct run fresh;
        const struct run *run = runs_find(&parser->runs, text, &sieve.nesting);
        if (!run) {
            sieve.lexer.at = text.data;
            fresh = read_run(parser, &sieve);
            runs_offer(&parser->runs, text, &fresh);
            run = &fresh;
        }
        array_push(&parser->uses, (struct block_use){run->block, line});
        line += run->lines;
        sieve.nesting = run->after;
        text = str_skip(text, run->text.size);
        if (!text.size || batch_is_full(&parser->batch))
            parsed = batch_flush(&parser->batch) && parsed;
    }
    if (parsed)
        return page_new(&parser->arena, parser->uses.items, parser->uses.count);
    runs_forget(&parser->runs);
    return NULL;
}

const struct page *parser_read(struct parser *parser, struct str bytes, enum syntax syntax,
                               struct str content_type)
{
    struct str text = decode_page(&parser->names, bytes, content_type, &parser->decoded);
    if (syntax == SYNTAX_CSS)
        return style_read(&parser->arena, text);
    if (parser->mode == PARSER_WHOLE)
        return whole_read(&parser->names, &parser->arena, &parser->whole_facts, text);
    return read_sieved(parser, text, syntax == SYNTAX_XML);
}

size_t parser_tags_parsed(const struct parser *parser)
{
    return parser->batch.tags_parsed;
}

void parser_trim(struct parser *parser)
{
    buffer_free(&parser->decoded);
    batch_free(&parser->batch);
    runs_forget(&parser->runs);
    array_free(&parser->uses);
    table_free(&parser->whole_facts);
}

void parser_free(struct parser *parser)
{
    if (!parser)
        return;
    parser_trim(parser);
    arena_free(&parser->arena);
    free(parser);
}
