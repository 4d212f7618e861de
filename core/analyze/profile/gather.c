#include "core/analyze/profile/gather.h"

#include "core/base/text.h"

uint32_t gather_datum(struct gathering *gathering, struct datum datum)
{
    const uint32_t row = gathering->audit->data.count;
    datum.entry = NO_ROW;
    vector_push(&gathering->audit->data, datum);
    if (datum.located && !datum.is_literal)
        *number_table_slot(&gathering->located, offset_key(datum.output, datum.offset)) = row;
    return row;
}

void gather_match(struct gathering *gathering, uint32_t row, uint32_t entry, const char *name)
{
    if (entry == NO_ROW)
        return;
    struct tally *tally = &gathering->tallies[entry];
    if (tally->definitions && tally->last_datum == row)
        return;
    tally->definitions++;
    tally->last_datum = row;
    vector_push(&gathering->matches, (struct match){entry, row});

    const struct profile_entry *said = &gathering->profile->entries.items[entry];
    struct datum *datum = &gathering->audit->data.items[row];
    datum->samples = saturating_sum(datum->samples, said->samples);
    if (datum->entry == NO_ROW || entry_heat(said) > datum->heat) {
        datum->entry = entry;
        datum->heat = entry_heat(said);
        datum->name = name;
    }
}

bool symbol_is_variable(const struct symbol *symbol)
{
    /* ThinLTO gives a string literal that another module uses a global name, .str.llvm.N. */
    return (symbol->type == SYMBOL_VARIABLE || symbol->type == SYMBOL_TLS || symbol->type == SYMBOL_COMMON) &&
           symbol->section != NO_ROW && symbol_is_named(symbol) && !text_starts_with(symbol->name, ".str");
}

enum prefix datum_final_prefix(const struct link *link, const struct datum *datum)
{
    if (!link->has_output)
        return link->sections.items[datum->section].prefix;
    return datum->output == NO_ROW ? PREFIX_NONE : link->output_sections.items[datum->output].prefix;
}
