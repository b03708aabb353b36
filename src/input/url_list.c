#include "input/url_list.h"

#include "base/utf8.h"

bool url_list_is_url(struct str word)
{
    size_t size = 0;
    while (ascii_is_alnum(str_at(word, size)) || ascii_is_one_of(str_at(word, size), "+-."))
        size++;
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
