#include "sphinx/mentions.h"

#include "base/buffer.h"
#include "base/path.h"
#include "base/percent.h"
#include "html/charref.h"

struct mention {
    struct str key; /* the type, then the text; or the name of a reference */
    uint32_t line;  /* 0 for a reference */
};

struct mention_lines {
    ARRAY(uint32_t) uses; /* in the order of the page's links */
    uint32_t definition;  /* the line that defines the URL, if only one line has it at all */
    bool is_ambiguous;
};

struct str mentions_make_id(struct arena *arena, struct str name)
{
    char *id = arena_alloc(arena, name.size), *out = id;
    for (size_t i = 0; i < name.size; i++) {
        if (ascii_is_alnum(name.data[i]) || (unsigned char)name.data[i] >= 0x80)
            *out++ = ascii_lower(name.data[i]);
        else if (out > id && out[-1] != '-')
            *out++ = '-';
    }
    return str_between(id, out > id && out[-1] == '-' ? out - 1 : out);
}

static struct str make_key(struct arena *arena, enum mention_type type, struct str text)
{
    text = type == MENTION_LABEL ? mentions_make_id(arena, text) : percent_decode(arena, text);
    return arena_concat(arena, (struct str){&(char){(char)type}, 1}, text);
}

/* Names of references ignore letter case and the amount of white space. */
static struct str make_name(struct arena *arena, struct str name)
{
    struct buffer words = {0};
    while ((name = str_trim_start(name)).size) {
        buffer_add(&words, str_take_word(&name));
        buffer_add_char(&words, ' ');
    }
    return arena_lower(arena, buffer_finish(&words, arena));
}

void mentions_add(struct mentions *mentions, enum mention_type type, struct str text, uint32_t line)
{
    struct arena *arena = &mentions->arena;
    if (type == MENTION_DOCUMENT && !str_take_prefix(&text, "/"))
        text = path_join(arena, path_folder(mentions->document), text);
    if (type == MENTION_DOCUMENT)
        text = path_normalize(arena, text);
    array_push(&mentions->all, (struct mention){make_key(arena, type, text), line});
}

void mentions_define(struct mentions *mentions, struct str name, struct str url, uint32_t line)
{
    struct arena *arena = &mentions->arena;
    struct mention definition = {make_key(arena, MENTION_URL, url), line};
    struct table_entry *entry = table_enter(&mentions->definitions, make_name(arena, name), NULL);
    if (!entry->value)
        entry->value = arena_duplicate(arena, &definition, sizeof(definition));
}

void mentions_refer(struct mentions *mentions, struct str name)
{
    array_push(&mentions->all, (struct mention){make_name(&mentions->arena, name), 0});
}

void mentions_add_role(struct mentions *mentions, struct str role, struct str text, uint32_t line)
{
    text = str_trim(text);
    size_t open = str_find_last(text, '<');
    if (open < text.size && str_take_suffix(&text, ">"))
        text = str_skip(text, open + 1);
    if (str_is(role, "doc") || str_ends(role, ":doc"))
        mentions_add(mentions, MENTION_DOCUMENT, text, line);
    else if (str_is(role, "download"))
        mentions_add(mentions, str_contains(text, "://") ? MENTION_URL : MENTION_IMAGE,
                     str_contains(text, "://") ? text : path_name(text), line);
    else if (!str_in_list(role, "code math literal file samp kbd command program guilabel "
                                "menuselection abbr dfn sub sup"))
        mentions_add(mentions, MENTION_LABEL, text, line);
}

void mentions_add_directive(struct mentions *mentions, struct str name, struct str argument,
                            uint32_t line)
{
    argument = str_trim(argument);
    if (str_in_list(name, "image figure")) {
        mentions_add(mentions, MENTION_URL, argument, line);
        mentions_add(mentions, MENTION_IMAGE, path_name(argument), line);
        /* An image that was not found keeps its path from the source root. */
        if (!str_contains(argument, "://") && path_folder(mentions->document).size)
            mentions_add(mentions, MENTION_DOCUMENT, argument, line);
    }
    mentions->has_generated |= str_starts(name, "auto") || str_starts(name, "doxygen") ||
                               str_ends(name, "include") || str_is(name, "jinja");
}

void mentions_add_option(struct mentions *mentions, struct str text, uint32_t line)
{
    mentions->has_generated |= str_starts(text, ":file:");
    if (str_take_prefix(&text, ":target:") || str_take_prefix(&text, ":link:"))
        mentions_add(mentions, MENTION_URL, str_trim(text), line);
}

