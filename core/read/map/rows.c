/* A map's entries into map_rows. A map names a section, and an object can have several of one name; so can
 * two members of one name, which no map tells apart. */
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/model/linkers.h"
#include "core/read/elf/section_types.h"
#include "core/read/map/map.h"

enum {
    SEVERAL = NO_ROW - 1,
    INHERITED_FLAGS = FLAG_LOADED | FLAG_WRITABLE | FLAG_CODE | FLAG_TLS
};

struct builder {
    const struct map *map;
    const struct sources *sources;
    struct link *link;
    uint32_t *scopes;          /* by input: the first of those that the map cannot tell from it, or NO_ROW */
    uint32_t *made;            /* by input: how many sections a missing one has been given */
    struct text_table by_name; /* a section's row, or SEVERAL */
    struct number_table by_name_and_size;
    struct text_table by_symbol; /* a symbol's row, or SEVERAL */
};

static uint32_t input_of(const struct builder *builder, uint32_t source)
{
    return source == NO_ROW ? NO_ROW : builder->sources->objects.items[source].row;
}

static void find_scopes(struct builder *builder)
{
    const struct link *link = builder->link;
    const struct map *map = builder->map;
    memset(builder->scopes, 0xff, link->inputs.count * sizeof *builder->scopes);
    vector_each (file, &map->files) {
        const uint32_t input = input_of(builder, file->source);
        if (input != NO_ROW)
            builder->scopes[input] = input;
    }
    vector_each (source, &map->stand_ins)
        if (input_of(builder, *source) != NO_ROW)
            builder->scopes[input_of(builder, *source)] = input_of(builder, map->stand_ins.items[0]);
    struct text_table first_namesakes = {0};
    uint32_t archive = 0;
    for (uint32_t row = 0; row < link->inputs.count; row++) {
        const struct input *input = &link->inputs.items[row];
        if (input->file != link->inputs.items[archive].file)
            archive = row;
        if (!input->namesake)
            continue;
        uint32_t *first = text_table_slot(&first_namesakes, archive, input->member, strlen(input->member));
        if (*first == NO_ROW)
            *first = row;
        builder->scopes[row] = builder->scopes[*first];
    }
    text_table_free(&first_namesakes);
}

static uint64_t size_key(uint32_t scope, const char *name, uint64_t size)
{
    return hash_combine(hash_combine(hash_string(name), scope), size);
}

static void note_row(uint32_t *slot, uint32_t row)
{
    *slot = *slot == NO_ROW ? row : SEVERAL;
}

static void index_by_size(struct builder *builder, uint32_t scope, uint32_t row)
{
    const struct input_section *section = &builder->link->sections.items[row];
    note_row(number_table_slot(&builder->by_name_and_size, size_key(scope, section->name, section->size)),
             row);
}

static void index_sections(struct builder *builder)
{
    const struct link *link = builder->link;
    for (uint32_t row = 0; row < link->sections.count; row++) {
        const struct input_section *section = &link->sections.items[row];
        const uint32_t scope = builder->scopes[section->input];
        if (scope == NO_ROW || section->kind == SECTION_NULL)
            continue;
        uint32_t *slot = text_table_slot(&builder->by_name, scope, section->name, strlen(section->name));
        if (*slot < SEVERAL)
            index_by_size(builder, scope, *slot);
        if (*slot != NO_ROW)
            index_by_size(builder, scope, row);
        note_row(slot, row);
    }
}

static void index_symbols(struct builder *builder)
{
    const struct link *link = builder->link;
    for (uint32_t row = 0; row < link->symbols.count; row++) {
        const struct symbol *symbol = &link->symbols.items[row];
        const uint32_t scope =
            symbol->section == NO_ROW ? NO_ROW : builder->scopes[link->sections.items[symbol->section].input];
        if (scope != NO_ROW && symbol->name[0])
            note_row(text_table_slot(&builder->by_symbol, scope, symbol->name, strlen(symbol->name)), row);
    }
}

/* Makes a symbol's row that of its atom. One that has no size there keeps none: see propose_by_map(). */
static bool choose_atom(struct builder *builder, const struct map_entry *entry, struct map_row *row)
{
    struct link *link = builder->link;
    const uint32_t found =
        text_table_find(&builder->by_symbol, row->input, entry->symbol, strlen(entry->symbol));
    if (found >= SEVERAL) {
        link->map_is_partial |= found == SEVERAL || builder->map->files.items[entry->file].is_stand_in;
        return false;
    }
    const struct symbol *symbol = &link->symbols.items[found];
    const struct input_section *atom = &link->sections.items[symbol->section];
    row->section = symbol->section;
    row->input = atom->input;
    row->name = atom->name;
    row->offset -= symbol->value;
    row->size = entry->size == symbol->size ? atom->size : 0;
    row->offset_known = range_fits(row->offset, row->size, link->output_sections.items[row->output].size);
    return true;
}

/* A row, SEVERAL, or NO_ROW if the input has no section of that name. */
static uint32_t find_section(const struct builder *builder, uint32_t scope, const char *name, uint64_t size)
{
    const uint32_t row = text_table_find(&builder->by_name, scope, name, strlen(name));
    /* GNU ld has one row for all the common symbols of a file. */
    if (row != SEVERAL || (builder->map->linker == LINKER_BFD && text_equals(name, "COMMON")))
        return row;
    const uint32_t sized = number_table_find(&builder->by_name_and_size, size_key(scope, name, size));
    return sized == NO_ROW ? SEVERAL : sized;
}

