#include "tests/unit/support.h"

#include <stdio.h>

#include "core/read/profile/profile.h"

#define HEADER "---\n# MemProfSummary:\n---\n"
#define RECORDS "DataAccessProfiles:\n  SampledRecords:\n"
#define SITE(column, inlined, size, lifetime, density)                                                       \
    "    - Callstack:\n"                                                                                     \
    "        - { Function: 0x10, LineOffset: 1, Column: 2, IsInlineFrame: " inlined " }\n"                   \
    "        - { Function: main, LineOffset: 3, Column: " column ", IsInlineFrame: false }\n"                \
    "      MemInfoBlock: { AllocCount: 2, TotalSize: " size ", TotalLifetime: " lifetime                     \
    ", TotalLifetimeAccessDensity: " density " }\n"
#define FUNCTION(guid) "  - GUID: " guid "\n    AllocSites:\n"

static bool parse(struct profile *profile, const char *text, struct error *error)
{
    FILE *file = fmemopen((char *)text, strlen(text), "r");
    assert_non_null(file);
    const bool done = profile_read(profile, "p.yaml", file, error);
    assert_int_equal(fclose(file), 0);
    return done;
}

static struct profile parsed(const char *text)
{
    struct profile profile = {0};
    struct error error;
    if (!parse(&profile, text, &error))
        fail_msg("%s", error.message);
    return profile;
}

static void assert_refused(const char *text, const char *part)
{
    struct profile profile = {0};
    struct error error;
    assert_false(parse(&profile, text, &error));
    profile_free(&profile);
    if (!strstr(error.message, part))
        fail_msg("'%s' is not in: %s", part, error.message);
}

static const struct profile_entry *entry_of(const struct profile *profile, const char *name)
{
    const uint32_t row = profile_find_symbol(profile, name);
    assert_int_not_equal(row, NO_ROW);
    return &profile->entries.items[row];
}

TEST(the_data_access_part_is_kept)
{
    struct profile profile = parsed(HEADER RECORDS "    - Symbol: a\n      AccessCount: 7\n"
                                                   "      Locations: [ { FileName: a.c, Line: 3 } ]\n"
                                                   "    - { AccessCount: 9, Hash: 18446744073709551615 }\n"
                                                   "  KnownColdSymbols: [ '123', b ]\n"
                                                   "  KnownColdStrHashes: [ 0 ]\n...\n");
    assert_int_equal(profile.entries.count, 5);
    assert_int_equal(entry_of(&profile, "a")->samples, 7);
    assert_false(entry_of(&profile, "a")->known_cold);
    assert_true(entry_of(&profile, "123")->known_cold);
    assert_int_equal(profile.entries.items[profile_find_literal(&profile, UINT64_MAX)].samples, 9);
    assert_true(profile.entries.items[profile_find_literal(&profile, 0)].known_cold);
    assert_int_equal(profile_find_literal(&profile, 123), NO_ROW);
    assert_null(profile.warning);
    profile_free(&profile);
}

TEST(names_are_cut_as_llvm_cuts_them)
{
    assert_int_equal(profile_key_length("table.llvm.1234"), 5);
    assert_int_equal(profile_key_length("f.counter"), 1);
    assert_int_equal(profile_key_length("u.__uniq.12.llvm.5"), 11);
    assert_int_equal(profile_key_length(".str.1"), 6);
    assert_int_equal(profile_key_length("stdout@GLIBC_2.2.5"), 6);
}

TEST(a_literal_is_known_by_the_start_of_its_md5)
{
    assert_int_equal(profile_hash("abcde", 5), UINT64_C(4211217683648370347));
}

TEST(repeated_records_add_up_and_do_not_wrap)
{
    struct profile profile = parsed(RECORDS "    - { Symbol: a.llvm.1, AccessCount: 2 }\n"
                                            "    - { Symbol: a.llvm.2, AccessCount: 3 }\n"
                                            "    - { Symbol: b, AccessCount: 0xffffffffffffffff }\n"
                                            "    - { Symbol: b, AccessCount: 2 }\n");
    assert_int_equal(entry_of(&profile, "a")->samples, 5);
    assert_int_equal(entry_of(&profile, "b")->samples, UINT64_MAX);
    profile_free(&profile);
}

TEST(an_unknown_key_is_skipped_aloud)
{
    struct profile profile =
        parsed("DataAccessProfiles:\n  KnownColdSymbol: [ a ]\n  KnownColdSymbols: [ b ]\n");
    assert_int_equal(profile.entries.count, 1);
    assert_non_null(strstr(profile.warning, "line 2: the key 'KnownColdSymbol'"));
    profile_free(&profile);
}

