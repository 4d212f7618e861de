#include "core/place/image/image.h"

#include "core/base/text.h"
#include "core/model/section_name.h"
#include "core/place/roles.h"

#define ARM_BE8_FLAG 0x00800000

enum {
    TOC_BIAS = 0x8000 /* r2 points this far into the GOT */
};

static unsigned word_size(const struct image *image)
{
    return image->link->output.is_64 ? 8 : 4;
}

static uint64_t wrap(const struct image *image, uint64_t value)
{
    return image->link->output.is_64 ? value : (uint32_t)value;
}

static void index_addresses(struct image *image)
{
    const struct link *link = image->link;
    for (uint32_t row = 0; row < link->output_sections.count; row++) {
        const struct output_section *section = &link->output_sections.items[row];
        if (!(section->flags & FLAG_LOADED) || !section->size || link->output.kind == OUTPUT_RELOCATABLE)
            continue;
        if (section->flags & FLAG_TLS)
            vector_push(&image->tls_sections, row);
        if (!(section->flags & FLAG_TLS) || section->kind != SECTION_ZEROS)
            vector_push(&image->by_address, (struct keyed_row){section->address, row});
    }
    sort_keyed_rows(image->by_address.items, image->by_address.count);

    uint64_t last_address = 0;
    uint32_t furthest = NO_ROW;
    vector_each (entry, &image->by_address) {
        if (furthest != NO_ROW && entry->key <= last_address)
            image->sections[entry->row].shares_addresses = image->sections[furthest].shares_addresses = true;
        const uint64_t last = entry->key + link->output_sections.items[entry->row].size - 1;
        if (furthest == NO_ROW || last > last_address) {
            last_address = last;
            furthest = entry->row;
        }
    }
}

uint64_t image_location(const struct image *image, uint64_t address)
{
    address = wrap(image, address);
    const uint32_t after = first_key_from(image->by_address.items, image->by_address.count, address + 1);
    if (!after)
        return NO_LOCATION;
    const struct keyed_row entry = image->by_address.items[after - 1];
    const bool inside = address - entry.key <= image->link->output_sections.items[entry.row].size;
    return inside && !image->sections[entry.row].shares_addresses
               ? location_at(entry.row, address - entry.key)
               : NO_LOCATION;
}

/* What the loader stores if nothing preempts the symbol: 0 for one of another file. */
static bool relocated_value(const struct image *image, const struct dynamic_relocation *relocation,
                            uint64_t stored, uint64_t *value)
{
    const struct dynamic_types types = image->arch->dynamic;
    const uint32_t type = relocation->type;
    const bool ignores_stored =
        type == types.jump_slot || (type == types.global_data && image->arch != &arch_riscv);
    const uint64_t addend = relocation->has_addend ? relocation->addend : ignores_stored ? 0 : stored;
    if (type == types.relative || type == types.indirect) {
        *value = addend;
        return true;
    }
    if (!type || type == types.copy)
        return false;
    *value = 0;
    if (relocation->symbol != NO_ROW &&
        (type == types.word || type == types.global_data || type == types.jump_slot)) {
        const struct symbol *symbol = &image->link->output_symbols.items[relocation->symbol];
        if (symbol->section != NO_ROW)
            *value = image->link->output_sections.items[symbol->section].address + symbol->value + addend;
    }
    return true;
}

static void apply_dynamic_relocations(struct image *image)
{
    const struct link *link = image->link;
    const unsigned width = word_size(image);
    uint8_t **copies = arena_allocate(&image->arena, link->output_sections.count, sizeof *copies);
    vector_each (relocation, &link->dynamic_relocations) {
        const uint64_t location = image_location(image, relocation->address);
        const uint8_t *field = bytes_at(image_bytes_from(image, location), 0, width);
        uint64_t value = 0;
        if (relocation->symbol != NO_ROW && link->output_symbols.items[relocation->symbol].undefined)
            vector_push(&image->imports, (struct keyed_row){relocation->address, relocation->symbol});
        if (!field ||
            !relocated_value(image, relocation, load_unsigned(field, width, link->output.big_endian), &value))
            continue;
        struct bytes *bytes = &image->sections[location_output(location)].bytes;
        uint8_t **copy = &copies[location_output(location)];
        if (!*copy)
            bytes->data = *copy = memcpy(arena_allocate(&image->arena, (size_t)bytes->size, 1), bytes->data,
                                         (size_t)bytes->size);
        store_unsigned(*copy + location_offset(location), width, link->output.big_endian, value);
    }
    sort_keyed_rows(image->imports.items, image->imports.count);
}

