/* `text <address>`_ and :role:`target`, where they were not understood. What became of the
 * backquotes shows why: Markdown makes code of them, Docutils makes a <cite> if the underscore or
 * the role is lacking, and they stay as they are if a space is. */
#include "audit/slip.h"

#include "html/roles.h"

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

static bool find_quote(const struct prose *prose, size_t at, struct quote *quote)
{
    unsigned wanted = prose->styles[at] & (PROSE_CODE | PROSE_MARK);
    for (size_t i = at + 1; i < prose->text.size && i - at < SLIP_LONGEST_ADDRESS; i++) {
        if (prose->text.data[i] != '`' || (prose->styles[i] & (PROSE_CODE | PROSE_MARK)) != wanted)
            continue;
        *quote =
            (struct quote){str_head(prose->text, at), str_skip(str_head(prose->text, i), at + 1),
                           str_skip(prose->text, i + 1), wanted & PROSE_CODE, wanted == PROSE_MARK};
        return true;
    }
    return false;
}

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
        slip.is_certain = size && slips->syntax != SOURCE_RST && !str_ends(quote->before, "!") &&
                          slip_is_plain_link(text, address);
    }
    return slip_add(slips, prose, at, slip);
}

static size_t find_in_cite(struct slips *slips, const struct prose *prose,
                           const struct quote *quote)
{
    struct str inside = quote->inside, text, address;
    while (str_take_suffix(&inside, "_"))
        continue;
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
                      .is_certain = text.size && slip_is_plain_link(text, address),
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
        slip.is_certain = slip_is_plain_link(text, address) &&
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
    slip.is_certain =
        !left.size && !right.size && !has_space && slip_stands_apart(prose, slip.wrong) &&
        (is_myst ? slips->syntax == SOURCE_RST : is_markdown && slips->syntax == SOURCE_MARKDOWN);
    return slip_add(slips, prose, quote->before.size, slip);
}

size_t slip_at_backquote(struct slips *slips, const struct prose *prose, size_t at)
{
    struct quote quote;
    if (!find_quote(prose, at, &quote))
        return 0;
    size_t end = find_role(slips, prose, &quote);
    end = end ? end
              : (quote.is_code   ? find_in_code
                 : quote.is_cite ? find_in_cite
                                 : find_in_text)(slips, prose, &quote);
    /* A tag's closing mark opens nothing, but a backquote in the text may. */
    return end || !(quote.is_code || quote.is_cite) ? end
                                                    : (size_t)(quote.after.data - prose->text.data);
}

size_t slip_at_target(struct slips *slips, const struct prose *prose, size_t at)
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
