#include "unit.h"

#include "html/parser.h"
#include "html/sax.h"

#include <stdlib.h>

int unit_set_up(void **state)
{
    *state = memory_zeroed(1, sizeof(struct arena));
    return 0;
}

int unit_tear_down(void **state)
{
    arena_free(*state);
    free(*state);
    return 0;
}

/* Runs the group that is named, or all. */
int main(int count, char **arguments)
{
    static const struct {
        const char *name;
        int (*run)(void);
    } groups[] = {{"url", test_url},       {"tag_filter", test_tag_filter},
                  {"decode", test_decode}, {"address", test_address},
                  {"symbol", test_symbol}, {"base", test_base},
                  {"words", test_words}};
    sax_init();
    int failed = 0, ran = 0;
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        if (count < 2 || strcmp(arguments[1], groups[i].name) == 0) {
            failed += groups[i].run();
            ran++;
        }
    }
    return failed || !ran;
}
