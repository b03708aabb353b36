#include "audit/slip.h"

#include "base/buffer.h"
#include "base/path.h"
#include "html/scan.h"

enum {
    SLIP_LONGEST_TEXT = 300,
    SLIP_LONGEST_ADDRESS = 2000
};

/* All the styles that a part of the prose has. */
static unsigned slip_styles(const struct prose *prose, struct str part)
{
    unsigned styles = 0;
    for (size_t i = 0; i < part.size; i++)
        styles |= (unsigned char)prose->styles[(size_t)(part.data - prose->text.data) + i];
    return styles;
}

/* Whether reStructuredText lets a link start before and end after a part of the prose. */
static bool slip_stands_apart(const struct prose *prose, struct str part)
{
    size_t start = (size_t)(part.data - prose->text.data);
    char next = str_at(prose->text, start + part.size);
    return (!start || ascii_is_one_of(prose->text.data[start - 1], " \n\t(-:/")) &&
           (!next || ascii_is_one_of(next, " \n\t).,:;!?-/"));
}

static bool slip_is_url(struct str address)
{
    return (str_take_prefix(&address, "https://") || str_take_prefix(&address, "http://") ||
            str_take_prefix(&address, "ftp://") || str_take_prefix(&address, "mailto:")) &&
           address.size && str_find_any(address, " \n\t<>") == address.size;
}

/* Whether it is a URL, or a path or fragment that is hard to take for anything else. */
static bool slip_is_address(struct str address)
{
    if (str_find_any(address, " \n\t<>") < address.size)
        return false;
    struct str rest = address, path = str_take_until(&rest, '#');
    return slip_is_url(address) || (!path.size && rest.size > 1 && ascii_is_alpha(rest.data[0])) ||
           str_starts(path, "./") || str_starts(path, "../") || str_starts(path, "www.") ||
           (str_starts(path, "/") && ascii_is_alpha(str_at(path, 1))) ||
           (str_ends(path, "/") && ascii_is_alpha(path.data[0])) ||
           str_in_list(path_extension(path),
                       ".html .htm .md .rst .ipynb .pdf .png .jpg .jpeg .gif .svg .py .txt .zip");
}

/* With one underscore, the text would also become a name, which may clash with another link's. */
static struct str slip_write_link(struct arena *arena, enum source_syntax syntax, struct str text,
                                  struct str address)
{
    if (syntax == SOURCE_MARKDOWN)
        return arena_format(arena, "[%.*s](%.*s)", STR_ARG(text.size ? text : address),
                            STR_ARG(address));
    return arena_format(arena, "`%.*s%s<%.*s>`__", STR_ARG(text), text.size ? " " : "",
                        STR_ARG(address));
}

/* Whether a written link means what the text and address say, without any escaping. */
static bool slip_is_plain_link(struct str text, struct str address)
{
    return slip_is_url(address) && !str_ends(address, "_") &&
           str_find_any(address, "`\\()") == address.size && str_equal(text, str_trim(text)) &&
           str_find_any(text, "`*<>[]\\") == text.size && !str_starts(text, "_");
}

/* Prose has one backquote on each side of code, where reStructuredText has two. */
static struct str as_in_source(const struct slips *slips, const struct prose *prose,
                               struct str part)
{
    struct buffer text = {0};
    for (size_t i = 0; i < part.size; i++) {
        unsigned style = slip_styles(prose, (struct str){part.data + i, 1});
        buffer_add_char(&text, part.data[i]);
        if (slips->syntax == SOURCE_RST && (style & PROSE_CODE) && (style & PROSE_MARK))
            buffer_add_char(&text, '`');
    }
    return arena_replace(slips->arena, buffer_finish(&text, slips->arena), '\n', ' ');
}

