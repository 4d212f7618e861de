"""Holds `secmap map --json` against what the linker says of the same link."""

import collections
import functools
import os
import re

import elf
from lab import need
from linker_map import LinkerMap

# No linker copies these as they are, whatever its map says.
REWRITTEN = re.compile(
    r"\.eh_frame|\.ARM\.exidx.*|\.note\.gnu\.property|\.\w+\.attributes|\.gnu\.warning.*|\.stab(str)?"
    r"|\.xtensa\.info|\.xt\.(prop|lit|insn).*|\.reginfo|\.MIPS\.abiflags"
)
COMMON = ("COMMON", ".common", ".tls_common")
CROSS_BINUTILS = ("s390x-linux-gnu", "powerpc64-linux-gnu", "avr")


def link(lab, arguments, linker="bfd", cc="gcc", output="app"):
    """Links, and returns the truth about it."""
    talk = "-Wl,--print-gc-sections" + (",--print-icf-sections" if "--icf" in arguments else "")
    return Truth(lab, output, lab.link(f"{arguments} {talk} 2>&1", linker, output, cc))


class Truth:
    """An origin is (real path, member or None, section name), and a spot is (output section, offset)."""

    def __init__(self, lab, output, log=""):
        self.lab, self.output = lab, output
        (lab.folder / f"{output}.stripped").unlink(missing_ok=True)
        self.real_path = functools.lru_cache(None)(lambda file: os.path.realpath(lab.folder / file))
        self.members = functools.lru_cache(None)(lambda path: elf.members(lab.read(path)))
        self.sections = functools.lru_cache(None)(self.read_sections)
        self.map = LinkerMap(lab.read(f"{output}.map").decode(), log)
        self.used = {self.input(label) for label in (*self.inputs(), *self.map.extracted, *(row.file for row in self.map.rows))}
        self.removed = {self.origin(*pair) for pair in self.map.removed}
        self.folded = {self.origin(*pair): self.origin(*twin) for pair, twin in self.map.folded.items()}
        self.log = log
        self.starts = {section.name: section.address for section in elf.sections(lab.read(output))}
        self.kept = collections.defaultdict(dict)
        for row in self.map.rows:
            origin = self.origin(row.file, row.name)
            if row.size and row.output in self.starts and self.copied(origin):
                offset = None if row.address is None else row.address - self.starts[row.output]
                self.kept[origin][row.output, offset] = row.size

    def input(self, label):
        file, member = re.fullmatch(r"(.*?)(?:\((.*)\))?", label).groups()
        return self.real_path(file), member

    def origin(self, label, name):
        return (*self.input(label), name)

    def origin_of(self, row):
        return self.real_path(row["file"]), row["member"], row["name"]

    def read(self, path, member):
        return bytes(self.members(path)[member]) if member else self.lab.read(path)

    def read_sections(self, path, member):
        """By name. Those that have relocations lose the merge flag, since linkers copy them."""
        by_name = collections.defaultdict(list)
        if os.path.exists(path):
            sections = elf.sections(self.read(path, member))
            relocated = {section.info for section in sections if section.type in elf.RELOCATION_TYPES}
            for section in sections:
                is_plain = section.index in relocated or not section.entsize
                by_name[section.name].append(section._replace(flags=section.flags & ~(elf.SHF_MERGE * is_plain)))
        return by_name

    def copied(self, origin):
        """The sections of this origin that a linker would copy whole. GNU ld credits its own to some input."""
        sections = [] if REWRITTEN.fullmatch(origin[2]) else self.sections(*origin[:2]).get(origin[2], [])
        sections = [section for section in sections if section.type not in elf.RELOCATION_TYPES]
        return [section for section in sections if section.size and not section.flags & elf.SHF_MERGE]

    def inputs(self):
        """Every object and archive that the linker opened, in its order."""
        words = self.lab.read(f"{self.output}.d").decode().split("\n\n")[0].split()
        paths = (word for word in words if word.endswith((".o", ".a", ".rlib")))
        return list({self.real_path(path): path for path in paths}.values())

    def strip(self):
        """GNU strip knows only its own machine, and LLVM's refuses some static programs from GNU ld."""
        stripped = f"{self.output}.stripped"
        if not (self.lab.folder / stripped).exists():
            need("llvm-strip-22")
            tools = ("strip", "llvm-strip-22 --strip-all-gnu", *(f"{target}-strip" for target in CROSS_BINUTILS))
            self.lab.sh(" || ".join(f"{tool} {self.output} -o {stripped}" for tool in tools))
        return stripped

    def judge(self, inputs=None, stripped=False, options=()):
        """Runs secmap, which sees no map unless the options name one."""
        inputs = self.inputs() if inputs is None else inputs
        program = self.strip() if stripped else self.output
        return Verdict(self, program, inputs, self.lab.json("map", program, *inputs, *options))

    def hold(self, inputs=None, stripped=False, options=(), floor=100):
        """No claim is wrong, and `floor` percent of the copied sections are placed."""
        verdict = self.judge(inputs, stripped, options)
        assert not verdict.wrong, "\n".join(verdict.wrong)
        assert verdict.right and verdict.recall() >= floor, "\n".join([f"{len(verdict.right)} placed, but:", *verdict.missed])
        return verdict


