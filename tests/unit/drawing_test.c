/* Numbers and names as the front ends show them. */
#include "tests/unit/support.h"
#include "ui/json/writer.h"
#include "ui/markdown/markdown.h"
#include "ui/view/escape.h"

TEST(a_rounded_number_never_misleads)
{
    assert_string_equal(format_size(1023, false).text, "1023 B");
    assert_string_equal(format_size(1536, false).text, "1.50 KiB");
    assert_string_equal(format_size(1024 * 1024 - 1, false).text, "1.00 MiB");
    assert_string_equal(format_size(UINT64_MAX, false).text, "16.0 EiB");
    assert_string_equal(format_size_change(-1536, true).text, "-1536");
    assert_string_equal(format_count(1002003).text, "1,002,003");
    assert_string_equal(format_percent(99999, 100000).text, "99.9%");
    assert_string_equal(format_percent(1, 100000).text, "<0.1%");
    assert_string_equal(format_percent(0, 0).text, "-");
}

TEST(controls_and_broken_utf8_are_escaped)
{
    struct arena arena = {0};
    assert_string_equal(escape_text(&arena, "a\033[m\n\xff\xc2\x9b\xc3\xa9"),
                        "a\\x1b[m\\n\\xff\\u009b\xc3\xa9");
    assert_string_equal(escape_text(&arena, "\xc0\x9b\xed\xa0\x80\xe2\x82"),
                        "\\xc0\\x9b\\xed\\xa0\\x80\\xe2\\x82");
    assert_string_equal(text_shorten(&arena, "0123456789", 7), "01...89");
    arena_free(&arena);
}

TEST(any_bytes_survive_in_json)
{
    static struct stream stream;
    static const char expected[] = "\"long enough \\\"\\\\\\u001b\\u0000\\\\xff\\\\x5cx41\"";
    static const char bytes[] = "long enough \"\\\033\0\xff\\x41";
    json_bytes(&(struct json){.stream = &stream}, NULL, bytes, sizeof bytes - 1);
    assert_string_equal(stream.buffer, expected);
}

TEST(a_name_is_never_markup)
{
    struct arena arena = {0};
    assert_string_equal(markdown_code(&arena, "a``b"), "``` a``b ```");
    assert_string_equal(markdown_text(&arena, "<b>*@x"), "\\<b\\>\\*@<!---->x");
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rounded_number_never_misleads),
        cmocka_unit_test(controls_and_broken_utf8_are_escaped),
        cmocka_unit_test(any_bytes_survive_in_json),
        cmocka_unit_test(a_name_is_never_markup),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
