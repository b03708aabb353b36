#include "fix/plan.h"

#include "base/percent.h"
#include "html/charref.h"
#include "trace/keys.h"

/* No URL may hold these, though a server that chooses where it redirects to may send them. */
#define UNSAFE "\"`<>\\|{}"

enum {
    NEARBY = 1000 /* bytes before and after a link */
};

static const char *const made_by_sphinx = "Sphinx makes the address from what stands there";

struct source_links spell_read(struct str text, bool in_rst)
{
    struct source_links links = {.around.in_rst = in_rst};
    (in_rst ? read_rst_inline : read_markdown_inline)(&links, text);
    return links;
}

void spell_note_needs(struct edit *edit)
{
    struct needs *needs = &edit_set(edit)->needs;
    const struct source_link *link = edit->link;
    needs->in_quotes |= link->around.in_string || link->syntax == LINK_ATTRIBUTE;
    needs->in_comment |= link->around.in_comment;
    if (link->around.delimiter)
        needs->delimiter = link->around.delimiter;
    needs->in_parentheses |= !link->around.in_rst && link->type == SOURCE_LINK_URL &&
                             (link->syntax == LINK_DELIMITED || link->syntax == LINK_IMAGE);
    /* A catalog does not say in which language it is, but its paragraph does. */
    if (link->around.holder < HELD_BY_MSGID || !needs->has_source)
        needs->in_rst = link->around.in_rst;
    needs->has_source |= link->around.holder < HELD_BY_MSGID;
}

static bool is_balanced(struct str href)
{
    size_t open = 0;
    for (size_t i = 0; i < href.size; i++) {
        open += href.data[i] == '(';
        if (href.data[i] == ')' && open-- == 0)
            return false;
    }
    return open == 0;
}

/* Encodes the signs that would end the link, or the string, comment or cell around it. Doxygen
 * takes fewer of them for part of a URL than the others do. */
static struct str encode(struct arena *arena, const struct needs *needs, struct str href)
{
    /* "??/" is a trigraph, which would join the next line of C to a comment. */
    size_t trigraph = needs->in_comment ? str_find(href, "?\?") + 1 : href.size;
    if (trigraph < href.size)
        href = arena_concat(arena, str_head(href, trigraph),
                            percent_encode(arena, str_skip(href, trigraph), "?"));
    href = percent_encode(
        arena, href,
        arena_format(arena, "%s%s%s%s%.1s", UNSAFE, needs->in_quotes ? "'" : "",
                     needs->in_comment ? "*[]^'" : "",
                     (needs->in_parentheses || needs->in_comment) && !is_balanced(href) ? "()" : "",
                     &needs->delimiter)
            .data);
    /* A last ':' could start a literal block or end a key of YAML. A last '_' would turn a relative
     * address into a reference to a name. */
    char last = str_last(href);
    if (last == ':' || (last == '_' && needs->in_rst && !str_contains(href, "://")))
        href = arena_format(arena, "%.*s%%%02X", (int)href.size - 1, href.data, (unsigned)last);
    return href;
}

/* HTML and Markdown read "&copy;" as one character. Where nothing would be misread, ampersands are
 * written as the author wrote them. */
static struct str escape_ampersands(struct arena *arena, struct str url,
                                    const struct source_link *link)
{
    SCOPED(buffer) out = {0};
    charref_decode(&out, url);
    bool escapes = !str_equal(buffer_str(&out), url) || str_contains(link->written, "&amp;");
    return escapes ? str_substitute(arena, url, "&", "&amp;") : url;
}

/* Whether a text has one link, which is all of the URL. */
static bool gives_link(struct str text, struct str url, bool in_rst)
{
    SCOPED(source_links) links = spell_read(text, in_rst);
    return links.all.count == 2 && str_equal(links.all.items[1].value, url);
}

/* Markdown's dialects differ in where a bare URL ends, and may find emphasis in it. */
static bool is_plain(struct str url)
{
    return str_find_any(url, "*$;") == url.size && !str_contains(url, "_/") &&
           !str_contains(url, "__") && !str_contains(url, "~~") &&
           (ascii_is_alnum(str_last(url)) || ascii_is_one_of(str_last(url), "/)"));
}

