/* A stripped file still gives the addresses of its entry point and of _init and _fini. A script or an option
 * may name other symbols for them, so the claims are loose. */
#include "core/place/claims.h"
#include "core/place/evidence.h"

static void propose_name_at(struct placer *placer, const char *text, uint64_t address)
{
    const struct name *name = names_find(&placer->names, text);
    if (!name || !address)
        return;
    const uint64_t spot = image_spot(&placer->image, address & ~(uint64_t)placer->arch->has_thumb_bit);
    each_definition (row, &placer->names, name) {
        const struct symbol *symbol = &placer->link->symbols.items[row];
        claims_propose(placer, (struct proposal){symbol->section, spot, symbol->value,
                                                 .evidence = EVIDENCE_SYMBOL, .certainty = CERTAINTY_LOOSE});
    }
}

void propose_by_entry_points(struct placer *placer)
{
    const struct output *file = &placer->link->output;
    propose_name_at(placer, "_start", file->entry);
    vector_each (section, &placer->link->output_sections) {
        struct cursor entries = {.bytes = output_bytes(section), .big_endian = file->big_endian};
        const unsigned width = file->is_64 ? 8 : 4;
        for (uint64_t tag;
             section->type == SHT_DYNAMIC && (tag = cursor_unsigned(&entries, width)) != DT_NULL;) {
            const uint64_t value = cursor_unsigned(&entries, width);
            if (tag == DT_INIT || tag == DT_FINI)
                propose_name_at(placer, tag == DT_INIT ? "_init" : "_fini", value);
        }
    }
}
