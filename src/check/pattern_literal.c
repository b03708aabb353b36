#include "check/pattern_literal.h"

#include "base/buffer.h"
#include "base/utf8.h"

struct reader {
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

static struct str read_group(struct reader *reader);

static enum repeat read_repeat(struct reader *reader)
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
static struct str read_escape(struct reader *reader)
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

static void read_class(struct reader *reader)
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
static struct str read_parentheses(struct reader *reader)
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
static struct str read_atom(struct reader *reader, struct str *inner)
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
static struct str read_group(struct reader *reader)
{
    struct buffer run = {0};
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
    buffer_free(&run);
    return has_branches ? STR("") : best;
}

struct str pattern_literal(struct arena *arena, struct str pattern)
{
    struct reader reader = {arena, pattern, false};
    struct str literal = read_group(&reader);
    return reader.is_lost || reader.rest.size ? STR("") : literal;
}