/* Adds a slip whose `wrong` is a part of the prose around the byte `at`. Gives where it ends. */
static size_t slip_add(struct slips *slips, const struct prose *prose, size_t at, struct slip slip)
{
    size_t end = (size_t)(str_end(slip.wrong) - prose->text.data);
    slip.line = slips->line;
    if (slip.wrong.data < prose->text.data + at)
        slip.line -= scan_count_lines(slip.wrong.data, prose->text.data + at, true);
    slip.is_verbatim &= !(slip_styles(prose, slip.wrong) & PROSE_STRESS);
    /* A source may wrap a link in any way, so a line break counts as a space. */
    slip.wrong = as_in_source(slips, prose, slip.wrong);
    slip.right = arena_replace(slips->arena, slip.right, '\n', ' ');
    slip.text = arena_replace(slips->arena, slip.text, '\n', ' ');
    if (slip.right.size && str_equal(slip.wrong, slip.right))
        slip.right = STR("");
    array_push_in(slips->arena, &slips->found, slip);
    return end;
}

/* Markdown's links, where they were not understood: [text](address), [text] (address),
 * (text)[address] and [text][name]. */

static const struct fault markdown_link = {KIND_LINK_AS_TEXT, 0,
                                           "a Markdown link that reached the reader as text"};
static const struct fault markdown_image = {KIND_LINK_AS_TEXT, 0,
                                            "a Markdown image that reached the reader as text"};

/* What stands between the bracket at `close` and its opener. False if there is none. */
static bool find_opener(const struct prose *prose, size_t close, char opener, size_t reach,
                        struct str *inside)
{
    const char *text = prose->text.data;
    for (size_t i = close, depth = 0; i-- > 0 && close - i <= reach;) {
        if (prose->styles[i] & PROSE_CODE)
            continue;
        depth += text[i] == text[close];
        if (text[i] == opener && !depth--) {
            *inside = str_between(text + i + 1, text + close);
            return true;
        }
    }
    return false;
}

/* The same for the parenthesis that `rest` starts with. */
static bool find_closer(struct str rest, struct str *inside)
{
    for (size_t i = 1, depth = 0; i < rest.size && i <= SLIP_LONGEST_ADDRESS; i++) {
        depth += rest.data[i] == '(';
        if (rest.data[i] == ')' && !depth--) {
            *inside = str_skip(str_head(rest, i), 1);
            return true;
        }
    }
    return false;
}

/* Markdown allows angle brackets around an address, and a title after it. */
static struct str address_in(struct str inside)
{
    struct str address = str_take_word(&inside);
    inside = str_trim(inside);
    if (str_ends(address, ">") && str_take_prefix(&address, "<"))
        address.size--;
    return !inside.size || ascii_is_one_of(inside.data[0], "\"'") ? address : STR("");
}

/* "[1] (URL)" and "[RFC2616] (URL)" are citations. */
static bool is_wording(struct str text)
{
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] >= 'a' && text.data[i] <= 'z')
            return str_contains(text, " ") || !ascii_is_digit(str_last(text));
    return false;
}

/* reStructuredText has no markup within a link's text. */
static struct str without_marks(struct arena *arena, const struct prose *prose, struct str text)
{
    struct buffer plain = {0};
    for (size_t i = 0; i < text.size; i++)
        if (!(slip_styles(prose, (struct str){text.data + i, 1}) & PROSE_MARK))
            buffer_add_char(&plain, text.data[i]);
    return buffer_finish(&plain, arena);
}

/* Writes a link in the syntax of the page's source, or as reStructuredText if that is unknown. */
static struct str write_link(const struct slips *slips, const struct prose *prose, struct str text,
                             struct str address)
{
    if (slips->syntax == SOURCE_MARKDOWN)
        return slip_write_link(slips->arena, SOURCE_MARKDOWN, text, address);
    return slip_write_link(slips->arena, SOURCE_RST, without_marks(slips->arena, prose, text),
                           address);
}