TEST(only_contexts_that_disagree_are_kept)
{
    // clang-format off
    struct profile profile = parsed("HeapProfileRecords:\n"
        FUNCTION("0x10")
        SITE("4", "true", "900", "400000", "9")
        SITE("5", "true", "1", "1", "9")        /* another call */
        SITE("4", "false", "8", "399999", "9")  /* just too short-lived */
        SITE("4", "false", "7", "400000", "10") /* just too busy */
        SITE("5", "false", "2", "1", "9")       /* a repeat that agrees */
        FUNCTION("0x20")
        SITE("5", "false", "3", "400000", "9"));
    // clang-format on
    assert_int_equal(profile.heap_functions, 2);
    assert_int_equal(profile.heap_contexts, 6);
    assert_int_equal(profile.conflicts.count, 1);
    assert_int_equal(profile.conflicts.items[0].function, 0x10);
    assert_int_equal(profile.contexts.count, 3);
    assert_true(profile.contexts.items[0].cold);
    assert_int_equal(profile.contexts.items[0].inline_frames, 1);
    assert_false(profile.contexts.items[1].cold);
    assert_false(profile.contexts.items[2].cold);
    assert_int_equal(profile.frames.count, 2);
    assert_int_equal(profile.frames.items[1].function, UINT64_C(0xdb956436e78dd5fa));
    profile_free(&profile);
}

TEST(a_fault_is_reported_with_its_line)
{
    assert_refused(RECORDS "    - Symbol: a\n   AccessCount: 1\n", "p.yaml: line 3: this record needs");
    assert_refused(RECORDS "    - { Symbol: a, AccessCount: 1 }\n   x: 1\n", "line 4: broken YAML");
    assert_refused(RECORDS "    - Symbol: a\n      AccessCount: -1\n",
                   "line 4: AccessCount must be a number");
    assert_refused(RECORDS "    - { Symbol: a, AccessCount: 18446744073709551616 }\n", "line 3: AccessCount");
    assert_refused(RECORDS "    - { Symbol: a, Hash: 1, AccessCount: 1 }\n", "line 3: this record needs");
    assert_refused(RECORDS "    - { Symbol: [ a ], AccessCount: 1 }\n", "line 3: a symbol must be a single");
    assert_refused(RECORDS "    - { Symbol: \"a\\0b\", AccessCount: 1 }\n", "line 3: a symbol holds a NUL");
    assert_refused("DataAccessProfiles:\n  KnownColdSymbols: a\n", "line 2: KnownColdSymbols must be a list");
    assert_refused("DataAccessProfiles:\n  KnownColdSymbols: [ &x a, *x ]\n",
                   "line 2: a profile has no YAML alias");
    assert_refused("HeapProfileRecords:\n  - AllocSites: []\n", "line 2: this heap record has no GUID");
    assert_refused("HeapProfileRecords:\n" FUNCTION("f") "    - Callstack: []\n",
                   "line 4: this allocation site");
    assert_refused("x: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "nested more deeply");
}

TEST(a_bad_byte_far_into_the_file_gets_its_line)
{
    static char text[64 * 1024];
    size_t size = (size_t)snprintf(text, sizeof text, "DataAccessProfiles:\n  KnownColdSymbols:\n");
    for (unsigned line = 3; line <= 4000; line++)
        size += (size_t)snprintf(text + size, sizeof text - size, "    - %s%u\n", line == 3210 ? "\xff" : "v",
                                 line);
    assert_refused(text, "line 3210: not YAML text");
}

TEST(what_is_not_a_whole_profile_is_refused)
{
    assert_refused("", "ends before any profile");
    assert_refused(HEADER, "ends before any profile");
    assert_refused(HEADER RECORDS "    - Symbol: a\n      AccessCount: 12", "cut short");
    assert_refused("{\"schema\": 1}", "not a MemProf profile");
    assert_refused("just words", "must be a mapping");
    assert_refused("\177ELF", "a file of the build");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_data_access_part_is_kept),
        cmocka_unit_test(names_are_cut_as_llvm_cuts_them),
        cmocka_unit_test(a_literal_is_known_by_the_start_of_its_md5),
        cmocka_unit_test(repeated_records_add_up_and_do_not_wrap),
        cmocka_unit_test(an_unknown_key_is_skipped_aloud),
        cmocka_unit_test(only_contexts_that_disagree_are_kept),
        cmocka_unit_test(a_fault_is_reported_with_its_line),
        cmocka_unit_test(a_bad_byte_far_into_the_file_gets_its_line),
        cmocka_unit_test(what_is_not_a_whole_profile_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
