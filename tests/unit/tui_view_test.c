/* A table is described once, here, and text, Markdown and the browser each draw it. */
#include "tests/unit/support.h"
#include "ui/markdown/markdown.h"
#include "ui/text/sheet.h"
#include "ui/tui/screen.h"
#include "ui/tui/sheet.h"

static const struct part {
    const char *symbol;
    uint64_t bytes;
    int64_t growth;
    uint32_t parent;
} parts[] = {{"_Z5parsev", 3072, 1500, NO_ROW},
             {"a|b", 1000, -24, NO_ROW},
             {"tiny", 16, 0, NO_ROW},
             {"speck", 8, 4, NO_ROW},
             {"lexer", 3072, 1500, 0}};

static const struct table_type parts_table;

static void fill_parts(struct table *table)
{
    for (uint32_t row = 0; row < COUNT_OF(parts); row++) {
        if (parts[row].parent != table->index)
            continue;
        table_add(table, 0, row, parts[row].symbol, parts[row].bytes);
        table_store(table, change_value(parts[row].growth),
                    percent_value(parts[row].bytes, 4096, STYLE_PLAIN));
    }
}

static struct route open_part(__attribute__((unused)) const struct table *table, const struct row *row)
{
    return route_to(&parts_table, row->index, NO_ROW);
}

static const struct column part_columns[] = {{"Size", COLUMN_SIZE, 0, bytes_value},
                                             {"Change", COLUMN_CHANGE, 1, NULL},
                                             {"Share", COLUMN_PERCENT, 2, NULL},
                                             {"Symbol", COLUMN_NAME, 0, label_value}};

static const struct table_type parts_table = {COLUMNS(part_columns), .fill = fill_parts, .open = open_part,
                                              .sums = true, .nests = true};

/* What the parts print as, two at each level. Nothing is flushed, so it stays in the buffer. */
static const char *printed(enum medium medium, const char *const *levels)
{
    static struct stream stream;
    struct scene scene = {.medium = medium, .limit = 2};
    struct sheet sheet = {.scene = &scene};
    struct printer printer = {.stream = &stream};
    struct table table = sheet_open(&sheet, &parts_table, NO_ROW);
    sheet_fact(&sheet, "Total", "%s", size_phrase(&sheet, 4096));
    sheet_add_tree(&sheet, &table, levels);
    stream.used = 0;
    if (medium == MEDIUM_DOCUMENT)
        markdown_sheet(&stream, &sheet, true);
    else
        print_sheet(&printer, &sheet);
    stream_byte(&stream, '\0');
    arena_free(&printer.arena);
    sheet_free(&sheet);
    scene_free(&scene);
    return stream.buffer;
}

TEST(it_appears_in_text)
{
    assert_string_equal(printed(MEDIUM_LOG, NULL), "Total     4.00 KiB\n"
                                                   "    Size  Change  Share  Symbol\n"
                                                   "3.00 KiB  +1,500  75.0%  parse()\n"
                                                   "  1000 B     -24  24.4%  a|b\n"
                                                   "    24 B      +4         ... 2 more\n");
}

TEST(it_appears_in_markdown)
{
    assert_string_equal(printed(MEDIUM_DOCUMENT, NULL), "- **Total**: 4.00 KiB\n\n"
                                                        "| Size | Change | Share | Symbol |\n"
                                                        "|--:|--:|--:|---|\n"
                                                        "| 3.00 KiB | +1,500 | 75.0% | `parse()` |\n"
                                                        "| 1000 B | -24 | 24.4% | `a\\|b` |\n"
                                                        "| 24 B | +4 |  | ... 2 more |\n\n");
}

TEST(it_prints_as_a_tree)
{
    static const char *const levels[] = {"Part", NULL};
    assert_non_null(
        strstr(printed(MEDIUM_LOG, levels), "%  parse()\n3.00 KiB  +1,500  75.0%    lexer\n  1000 B"));
    assert_non_null(strstr(printed(MEDIUM_DOCUMENT, levels), "| 75.0% | &emsp;`lexer` |\n"));
}

static void assert_line(const struct canvas *canvas, int y, const char *expected)
{
    char line[128] = {0};
    for (int x = 0; x < canvas->width; x++)
        line[x] = (char)canvas->cells[y * canvas->width + x].text[0];
    for (int end = canvas->width; end && line[end - 1] == ' '; end--)
        line[end - 1] = '\0';
    assert_string_equal(line, expected);
}

TEST(it_appears_in_the_browser_where_it_sorts_and_opens)
{
    struct scene scene = {.medium = MEDIUM_SCREEN, .limit = UINT32_MAX, .jobs = 1, .demangles = true};
    struct page *page = page_create(&scene, route_to(&parts_table, NO_ROW, NO_ROW));
    struct canvas canvas = {0};
    canvas_reset(&canvas, 60, 10);
    page_sort_by_neighbour(page, false);
    table_draw(page, &canvas, 0, 4, &page->filter);
    assert_line(&canvas, 0, "      Size     Changev Share  Symbol");
    assert_line(&canvas, 1, "> 3.00 KiB  +1.46 KiB  75.0%  parse()");
    assert_line(&canvas, 2, "    1000 B      -24 B  24.4%  a|b");
    assert_line(&canvas, 3, "       8 B       +4 B   0.2%  speck");
    assert_line(&canvas, 4, "      16 B          0   0.4%  tiny");

    struct sheet details = page_details(page);
    sheet_draw(&details, &canvas, (struct sheet_window){.y = 5, .height = 4});
    assert_line(&canvas, 8, " Symbol  parse()");
    struct page *below = page_create(&scene, page_opening(page));
    assert_string_equal(page_selected(below)->label, "lexer");

    page_destroy(below);
    sheet_free(&details);
    canvas_free(&canvas);
    page_destroy(page);
    scene_free(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_appears_in_text),
        cmocka_unit_test(it_appears_in_markdown),
        cmocka_unit_test(it_prints_as_a_tree),
        cmocka_unit_test(it_appears_in_the_browser_where_it_sorts_and_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
