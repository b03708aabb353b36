#include "html/style.h"

#include "base/array.h"
#include "base/url.h"
#include "base/utf8.h"
#include "html/scan.h"

struct css_scanner {
    text_ref_sink *sink;
    void *context;
    struct str rest;
    const char *counted;
    uint32_t line;
    struct buffer value;
};

static bool is_name_byte(char c)
{
    return ascii_is_alnum(c) || c == '-' || c == '_' || (unsigned char)c >= 0x80;
}

/* Reads what follows a backslash. */
static void take_escape(struct css_scanner *scanner)
{
    struct str *rest = &scanner->rest;
    uint32_t code = 0;
    size_t digits = 0;
    for (; digits < 6 && ascii_hex(str_at(*rest, digits)) >= 0; digits++)
        code = code << 4 | (uint32_t)ascii_hex(rest->data[digits]);
    if (digits) {
        *rest = str_skip(*rest, digits + ascii_is_space(str_at(*rest, digits)));
        bool valid = code && code <= 0x10FFFF && (code & 0x1FF800) != 0xD800;
        utf8_add(&scanner->value, valid ? code : UTF8_REPLACEMENT);
    } else if (rest->size && !str_take_prefix(rest, "\n") && !str_take_prefix(rest, "\r\n")) {
        utf8_add(&scanner->value, utf8_take(rest));
    }
}

/* Reads a value up to one of `stops`, which include the backslash. Returns the one met, or NUL. */
static char take_value(struct css_scanner *scanner, const char *stops)
{
    scanner->value.size = 0;
    for (;;) {
        size_t size = str_find_any(scanner->rest, stops);
        char stop = str_at(scanner->rest, size);
        utf8_add_sanitized(&scanner->value, str_head(scanner->rest, size));
        scanner->rest = str_skip(scanner->rest, size + 1);
        if (stop != '\\')
            return stop;
        take_escape(scanner);
    }
}

/* False if no string starts here, or a line break spoils it. */
static bool take_string(struct css_scanner *scanner)
{
    if (str_take_prefix(&scanner->rest, "\""))
        return take_value(scanner, "\"\\\n") != '\n';
    return str_take_prefix(&scanner->rest, "'") && take_value(scanner, "'\\\n") != '\n';
}

/* Reads what follows "url(". */
static bool take_url(struct css_scanner *scanner)
{
    scanner->rest = str_trim_start(scanner->rest);
    if (ascii_is_one_of(str_at(scanner->rest, 0), "\"'"))
        return take_string(scanner);
    return take_value(scanner, ")(\"'\\") == ')';
}

static void add_link(struct css_scanner *scanner, const char *start, enum ref_role role)
{
    struct str url = str_trim(buffer_str(&scanner->value));
    /* "#name" means an element of the page, and data: holds the asset itself. */
    if (!url.size || url.data[0] == '#' || str_starts_nocase(url, "data:"))
        return;
    scanner->line += scan_count_lines(scanner->counted, start, true);
    scanner->counted = start;
    scanner->sink(scanner->context, REF_LINK, role, str_head(url, URL_SIZE_LIMIT + 1),
                  scanner->line);
}

void style_find_refs(struct str css, text_ref_sink *sink, void *context)
{
    struct css_scanner scanner = {
        .sink = sink, .context = context, .rest = css, .counted = css.data};
    struct str *rest = &scanner.rest;
    struct str previous = STR(""); /* the last word, with its '@' */
    bool in_namespace = false;     /* that rule's URL is a name, and is never loaded */
    while ((*rest = str_trim_start(*rest)).size) {
        const char *start = rest->data;
        bool imports = str_is_nocase(previous, "@import");
        if (str_take_prefix(rest, "/*")) {
            *rest = str_skip(*rest, str_find(*rest, "*/") + 2);
            continue;
        }
        if (*start == '"' || *start == '\'') {
            if (take_string(&scanner) && imports)
                add_link(&scanner, start, ROLE_STYLE_IMPORT);
            previous = STR("");
            continue;
        }
        size_t size = *start == '\\' ? 2 : 1;
        while ((*start == '@' || is_name_byte(*start)) && is_name_byte(str_at(*rest, size)))
            size++;
        previous = str_head(*rest, size);
        *rest = str_skip(*rest, size);
        in_namespace = in_namespace ? *start != ';' : str_is_nocase(previous, "@namespace");
        if (str_is_nocase(previous, "url") && str_take_prefix(rest, "(") && take_url(&scanner) &&
            !in_namespace)
            add_link(&scanner, start, imports ? ROLE_STYLE_IMPORT : ROLE_STYLE_ASSET);
    }
    buffer_free(&scanner.value);
}

struct sheet {
    struct arena *arena;
    ARRAY(struct ref_at) refs_at;
};

static void add_to_sheet(void *context, enum ref_type type, enum ref_role role, struct str text,
                         uint32_t line)
{
    struct sheet *sheet = context;
    array_push_in(sheet->arena, &sheet->refs_at,
                  (struct ref_at){.ref = ref_new(sheet->arena, type, role, text), .line = line});
}

struct page *style_read(struct arena *arena, struct str css)
{
    struct sheet sheet = {.arena = arena};
    style_find_refs(css, add_to_sheet, &sheet);
    /* With this trait and no ref in a main element, all of its links count as the theme's. */
    return page_from_refs(arena, sheet.refs_at.items, sheet.refs_at.count, PAGE_HAS_MAIN);
}
