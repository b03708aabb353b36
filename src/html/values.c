#include "html/values.h"

bool srcset_take(struct str *srcset, struct str *url)
{
    while (ascii_is_space(str_at(*srcset, 0)) || str_at(*srcset, 0) == ',')
        *srcset = str_skip(*srcset, 1);
    /* A URL runs to the next space, so it may hold commas, but not end in one. */
    *url = str_take_word(srcset);
    if (str_last(*url) == ',') {
        while (str_last(*url) == ',')
            url->size--;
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

static struct str unquote(struct str text)
{
    char quote = str_at(text, 0);
    if (quote != '"' && quote != '\'')
        return text;
    text = str_skip(text, 1);
    return str_take_until(&text, quote);
}

bool refresh_parse(struct str content, unsigned *seconds, struct str *url)
{
    content = str_trim_start(content);
    size_t size = 0;
    for (*seconds = 0; ascii_is_digit(str_at(content, size)); size++)
        if (*seconds < 1000000)
            *seconds = *seconds * 10 + (unsigned)(content.data[size] - '0');
    while (ascii_is_digit(str_at(content, size)) || str_at(content, size) == '.')
        size++;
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
    *url = str_trim(unquote(content));
    return url->size > 0;
}
