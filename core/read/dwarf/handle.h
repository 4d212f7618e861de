/* Sections, opened with libdw. One thread at a time may use a handle, and many may share the sections. */
#ifndef SECMAP_READ_DWARF_HANDLE_H
#define SECMAP_READ_DWARF_HANDLE_H

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "core/read/debug_sections.h"

struct handle {
    Dwarf *dwarf; /* null if libdw refused the sections */
    struct elf_frame *frame;
    struct debug_sections sections;
};

struct handle handle_open(const struct debug_sections *sections);
/* A zeroed handle may be closed too. */
void handle_close(struct handle *handle);

/* Null if the entry lacks the attribute, or if it cannot be read. */
const char *entry_string(Dwarf_Die *entry, unsigned attribute);
/* What lies from the offset that the attribute holds to the end of the section; nothing without it. */
struct bytes entry_contribution(Dwarf_Die *entry, unsigned attribute, struct bytes section);

#endif
