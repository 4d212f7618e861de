/* Keys against the browser's trees, on a small link that is made here, with no terminal. */
#include "tests/unit/support.h"
#include "ui/tui/screen.h"

enum {
    TEXT,
    DATA
};

enum {
    DATA_SIZE = 1 << 20
};

static struct link link;
static struct gate gate;
static struct contributions contributions;
static struct prefixes prefixes;
static struct pool_study study;
static struct link_graph graph;
static struct scene scene;
static struct browser browser;

static void add_output(const char *name, uint64_t address)
{
    vector_push(&link.output_sections, (struct output_section){.name = name,
                                                               .address = address,
                                                               .flags = FLAG_LOADED,
                                                               .alignment = 1,
                                                               .first_span = link.spans.count});
}

static struct input_section *add_section(const char *name, uint64_t size, enum fate fate)
{
    struct input_section section = section_blank();
    section.name = name;
    section.size = size;
    section.kind = SECTION_BYTES;
    section.input = 0;
    section.index = link.inputs.items[0].section_count++;
    section.fate = fate;
    vector_push(&link.sections, section);
    return &link.sections.items[link.sections.count - 1];
}

/* At the end of the last output section. */
static void place(const char *name, uint64_t size, enum prefix prefix)
{
    struct output_section *output = &link.output_sections.items[link.output_sections.count - 1];
    struct input_section *section = add_section(name, size, FATE_PLACED);
    section->prefix = prefix;
    section->output = link.output_sections.count - 1;
    section->offset = output->size;
    section->evidence = EVIDENCE_SYMBOL;
    vector_push(&link.spans, (struct span){output->size, size, section->index, SPAN_INPUT});
    output->span_count++;
    output->bytes[SPAN_INPUT] = output->size += size;
}

static int set_up(__attribute__((unused)) void **state)
{
    link = (struct link){.has_output = true, .output.path = "app"};
    vector_push(&link.inputs, (struct input){.file = "a.o", .used = USAGE_USED});
    add_output(".text", 0x1000);
    place(".text.b", 30, PREFIX_NONE);
    place(".text._Z1zv", 10, PREFIX_NONE);
    place(".text.c", 30, PREFIX_NONE);
    place(".text.a", 20, PREFIX_NONE);
    add_output(".data", 0x2000);
    place(".data.table", DATA_SIZE / 2, PREFIX_NONE);
    place(".data.hot.flag", 1, PREFIX_HOT);
    place(".data.unlikely.log", DATA_SIZE / 2 - 1, PREFIX_UNLIKELY);
    add_section(".text.dead", 99, FATE_DISCARDED)->reason = REASON_UNREFERENCED;

    gate = (struct gate){0};
    findings_add(&gate.findings,
                 (struct finding){.rule = RULE_MISPLACED, .message = "out of place", .output = DATA});
    findings_add_cause(&gate.findings, 0, 5, 1);
    graph = (struct link_graph){0};
    contributions_measure(&contributions, &link);
    prefixes_make(&prefixes, &link, DEFAULT_PAGE_SIZE);
    pool_study_make(&study, &link, &(struct pool_question){0});
    link_graph_build(&graph, &link);
    scene = (struct scene){.link = &link,
                           .gate = &gate,
                           .prefixes = &prefixes,
                           .study = &study,
                           .graph = &graph,
                           .contributions = &contributions,
                           .jobs = 1};
    scene_explore(&scene);
    browser_init(&browser, &scene);
    return 0;
}

static int tear_down(__attribute__((unused)) void **state)
{
    browser_deinit(&browser);
    scene_free(&scene);
    link_graph_free(&graph);
    pool_study_free(&study);
    prefixes_free(&prefixes);
    contributions_free(&contributions);
    gate_free(&gate);
    link_free(&link);
    return 0;
}

static void press(const char *keys)
{
    for (; *keys; keys++)
        browser_press(&browser, (keystroke)*keys);
}

static const char *selected(void)
{
    const struct row *row = page_selected(browser_page(&browser));
    return row ? row->label : "";
}

/* The labels of the rows that are shown, each with a space after it. */
static void assert_rows(const char *expected)
{
    const struct page *page = browser_page(&browser);
    struct arena arena = {0};
    const char *labels = "";
    vector_each (row, &page->list.shown)
        labels = arena_format(&arena, "%s%s ", labels, page->table.rows.items[*row].label);
    assert_string_equal(labels, expected);
    arena_free(&arena);
}

TEST(going_down_and_back_keeps_the_selection)
{
    assert_rows(".data .text ");
    press("j\n");
    assert_rows(".text.b .text.c .text.a .text._Z1zv ");
    press("jh");
    assert_string_equal(selected(), ".text");
    press("h");
    assert_false(browser.done);
}

TEST(each_view_keeps_its_place)
{
    press("j\nj2");
    assert_string_equal(selected(), "a.o");
    press("1");
    assert_string_equal(selected(), ".text.c");
    browser_press(&browser, PRESS_SHIFT_TAB);
    assert_int_equal(browser.view, VIEW_SIZE);
}

