/* A global symbol of an input section is in the output, so the section is, or a rival definition. */
#include "core/base/parallel.h"
#include "core/place/evidence/evidence.h"
#include "core/place/order/usage.h"
#include "core/place/solve/claims.h"

enum {
    MAX_LOCATIONS_OF_SECTION = 4,
    MAX_NAMES_TRIED = 1 << 16,
    LONGEST_NAME_PREFIX = 64
};

/* Linkers give an ifunc, or a function of a shared library, the address of its PLT entry. */
static uint64_t located_at(const struct placer *placer, const struct name *name)
{
    if (name->output_symbol == NO_ROW || name->is_doubtful || name->is_copied)
        return NO_LOCATION;
    const struct symbol *found = &placer->link->output_symbols.items[name->output_symbol];
    return placer->image.sections[found->section].is_plt ? NO_LOCATION
                                                         : location_at(found->section, found->value);
}

static void locate_shard(void *context, uint32_t index, unsigned worker)
{
    (void)worker;
    const struct placer *placer = context;
    vector_each (name, &placer->names.shards[index].names) {
        name->location = located_at(placer, name);
        name->location_is_firm = name->location != NO_LOCATION;
    }
}

/* What is left of code that ends in a symbol which has become shorter; 0 for any other. */
static uint64_t size_by_symbol(const struct link *link, const struct input_section *section,
                               const struct symbol *symbol, const struct symbol *found)
{
    const bool shrank = (section->flags & FLAG_CODE) && symbol->value + symbol->size == section->size &&
                        found->size < symbol->size;
    return shrank && found->size && !format_traits_of(link)->symbols_lack_sizes ? symbol->value + found->size
                                                                                : 0;
}

/* A weak definition that is linked keeps a member with a strong one from being taken, and the name stays
 * weak. */
static bool is_passed_over(const struct placer *placer, const struct symbol *symbol, const struct name *name)
{
    const struct symbol *found = &placer->link->output_symbols.items[name->output_symbol];
    return symbol->binding == BINDING_GLOBAL && found->binding == BINDING_WEAK &&
           symbol->size != found->size && !name_has_one_definition(name) &&
           placer->link->inputs.items[placer_section(placer, symbol->section)->input].optional;
}

static bool may_be_the_definition(const struct placer *placer, const struct symbol *symbol,
                                  const struct name *name)
{
    const struct symbol *found = &placer->link->output_symbols.items[name->output_symbol];
    const struct input_section *section = placer_section(placer, symbol->section);
    if (symbol->binding == BINDING_WEAK && found->binding == BINDING_GLOBAL && section->group == NO_ROW &&
        !name_has_one_definition(name))
        return false;
    return symbol->size == found->size || format_traits_of(placer->link)->symbols_lack_sizes ||
           placer_may_shrink(placer, section) || size_by_symbol(placer->link, section, symbol, found);
}

static void add_proposal(proposal_list *proposals, uint32_t first, struct proposal proposal, bool may_shrink)
{
    for (uint32_t i = first; i < proposals->count; i++) {
        struct proposal *earlier = &proposals->items[i];
        if (may_shrink ? earlier->certainty == proposal.certainty
                       : earlier->location - earlier->offset == proposal.location - proposal.offset) {
            if (proposal.certainty > earlier->certainty || (may_shrink && proposal.offset < earlier->offset))
                *earlier = proposal;
            return;
        }
    }
    if (proposals->count - first < MAX_LOCATIONS_OF_SECTION)
        vector_push(proposals, proposal);
    else if (proposal.certainty == CERTAINTY_FIRM)
        proposals->items[proposals->count - 1] = proposal;
}

/* With --icf=safe_thunks the symbol is at a jump, and the function's bytes are its twin's. */
static uint64_t past_folding_jump(const struct placer *placer, const struct input_section *section,
                                  uint64_t location)
{
    const bool may_be_folded = traits_of(placer->link)->folds_to_jumps && placer->arch->read_thunk &&
                               (section->flags & FLAG_CODE) &&
                               !arch_read_jump(placer->arch, section_bytes(section), 0).size;
    const uint64_t twin = may_be_folded ? image_jump_from(&placer->image, location) : NO_LOCATION;
    return twin ? twin : location;
}

static void gather_section(const struct placer *placer, uint32_t row, proposal_list *proposals)
{
    const struct link *link = placer->link;
    const struct input_section *section = placer_section(placer, row);
    const bool may_shrink = placer_may_shrink(placer, section);
    const uint32_t first = proposals->count;
    bool changed_size = false;
    each_defined_symbol (index, link, section) {
        const struct symbol *symbol = &link->symbols.items[index];
        const struct name *name = name_of(&placer->names, link, index);
        if (!name || !name->location)
            continue;
        placer->sections[row].is_referenced |= placer->sections[row].role == ROLE_MERGE;
        if (is_passed_over(placer, symbol, name))
            continue;
        const bool is_own = is_sole_definition(placer, name, index);
        const bool is_strong = symbol_is_strong(link, symbol);
        placer->sections[row].is_mismatched |= is_strong;
        if (may_be_the_definition(placer, symbol, name))
            add_proposal(
                proposals, first,
                (struct proposal){
                    row, symbol->value ? name->location : past_folding_jump(placer, section, name->location),
                    symbol->value, EVIDENCE_SYMBOL, is_own ? CERTAINTY_FIRM : CERTAINTY_RIVAL,
                    may_shrink ? 0
                               : size_by_symbol(link, section, symbol,
                                                &link->output_symbols.items[name->output_symbol])},
                may_shrink);
        else
            changed_size |= is_strong && is_own && link->output_symbols.items[name->output_symbol].size;
    }
    if (changed_size)
        proposals->count = first;
    placer->sections[row].is_doubted = changed_size;
}

static void gather_input(const void *context, uint32_t index, struct section_buffer *buffer,
                         proposal_list *proposals)
{
    (void)buffer;
    const struct placer *placer = context;
    each_section_of (row, &placer->link->inputs.items[index])
        if (placer->sections[row].role == ROLE_COPY || placer->sections[row].role == ROLE_MERGE)
            gather_section(placer, row, proposals);
}

static bool shares_a_name(const struct placer *placer)
{
    for (unsigned shard = 0; shard < NAME_SHARDS; shard++)
        vector_each (name, &placer->names.shards[shard].names)
            if (name->output_symbol != NO_ROW &&
                !placer->link->output_symbols.items[name->output_symbol].exported)
                return true;
    return false;
}

/* Whether a name in the output is an input's, with something put before it. */
static bool has_prefixed_name(const struct placer *placer)
{
    unsigned tried = 0;
    vector_each (symbol, &placer->link->output_symbols) {
        if (symbol->exported || !symbol->size || !symbol->name_hash || tried++ > MAX_NAMES_TRIED)
            continue;
        for (size_t skipped = 1; skipped < LONGEST_NAME_PREFIX && symbol->name[skipped]; skipped++) {
            const struct name *name = names_find(&placer->names, symbol->name + skipped);
            if (name && name->first_definition != NO_ROW &&
                placer->link->symbols.items[name->first_definition].size == symbol->size)
                return true;
        }
    }
    return false;
}

void propose_by_global_symbols(struct placer *placer)
{
    placer->symbols_were_renamed = !shares_a_name(placer) && has_prefixed_name(placer);
    parallel_for(placer->jobs, NAME_SHARDS, locate_shard, placer);
    claims_gather(placer, placer->link->inputs.count, 1, gather_input, placer);
}
