/* What changed other than in size. In print each kind has a table with its own columns; the browser lists the
 * same rows together, as changes. */
#include "ui/view/results/changes.h"
#include "ui/view/views.h"

enum input_section_event {
    MOVED,
    CHANGED_CONTENTS,
    UNSURE_CONTENTS
};

static const uint64_t no_size[DIFF_SIDES] = {0};

static void add_event(struct table *table, struct change change, const char *event)
{
    change.event = event;
    add_change(table, change);
}

static const char *arrow(const struct table *table, const char *from, const char *to)
{
    return arena_format(table->arena, "%s -> %s", from, to);
}

static const char *first_cause(struct table *table, enum diff_side side, const struct finding *finding)
{
    const struct link *link = table->scene->diff->links[side];
    const struct findings *findings = &table->scene->diff->findings[side];
    if (!finding->cause_count)
        return NULL;
    const struct cause *cause = &findings->causes.items[finding->first_cause];
    const char *file =
        cause->input == NO_ROW ? "" : input_label(table->arena, &link->inputs.items[cause->input]);
    const char *name = cause->section == NO_ROW ? "" : link->sections.items[cause->section].name;
    if (cause->symbol_count)
        name = scene_name(table->scene, findings->symbols.items[cause->first_symbol]);
    return arena_format(table->arena, "%s%s%s%s", file, *file && *name ? ": " : "", name,
                        finding->cause_count > 1 || cause->symbol_count > 1 ? ", ..." : "");
}

static const struct column finding_columns[] = {{"Rule", COLUMN_WORD, 0, NULL},
                                                {"Cause", COLUMN_TEXT, 0, NULL},
                                                {"Finding", COLUMN_WORD, 0, label_value}};

static void fill_findings(struct table *table)
{
    const enum diff_side side = table->index;
    table->title = side == DIFF_NEW ? "New findings" : "Findings that are gone";
    each_shown (finding, &table->scene->diff->findings[side].list, table) {
        struct change change = {.topic = rule_words[finding->rule], .name = finding->message};
        change.size[side] = finding->bytes;
        add_event(table, change, side == DIFF_NEW ? "new finding" : "finding gone");
        table_store(
            table,
            text_value(arena_format(table->arena, "%s (%s)", change.topic, severity_words[finding->severity]),
                       side == DIFF_NEW && finding->severity == SEVERITY_ERROR ? STYLE_BAD : STYLE_PLAIN),
            plain_text(first_cause(table, side, finding)));
    }
}

static const struct column prefix_columns[] = {
    {"Old", COLUMN_WORD, 0, NULL},          {"New", COLUMN_WORD, 0, NULL},
    {"Size", COLUMN_SIZE, 0, new_value},    {"Now in", COLUMN_TEXT, 0, section_value},
    {"Owner", COLUMN_PATH, 0, owner_value}, {"Symbol", COLUMN_NAME, 0, label_value}};

static void fill_prefix_moves(struct table *table)
{
    table->title = "Hotness changed";
    each_shown (move, &table->scene->diff->prefix_moves, table) {
        const enum prefix was = move->prefix[DIFF_OLD];
        const enum prefix is = move->prefix[DIFF_NEW];
        struct change change = change_of("symbol", move->name, move->size, DIFF_CHANGED);
        change.owner = move->owner;
        change.output = move->output[DIFF_NEW];
        add_event(table, change, arrow(table, prefix_label(was), prefix_label(is)));
        table_store(table, text_value(prefix_label(was), prefix_style(was)),
                    text_value(prefix_label(is), prefix_style(is)));
    }
}

static const struct column input_section_columns[] = {
    {"Was in", COLUMN_TEXT, 0, NULL},
    {"In", COLUMN_TEXT, 0, section_value},
    {"Size", COLUMN_SIZE, 0, new_value},
    {"Owner", COLUMN_PATH, 0, NULL},
    {"Symbol or input section", COLUMN_NAME, 0, label_value}};

