#include "unit.h"

#include "base/path.h"
#include "base/table.h"
#include "compare/snapshot.h"
#include "fix/plan.h"
#include "net/cache.h"

static void measures_edit_distance_up_to_a_bound(void **state)
{
    (void)state;
    assert_int_equal(str_distance(STR("install"), STR("install"), 2), 0);
    assert_int_equal(str_distance(STR("install"), STR("isntall"), 2), 1);
    assert_int_equal(str_distance(STR("install"), STR("nstalls"), 2), 2);
    assert_int_equal(str_distance(STR("install"), STR("upgrade"), 2), 3);
}

static void works_out_paths(void **state)
{
    assert_str(path_normalize(*state, STR("../a/./b//../c/")), "../a/c");
    assert_str(path_normalize(*state, STR("a/../..")), "..");
    assert_str(path_relative(*state, STR("a/bc/"), STR("a/b/d.html")), "../b/d.html");
    assert_str(path_extension(STR("v1.2/a.tar.gz")), ".gz");
    assert_str(path_extension(STR("v1.2/README")), "");
    assert_true(path_is_inside(STR("/a/b"), STR("/a")) && !path_is_inside(STR("/ab"), STR("/a")));
}

static void spreads_cache_expiry_over_half_the_age(void **state)
{
    size_t tenths[10] = {0};
    for (int i = 0; i < 1000; i++) {
        double lifetime = cache_lifetime(arena_format(*state, "https://h.example/%d", i), 200);
        assert_true(lifetime >= 100 && lifetime < 200);
        tenths[(size_t)(lifetime - 100) / 10]++;
    }
    for (size_t i = 0; i < COUNT_OF(tenths); i++)
        assert_true(tenths[i] > 50 && tenths[i] < 150);
}

/* Two letters give many near misses, at every offset from the vector's edge. */
static void finds_text_where_the_c_library_does(void **state)
{
    uint32_t chance = 1;
    for (size_t round = 0; round < 3000; round++) {
        size_t size = round % 700, needle_size = 1 + round % 13;
        char *text = arena_zeroed(*state, size + 1, 1), needle[16] = {0};
        for (size_t i = 0; i < size + needle_size; i++) {
            chance = chance * 1664525 + 1013904223;
            *(i < size ? &text[i] : &needle[i - size]) = chance >> 31 ? 'a' : 'b';
        }
        const char *found = strstr(text, needle);
        assert_int_equal(str_find((struct str){text, size}, needle),
                         found ? found - text : (long)size);
    }
}

/* One mark stands at each offset in turn, in texts on both sides of the sizes of blocks. */
static void finds_bytes_where_the_c_library_does(void **state)
{
    for (size_t size = 0; size <= 3 * (size_t)STR_BLOCK_SIZE + 1; size++) {
        for (size_t at = 0; at <= size; at++) {
            char *data = memset(arena_alloc(*state, size + 1), size % 2 ? 'a' : '\xA3', size);
            data[at] = at % 2 ? '#' : '~';
            data[size] = '\0';
            struct str text = {data, size};
            assert_int_equal(str_find_any(text, "?#~"), strcspn(data, "?#~"));
            data[0] = size ? '#' : '\0';
            const char *last = strrchr(data, '#');
            assert_int_equal(str_find_last(text, '#'), last ? last - data : (long)size);
        }
    }
}

static int compare_numbers(const void *item, const void *key)
{
    return COMPARE(*(const size_t *)item, *(const size_t *)key);
}

static void grows_tables_and_arrays_in_an_arena(void **state)
{
    struct table counts = {.arena = *state};
    ARRAY(size_t) evens = {0};
    for (size_t i = 0; i < 1000; i++) {
        ++*table_obtain(&counts, arena_format(*state, "%zu", i % 250), *state, size_t);
        array_push_in(*state, &evens, 2 * i);
    }
    assert_int_equal(table_count(&counts), 250);
    assert_int_equal(*(size_t *)table_get(&counts, STR("249")), 4);
    for (size_t key = 0; key <= 2000; key++)
        assert_int_equal(array_rank(&evens, &key, compare_numbers), (key + 1) / 2);
}

/* Whether the proof lets `written` take the place of a text's URL, which is to become http://b/. */
static bool is_proved(struct arena *arena, source_reader *read, const char *text,
                      const char *written)
{
    struct planned_file file = {.source = source_file_new(STR("a"), str_from(text), read),
                                .edits.arena = arena,
                                .budget = 1};
    struct edit edit = {.file = &file,
                        .new_href = STR("http://b/"),
                        .value = STR("http://b/"),
                        .text = str_from(written)};
    ARRAY_EACH (link, &file.source->links.all)
        if (link->type == SOURCE_LINK_URL)
            edit.link = link;
    table_enter(&file.edits, STR("edit"), NULL)->value = &edit;
    proof_make(arena, &file);
    array_free(&file.result.lines);
    source_file_free(file.source);
    return !edit.refusal;
}

/* Each of these changes one thing more than the address. */
static void proves_no_edit_that_is_badly_spelled(void **state)
{
    static const struct {
        source_reader *read;
        const char *text, *written;
    } cases[] = {
        {read_rst, "See http://a/", "http://c/"},
        {read_rst, "See http://a/", "http://b/ word"},
        {read_rst, "See http://a/", "http://b/\n\n::\n\n  ..."},
        {read_rst, "See http://a/\n\n..\n ...", "http://b/\n\n..\n ...\n\n..\n ..."},
        {read_rst, "http://a/", "http://b/\n========="},
        {read_rst, "`x <http://a/>`_", "http://b/>`__ <"},
        {read_rst, ".. _x: http://a/", "`http://b/`_"},
        {read_comments, "/// See http://a/", "`http://b/`"},
        {read_python, "\"\"\"http://a/\"\"\"", "\"\"\" + \"\"\"http://b/"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (!is_proved(*state, cases[i].read, cases[i].text, "http://b/") ||
            is_proved(*state, cases[i].read, cases[i].text, cases[i].written))
            fail_msg("wrong for %s", cases[i].written);
}

static void writes_no_snapshot_too_large_to_read(void **state)
{
    (void)state;
    size_t size = 256 * 1024 * 1024 + 1;
    char *records = memory_zeroed(size, 1);
    struct buffer out = {0};
    assert_non_null(snapshot_pack((struct str){records, size}, &out));
    assert_int_equal(out.size, 0);
    free(records);
}

int test_base(void)
{
    const struct CMUnitTest base[] = {UNIT_TEST(measures_edit_distance_up_to_a_bound),
                                      UNIT_TEST(works_out_paths),
                                      UNIT_TEST(proves_no_edit_that_is_badly_spelled),
                                      UNIT_TEST(writes_no_snapshot_too_large_to_read),
                                      UNIT_TEST(grows_tables_and_arrays_in_an_arena),
                                      UNIT_TEST(finds_text_where_the_c_library_does),
                                      UNIT_TEST(finds_bytes_where_the_c_library_does),
                                      UNIT_TEST(spreads_cache_expiry_over_half_the_age)};
    return cmocka_run_group_tests(base, NULL, NULL);
}
