/* The first pass takes the map and the symbols at their word. Inputs are read and verified in parallel, and a
 * section that alone fits where its name is gets the place at once, with no layout, order or contest. */
#include "core/base/parallel.h"
#include "core/place/evidence/evidence.h"
#include "core/place/image/unwind_table.h"
#include "core/place/solve/solver.h"

struct first_pass {
    struct placer *placer;
    struct layout *layout;
    struct local_matches *locals;
    unwind_reference_list *unwind_references;
};

static void follow_global_symbols(void *context)
{
    struct placer *placer = ((struct first_pass *)context)->placer;
    propose_by_map(placer);
    propose_by_global_symbols(placer);
    claims_check(placer);
}

static void match_local_symbols(void *context)
{
    const struct first_pass *pass = context;
    local_symbols_match(pass->placer, pass->locals);
    layout_index_symbols(pass->layout, pass->placer);
}

static void follow_lesser_symbols(void *context)
{
    const struct first_pass *pass = context;
    propose_by_local_symbols(pass->placer, pass->locals);
    propose_by_entry_points(pass->placer);
    propose_by_relocations(pass->placer);
}

static void read_unwind_tables(void *context)
{
    const struct first_pass *pass = context;
    if (!pass->placer->follows_relocations)
        return;
    unwind_table_read(pass->placer);
    gather_unwind_references(pass->placer, pass->unwind_references);
}

static bool symbols_miss_most_code(const struct placer *placer)
{
    uint64_t code = 0;
    uint64_t named = 0;
    if (format_traits_of(placer->link)->symbols_lack_sizes) {
        uint32_t located = 0;
        vector_each (claim, &placer->claims)
            located += claim->evidence <= EVIDENCE_SYMBOL && claim->state == CLAIM_SOUND;
        return !placer->link->output.has_symbol_table || located < placer->unwind_entries.count / 4;
    }
    vector_each (section, &placer->link->output_sections)
        code += section->flags & FLAG_CODE ? section->size : 0;
    vector_each (symbol, &placer->link->output_symbols)
        named += symbol->type == SYMBOL_FUNCTION && !symbol->exported ? symbol->size : 0;
    return !placer->link->output.has_symbol_table || placer->symbols_were_renamed || named < code / 4;
}

void place_by_names(struct placer *placer, struct layout *layout, unwind_reference_list *unwind_references)
{
    struct first_pass pass = {placer, layout, local_symbols_prepare(placer), unwind_references};
    parallel_both(placer->jobs, follow_global_symbols, match_local_symbols, &pass);
    parallel_both(placer->jobs, follow_lesser_symbols, read_unwind_tables, &pass);
    placer->is_stripped = symbols_miss_most_code(placer);
}