static size_t find_inline(struct slips *slips, const struct prose *prose, size_t at,
                          struct str text)
{
    struct str rest = str_skip(prose->text, at + 1), inside,
               before = str_between(prose->text.data, text.data - 1);
    bool has_space = str_take_prefix(&rest, " ");
    if (!str_starts(rest, "(") || !find_closer(rest, &inside) ||
        (slip_styles(prose, inside) & PROSE_CODE))
        return 0;
    struct str address = address_in(inside);
    bool is_image = str_take_suffix(&before, "!");
    bool may_be_call = ascii_is_alnum(str_last(before)) || str_ends(before, "]");
    if (has_space ? !slip_is_url(address) || !is_wording(text)
                  : !(may_be_call ? slip_is_url : slip_is_address)(address))
        return 0;
    struct slip slip = {.fault = is_image ? &markdown_image : &markdown_link,
                        .wrong = str_between(str_end(before), str_end(inside) + 1)};
    if (!is_image)
        slip.right = write_link(slips, prose, text, address);
    else if (slips->syntax != SOURCE_MARKDOWN)
        slip.right = arena_format(slips->arena, ".. image:: %.*s", STR_ARG(address));
    /* Only Docutils makes a link of a bare URL by default, so that shows the syntax too. */
    bool is_rst = slips->syntax != SOURCE_MARKDOWN && (slip_styles(prose, address) & PROSE_LINK);
    slip.is_verbatim = is_rst && !is_image && !has_space && text.size &&
                       address.size == inside.size && slip_is_plain_link(text, address) &&
                       slip_stands_apart(prose, slip.wrong);
    return slip_add(slips, prose, at, slip);
}

static size_t find_reversed(struct slips *slips, const struct prose *prose, size_t at,
                            struct str address)
{
    size_t open = (size_t)(address.data - prose->text.data) - 1;
    struct str text;
    if (!open || prose->text.data[open - 1] != ')' || !slip_is_url(address) ||
        !find_opener(prose, open - 1, '(', SLIP_LONGEST_TEXT, &text) || !text.size)
        return 0;
    return slip_add(slips, prose, at,
                    (struct slip){.fault = &markdown_link,
                                  .wrong = str_between(text.data - 1, str_end(address) + 1),
                                  .right = write_link(slips, prose, text, address)});
}

static size_t find_reference(struct slips *slips, const struct prose *prose, size_t at,
                             struct str text)
{
    struct str rest = str_head(str_skip(prose->text, at + 1), SLIP_LONGEST_ADDRESS);
    if (str_take_prefix(&rest, ": ")) {
        struct str address = str_take_word(&rest);
        if (slip_is_url(address))
            table_enter(&slips->definitions, arena_lower(slips->arena, text), NULL)->value =
                (void *)arena_copy(slips->arena, address).data;
        return 0;
    }
    size_t size = str_find(rest, "]");
    if (!str_starts(rest, "[") || size == rest.size || !is_wording(text))
        return 0;
    struct str name = size > 1 ? str_skip(str_head(rest, size), 1) : text;
    return slip_add(slips, prose, at,
                    (struct slip){.fault = &markdown_link,
                                  .wrong = str_between(text.data - 1, rest.data + size + 1),
                                  .text = without_marks(slips->arena, prose, text),
                                  .name = arena_lower(slips->arena, name)});
}

static size_t slip_at_bracket(struct slips *slips, const struct prose *prose, size_t at)
{
    struct str inside;
    if (!find_opener(prose, at, '[', SLIP_LONGEST_TEXT, &inside))
        return 0;
    size_t end = find_inline(slips, prose, at, inside);
    end = end ? end : find_reversed(slips, prose, at, inside);
    return end ? end : find_reference(slips, prose, at, inside);
}

/* `text <address>`_ and :role:`target`, where they were not understood. What became of the
 * backquotes shows why: Markdown makes code of them, Docutils makes a <cite> if the underscore or
 * the role is lacking, and they stay as they are if a space is. */

static const struct fault rst_link = {
    KIND_LINK_AS_TEXT, 0, "a reStructuredText link in Markdown, which shows it as code"};
static const struct fault rst_target = {
    KIND_LINK_AS_TEXT, 0, "a reStructuredText link target that reached the reader as text"};
static const struct fault no_underscore = {
    KIND_LINK_AS_TEXT, 0, "without an underscore right after it, this link is only text"};
static const struct fault wrong_space = {
    KIND_LINK_AS_TEXT, 0, "a space is missing or misplaced, so this link is only text"};
static const struct fault nested = {KIND_LINK_AS_TEXT, 0,
                                    "within bold or italic text, reStructuredText makes no link"};
