#include "check/patterns.h"

#include "base/buffer.h"
#include "base/log.h"
#include "base/utf8.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdatomic.h>

enum {
    MATCH_LIMIT = 1000 * 1000,
    HEAP_LIMIT_KIB = 64 * 1024,
    KEY_SIZE = 3,
    BUCKET_BITS = 13,
    /* A pattern with a longer literal is so seldom tried that compiling it further does not pay. */
    LONGEST_COMMON_LITERAL = 8,
};

struct pattern {
    pcre2_code *code;
    pcre2_match_context *limits;
    struct str text;
    atomic_bool failed;
    struct str literal;
    size_t key_offset;    /* in the literal, of the bytes that it is listed by */
    struct pattern *next; /* in its bucket */
    size_t behind;        /* how many follow it there */
};

struct pattern_reader {
    struct arena *arena;
    struct str rest;
    bool is_lost; /* it has met syntax that may change what the rest means */
};

/* How often an atom stands in a match. */
enum repeat {
    ONCE,
    ONCE_OR_MORE,
    PERHAPS_NEVER
};

static struct str read_group(struct pattern_reader *reader);

static enum repeat read_repeat(struct pattern_reader *reader)
{
    const char *start = reader->rest.data;
    while (ascii_is_one_of(str_at(reader->rest, 0), "*+?{")) {
        size_t size = 1;
        if (reader->rest.data[0] == '{') {
            size += str_span(str_skip(reader->rest, 1), "0123456789,");
            reader->is_lost |= str_at(reader->rest, size++) != '}';
        }
        reader->rest = str_skip(reader->rest, size);
    }
    struct str signs = str_between(start, reader->rest.data);
    return !signs.size ? ONCE : str_in_list(signs, "+ +? ++") ? ONCE_OR_MORE : PERHAPS_NEVER;
}

/* Reads what follows a backslash, and gives the character that it stands for, or "". */
static struct str read_escape(struct pattern_reader *reader)
{
    struct str sign = str_head(reader->rest, 1);
    char c = str_at(sign, 0);
    reader->rest = str_skip(reader->rest, 1);
    if (c > ' ' && !ascii_is_alnum(c))
        return sign;
    if (c == 'x' && str_starts(reader->rest, "{"))
        str_take_until(&reader->rest, '}');
    else
        reader->is_lost |= !ascii_is_one_of(c, "dDwWsSbBAzZnrt");
    return STR("");
}

static void read_class(struct pattern_reader *reader)
{
    str_take_prefix(&reader->rest, "^");
    str_take_prefix(&reader->rest, "]");
    while (reader->rest.size && !str_take_prefix(&reader->rest, "]")) {
        char c = reader->rest.data[0];
        reader->rest = str_skip(reader->rest, 1);
        reader->is_lost |= c == '[';
        if (c == '\\')
            read_escape(reader);
    }
}

/* Reads what follows a '('. What a look-around needs is not counted. */
static struct str read_parentheses(struct pattern_reader *reader)
{
    struct str *rest = &reader->rest;
    bool looks_around = str_take_prefix(rest, "?=") || str_take_prefix(rest, "?!") ||
                        str_take_prefix(rest, "?<=") || str_take_prefix(rest, "?<!");
    if (!looks_around && !str_take_prefix(rest, "?:"))
        reader->is_lost |= ascii_is_one_of(str_at(*rest, 0), "?*");
    struct str literal = read_group(reader);
    return looks_around ? STR("") : literal;
}

/* Reads one atom. Gives the character if it is a plain one; *inner gets a group's literal. */
static struct str read_atom(struct pattern_reader *reader, struct str *inner)
{
    const char *start = reader->rest.data;
    utf8_take(&reader->rest);
    if (*start == '\\')
        return read_escape(reader);
    if (*start == '[')
        read_class(reader);
    else if (*start == '(')
        *inner = read_parentheses(reader);
    reader->is_lost |= ascii_is_one_of(*start, "*+?{");
    return ascii_is_one_of(*start, "[(.^$|") ? STR("") : str_between(start, reader->rest.data);
}

/* Reads up to the end of a group or of the pattern. PCRE2 has limited how deep groups nest. */
static struct str read_group(struct pattern_reader *reader)
{
    SCOPED(buffer) run = {0};
    struct str best = STR("");
    bool has_branches = false;
    for (bool is_last = false; !is_last;) {
        is_last = reader->is_lost || !reader->rest.size || str_take_prefix(&reader->rest, ")");
        has_branches |= !is_last && reader->rest.data[0] == '|';
        struct str inner = STR(""), character = is_last ? STR("") : read_atom(reader, &inner);
        enum repeat repeat = is_last ? ONCE : read_repeat(reader);
        if (repeat != PERHAPS_NEVER) {
            buffer_add(&run, character);
            best = inner.size > best.size ? inner : best;
        }
        if (repeat != ONCE || !character.size) {
            best = run.size > best.size ? arena_copy(reader->arena, buffer_str(&run)) : best;
            run.size = 0;
        }
    }
    return has_branches ? STR("") : best;
}

struct str pattern_literal(struct arena *arena, struct str pattern)
{
    struct pattern_reader reader = {arena, pattern, false};
    struct str literal = read_group(&reader);
    return reader.is_lost || reader.rest.size ? STR("") : literal;
}

