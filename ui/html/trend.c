/* The page of builds in a row. */
#include "ui/view/results/trend.h"

#include "ui/html/html.h"
#include "ui/html/page.h"
#include "ui/json/results.h"

enum {
    MOST_CHARTS = 24, /* of rows; the table has the others */
    LISTED_ROWS = 200,
    LISTED_IN_DETAILS = 12
};

static void write_chart(struct html_page *page, const struct trend *trend, const char *group,
                        const char *title, const struct series *series)
{
    json_open_object(&page->json, NULL);
    json_string(&page->json, "group", group);
    page_words(page, "name", title);
    json_boolean(&page->json, "bytes", series_counts_bytes(series));
    json_by_build(&page->json, "values", trend, series->values);
    if (series->limit)
        json_unsigned(&page->json, "limit", series->limit);
    json_close_object(&page->json);
}

static void write_row(struct html_page *page, const struct trend *trend, const struct node *node)
{
    write_chart(page, trend, "Sizes", trend_row_name(page->scene, node),
                &(struct series){.values = trend->bytes.items[node - trend->rows.nodes.items]});
}

static void write_charts(struct html_page *page, const struct trend *trend)
{
    const struct node *root = trend->rows.nodes.items;
    json_open_rows(&page->json, "series");
    vector_each (series, &trend->series)
        if (series->kind == SERIES_REGION)
            write_chart(page, trend, "Regions", series->name, series);
    write_row(page, trend, root);
    for (uint32_t i = 0; i < root->child_count && i < MOST_CHARTS; i++)
        if (trend_movement(tree_child(&trend->rows, root, i)))
            write_row(page, trend, tree_child(&trend->rows, root, i));
    vector_each (series, &trend->series)
        if (series->kind != SERIES_REGION)
            write_chart(page, trend, "Layout, merging and findings", series_title(&page->arena, series),
                        series);
    json_close_array(&page->json);
}

static void write_figures(struct html_page *page, const struct trend *trend)
{
    const uint64_t *total = trend->bytes.items[ROOT_NODE];
    const uint32_t last = trend->build_count - 1;
    const struct jump *largest = NULL;
    vector_each (jump, &trend->jumps)
        if (jump->node == ROOT_NODE && (!largest || llabs(jump->delta) > llabs(largest->delta)))
            largest = jump;
    json_open_array(&page->json, "figures");
    page_figure(page, "First", format_size(total[0], false).text, trend->builds.items[0].name);
    page_figure(page, "Last", format_size(total[last], false).text, trend->builds.items[last].name);
    page_figure(page, "Change", format_size_change((int64_t)(total[last] - total[0]), false).text,
                trend->question.measure == MEASURE_FILE ? "in the file" : "in memory");
    if (largest)
        page_figure(page, "Largest jump", format_size_change(largest->delta, false).text,
                    list_phrase(&page->arena,
                                (const char *const[]){
                                    trend->builds.items[largest->build].name,
                                    largest->owner ? trend_file_name(page->scene, largest->owner) : NULL},
                                2));
    json_close_array(&page->json);
}

void html_trend(struct stream *stream, struct scene *scene, const struct trend *trend)
{
    struct sheet sheet = {.scene = scene};
    struct html_page page;
    page_open(&page, stream, scene, count_phrase(&scene->arena, trend->build_count, "build"),
              arena_format(&scene->arena, "from %s to %s", trend->builds.items[0].name,
                           trend->builds.items[trend->build_count - 1].name));
    write_figures(&page, trend);
    json_open_object(&page.json, "trend");
    json_open_array(&page.json, "builds");
    vector_each (build, &trend->builds)
        page_words(&page, NULL, build->name);
    json_close_array(&page.json);
    write_charts(&page, trend);
    scene->limit = LISTED_IN_DETAILS;
    json_open_rows(&page.json, "details");
    for (uint32_t build = 0; build < trend->build_count; build++) {
        describe_build(&sheet, trend, build);
        page_sheet(&page, NULL, &sheet);
    }
    json_close_array(&page.json);
    json_close_object(&page.json);

    json_open_rows(&page.json, "tabs");
    page_open_tab(&page, "tables", "Tables");
    scene->limit = LISTED_ROWS;
    describe_trend(&sheet, trend);
    page_blocks(&page, &sheet);
    page_close_tab(&page);
    json_close_array(&page.json);
    page_close(&page);
}