static const struct fault unread_link = {KIND_LINK_AS_TEXT, 0,
                                         "link markup that reached the reader as text"};
static const struct fault unread_role = {KIND_LINK_AS_TEXT, 0,
                                         "a cross-reference that reached the reader as text"};

/* Two backquotes and what is around and between them. */
struct quote {
    struct str before, inside, after;
    bool is_code, is_cite;
};

static bool is_word_byte(char c)
{
    return ascii_is_alnum(c) || (unsigned char)c >= 0x80;
}

/* The word that touches the markup, of at most a few characters where a script has no spaces. */
static struct str last_word(struct str text)
{
    size_t start = text.size - ascii_is_one_of(str_last(text), ",.;");
    while (start && is_word_byte(text.data[start - 1]) &&
           (text.size - start < 24 || (text.data[start] & 0xC0) == 0x80))
        start--;
    return str_skip(text, start);
}

static struct str first_word(struct str text)
{
    size_t size = 0;
    while (is_word_byte(str_at(text, size)) && (size < 24 || (text.data[size] & 0xC0) == 0x80))
        size++;
    return str_head(text, size);
}

static struct str set_apart(struct arena *arena, struct str left, struct str markup,
                            struct str right)
{
    return arena_format(arena, "%.*s%s%.*s%s%.*s", STR_ARG(left), left.size ? " " : "",
                        STR_ARG(markup), right.size ? " " : "", STR_ARG(right));
}

static size_t count_underscores(struct str text)
{
    return str_starts(text, "__") ? 2 : str_starts(text, "_");
}

/* Splits "text <address>". */
static bool split_link(struct str inside, struct str *text, struct str *address)
{
    size_t open = str_find_last(inside, '<');
    *text = str_head(inside, open);
    *address = str_skip(inside, open + 1);
    if (!str_take_suffix(address, ">"))
        return false;
    bool is_apart = !text->size || ascii_is_space(str_last(*text));
    *text = str_trim(*text);
    return is_apart ? slip_is_address(*address) : slip_is_url(*address);
}

static size_t find_in_code(struct slips *slips, const struct prose *prose,
                           const struct quote *quote)
{
    struct str text, address;
    bool is_link = split_link(quote->inside, &text, &address);
    size_t at = quote->before.size, size = count_underscores(quote->after);
    /* The underscores of two such links in one paragraph may have been read as emphasis. */
    bool is_stress = is_link && slips->syntax == SOURCE_MARKDOWN && str_starts(quote->after, "*") &&
                     (slip_styles(prose, str_head(quote->after, 1)) & PROSE_MARK);
    if (!is_stress && (!size || is_word_byte(str_at(quote->after, size)) ||
                       (!is_link && slips->syntax != SOURCE_MARKDOWN)))
        return 0;
    struct slip slip = {.fault = &rst_link,
                        .wrong = str_between(str_end(quote->before), quote->after.data + size)};
    if (is_link) {
        slip.right = slip_write_link(slips->arena, SOURCE_MARKDOWN, text, address);
        slip.is_verbatim = size && slips->syntax != SOURCE_RST && !str_ends(quote->before, "!") &&
                           slip_is_plain_link(text, address);
    }
    return slip_add(slips, prose, at, slip);
}

static size_t find_in_cite(struct slips *slips, const struct prose *prose,
                           const struct quote *quote)
{
    struct str inside = str_strip_end(quote->inside, "_"), text, address;
    if (!split_link(inside, &text, &address))
        return 0;
    size_t stray =
        str_starts(quote->after, " _") ? 1 + count_underscores(str_skip(quote->after, 1)) : 0;
    stray = is_word_byte(str_at(quote->after, stray)) ? 0 : stray;
    return slip_add(
        slips, prose, quote->before.size,
        (struct slip){.fault = &no_underscore,
                      .wrong = str_between(str_end(quote->before), quote->after.data + stray),
                      .right = slip_write_link(slips->arena, SOURCE_RST, text, address),
                      .is_verbatim = text.size && slip_is_plain_link(text, address),
                      .may_be_quoted = !text.size && !stray && inside.size == quote->inside.size});
}

