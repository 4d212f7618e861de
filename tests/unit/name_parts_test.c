/* The scopes and templates of mangled names, and lists of DIM:GLOB. */
#include "core/analyze/size/name_parts.h"
#include "core/analyze/size/row_patterns.h"
#include "tests/unit/support.h"

TEST(a_name_has_a_scope_and_a_template)
{
    static const struct {
        const char *name, *scope, *template_name;
        bool is_instance;
    } cases[] = {{"main", "", "main", false},
                 {"_Z1fi", "", "f(int)", false},
                 {"_ZN3net4wire4sendEi.cold", "net::wire", "net::wire::send(int)", false},
                 {"_Z5scaleILi77EEii", "", "scale<>", true},
                 {"_ZN1a3getINS_1bEEEN1c1dEv", "a", "a::get<>", true}, /* it returns a c::d */
                 {"_ZNSt6vectorIiSaIiEE9push_backERKi", "std::vector<>", "std::vector<>::push_back", true},
                 {"_ZN1alsIiEEvNS_1bET_", "a", "a::operator<< <>", true},
                 {"_ZN1a1bIiEltERKS1_", "a::b<>", "a::b<>::operator<", true},
                 {"_ZN1a1bIiEptEv", "a::b<>", "a::b<>::operator->", true},
                 {"_ZN1a1bIiEclEv", "a::b<>", "a::b<>::operator()", true},
                 {"_ZN1a1bcvN1c1dEEv", "a::b", "a::b::operator c::d()", false},
                 {"_ZN12_GLOBAL__N_11fEv", "(anonymous namespace)", "(anonymous namespace)::f()", false},
                 {"_ZZ4mainE5count", "main", "main::count", false},
                 {"_ZZ1fiE5count", "", "f(int)::count", false},
                 {"_ZZN1a1fIiEEvT_E5count", "a", "a::f<>()::count", true},
                 {"_ZTVN1a1bIiEE", "a::b<>", "vtable for a::b<>", true},
                 {"_ZTV4Base", "Base", "vtable for Base", false},
                 {"_ZTIPN1a1bE", "", "typeinfo for a::b*", false},
                 {"_ZThn8_N1a1b1fEv", "a::b", "non-virtual thunk to a::b::f()", false},
                 {"_ZGVZN1a1fEvE1x", "a", "guard variable for a::f()::x", false},
                 {"_ZN1m3net4show17h0123456789abcdefE.llvm.7", "m::net", "m::net::show", true},
                 {"_ZN4core3ptr25drop_in_place$LT$m..P$GT$17h0123456789abcdefE", "core::ptr",
                  "core::ptr::drop_in_place<>", true},
                 {"_ZN43_$LT$m..P$u20$as$u20$core..fmt..Display$GT$3fmt17h0123456789abcdefE", "m::P",
                  "<m::P as core::fmt::Display>::fmt", true},
                 {"_ZN46_$LT$alloc..string..String$u20$as$u20$m..T$GT$1f17h0123456789abcdefE", "m::T",
                  "<alloc::string::String as m::T>::f", true},
                 {"_RINvNtCs1234_1m3net4showhEB4_", "m::net", "m::net::show<>", true},
                 {"_RNvNtCs1234_1m3net4send", "m::net", "m::net::send", false},
                 {"_RNvXCs1234_1mhNtB2_1T1f", "m::T", "<u8 as m::T>::f", false}};
    struct arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct name_parts parts = name_parts_of(&arena, cases[i].name, PART_SCOPE | PART_TEMPLATE);
        assert_string_equal(parts.template_name, cases[i].template_name);
        assert_string_equal(parts.scope ? parts.scope : "", cases[i].scope);
        assert_int_equal(parts.instance != 0, cases[i].is_instance);
    }
    arena_free(&arena);
}

TEST(a_lasting_name_has_no_hash_or_number)
{
    static const char *const cases[][2] = {{"count.12", "count"},
                                           {"f.llvm.123", "f"},
                                           {"sha1", "sha1"},
                                           {"_ZN1m1f17h0123456789abcdefE", "m::f"},
                                           {"_RNvCs1234_1m1f", "m::f"}};
    struct arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(name_parts_of(&arena, cases[i][0], PART_LASTING_NAME).lasting_name, cases[i][1]);
    arena_free(&arena);
}

TEST(a_dimension_holds_for_the_globs_after_it)
{
    struct arena arena = {0};
    struct row_patterns list;
    assert_true(row_patterns_parse(&list, &arena, ".text, symbol:f<a, b>,source::g,section:.d*"));
    static const struct row_pattern expected[] = {
        {DIMENSION_NONE, ".text"}, {BY_SYMBOL, "f<a, b>"}, {BY_SYMBOL, "source::g"}, {BY_SECTION, ".d*"}};
    assert_int_equal(list.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_int_equal(list.items[i].dimension, expected[i].dimension);
        assert_string_equal(list.items[i].glob, expected[i].glob);
    }
    assert_false(row_patterns_parse(&list, &arena, ".text,"));
    assert_false(row_patterns_parse(&list, &arena, "symbol:"));
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_has_a_scope_and_a_template),
        cmocka_unit_test(a_lasting_name_has_no_hash_or_number),
        cmocka_unit_test(a_dimension_holds_for_the_globs_after_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
