#include "unit.h"

#include "trace/words.h"

/* The textbook's table of common subsequences. */
static size_t count_by_table(const struct words *a, size_t count, const struct words *b)
{
    size_t lengths[MOST_WORDS + 1][MOST_WORDS + 1] = {{0}};
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < b->count; j++) {
            size_t above = lengths[i][j + 1], left = lengths[i + 1][j];
            lengths[i + 1][j + 1] = a->items[i] == b->items[j] ? lengths[i][j] + 1
                                    : above > left             ? above
                                                               : left;
        }
    }
    return lengths[count][b->count];
}

static void counts_the_words_that_stand_in_order(void **state)
{
    (void)state;
    uint32_t chance = 1;
    for (size_t round = 0; round < 5000; round++) {
        struct words lists[2] = {{.count = MOST_WORDS}, {.count = round % (MOST_WORDS + 1)}};
        for (size_t i = 0; i < 2 * (size_t)MOST_WORDS; i++) {
            chance = chance * 1664525 + 1013904223;
            lists[i % 2].items[i / 2] = (chance >> 16) % (uint32_t)(1 + round % 20);
        }
        size_t count = (chance >> 8) % (MOST_WORDS + 1);
        assert_int_equal(words_in_order(&lists[0], count, &lists[1]),
                         count_by_table(&lists[0], count, &lists[1]));
    }
}

int test_words(void)
{
    const struct CMUnitTest words[] = {UNIT_TEST(counts_the_words_that_stand_in_order)};
    return cmocka_run_group_tests(words, NULL, NULL);
}