/* Letters beyond ASCII stay unencoded where the old address has them so. */
static struct str keep_letters(struct arena *arena, struct str url, struct str old)
{
    for (size_t size; old.size; old = str_skip(old, size + 1)) {
        for (size = 0; (unsigned char)str_at(old, size) >= 0x80;)
            size++;
        struct str letters = str_head(old, size);
        if (size)
            url = str_substitute(arena, url,
                                 arena_copy(arena, percent_encode(arena, letters, "")).data,
                                 arena_copy(arena, letters).data);
    }
    return url;
}

/* The text of a link in Markdown that shows a URL. */
static struct str escape_caption(struct arena *arena, struct str url, bool in_string)
{
    struct buffer out = {0};
    for (size_t i = 0; i < url.size; i++) {
        bool is_in_word = ascii_is_alnum(str_at(url, i - 1)) && ascii_is_alnum(str_at(url, i + 1));
        if (ascii_is_one_of(url.data[i], "*[]$") || (url.data[i] == '_' && !is_in_word) ||
            str_starts(str_skip(url, i), "~~"))
            buffer_add_text(&out, in_string ? "\\\\" : "\\");
        buffer_add_char(&out, url.data[i]);
    }
    return buffer_finish(&out, arena);
}

/* Whether a link's paragraph, list or table has a whole URL. */
static bool stands_near(const struct edit *edit, struct str url)
{
    struct str text = edit->file->source->text;
    size_t own = (size_t)(edit->link->written.data - text.data);
    bool is_found = false;
    for (text = str_skip(str_head(text, own + NEARBY), own > NEARBY ? own - NEARBY : 0);
         text.size;) {
        struct str line = str_trim(str_take_line(&text));
        if (!line.size && line.data > edit->link->written.data)
            break;
        is_found &= line.size > 0;
        for (size_t at; (at = str_find_str(line, url)) < line.size;) {
            line = str_skip(line, at + url.size);
            struct str after = str_skip(line, str_span(line, ".,;:!?)"));
            is_found |= !after.size || ascii_is_one_of(after.data[0], " \t<>]`\"'|*\\");
        }
    }
    return is_found;
}

/* Whether a string in conf.py is surely one link and no more. Code may build on any other, as a
 * theme makes its edit links from repository_url. */
static bool is_only_a_link(const struct source_link *link)
{
    struct str name = link->around.owner;
    return str_in_list(name, "html_css_files html_js_files html_logo html_favicon") ||
           (str_starts(name, "html_") &&
            (str_ends(link->role, "links") || str_ends(link->role, "icons")));
}

static const char *spell_url(struct arena *arena, struct edit *edit, struct str old_href,
                             struct str new_href)
{
    const struct source_link *link = edit->link;
    const struct needs *needs = &edit_set(edit)->needs;
    bool is_same = str_equal(key_of_url(arena, link->value), key_of_url(arena, old_href));
    if (link->is_partial || (!is_same && link->around.holder == HELD_BY_CONFIG))
        return "the address is put together from parts";
    if (!is_same || (link->syntax == LINK_IMAGE && str_contains(new_href, "_images/")))
        return made_by_sphinx;
    if (link->type == SOURCE_LINK_SETTING
            ? !is_only_a_link(link)
            : link->syntax == LINK_BARE && str_is(link->around.owner, "myst_substitutions"))
        return "other addresses may be made from this value; see what uses it, and edit it by hand";
    if (edit->file->source->read != read_url_list && str_contains(new_href, "://") &&
        stands_near(edit, new_href))
        return "the text around it has the new address too, and so may tell of the move";
    bool is_own_text = link->syntax == LINK_BARE || link->syntax == LINK_ANGLED;
    if (is_own_text && !str_starts_nocase(new_href, "http://") &&
        !str_starts_nocase(new_href, "https://"))
        return "the new address would be no link without markup around it";
    if (str_contains(old_href, "&amp;") && !str_contains(link->value, "&amp;"))
        new_href = keys_undo_ampersands(arena, new_href);
    struct str url = edit->text = edit->value =
        keep_letters(arena, encode(arena, needs, new_href), link->value);
    bool in_markdown = !needs->in_rst && link->type == SOURCE_LINK_URL &&
                       edit->file->source->read != read_url_list;
    if (link->syntax == LINK_ATTRIBUTE || (in_markdown && !is_own_text))
        edit->text = escape_ampersands(arena, url, link);
    edit->caption = in_markdown && !link->around.in_comment
                        ? escape_caption(arena, edit->text, link->around.in_string)
                        : edit->text;
    /* Where it would not all be taken for the link, it gets markup that shows it just the same. */
    struct str shown =
        link->syntax == LINK_ANGLED ? arena_format(arena, "<%.*s>", STR_ARG(url)) : url;
    if (needs->in_rst && is_own_text && !gives_link(shown, url, true))
        edit->text = arena_format(arena, "`<%.*s>`__", STR_ARG(url));
    else if (in_markdown && link->syntax == LINK_BARE &&
             !(is_plain(url) && gives_link(url, url, false)))
        edit->text = arena_format(arena, "<%.*s>", STR_ARG(url));
    edit->is_wrapped = is_own_text && edit->text.size > url.size;
    return NULL;
}