TEST(names_are_sorted_as_they_are_shown_and_the_cursor_follows)
{
    press("j\njs");
    assert_rows(".text.a .text.b .text.c .text._Z1zv ");
    press("d");
    assert_rows(".text._Z1zv .text.a .text.b .text.c ");
    press("I");
    assert_rows(".text.c .text.b .text.a .text._Z1zv ");
    assert_string_equal(selected(), ".text.c");
}

TEST(escape_undoes_a_search_then_a_filter_then_a_level)
{
    press("j\n/z()");
    assert_string_equal(selected(), ".text._Z1zv");
    press("\033");
    assert_string_equal(selected(), ".text.b");
    press("\\text.c\n");
    assert_rows(".text.c ");
    press("\033");
    assert_int_equal(browser_page(&browser)->list.shown.count, 4);
    press("\033");
    assert_rows(".data .text ");
}

TEST(discarded_sections_are_hidden_until_asked_for)
{
    press("2\n\\dead\n");
    assert_rows("");
    press("x");
    assert_rows(".text.dead ");
}

TEST(a_jump_returns_and_leaves_the_other_view_as_it_was)
{
    press("j5\n");
    assert_int_equal(browser.view, VIEW_SECTIONS);
    assert_string_equal(selected(), ".data.hot.flag");
    press("o");
    assert_int_equal(browser.view, VIEW_INPUTS);
    assert_string_equal(selected(), ".data.hot.flag");
    press("qq");
    assert_int_equal(browser.view, VIEW_FINDINGS);
    press("1");
    assert_string_equal(selected(), ".text");
}

TEST(q_closes_one_thing_at_a_time_and_is_text_in_a_prompt)
{
    press("\n/qQ\n?qq");
    assert_false(browser.done);
    press("q");
    assert_true(browser.done);
}

TEST(a_click_selects_and_a_second_opens)
{
    struct canvas canvas = {0};
    canvas_reset(&canvas, 80, 24);
    screen_draw(&browser, &canvas);
    browser_click(&browser, 20, browser.list_y + 1);
    assert_string_equal(selected(), ".text");
    browser_click(&browser, 20, browser.list_y + 1);
    assert_string_equal(selected(), ".text.b");
    browser_click(&browser, browser.tab_ends[VIEW_INPUTS] - 2, 0);
    assert_int_equal(browser.view, VIEW_INPUTS);
    canvas_free(&canvas);
}

TEST(one_hot_byte_in_a_megabyte_shows_in_the_strip)
{
    struct strip strip = {0};
    strip_update(&strip, &link, DATA, 4);
    const enum shade expected[] = {SHADE_PLAIN, SHADE_PLAIN, SHADE_SOME_HOT, SHADE_UNLIKELY};
    assert_int_equal(strip.cells.count, COUNT_OF(expected));
    assert_memory_equal(strip.cells.items, expected, sizeof expected);
    strip_free(&strip);
}

TEST(no_key_is_bound_twice)
{
    for (enum action action = ACTION_NONE + 1; action < ACTIONS; action++) {
        assert_non_null(bindings[action].help);
        for (const keystroke *key = bindings[action].keys; *key; key++)
            assert_int_equal(action_of_key(*key), action);
    }
}

TEST(any_keys_at_any_size_leave_the_selected_row_on_the_screen)
{
    struct canvas canvas = {0};
    uint64_t seed = 1;
    for (uint32_t step = 0; step < 5000; step++) {
        seed = hash_combine(seed, step);
        const enum action action = 1 + seed % (ACTIONS - 1);
        browser_press(&browser, bindings[action].keys[0]);
        canvas_reset(&canvas, (int)(seed >> 16 & 127), (int)(seed >> 24 & 31));
        screen_draw(&browser, &canvas);
        if (canvas.width < LEAST_WIDTH || canvas.height < LEAST_HEIGHT || browser.panel || !*selected())
            continue;
        const struct list *list = &browser_page(&browser)->list;
        const int line = (int)(list->cursor - list->top);
        assert_in_range(line, 0, browser.list_height - 1);
        assert_int_equal(canvas.cells[(browser.list_y + line) * canvas.width].text[0], L'>');
    }
    canvas_free(&canvas);
}

#define BROWSER_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        BROWSER_TEST(going_down_and_back_keeps_the_selection),
        BROWSER_TEST(each_view_keeps_its_place),
        BROWSER_TEST(names_are_sorted_as_they_are_shown_and_the_cursor_follows),
        BROWSER_TEST(escape_undoes_a_search_then_a_filter_then_a_level),
        BROWSER_TEST(discarded_sections_are_hidden_until_asked_for),
        BROWSER_TEST(a_jump_returns_and_leaves_the_other_view_as_it_was),
        BROWSER_TEST(q_closes_one_thing_at_a_time_and_is_text_in_a_prompt),
        BROWSER_TEST(a_click_selects_and_a_second_opens),
        BROWSER_TEST(one_hot_byte_in_a_megabyte_shows_in_the_strip),
        BROWSER_TEST(no_key_is_bound_twice),
        BROWSER_TEST(any_keys_at_any_size_leave_the_selected_row_on_the_screen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
