/* The gate and the page counts, on links that are written out row by row. */
#include "core/analyze/gate/gate.h"

#include "core/analyze/prefixes.h"
#include "tests/unit/support.h"

/* One object with one section of 8 bytes, which went to `output`; or nowhere known, if that is null. */
static struct link link_of(const char *input, const char *output)
{
    struct link link = {.has_output = true, .has_all_inputs = true, .output.path = "app"};
    const struct section_name from = section_name_parse(input);
    struct input_section section = section_blank();
    section.name = input;
    section.kind = SECTION_BYTES;
    section.size = 8;
    section.input = 0;
    section.family = from.family;
    section.prefix = from.prefix;
    if (output) {
        const struct section_name to = section_name_parse(output);
        vector_push(&link.output_sections, (struct output_section){.name = output,
                                                                   .address = 4092,
                                                                   .size = 8,
                                                                   .flags = FLAG_LOADED,
                                                                   .alignment = 1,
                                                                   .family = to.family,
                                                                   .prefix = to.prefix});
        section.output = 0;
        section.fate = FATE_PLACED;
    }
    vector_push(&link.sections, section);
    vector_push(&link.inputs, (struct input){.file = "a.o", .section_count = 1, .used = USAGE_USED});
    return link;
}

/* For each layout in turn, the first letter of the first error's rule, a dot for a pass, or ? for a doubt. */
static void assert_verdicts(const char *input, const char *output, const char *expected)
{
    char found[LAYOUTS + 1] = {0};
    struct link link = link_of(input, output);
    for (unsigned layout = 0; layout < LAYOUTS; layout++) {
        struct gate gate;
        struct error error;
        assert_true(gate_check(&gate, &link, &(struct policy){.layouts = {layout, layout}}, &error));
        const char *word = gate.outcome == OUTCOME_PASSED ? "." : "?";
        if (gate.outcome == OUTCOME_FAILED)
            word = rule_words[gate.findings.list.items[0].rule];
        found[layout] = word[0];
        gate_free(&gate);
    }
    link_free(&link);
    assert_string_equal(found, expected);
}

/* The columns are no-hot, merged, cold, split and any. */
TEST(each_layout_judges_each_placement)
{
    assert_verdicts(".data.x", ".data", ".....");
    assert_verdicts(".data.x", ".data.hot", "hhhm.");
    assert_verdicts(".data.x", ".data.unlikely", "mumm.");
    assert_verdicts(".data.hot.x", ".data", "...m.");
    assert_verdicts(".data.hot.x", ".data.hot", "hhh..");
    assert_verdicts(".data.hot.x", ".data.hot.x", "hhho.");
    assert_verdicts(".data.hot.x", ".data.unlikely", "mumm.");
    assert_verdicts(".data.unlikely.x", ".data", "..mm.");
    assert_verdicts(".data.unlikely.x", ".data.unlikely", ".u...");
    assert_verdicts(".data.unlikely.x", ".data.unlikely.x", "ouoo.");
    assert_verdicts(".data.unlikely.x", ".data.hot", "hhhm.");
    assert_verdicts(".tdata.hot.x", ".tdata", ".....");
    assert_verdicts(".text.startup.x", ".text.startup", ".....");
    assert_verdicts(".text.split.x", ".text.unlikely", ".u...");
}

TEST(only_a_prefixed_input_must_be_followed)
{
    assert_verdicts(".data.hot.x", NULL, "..??.");
    assert_verdicts(".data.x", NULL, ".....");
}

static uint64_t growth_limit(const char *text, uint64_t baseline_size)
{
    struct link link = link_of(".data", ".data");
    struct link baseline = {.has_output = true, .output.path = "old"};
    vector_push(&baseline.output_sections,
                (struct output_section){
                    .name = ".data", .flags = FLAG_LOADED, .size = baseline_size, .alignment = 1});
    struct budget budget;
    assert_true(budget_parse(&budget, &link.arena, BUDGET_GROWTH, text));
    struct gate gate;
    struct error error;
    assert_true(gate_check(&gate, &link, &(struct policy){.budgets = {&budget, 1, 1}, .baseline = &baseline},
                           &error));
    const uint64_t limit = gate.budgets.items[0].limit;
    gate_free(&gate);
    link_free(&link);
    link_free(&baseline);
    return limit;
}

TEST(a_percentage_is_not_lost_to_rounding)
{
    assert_int_equal(growth_limit(".data=0.7%", 1000), 7);
    assert_int_equal(growth_limit(".data=29%", 100), 29);
    assert_int_equal(growth_limit(".data=2%", 149), 2);
    assert_int_equal(growth_limit(".data=200%", 0), 0);
}

TEST(a_section_that_straddles_touches_two_pages)
{
    struct link link = link_of(".data.hot.x", ".data");
    struct prefixes prefixes;
    prefixes_make(&prefixes, &link, 4096);
    assert_int_equal(prefixes.cells.count, 1);
    assert_int_equal(prefixes.cells.items[0].pages, 2);
    assert_int_equal(prefixes.cells.items[0].ideal_pages, 1);
    prefixes_free(&prefixes);
    link_free(&link);
}

TEST(overlapping_ranges_count_once)
{
    struct footprint footprint = {0};
    footprint_cover(&footprint, 0, 10, 16);
    footprint_cover(&footprint, 4, 6, 16);
    footprint_cover(&footprint, 8, 10, 16);
    footprint_cover(&footprint, 100, 0, 16);
    assert_int_equal(footprint.bytes, 18);
    assert_int_equal(footprint.pages, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_layout_judges_each_placement),
        cmocka_unit_test(only_a_prefixed_input_must_be_followed),
        cmocka_unit_test(a_percentage_is_not_lost_to_rounding),
        cmocka_unit_test(a_section_that_straddles_touches_two_pages),
        cmocka_unit_test(overlapping_ranges_count_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
