/* A stripped file still gives the addresses of its entry point and of _init and _fini. A script or an option
 * may name other symbols for them, so the claims are loose. */
#include "core/place/evidence/evidence.h"
#include "core/place/solve/claims.h"

static void propose_name_at(struct placer *placer, const char *text, uint64_t address)
{
    const struct name *name = names_find(&placer->names, text);
    if (!name)
        return;
    const uint64_t location =
        image_location(&placer->image, address & ~(uint64_t)placer->arch->has_thumb_bit);
    each_definition (row, &placer->names, name) {
        const struct symbol *symbol = &placer->link->symbols.items[row];
        claims_propose(placer, (struct proposal){symbol->section, location, symbol->value,
                                                 .evidence = EVIDENCE_SYMBOL, .certainty = CERTAINTY_LOOSE});
    }
}

void propose_by_entry_points(struct placer *placer)
{
    const struct output *file = &placer->link->output;
    if (file->machine == MACHINE_AVR) /* which starts at its table of vectors, at 0 */
        propose_name_at(placer, "__vectors", file->entry);
    else if (file->entry)
        propose_name_at(placer, format_traits_of(placer->link)->prefixes_names ? "_main" : "_start",
                        file->entry);
    if (file->init)
        propose_name_at(placer, "_init", file->init);
    if (file->fini)
        propose_name_at(placer, "_fini", file->fini);
}
