/* Finds what refers to constant bytes without a symbol: instructions, and pointers in data. */
#include "core/place/charges/passes.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/target/operands/operands.h"

enum {
    LONGEST_STRETCH = 1 << 20, /* which bounds the operands that are held at once */
    STRETCHES_PER_BATCH = 64,
    PAGE_MASK = 0xfff
};

/* A symbol's code, code between two, or data. */
struct stretch_to_read {
    uint64_t start, end;
};

struct worker {
    literal_use_list uses;
    operand_list operands;
    VECTOR(uint8_t) modes;
    uint32_t hint;
    char apart[64]; /* from the next one's cache line */
};

struct search {
    const struct charging *charging;
    bool *holds_literals;     /* by output section */
    uint64_t lowest, highest; /* address among those */
    bool has_fixed_addresses;
    keyed_list modes; /* on Arm: the letter of each mapping symbol, by location */
    VECTOR(struct stretch_to_read) stretches;
    struct worker *workers;
};

static void note_use(const struct search *search, literal_use_list *uses, uint64_t address, uint64_t from,
                     enum use_kind certainty)
{
    if (address < search->lowest || address >= search->highest)
        return;
    const uint64_t target = image_location(&search->charging->image, address);
    uint32_t hint = 0;
    if (target && search->holds_literals[location_output(target)] &&
        !holder_at(search->charging->holders, target, &hint))
        vector_push(uses, (struct literal_use){target, from, certainty});
}

/* Without mapping symbols, the entry point's mode is the best guess. */
static void fill_modes(const struct search *search, struct worker *worker, struct stretch_to_read stretch)
{
    const keyed_list *modes = &search->modes;
    uint32_t next = first_key_from(modes->items, modes->count, stretch.start + 1);
    int mode = search->charging->link->output.entry & 1 ? MODE_THUMB : MODE_ARM;
    vector_reserve(&worker->modes, stretch.end - stretch.start);
    for (uint64_t at = stretch.start, end; at < stretch.end; at = end, next++) {
        mode = next ? (int)modes->items[next - 1].row : mode;
        end = next < modes->count ? smaller_of(modes->items[next].key, stretch.end) : stretch.end;
        memset(worker->modes.items + (at - stretch.start), mode, (size_t)(end - at));
    }
}

static void read_code(const struct search *search, struct worker *worker, struct stretch_to_read stretch)
{
    const struct image *image = &search->charging->image;
    const struct output *output = &image->link->output;
    if (output->machine == MACHINE_ARM)
        fill_modes(search, worker, stretch);
    const struct code code = {
        .bytes = bytes_slice(image_bytes_from(image, stretch.start), 0, stretch.end - stretch.start),
        .address = image_address(image, stretch.start),
        .got_address = image->got_address,
        .global_pointer = image->global_pointer,
        .modes = worker->modes.items,
        .machine = output->machine,
        .is_64 = output->is_64};
    operands_find(&code, &worker->operands);
    vector_each (operand, &worker->operands) {
        /* The page of an address whose other half was not found is no address. */
        const bool is_number = operand->kind == OPERAND_NUMBER ||
                               (output->machine == MACHINE_AARCH64 && !(operand->target & PAGE_MASK));
        if (operand->kind != OPERAND_BRANCH &&
            (operand->kind != OPERAND_NUMBER || search->has_fixed_addresses || operand->is_from_got))
            note_use(search, &worker->uses, operand->target, stretch.start,
                     is_number ? USE_NUMBER_IN_CODE : USE_CERTAIN);
    }
}

static void read_word(const struct search *search, literal_use_list *uses, uint64_t location,
                      enum use_kind certainty)
{
    const struct output *output = &search->charging->link->output;
    const unsigned width = output->is_64 ? 8 : 4;
    const uint8_t *word = bytes_at(image_bytes_from(&search->charging->image, location), 0, width);
    if (word)
        note_use(search, uses, load_unsigned(word, width, output->big_endian), location, certainty);
}

static void read_stretch(void *context, uint32_t index, unsigned worker)
{
    const struct search *search = context;
    const struct link *link = search->charging->link;
    const struct stretch_to_read stretch = search->stretches.items[index];
    const uint32_t output = location_output(stretch.start);
    const struct symbol_holder *holder =
        holder_at(search->charging->holders, stretch.start, &search->workers[worker].hint);
    if ((link->output_sections.items[output].flags & FLAG_CODE) &&
        !(holder && holder->symbol->type == SYMBOL_VARIABLE)) {
        read_code(search, &search->workers[worker], stretch);
        return;
    }
    const unsigned width = link->output.is_64 ? 8 : 4;
    const uint64_t first = stretch.start + -image_address(&search->charging->image, stretch.start) % width;
    for (uint64_t at = first; at + width <= stretch.end; at += width)
        read_word(search, &search->workers[worker].uses, at, USE_NUMBER_IN_DATA);
}

