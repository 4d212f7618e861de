/* The cursor of a list, typed patterns, the order of texts, and cutting text to a width. */
#include <locale.h>

#include "tests/unit/support.h"
#include "ui/tui/canvas.h"
#include "ui/tui/list.h"
#include "ui/tui/pattern.h"
#include "ui/tui/text_order.h"
#include "ui/view/names.h"

static bool is_multiple(void *context, uint32_t row)
{
    return row % *(uint32_t *)context == 0;
}

static void show_multiples(struct list *list, uint32_t count, uint32_t factor)
{
    row_list order = {0};
    for (uint32_t row = 0; row < count; row++)
        vector_push(&order, row);
    list_show(list, &order, is_multiple, &factor);
    vector_free(&order);
}

TEST(an_empty_list_selects_nothing)
{
    struct list list = {0};
    list_move(&list, 5);
    list_scroll(&list, -5);
    list_fit(&list, 10);
    assert_int_equal(list_selected(&list), NO_ROW);
    assert_false(list_find(&list, false, 1, is_multiple, &(uint32_t){1}));
}

TEST(the_cursor_stops_at_the_ends_and_stays_in_the_window)
{
    struct list list = {0};
    show_multiples(&list, 100, 1);
    list_move(&list, -1);
    assert_int_equal(list_selected(&list), 0);
    list_move(&list, 10);
    list_fit(&list, 10);
    assert_int_equal(list.top, 1);
    list_move(&list, 40);
    list_fit(&list, 10);
    assert_int_equal(list.top, 45);
    list_scroll(&list, 1000);
    list_fit(&list, 10);
    assert_int_equal(list_selected(&list), 99);
    assert_int_equal(list.top, 90);
    list_fit(&list, 200);
    assert_int_equal(list.top, 0);
    list_free(&list);
}

TEST(the_cursor_follows_its_row_through_a_filter)
{
    struct list list = {0};
    show_multiples(&list, 100, 1);
    assert_true(list_select(&list, 42));
    show_multiples(&list, 100, 7);
    assert_int_equal(list_selected(&list), 42);
    assert_int_equal(list.cursor, 6);
    assert_false(list_select(&list, 43));
    show_multiples(&list, 100, 10);
    assert_int_equal(list_selected(&list), 0);
    list_free(&list);
}

TEST(finding_goes_round_both_ends)
{
    struct list list = {0};
    uint32_t factor = 40;
    show_multiples(&list, 100, 1);
    assert_true(list_find(&list, true, 1, is_multiple, &factor));
    assert_int_equal(list_selected(&list), 80);
    assert_true(list_find(&list, false, 0, is_multiple, &factor));
    assert_int_equal(list_selected(&list), 80);
    assert_true(list_find(&list, false, 1, is_multiple, &factor));
    assert_int_equal(list_selected(&list), 0);
    list_free(&list);
}

static struct pattern typed(const char *keys)
{
    struct pattern pattern = {0};
    for (; *keys; keys++)
        pattern_edit(&pattern, (keystroke)*keys);
    return pattern;
}

TEST(case_counts_only_with_a_capital)
{
    struct pattern pattern = typed("parse");
    assert_string_equal(pattern_find(&pattern, "pp::ParseIt"), "ParseIt");
    pattern = typed("Parse");
    assert_null(pattern_find(&pattern, "parse"));
    assert_non_null(pattern_find(&pattern, "Parser"));
}

TEST(editing_takes_whole_characters_and_words)
{
    struct pattern pattern = typed("llvm::Value");
    pattern_edit(&pattern, 0x754c);
    assert_string_equal(pattern.text, "llvm::Value界");
    pattern_edit(&pattern, PRESS_BACKSPACE);
    assert_string_equal(pattern.text, "llvm::Value");
    pattern_edit(&pattern, CONTROL('W'));
    assert_string_equal(pattern.text, "llvm::");
    for (int i = 0; i < 2 * PATTERN_CAPACITY; i++)
        pattern_edit(&pattern, 'x');
    assert_true(pattern.length < PATTERN_CAPACITY);
}

