#include "tests/unit/support.h"

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/base/hash.h"
#include "core/base/parallel.h"
#include "core/base/sort.h"

TEST(ranges_do_not_wrap)
{
    const uint8_t data[4] = {'a', 0, 'b', 'c'};
    const struct bytes bytes = {data, sizeof data};
    assert_ptr_equal(bytes_at(bytes, 1, 3), data + 1);
    assert_null(bytes_at(bytes, 1, 4));
    assert_null(bytes_at(bytes, 2, UINT64_MAX));
    assert_null(bytes_at(bytes, UINT64_MAX, 2));
    assert_string_equal(bytes_string(bytes, 0), "a");
    assert_null(bytes_string(bytes, 2));
}

TEST(a_cursor_reads_numbers_and_stops_at_the_end)
{
    const uint8_t data[] = {0x12, 0x34, 0xe5, 0x8e, 0x26, 0x7f, 0x80};
    struct cursor cursor = {.bytes = {data, sizeof data}, .big_endian = true};
    assert_int_equal(cursor_unsigned(&cursor, 2), 0x1234);
    assert_int_equal(cursor_uleb128(&cursor), 624485);
    assert_int_equal(cursor_sleb128(&cursor), UINT64_MAX);
    assert_false(cursor.failed);
    cursor_uleb128(&cursor);
    assert_true(cursor.failed);
}

TEST(tables_keep_their_rows_as_they_grow)
{
    struct arena arena = {0};
    struct number_table numbers = {0};
    struct text_table texts = {0};
    for (uint32_t i = 0; i < 5000; i++) {
        *number_table_slot(&numbers, (uint64_t)i << 40) = i;
        *text_table_slot(&texts, i % 2, arena_format(&arena, "%04u", i / 2), 4) = i;
    }
    assert_int_equal(number_table_find(&numbers, UINT64_C(4321) << 40), 4321);
    assert_int_equal(number_table_find(&numbers, 1), NO_ROW);
    assert_int_equal(text_table_find(&texts, 0, "0100", 4), 200);
    assert_int_equal(text_table_find(&texts, 1, "0100", 4), 201);
    assert_int_equal(text_table_find(&texts, 2, "0100", 4), NO_ROW);
    const struct text_key keys[] = {text_key(1, "2499", 4), text_key(0, "2500", 4), text_key(0, "0000", 4)};
    uint32_t rows[3];
    text_table_find_all(&texts, keys, 3, rows);
    assert_memory_equal(rows, ((uint32_t[]){4999, NO_ROW, 0}), sizeof rows);
    number_table_free(&numbers);
    text_table_free(&texts);
    text_table_find_all(&texts, keys, 1, rows);
    assert_int_equal(rows[0], NO_ROW);
    arena_free(&arena);
}

TEST(sorting_is_stable)
{
    keyed_list list = {0};
    for (uint32_t i = 0; i < 1000; i++)
        vector_push(&list, (struct keyed_row){(uint64_t)(i * 7 % 10) << 33, i});
    sort_keyed_rows(list.items, list.count);
    for (uint32_t i = 0; i < 1000; i++) {
        assert_int_equal(list.items[i].key >> 33, i / 100);
        assert_true(i % 100 == 0 || list.items[i].row == list.items[i - 1].row + 10);
    }
    assert_int_equal(first_key_from(list.items, list.count, 1), 100);
    vector_free(&list);
}

static void count_visit(void *context, uint32_t index, unsigned worker)
{
    ((unsigned *)context)[index] += worker < 3 ? 1 : 100;
}

TEST(each_task_runs_once)
{
    unsigned visits[1000] = {0};
    parallel_for(3, COUNT_OF(visits), count_visit, visits);
    for (size_t i = 0; i < COUNT_OF(visits); i++)
        assert_int_equal(visits[i], 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_do_not_wrap),
        cmocka_unit_test(a_cursor_reads_numbers_and_stops_at_the_end),
        cmocka_unit_test(tables_keep_their_rows_as_they_grow),
        cmocka_unit_test(sorting_is_stable),
        cmocka_unit_test(each_task_runs_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
