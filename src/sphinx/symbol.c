#include "sphinx/symbol.h"

#include "base/buffer.h"
#include "site/page_name.h"
#include "sphinx/cpp_id.h"

enum {
    HASH_DIGITS = 32
};

struct str symbol_scope(struct str name)
{
    /* The type of a conversion operator may be qualified too. */
    struct str front = str_head(name, str_find(name, "operator "));
    size_t colon = str_find_last(front, ':');
    return str_head(name, colon < front.size && colon > 0 ? colon - 1 : 0);
}

static struct symbol named(struct str name, bool is_sure)
{
    return (struct symbol){.name = name, .scope = symbol_scope(name), .is_sure = is_sure};
}

/* Removes a member's hash from the end of a text, and gives it; or "". The members of a group have
 * a 'g' before it, and its enumerators have two. */
static struct str take_hash(struct str *text)
{
    if (text->size <= HASH_DIGITS)
        return STR("");
    struct str front = str_head(*text, text->size - HASH_DIGITS),
               hash = str_skip(*text, front.size);

    bool has_mark = str_take_suffix(&front, "_1a") || str_take_suffix(&front, "_1ga") ||
                    str_take_suffix(&front, "_1gga");
    if (!has_mark || !front.size || str_span(hash, ASCII_DIGITS "abcdefABCDEF") < hash.size)
        return STR("");
    *text = front;
    return hash;
}

struct str symbol_hash(struct str text)
{
    return take_hash(&text);
}

/* Reads what follows an underscore. Doxygen writes capitals that way where file names ignore case.
 */
static char take_escape(struct str *text)
{
    char code = str_at(*text, 0), next = str_at(*text, 1);
    *text = str_skip(*text, code == '0' ? 2 : 1);
    if (code == '0' && ascii_is_digit(next))
        return ", {}?^%()+"[next - '0'];
    if (code == '0')
        return str_at(STR("=$\\@][#\"~';`"), (size_t)(next - 'a'));
    if (ascii_is_digit(code))
        return ":/<>*&|.!"[code - '1'];
    return (char)(code >= 'a' && code <= 'z' ? code - 'a' + 'A' : code);
}

static struct str unescape(struct arena *arena, struct str text)
{
    struct buffer name = {0};
    for (size_t templates = 0; text.size;) {
        char c = text.data[0];
        text = str_skip(text, 1);
        if (c == '_')
            c = take_escape(&text);
        if (c == '<')
            templates++;
        else if (templates)
            templates -= c == '>';
        else if (c)
            buffer_add_char(&name, c);
    }
    return buffer_finish(&name, arena);
}

static struct symbol from_doxygen(struct arena *arena, struct str text)
{
    /* An enumerator has an 'a' and its own hash after that of its enum. */
    struct str of_enum = str_head(text, text.size - HASH_DIGITS - 1);
    if (symbol_hash(of_enum).size)
        text = of_enum;
    struct str hash = take_hash(&text);
    static const char *const kinds[] = {"class",     "struct",    "union",
                                        "namespace", "interface", "concept"};
    struct symbol symbol = {0};
    for (size_t i = 0; i < COUNT_OF(kinds) && !symbol.name.size; i++)
        if (str_take_prefix(&text, kinds[i]))
            symbol = named(unescape(arena, text),
                           str_contains(text, "_1_1") || ascii_is_upper(str_at(text, 0)));
    symbol.specialization = str_contains(text, "_3_01") ? text : STR("");
    return hash.size ? (struct symbol){.scope = symbol.name, .hash = hash, .is_sure = true}
                     : symbol;
}

/* "exhale-class-classat-1-1-tensor" is Doxygen's name with dashes for its underscores. A dash
 * within a word stood for either one or two, so the result is a guess. */
static struct symbol from_exhale_label(struct arena *arena, struct str label)
{
    str_take_until(&label, '-');
    struct symbol symbol = from_doxygen(arena, arena_replace(arena, label, '-', '_'));
    symbol.is_sure = false;
    return symbol;
}

struct symbol symbol_from_id(struct arena *arena, struct str id)
{
    if (cpp_id_is_mangled(id)) {
        struct cpp_name decoded = cpp_id_decode(arena, id);
        struct symbol symbol = named(decoded.name, true);
        symbol.specialization = decoded.specialization;
        return symbol;
    }
    if (str_take_prefix(&id, "c."))
        return (struct symbol){.name = id, .is_sure = true};
    /* Sphinx's first scheme: the name, then "__" and the parameters. */
    if (str_contains(id, "::")) {
        size_t parameters = str_find(id, "__");
        while (str_at(id, parameters + 2) == '_')
            parameters++;
        return named(str_head(id, parameters), true);
    }
    if (str_take_prefix(&id, "exhale-"))
        return from_exhale_label(arena, id);
    struct symbol symbol = from_doxygen(arena, id);
    return symbol.is_sure ? symbol : (struct symbol){0};
}

struct symbol symbol_from_page(struct arena *arena, struct str path)
{
    struct str stem = page_name(path);
    str_take_suffix(&stem, "-members");
    if (symbol_hash(stem).size) {
        struct str rest = stem;
        if (str_in_list(str_take_until(&rest, '_'), "function enum typedef variable define"))
            stem = rest;
    } else if (str_take_prefix(&stem, "namespace_")) { /* Exhale's, with "__" for "::" */
        struct buffer name = {0};
        for (; stem.size; stem = str_skip(stem, str_find(stem, "__") + 2)) {
            buffer_add_text(&name, name.size ? "::" : "");
            buffer_add(&name, str_head(stem, str_find(stem, "__")));
        }
        struct str text = buffer_finish(&name, arena);
        return named(text, str_contains(text, "::"));
    }
    return from_doxygen(arena, stem);
}

struct str symbol_of_link(struct arena *arena, struct str path, struct str id)
{
    struct symbol symbol = symbol_from_id(arena, id);
    if (!id.size || str_starts(id, "exhale-")) {
        struct symbol of_page = symbol_from_page(arena, path);
        if (of_page.is_sure)
            return of_page.name;
    }
    return symbol.is_sure ? symbol.name : STR("");
}

bool symbol_id_is_generated(struct str id)
{
    struct str word = id;
    while (ascii_is_digit(str_last(word)))
        word.size--;
    if (word.size < id.size &&
        str_in_list(word, "id index- codecell footnote-reference- footnote- "
                          "system-message- problematic- todo- toctree-checkbox- toc-entry-"))
        return true;
    static const char *const prefixes[] = {"sd-tab-",       "tab-set-",      "panel-",
                                           "sk-estimator-", "sk-container-", "MJX-"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (word.size < id.size && str_starts(id, prefixes[i]))
            return true;
    return str_starts(id, "breathe-section-title-");
}

bool symbol_id_is_commonplace(struct str id)
{
    return str_in_list(
        id,
        "about api background changelog configuration contents description example examples faq "
        "getting-started installation introduction known-issues license limitations next-steps "
        "notes options overview "
        "parameters prerequisites reference references requirements returns see-also setup summary "
        "troubleshooting usage "
        /* Exhale's, on the page of each class, file or namespace: */
        "base-type base-types classes derived-type derived-types detailed-description functions "
        "included-by includes inheritance-relationships namespaces nested-relationships "
        "nested-types");
}
