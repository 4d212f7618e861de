#include "core/read/format.h"

#include "core/read/elf/reader.h"

static const struct format *const formats[BINARY_FORMATS] = {
    [BINARY_COFF] = &coff_format,
    [BINARY_ELF] = &elf_format,
    [BINARY_MACHO] = &macho_format,
};

void formats_start(void)
{
    elf_library_start();
}

const struct format *format_of_file(struct bytes file)
{
    const char *description = NULL;
    for (size_t i = 0; i < BINARY_FORMATS; i++) {
        if (formats[i])
            formats[i]->kind_of(file, &description);
        if (description)
            return formats[i];
    }
    return NULL;
}

const struct format *format_of_link(const struct link *link)
{
    return formats[link->format];
}
