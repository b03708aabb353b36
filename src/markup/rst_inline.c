/* The inline markup of reStructuredText, by Docutils' rules for where it starts and ends; and
 * Sphinx's roles, which MyST has too. */
#include "base/path.h"
#include "base/utf8.h"
#include "markup/readers.h"

enum markup {
    EMPHASIS,
    STRONG,
    LITERAL,
    SUBSTITUTION,
    INTERPRETED,
    MARKUP_COUNT
};

static const char *const signs[MARKUP_COUNT] = {"*", "**", "``", "|", "`"};

struct rst_paragraph {
    struct source_links *links;
    struct str text;
    size_t plain;                  /* where the text after the latest markup starts */
    bool has_no_end[MARKUP_COUNT]; /* so that no search runs to the paragraph's end twice */
};

/* Beyond ASCII: spaces, and Latin, general, CJK and full-width punctuation. */
static bool starts_with_wide_sign(struct str text)
{
    if ((unsigned char)str_at(text, 0) < 0xC2)
        return false;
    uint32_t code = utf8_take(&text);
    return code == 0xA0 || code == 0xA1 || code == 0xAB || code == 0xB7 || code == 0xBB ||
           code == 0xBF || (code >= 0x2000 && code <= 0x205F) ||
           (code >= 0x3000 && code <= 0x301F) || (code >= 0xFF01 && code <= 0xFF0F) ||
           code == 0xFF1A || code == 0xFF1B || code == 0xFF1F;
}

static bool may_start(struct str text, size_t at)
{
    if (!at || ascii_is_space(text.data[at - 1]) ||
        ascii_is_one_of(text.data[at - 1], "\"'(<[{-/:"))
        return true;
    size_t start = at - 1;
    while (start && at - start < 3 && (text.data[start] & 0xC0) == 0x80)
        start--;
    return (text.data[at] & 0xC0) != 0x80 && starts_with_wide_sign(str_skip(text, start));
}

static bool may_end(struct str after)
{
    return !after.size || ascii_is_space(after.data[0]) ||
           ascii_is_one_of(after.data[0], "\\.,;!?-/:\"')>]}") || starts_with_wide_sign(after);
}

static bool starts_with_letter(struct str text)
{
    return ascii_is_alnum(str_at(text, 0)) ||
           ((unsigned char)str_at(text, 0) >= 0x80 && !starts_with_wide_sign(text));
}

size_t rst_name_size(struct str text)
{
    size_t size = 0;
    while (starts_with_letter(str_skip(text, size)) ||
           (size && ascii_is_one_of(str_at(text, size), "-._+:") &&
            starts_with_letter(str_skip(text, size + 1))))
        size++;
    return size;
}

struct str rst_anonymous_name(struct source_links *links, unsigned *counter)
{
    return arena_format(&links->arena, "`%p %u", (void *)links, ++*counter);
}

/* Adds a reference to a name, or to the next anonymous target. */
static void refer(struct source_links *links, struct str name, bool is_anonymous)
{
    source_links_refer(
        links, is_anonymous ? rst_anonymous_name(links, &links->anonymous_uses) : name, name);
}

struct source_link *rst_add_destination(struct source_links *links, struct str text)
{
    struct str name = text = str_trim(text);
    if (str_ends(text, "\\_") || !str_take_suffix(&name, "_") ||
        (str_contains(text, "://") && !str_ends(name, "`")))
        return source_links_add_wrapped(links, text);
    if (str_take_prefix(&name, "`"))
        str_take_suffix(&name, "`");
    refer(links, name, false);
    return &links->all.items[links->all.count - 1];
}

/* `text` is what stands between the backquotes. */
static void read_reference(struct source_links *links, struct str text, bool is_anonymous)
{
    size_t open = str_find_last(text, '<');
    struct str address = str_skip(str_head(text, text.size - 1), open + 1);
    if (!address.size || !str_ends(text, ">") || (open && !ascii_is_space(text.data[open - 1])) ||
        str_trim(address).size != address.size || str_contains(address, ">")) {
        refer(links, text, is_anonymous);
        return;
    }
    struct str title = str_trim(str_head(text, open));
    struct source_link *link = rst_add_destination(links, address);
    link->has_no_text = !title.size;
    if (!is_anonymous)
        link->name = source_links_make_name(&links->arena, title.size ? title : link->value);
    if (str_contains(title, "://") && str_equal(title, link->value))
        link->caption = source_links_split(links, title);
}

struct str role_target(struct str text)
{
    text = str_trim(text);
    size_t open = str_find_last(text, '<');
    if (open < text.size && str_take_suffix(&text, ">"))
        return str_trim(str_skip(text, open + 1));
    return text;
}

