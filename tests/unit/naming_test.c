/* Section names, patterns, demangling and typed quantities. */
#include "core/analyze/patterns.h"
#include "core/analyze/quantity.h"
#include "core/model/demangle.h"
#include "core/model/section_name.h"
#include "tests/unit/support.h"

TEST(a_section_name_has_a_family_and_perhaps_a_prefix)
{
    static const struct {
        const char *name;
        enum family family;
        enum prefix prefix;
        bool is_grouped;
    } cases[] = {
        {".text", FAMILY_TEXT, PREFIX_NONE, true},
        {".text.hot", FAMILY_TEXT, PREFIX_HOT, true},
        {".text.hot.", FAMILY_TEXT, PREFIX_HOT, false},
        {".text.hotel", FAMILY_TEXT, PREFIX_NONE, false},
        {".text.startup.main", FAMILY_TEXT, PREFIX_STARTUP, false},
        {".ltext.split.f", FAMILY_LTEXT, PREFIX_SPLIT, false},
        {".data.startup", FAMILY_DATA, PREFIX_NONE, false},
        {".data.rel.ro.unlikely", FAMILY_DATA_REL_RO, PREFIX_UNLIKELY, true},
        {".data.rel.ro.local.hot", FAMILY_DATA_REL_RO, PREFIX_NONE, false},
        {".data.rel.unlikely", FAMILY_DATA, PREFIX_NONE, false},
        {".rodata.str1.1.hot.", FAMILY_RODATA, PREFIX_HOT, false},
        {".rodata.cst8.hot", FAMILY_RODATA, PREFIX_HOT, false},
        {".lrodata.str4.4.unlikely.", FAMILY_LRODATA, PREFIX_UNLIKELY, false},
        {".rodata.str1.1", FAMILY_RODATA, PREFIX_NONE, false},
        {".bss.f.unlikely", FAMILY_BSS, PREFIX_NONE, false},
        {".tbss.unlikely.", FAMILY_TBSS, PREFIX_UNLIKELY, false},
        {".database.hot", FAMILY_NONE, PREFIX_NONE, false},
        {"text.hot", FAMILY_NONE, PREFIX_NONE, false},
        {"", FAMILY_NONE, PREFIX_NONE, false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct section_name name = section_name_parse(cases[i].name);
        assert_int_equal(name.family, cases[i].family);
        assert_int_equal(name.prefix, cases[i].prefix);
        assert_int_equal(name.is_grouped, cases[i].is_grouped);
    }
}

static bool matches_symbol(const char *pattern, const char *name)
{
    return patterns_match_symbol(&(text_list){&pattern, 1, 1}, name);
}

TEST(a_symbol_matches_raw_or_demangled)
{
    assert_true(matches_symbol("_ZN2ns1fEi", "_ZN2ns1fEi"));
    assert_true(matches_symbol("ns::f(int)", "_ZN2ns1fEi"));
    assert_true(matches_symbol("ns::f", "_ZN2ns1fEi"));
    assert_true(matches_symbol("ns::*", "_ZN2ns1fEi"));
    assert_true(matches_symbol("A::operator[]", "_ZN1AixEi"));
    assert_false(matches_symbol("f", "_ZN2ns1fEi"));
    assert_false(matches_symbol("f", "_ZZ1fvE5count"));
}

static bool matches_input(const char *pattern)
{
    return patterns_match_input(&(text_list){&pattern, 1, 1},
                                &(struct input){.file = "./out/lib.a", .member = "m.o"});
}

TEST(an_input_matches_by_any_of_its_names)
{
    assert_true(matches_input("out/lib.a"));
    assert_true(matches_input("lib.a"));
    assert_true(matches_input("m.o"));
    assert_true(matches_input("lib.a(m.o)"));
    assert_true(matches_input("*/lib.?(*)"));
    assert_false(matches_input("lib.a(n.o)"));
    assert_false(matches_input("lib"));
}

TEST(only_mangled_names_are_demangled)
{
    struct arena arena = {0};
    assert_string_equal(demangle(&arena, "_ZN4core3fmt5write17h0123456789abcdefE"), "core::fmt::write");
    assert_string_equal(demangle(&arena, "i"), "i");
    assert_string_equal(demangle(&arena, "_Zbroken"), "_Zbroken");
    arena_free(&arena);
}

TEST(sizes_are_read_as_typed)
{
    static const struct {
        const char *text;
        uint64_t size;
    } sizes[] = {{"0", 0},       {"010", 10},        {"0x1b", 27},    {"12B", 12},
                 {"1.5k", 1536}, {"2 MiB", 2 << 20}, {"1gb", 1 << 30}};
    static const char *const refused[] = {"",   "K",   "-1", "1.5",       "1x",
                                          "2%", "1e3", "0x", "16777216T", "18446744073709551616"};
    uint64_t size = 0;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_true(parse_size(sizes[i].text, &size));
        assert_int_equal(size, sizes[i].size);
    }
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(parse_size(refused[i], &size));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_section_name_has_a_family_and_perhaps_a_prefix),
        cmocka_unit_test(a_symbol_matches_raw_or_demangled),
        cmocka_unit_test(an_input_matches_by_any_of_its_names),
        cmocka_unit_test(only_mangled_names_are_demangled),
        cmocka_unit_test(sizes_are_read_as_typed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
