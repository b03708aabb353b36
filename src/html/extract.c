#include "html/extract.h"

#include "base/array.h"
#include "base/path.h"
#include "base/url.h"
#include "base/utf8.h"
#include "html/scan.h"

struct extraction {
    const struct element *element;
    const struct attributes *attributes;
    extract_sink *sink;
    void *context;
};

static struct str value_of(const struct extraction *tag, enum attribute attribute)
{
    return attributes_get(tag->attributes, attribute);
}

/* One byte past the limit is enough to show that a link is too long. */
static void give(const struct extraction *tag, enum ref_type type, enum ref_role role,
                 struct str text)
{
    tag->sink(tag->context, type, role, str_head(text, URL_SIZE_LIMIT + 1), 0);
}

static void extract_ids(const struct extraction *tag)
{
    const struct element *element = tag->element;
    struct str id = value_of(tag, ATTRIBUTE_ID), name = value_of(tag, ATTRIBUTE_NAME);
    if (id.size) {
        /* Before Docutils 0.17, a section was a <div class="section">. */
        bool is_section = (element->traits & ELEMENT_IS_SECTION) ||
                          (element->id == ELEMENT_DIV &&
                           str_has_word(value_of(tag, ATTRIBUTE_CLASS), STR("section")));
        bool is_widget = element->traits & ELEMENT_IS_WIDGET;
        give(tag, REF_ID, is_section ? ROLE_SECTION : is_widget ? ROLE_WIDGET : ROLE_PLAIN, id);
    }
    if (element->id == ELEMENT_A && name.size && !str_equal(name, id))
        give(tag, REF_ID, ROLE_PLAIN, name);
}

static bool names_preview_image(struct str name)
{
    return str_in_list(name,
                       "og:image og:image:url og:image:secure_url twitter:image twitter:image:src");
}

/* Whether a <meta>'s content may matter. The attributes are not decoded yet, so a name with '&' in
 * it could be any name. */
static bool may_need_content(const struct attributes *attributes)
{
    struct str name = attributes_get(attributes, ATTRIBUTE_NAME),
               property = attributes_get(attributes, ATTRIBUTE_PROPERTY);
    return attributes_has(attributes, ATTRIBUTE_HTTP_EQUIV) || str_is_nocase(name, "generator") ||
           names_preview_image(name) || names_preview_image(property) || str_contains(name, "&") ||
           str_contains(property, "&");
}

static void extract_meta(const struct extraction *tag)
{
    struct str content = value_of(tag, ATTRIBUTE_CONTENT), words = content,
               name = str_take_word(&words), url;
    unsigned seconds;
    if (str_is_nocase(str_trim(value_of(tag, ATTRIBUTE_HTTP_EQUIV)), "refresh") &&
        refresh_parse(content, &seconds, &url))
        give(tag, REF_LINK, seconds >= SLOW_REFRESH_SECONDS ? ROLE_SLOW_REFRESH : ROLE_REFRESH,
             url);
    if (str_is_nocase(value_of(tag, ATTRIBUTE_NAME), "generator") &&
        str_in_list(name, "docutils sphinx doxygen"))
        give(tag, REF_GENERATOR, ROLE_PLAIN, name);
    else if (str_trim(content).size && (names_preview_image(value_of(tag, ATTRIBUTE_PROPERTY)) ||
                                        names_preview_image(value_of(tag, ATTRIBUTE_NAME))))
        give(tag, REF_LINK, ROLE_PREVIEW_IMAGE, content);
}

/* Some themes have a button for the ordinary page of the source file, which a new file lacks until
 * it is merged: Read the Docs' "Edit on GitHub", Furo's "View this page" and the book theme's "Show
 * source". */
static bool may_be_edit_link(const struct attributes *attributes)
{
    struct str classes = attributes_get(attributes, ATTRIBUTE_CLASS);
    return str_starts(classes, "fa fa-") || str_is(classes, "muted-link") ||
           str_starts(classes, "btn btn-sm btn-source-file-button");
}

static bool is_edit_link(const struct extraction *tag, struct str href)
{
    struct str classes = value_of(tag, ATTRIBUTE_CLASS);
    return may_be_edit_link(tag->attributes) &&
           (!str_take_prefix(&classes, "fa fa-") ||
            str_in_list(classes, "github gitlab bitbucket")) &&
           (str_contains(href, "/blob/") || str_contains(href, "/src/") ||
            str_in_list(path_extension(href), ".rst .md .ipynb"));
}

