#include "lists.h"

#include "base/charset.h"
#include "input/file_links.h"
#include "suggest/replacements.h"

/* No line is dropped: each is empty, a comment, a link, or the one that the error names. */
void fuzz_url_list(struct arena *arena, struct str input)
{
    file_link_array links = {0};
    size_t last, count = 0;
    const char *problem = url_list_parse(arena, input, &links, &last);
    struct str text = charset_read_saved(arena, input);
    for (size_t number = 1; text.size && !(problem && number == last); number++) {
        struct str line = str_trim(str_take_line(&text));
        if (!line.size || line.data[0] == '#')
            continue;
        require(count < links.count && links.items[count].line == number &&
                    str_has_prefix(line, links.items[count].url),
                "each line gives its link");
        count++;
    }
    require(count == links.count, "each link has its line");
}

/* In a list that is accepted, each OLD finds a line, and becomes what that line's NEW starts. */
void fuzz_replacements(struct arena *arena, struct str input)
{
    struct replacements replacements = {0};
    struct site site = site_new(NULL, NULL);
    size_t line, count;
    struct str text = replacements_parse(&replacements, input, &line)
                          ? STR("")
                          : charset_read_saved(arena, input);
    while (text.size) {
        struct str old, new;
        struct target start;
        url_list_take_line(&text, &old, 1, &count);
        if (!count || old.size > URL_SIZE_LIMIT)
            continue;
        site_resolve(&site, arena, NULL, old, &start);
        const struct replacement *found =
            replacements_find(&replacements, arena, old, &start, &new);
        require(found && str_has_prefix(new, found->new), "an OLD finds its NEW");
    }
    replacements_free(&replacements);
}
