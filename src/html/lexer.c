#include "html/lexer.h"

#include "html/scan.h"

enum {
    SPACE = 1,
    SLASH = 2,
    CLOSE = 4,
    EQUALS = 8,
    ENDS_NAME = SPACE | SLASH | CLOSE
};

static const unsigned char classes[256] = {
    [' '] = SPACE,  ['\n'] = SPACE, ['\t'] = SPACE, ['\r'] = SPACE,
    ['\f'] = SPACE, ['/'] = SLASH,  ['>'] = CLOSE,  ['='] = EQUALS,
};

static const char *skip_while(const char *at, const char *end, unsigned wanted)
{
    while (at < end && (classes[(unsigned char)*at] & wanted))
        at++;
    return at;
}

static const char *skip_until(const char *at, const char *end, unsigned wanted)
{
    while (at < end && !(classes[(unsigned char)*at] & wanted))
        at++;
    return at;
}

static const char *skip_past(const char *at, const char *end, const char *closer)
{
    struct str rest = str_between(at, end);
    return str_skip(rest, str_find(rest, closer) + strlen(closer)).data;
}

/* `at` is just after "<!--". */
static const char *skip_comment(const struct lexer *lexer, const char *at)
{
    for (const char *close = at;
         (close = scan_find(close, lexer->end, '>', lexer->vector)) < lexer->end; close++) {
        struct str body = str_between(at, close);
        if (!body.size || str_is(body, "-") || str_ends(body, "--") || str_ends(body, "--!"))
            return close + 1;
    }
    return lexer->end;
}

/* Passes over what a '<' starts when that is no tag. `at` is just after the '<'. */
static const char *skip_other(const struct lexer *lexer, const char *at)
{
    struct str rest = str_between(at, lexer->end);
    if (str_starts(rest, "!--"))
        return skip_comment(lexer, at + 3);
    if (lexer->reads_cdata && str_starts(rest, "![CDATA["))
        return skip_past(at, lexer->end, "]]>");
    return ascii_is_one_of(str_at(rest, 0), "!?/") ? skip_past(at, lexer->end, ">") : at;
}

/* `at` is just after the '='. Returns where the value ends. */
static const char *read_value(const struct lexer *lexer, const char *at, struct str *value)
{
    const char *end = lexer->end;
    at = skip_while(at, end, SPACE);
    if (at < end && (*at == '"' || *at == '\'')) {
        const char *close = scan_find(at + 1, end, *at, lexer->vector);
        *value = str_between(at + 1, close);
        return close < end ? close + 1 : end;
    }
    *value = str_between(at, skip_until(at, end, SPACE | CLOSE));
    return str_end(*value);
}

/* Reads an attribute that is written exactly as `opening` has it, such as ` href="`. */
static inline bool read_usual(const struct lexer *lexer, const char **at, const char *opening,
                              enum attribute attribute, struct attributes *attributes)
{
    size_t size = strlen(opening);
    if ((size_t)(lexer->end - *at) <= size || memcmp(*at, opening, size) != 0)
        return false;
    const char *value = *at + size, *close = scan_find(value, lexer->end, '"', lexer->vector);
    attributes_set(attributes, attribute, str_between(value, close));
    *at = close + (close < lexer->end);
    return true;
}

/* `at` is on the name. False if the page ends inside the tag, which a browser then drops. */
static bool read_tag(struct lexer *lexer, const char *open, const char *at, struct token *token)
{
    const char *end = lexer->end;
    token->name = str_between(at, skip_until(at, end, ENDS_NAME));
    token->attributes.present = 0;
    for (at = str_end(token->name);;) {
        /* These are nine in ten. */
        if (read_usual(lexer, &at, " class=\"", ATTRIBUTE_CLASS, &token->attributes) ||
            read_usual(lexer, &at, " href=\"", ATTRIBUTE_HREF, &token->attributes) ||
            read_usual(lexer, &at, " id=\"", ATTRIBUTE_ID, &token->attributes))
            continue;
        const char *gap = at;
        at = skip_while(at, end, SPACE | SLASH);
        if (at == end) {
            lexer->at = end;
            return false;
        }
        if (*at == '>') {
            token->self_closing = at > gap && at[-1] == '/';
            break;
        }
        struct str name = str_between(at, skip_until(at + 1, end, ENDS_NAME | EQUALS));
        struct str value = STR("");
        at = skip_while(str_end(name), end, SPACE);
        if (at < end && *at == '=')
            at = read_value(lexer, at + 1, &value);
        attributes_add(&token->attributes, name, value);
    }
    lexer->at = at + 1;
    token->text = str_between(open, lexer->at);
    token->key = names_key(token->name);
    token->element = names_find_element(lexer->names, token->name, token->key);
    return true;
}

