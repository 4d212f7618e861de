#include "ui/view/results/regions.h"

#include <inttypes.h>

#include "core/analyze/regions.h"
#include "ui/view/results/details.h"
#include "ui/view/views.h"

enum {
    BAR_CELLS = 20,
    NEARLY_FULL_PERCENT = 90,
    NAMED_STRAYS = 4
};

static enum style fullness_style(const struct region_use *region)
{
    if (region->used > region->length)
        return STYLE_BAD;
    return region->used && region->used * 100.0L >= region->length * (long double)NEARLY_FULL_PERCENT
               ? STYLE_WARNING
               : STYLE_PLAIN;
}

/* It is empty only for an empty region, and full only for a full one. */
static struct value bar_value(const struct table *table, const struct region_use *region)
{
    const bool has_blocks = table->scene->medium == MEDIUM_DOCUMENT || MB_CUR_MAX > 1;
    unsigned filled = region->used ? BAR_CELLS : 0;
    if (region->used && region->used < region->length) {
        filled = (unsigned)((long double)region->used * (int)BAR_CELLS / region->length + 0.5L);
        filled = (unsigned)smaller_of(larger_of(filled, 1), BAR_CELLS - 1);
    }
    char *bar = arena_allocate(table->arena, BAR_CELLS, sizeof "█");
    char *end = bar;
    for (unsigned cell = 0; cell < BAR_CELLS; cell++)
        end = stpcpy(end, cell < filled ? (has_blocks ? "█" : "#") : (has_blocks ? "░" : "."));
    return text_value(bar, fullness_style(region));
}

static struct value free_value(const struct table *table, const struct region_use *region)
{
    if (region->used <= region->length)
        return plain_number(region->length - region->used);
    const struct number_text excess = format_size(region->used - region->length, table->scene->exact_sizes);
    return worded_value(0, arena_format(table->arena, "%s over", excess.text), STYLE_BAD);
}

/* The browser's rows outlast the analysis, which is quickly done again. */
static void fill_regions(struct table *table)
{
    struct memory_use use;
    memory_use_make(&use, table->scene->link);
    table->title = "regions";
    table->when_empty = "Only a linked file's regions can be measured.";
    table->limit = UINT32_MAX;
    vector_each (region, &use.regions) {
        table_add(table, ROW_OTHER, (uint32_t)(region - use.regions.items), region->name, region->used);
        table_store(table, plain_number(region->used), plain_number(region->length),
                    percent_value(region->used, region->length, fullness_style(region)),
                    bar_value(table, region), free_value(table, region),
                    number_value(region->origin, STYLE_FAINT), plain_text(region->name));
    }
    memory_use_free(&use);
}

static void fill_occupants(struct table *table)
{
    const struct link *link = table->scene->link;
    struct memory_use use;
    memory_use_make(&use, link);
    table->title = use.regions.items[table->index].name;
    table->when_empty = "No section lies in this region.";
    vector_each (occupant, &use.occupants) {
        if (occupant->region != table->index)
            continue;
        const uint64_t size = occupant->size - occupant->shared;
        table_add(table, ROW_OUTPUT, occupant->output, link->output_sections.items[occupant->output].name,
                  size);
        table_store(table, plain_number(occupant->size), plain_number(occupant->address),
                    nonzero_value(occupant->gap, STYLE_FAINT),
                    text_value(occupant->is_load_image ? "load image"
                               : occupant->shared      ? "overlaid"
                                                       : NULL,
                               STYLE_FAINT));
    }
    memory_use_free(&use);
}

static const struct column occupant_columns[] = {
    {"Size", COLUMN_SIZE, 0, NULL},          {"", COLUMN_BAR, 1, name_value},
    {"Section", COLUMN_NAME, 0, name_value}, {"Address", COLUMN_ADDRESS, 2, NULL},
    {"Gap before", COLUMN_SIZE, 4, NULL},    {"", COLUMN_WORD, 3, NULL}};

static const struct table_type occupants_table = {COLUMNS(occupant_columns), .fill = fill_occupants,
                                                  LINK_ROWS};

static struct route open_region(const struct table *table, const struct row *row)
{
    (void)table;
    return route_to(&occupants_table, row->index, 0);
}

static const struct column region_columns[] = {
    {"Used", COLUMN_SIZE, 0, NULL},  {"Size", COLUMN_SIZE, 2, NULL}, {"Full", COLUMN_PERCENT, 0, NULL},
    {"", COLUMN_WORD, 1, NULL},      {"Free", COLUMN_SIZE, 3, NULL}, {"Origin", COLUMN_ADDRESS, 4, NULL},
    {"Region", COLUMN_TEXT, 0, NULL}};

const struct table_type regions_table = {COLUMNS(region_columns), .fill = fill_regions, .open = open_region,
                                         .printed = {"Used", "Size", "Full", "", "Free", "Region"}};