static uint64_t section_address(const struct link *link, const char *name)
{
    const uint32_t row = link_find_output_section(link, name);
    return row == NO_ROW ? 0 : link->output_sections.items[row].address;
}

/* The second word of a descriptor is its function's r2. Where those differ, no one base serves. */
static uint64_t toc_base(const struct image *image)
{
    const struct address_space *space = &image->space;
    const uint64_t got = section_address(image->link, ".got");
    uint64_t base = 0;
    for (uint64_t at = 0; at < space->descriptors_size; at += image->arch->entry_size(".opd")) {
        const uint64_t own =
            space_word(space, space->descriptors + at) ? space_word(space, space->descriptors + at + 8) : 0;
        if (base && own && own != base)
            return 0;
        base = own ? own : base;
    }
    return base ? base : got ? got + TOC_BIAS : 0;
}

/* A script that puts .got.plt into .got moves the base under GNU ld and gold. */
static uint64_t usual_got_address(const struct link *link)
{
    const enum machine machine = link->output.machine;
    if (machine == MACHINE_X86_64 || (machine == MACHINE_I386 && !traits_of(link)->bases_i386_on_got))
        return section_address(link, ".got.plt");
    return machine == MACHINE_AARCH64 || machine == MACHINE_S390 || traits_of(link)->bases_on_got
               ? section_address(link, ".got")
               : 0;
}

/* These serve until code is found that computes the GOT's address. */
static void find_bases(struct image *image)
{
    const struct link *link = image->link;
    const bool has_true_symbol = link->output.machine != MACHINE_I386 || !traits_of(link)->bases_i386_on_got;
    if (link->output.machine == MACHINE_PPC64) {
        image->got_address = toc_base(image);
        return;
    }
    image->got_address = usual_got_address(link);
    vector_each (symbol, &link->output_symbols) {
        if (symbol->size || symbol->undefined || symbol->type == SYMBOL_FILE ||
            symbol->type == SYMBOL_FUNCTION || symbol->name[0] != '_')
            continue;
        const uint64_t base =
            symbol->section == NO_ROW ? 0 : link->output_sections.items[symbol->section].address;
        if (has_true_symbol && text_equals(symbol->name, "_GLOBAL_OFFSET_TABLE_"))
            image->got_address = base + symbol->value;
        else if (text_equals(symbol->name, "__global_pointer$"))
            image->global_pointer = base + symbol->value;
    }
}

static uint64_t find_loader_word(const struct image *image)
{
    const uint32_t row = link_find_output_section(image->link, "__TEXT,__stub_helper");
    if (row == NO_ROW || !image->arch->read_loader_word || !image->link->inputs.count)
        return NO_LOCATION;
    const uint64_t address = image->arch->read_loader_word(image->sections[row].bytes,
                                                           image->link->output_sections.items[row].address);
    return address ? image_location(image, address) : NO_LOCATION;
}

static bool code_outspans_branches(const struct image *image)
{
    uint64_t first = UINT64_MAX;
    uint64_t end = 0;
    vector_each (section, &image->link->output_sections) {
        if (section->flags & FLAG_CODE) {
            first = smaller_of(first, section->address);
            end = larger_of(end, section->address + section->size);
        }
    }
    return end > first && end - first >= image->arch->branch_reach;
}

static struct bytes read_space(const void *context, uint64_t address)
{
    return image_bytes_from(context, image_location(context, address));
}

/* GNU ld and gold put the inputs' .toc into .got. */
static void find_tables(struct image *image)
{
    const struct link *link = image->link;
    const uint32_t descriptors = link_find_output_section(link, ".opd");
    const uint32_t own_toc = link_find_output_section(link, ".toc");
    const uint32_t toc = own_toc == NO_ROW ? link_find_output_section(link, ".got") : own_toc;
    if (toc != NO_ROW)
        image->sections[toc].holds_tables = true;
    if (descriptors == NO_ROW)
        return;
    image->space.descriptors = link->output_sections.items[descriptors].address;
    image->space.descriptors_size = link->output_sections.items[descriptors].size;
    image->sections[descriptors].linker_made = traits_of(link)->makes_descriptors;
    image->sections[descriptors].holds_tables = !traits_of(link)->makes_descriptors;
}

