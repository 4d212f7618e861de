"""Links with ld64.lld, and holds `secmap map --json` against its map.

The map lists symbols. The objects are cut into atoms here, from the format's rules, so that each symbol names one.
"""

import collections
import re
import struct

import generated
from lab import need

ARCHES = ("arm64", "x86_64")
LITERALS = (2, 3, 4, 14)
RECORDS = {"__DATA,__cfstring": 32, "__DATA,__objc_classrefs": 8, "__DATA,__objc_selrefs": 8}
Atom = collections.namedtuple("Atom", "section ordinal size symbols")


def compiler(arch):
    return f"clang-22 --target={arch}-apple-macos13"


def command(arch):
    need("ld64.lld-22")
    return f"ld64.lld-22 -arch {arch} -platform_version macos 13 13 -undefined dynamic_lookup"


def sections_and_symbols(data):
    sections, symbols, at = [], [], 32
    for _ in range(struct.unpack_from("<I", data, 16)[0]):
        kind, size = struct.unpack_from("<II", data, at)
        if kind == 0x19:
            for start in range(at + 72, at + size, 80):
                name, segment, address, length, flags = struct.unpack_from("<16s16sQQ16xI", data, start)
                sections.append((b",".join((segment.rstrip(b"\0"), name.rstrip(b"\0"))).decode(), address, length, flags))
        elif kind == 2:
            table, count, names, length = struct.unpack_from("<4I", data, at + 8)
            text = bytes(data[names : names + length])
            for name, *rest in struct.iter_unpack("<IBBHQ", data[table : table + 16 * count]):
                symbols.append((text[name : text.index(b"\0", name)].decode(), *rest))
        at += size
    return sections, symbols


def atoms(data):
    """Those that the linker copies whole. `symbols` holds each one's offset."""
    sections, symbols = sections_and_symbols(data)
    is_cut = struct.unpack_from("<I", data, 24)[0] & 0x2000
    for number, (name, address, size, flags) in enumerate(sections, 1):
        if flags & 0x02000000 or flags & 0xFF in LITERALS or re.search("__eh_frame|__llvm_addrsig|__objc_imageinfo", name):
            continue
        own = [(value - address, text, detail) for text, kind, home, detail, value in symbols if kind & 0xEE == 0xE and home == number]
        starts = range(0, size, RECORDS[name]) if name in RECORDS else (at for at, _, detail in own if is_cut and not detail & 0x200)
        starts = sorted({0, *starts})
        for ordinal, (start, end) in enumerate(zip(starts, [*starts[1:], size])):
            yield Atom(name, ordinal, end - start, {text: at - start for at, text, _ in own if start <= at < end})
    commons = [(text, value) for text, kind, _, _, value in symbols if kind & 0xEF == 1 and value]
    yield from (Atom("COMMON", ordinal, size, {text: 0}) for ordinal, (text, size) in enumerate(commons))


def link(lab, arch, inputs, options="", output="app"):
    lab.sh(f"{command(arch)} {options} {' '.join(inputs)} -o {output} -map {output}.map")
    return Truth(lab, inputs, output, folds="--icf" in options)