static size_t add_attribute(struct mentions *mentions, struct str text, uint32_t line)
{
    size_t equals = str_find_any(str_head(text, 8), "=");
    if (str_at(text, equals) != '=' ||
        !str_in_list(str_head(text, equals), "href src data poster action"))
        return 0;
    size_t start = equals + 1 + (str_at(text, equals + 1) == '\\'); /* as in a notebook */
    char quote = str_at(text, start);
    if (quote != '"' && quote != '\'')
        return 0;
    struct str value = str_skip(text, start + 1);
    value = str_head(value, str_find_any(value, quote == '"' ? "\"\\\n" : "'\\\n"));
    struct buffer decoded = {0};
    charref_decode(&decoded, value);
    mentions_add(mentions, MENTION_URL, buffer_str(&decoded), line);
    buffer_free(&decoded);
    return start + 1 + value.size;
}

size_t mentions_add_plain(struct mentions *mentions, struct str text, size_t at, bool is_html,
                          uint32_t line)
{
    /* The first letters of the schemes below, and of the attributes in add_attribute(). */
    if (!ascii_is_one_of(ascii_lower(text.data[at]), "hfsdpa") ||
        (at > 0 && ascii_is_alnum(text.data[at - 1])))
        return 0;
    text = str_skip(text, at);
    if (!str_starts_nocase(text, "http://") && !str_starts_nocase(text, "https://") &&
        !str_starts(text, "file://"))
        return is_html ? add_attribute(mentions, text, line) : 0;
    struct str url = str_head(text, str_find_any(text, " \t\r\n<>\"`\\|"));
    size_t size = url.size;
    while (ascii_is_one_of(str_last(url), ".,;:!?')]}*"))
        url.size--;
    mentions_add(mentions, MENTION_URL, url, line);
    /* Docutils leaves a closing parenthesis out of the link, and Markdown keeps it. */
    if (str_at(text, url.size) == ')' && str_contains(url, "("))
        mentions_add(mentions, MENTION_URL, str_head(text, url.size + 1), line);
    return size;
}

bool mentions_is_verbatim(struct str directive, struct str argument)
{
    if (str_is(directive, "raw"))
        return !str_has_word(argument, STR("html"));
    if (str_is(directive, "only"))
        return str_contains(argument, "not html") ||
               str_in_list(str_trim(argument), "latex man texinfo text epub");
    return str_in_list(directive,
                       "code code-block code-cell sourcecode math doctest testcode testoutput "
                       "testsetup testcleanup literalinclude graphviz ipython prompt");
}

static struct mention_lines *note_line(struct mentions *mentions, const struct mention *mention)
{
    struct table_entry *entry = table_enter(&mentions->lines, mention->key, NULL);
    if (!entry->value)
        entry->value = arena_new(&mentions->arena, struct mention_lines);
    struct mention_lines *lines = entry->value;
    lines->is_ambiguous |= lines->definition != mention->line;
    return lines;
}

void mentions_finish(struct mentions *mentions)
{
    TABLE_EACH (entry, &mentions->definitions) {
        const struct mention *definition = entry->value;
        struct mention_lines *lines = note_line(mentions, definition);
        lines->is_ambiguous = lines->definition != 0;
        lines->definition = definition->line;
    }
    ARRAY_EACH (mention, &mentions->all) {
        const struct mention *origin =
            mention->line ? mention : table_get(&mentions->definitions, mention->key);
        if (origin) {
            struct mention_lines *lines = note_line(mentions, origin);
            array_push(&lines->uses, origin->line);
        }
    }
}

uint32_t mentions_find_line(const struct mentions *mentions, struct arena *scratch,
                            enum mention_type type, struct str text, size_t index, size_t count)
{
    const struct mention_lines *lines = table_get(&mentions->lines, make_key(scratch, type, text));
    if (!lines)
        return 0;
    if (lines->uses.count == count)
        return lines->uses.items[index];
    /* References that were not recognised can only have come from the one definition. */
    return lines->is_ambiguous || mentions->has_generated ? 0 : lines->definition;
}

void mentions_free(struct mentions *mentions)
{
    TABLE_EACH (entry, &mentions->lines)
        array_free(&((struct mention_lines *)entry->value)->uses);
    table_free(&mentions->lines);
    table_free(&mentions->definitions);
    array_free(&mentions->all);
    arena_free(&mentions->arena);
}
