#include "input/file_links.h"

#include "base/path.h"
#include "base/utf8.h"

bool file_links_is_source(struct str path)
{
    source_reader *read = reader_for(path);
    if (!str_in_list(path_extension(path), ".txt .inc .doc .misc"))
        return read && read != read_template && read != read_theme_config;
    struct str name = path_name(path);
    return str_ends(path_stem(name), ".rst") || str_starts(name, "README") ||
           str_starts(name, "CHANGE") || str_starts(name, "GALLERY_HEADER");
}

/* Of conf.py, only the strings that Sphinx reads as documents count. */
static bool is_in_prose(const struct source_link *link)
{
    struct str setting = link->around.owner;
    uint8_t holder = link->around.holder;
    return link->type == SOURCE_LINK_URL && link->around.showing != HIDDEN &&
           holder != HELD_BY_STRING && holder != HELD_BY_NAMED_STRING &&
           (holder != HELD_BY_CONFIG || str_starts(setting, "rst_") ||
            str_starts(setting, "html_") || str_is(setting, "myst_substitutions"));
}

static bool is_whole_url(const struct source_link *link)
{
    return (str_starts_nocase(link->value, "http://") ||
            str_starts_nocase(link->value, "https://")) &&
           !link->is_partial && !str_ends(link->value, "://") && !str_contains(link->value, "{") &&
           !str_contains(link->value, "%s") && !str_contains(link->value, "%(");
}

struct file_link file_link_of(struct arena *arena, struct source_file *file,
                              const struct source_link *link)
{
    struct file_link found = {.url = arena_copy(arena, link->value),
                              .line = source_file_line(file, link->written.data)};
    found.place.line = found.line;
    found.place.span = link_span_of(file, link, link->written);
    found.place.quote = quote_of(arena, file->text, link->written);
    /* Only a built page could tell whether this is prose or code. Link markup means prose, but a
     * bare URL may be either. */
    if (link->around.showing == MAYBE_CODE &&
        (link->syntax == LINK_BARE || link->syntax == LINK_ANGLED))
        found.place.refusal =
            "it stands in an extension's directive, in HTML or after \"::\", which "
            "may show it as code";
    return found;
}

/* Whether code adds to the URL, given what follows it. */
static bool is_made_of_parts(struct str url, struct str after)
{
    if (str_find_any(url, "$*") < url.size || str_contains(url, "...") || str_contains(url, "%s") ||
        str_contains(url, "%d") || str_contains(url, "%(") || str_ends(url, "%") ||
        ascii_is_one_of(str_last(url), "#-=?") || str_starts(after, "{") ||
        (str_starts(after, "<") && !str_starts(after, "</")) || str_starts(after, "\\\n") ||
        str_starts(after, "\\\r"))
        return true;
    if (!ascii_is_one_of(str_at(after, 0), "\"'"))
        return false;
    /* The string ends here. An operator or a second string may go on with it. */
    after = str_trim_start(str_skip(after, 1));
    if (str_take_prefix(&after, "\\"))
        after = str_trim_start(after);
    if (str_starts(after, "+") || str_starts(after, "<<") || str_starts(after, "& "))
        return true;
    after = str_skip(after, ascii_is_one_of(str_at(after, 0), "fr"));
    return ascii_is_one_of(str_at(after, 0), "\"'") && !ascii_is_one_of(str_at(after, 1), " \"'\\");
}

/* `in_prose` has the addresses at which the links start that were found as such. */
static void find_in_code(file_link_array *found, struct arena *arena, struct source_file *file,
                         const struct url *site, const struct table *in_prose,
                         struct table *made_of_parts)
{
    struct str text = file->text;
    for (size_t at = 0; (at += str_find(str_skip(text, at), "http")) < text.size;) {
        struct str rest = str_skip(text, at),
                   whole = str_head(rest, str_find_any(rest, " \t\r\n\"'`<>[]{}|\\^")),
                   url = str_head(whole, str_find(whole, "\xE2\x80"));
        url = str_strip_end(url, str_contains(url, "(") ? ".,;:!" : ".,;:!)");
        at += whole.size;
        struct url parsed;
        if (str_find_str(url, site->host) == url.size ||
            table_find(in_prose, TABLE_KEY(rest.data)) || !url_parse_web(arena, url, &parsed) ||
            !str_equal(parsed.host, site->host) || parsed.port != site->port ||
            !str_has_prefix(parsed.path, site->path))
            continue;
        url = arena_copy(arena, url);
        if (is_made_of_parts(whole, str_skip(text, at))) {
            table_add(made_of_parts, url, NULL);
            continue;
        }
        struct source_place place = {.line = source_file_line(file, rest.data),
                                     .is_in_code = true,
                                     .quote = quote_of(arena, text, str_head(rest, url.size)),
                                     .refusal = "it stands in code or data, which is never edited"};
        array_push_in(arena, found, (struct file_link){url, place.line, place});
    }
}

