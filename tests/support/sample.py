"""A small program for the tests of unusual files, and its true layout as nm gives it."""

import struct

from lab import NM

EACH = "-ffunction-sections -fdata-sections"
MAIN = "int scale(int), shift(int);\nint main(int count, char **words) { return scale(count) + shift(count); }\n"
SCALE = """
__attribute__((section(".data.hot.factor"))) int factor = 1234567;
int scale(int n) { return n * factor; }
"""
SHIFT = "int offsets[3] = {11, 22, 33};\nint shift(int n) { return n + offsets[n]; }\n"
SPARE = "int spare_total = 77;\nint spare(int n) { return n ^ spare_total ^ 0x5a5a; }\n"
SECTIONS = {
    ".text.startup.main": "main",
    ".text.scale": "scale",
    ".data.hot.factor": "factor",
    ".text.shift": "shift",
    ".data.offsets": "offsets",
}
SOURCES = {"main": MAIN, "scale": SCALE, "shift": SHIFT, "spare": SPARE}
OBJECTS = ("main.o", "scale.o", "shift.o")


def compile_sample(lab, flags="", cc="gcc"):
    """Makes main.o, scale.o, shift.o, and spare.o, which nothing needs."""
    for name, source in SOURCES.items():
        lab.compile(f"{name}.c", source, f"{EACH} {flags}", cc)


def link_sample(lab, linker="bfd", flags="", link_flags=""):
    compile_sample(lab, flags)
    lab.link(f"{' '.join(OBJECTS)} {link_flags}", linker)


def addresses(lab, program="app"):
    rows = (line.split(None, 2) for line in lab.sh(f"{NM} --defined-only '{program}'").splitlines())
    return {name: int(address, 16) for address, _, name in rows}


def rows_named(report, name):
    return [row for row in report["input_sections"] if row["name"] == name]


def address_of(report, row):
    (output,) = (section for section in report["output_sections"] if section["name"] == row["output"])
    return int(output["address"], 16) + row["offset"]


def assert_placed(lab, report, sections=SECTIONS, program="app"):
    """Each section is placed once, at the address of the symbol that opens it."""
    truth = addresses(lab, program)
    for name, symbol in sections.items():
        placed = [address_of(report, row) for row in rows_named(report, name) if row["fate"] == "placed"]
        assert placed == [truth[symbol]], (name, rows_named(report, name))


def assert_nothing_wrong(lab, report, program):
    truth = addresses(lab, program)
    for name, symbol in SECTIONS.items():
        for row in rows_named(report, name):
            assert row["fate"] == "unknown" or (
                row["fate"] == "placed" and address_of(report, row) == truth[symbol]
            ), row


def usage(report):
    """Whether each input was used, by the name of its member or file."""
    return {(row["member"] or row["file"]).rsplit("/", 1)[-1]: row["used"] for row in report["inputs"]}


def assert_refused(lab, arguments, *phrases, **options):
    done = lab.run(*arguments, status=2, **options)
    assert done.stdout == ""
    for phrase in phrases:
        assert phrase in done.stderr, done.stderr


class Elf64:
    """Patches the headers of a little-endian ELF64 file."""

    FIELDS = {"name": (0, "<I"), "type": (4, "<I"), "offset": (24, "<Q"), "size": (32, "<Q"), "link": (40, "<I")}

    def __init__(self, content):
        self.bytes = bytearray(content)
        (self.table,) = struct.unpack_from("<Q", content, 0x28)
        self.count, self.names = struct.unpack_from("<HH", content, 0x3C)

    def get(self, index, field):
        offset, layout = self.FIELDS[field]
        return struct.unpack_from(layout, self.bytes, self.table + 64 * index + offset)[0]

    def put(self, index, field, value):
        offset, layout = self.FIELDS[field]
        struct.pack_into(layout, self.bytes, self.table + 64 * index + offset, value)

    def index(self, name):
        start = self.get(self.names, "offset")
        return next(
            i for i in range(self.count) if self.bytes.startswith(name.encode() + b"\0", start + self.get(i, "name"))
        )