void image_init(struct image *image, const struct link *link)
{
    *image = (struct image){.link = link, .arch = arch_of(link)};
    image->sections = arena_allocate(&image->arena, link->output_sections.count, sizeof *image->sections);
    for (uint32_t row = 0; row < link->output_sections.count; row++) {
        const struct output_section *section = &link->output_sections.items[row];
        image->sections[row] = (struct image_section){.bytes = output_bytes(section),
                                                      .family = section_name_parse(section->name).family,
                                                      .linker_made = output_is_linker_made(section),
                                                      .is_plt = output_is_plt(section)};
    }
    image->space = (struct address_space){read_space, image, .is_64 = link->output.is_64,
                                          .big_endian = link->output.big_endian};
    if (link->output.machine == MACHINE_PPC64)
        find_tables(image);
    index_addresses(image);
    if (image->arch->rules)
        apply_dynamic_relocations(image);
    find_bases(image);
    image->loader_word = find_loader_word(image);
    image->swaps_code = link->output.machine == MACHINE_ARM && (link->output.native_flags & ARM_BE8_FLAG);
    image->may_have_thunks = image->arch->read_thunk && code_outspans_branches(image);
}

void image_free(struct image *image)
{
    vector_free(&image->by_address);
    vector_free(&image->tls_sections);
    vector_free(&image->imports);
    arena_free(&image->arena);
}

static uint64_t read_slot(const struct image *image, uint64_t address)
{
    return space_word(&image->space, address);
}

uint64_t image_plt_slot(const struct image *image, uint64_t location)
{
    return location && image->sections[location_output(location)].is_plt && image->arch->read_plt_slot
               ? image->arch->read_plt_slot(image_bytes_from(image, location), image_address(image, location))
               : 0;
}

uint32_t image_import(const struct image *image, struct target target)
{
    if (!image->imports.count || target.kind == TARGET_NONE || target.kind > TARGET_GOT_SLOT)
        return NO_ROW;
    const uint64_t slot = target.kind == TARGET_GOT_SLOT
                              ? wrap(image, target.value)
                              : image_plt_slot(image, image_location(image, target.value));
    const uint32_t at = first_key_from(image->imports.items, image->imports.count, slot);
    return at < image->imports.count && image->imports.items[at].key == slot ? image->imports.items[at].row
                                                                             : NO_ROW;
}

/* An undefined weak symbol is at address 0, so 0 says nothing. The slot of an ifunc gives its resolver. */
static uint64_t follow_address(const struct image *image, uint64_t address)
{
    uint64_t location = wrap(image, address) ? image_location(image, address) : NO_LOCATION;
    const uint64_t slot = image_plt_slot(image, location);
    if (slot) {
        const uint64_t destination = read_slot(image, slot);
        location = destination ? image_location(image, destination) : NO_LOCATION;
    }
    return location && !image->sections[location_output(location)].linker_made ? location : NO_LOCATION;
}

uint64_t image_jump_from(const struct image *image, uint64_t location)
{
    const struct thunk jump = location ? arch_read_jump(image->arch, image_bytes_from(image, location),
                                                        image_address(image, location))
                                       : (struct thunk){0, 0};
    return jump.size ? follow_address(image, jump.destination & ~(uint64_t)image->arch->has_thumb_bit)
                     : NO_LOCATION;
}

static uint64_t tls_location(const struct image *image, uint64_t offset)
{
    const uint64_t address = wrap(image, image->link->output.tls_address + offset);
    vector_each (row, &image->tls_sections) {
        const struct output_section *section = &image->link->output_sections.items[*row];
        if (address - section->address < section->size)
            return location_at(*row, address - section->address);
    }
    return NO_LOCATION;
}

static uint64_t thread_pointer_location(const struct image *image, uint64_t offset)
{
    const struct output *output = &image->link->output;
    const uint64_t alignment = larger_of(output->tls_alignment, 1);
    if (output->kind == OUTPUT_SHARED)
        return NO_LOCATION;
    if (image->arch->tls_below_pointer)
        return tls_location(image, offset + align_up(output->tls_address + output->tls_size, alignment) -
                                       output->tls_address);
    return tls_location(image, offset - align_up(image->arch->tls_header_size, alignment));
}

uint64_t image_follow(const struct image *image, struct target target)
{
    const bool is_static = image->link->output.kind == OUTPUT_STATIC;
    switch (target.kind) {
    case TARGET_ADDRESS:
    case TARGET_BRANCH:
        return follow_address(image, target.value);
    case TARGET_GOT_SLOT:
        return follow_address(image, read_slot(image, target.value));
    case TARGET_TP_OFFSET:
        return thread_pointer_location(image, target.value);
    case TARGET_TP_OFFSET_SLOT: /* a slot that the loader fills reads as 0 */
        return is_static || read_slot(image, target.value)
                   ? thread_pointer_location(image, read_slot(image, target.value))
                   : NO_LOCATION;
    case TARGET_DTP_OFFSET:
        return tls_location(image, target.value);
    default:
        return NO_LOCATION;
    }
}