/* Where a role's argument stands in the URL that it made: the last whole part that equals it. */
static size_t find_argument(struct str href, struct str argument)
{
    for (size_t at = href.size; at > 0; at--) {
        char after = str_at(href, at + argument.size);
        if (ascii_is_one_of(href.data[at - 1], "/#=?-:") &&
            str_has_prefix(str_skip(href, at), argument) &&
            (!after || ascii_is_one_of(after, "/#?&.")))
            return at;
    }
    return 0;
}

static const char *spell_argument(struct arena *arena, struct edit *edit, struct str old_href,
                                  struct str new_href)
{
    struct str old = edit->link->value;
    size_t at = find_argument(old_href, old);
    struct str back = str_skip(old_href, at + old.size), argument = str_skip(new_href, at);
    bool fits = at && str_has_prefix(new_href, str_head(old_href, at)) &&
                argument.size > back.size && str_has_suffix(argument, back);
    argument.size -= fits ? back.size : 0;
    /* A role may do more with its argument than paste it, so the new one must be of its kind. */
    if (!fits || (str_is_digits(old) && !str_is_digits(argument)) ||
        (str_find_any(old, "/#?") == old.size && str_find_any(argument, "/#?") < argument.size))
        return "a role makes the address, and no argument would give the new one; see conf.py";
    edit->text = edit->value =
        keep_letters(arena, percent_encode(arena, argument, UNSAFE "',*()"), old);
    return NULL;
}

static const char *spell_markup(struct edit *edit, struct str markup)
{
    const struct surroundings *around = &edit->link->around;
    if (edit->file->source->is_misread)
        return "the file is Markdown, and is included as reStructuredText";
    if (ascii_is_one_of(markup.data[0], "[{") == around->in_rst)
        return "the new markup is not of the language of the text around it";
    if (str_find_any(markup, "\r\n") < markup.size ||
        (around->in_string && str_find_any(markup, "\"'\\") < markup.size) ||
        (around->in_comment && str_contains(markup, "*/")))
        return "the new markup has a sign that would end the string or comment around it";
    edit->text = markup;
    return NULL;
}

const char *spell_edit(struct arena *arena, struct edit *edit)
{
    const struct edit *set = edit_set(edit);
    const struct source_link *link = edit->link;
    const char *refusal = NULL;
    if (link->type == SOURCE_LINK_TEXT)
        return spell_markup(edit, set->new_href);
    if (set->is_of_prefix) {
        struct str prefix =
            keep_letters(arena, percent_encode(arena, set->new_href, UNSAFE "'"), set->old_href);
        if (str_is(link->around.owner, "extlinks"))
            prefix = str_substitute(arena, prefix, "%", "%%");
        edit->text = edit->value =
            arena_concat(arena, prefix, str_skip(link->value, set->old_href.size));
    } else if (link->type == SOURCE_LINK_URL || link->type == SOURCE_LINK_SETTING) {
        refusal = spell_url(arena, edit, set->old_href, set->new_href);
    } else if (link->type == SOURCE_LINK_ROLE && link->role.size) {
        refusal = spell_argument(arena, edit, set->old_href, set->new_href);
    } else {
        return made_by_sphinx;
    }
    if (!refusal && edit->file->may_be_formatted && link->around.in_string &&
        link->type != SOURCE_LINK_SETTING && str_contains(edit->text, "%") &&
        !str_contains(link->value, "%"))
        return "the new address has a percent sign, and Python may format the string around it";
    return refusal;
}