static size_t find_in_text(struct slips *slips, const struct prose *prose,
                           const struct quote *quote)
{
    struct str text, address;
    if (!split_link(quote->inside, &text, &address))
        return 0;
    size_t size = count_underscores(quote->after);
    struct str left = last_word(quote->before), right = first_word(str_skip(quote->after, size));
    struct slip slip = {.fault = &unread_link, .wrong = str_between(left.data, str_end(right))};
    bool is_tidy =
        !text.size || (text.data == quote->inside.data && ascii_is_space(address.data[-2]));
    if (slip_styles(prose, quote->inside) & PROSE_STRESS) {
        slip.fault = &nested;
    } else if (slips->syntax != SOURCE_MARKDOWN && (left.size || right.size || !is_tidy || !size)) {
        slip.fault = &wrong_space;
        slip.right = set_apart(slips->arena, left,
                               slip_write_link(slips->arena, SOURCE_RST, text, address), right);
        /* In a script without spaces, the author may rather want an escaped one. */
        slip.is_verbatim = slip_is_plain_link(text, address) &&
                           slip_stands_apart(prose, slip.wrong) &&
                           (unsigned char)(str_last(left) | str_at(right, 0)) < 0x80;
    }
    return slip_add(slips, prose, quote->before.size, slip);
}

static size_t find_role(struct slips *slips, const struct prose *prose, const struct quote *quote)
{
    struct str before = quote->before;
    bool has_space = str_take_suffix(&before, " "), is_myst = str_take_suffix(&before, "}");
    bool has_end = is_myst || str_take_suffix(&before, ":");
    struct str role = role_ending(before);
    before.size -= role.size;
    bool has_start = str_take_suffix(&before, is_myst ? "{" : ":");
    /* With one colon, it must not be what a sentence or a label may have before a quote. */
    if (!role.size || !quote->inside.size ||
        (slip_styles(prose, role) & (PROSE_CODE | PROSE_LINK)) ||
        !(has_start && has_end
              ? !(quote->is_code && (has_space || is_myst))
              : (has_start || has_end) && !has_space && !is_myst && !quote->is_code))
        return 0;
    struct str left = last_word(before), right = first_word(quote->after);
    /* An extension may have made a link of it all the same. */
    if ((!has_start && left.size) ||
        (quote->is_cite && (slip_styles(prose, str_head(quote->inside, 1)) & PROSE_LINK)))
        return 0;
    bool is_markdown = quote->is_code && slips->syntax != SOURCE_RST;
    struct slip slip = {.fault = &unread_role, .wrong = str_between(left.data, str_end(right))};
    slip.right =
        set_apart(slips->arena, left,
                  arena_format(slips->arena, "%c%.*s%c`%.*s`", is_markdown ? '{' : ':',
                               STR_ARG(role), is_markdown ? '}' : ':', STR_ARG(quote->inside)),
                  right);
    slip.is_verbatim =
        !left.size && !right.size && !has_space && slip_stands_apart(prose, slip.wrong) &&
        (is_myst ? slips->syntax == SOURCE_RST : is_markdown && slips->syntax == SOURCE_MARKDOWN);
    return slip_add(slips, prose, quote->before.size, slip);
}

static size_t slip_at_backquote(struct slips *slips, const struct prose *prose, size_t at)
{
    unsigned style = prose->styles[at] & (PROSE_CODE | PROSE_MARK);
    struct str text = str_head(prose->text, at + SLIP_LONGEST_ADDRESS);
    size_t close = at + 1;
    while (close < text.size &&
           (text.data[close] != '`' || (prose->styles[close] & (PROSE_CODE | PROSE_MARK)) != style))
        close++;
    if (close == text.size)
        return 0;
    struct quote quote = {str_head(text, at), str_skip(str_head(text, close), at + 1),
                          str_skip(prose->text, close + 1), style & PROSE_CODE,
                          style == PROSE_MARK};
    size_t end = find_role(slips, prose, &quote);
    end = end ? end
              : (quote.is_code   ? find_in_code
                 : quote.is_cite ? find_in_cite
                                 : find_in_text)(slips, prose, &quote);
    /* A tag's closing mark opens nothing, but a backquote in the text may. */
    return end || !(quote.is_code || quote.is_cite) ? end : close + 1;
}

