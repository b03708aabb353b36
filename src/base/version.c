#include "base/version.h"

#include "base/array.h"

/* Removes the next part of a name. A number counts as itself, the end of the name as 0, and the
 * mark of a release candidate, an alpha or the like as less. */
static int64_t take_part(struct str *name)
{
    while (name->size && !ascii_is_digit(name->data[0])) {
        struct str word = str_head(*name, str_find_any(*name, "0123456789.-_/"));
        *name = str_skip(*name, word.size ? word.size : 1);
        if (word.size && str_in_list(word, "dev a alpha b beta pre rc"))
            return str_is_nocase(word, "dev") ? -'z' : ascii_lower(word.data[0]) - 'z';
    }
    int64_t number = 0;
    for (; ascii_is_digit(str_at(*name, 0)); *name = str_skip(*name, 1))
        number = number % (INT64_MAX / 16) * 10 + (name->data[0] - '0');
    return number;
}

int version_compare(struct str a, struct str b)
{
    a = str_skip(a, str_find_any(a, "0123456789"));
    b = str_skip(b, str_find_any(b, "0123456789"));
    int order = COMPARE(a.size > 0, b.size > 0);
    while (!order && (a.size || b.size)) {
        int64_t left = take_part(&a), right = take_part(&b);
        order = COMPARE(left, right);
    }
    return order;
}
