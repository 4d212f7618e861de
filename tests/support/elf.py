"""Section headers of ELF files and of archive members, read without secmap's help."""

import collections
import struct

SHT_NOBITS = 8
SHF_ALLOC, SHF_MERGE, SHF_GROUP, SHF_COMPRESSED = 0x2, 0x10, 0x200, 0x800
RELOCATION_TYPES = (4, 9, 0x40000014)

Section = collections.namedtuple("Section", "index name type flags address offset size info entsize")


def sections(content):
    """Every section but the null one. Sizes are those after decompression."""
    order = "<" if content[5] == 1 else ">"
    word, header, sized = ("Q", "IIQQQQIIQQ", "8xQ") if content[4] == 2 else ("I", "10I", "4xI")
    table, entry_size, count, names = struct.unpack_from(f"{order}24x{word * 3}10xHHH", content)[2:]
    headers = [struct.unpack_from(order + header, content, table + index * entry_size) for index in range(count)]
    found = []
    for index, (name, kind, flags, address, offset, size, _, info, _, entsize) in enumerate(headers[1:], 1):
        start = headers[names][4] + name
        if flags & SHF_COMPRESSED:
            (size,) = struct.unpack_from(order + sized, content, offset)
        name = content[start : content.index(0, start)].decode()
        found.append(Section(index, name, kind, flags, address, offset, size, info, entsize))
    return found


def members(content):
    """The contents of a GNU archive's members, by name."""
    found, at = {}, len("!<arch>\n")
    while at < len(content):
        name, size = content[at : at + 16].decode().rstrip(), int(content[at + 48 : at + 58])
        if name[1:].isdigit():
            name = bytes(found["/"][int(name[1:]) :]).split(b"\n", 1)[0].decode()
        found[name[:-1]] = memoryview(content)[at + 60 : at + 60 + size]
        at += 60 + size + size % 2
    return found
