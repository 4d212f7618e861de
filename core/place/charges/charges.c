#include "core/place/charges/passes.h"

#include "core/place/image/padding.h"
#include "core/place/roles.h"

void charge_add(charge_list *charges, uint64_t start, uint64_t size, uint64_t subject)
{
    const uint64_t end = location_after(start, size);
    struct charge *last = charges->count ? &charges->items[charges->count - 1] : NULL;
    if (last && last->end == start && last->subject == subject && end)
        last->end = end;
    else if (start < end)
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it supposes a list with room and no items
        vector_push(charges, (struct charge){start, end, subject});
}

/* Of two that overlap, as names that share a tail do, the one that starts first keeps the bytes. */
static void put_in_order(charge_list *charges)
{
    sort_largest_first(charge, charges, ~charge->start);
    uint32_t kept = 0;
    uint64_t covered = 0;
    vector_each (charge, charges) {
        charge->start = larger_of(charge->start, covered);
        if (charge->start < charge->end) {
            covered = charge->end;
            charges->items[kept++] = *charge;
        }
    }
    charges->count = kept;
}

/* Where the symbol starts that holds the location, or that one of the first `literal_count` charges says it
 * exists for. */
static uint64_t subject_at(const struct charging *charging, uint32_t literal_count, uint64_t location,
                           uint32_t *hint)
{
    const struct symbol_holder *holder = holder_at(charging->holders, location, hint);
    if (holder)
        return holder->start;
    const struct charge *literals = charging->charges.items;
    const uint32_t at = count_through(literals, literal_count, end, location);
    return at < literal_count && literals[at].start <= location ? literals[at].subject : NO_LOCATION;
}

static bool holds_loaders_relocations(const struct output_section *section)
{
    return section->kind == SECTION_RELOCATIONS && (section->flags & FLAG_LOADED) && section->entsize;
}

/* A relocation exists for the variable that it changes. A slot of the GOT exists for what it points to, and
 * so does its relocation. The model's rows follow the tables entry by entry, unless one is packed. */
static void charge_relocations(struct charging *charging, uint32_t literal_count)
{
    const struct link *link = charging->link;
    const struct image *image = &charging->image;
    uint64_t entries = 0;
    vector_each (section, &link->output_sections)
        entries += holds_loaders_relocations(section) ? section->size / section->entsize : 0;
    const struct dynamic_relocation *relocation = link->dynamic_relocations.items;
    uint32_t hint = 0;
    for (uint32_t row = 0; row < link->output_sections.count && entries == link->dynamic_relocations.count;
         row++) {
        const struct output_section *table = &link->output_sections.items[row];
        for (uint64_t at = 0; holds_loaders_relocations(table) && at < table->size / table->entsize; at++) {
            const uint64_t address = relocation++->address;
            const uint64_t place = image_location(image, address);
            const bool is_slot = place && image->sections[location_output(place)].linker_made &&
                                 output_is_got(&link->output_sections.items[location_output(place)]);
            const uint64_t cause =
                is_slot ? image_follow(image, (struct target){TARGET_GOT_SLOT, address}) : place;
            const uint64_t subject = cause ? subject_at(charging, literal_count, cause, &hint) : NO_LOCATION;
            if (subject && is_slot)
                charge_add(&charging->charges, place, link->output.is_64 ? 8 : 4, subject);
            if (subject)
                charge_add(&charging->charges, location_at(row, at * table->entsize), table->entsize,
                           subject);
        }
    }
}

/* An entry of .dynsym starts with the offset of its name. */
static void charge_exports(struct charging *charging)
{
    const struct link *link = charging->link;
    const uint32_t table = link_find_output_section(link, ".dynsym");
    const uint32_t names = link_find_output_section(link, ".dynstr");
    if (table == NO_ROW || names == NO_ROW)
        return;
    const struct output_section *section = &link->output_sections.items[table];
    uint64_t offset = 0;
    uint32_t hint = 0;
    vector_each (symbol, &link->output_symbols) {
        if (!symbol->exported)
            continue;
        const uint8_t *entry = bytes_at(output_bytes(section), offset, larger_of(section->entsize, 4));
        const struct symbol_holder *holder =
            entry && symbol->section != NO_ROW && symbol->size
                ? holder_at(charging->holders, location_at(symbol->section, symbol->value), &hint)
                : NULL;
        if (holder) {
            charge_add(&charging->charges, location_at(table, offset), section->entsize, holder->start);
            charge_add(&charging->charges,
                       location_at(names, load_unsigned(entry, 4, link->output.big_endian)),
                       strlen(symbol->name) + 1, holder->start);
        }
        offset += section->entsize;
    }
}

/* Without the inputs, only symbols show where things end. Zeros between two variables could be a third that
 * has lost its name. */
static void find_padding(struct charging *charging)
{
    const struct link *link = charging->link;
    const bool names_statics = link_has_local_symbols(link);
    const uint32_t charge_count = charging->charges.count;
    uint64_t end = NO_LOCATION; /* of what lies before */
    for (uint32_t holder = 0, charge = 0; holder < charging->holders->count || charge < charge_count;) {
        const bool is_holder = charge == charge_count || (holder < charging->holders->count &&
                                                          charging->holders->items[holder].start <=
                                                              charging->charges.items[charge].start);
        const uint64_t start =
            is_holder ? charging->holders->items[holder].start : charging->charges.items[charge].start;
        const uint32_t output = location_output(start);
        const struct output_section *section = &link->output_sections.items[output];
        if (end && end < start && location_output(end) == output &&
            !charging->image.sections[output].linker_made &&
            (names_statics || (section->flags & FLAG_CODE)) &&
            is_padding(&charging->image, end, start, section->alignment))
            vector_push(&charging->charges, (struct charge){end, start, NO_LOCATION});
        end = larger_of(end, is_holder ? charging->holders->items[holder++].end
                                       : charging->charges.items[charge++].end);
    }
}

static charge_list saved_charges(const struct link *link)
{
    charge_list charges = {0};
    vector_each (saved, &link->saved.charges)
        if (location_at(saved->subject_output, saved->subject_offset))
            charge_add(&charges, location_at(saved->output, saved->offset), saved->size,
                       location_at(saved->subject_output, saved->subject_offset));
    put_in_order(&charges);
    return charges;
}

charge_list charges_find(const struct link *link, const holder_list *holders, unsigned jobs)
{
    if (!link_tells_charges(link) || !link_has_code(link))
        return saved_charges(link);
    struct charging charging = {.link = link, .holders = holders, .jobs = jobs};
    image_init(&charging.image, link);
    charge_literals(&charging);
    charge_relocations(&charging, charging.charges.count);
    charge_unwinding(&charging);
    charge_exports(&charging);
    put_in_order(&charging.charges);
    if (!link->inputs.count) {
        find_padding(&charging);
        put_in_order(&charging.charges);
    }
    image_free(&charging.image);
    return charging.charges;
}

void link_store_charges(struct link *link, unsigned jobs)
{
    holder_list holders = holders_find(link);
    charge_list charges = charges_find(link, &holders, jobs);
    vector_each (charge, &charges)
        if (charge->subject)
            vector_push(&link->saved.charges,
                        (struct saved_charge){location_output(charge->start),
                                              location_output(charge->subject),
                                              location_offset(charge->start), charge->end - charge->start,
                                              location_offset(charge->subject)});
    vector_free(&charges);
    vector_free(&holders);
}