bool lexer_next(struct lexer *lexer, struct token *token)
{
    const char *at = lexer->at, *end = lexer->end;
    while ((at = scan_find(at, end, '<', lexer->vector)) < end) {
        token->is_end = end - at > 1 && at[1] == '/';
        const char *name = at + 1 + token->is_end;
        if (name < end && ascii_is_alpha(*name))
            return read_tag(lexer, at, name, token);
        at = skip_other(lexer, at + 1);
    }
    lexer->at = end;
    return false;
}

/* Whether the text starts with the whole of a tag name. */
static bool starts_with_name(struct str text, struct str name)
{
    return str_equal_nocase(str_head(text, name.size), name) &&
           (classes[(unsigned char)str_at(text, name.size)] & ENDS_NAME);
}

/* In a script, "<!--" followed by "<script" makes the next "</script" part of the text, unless
 * "-->" comes first. */
static const char *find_end_tag(const struct lexer *lexer, const struct token *start)
{
    enum {
        PLAIN,
        ESCAPED,
        DOUBLE_ESCAPED
    } state = PLAIN;
    const char *at = lexer->at, *end = lexer->end;
    for (const char *open; (open = scan_find(at, end, '<', lexer->vector)) < end; at = open + 1) {
        if (state != PLAIN && str_contains(str_between(at, open), "-->"))
            state = PLAIN;
        struct str rest = str_between(open + 1, end);
        if (str_take_prefix(&rest, "/")) {
            if (!starts_with_name(rest, start->name))
                continue;
            if (state != DOUBLE_ESCAPED)
                return open;
            state = ESCAPED;
        } else if (state == PLAIN && start->element->id == ELEMENT_SCRIPT &&
                   str_starts(rest, "!--")) {
            state = ESCAPED;
        } else if (state == ESCAPED && starts_with_name(rest, start->name)) {
            state = DOUBLE_ESCAPED;
        }
    }
    return end;
}

struct str lexer_take_raw_text(struct lexer *lexer, const struct token *start)
{
    const char *from = lexer->at;
    lexer->at = start->element->id == ELEMENT_PLAINTEXT ? lexer->end : find_end_tag(lexer, start);
    return str_between(from, lexer->at);
}

bool nesting_equal(const struct nesting *a, const struct nesting *b)
{
    return a->main_key == b->main_key && a->main_depth == b->main_depth &&
           a->templates == b->templates && a->graphics == b->graphics && a->islands == b->islands &&
           a->is_xml == b->is_xml;
}

static bool starts_main(const struct token *token)
{
    return token->element->id == ELEMENT_MAIN ||
           (attributes_has(&token->attributes, ATTRIBUTE_ROLE) &&
            str_has_word(token->attributes.values[ATTRIBUTE_ROLE], STR("main")));
}

bool nesting_open(struct nesting *nesting, const struct token *token)
{
    unsigned traits = token->element->traits;
    if ((traits & ELEMENT_ENDS_GRAPHIC) && nesting_is_foreign(nesting))
        nesting->graphics = nesting->islands;
    bool foreign = nesting_is_foreign(nesting);
    if (token->self_closing && (foreign || nesting->is_xml || (traits & ELEMENT_IS_GRAPHIC)))
        return false;
    if (traits & ELEMENT_IS_VOID)
        return false;

    if (traits & ELEMENT_IS_GRAPHIC)
        nesting->graphics++;
    else if (foreign && (traits & ELEMENT_HOLDS_HTML))
        nesting->islands = nesting->graphics;
    else if (!foreign && token->element->id == ELEMENT_TEMPLATE)
        nesting->templates++;

    if (!nesting->templates &&
        (nesting->main_depth ? token->key == nesting->main_key : starts_main(token))) {
        nesting->main_key = token->key;
        nesting->main_depth++;
    }
    return !foreign && (traits & ELEMENT_IS_RAW);
}

void nesting_close(struct nesting *nesting, const struct token *token)
{
    unsigned traits = token->element->traits;
    if (nesting->graphics && (traits & ELEMENT_IS_GRAPHIC)) {
        if (--nesting->graphics < nesting->islands)
            nesting->islands = nesting->graphics;
    } else if (nesting->islands && (traits & ELEMENT_HOLDS_HTML)) {
        nesting->islands--;
    } else if ((traits & ELEMENT_ENDS_GRAPHIC) && nesting_is_foreign(nesting)) {
        /* The end of an HTML element around it closes a graphic that was left open. */
        nesting->graphics = nesting->islands;
    }

    if (nesting->templates) {
        nesting->templates -= token->element->id == ELEMENT_TEMPLATE;
    } else if (nesting->main_depth && token->key == nesting->main_key) {
        if (--nesting->main_depth == 0)
            nesting->main_key = 0;
    }
}
