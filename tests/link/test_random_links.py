"""Small seeded links that are full of equal functions and variables, each held against its linker's map.

A seed picks the program, the linker, its options, and what is done to the output afterwards.
SECMAP_LINKS=FROM:TO tries other seeds."""

import os
import random

import pytest
from lab import LINKER_PROGRAMS, LINKERS, Lab, need
from linker_map import LinkerMap
from prefixed import sections

SEEDS = range(*map(int, os.environ.get("SECMAP_LINKS", "0:240").split(":")))
BATCH = 20
LEAST_PLACED = 0.8
EDITS = ("", "strip", "strip", "strip -x", "strip -K _start", "objcopy -w -N 'data*'", "objcopy --prefix-symbols=x", "forget")
SORTING_SCRIPT = """SECTIONS {
    .text 0x10000 : { *(.text.hot.*) *(SORT(.text*)) }
    .rodata : { *(.rodata.unlikely.*) *(.rodata*) }
    .data ALIGN(4096) : { *(.data.hot.*) *(.data*) }
    .bss : { *(.bss*) }
}"""


class Program:
    """Few shapes of code and data, so that many sections have the same bytes."""

    def __init__(self, dice):
        self.dice, self.units = dice, dice.randint(2, 4)
        self.symbols = [
            (unit, f"{kind}{unit}{letter}", dice.random() < 0.3)
            for unit in range(self.units)
            for kind in ("code", "data")
            for letter in "abcd"[: dice.randint(1, 4)]
        ]

    def visible(self, unit, kind):
        return [name for owner, name, is_static in self.symbols if name.startswith(kind) and (owner == unit or not is_static)]

    def use(self, name):
        return f"call {name}@PLT" if not name.startswith("data") else f"movq {name}@GOTPCREL(%rip), %rdx"

    def body(self, unit):
        shapes = ("xor %eax, %eax", "movabs $0x0123456789abcdef, %rcx", *(self.use(self.dice.choice(self.visible(unit, kind))) for kind in ("code", "data")))
        return self.dice.choices(shapes, k=self.dice.randint(0, 3))

    def definition(self, name, section, binding, lines, has_unwind=None):
        is_code = has_unwind is not None
        if is_code:
            lines = [".cfi_startproc"] * has_unwind + [*lines, "ret"] + [".cfi_endproc"] * has_unwind
        alignment = self.dice.choice((1, 4, 16) if is_code else (8, 16))
        head = [f".section {section}", f".balign {alignment}", f".{binding} {name}", f".type {name}, @{'function' if is_code else 'object'}"]
        return [*head, f"{name}:", *lines, f".size {name}, . - {name}"]

    def source(self, unit):
        dice, has_unwind = self.dice, self.dice.random() < 0.7
        lines = [f'.file "{dice.choice(("same", unit))}.c"', '.section .note.GNU-stack, ""']
        shared = [name for name in ("inline", "weak") if dice.random() < 0.3]
        if unit == 0:
            uses = [self.use(name) for name in self.visible(0, "") + shared if dice.random() < 0.5]
            lines += self.definition("_start", '.text._start, "ax"', "globl", uses, has_unwind)
        for name in shared:
            flags = '"axG", @progbits, inline, comdat' if name == "inline" else '"ax"'
            lines += self.definition(name, f".text.{name}, {flags}", "weak", ["xor %eax, %eax"], has_unwind)
        for owner, name, is_static in self.symbols:
            binding, tail = "local" if is_static else "globl", dice.choice(("", "", "hot.", "unlikely.")) + name
            if owner == unit and name.startswith("code"):
                lines += self.definition(name, f'.text.{tail}, "ax"', binding, self.body(unit), has_unwind)
            elif owner == unit:
                section, content = dice.choice((
                    (f'.data.{tail}, "aw"', dice.choice((".long 7", ".long 0", f".quad {dice.choice(self.visible(unit, ''))}"))),
                    (f'.rodata.{tail}, "a"', dice.choice((".byte 7", ".quad 7"))),
                    (f'.bss.{tail}, "aw", @nobits', f".zero {dice.choice((1, 8, 40))}"),
                ))  # fmt: skip
                lines += self.definition(name, section, binding, [content])
        return "\n".join(lines) + "\n"


def options(dice, linker):
    kind = dice.choice(("", "-pie", "-shared"))
    offers = {
        "--gc-sections": 0.5,
        "--discard-all": 0.1,
        "--icf=all": 0.4 * (linker != "bfd"),
        "--shuffle-sections=*=7": 0.2 * (linker == "lld"),
        "-Tsorting.ld": 0.3 * (linker != "mold" and not kind),
    }
    return " ".join([kind, *(f"'{option}'" for option, chance in offers.items() if dice.random() < chance)])


def judge(lab, seed):
    """Returns how many sections were kept, how many of those were placed, and the wrong claims."""
    dice = random.Random(seed)
    program, linker, edit = Program(dice), dice.choice(LINKERS), dice.choice(EDITS)
    objects = [f"{unit}.o" for unit in range(program.units)]
    for unit in range(program.units):
        lab.write(f"{unit}.s", program.source(unit))
    lab.write("sorting.ld", SORTING_SCRIPT)
    command = f"{LINKER_PROGRAMS[linker]} -m elf_x86_64 {options(dice, linker)} {' '.join(objects)} -Map app.map -o app"
    lab.sh("".join(f"as {unit}.s -o {unit}.o; " for unit in range(program.units)) + command)
    starts = {name: address for name, (address, _) in sections(lab, "app").items()}
    if not any(name.startswith(".text") for name in starts):
        return 0, 0, []  # a library that exports nothing
    if edit == "forget":
        objects.pop(0)  # it has the entry point, and so always leaves a trace
    elif edit:
        lab.sh(f"{edit} app")

    rows = LinkerMap(lab.read("app.map").decode(), "").rows
    is_scored = lambda name: name.startswith((".text.", ".data.", ".rodata.", ".bss."))  # noqa: E731
    kept = {(r.file, r.name): (r.output, r.address - starts[r.output]) for r in rows if r.size and r.file in objects and is_scored(r.name)}
    report = lab.json("map", "app", *objects)
    wrong = [f"{row['file']} is called rebuilt" for row in report["inputs"] if row["rebuilt"]]
    placed = 0
    for row in report["input_sections"]:
        truth = kept.get((row["file"], row["name"]))
        if row["fate"] == "placed" and truth == (row["output"], row["offset"]):
            placed += 1
        elif is_scored(row["name"]) and (row["fate"] == "placed" or (truth and row["fate"] != "unknown")):
            wrong.append(f"{row['file']}:{row['name']} is {row['fate']} at {row['offset']}, not {truth}")
    return len(kept), placed, [f"seed {seed}, {command}, {edit}: {claim}" for claim in wrong]


@pytest.mark.parametrize("first", SEEDS[::BATCH])
def test_no_claim_is_wrong(tmp_path, first):
    need(*(LINKER_PROGRAMS[linker] for linker in LINKERS))
    kept, placed, wrong = zip(*(judge(Lab(tmp_path / str(seed)), seed) for seed in range(first, first + BATCH)))
    assert not any(wrong), "\n".join(sum(wrong, []))
    assert sum(placed) >= LEAST_PLACED * sum(kept)
