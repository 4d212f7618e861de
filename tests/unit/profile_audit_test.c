#include "tests/unit/support.h"

#include "core/analyze/profile/audit.h"
#include "core/base/text.h"

/* The rows of the output sections that new_build() makes. */
enum {
    PLAIN,
    HOT,
    UNLIKELY
};

struct build {
    struct link link;
    struct profile profile;
    struct profile_audit audit;
};

static const char *const input_names[] = {".data", ".data.hot.", ".data.unlikely."};
static const enum prefix prefixes[] = {PREFIX_NONE, PREFIX_HOT, PREFIX_UNLIKELY};

static struct build new_build(void)
{
    struct build build = {.link = {.has_output = true, .output.has_symbol_table = true}};
    for (uint64_t i = 0; i < COUNT_OF(prefixes); i++)
        vector_push(&build.link.output_sections, (struct output_section){.name = input_names[i],
                                                                         .address = 0x100000 * (i + 1),
                                                                         .size = 0x10000,
                                                                         .flags = FLAG_LOADED,
                                                                         .family = FAMILY_DATA,
                                                                         .prefix = prefixes[i]});
    vector_push(&build.link.inputs, (struct input){.file = "a.o", .used = USAGE_USED});
    return build;
}

/* A static variable in a section of its own. With `output` NO_ROW, its fate is unknown. */
static void define(struct build *build, const char *name, unsigned input, uint32_t output, uint64_t offset,
                   uint64_t size)
{
    struct input_section section = section_blank();
    section.name = input_names[input];
    section.kind = SECTION_BYTES;
    section.flags = FLAG_LOADED;
    section.input = 0;
    section.family = FAMILY_DATA;
    section.prefix = input == HOT ? PREFIX_HOT : input == UNLIKELY ? PREFIX_UNLIKELY : PREFIX_NONE;
    section.fate = output == NO_ROW ? FATE_UNKNOWN : FATE_PLACED;
    section.output = output;
    section.offset = offset;
    section.size = size;
    section.first_symbol = build->link.symbols.count;
    vector_push(&build->link.symbols, (struct symbol){.name = name,
                                                      .size = size,
                                                      .section = build->link.sections.count,
                                                      .next_in_section = NO_ROW,
                                                      .type = SYMBOL_VARIABLE});
    vector_push(&build->link.sections, section);
}

static void sample(struct build *build, const char *name, uint64_t samples)
{
    profile_add_symbol(&build->profile, name)->samples = samples;
}

static void free_build(struct build *build)
{
    profile_audit_free(&build->audit);
    profile_free(&build->profile);
    link_free(&build->link);
}

TEST(each_path_through_compiler_and_linker_has_its_verdict)
{
    static const struct {
        enum heat heat;
        unsigned input;
        uint32_t output;
        enum verdict verdict;
        enum step step;
    } cases[] = {
        {HEAT_HOT, HOT, HOT, VERDICT_AGREES, STEP_NONE},
        {HEAT_HOT, HOT, PLAIN, VERDICT_LOST, STEP_LINKER},
        {HEAT_HOT, HOT, UNLIKELY, VERDICT_SAMPLED_UNLIKELY, STEP_LINKER},
        {HEAT_HOT, HOT, NO_ROW, VERDICT_UNFOLLOWED, STEP_NONE},
        {HEAT_HOT, PLAIN, PLAIN, VERDICT_LOST, STEP_COMPILER},
        {HEAT_HOT, PLAIN, NO_ROW, VERDICT_LOST, STEP_COMPILER},
        {HEAT_HOT, UNLIKELY, PLAIN, VERDICT_SAMPLED_UNLIKELY, STEP_COMPILER},
        {HEAT_COLD, UNLIKELY, UNLIKELY, VERDICT_AGREES, STEP_NONE},
        {HEAT_COLD, UNLIKELY, PLAIN, VERDICT_LOST, STEP_LINKER},
        {HEAT_COLD, HOT, HOT, VERDICT_LOST, STEP_COMPILER},
        {HEAT_UNKNOWN, PLAIN, PLAIN, VERDICT_AGREES, STEP_NONE},
        {HEAT_UNKNOWN, HOT, HOT, VERDICT_AGREES, STEP_NONE},
        {HEAT_UNKNOWN, UNLIKELY, PLAIN, VERDICT_UNKNOWN_UNLIKELY, STEP_COMPILER},
        {HEAT_UNKNOWN, PLAIN, UNLIKELY, VERDICT_UNKNOWN_UNLIKELY, STEP_LINKER},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct build build = new_build();
        define(&build, "v", cases[i].input, cases[i].output, 0, 4);
        sample(&build, "v", cases[i].heat == HEAT_HOT);
        build.profile.entries.items[0].known_cold = cases[i].heat != HEAT_UNKNOWN;
        profile_audit(&build.audit, &build.link, &build.profile, 4096);
        assert_int_equal(build.audit.data.count, 1);
        assert_int_equal(build.audit.data.items[0].verdict, cases[i].verdict);
        assert_int_equal(build.audit.data.items[0].step, cases[i].step);
        assert_int_equal(profile_symbol_heat(&build.profile, build.link.symbols.items).heat, cases[i].heat);
        free_build(&build);
    }
}

TEST(namesakes_share_their_samples_and_their_doubt)
{
    struct build build = new_build();
    define(&build, "lock", HOT, HOT, 0, 4);
    define(&build, "lock", UNLIKELY, UNLIKELY, 0, 4);
    define(&build, "both", HOT, HOT, 8, 4);
    define(&build, "both", HOT, HOT, 16, 4);
    sample(&build, "lock", 10);
    sample(&build, "both", 100);
    profile_audit(&build.audit, &build.link, &build.profile, 4096);
    assert_int_equal(build.audit.verdicts[VERDICT_AMBIGUOUS], 1);
    assert_int_equal(build.audit.verdicts[VERDICT_AGREES], 3);
    assert_int_equal(build.audit.total.samples, 110);
    assert_int_equal(build.audit.total.hot_samples, 100);
    assert_int_equal(build.audit.total.undecided_samples, 10);
    free_build(&build);
}

TEST(pages_count_overlaps_once)
{
    struct build build = new_build();
    define(&build, "straddles", PLAIN, PLAIN, 4090, 10);
    define(&build, "folded", PLAIN, PLAIN, 4090, 10);
    define(&build, "neighbour", PLAIN, PLAIN, 5000, 86);
    define(&build, "far", HOT, HOT, 0, 4000);
    define(&build, "idle", PLAIN, PLAIN, 20000, 9000);
    vector_each (symbol, &build.link.symbols)
        sample(&build, symbol->name, !text_equals(symbol->name, "idle"));
    profile_audit(&build.audit, &build.link, &build.profile, 4096);
    assert_int_equal(build.audit.families[FAMILY_DATA].pages, 3);
    assert_int_equal(build.audit.families[FAMILY_DATA].ideal_pages, 1);
    free_build(&build);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_path_through_compiler_and_linker_has_its_verdict),
        cmocka_unit_test(namesakes_share_their_samples_and_their_doubt),
        cmocka_unit_test(pages_count_overlaps_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