/* Roles such as :issue: take a list, as in "12, 15", where those of extlinks take all as one. */
static void add_arguments(struct source_links *links, struct str role, struct str target)
{
    if (str_contains(target, ","))
        source_links_add(links, SOURCE_LINK_ROLE, target, target)->role = role;
    while (target.size) {
        struct str argument = str_trim(str_take_until(&target, ','));
        if (!str_take_prefix(&argument, "#"))
            str_take_prefix(&argument, "@");
        if (argument.size)
            source_links_add(links, SOURCE_LINK_ROLE, argument, argument)->role = role;
    }
}

void role_read(struct source_links *links, struct str role, struct str text)
{
    struct str target = role_target(text);
    if (!target.size || str_in_list(role, "code math literal file samp kbd command program "
                                          "guilabel menuselection abbr dfn sub sup"))
        return;
    if (str_is(role, "doc") || str_ends(role, ":doc")) {
        source_links_add(links, SOURCE_LINK_DOCUMENT, target, target);
    } else if (str_is(role, "download") && str_contains(target, "://")) {
        source_links_add_wrapped(links, target);
    } else if (str_is(role, "download")) {
        source_links_add(links, SOURCE_LINK_IMAGE, path_name(target), target);
    } else if (str_in_list(role, "pep rfc")) {
        struct str number = str_skip(target, str_span(target, "0"));
        source_links_add(links, SOURCE_LINK_STANDARD,
                         arena_format(&links->arena, "%.*s-%.*s", STR_ARG(role), STR_ARG(number)),
                         target);
    } else {
        struct source_link *label = source_links_add(links, SOURCE_LINK_LABEL, target, target);
        if (str_contains(role, ":") ||
            str_in_list(role, "ref class func meth attr mod obj data exc const term any numref "
                              "option envvar keyword token eq")) {
            /* In "python:print", the first part may name an inventory of intersphinx. */
            struct str name = str_skip(target, str_find(target, ":") + 1);
            if (name.size && name.data[0] != ':')
                source_links_add(links, SOURCE_LINK_ROLE, name, target);
            return;
        }
        label->role = arena_copy(&links->arena, role);
        add_arguments(links, label->role, target);
    }
}

static bool is_url_byte(char c)
{
    return ascii_is_alnum(c) || ascii_is_one_of(c, "-_.!~*'()[];/:@&") ||
           ascii_is_one_of(c, "=+$,%\\");
}

/* Whether the path, the query or the fragment may end before text[at]. */
static bool may_end_url(struct str text, size_t at)
{
    char last = text.data[at - 1];
    return ascii_is_alnum(last) || ascii_is_one_of(last, "_~*/=+") ||
           (is_url_byte(last) && str_at(text, at) == '>');
}

/* The size of the bare URL that starts the text. *reach is how far it was looked at. */
static size_t url_size(struct str text, size_t *reach)
{
    size_t size = 0;
    for (const char *marks = "?#";; size++) {
        while (is_url_byte(str_at(text, size)))
            size++;
        const char *mark = str_at(text, size) ? strchr(marks, text.data[size]) : NULL;
        if (!mark || !may_end_url(text, size))
            break;
        marks = mark + 1;
    }
    *reach = size;
    while (size > strlen("http:/") && !(may_end_url(text, size) && may_end(str_skip(text, size))))
        size--;
    return size > strlen("http:/") ? size : 0;
}

/* Reads text that has no markup, and so may have bare URLs. */
static void read_plain(struct source_links *links, struct str text)
{
    for (size_t colon = 0; (colon += str_find(str_skip(text, colon), "://")) < text.size;) {
        size_t at = colon, reach;
        while (at && ascii_is_alpha(text.data[at - 1]))
            at--;
        struct str rest = str_skip(text, at), scheme = str_head(rest, colon - at);
        colon++;
        if (!may_start(text, at) || !(str_is_nocase(scheme, "http") ||
                                      str_is_nocase(scheme, "https") || str_is(scheme, "file")))
            continue;
        size_t size = url_size(rest, &reach);
        colon = at + reach;
        if (!size)
            continue;
        struct source_link *link = source_links_add_wrapped(links, str_head(rest, size));
        link->syntax =
            str_at(text, at - 1) == '<' && str_at(rest, size) == '>' ? LINK_ANGLED : LINK_BARE;
        link->is_partial = str_at(rest, reach) == '{';
    }
}

/* Notes that markup stands from `start` to `end`, and gives the latter. */
static size_t pass_markup(struct rst_paragraph *paragraph, size_t start, size_t end)
{
    read_plain(paragraph->links, str_skip(str_head(paragraph->text, start), paragraph->plain));
    return paragraph->plain = end;
}