/* An image in the tree stays a plain link, which is the quickest to check. */
static enum ref_role role_of_source(const struct element *element, struct str url)
{
    if (element->traits & ELEMENT_EMBEDS)
        return ROLE_EMBEDDED;
    return element->id == ELEMENT_IMG && str_contains(url, "//") ? ROLE_WEB_IMAGE : ROLE_PLAIN;
}

static void extract_href(const struct extraction *tag, struct str href)
{
    enum ref_role role = ROLE_PLAIN;
    if (tag->element->id == ELEMENT_LINK) {
        struct str rel = value_of(tag, ATTRIBUTE_REL);
        if (str_has_word(rel, STR("stylesheet")))
            role = ROLE_STYLE_SHEET;
        else if (str_has_word(rel, STR("canonical")))
            role = ROLE_CANONICAL;
        else if (str_has_word(rel, STR("preconnect")) || str_has_word(rel, STR("dns-prefetch")))
            return;
    } else if (is_edit_link(tag, href)) {
        role = ROLE_EDIT;
    }
    give(tag, tag->element->id == ELEMENT_BASE ? REF_BASE : REF_LINK, role, href);
}

static void extract_source(const struct extraction *tag, struct str url)
{
    if (tag->element->id != ELEMENT_SCRIPT) {
        bool posts = tag->element->id == ELEMENT_FORM &&
                     str_in_list(value_of(tag, ATTRIBUTE_METHOD), "post dialog");
        give(tag, REF_LINK, posts ? ROLE_POST_ACTION : role_of_source(tag->element, url), url);
        return;
    }
    struct str name = path_name(str_head(url, str_find_any(url, "?#")));
    give(tag, REF_LINK, str_is(name, FORWARDER_NAME) ? ROLE_FORWARDER : ROLE_SCRIPT, url);
    if (str_in_list(name, "doctools.js documentation_options.js"))
        give(tag, REF_GENERATOR, ROLE_PLAIN, STR(""));
}