static void fill_input_sections(struct table *table)
{
    static const char *const titles[] = {"Moved to another output section", "Same size, other contents",
                                         "May have changed"};
    static const char *const events[] = {NULL, "other contents", "may have changed"};
    const struct diff *diff = table->scene->diff;
    const diff_input_section_list *const lists[] = {&diff->output_moves, &diff->changed_contents,
                                                    &diff->unsure_contents};
    table->title = titles[table->index];
    /* Once the builds are known to differ, a remark counts these. */
    if (table->index == UNSURE_CONTENTS && !diff->doubt && !on_screen(table->scene))
        return;
    each_shown (section, lists[table->index], table) {
        const char *const *output = section->output;
        struct change change =
            change_of(section->symbol ? "symbol" : "section",
                      section->symbol ? section->symbol : section->name, section->size, DIFF_CHANGED);
        change.owner = (struct diff_owner){section->input ? OWNER_INPUT : OWNER_UNKNOWN, section->input};
        change.output = output[DIFF_NEW];
        change.below = route_to(section->pair == NO_ROW ? NULL : &diff_listing_table, section->pair, NO_ROW);
        const char *owner = section->input ? owner_label(table->scene, change.owner) : NULL;
        add_event(table, change,
                  table->index == MOVED ? arrow(table, output[DIFF_OLD], output[DIFF_NEW])
                                        : events[table->index]);
        table_store(table,
                    plain_text(strcmp(output[DIFF_OLD], output[DIFF_NEW]) != 0 ? output[DIFF_OLD] : NULL),
                    plain_text(owner));
    }
}

static const struct column rename_columns[] = {
    {"Size", COLUMN_SIZE, 0, NULL}, {"Old", COLUMN_NAME, 0, NULL}, {"New", COLUMN_NAME, 0, label_value}};

static void fill_renames(struct table *table)
{
    table->title = "Renamed";
    each_shown (rename, &table->scene->diff->renames, table) {
        const char *was = rename->name[DIFF_OLD];
        add_event(table,
                  change_of("name", rename->name[DIFF_NEW], (const uint64_t[]){rename->size, rename->size},
                            DIFF_CHANGED),
                  arena_format(table->arena, "was %s", scene_name(table->scene, was)));
        table_store(table, plain_number(rename->size), plain_text(was));
    }
}

static const struct column header_columns[] = {
    {"Header", COLUMN_TEXT, 0, label_value}, {"Old", COLUMN_TEXT, 0, NULL}, {"New", COLUMN_TEXT, 0, NULL}};

static void fill_headers(struct table *table)
{
    table->title = "What the loader sees";
    each_shown (header, &table->scene->diff->headers, table) {
        const struct value none = text_value("(none)", STYLE_FAINT);
        const struct value was = header->value[DIFF_OLD] ? plain_text(header->value[DIFF_OLD]) : none;
        const struct value is = header->value[DIFF_NEW] ? plain_text(header->value[DIFF_NEW]) : none;
        add_event(table, change_of("header", header->name, no_size, DIFF_CHANGED),
                  arrow(table, was.text, is.text));
        table_store(table, was, is);
    }
}

static const struct column layout_columns[] = {
    {"Old", COLUMN_COUNT, 0, NULL}, {"New", COLUMN_COUNT, 0, NULL}, {"Sections", COLUMN_TEXT, 0, NULL}};

static void fill_layout(struct table *table)
{
    table->title = "Pages that hot sections touch";
    table->limit = UINT32_MAX;
    each_shown (row, &table->scene->diff->layout, table) {
        const char *name =
            arena_format(table->arena, ".%s.%s", family_words[row->family], prefix_words[row->prefix]);
        add_event(table, change_of("layout", name, no_size, DIFF_CHANGED),
                  arrow(table, format_count(row->pages[DIFF_OLD]).text,
                        count_phrase(table->arena, row->pages[DIFF_NEW], "page")));
        table_store(table, plain_number(row->pages[DIFF_OLD]), plain_number(row->pages[DIFF_NEW]),
                    text_value(name, STYLE_HOT));
    }
}

static const struct column member_columns[] = {{"Size", COLUMN_SIZE, 0, bytes_value},
                                               {"Member", COLUMN_PATH, 0, label_value}};

static void fill_members(struct table *table)
{
    const struct diff *diff = table->scene->diff;
    const enum diff_side side = table->index;
    table->title = side == DIFF_OLD                 ? "Members dropped"
                   : diff->basis == DIFF_OF_OUTPUTS ? "Members newly pulled in"
                                                    : "Members added";
    each_shown (member, side == DIFF_NEW ? &diff->members_added : &diff->members_removed, table) {
        const struct diff_owner owner = {OWNER_INPUT, member->input};
        struct change change = {.topic = "member", .name = owner_label(table->scene, owner), .owner = owner};
        change.size[side] = member->bytes;
        add_event(table, change, side == DIFF_NEW ? "pulled in" : "dropped");
    }
}

static const struct column merging_columns[] = {{"Change", COLUMN_CHANGE, 0, growth_value},
                                                {"Old", COLUMN_SIZE, 0, old_value},
                                                {"New", COLUMN_SIZE, 0, new_value},
                                                {"Of", COLUMN_WORD, 0, NULL},
                                                {"Section", COLUMN_TEXT, 0, section_value}};