static size_t slip_at_target(struct slips *slips, const struct prose *prose, size_t at)
{
    struct str rest = str_head(str_skip(prose->text, at), SLIP_LONGEST_ADDRESS);
    if ((at && prose->text.data[at - 1] != '\n') || !str_take_prefix(&rest, ".. _"))
        return 0;
    rest = str_take_until(&rest, '\n');
    struct str name = str_take_until(&rest, ':'), address = str_trim(rest);
    if (!slip_is_url(address))
        return 0;
    struct slip slip = {.fault = &rst_target,
                        .wrong = str_between(prose->text.data + at, str_end(address))};
    if (slips->syntax == SOURCE_MARKDOWN)
        slip.right = arena_format(slips->arena, "[%.*s]: %.*s", STR_ARG(name), STR_ARG(address));
    return slip_add(slips, prose, at, slip);
}

const struct fault fault_breathe_box = {
    KIND_UNRESOLVED_XREF, 0, "Breathe did not find this, and the page shows its error message"};

/* Sphinx gives each language its own quotation marks. */
static bool is_quotation_byte(char c)
{
    return c == '"' || (unsigned char)c >= 0x80;
}

/* As in: doxygenfunction: Unable to resolve function "f" with arguments (int) in doxygen xml ...
 * Gives "f(int)". Where Doxygen's output is missing, it has only the directive's name to give. */
static struct str missed_by_breathe(struct arena *arena, struct str text)
{
    struct str directive = str_take_until(&text, ':'), name = STR("");
    if (!(str_starts(directive, "doxygen") || str_starts(directive, "autodoxygen")) ||
        !str_in_list(str_take_word(&text), "cannot unable found invalid no"))
        return name;
    text = str_trim(str_head(text, str_find(text, " in doxygen xml")));
    while (text.size && !is_quotation_byte(text.data[0]))
        text = str_skip(text, 1);
    while (is_quotation_byte(str_at(text, 0)))
        text = str_skip(text, 1);
    for (name = str_head(text, 0);
         name.size < text.size && !is_quotation_byte(text.data[name.size]);)
        name.size++;
    text = str_skip(text, name.size);
    text = str_skip(text, str_find(text, "("));
    return name.size ? arena_concat(arena, name, str_take_until(&text, '"'))
                     : arena_copy(arena, directive);
}

/* Each rule looks at one byte, and gives how far it has read, or 0 if there is no slip. */
void slips_find(struct slips *slips, const struct prose *prose)
{
    struct str missed = missed_by_breathe(slips->arena, prose->text);
    slips->line = prose->line;
    if (missed.size)
        array_push_in(
            slips->arena, &slips->found,
            (struct slip){.fault = &fault_breathe_box, .wrong = missed, .line = prose->line});
    for (size_t at = 0, read = 0; at < prose->text.size; at++) {
        char c = prose->text.data[at];
        unsigned style = (unsigned char)prose->styles[at];
        slips->line += c == '\n';
        /* Markup within a link is a copy of a title's, which is reported where it stands. */
        if (at < read || (style & PROSE_LINK) || (style & (PROSE_CODE | PROSE_MARK)) == PROSE_CODE)
            continue;
        read = c == ']'   ? slip_at_bracket(slips, prose, at)
               : c == '`' ? slip_at_backquote(slips, prose, at)
               : c == '.' ? slip_at_target(slips, prose, at)
                          : 0;
    }
}

void slips_finish(struct slips *slips)
{
    size_t kept = 0;
    ARRAY_EACH (slip, &slips->found) {
        const char *address = slip->name.size ? table_get(&slips->definitions, slip->name) : NULL;
        if (address)
            slip->right = slip_write_link(slips->arena, SOURCE_RST, slip->text, str_from(address));
        if (address || !slip->name.size)
            slips->found.items[kept++] = *slip;
    }
    slips->found.count = kept;
}
