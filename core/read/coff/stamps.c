/* What tells one link of the same inputs from the next, and lies among loaded bytes: times, and the GUID that
 * pairs the file with its PDB. The model has zeros there, so that neither a diff nor a record's digest sees
 * them. */
#include <inttypes.h>

#include "core/read/coff/image.h"

enum {
    AT_TIME = 4, /* of an entry of the debug directory, and of the table of exports */
    AT_TYPE = 12,
    AT_RECORD = 20,
    AT_FILE_OFFSET = 24, /* which stripping changes */
    DEBUG_CODEVIEW = 2,
    GUID_SIZE = 16,
    AGE_SIZE = 4
};

/* A section is copied the first time. */
static void blank(struct link *link, uint64_t address, uint64_t size)
{
    if (!address || !bytes_at(image_bytes_at(link, address), 0, size))
        return;
    struct output_section *section = &link->output_sections.items[image_section_at(link, address)];
    if ((uintptr_t)section->data - (uintptr_t)link->output.data < link->output.file_size)
        section->data = memcpy(arena_allocate(&link->arena, (size_t)section->size, 1), section->data,
                               (size_t)section->size);
    memset((uint8_t *)section->data + (link->output.image_base + address - section->address), 0,
           (size_t)size);
}

void image_take_stamps(struct link *link, const struct coff_file *file)
{
    const struct image_table exports = image_directory(file, DIRECTORY_EXPORTS);
    const struct image_table directory = image_directory(file, DIRECTORY_DEBUG);
    const struct bytes entries = bytes_slice(image_bytes_at(link, directory.address), 0, directory.size);
    if (exports.size)
        blank(link, (uint64_t)exports.address + AT_TIME, 4);
    for (uint64_t at = 0; at < entries.size; at += DEBUG_ENTRY_SIZE) {
        const uint64_t address = word_at(entries, at + AT_RECORD);
        const uint8_t *record = bytes_at(image_bytes_at(link, address), 0, 4 + GUID_SIZE);
        if (word_at(entries, at + AT_TYPE) == DEBUG_CODEVIEW && record && memcmp(record, "RSDS", 4) == 0 &&
            !link->output.build_id) {
            link->output.build_id =
                arena_format(&link->arena, "%016" PRIx64 "%016" PRIx64, load_unsigned(record + 4, 8, true),
                             load_unsigned(record + 12, 8, true));
            blank(link, address + 4, GUID_SIZE + AGE_SIZE);
        }
        blank(link, directory.address + at + AT_TIME, 4);
        blank(link, directory.address + at + AT_FILE_OFFSET, 4);
    }
}