static void add_strays(struct sheet *sheet, const struct memory_use *use)
{
    const char *names[NAMED_STRAYS] = {0};
    uint32_t count = 0;
    vector_each (occupant, &use->occupants) {
        if (occupant->region != NO_ROW || !occupant->size || count++ >= NAMED_STRAYS)
            continue;
        names[count - 1] = arena_format(
            &sheet->arena, "%s%s at 0x%" PRIx64, occupant->is_load_image ? "the load image of " : "",
            sheet->scene->link->output_sections.items[occupant->output].name, occupant->address);
    }
    sheet_line(sheet, STYLE_WARNING, "In no region: %s, of %s", size_phrase(sheet, use->outside_bytes),
               list_phrase(&sheet->arena, names, NAMED_STRAYS));
    if (count > NAMED_STRAYS)
        sheet_append(sheet, " and %s more", format_count(count - NAMED_STRAYS).text);
    sheet_append(sheet, ".");
}

void add_regions(struct sheet *sheet)
{
    struct memory_use use;
    memory_use_make(&use, sheet->scene->link);
    const char *ambiguous = NULL;
    vector_each (region, &use.regions)
        if (region->is_ambiguous)
            ambiguous = list_phrase(&sheet->arena, (const char *const[]){ambiguous, region->name}, 2);
    if (use.regions.count) {
        struct table table = sheet_open(sheet, &regions_table, 0);
        sheet->wants_gap = true;
        sheet_add_table(sheet, &table);
        if (use.outside_bytes)
            add_strays(sheet, &use);
        if (ambiguous)
            sheet_line(
                sheet, STYLE_FAINT,
                "These overlap, and each counts a section that lies in several: %s. The linker script, "
                "given with --script, tells them apart.",
                ambiguous);
        sheet->wants_gap = true;
    }
    memory_use_free(&use);
}

void append_image_sizes(struct sheet *sheet)
{
    const struct link *link = sheet->scene->link;
    struct memory_use use;
    memory_use_make(&use, link);
    if (!link->output.debug_only)
        sheet_append(sheet, "%s stored; ", size_phrase(sheet, use.stored_bytes));
    sheet_append(sheet, "%s at run time, %s of it writable", size_phrase(sheet, use.run_time_bytes),
                 size_phrase(sheet, use.writable_bytes));
    memory_use_free(&use);
}

void add_region_changes(struct sheet *sheet)
{
    static const struct column columns[] = {
        {"Change", COLUMN_CHANGE, 0, NULL}, {"Old", COLUMN_SIZE, 0, NULL},     {"New", COLUMN_SIZE, 0, NULL},
        {"Size", COLUMN_SIZE, 0, NULL},     {"Full", COLUMN_PERCENT, 0, NULL}, {"", COLUMN_WORD, 0, NULL},
        {"Region", COLUMN_TEXT, 0, NULL}};
    const struct diff *diff = sheet->scene->diff;
    region_change_list changes = regions_compare(diff->links[DIFF_OLD], diff->links[DIFF_NEW]);
    struct table table = sheet_table(sheet, columns);
    table.limit = UINT32_MAX;
    vector_each (change, &changes) {
        const struct region_use *before = &change->sides[DIFF_OLD];
        const struct region_use *now = &change->sides[DIFF_NEW];
        const bool is_resized = before->name && now->name && before->length != now->length;
        if (before->name && now->name && before->used == now->used && !is_resized)
            continue;
        const bool exact = sheet->scene->exact_sizes;
        const char *sizes =
            is_resized ? arena_format(table.arena, "%s, was %s", format_size(now->length, exact).text,
                                      format_size(before->length, exact).text)
                       : NULL;
        table_add_values(
            &table, change_value((int64_t)(now->used - before->used)),
            value_if(before->name, plain_number(before->used)), value_if(now->name, plain_number(now->used)),
            value_if(now->name, worded_value(now->length, sizes, STYLE_PLAIN)),
            value_if(now->name, percent_value(now->used, now->length, fullness_style(now))),
            value_if(now->name, bar_value(&table, now)), plain_text(now->name ? now->name : before->name));
    }
    const bool has_rows = table.rows.count;
    sheet_add_table(sheet, &table);
    sheet->wants_gap |= has_rows;
    vector_free(&changes);
}

void add_load_address(struct sheet *sheet, uint32_t output, uint64_t offset)
{
    const struct link *link = sheet->scene->link;
    const struct output_section *section = &link->output_sections.items[output];
    if (!output_has_load_image(section) || !(section->flags & FLAG_LOADED))
        return;
    const uint64_t address = output_load_address(section) + offset;
    const char *name = section->load_region;
    uint32_t count = 0;
    vector_each (region, &link->regions)
        if (!section->load_region && address - region->origin < region->length)
            name = count++ ? NULL : region->name;
    sheet_fact(sheet, "stored", "at 0x%" PRIx64 "%s%s, its load address", address, name ? " in " : "",
               name ? name : "");
}