struct css_scanner {
    extract_sink *sink;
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

/* Finds the url() and @import references of CSS. */
static void style_find_refs(struct str css, extract_sink *sink, void *context)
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

void extract_refs(const struct element *element, const struct attributes *attributes,
                  extract_sink *sink, void *context)
{
    struct extraction tag = {element, attributes, sink, context};
    if (extract_is_markup_error(attributes))
        give(&tag, REF_MARKUP_ERROR, ROLE_PLAIN, STR(""));
    extract_ids(&tag);
    if (element->id == ELEMENT_META)
        extract_meta(&tag);

    unsigned links = attributes->present & element->attributes;
    if (links & ATTRIBUTE_BIT(HREF))
        extract_href(&tag, value_of(&tag, ATTRIBUTE_HREF));
    else if (links & ATTRIBUTE_BIT(XLINK_HREF))
        extract_href(&tag, value_of(&tag, ATTRIBUTE_XLINK_HREF));
    static const enum attribute sources[] = {ATTRIBUTE_SRC, ATTRIBUTE_POSTER, ATTRIBUTE_DATA,
                                             ATTRIBUTE_ACTION};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        if (links >> sources[i] & 1)
            extract_source(&tag, value_of(&tag, sources[i]));
    if (links & ATTRIBUTE_BIT(SRCSET))
        for (struct str rest = value_of(&tag, ATTRIBUTE_SRCSET), url; srcset_take(&rest, &url);)
            give(&tag, REF_LINK, role_of_source(element, url), url);
    if (extract_style_may_link(attributes))
        style_find_refs(value_of(&tag, ATTRIBUTE_STYLE), sink, context);
}

/* The quoted string that `text` starts with. Neither generator writes escapes or line breaks in an
 * address, so a string with those gives nothing. */
static struct str quoted(struct str text)
{
    text = str_trim_start(text);
    char quote = str_at(text, 0);
    if (quote != '"' && quote != '\'')
        return STR("");
    text = str_skip(text, 1);
    size_t size = quote == '"' ? str_find_any(text, "\"\\\n") : str_find_any(text, "'\\\n");
    return str_at(text, size) == quote ? str_head(text, size) : STR("");
}

static void find_tree_links(struct str script, extract_sink *sink, void *context)
{
    for (uint32_t line = 0; script.size; line++) {
        struct str rest = str_take_line(&script);
        for (size_t at; (at = str_find(rest, "href:")) < rest.size;) {
            bool is_key = !at || ascii_is_one_of(rest.data[at - 1], " \t{,");
            rest = str_skip(rest, at + strlen("href:"));
            struct str href = quoted(rest);
            if (is_key && href.size)
                sink(context, REF_LINK, ROLE_EXHALE_TREE, href, line);
        }
    }
}

static void find_switcher(struct str script, extract_sink *sink, void *context)
{
    static const char name[] = ".theme_switcher_json_url";
    size_t at = str_find(script, name);
    struct str rest = str_trim_start(str_skip(script, at + strlen(name)));
    struct str url = str_take_prefix(&rest, "=") ? quoted(rest) : STR("");
    if (url.size)
        sink(context, REF_SWITCHER, ROLE_SWITCHER, url,
             scan_count_lines(script.data, script.data + at, true));
}

/* Of scripts, it reads those of two well-known generators: Exhale's class and file trees, and the
 * pydata theme's version switcher. How a script starts tells them apart, so other scripts cost next
 * to nothing. No script is run. */
void extract_text_refs(const struct element *element, struct str text, extract_sink *sink,
                       void *context)
{
    struct str start = element->id == ELEMENT_SCRIPT ? str_trim_start(text) : STR("");
    if (str_starts(start, "function get") && str_contains(str_head(start, 40), "HierarchyTree("))
        find_tree_links(text, sink, context);
    else if (str_contains(str_head(start, 200), "DOCUMENTATION_OPTIONS"))
        find_switcher(text, sink, context);
    else if (element->id == ELEMENT_STYLE &&
             (str_contains(text, "@") || str_contains(text, "l(") || str_contains(text, "L(")))
        style_find_refs(text, sink, context);
}

unsigned extract_attributes_read(const struct element *element, const struct attributes *attributes)
{
    unsigned read = element->attributes | ATTRIBUTE_BIT(ID);
    if (element->id == ELEMENT_LINK)
        read |= ATTRIBUTE_BIT(REL);
    if (element->id == ELEMENT_META && may_need_content(attributes))
        read |= ATTRIBUTE_BIT(CONTENT);
    if (element->id == ELEMENT_FORM)
        read |= ATTRIBUTE_BIT(METHOD);
    if (extract_style_may_link(attributes))
        read |= ATTRIBUTE_BIT(STYLE);
    if (element->id == ELEMENT_DIV || may_be_edit_link(attributes) ||
        extract_is_markup_error(attributes))
        read |= ATTRIBUTE_BIT(CLASS);
    return read;
}

unsigned extract_script_traits(struct str text)
{
    return PAGE_HAS_SCRIPT | (str_contains(text, "location.hash") ? PAGE_PASSES_FRAGMENT : 0);
}

bool srcset_take(struct str *srcset, struct str *url)
{
    *srcset = str_skip(*srcset, str_span(*srcset, ", \t\n\f\r"));
    /* A URL runs to the next space, so it may hold commas, but not end in one. */
    *url = str_take_word(srcset);
    if (str_last(*url) == ',') {
        *url = str_strip_end(*url, ",");
        return true;
    }
    size_t size = 0;
    for (bool in_parentheses = false; size < srcset->size; size++) {
        char c = srcset->data[size];
        if (c == ',' && !in_parentheses)
            break;
        in_parentheses = in_parentheses ? c != ')' : c == '(';
    }
    *srcset = str_skip(*srcset, size);
    return url->size > 0;
}

bool refresh_parse(struct str content, unsigned *seconds, struct str *url)
{
    content = str_trim_start(content);
    *seconds = 0;
    for (size_t i = 0; ascii_is_digit(str_at(content, i)) && *seconds < 1000000; i++)
        *seconds = *seconds * 10 + (unsigned)(content.data[i] - '0');
    size_t size = str_span(content, ASCII_DIGITS ".");
    char next = str_at(content, size);
    if (!size || !(ascii_is_space(next) || next == ';' || next == ','))
        return false;

    content = str_trim_start(str_skip(content, size));
    if (!str_take_prefix(&content, ";"))
        str_take_prefix(&content, ",");
    content = str_trim_start(content);
    if (str_starts_nocase(content, "url")) {
        struct str rest = str_trim_start(str_skip(content, 3));
        if (str_take_prefix(&rest, "="))
            content = str_trim_start(rest);
    }
    if (ascii_is_one_of(str_at(content, 0), "\"'")) {
        struct str rest = str_skip(content, 1);
        content = str_take_until(&rest, content.data[0]);
    }
    *url = str_trim(content);
    return url->size > 0;
}
