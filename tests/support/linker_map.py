"""What a linker says that it did: its map, and what it prints of garbage collection and of folding."""

import collections
import re

Row = collections.namedtuple("Row", "file name output address size")

GNU_ROW = re.compile(r"^( ?)([^\s*]\S*)\s+0x([0-9a-f]+) +0x([0-9a-f]+)(?: (.*))?$", re.M)
LLD_ROW = re.compile(r"^ *([0-9a-f]+) +[0-9a-f]+ +([0-9a-f]+) +\d+ ( {8})?(\S.*)$", re.M)
MOLD_ROW = re.compile(r"^ *(0|0x[0-9a-f]+) +(\d+) +\d+ ( {8})?(\S.*)$", re.M)
GOLD_FOLD = re.compile(r"ICF folding section '(.*)' in file '(.*)' into '(.*)' in file '(.*)'")
NO_ADDRESS = 2**64 - 1


class LinkerMap:
    """`rows` are the input sections that were kept and `removed` those known to be gone, as (file, name). `folded`
    leads from such a pair to its twin. `extracted` has the archive members of the link, as "lib.a(m.o)"."""

    def __init__(self, text, log):
        self.rows, self.removed, self.folded, self.extracted = [], [], {}, set()
        self.is_mold = text.split(None, 2)[:2] == ["VMA", "Size"]
        if text.split(None, 1)[0] == "VMA":
            self.read_columns(text)
        else:
            self.read_gnu(text)
        self.read_log(log)

    def read_gnu(self, text):
        head, body = re.split(r"^(?:Linker script and memory map|Memory map)$", text, flags=re.M)
        self.extracted = set(re.findall(r"^(\S+\([^()\s]+\))", head, re.M))
        self.removed = [(row[5], row[2]) for row in GNU_ROW.finditer(head) if row[1]]
        output = None
        for row in GNU_ROW.finditer(body):
            address = int(row[3], 16)
            if not row[1]:
                output = row[2]
            elif row[5]:
                # gold prints no address for code that has a stub table.
                self.rows.append(Row(row[5], row[2], output, None if address == NO_ADDRESS else address, int(row[4], 16)))

    def read_columns(self, text):
        output = None
        for address, size, indent, label in (MOLD_ROW if self.is_mold else LLD_ROW).findall(text):
            if not indent:
                output = label
            elif label.endswith(")") and ":(" in label and not label.startswith("<internal>"):
                file, name = label[:-1].rsplit(":(", 1)
                self.rows.append(Row(file, name, output, int(address, 16), int(size, 10 if self.is_mold else 16)))

    def read_log(self, log):
        twin = None
        for verb, *section in re.findall(r"(selected|removing identical|removing unused) section (.*):\((.*)\)$", log, re.M):
            if verb == "selected":
                twin = tuple(section)
            elif verb == "removing identical":
                self.folded[tuple(section)] = twin
            else:
                self.removed.append(tuple(section))
        for name, file, twin_name, twin_file in GOLD_FOLD.findall(log):
            self.folded[file, name] = (twin_file, twin_name)
        named = [row.file for row in self.rows] + [file for file, _ in (*self.removed, *self.folded)]
        self.extracted |= {file for file in named if file.endswith(")")}
