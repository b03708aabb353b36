#include "check/patterns.h"

#include "base/log.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdatomic.h>

enum {
    MATCH_LIMIT = 1000 * 1000,
    HEAP_LIMIT_KIB = 64 * 1024
};

struct pattern {
    pcre2_code *code;
    pcre2_match_context *limits;
    struct str text;
    atomic_bool failed;
};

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
    array_push(patterns, pattern);
    return NULL;
}

void patterns_free(pattern_array *patterns)
{
    ARRAY_EACH (pattern, patterns) {
        pcre2_code_free((*pattern)->code);
        pcre2_match_context_free((*pattern)->limits);
    }
    array_free(patterns);
}

bool pattern_matches(struct pattern *pattern, struct str text)
{
    if (atomic_load(&pattern->failed))
        return false;
    pcre2_match_data *match = memory_checked(pcre2_match_data_create(1, NULL));
    int result = pcre2_match(pattern->code, (PCRE2_SPTR)(text.size ? text.data : ""), text.size, 0,
                             0, match, pattern->limits);
    pcre2_match_data_free(match);
    if (result < 0 && result != PCRE2_ERROR_NOMATCH && !atomic_exchange(&pattern->failed, true))
        log_error(
            "the pattern '%s' backtracks past the limit on '%.*s'; write it without nested repeats",
            pattern->text.data, STR_ARG(str_head(text, 200)));
    return result >= 0;
}

bool patterns_match(const pattern_array *patterns, struct str text)
{
    ARRAY_EACH (pattern, patterns)
        if (pattern_matches(*pattern, text))
            return true;
    return false;
}

bool patterns_failed(const pattern_array *patterns)
{
    ARRAY_EACH (pattern, patterns)
        if (atomic_load(&(*pattern)->failed))
            return true;
    return false;
}