/* Only GNU ld lists merge sections, and only their names say that they are. */
static void mark_if_merged(struct input_section *section)
{
    const char *strings = strstr(section->name, ".str");
    const char *constants = strstr(section->name, "rodata.cst");
    const char *width = strings ? strings + strlen(".str") : "";
    if (text_equals(section->name, ".comment") || text_equals(section->name, ".debug_str") ||
        text_equals(section->name, ".debug_line_str"))
        width = "1.";
    else if (!strstr(section->name, "rodata"))
        return;
    if (width[0] && strchr("124", width[0]) && width[1] == '.') {
        section->flags |= FLAG_MERGE | FLAG_STRINGS;
        section->entsize = (uint32_t)(width[0] - '0');
    } else if (constants) {
        section->entsize = (uint16_t)strtoul(constants + strlen("rodata.cst"), NULL, 10);
        section->flags |= section->entsize ? FLAG_MERGE : 0;
    }
}

static uint32_t make_section(struct builder *builder, const struct map_row *row, bool is_run)
{
    struct link *link = builder->link;
    uint32_t *earlier_run = is_run ? text_table_slot(&builder->by_name, row->input, "", 0) : NULL;
    if (earlier_run && *earlier_run != NO_ROW) {
        link->sections.items[*earlier_run].size += row->size;
        return *earlier_run;
    }
    const struct output_section *output = &link->output_sections.items[row->output];
    const uint32_t index = ++builder->made[row->input];
    const uint32_t made = link->inputs.items[row->input].first_section + index;
    struct input_section *section = &link->sections.items[made];
    section->name = arena_copy_string(&link->arena, row->name);
    section->size = row->size;
    section->flags = (uint32_t)(output->flags & INHERITED_FLAGS);
    section->kind = output->kind == SECTION_ZEROS ? SECTION_ZEROS : SECTION_BYTES;
    section->native_type = elf_section_type(section->kind);
    section->index = index;
    if (builder->map->linker == LINKER_BFD)
        mark_if_merged(section);
    if (earlier_run)
        *earlier_run = made;
    return made;
}

/* False if the row says nothing of an input. */
static bool choose_section(struct builder *builder, const struct map_entry *entry, struct map_row *row)
{
    struct link *link = builder->link;
    const bool is_missing = link->inputs.items[row->input].kind == INPUT_MISSING;
    if (entry->symbol && !is_missing)
        return choose_atom(builder, entry, row);
    if (entry->symbol && !entry->size)
        return false;
    uint32_t found = is_missing ? NO_ROW : find_section(builder, row->input, row->name, row->size);
    if (found == NO_ROW && map_entry_may_be_synthetic(builder->map, entry))
        return false;
    if (is_missing)
        found = make_section(builder, row, entry->is_run);
    if (found < SEVERAL) {
        row->section = found;
        row->input = link->sections.items[found].input;
        row->name = link->sections.items[found].name;
        return true;
    }
    row->name = arena_copy_string(&link->arena, row->name);
    /* GNU ld also credits an input with the .eh_frame of the PLT, and with the room for copy relocations. */
    const bool is_linkers = builder->map->linker == LINKER_BFD && found == NO_ROW &&
                            (text_equals(row->name, ".eh_frame") || text_equals(row->name, ".data.rel.ro"));
    const bool is_stand_in = builder->map->files.items[entry->file].is_stand_in;
    link->map_is_partial |= is_stand_in && row->size;
    return !is_linkers && !is_stand_in;
}

/* gold prints -1 for code that has a table of stubs. Newer mold prints 0 for all that is not loaded. */
static bool offset_is_true(const struct builder *builder, const struct map_row *row, uint32_t last_filled)
{
    const struct output_section *output = &builder->link->output_sections.items[row->output];
    if (builder->map->linker == LINKER_MOLD && !row->offset && row->output == last_filled)
        return false;
    return range_fits(row->offset, row->size, output->size);
}

static void add_rows(struct builder *builder)
{
    const struct map *map = builder->map;
    struct link *link = builder->link;
    uint32_t last_filled = NO_ROW;
    vector_each (entry, &map->entries) {
        const struct map_output *output = &map->outputs.items[entry->output];
        struct map_row row = {.name = entry->name,
                              .offset = entry->address - output->address,
                              .size = entry->size,
                              .input = input_of(builder, map->files.items[entry->file].source),
                              .section = NO_ROW,
                              .output = output->row,
                              .line = entry->line};
        if (row.output == NO_ROW || row.input == NO_ROW ||
            row.size > link->output_sections.items[row.output].size)
            continue;
        if (text_starts_with(row.name, ".zdebug"))
            row.name = arena_format(&link->arena, ".%s", row.name + 2);
        row.offset_known = !entry->is_run && offset_is_true(builder, &row, last_filled);
        if (row.size)
            last_filled = row.output;
        if (choose_section(builder, entry, &row))
            vector_push(&link->map_rows, row);
    }
}

void map_make_rows(const struct map *map, const struct sources *sources)
{
    struct link *link = sources->link;
    struct builder builder = {.map = map,
                              .sources = sources,
                              .link = link,
                              .scopes = memory_zeroed(link->inputs.count, sizeof(uint32_t)),
                              .made = memory_zeroed(link->inputs.count, sizeof(uint32_t))};
    find_scopes(&builder);
    index_sections(&builder);
    if (format_traits_of(link)->maps_symbols)
        index_symbols(&builder);
    add_rows(&builder);
    text_table_free(&builder.by_symbol);
    text_table_free(&builder.by_name);
    number_table_free(&builder.by_name_and_size);
    free(builder.scopes);
    free(builder.made);
}