class Truth:
    def __init__(self, lab, inputs, output, folds):
        self.lab, self.inputs, self.output, self.folds = lab, inputs, output, folds
        text = lab.read(f"{output}.map").decode(errors="replace")
        self.files = {int(number): label for number, label in re.findall(r"^\[ *(\d+)\] (.*)", text, re.M) if number != "0"}
        tables = re.findall(r"^(0x\w+)\t(0x\w+)\t\w+\t__(?:stubs|la_symbol_ptr)$", text, re.M)  # credited to the symbol's file
        self.listed, self.dead = collections.defaultdict(dict), set()
        for address, size, number, name in re.findall(r"^(0x\w+|<<dead>>)\t(0x\w+)\t\[ *(\d+)\] (.*)", text, re.M):
            if address == "<<dead>>":
                self.dead.add((self.files.get(int(number)), name))
            elif not any(int(address, 16) - int(start, 16) in range(int(length, 16)) for start, length in tables):
                self.listed[self.files.get(int(number))][name] = int(address, 16), int(size, 16)

    def objects(self):
        for path in self.inputs:
            data = self.lab.read(path)
            if data.startswith(b"!<arch>"):
                yield from ((f"{path}({name})", member) for name, member in bsd_members(data))
            else:
                yield path, data

    def fate(self, label, atom):
        """Its fate and address. None where the map cannot tell, as it leaves out a private label that was folded."""
        rows = [(self.listed[label][name], offset) for name, offset in atom.symbols.items() if name in self.listed[label]]
        if rows:
            (address, _), offset = rows[0]
            return "placed" if any(size for (_, size), _ in rows) else "folded", address - offset
        is_named = any(not name.startswith(("l", "L")) or (label, name) in self.dead for name in atom.symbols)
        return ("discarded", None) if is_named or (atom.symbols and not self.folds) else None

    def strip(self):
        need("llvm-strip-22")
        self.lab.sh(f"llvm-strip-22 {self.output} -o {self.output}.stripped")
        return f"{self.output}.stripped"

    def judge(self, stripped=False, options=(), inputs=None):
        """Runs secmap, which sees no map unless the options name one."""
        program = self.strip() if stripped else self.output
        return Verdict(self, self.lab.json("map", program, *(self.inputs if inputs is None else inputs), *options))

    def hold(self, floor=100, **how):
        verdict = self.judge(**how)
        assert not verdict.wrong, "\n".join(verdict.wrong)
        assert verdict.right and verdict.recall() >= floor, "\n".join([f"{verdict.right} placed, but:", *verdict.missed])
        return verdict


def bsd_members(data):
    at = 8
    while at < len(data):
        name, size = data[at : at + 16].decode().strip(), int(data[at + 48 : at + 58])
        assert name.startswith("#1/"), "llvm-ar gives every member of a Darwin archive a long name"
        body = data[at + 60 : at + 60 + size]
        name, body = body[: int(name[3:])].rstrip(b"\0").decode(), body[int(name[3:]) :]
        if not name.startswith("__.SYMDEF"):
            yield name, body
        at += 60 + size + size % 2


class Verdict:
    """`wrong` and `missed` are lists of sentences, and `right` counts the atoms that the map places too."""

    def __init__(self, truth, report):
        self.report, self.wrong, self.missed, self.right, self.rows = report, [], [], 0, {}
        self.starts = {section["name"]: int(section["address"], 16) for section in report["output_sections"]}
        by_section = collections.defaultdict(list)
        for row in sorted(report["input_sections"], key=lambda row: row["index"]):
            by_section[f"{row['file']}({row['member']})" if row["member"] else row["file"], row["name"]].append(row)
        self.wrong += [warning for warning in report["warnings"] if "rebuilt" in warning]
        for label, data in truth.objects():
            for atom in atoms(data):
                rows = by_section[label, atom.section]
                row = rows[atom.ordinal] if rows else {"fate": "discarded", "reason": "of an unused input", "size": atom.size}
                self.rows.update({(label, name): row for name in atom.symbols})
                if atom.size:
                    self.judge(f"{label}: {atom.section} {sorted(atom.symbols)}", atom, row, truth.fate(label, atom))

    def judge(self, what, atom, row, truth):
        address = self.starts[row["output"]] + row["offset"] if row["fate"] in ("placed", "folded") else None
        claim = f"{what} is {row['fate']} ({row['reason'] or hex(address or 0)})"
        if row["size"] != atom.size:
            self.wrong.append(f"{what} has {atom.size} bytes, not {row['size']}")
        elif not truth or (row["fate"], address) == truth:
            self.right += bool(truth) and truth[0] == "placed"
        elif row["fate"] == "unknown":
            self.missed += [claim] * (truth[0] == "placed")
        elif not (row["fate"] == "rebuilt" and atom.section == "__DATA,__mod_init_func"):
            self.wrong.append(f"{claim}, but the map has it {truth[0]} at {truth[1] and hex(truth[1])}")

    def recall(self):
        return 100 * self.right / (self.right + len(self.missed))


def build(lab, seed, arch):
    """One of the programs of generated.py, with its archive in Darwin's format."""
    need("llvm-ar-22")
    return generated.build(lab, seed, (compiler(arch),), "", macho=True)
