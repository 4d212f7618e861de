/* Samples held against the labels and the layout of a link. */
#include "ui/view/results/details.h"
#include "ui/view/results/results.h"

static void add_title(struct sheet *sheet, const struct heat_report *report)
{
    const struct samples *samples = report->samples;
    const uint64_t code = report->domains[DOMAIN_TEXT].samples;
    const uint64_t data = report->domains[DOMAIN_DATA].samples;
    sheet_name(sheet, BLOCK_TITLE, NULL, samples->path);
    sheet_append(sheet, ": %s", count_phrase(&sheet->arena, samples->recorded, "sample"));
    if (samples->events.count == 1)
        sheet_append(sheet, " of %s", samples->events.items->name);
    sheet_append(sheet, ", %s in the code", format_count(code).text);
    if (data)
        sheet_append(sheet, " and %s on the data", format_count(data).text);
    sheet_append(sheet, " of %s", samples->link->output.path);
    if (samples->events.count < 2)
        return;
    sheet_line(sheet, STYLE_PLAIN, "%s", "");
    vector_each (event, &samples->events)
        sheet_list(sheet, "%s of %s", format_count(event->count).text, event->name);
    sheet_append(sheet, "; they are added up, unless --event chooses one.");
}

static struct value label_text(enum prefix prefix, bool is_known)
{
    return is_known ? text_value(prefix_label(prefix), prefix_style(prefix))
                    : text_value("(not known)", STYLE_FAINT);
}

static void add_prefixes(struct sheet *sheet, const struct heat_report *report)
{
    static const struct column columns[] = {{"Family", COLUMN_WORD, 0, NULL},
                                            {"Prefix", COLUMN_WORD, 0, NULL},
                                            {"Samples", COLUMN_COUNT, 0, NULL},
                                            {"Share", COLUMN_PERCENT, 0, NULL}};
    struct table table = sheet_table(sheet, columns);
    table.limit = UINT32_MAX;
    vector_each (row, &report->prefixes)
        table_add_values(&table, plain_text(row->family ? family_words[row->family] : "other"),
                         label_text(row->prefix, row->is_known), plain_number(row->samples),
                         percent_value(row->samples, report->domains[row->domain].samples, STYLE_PLAIN));
    sheet->wants_gap = true;
    sheet_add_table(sheet, &table);
}

static void add_shares(struct sheet *sheet, const struct heat_report *report)
{
    const struct column columns[] = {
        {"Of the samples", COLUMN_WORD, 0, NULL},
        {arena_format(&sheet->arena, "%s pages", page_size_text(&sheet->arena, report->paging.page_size)),
         COLUMN_COUNT, 0, NULL},
        {"If aligned", COLUMN_COUNT, 0, NULL},
        {"Fewest", COLUMN_COUNT, 0, NULL}};
    struct table table = sheet_table(sheet, columns);
    table.limit = UINT32_MAX;
    for (enum domain domain = DOMAINS; domain--;)
        for (enum share share = SHARE_50; report->domains[domain].samples && share < SHARES; share++) {
            const struct page_need *need = &report->domains[domain].needs.of[share];
            table_add_values(&table,
                             plain_text(arena_format(table.arena, "%u%% in %s", share_percents[share],
                                                     domain_noun(domain))),
                             plain_number(need->pages),
                             value_if(report->paging.load_alignment < report->paging.page_size,
                                      plain_number(need->aligned_pages)),
                             plain_number(need->ideal_pages));
        }
    sheet->wants_gap = true;
    sheet_add_table(sheet, &table);
    const enum domain chief = report->domains[DOMAIN_TEXT].samples ? DOMAIN_TEXT : DOMAIN_DATA;
    add_alignment_advice(sheet, &report->domains[chief].needs.of[SHARE_99], report->paging);
}

static struct value owner_value(struct scene *scene, const struct holder *holder)
{
    const uint32_t owner = holder_owner(scene->link, holder);
    return plain_text(owner == NO_ROW ? NULL : scene_input(scene, owner));
}

