#include "sphinx/symbol.h"

#include "base/buffer.h"
#include "site/page_name.h"

enum {
    HASH_DIGITS = 32,
    DEPTH_LIMIT = 200 /* of a mangled id */
};

struct str symbol_scope(struct str name)
{
    /* The type of a conversion operator may be qualified too. */
    struct str front = str_head(name, str_find(name, "operator "));
    while (front.size && !str_take_suffix(&front, "::") && !str_take_suffix(&front, "."))
        front.size--;
    return front;
}

static struct symbol from_mangled(struct arena *arena, struct str id);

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
    symbol.specialization = symbol.signature = str_skip(text, str_find(text, "_3_01"));
    return hash.size ? (struct symbol){.scope = symbol.name, .hash = hash, .is_sure = true}
                     : symbol;
}

struct symbol symbol_from_id(struct arena *arena, struct str id)
{
    if (cpp_id_is_mangled(id))
        return from_mangled(arena, id);
    if (str_take_prefix(&id, "c."))
        return (struct symbol){.name = id, .is_sure = true};
    /* Sphinx's first scheme: the name, then "__" and the parameters. */
    if (str_contains(id, "::")) {
        size_t parameters = str_find(id, "__");
        while (str_at(id, parameters + 2) == '_')
            parameters++;
        return named(str_head(id, parameters), true);
    }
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

struct symbol symbol_from_any_id(struct arena *arena, struct str id)
{
    struct symbol symbol = symbol_from_id(arena, id);
    if (symbol.is_sure || !(str_take_prefix(&id, "module-") || str_contains(id, ".")) ||
        str_span(id, ASCII_ALNUM "_.") < id.size || str_contains(id, "..") || str_ends(id, ".") ||
        ascii_is_digit(str_at(id, str_find_last(id, '.') + 1)))
        return symbol.is_sure ? symbol : (struct symbol){0};
    return (struct symbol){id, symbol_scope(id), .is_python = true, .is_sure = true};
}

struct symbol symbol_from_title(struct arena *arena, struct str path, struct str title)
{
    str_take_prefix(&title, "Template ");
    struct str rest = title, scope = symbol_from_page(arena, path).scope;
    if (str_in_list(str_take_until(&rest, ' '), "Function Enum Typedef Variable Define"))
        title = rest;
    size_t call = str_find(title, "operator()");
    struct str name =
        str_head(title, call < title.size ? call + strlen("operator()") : str_find(title, "("));
    struct symbol symbol =
        named(scope.size && name.size && !symbol_scope(name).size
                  ? arena_format(arena, "%.*s::%.*s", STR_ARG(scope), STR_ARG(name))
                  : name,
              true);
    symbol.signature = str_skip(title, name.size);
    symbol.is_function = str_starts(page_name(path), "function_");
    return symbol;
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

bool symbol_id_is_local(struct str id)
{
    return symbol_id_is_generated(id) || (str_starts(id, "l0") && str_is_digits(str_skip(id, 1))) ||
           (id.size > HASH_DIGITS && str_span(id, ASCII_DIGITS "abcdef") == id.size);
}

bool symbol_id_is_commonplace(struct str id)
{
    return str_in_list(
        id,
        "about api background changelog configuration contents description example examples faq "
        "getting-started index install installation introduction known-issues license limitations "
        "next-steps "
        "notes options overview "
        "parameters prerequisites reference references requirements returns see-also setup summary "
        "troubleshooting usage "
        /* Exhale's, on the page of each class, file or namespace: */
        "base-type base-types classes derived-type derived-types detailed-description functions "
        "included-by includes inheritance-relationships namespaces nested-relationships "
        "nested-types");
}

/* Sphinx's mangling resembles the Itanium ABI's, but differs too much for a demangler. An id is the
 * prefix, any template headers, the name, and for a function its types. Only the name is wanted.
 * The rest is read just well enough to find where it ends. */

struct reader {
    struct str rest;
    char version;
    unsigned depth;
    struct buffer *out; /* NULL while passing over something */
    bool has_arguments; /* the name has template arguments */
};

/* Each has codes and their meanings, with a semicolon after each pair. */
static const char operators[] =
    "nw new;na new[];dl delete;da delete[];co ~;pl +;mi -;ml *;dv /;rm %;an &;or |;eo ^;aS =;"
    "pL +=;mI -=;mL *=;dV /=;rM %=;aN &=;oR |=;eO ^=;ls <<;rs >>;lS <<=;rS >>=;eq ==;ne !=;"
    "lt <;gt >;le <=;ge >=;ss <=>;nt !;aa &&;oo ||;pp ++;mm --;cm ,;pm ->*;pt ->;cl ();ix [];";
static const char fundamentals[] =
    "v void;b bool;c char;a signed char;h unsigned char;w wchar_t;s short;t unsigned short;i int;"
    "j unsigned int;l long;m unsigned long;x long long;y unsigned long long;n __int128;"
    "o unsigned __int128;f float;d double;e long double;g __float128;z ...;Di char32_t;"
    "Ds char16_t;Du char8_t;Da auto;Dc decltype(auto);Dn std::nullptr_t;Cf _Complex float;"
    "Cd _Complex double;Ce _Complex long double;";

typedef bool rule(struct reader *reader);
static rule read_type, read_name, skip_expression, skip_argument;

static bool take(struct reader *reader, const char *code)
{
    return str_take_prefix(&reader->rest, code);
}

/* Takes one of the codes and gives its meaning, or "". */
static struct str take_listed(struct reader *reader, const char *list)
{
    for (struct str pairs = str_from(list); pairs.size;) {
        struct str meaning = str_take_until(&pairs, ';'), code = str_take_until(&meaning, ' ');
        if (str_has_prefix(reader->rest, code)) {
            reader->rest = str_skip(reader->rest, code.size);
            return meaning;
        }
    }
    return STR("");
}

static bool put(struct reader *reader, struct str text)
{
    if (reader->out)
        buffer_add(reader->out, text);
    return true;
}

/* All recursion goes through here. */
static bool descend(struct reader *reader, rule *read)
{
    reader->depth++;
    bool good = reader->depth < DEPTH_LIMIT && read(reader);
    reader->depth--;
    return good;
}

/* Passes over items up to an end mark, and that too. */
static bool skip_items(struct reader *reader, rule *item, const char *end)
{
    struct buffer *out = reader->out;
    reader->out = NULL;
    bool good = true;
    while (good && !take(reader, end))
        good = descend(reader, item);
    reader->out = out;
    return good;
}

static bool skip_past(struct reader *reader, const char *end)
{
    reader->rest = str_skip(reader->rest, str_find(reader->rest, end));
    return take(reader, end);
}

/* A length, the separator, and that many characters. */
static bool take_counted(struct reader *reader, const char *separator, struct str *text)
{
    size_t digits = str_span(reader->rest, ASCII_DIGITS), size = 0;
    uint64_t count;
    if (!str_to_number(str_head(reader->rest, digits), reader->rest.size, &count))
        return false;
    reader->rest = str_skip(reader->rest, digits);
    if (!take(reader, separator))
        return false;
    for (; count && size < reader->rest.size; count--)
        for (size++; (str_at(reader->rest, size) & 0xC0) == 0x80;)
            size++;
    *text = str_head(reader->rest, size);
    reader->rest = str_skip(reader->rest, size);
    return count == 0 && size > 0;
}

static bool read_operator(struct reader *reader)
{
    struct str text;
    if (take(reader, "cv"))
        return put(reader, STR("operator ")) && descend(reader, read_type);
    if (take(reader, "li"))
        return take_counted(reader, "", &text) && put(reader, STR("operator\"\"")) &&
               put(reader, text);
    text = take_listed(reader, operators);
    return text.size &&
           put(reader, ascii_is_alpha(text.data[0]) ? STR("operator ") : STR("operator")) &&
           put(reader, text);
}

/* One part of a name. *previous is the part before, which a destructor is named after. */
static bool read_part(struct reader *reader, struct str *previous)
{
    bool good;
    if (take(reader, "St"))
        good = put(reader, STR("std"));
    else if (take(reader, "D0"))
        good = put(reader, STR("~")) && put(reader, *previous);
    else if (take(reader, "Ut"))
        good =
            take_counted(reader, "_", previous) && put(reader, STR("@")) && put(reader, *previous);
    else if (ascii_is_digit(str_at(reader->rest, 0)))
        good = take_counted(reader, "", previous) && put(reader, *previous);
    else
        good = read_operator(reader);
    if (!good || !take(reader, "I"))
        return good;
    reader->has_arguments |= reader->out != NULL;
    return skip_items(reader, skip_argument, "E");
}

static bool read_name(struct reader *reader)
{
    struct str previous = STR("");
    if (!take(reader, "N"))
        return read_part(reader, &previous);
    reader->rest = str_skip(reader->rest, str_span(reader->rest, "VKRO"));
    do {
        if (!read_part(reader, &previous))
            return false;
    } while (!take(reader, "E") && put(reader, STR("::")));
    return true;
}

/* The size of an array, up to its '_'. Version 2 has it as it was written. */
static bool skip_array_size(struct reader *reader)
{
    return reader->version == '2' ? skip_past(reader, "_")
                                  : skip_items(reader, skip_expression, "_");
}

static bool read_type(struct reader *reader)
{
    if (take(reader, "K"))
        return put(reader, STR("const ")) && descend(reader, read_type);
    if (take(reader, "V"))
        return put(reader, STR("volatile ")) && descend(reader, read_type);
    if (take(reader, "P"))
        return descend(reader, read_type) && put(reader, STR("*"));
    if (take(reader, "R") || take(reader, "O"))
        return descend(reader, read_type) && put(reader, STR("&"));
    if (take(reader, "Dp"))
        return descend(reader, read_type) && put(reader, STR("..."));
    if (take(reader, "M"))
        return descend(reader, read_name) && put(reader, STR("::* ")) && descend(reader, read_type);
    if (take(reader, "A"))
        return skip_array_size(reader) && descend(reader, read_type) && put(reader, STR("[]"));
    if (take(reader, "F"))
        return skip_items(reader, read_type, "E") && put(reader, STR("()"));
    if (take(reader, "DT"))
        return skip_items(reader, skip_expression, "E") && put(reader, STR("decltype()"));
    struct str type = take_listed(reader, fundamentals);
    return type.size ? put(reader, type) : descend(reader, read_name);
}

/* Passes over one operator or operand. Operators stand before their operands and have no end mark,
 * so nothing is gained by pairing them up. */
static bool skip_expression(struct reader *reader)
{
    struct str code = str_head(reader->rest, 2);
    if (take(reader, "L"))
        return skip_past(reader, "E");
    if (take(reader, "cl") || take(reader, "il") || take(reader, "pi"))
        return skip_items(reader, skip_expression, "E");
    if (take(reader, "fpT") || take(reader, "pp_") || take(reader, "mm_"))
        return true;
    if (take(reader, "nw_"))
        return descend(reader, read_type) &&
               (take(reader, "E") || descend(reader, skip_expression));
    if (code.size < 2 || code.data[0] < 'a' || code.data[0] > 'z')
        return descend(reader, read_name);
    if (ascii_is_digit(code.data[1])) { /* a character: its type, then its number */
        reader->rest =
            str_skip(reader->rest, 1 + str_span(str_skip(reader->rest, 1), ASCII_DIGITS));
        return true;
    }
    reader->rest = str_skip(reader->rest, 2);
    bool has_type = str_in_list(code, "cv st at ti sc dc cc rc");
    return !has_type || descend(reader, read_type);
}

static bool skip_argument(struct reader *reader)
{
    if (take(reader, "X"))
        return reader->version == '2' ? skip_past(reader, "E")
                                      : skip_items(reader, skip_expression, "E");
    if (take(reader, "J"))
        return skip_items(reader, skip_argument, "E");
    return read_type(reader);
}

static bool skip_parameter(struct reader *reader)
{
    if (take(reader, "0") || take(reader, "Dp"))
        return true;
    if (take(reader, "IQ"))
        return skip_items(reader, skip_expression, "E");
    if (take(reader, "I"))
        return skip_items(reader, skip_parameter, "E");
    take(reader, "_");
    return read_type(reader);
}

static bool skip_template_headers(struct reader *reader)
{
    for (bool good = true; good;) {
        if (take(reader, "IQ") || take(reader, "X"))
            good = skip_items(reader, skip_expression, "E");
        else if (take(reader, "I"))
            good = skip_items(reader, skip_parameter, "E");
        else
            return true;
    }
    return false;
}

/* Its name is empty if the id cannot be decoded. */
static struct symbol from_mangled(struct arena *arena, struct str id)
{
    struct buffer name = {0};
    struct reader reader = {.rest = str_skip(id, 6), .version = str_at(id, 5)};
    bool is_read = skip_template_headers(&reader);
    struct str mangled = reader.rest;
    reader.out = &name;
    if (!is_read || !read_name(&reader))
        name.size = 0;
    struct symbol symbol = named(buffer_finish(&name, arena), true);
    symbol.specialization =
        str_head(mangled, reader.has_arguments ? mangled.size - reader.rest.size : 0);
    symbol.signature = str_skip(id, 6);
    symbol.is_function = reader.rest.size > 0;
    return symbol;
}
