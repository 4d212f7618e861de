#include "core/base/text.h"
#include "core/place/order/usage.h"
#include "core/place/review/review.h"
#include "core/place/solve/claims.h"

enum {
    MAX_JUMPS = 8
};

static bool leads_to(const struct image *image, uint64_t from, uint64_t to)
{
    for (unsigned jumps = 0; from && jumps < MAX_JUMPS; jumps++, from = image_jump_from(image, from))
        if (from == to)
            return true;
    return false;
}

/* The end of one section, such as __stop_NAME, is also the start of the next. */
static bool is_marker(const struct symbol *symbol)
{
    return !symbol->size && symbol->type != SYMBOL_FUNCTION;
}

/* Where the output's own symbols or the map put the symbol, or NO_LOCATION. */
static uint64_t stated_location(const struct placer *placer, uint32_t row)
{
    const struct symbol *symbol = &placer->link->symbols.items[row];
    const struct name *name = name_of(&placer->names, placer->link, row);
    if (name)
        return name->output_symbol != NO_ROW && !name->is_doubtful &&
                       !is_marker(&placer->link->output_symbols.items[name->output_symbol])
                   ? name->location
                   : NO_LOCATION;
    if (symbol->section == NO_ROW || placer->sections[symbol->section].placement == NO_ROW)
        return NO_LOCATION;
    const struct claim *claim = placer_claim(placer, placer->sections[symbol->section].placement);
    const bool is_stated = claim->certainty >= CERTAINTY_FIRM && claim->evidence <= EVIDENCE_SYMBOL;
    return is_stated && placer_section(placer, symbol->section)->group == NO_ROW && !claim->deletion_count
               ? placer_location_in(placer, symbol->section, symbol->value)
               : NO_LOCATION;
}

/* Judged by the output's symbols that start at the location or, failing that, nearest before it. */
static bool is_in_other_symbol(const struct placer *placer, const struct layout *layout, uint64_t location,
                               const char *name)
{
    const struct keyed_row *symbols = layout->symbols.items;
    const uint32_t end = first_key_from(symbols, layout->symbols.count, location + 1);
    bool is_inside = false;
    for (uint32_t at = end; at && symbols[at - 1].key == symbols[end - 1].key; at--) {
        const struct symbol *symbol = &placer->link->output_symbols.items[symbols[at - 1].row];
        const uint64_t inward = location - symbols[at - 1].key;
        if (!inward && names_are_akin(symbol->name, name))
            return false;
        is_inside |= format_traits_of(placer->link)->symbols_lack_sizes ? !inward : inward < symbol->size;
    }
    return is_inside;
}

/* A linker may lead a branch through a thunk, or past a function that only jumps. It never leads one into
 * another function or variable. */
static bool is_retargeted(const struct placer *placer, const struct layout *layout,
                          struct resolution resolution)
{
    const struct symbol *symbol = &placer->link->symbols.items[resolution.symbol];
    const uint64_t stated = resolution.location ? stated_location(placer, resolution.symbol) : NO_LOCATION;
    if (!resolution.location || resolution.piece_offset ||
        (stated &&
         image_address(&placer->image, stated) == image_address(&placer->image, resolution.location)) ||
        (symbol->section != NO_ROW && placer->sections[symbol->section].role != ROLE_COPY))
        return false;
    const struct image *image = &placer->image;
    const bool is_code =
        placer->link->output_sections.items[location_output(resolution.location)].flags & FLAG_CODE;
    const uint64_t location = resolution.location & ~(uint64_t)(is_code && placer->arch->has_thumb_bit);
    if (!stated) { /* what it refers to now is not in the output at all */
        const struct name *name = name_of(&placer->names, placer->link, resolution.symbol);
        /* A call of a weak name that stayed undefined may go to the next instruction, in the next function.
         */
        if (!name || symbol->binding == BINDING_WEAK || name->output_symbol != NO_ROW ||
            !placer->lists_all_globals || traits_of(placer->link)->drops_folded_symbols ||
            name->first_definition == NO_ROW ||
            is_marker(&placer->link->symbols.items[name->first_definition]))
            return false;
    } else if (is_code && (leads_to(image, location, stated) || leads_to(image, stated, location))) {
        return false;
    }
    const bool may_be_thunk = is_code && placer->arch->read_thunk && image_jump_from(image, location) &&
                              number_table_find(&placer->place_at, location) == NO_ROW;
    return !may_be_thunk && ((stated && !is_code && symbol->type == SYMBOL_VARIABLE) ||
                             is_in_other_symbol(placer, layout, location, symbol->name));
}

void stale_doubt_retargeted(struct placer *placer, const struct layout *layout)
{
    if (placer->link->output.rewritten)
        return;
    row_list stale = {0};
    vector_each (claim, &placer->claims) {
        if (!placer->sections[claim->section].is_mismatched ||
            placer->sections[claim->section].placement != (uint32_t)(claim - placer->claims.items))
            continue;
        bool differs = claim->calls_other_import;
        for (uint32_t at = claim->first_resolution;
             at < claim->first_resolution + claim->resolution_count && !differs; at++)
            differs = is_retargeted(placer, layout, placer->resolutions.items[at]);
        if (differs)
            vector_push(&stale, claim->section);
    }
    vector_each (row, &stale) {
        claims_doubt(placer, *row);
        each_claim_of (claim, placer, *row)
            placer_claim(placer, claim)->state = CLAIM_MISMATCHED;
    }
    vector_free(&stale);
}

/* Its symbol is in the output, no other input's section is there, and its own bytes are not. */
bool section_is_stale(const struct placer *placer, uint32_t row)
{
    const struct link *link = placer->link;
    if (!placer->sections[row].is_mismatched || !placer_is_sought(placer, row) || !placer->arch->rules ||
        link->output.rewritten || output_lacks_bytes(&link->output) ||
        placer_section(placer, row)->size > LOCATION_OFFSET_MASK)
        return false;
    each_claim_of (claim, placer, row)
        if ((placer_claim(placer, claim)->state != CLAIM_MISMATCHED ||
             placer_claim(placer, claim)->is_edited) &&
            placer_claim(placer, claim)->certainty >= CERTAINTY_RIVAL)
            return false;
    each_defined_symbol (symbol, link, placer_section(placer, row)) {
        const struct name *name = name_of(&placer->names, link, symbol);
        if (!name || !symbol_is_strong(link, &link->symbols.items[symbol]))
            continue;
        each_definition (other, &placer->names, name)
            if (count_living_claims(placer, link->symbols.items[other].section, CERTAINTY_LOOSE) &&
                symbol_is_strong(link, &link->symbols.items[other]))
                return false;
    }
    return true;
}