static size_t bucket_of(const char *key)
{
    const unsigned char *bytes = (const unsigned char *)key;
    return (uint32_t)(bytes[0] | bytes[1] << 8 | bytes[2] << 16) * 0x9E3779B1U >>
           (32 - BUCKET_BITS);
}

/* Takes the emptiest bucket that the literal offers, so "https://" does not put all in one. */
static void list_pattern(pattern_array *patterns, struct arena *arena, struct pattern *pattern)
{
    if (!patterns->by_literal)
        patterns->by_literal = arena_zeroed(arena, 1U << BUCKET_BITS, sizeof(struct pattern *));
    struct pattern **list = &patterns->without_literal;
    size_t fewest = SIZE_MAX;
    for (size_t at = 0; at + KEY_SIZE <= pattern->literal.size; at++) {
        struct pattern **bucket = &patterns->by_literal[bucket_of(pattern->literal.data + at)];
        size_t count = *bucket ? (*bucket)->behind + 1 : 0;
        if (count <= fewest) {
            fewest = count;
            list = bucket;
            pattern->key_offset = at;
        }
    }
    pattern->next = *list;
    pattern->behind = *list ? (*list)->behind + 1 : 0;
    *list = pattern;
}

const char *patterns_add(pattern_array *patterns, struct arena *arena, struct str text)
{
    if (!text.size)
        return "the pattern is empty, and would match everything";
    int error;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)text.data, text.size,
                                     PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, &error, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR reason[256];
        pcre2_get_error_message(error, reason, sizeof(reason));
        return arena_format(
                   arena,
                   "bad pattern '%.*s': %s at offset %zu (patterns are regular expressions, "
                   "not globs: write .* for anything, and \\ before a literal sign)",
                   STR_ARG(text), (const char *)reason, (size_t)offset)
            .data;
    }
    struct pattern *pattern = arena_new(arena, struct pattern);
    pattern->code = code;
    pattern->text = arena_copy(arena, text);
    pattern->limits = memory_checked(pcre2_match_context_create(NULL));
    pcre2_set_match_limit(pattern->limits, MATCH_LIMIT);
    pcre2_set_heap_limit(pattern->limits, HEAP_LIMIT_KIB);
    pattern->literal = pattern_literal(arena, text);
    /* Where PCRE2 has no JIT, this fails and its interpreter serves. */
    if (pattern->literal.size <= LONGEST_COMMON_LITERAL)
        pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    list_pattern(patterns, arena, pattern);
    array_push_in(arena, patterns, pattern);
    return NULL;
}

void patterns_free(pattern_array *patterns)
{
    ARRAY_EACH (pattern, patterns) {
        pcre2_code_free((*pattern)->code);
        pcre2_match_context_free((*pattern)->limits);
    }
}

/* *match is made on first need, and serves for further calls. */
static bool run_pattern(struct pattern *pattern, struct str text, pcre2_match_data **match)
{
    if (atomic_load(&pattern->failed))
        return false;
    if (!*match)
        *match = memory_checked(pcre2_match_data_create(1, NULL));
    PCRE2_SPTR subject = (PCRE2_SPTR)(text.size ? text.data : "");
    int result = pcre2_match(pattern->code, subject, text.size, 0, 0, *match, pattern->limits);
    if (result == PCRE2_ERROR_JIT_STACKLIMIT)
        result = pcre2_match(pattern->code, subject, text.size, 0, PCRE2_NO_JIT, *match,
                             pattern->limits);
    if (result < 0 && result != PCRE2_ERROR_NOMATCH && !atomic_exchange(&pattern->failed, true))
        log_error(
            "the pattern '%s' backtracks past the limit on '%.*s'; write it without nested repeats",
            pattern->text.data, STR_ARG(str_head(text, 200)));
    return result >= 0;
}

bool pattern_matches(struct pattern *pattern, struct str text)
{
    pcre2_match_data *match = NULL;
    bool matches = run_pattern(pattern, text, &match);
    pcre2_match_data_free(match);
    return matches;
}

/* Whether a pattern's key at text[at] is part of the first place where the text has its literal. */
static bool has_literal_at(const struct pattern *pattern, struct str text, size_t at)
{
    size_t start = at - pattern->key_offset;
    return at >= pattern->key_offset && str_has_prefix(str_skip(text, start), pattern->literal) &&
           str_find_str(text, pattern->literal) == start;
}

bool patterns_match(const pattern_array *patterns, struct str text)
{
    if (!patterns->count)
        return false;
    pcre2_match_data *match = NULL;
    bool matches = false;
    for (size_t at = 0; at + KEY_SIZE <= text.size && !matches; at++)
        for (struct pattern *each = patterns->by_literal[bucket_of(text.data + at)];
             each && !matches; each = each->next)
            matches = has_literal_at(each, text, at) && run_pattern(each, text, &match);
    for (struct pattern *each = patterns->without_literal; each && !matches; each = each->next)
        matches = run_pattern(each, text, &match);
    if (match)
        pcre2_match_data_free(match);
    return matches;
}

bool patterns_failed(const pattern_array *patterns)
{
    ARRAY_EACH (pattern, patterns)
        if (atomic_load(&(*pattern)->failed))
            return true;
    return false;
}