static void fill_merging(struct table *table)
{
    table->title = "Bytes saved by merging";
    each_shown (merging, &table->scene->diff->merging, table) {
        const char *contents = pool_contents(table->arena, merging->pool);
        struct change change = change_of("saving", arena_format(table->arena, "(saved on %s)", contents),
                                         merging->saved, DIFF_CHANGED);
        change.output = merging->pool->name;
        change.is_saving = true;
        add_event(table, change, "merging");
        table_store(table, plain_text(contents));
    }
}

#define EVENTS(column_array, filler, which)                                                                  \
    {                                                                                                        \
        {COLUMNS(column_array), .fill = (filler), .spares_last_row = true}, which                            \
    }

static const struct event_table {
    struct table_type type;
    uint32_t index;
} event_tables[] = {EVENTS(finding_columns, fill_findings, DIFF_NEW),
                    EVENTS(finding_columns, fill_findings, DIFF_OLD),
                    EVENTS(prefix_columns, fill_prefix_moves, 0),
                    EVENTS(input_section_columns, fill_input_sections, MOVED),
                    EVENTS(input_section_columns, fill_input_sections, CHANGED_CONTENTS),
                    EVENTS(input_section_columns, fill_input_sections, UNSURE_CONTENTS),
                    EVENTS(rename_columns, fill_renames, 0),
                    EVENTS(header_columns, fill_headers, 0),
                    EVENTS(layout_columns, fill_layout, 0),
                    EVENTS(member_columns, fill_members, DIFF_NEW),
                    EVENTS(member_columns, fill_members, DIFF_OLD),
                    EVENTS(merging_columns, fill_merging, 0)};

static void add_titled(struct sheet *sheet, struct table *table)
{
    sheet->wants_gap = true;
    if (table->rows.count)
        sheet_add(sheet, BLOCK_HEADING, table->title, ":");
    sheet_add_inset(sheet, table);
}

void add_events(struct sheet *sheet)
{
    for (size_t i = 0; i < COUNT_OF(event_tables); i++) {
        struct table table = sheet_open(sheet, &event_tables[i].type, event_tables[i].index);
        add_titled(sheet, &table);
    }
}

/* It has no stored columns, so it keeps only the changes. */
static void fill_moves(struct table *table)
{
    static const char title[] = "moves and other changes";
    if (!start_diff_table(table, title))
        return;
    for (size_t i = 0; i < COUNT_OF(event_tables); i++) {
        table->index = event_tables[i].index;
        event_tables[i].type.fill(table);
    }
    if (table->scene->diff->reordered)
        add_event(table, change_of("layout", "(order)", no_size, DIFF_CHANGED),
                  arena_format(table->arena, "%s moved", format_count(table->scene->diff->reordered).text));
    table->title = title;
    table->sizes_overlap = true;
}

const struct table_type diff_moves_table = {CHANGE_ROWS, .fill = fill_moves};

static struct value range_subject(const struct table *table, const struct row *row)
{
    const struct diff_range *range = row->item;
    const char *subject = range->symbol ? scene_name(table->scene, range->symbol) : "";
    for (enum diff_side side = DIFF_OLD; side < DIFF_SIDES; side++)
        if (range->text[side])
            subject = arena_format(table->arena, "%s%s%s \"%s\"", subject, *subject ? " " : "",
                                   side == DIFF_OLD ? "was" : "is", range->text[side]);
    return plain_text(subject);
}

void add_ranges(struct sheet *sheet)
{
    static const struct column columns[] = {
        {"Section", COLUMN_TEXT, 0, NULL}, {"Offset", COLUMN_ADDRESS, 0, NULL},
        {"Old", COLUMN_SIZE, 0, NULL},     {"New", COLUMN_SIZE, 0, NULL},
        {"Owner", COLUMN_PATH, 0, NULL},   {"Symbol or string", COLUMN_TEXT, 0, range_subject}};
    static const struct table_type type = {COLUMNS(columns), .spares_last_row = true};
    struct table table = sheet_start(sheet, &type);
    table.title = "Bytes that differ";
    each_shown (range, &sheet->scene->diff->ranges, &table) {
        const bool is_located = range->size[DIFF_OLD] || range->size[DIFF_NEW];
        const char *owner = range->input ? input_label(table.arena, range->input) : NULL;
        table_add(&table, ROW_OTHER, 0, NULL, 0)->item = range;
        table_store(&table,
                    range->section
                        ? plain_text(range->section)
                        : text_value(is_located ? "(headers and gaps)" : "(not located)", STYLE_FAINT),
                    value_if(is_located, plain_number(range->offset)),
                    value_if(is_located, plain_number(range->size[DIFF_OLD])),
                    value_if(is_located, plain_number(range->size[DIFF_NEW])), plain_text(owner));
    }
    add_titled(sheet, &table);
}