static void add_stretches(struct search *search, uint64_t start, uint64_t end)
{
    for (; start < end; start += LONGEST_STRETCH)
        vector_push(&search->stretches,
                    (struct stretch_to_read){start, smaller_of(end, start + LONGEST_STRETCH)});
}

/* Code is read from each symbol's start. Data is searched for pointers only where no relocation of the model
 * marks them. */
static void list_stretches(struct search *search)
{
    const struct link *link = search->charging->link;
    const holder_list *holders = search->charging->holders;
    bool has_relative_map = false;
    vector_each (section, &link->output_sections)
        has_relative_map |= section->kind == SECTION_RELATIVE_MAP;
    for (uint32_t row = 0; row < link->output_sections.count; row++) {
        const struct output_section *section = &link->output_sections.items[row];
        const uint64_t end = location_at(row, section->size);
        uint64_t at = location_at(row, 0);
        if (!(section->flags & FLAG_LOADED) || !section->data ||
            search->charging->image.sections[row].linker_made)
            continue;
        for (uint32_t next = range_from(holders, at, 0);
             (section->flags & FLAG_CODE) && next < holders->count && holders->items[next].start < end;
             next++) {
            add_stretches(search, at, holders->items[next].start);
            add_stretches(search, holders->items[next].start, at = holders->items[next].end);
        }
        if ((section->flags & FLAG_CODE) || search->has_fixed_addresses ||
            (has_relative_map && (section->flags & FLAG_WRITABLE)))
            add_stretches(search, at, end);
    }
}

/* A script may put constants among the code. Without local symbols, that has functions without a name too. */
static void find_literal_sections(struct search *search)
{
    const struct link *link = search->charging->link;
    const bool names_statics = link_has_local_symbols(link);
    search->holds_literals = memory_zeroed(link->output_sections.count, sizeof(bool));
    search->lowest = UINT64_MAX;
    for (uint32_t row = 0; row < link->output_sections.count; row++) {
        const struct output_section *section = &link->output_sections.items[row];
        const struct image_section *loaded = &search->charging->image.sections[row];
        if (!(section->flags & FLAG_LOADED) || !section->data || loaded->linker_made ||
            ((section->flags & FLAG_WRITABLE) && loaded->family != FAMILY_DATA_REL_RO &&
             loaded->family != FAMILY_RODATA) ||
            ((section->flags & FLAG_CODE) && (!names_statics || !search->has_fixed_addresses)))
            continue;
        search->holds_literals[row] = true;
        search->lowest = smaller_of(search->lowest, section->address);
        search->highest = larger_of(search->highest, section->address + section->size);
    }
}

static bool can_read_code(const struct image *image)
{
    const struct output *output = &image->link->output;
    operand_list none = {0};
    const bool has_decoder = operands_find(&(struct code){.machine = output->machine}, &none);
    vector_free(&none);
    return has_decoder && (!output->big_endian || image->swaps_code) && output->kind != OUTPUT_RELOCATABLE;
}

literal_use_list literal_uses_find(const struct charging *charging)
{
    const struct link *link = charging->link;
    literal_use_list uses = {0};
    if (!charging->holders->count || !can_read_code(&charging->image))
        return uses;
    struct search search = {.charging = charging,
                            .has_fixed_addresses =
                                link->output.kind == OUTPUT_EXECUTABLE || link->output.kind == OUTPUT_STATIC,
                            .workers = memory_zeroed(charging->jobs, sizeof *search.workers)};
    find_literal_sections(&search);
    list_stretches(&search);
    vector_each (symbol, &link->output_symbols)
        if (link->output.machine == MACHINE_ARM && symbol->name[0] == '$' && symbol->section != NO_ROW &&
            !symbol_is_named(symbol))
            vector_push(&search.modes, (struct keyed_row){location_at(symbol->section, symbol->value),
                                                          (uint8_t)symbol->name[1]});
    sort_keyed_rows(search.modes.items, search.modes.count);
    parallel_batches(charging->jobs, search.stretches.count, STRETCHES_PER_BATCH, read_stretch, &search);

    vector_each (relocation, &link->dynamic_relocations)
        read_word(&search, &uses, image_location(&charging->image, relocation->address), USE_CERTAIN);
    for (struct worker *worker = search.workers; worker < search.workers + charging->jobs; worker++) {
        vector_each (use, &worker->uses)
            vector_push(&uses, *use);
        vector_free(&worker->uses);
        vector_free(&worker->operands);
        vector_free(&worker->modes);
    }
    sort_largest_first(use, &uses, ~use->target);
    free(search.workers);
    free(search.holds_literals);
    vector_free(&search.modes);
    vector_free(&search.stretches);
    return uses;
}
