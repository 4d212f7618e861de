/* The rollup, for the treemap. With these limits a page stays near 12 MB, however large the link. */
#include "core/base/text.h"
#include "ui/html/page.h"
#include "ui/view/results/sizes.h"

enum {
    ROOM_FOR_DETAILS = 6 << 20,
    MOST_NAMES = 12000,
    MOST_ROWS = 60000
};

static const char *shade_of_prefix(const char *word)
{
    unsigned prefix = PREFIX_NONE;
    term_from_word(prefix_words, PREFIXES, word, &prefix);
    return prefix_heat(prefix) == PREFIX_NONE ? "plain" : prefix_words[prefix_heat(prefix)];
}

static void write_axis(struct html_page *page, const struct cube_axis *axis)
{
    struct arena arena = {0};
    json_open_object(&page->json, NULL);
    json_string(&page->json, "word", dimension_words[axis->dimension]);
    json_unsigned(&page->json, "rest", axis->kept);
    for (uint32_t rank = 0; axis->dimension == BY_REGION && rank < axis->kept; rank++)
        if (text_equals(axis->names.items[rank].node->name, ANY_REGION))
            json_unsigned(&page->json, "any", rank);
    json_open_array(&page->json, "names");
    for (uint32_t rank = 0; rank < axis->kept; rank++)
        page_words(page, NULL,
                   value_text(page->scene, &arena, COLUMN_NAME,
                              node_name_value(page->scene, axis->names.items[rank].node)));
    if (axis->kept < axis->names.count)
        page_words(page, NULL,
                   arena_format(&arena, "(%s smaller)", format_count(axis->names.count - axis->kept).text));
    json_close_array(&page->json);
    json_open_array(&page->json, "shades");
    for (uint32_t rank = 0; axis->dimension == BY_PREFIX && rank < axis->kept; rank++)
        json_string(&page->json, NULL, shade_of_prefix(axis->names.items[rank].node->name));
    json_close_array(&page->json);
    json_close_object(&page->json);
    arena_free(&arena);
}

/* A dimension for which these files have no answer is left out. */
static bool says_something(const struct cube_axis *axis)
{
    vector_each (name, &axis->names)
        if (name->node->kind != NODE_REST)
            return true;
    return axis->dimension == BY_SECTION || axis->dimension == BY_SYMBOL;
}

void page_items(struct html_page *page, struct cube *cube, symbol_describer *describe, const void *context)
{
    struct json *json = &page->json;
    struct cube_axis *symbols = cube_last_axis(cube);
    cube_reduce(cube, MOST_NAMES, UINT32_MAX);
    json_open_object(json, "items");
    json_open_rows(json, "details");
    uint32_t rank = 0;
    for (const uint64_t end = page_size(page) + ROOM_FOR_DETAILS;
         rank < symbols->kept && page_size(page) < end; rank++) {
        struct sheet sheet = {.scene = page->scene};
        describe(context, rank, &sheet);
        page_sheet(page, NULL, &sheet);
    }
    json_close_array(json);
    symbols->kept = rank;
    cube_reduce(cube, rank < symbols->names.count ? rank : MOST_NAMES, MOST_ROWS);

    bool is_shown[MOST_LEVELS];
    json_open_rows(json, "dimensions");
    for (unsigned level = 0; level < cube->axis_count; level++)
        if ((is_shown[level] = says_something(&cube->axes[level])))
            write_axis(page, &cube->axes[level]);
    json_close_array(json);
    json_open_array(json, "table");
    vector_each (row, &cube->rows) {
        for (unsigned level = 0; level < cube->axis_count; level++)
            if (is_shown[level])
                json_unsigned(json, NULL, row->names[level]);
        json_unsigned(json, NULL, row->size[DIFF_NEW]);
        json_unsigned(json, NULL, row->size[DIFF_OLD]);
    }
    json_close_array(json);
    json_close_object(json);
}