class Verdict:
    """`wrong` and `missed` are lists of sentences, and `right` is a set of (origin, spot)."""

    def __init__(self, truth, program, inputs, report):
        self.truth, self.report, self.wrong, self.right = truth, report, [], set()
        self.outputs = elf.sections(truth.lab.read(program))
        self.names = {section.name for section in self.outputs}
        self.given = {truth.real_path(path) for path in inputs}
        self.gone = collections.Counter()
        for row in report["input_sections"]:
            fault = row["size"] and self.fault(row, truth.origin_of(row))
            if fault:
                self.wrong.append(f"{describe(truth.origin_of(row))} is {claim(row)}, but {fault}")
        self.judge_usage()
        self.judge_bytes()
        self.missed = self.find_missed()

    def recall(self):
        return 100 * len(self.right) / (len(self.right) + len(self.missed))

    def rows(self, name, file=None):
        """The rows of the sections of that name, in one object or member or in all."""
        rows = self.report["input_sections"]
        return [row for row in rows if row["name"] == name and file in (None, row["member"] or row["file"])]

    def fates(self, name):
        """By object or member: the fate, and after it the reason if there is one."""
        return {row["member"] or row["file"]: " ".join(filter(None, (row["fate"], row["reason"]))) for row in self.rows(name)}

    def spots(self, origin):
        return {spot: size for spot, size in self.truth.kept.get(origin, {}).items() if spot[0] in self.names}

    def fault(self, row, origin):
        if row["name"] in COMMON or REWRITTEN.fullmatch(row["name"]) or (row["name"] == ".opd" and self.truth.map.is_mold):
            return None
        (section,) = (found for found in self.truth.sections(*origin[:2])[row["name"]] if found.index == row["index"])
        if row["size"] != section.size:
            return f"its size is {section.size}, not {row['size']}"
        if section.type in elf.RELOCATION_TYPES:
            return row["fate"] != "discarded" and "it holds relocations"
        if row["reason"] == "comdat" and not section.flags & elf.SHF_GROUP and ".linkonce." not in section.name:
            return "it is in no group"
        if section.flags & elf.SHF_MERGE:
            return self.merge_fault(row, origin, section)
        if row["fate"] == "placed":
            return self.placed_fault(row, origin)
        if row["fate"] == "unknown":
            outputs = {output for output, _ in self.spots(origin)}
            return row["output"] and outputs and row["output"] not in outputs and f"it went to {outputs}"
        return self.gone_fault(row, origin)

    def placed_fault(self, row, origin):
        spots, spot = self.spots(origin), (row["output"], row["offset"])
        if spot not in spots and (row["output"], None) in spots:
            spot = (row["output"], None)
        if spot not in spots:
            return f"it is at {list(spots)}" if spots else "the linker did not copy it"
        if (origin, spot) in self.right:
            return "a namesake is said to be there too"
        # GNU ld and gold count a section's stubs with it.
        if spots[spot] != row["size"] - row.get("shrunk_by", 0) and spot[1] is not None:
            return f"it takes {spots[spot]} bytes"
        self.right.add((origin, spot))
        return None

    def gone_fault(self, row, origin):
        self.gone[origin] += 1
        if self.gone[origin] > len(self.truth.copied(origin)) - len(self.spots(origin)):
            return f"it is at {list(self.spots(origin))}"
        twin = self.truth.folded.get(origin)
        if row["fate"] == "folded":
            if not twin:
                return "the linker did not fold it"
            is_alone = len(self.truth.copied(origin)) == 1
            return is_alone and (row["output"], row["offset"]) not in self.spots(twin) and f"its twin is {describe(twin)}"
        if row["fate"] != "discarded":
            return "it is an ordinary section"
        return twin and len(self.truth.copied(origin)) == 1 and f"it was folded into {describe(twin)}"

    def merge_fault(self, row, origin, section):
        """mold does not say which of these it removed, nor lld which lost with their group."""
        if self.truth.map.is_mold or section.flags & elf.SHF_GROUP or len(self.truth.sections(*origin[:2])[origin[2]]) > 1:
            return None
        if origin in self.truth.removed:
            return row["fate"] in ("merged", "placed") and "the linker removed it"
        return row["fate"] == "discarded" and row["reason"] != "stripped" and "the linker merged it"

    def judge_usage(self):
        for row in self.report["inputs"]:
            key = (self.truth.real_path(row["file"]), row["member"])
            if row["kind"] == "elf" and row["used"] not in (None, key in self.truth.used):
                self.wrong.append(f"{describe(key)} has used: {row['used']}")

    def judge_bytes(self):
        rows = self.report["output_sections"]
        if [(row["name"], row["size"]) for row in rows] != [(section.name, section.size) for section in self.outputs]:
            self.wrong.append("the output sections differ from the file's")
        placed, copied = collections.Counter(), collections.Counter()
        for row in self.report["input_sections"]:
            if row["fate"] == "placed":
                placed[row["output"]] += row["size"] - row.get("shrunk_by", 0)
        for spots in self.truth.kept.values():
            for (output, offset), size in spots.items():
                copied[output] += size if offset is not None else 0
        for row in rows:
            name, parts = row["name"], row["bytes"]
            if sum(parts.values()) != row["size"] or parts["inputs"] < placed[name]:
                self.wrong.append(f"the {row['size']} bytes of {name} are {parts}, with {placed[name]} placed")
            if parts["inputs"] + parts["unknown"] < copied[name]:
                self.wrong.append(f"the bytes of {name} are {parts}, but {copied[name]} came from inputs")

    def find_missed(self):
        said = {self.truth.origin_of(row): claim(row) for row in self.report["input_sections"]}
        return [
            f"{describe(origin)} at {spot} is {said.get(origin, 'not listed')}"
            for origin in self.truth.kept
            for spot in self.spots(origin)
            if origin[0] in self.given and (origin, spot) not in self.right
        ]


def describe(origin):
    return ":".join(filter(None, (os.path.basename(origin[0]), *origin[1:])))


def claim(row):
    return " ".join(str(row[key]) for key in ("fate", "reason", "output", "offset", "evidence") if row[key] is not None)