file_link_array file_links_read(struct arena *arena, struct str path, struct str bytes,
                                source_reader *read, const struct url *site,
                                struct unchecked_links *unchecked)
{
    struct source_file *file = source_file_new(path, bytes, read);
    file_link_array found = {0};
    SCOPED(table) in_prose = {0};
    ARRAY_EACH (link, &file->links.all) {
        if (!is_in_prose(link))
            continue;
        if (!str_contains(link->value, ":") && link->value.size) {
            table_add(&unchecked->relative, path_join(arena, path_folder(path), link->value), NULL);
        } else if (is_whole_url(link)) {
            array_push_in(arena, &found, file_link_of(arena, file, link));
            table_add(&in_prose, TABLE_KEY(link->written.data), NULL);
            if (link->caption.count)
                table_add(&in_prose, TABLE_KEY(link->caption.items->data), NULL);
        }
    }
    /* The rest of a catalog only repeats the sources, and a file with a NUL is no text. */
    if (site && !str_in_list(path_extension(path), ".po .pot") &&
        !memchr(file->text.data, '\0', file->text.size))
        find_in_code(&found, arena, file, site, &in_prose, &unchecked->made_of_parts);
    source_file_free(file);
    return found;
}

bool url_list_is_url(struct str word)
{
    size_t size = str_span(word, ASCII_ALNUM "+-.");
    struct str rest = str_skip(word, size);
    return ascii_is_alpha(str_at(word, 0)) &&
           (str_starts(rest, "://") ||
            (str_starts(rest, ":") && str_in_list(str_head(word, size), "mailto tel data urn")));
}

static const char *find_bad_character(struct str word)
{
    while (word.size) {
        uint32_t code = utf8_take(&word);
        if (code < ' ' || code == 0x7F || code == UTF8_REPLACEMENT)
            return "the line is not text in UTF-8, or in UTF-16 with a byte order mark";
        if (code == 0xA0 || code == 0x200B || code == 0xFEFF)
            return "the line has a no-break or zero-width space; take it out";
    }
    return NULL;
}

const char *url_list_take_line(struct str *text, struct str *words, size_t most, size_t *count)
{
    struct str line = str_trim(str_take_line(text));
    for (*count = 0; line.size && line.data[0] != '#'; line = str_trim_start(line)) {
        struct str word = str_take_word(&line);
        const char *problem = find_bad_character(word);
        if (problem)
            return problem;
        if (*count < most)
            words[*count] = word;
        ++*count;
    }
    return NULL;
}

/* A comment "# from FILE:LINE" says where the URL was written. */
static void read_origin(struct arena *arena, struct str comment, struct file_link *link)
{
    uint64_t line;
    comment = str_trim(comment);
    if (!str_take_prefix(&comment, "# from "))
        return;
    size_t colon = str_find_last(comment, ':');
    if (colon && str_to_number(str_skip(comment, colon + 1), UINT32_MAX, &line))
        link->place = (struct source_place){.path = arena_copy(arena, str_head(comment, colon)),
                                            .line = (uint32_t)line,
                                            .refusal = "only a list says that it is written there"};
}

const char *url_list_parse(struct arena *arena, struct str bytes, file_link_array *links,
                           size_t *line)
{
    struct source_file *file = source_file_new(STR(""), bytes, read_url_list);
    const struct source_link *next = file->links.all.items;
    const char *problem = NULL;
    *line = 0;
    for (struct str text = file->text, url; text.size && !problem;) {
        size_t count;
        ++*line;
        if ((problem = url_list_take_line(&text, &url, 1, &count)) || !count)
            continue;
        if (!url_list_is_url(url)) {
            problem = "expected a whole URL, such as https://example.org/";
        } else if (count > 1) {
            problem = "expected one URL and nothing after it; write a space in a URL as %20";
        } else {
            struct file_link link = file_link_of(arena, file, next++);
            read_origin(arena, str_between(str_end(url), text.data), &link);
            array_push_in(arena, links, link);
        }
    }
    source_file_free(file);
    return problem;
}
