#include "input/url_list.h"

#include "base/charset.h"
#include "base/utf8.h"
#include "trace/spot.h"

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

const char *url_list_parse(struct arena *arena, struct str bytes, file_link_array *links,
                           size_t *line)
{
    struct str whole = charset_read_saved(arena, bytes), text = whole;
    uint64_t fingerprint = str_fingerprint(bytes);
    for (*line = 1; text.size; ++*line) {
        struct str url;
        size_t count;
        const char *problem = url_list_take_line(&text, &url, 1, &count);
        if (problem)
            return problem;
        if (!count)
            continue;
        if (!url_list_is_url(url))
            return "expected a whole URL, such as https://example.org/";
        if (count > 1)
            return "expected one URL and nothing after it; write a space in a URL as %20";
        array_push(links, (struct file_link){url, (uint32_t)*line,
                                             spot_of_word(arena, fingerprint, whole, url)});
    }
    return NULL;
}