static void add_symbols(struct sheet *sheet, const struct heat_report *report, bool only_cold)
{
    static const struct column columns[] = {
        {"Samples", COLUMN_COUNT, 0, NULL}, {"Share", COLUMN_PERCENT, 0, NULL},
        {"Size", COLUMN_SIZE, 0, NULL},     {"Prefix", COLUMN_WORD, 0, NULL},
        {"Object", COLUMN_PATH, 0, NULL},   {"Name", COLUMN_TEXT, 0, NULL}};
    struct scene *scene = sheet->scene;
    struct table table = sheet_table(sheet, columns);
    vector_each (symbol, &report->symbols) {
        if ((only_cold && !symbol->label.is_cold) || !table_lists_next(&table))
            continue;
        const struct holder *holder = symbol->holder;
        const char *name = holder_text(scene, table.arena, holder);
        if (only_cold && symbol->caller)
            name = arena_format(table.arena, "%s, called by %s", name,
                                holder_text(scene, table.arena, symbol->caller));
        table_add_values(
            &table, plain_number(holder->count),
            percent_value(holder->count, report->domains[holder_domain(holder)].samples, STYLE_PLAIN),
            plain_number(holder->size),
            value_if(symbol->label.is_known, label_text(symbol->label.prefix, true)),
            owner_value(scene, holder), plain_text(name));
    }
    sheet_add_inset(sheet, &table);
}

static void add_cold(struct sheet *sheet, const struct heat_report *report)
{
    bool is_all_known = true;
    vector_each (row, &report->prefixes)
        is_all_known &= row->is_known;
    sheet->wants_gap = true;
    sheet_add(sheet, BLOCK_HEADING, "Sampled, and labelled cold: ", "%s", "");
    for (enum domain domain = DOMAINS; domain--;)
        if (report->domains[domain].cold_samples)
            sheet_list(
                sheet, "%s of the samples in %s",
                format_percent(report->domains[domain].cold_samples, report->domains[domain].samples).text,
                domain_noun(domain));
    if (!report->domains[DOMAIN_TEXT].cold_samples && !report->domains[DOMAIN_DATA].cold_samples)
        sheet_append(sheet, "%s", is_all_known ? "nothing" : "nothing whose prefix is known");
    add_symbols(sheet, report, true);
}

static void add_idle(struct sheet *sheet, const struct heat_report *report)
{
    static const struct column columns[] = {
        {"Size", COLUMN_SIZE, 0, NULL}, {"Object", COLUMN_PATH, 0, NULL}, {"Name", COLUMN_TEXT, 0, NULL}};
    if (!report->domains[DOMAIN_TEXT].hot_bytes && !report->domains[DOMAIN_DATA].hot_bytes)
        return;
    sheet->wants_gap = true;
    sheet_add(sheet, BLOCK_HEADING, "Labelled hot, and never sampled: ", "%s", "");
    for (enum domain domain = DOMAINS; domain--;)
        if (report->domains[domain].hot_bytes)
            sheet_list(sheet, "%s of %s of %s", size_phrase(sheet, report->domains[domain].idle_bytes),
                       size_phrase(sheet, report->domains[domain].hot_bytes), domain_noun(domain));
    struct table table = sheet_table(sheet, columns);
    each_shown (holder, &report->idle, &table)
        table_add_values(&table, plain_number(holder->size), owner_value(sheet->scene, holder),
                         plain_text(holder_text(sheet->scene, table.arena, holder)));
    sheet_add_inset(sheet, &table);
}

static void add_names(struct sheet *sheet, const char *heading, const named_count_list *names,
                      uint64_t recorded)
{
    static const struct column columns[] = {{"Samples", COLUMN_COUNT, 0, NULL},
                                            {"Name", COLUMN_NAME, 0, NULL}};
    if (!names->count)
        return;
    uint64_t sum = 0;
    vector_each (name, names)
        sum += name->count;
    sheet->wants_gap = true;
    sheet_add(sheet, BLOCK_HEADING, heading, ": %s, with %s of the samples",
              count_phrase(&sheet->arena, names->count, "name"), format_percent(sum, recorded).text);
    struct table table = sheet_table(sheet, columns);
    each_shown (name, names, &table)
        table_add_values(&table, plain_number(name->count), plain_text(name->name));
    sheet_add_inset(sheet, &table);
}

void describe_heat(struct sheet *sheet, const struct heat_report *report)
{
    const struct samples *samples = report->samples;
    add_title(sheet, report);
    add_prefixes(sheet, report);
    add_shares(sheet, report);
    sheet->wants_gap = true;
    sheet_add(sheet, BLOCK_HEADING, "Busiest", " of %s",
              count_phrase(&sheet->arena, report->symbols.count, "symbol"));
    add_symbols(sheet, report, false);
    add_cold(sheet, report);
    add_idle(sheet, report);
    describe_hot_maps(sheet, report->maps);
    add_names(sheet, "Not found in this build", &samples->unmatched, samples->recorded);
    add_names(sheet, "Left out, since several symbols have the name", &samples->ambiguous, samples->recorded);
    vector_each (sentence, &report->limits)
        sheet_add_caveat(sheet, *sentence);
}
