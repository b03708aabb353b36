/* What the cmocka tests share. */
#ifndef UNIT_H
#define UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/arena.h"

/* A test's state is an arena, which is freed after it. */
int unit_set_up(void **state);
int unit_tear_down(void **state);
#define UNIT_TEST(function) cmocka_unit_test_setup_teardown(function, unit_set_up, unit_tear_down)

#define assert_str(actual, expected) assert_string_equal(arena_copy(*state, actual).data, expected)

int test_url(void), test_tag_filter(void), test_decode(void), test_address(void), test_symbol(void),
    test_base(void), test_words(void);

#endif