TEST(texts_are_ordered_as_by_strcmp_and_ties_keep_their_order)
{
    enum {
        COUNT = 3000,
        LONGEST = 30
    };
    static char storage[COUNT][LONGEST];
    const char *texts[COUNT];
    struct keyed_row rows[COUNT];
    uint64_t seed = 1;
    for (uint32_t row = 0; row < COUNT; row++) {
        seed = hash_combine(seed, row);
        for (unsigned i = 0; i < seed % LONGEST; i++)
            storage[row][i] = (seed >> (8 + i)) % 8 ? 'a' : '\xe9';
        texts[row] = storage[row];
    }
    for (int sign = -1; sign <= 1; sign += 2) {
        for (uint32_t row = 0; row < COUNT; row++)
            rows[row].row = row;
        sort_rows_by_text(rows, COUNT, texts, sign < 0);
        for (uint32_t i = 1; i < COUNT; i++) {
            const int order = strcmp(texts[rows[i - 1].row], texts[rows[i].row]);
            assert_true(sign * order < 0 || (order == 0 && rows[i - 1].row < rows[i].row));
        }
    }
}

static void assert_cut(const char *text, int skip, int width, const wchar_t *expected)
{
    struct canvas canvas = {.unicode = true};
    canvas_reset(&canvas, width, 1);
    struct pen pen = canvas_pen(&canvas, 0);
    pen_write_cut(&pen, text, skip, STYLE_PLAIN);
    wchar_t drawn[64] = {0};
    for (int x = 0; x < width; x++)
        wcsncat(drawn, canvas.cells[x].text, CELL_CHARACTERS);
    assert_int_equal(wcscmp(drawn, expected), 0);
    canvas_free(&canvas);
}

TEST(a_wide_character_is_never_split)
{
    assert_int_equal(text_columns("a世界e\u0301"), 6);
    assert_cut("世界", 0, 4, L"世界");
    assert_cut("世界世界", 0, 6, L"世界… ");
    assert_cut("世界世界", 2, 6, L"… 世界");
    assert_cut("abcdefgh", 2, 4, L"…de…");
}

TEST(what_a_terminal_would_obey_is_escaped)
{
    struct arena arena = {0};
    assert_string_equal(printable(&arena, "a\033[2J\n\xff界"), "a\\x1b[2J\\n\\xff界");
    assert_non_null(setlocale(LC_CTYPE, "C"));
    assert_string_equal(printable(&arena, "é界😀"), "\\u00e9\\u754c\\U0001f600");
    assert_non_null(setlocale(LC_CTYPE, "C.UTF-8"));
    arena_free(&arena);
}

TEST(a_section_is_demangled_after_its_family)
{
    struct names names = {0};
    names_want(&names, ".text.hot._Z3fooi");
    names_prepare(&names, 2);
    assert_string_equal(names_demangled(&names, ".text.hot._Z3fooi"), ".text.hot.foo(int)");
    assert_string_equal(names_demangled(&names, "_ZN1a1bE"), "a::b");
    assert_string_equal(names_demangled(&names, ".data._Zero"), ".data._Zero");
    names_free(&names);
}

int main(void)
{
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        return 77; /* skipped */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_list_selects_nothing),
        cmocka_unit_test(the_cursor_stops_at_the_ends_and_stays_in_the_window),
        cmocka_unit_test(the_cursor_follows_its_row_through_a_filter),
        cmocka_unit_test(finding_goes_round_both_ends),
        cmocka_unit_test(case_counts_only_with_a_capital),
        cmocka_unit_test(editing_takes_whole_characters_and_words),
        cmocka_unit_test(texts_are_ordered_as_by_strcmp_and_ties_keep_their_order),
        cmocka_unit_test(a_wide_character_is_never_split),
        cmocka_unit_test(what_a_terminal_would_obey_is_escaped),
        cmocka_unit_test(a_section_is_demangled_after_its_family),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