static size_t underscores_size(struct str text)
{
    return str_starts(text, "__") ? 2 : str_starts(text, "_");
}

/* The size of ":role:", or 0. */
static size_t role_size(struct str text)
{
    size_t size = str_starts(text, ":") ? rst_name_size(str_skip(text, 1)) : 0;
    return size && str_at(text, size + 1) == ':' ? size + 2 : 0;
}

/* Where the signs that end markup stand, or the text's size. *tail is the size of the underscores
 * or the role after them. */
static size_t find_end(struct str text, enum markup markup, size_t *tail)
{
    for (size_t at = 1; at < text.size; at++) {
        if (text.data[at - 1] == '\\' && markup != LITERAL) {
            at += text.data[at] == '\\';
            continue;
        }
        struct str after = str_skip(text, at);
        if (text.data[at] != signs[markup][0] || !str_take_prefix(&after, signs[markup]) ||
            ascii_is_space(text.data[at - 1]))
            continue;
        *tail = markup == INTERPRETED ? role_size(after) : 0;
        if (markup >= SUBSTITUTION && !*tail)
            *tail = underscores_size(after);
        if (may_end(str_skip(after, *tail)))
            return at;
    }
    return text.size;
}

static void read_markup(struct source_links *links, enum markup markup, struct str role,
                        struct str inside, struct str tail)
{
    if (markup == SUBSTITUTION) {
        if (tail.size)
            refer(links, inside, tail.size == 2);
        source_links_substitute(links, inside);
    } else if (markup == INTERPRETED && str_starts(tail, "_")) {
        if (!role.size)
            read_reference(links, inside, tail.size == 2);
    } else if (markup == INTERPRETED && (role = role.size ? role : tail).size) {
        role_read(links, str_skip(str_head(role, role.size - 1), 1), inside);
    } else if (markup == INTERPRETED) {
        struct str target = role_target(inside), name = target;
        str_take_prefix(&name, "~");
        str_take_suffix(&name, "()");
        source_links_add(links, SOURCE_LINK_ROLE, name, target)->has_default_role = true;
    }
}

/* Reads the markup that may start at text[at], and gives the index at which to go on. */
static size_t read_at(struct rst_paragraph *paragraph, size_t at)
{
    struct str text = paragraph->text, rest = str_skip(text, at);
    size_t name = rst_name_size(rest), tail = underscores_size(str_skip(rest, name));
    if (name && (!tail || !may_end(str_skip(rest, name + tail))))
        return at + name;
    if (name) {
        pass_markup(paragraph, at, at + name + tail);
        refer(paragraph->links, str_head(rest, name), tail == 2);
        return paragraph->plain;
    }
    struct str role = str_head(rest, role_size(rest));
    bool is_target = str_starts(rest, "_`");
    rest = str_skip(rest, role.size + is_target);
    enum markup markup = str_starts(rest, "**")                             ? STRONG
                         : str_starts(rest, "``")                           ? LITERAL
                         : str_starts(rest, "*")                            ? EMPHASIS
                         : str_starts(rest, "|") && !str_starts(rest, "||") ? SUBSTITUTION
                                                                            : INTERPRETED;
    if (!str_take_prefix(&rest, signs[markup]) || !rest.size || ascii_is_space(rest.data[0]) ||
        ((role.size || is_target) && markup != INTERPRETED))
        return at + 1;
    size_t inside = text.size - rest.size;
    /* As in "(*)", signs in a pair of quotes or brackets start nothing. */
    char pair[] = {str_at(text, at - 1), rest.data[0]};
    if (at > paragraph->plain && !role.size &&
        str_in_list((struct str){pair, 2}, "() [] {} <> '' \"\""))
        return inside;
    size_t end = paragraph->has_no_end[markup] ? rest.size : find_end(rest, markup, &tail);
    if ((paragraph->has_no_end[markup] = end == rest.size))
        return pass_markup(paragraph, at, inside);
    size_t after = inside + end + strlen(signs[markup]);
    pass_markup(paragraph, at, after + tail);
    if (!is_target)
        read_markup(paragraph->links, markup, role, str_head(rest, end),
                    str_head(str_skip(text, after), tail));
    return paragraph->plain;
}

static void read_text(struct source_links *links, struct str text)
{
    struct rst_paragraph paragraph = {.links = links, .text = text};
    /* Most paragraphs are plain prose. */
    for (size_t at = str_find_any(text, "`_|*") < text.size ? 0 : text.size; at < text.size;)
        at = at == paragraph.plain || may_start(text, at) ? read_at(&paragraph, at) : at + 1;
    pass_markup(&paragraph, text.size, text.size);
}

void read_rst_inline(struct source_links *links, struct str text)
{
    source_links_add_prose(links, text, read_text);
}
