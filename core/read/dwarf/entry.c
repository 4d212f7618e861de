#include "core/read/dwarf/entry.h"

enum {
    LONGEST_CHAIN = 16 /* a clone, the function, its declaration: real ones have four entries at most */
};

struct gathering {
    struct declaration *declaration;
    Dwarf_Attribute next;
    bool has_next, has_line;
};

static bool take_string(Dwarf_Attribute *attribute, const char **text)
{
    return *text || (*text = dwarf_formstring(attribute));
}

/* An entry leaves out what it has in common with the one that it refines, so the first of each counts. */
static bool take(struct gathering *gathering, Dwarf_Attribute *attribute)
{
    struct declaration *declaration = gathering->declaration;
    switch (dwarf_whatattr(attribute)) {
    case DW_AT_name:
        return take_string(attribute, &declaration->name);
    case DW_AT_linkage_name:
    case DW_AT_MIPS_linkage_name:
        return take_string(attribute, &declaration->linker_name);
    case DW_AT_decl_file:
        if (declaration->file_unit)
            return true;
        declaration->file_unit = attribute->cu;
        return dwarf_formudata(attribute, &declaration->file) == 0;
    case DW_AT_decl_line:
        if (gathering->has_line)
            return true;
        gathering->has_line = true;
        return dwarf_formudata(attribute, &declaration->line) == 0;
    case DW_AT_abstract_origin:
    case DW_AT_specification:
        gathering->next = *attribute;
        gathering->has_next = true;
        return true;
    default:
        return true;
    }
}

static int take_attribute(Dwarf_Attribute *attribute, void *gathering)
{
    return take(gathering, attribute) ? DWARF_CB_OK : DWARF_CB_ABORT;
}

bool entry_declaration(Dwarf_Die entry, struct declaration *declaration)
{
    *declaration = (struct declaration){0};
    struct gathering gathering = {.declaration = declaration};
    for (unsigned step = 0; step < LONGEST_CHAIN; step++) {
        gathering.has_next = false;
        if (dwarf_getattrs(&entry, take_attribute, &gathering, 0) != 1)
            return false;
        if (!gathering.has_next)
            return true;
        if (!dwarf_formref_die(&gathering.next, &entry))
            return false;
    }
    return false;
}

/* The first operation, if it gives a number that the linker filled in. */
static bool read_address(struct cursor *code, struct cursor addresses, unsigned address_size,
                         uint64_t *address)
{
    switch (cursor_unsigned(code, 1)) {
    case DW_OP_addr:
        *address = cursor_unsigned(code, address_size);
        return true;
    case DW_OP_const4u:
        *address = cursor_unsigned(code, 4);
        return true;
    case DW_OP_const8u:
        *address = cursor_unsigned(code, 8);
        return true;
    case DW_OP_addrx:
    case DW_OP_constx:
    case DW_OP_GNU_addr_index:
    case DW_OP_GNU_const_index:
        addresses.at = smaller_of(cursor_uleb128(code), UINT32_MAX) * address_size;
        *address = cursor_unsigned(&addresses, address_size);
        return !addresses.failed;
    default:
        return false;
    }
}

/* dwarf_getlocation() would keep the decoded expression of every local variable until the end. */
bool entry_location(Dwarf_Die *entry, struct cursor addresses, unsigned address_size,
                    struct location *location)
{
    Dwarf_Attribute attribute;
    Dwarf_Block block;
    *location = (struct location){0};
    if (!dwarf_attr(entry, DW_AT_location, &attribute) || dwarf_formblock(&attribute, &block) != 0)
        return false;
    struct cursor code = {.bytes = {block.data, block.length}, .big_endian = addresses.big_endian};
    if (!read_address(&code, addresses, address_size, &location->address) || code.failed)
        return false;
    if (code.at == block.length)
        return true;
    switch (cursor_unsigned(&code, 1)) {
    case DW_OP_form_tls_address:
    case DW_OP_GNU_push_tls_address:
        location->is_tls = true;
        return true;
    case DW_OP_plus_uconst:
        location->offset = cursor_uleb128(&code);
        return code.at == block.length;
    case DW_OP_piece:
        location->size = cursor_uleb128(&code);
        return location->size;
    case DW_OP_deref_size: /* clang keeps a variable of two values in one byte */
        location->size = cursor_unsigned(&code, 1);
        return location->size;
    default:
        return false;
    }
}

uint64_t entry_size(Dwarf_Die *entry)
{
    Dwarf_Attribute attribute;
    Dwarf_Die type;
    Dwarf_Word size = 0;
    return dwarf_formref_die(dwarf_attr_integrate(entry, DW_AT_type, &attribute), &type) &&
                   dwarf_aggregate_size(&type, &size) == 0
               ? size
               : 0;
}
