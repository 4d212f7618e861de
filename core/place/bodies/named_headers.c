#include "core/place/bodies/output_source.h"

#include <inttypes.h>

#include "core/base/text.h"
#include "core/model/identity.h"
#include "core/place/bodies/input_source.h"

/* An address without a symbol is only a number. */
static void name_address(struct link *link, const struct output_source *source, struct header *header)
{
    const uint64_t location =
        image_location(&source->image, header->address & ~(uint64_t)source->image.arch->has_thumb_bit);
    const struct part *part = source_part_at(&source->source, location);
    if (!part || !part->symbol || location == part->end)
        return;
    header->digest = hash_combine(part->key, location - part->start);
    header->value = location == part->start ? part->symbol->name
                                            : arena_format(&link->arena, "%s+%#" PRIx64, part->symbol->name,
                                                           location - part->start);
}

static void add_number(struct link *link, const char *name, uint64_t number)
{
    vector_push(&link->headers, (struct header){name, arena_format(&link->arena, "%#" PRIx64, number), 0, 0,
                                                hash_combine(1, number)});
}

static const char *array_word(const struct output_section *section)
{
    if (section->kind == SECTION_CONSTRUCTORS || text_equals(section->name, ".ctors"))
        return "constructors";
    if (section->kind == SECTION_DESTRUCTORS || text_equals(section->name, ".dtors"))
        return "destructors";
    return section->kind == SECTION_EARLY_CONSTRUCTORS ? "early constructors" : NULL;
}

static void add_section(struct link *link, const struct output_source *source, uint32_t row)
{
    const struct output_section *section = &link->output_sections.items[row];
    const unsigned size = link->output.is_64 ? 8 : 4;
    struct cursor words = {.bytes = source->image.sections[row].bytes, .big_endian = link->output.big_endian};
    while (array_word(section) && bytes_at(words.bytes, words.at, size)) {
        const uint64_t address = cursor_unsigned(&words, size);
        add_number(link, array_word(section), address);
        link->headers.items[link->headers.count - 1].address = address;
    }
    const char *value =
        arena_format(&link->arena, "%s at %#" PRIx64 ", type %#x, flags %#" PRIx64 ", aligned to %" PRIu64,
                     section->name, section->address, section->native_type,
                     section->flags & ~(uint64_t)FLAG_INFO_LINK, section->alignment);
    const uint64_t digest =
        hash_combine(name_identity(section->name), hash_string(value + strlen(section->name)));
    vector_push(&link->headers, (struct header){"sections", value, 0, 0, digest});
}

/* Their order in the tables goes by hashes of names. */
static void add_tables(struct link *link)
{
    uint64_t symbols = 0;
    uint64_t relocations = 0;
    vector_each (symbol, &link->output_symbols)
        if (symbol->exported && symbol->section != NO_ROW)
            symbols += hash_combine(name_identity(symbol->name), location_at(symbol->section, symbol->value));
    vector_each (relocation, &link->dynamic_relocations)
        relocations += hash_combine(relocation->type + 1,
                                    relocation->symbol == NO_ROW
                                        ? relocation->address
                                        : name_identity(link->output_symbols.items[relocation->symbol].name));
    add_number(link, "hash of the exports' addresses", symbols);
    add_number(link, "hash of the dynamic relocations", relocations);
}

void headers_of_output(struct link *link, const struct output_source *source)
{
    for (uint32_t row = 0; row < link->output_sections.count; row++)
        if (link->output_sections.items[row].flags & FLAG_LOADED)
            add_section(link, source, row);
    add_tables(link);
    vector_each (header, &link->headers)
        if (header->address)
            name_address(link, source, header);
}

void headers_of_inputs(struct link *link)
{
    uint64_t sections = 0;
    uint64_t symbols = 0;
    vector_each (section, &link->sections)
        if (section_has_bodies(link, section))
            sections += hash_combine(hash_combine(name_loose_identity(section->name, NULL),
                                                  (uint64_t)section->native_type << 32 | section->flags),
                                     section->alignment_log2);
    vector_each (symbol, &link->symbols)
        if (symbol->binding != BINDING_LOCAL)
            symbols += hash_combine(hash_combine(name_loose_identity(symbol->name, NULL),
                                                 (uint64_t)symbol->binding << 8 | symbol->visibility),
                                    symbol->value);
    add_number(link, "hash of the sections' flags and alignments", sections);
    add_number(link, "hash of the symbols' attributes", symbols);
}
