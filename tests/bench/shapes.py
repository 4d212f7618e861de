"""Generated x86-64 inputs. Each function fills a folder and returns the files that it made, in link order."""

import pathlib
import random
import string
from typing import Callable, Iterable

from measure import run

SECTIONS_PER_OBJECT = 3000


def assemble(folder: pathlib.Path, name: str, lines: Iterable[str]) -> str:
    (folder / "source.s").write_text("\n".join(lines) + "\n")
    run(["as", "--noexecstack", "source.s", "-o", name], folder)
    return name


def function(name: str, body: str, group: bool = False) -> str:
    kind, binding = (f'"axG",@progbits,{name},comdat', "weak") if group else ('"ax"', "globl")
    return (
        f".section .text.{name},{kind}\n.p2align 4\n.{binding} {name}\n.type {name},@function\n"
        f"{name}: {body}\n.size {name},.-{name}"
    )


def with_entry(folder: pathlib.Path, inputs: list[str]) -> list[str]:
    return [assemble(folder, "start.o", [function("_start", "call f0; ud2")]), *inputs]


def in_objects(folder: pathlib.Path, units: list[str], per_object: int) -> list[str]:
    starts = range(0, len(units), per_object)
    return with_entry(folder, [assemble(folder, f"part{at}.o", units[at : at + per_object]) for at in starts])


def ordinary_units(count: int) -> list[str]:
    """Two sections each: a function that calls two others, and the variable that it reads."""
    dice = random.Random(count)
    units = []
    for n in range(count):
        calls = f"call f{dice.randrange(count)}; call f{dice.randrange(count)}"
        code = f"mov ${dice.getrandbits(31)},%eax; add v{n}(%rip),%eax; lea .Ls{n}(%rip),%rdi; {calls}; ret"
        units.append(
            f"{function(f'f{n}', code)}\n"
            f'.section .data.v{n},"aw"\n.p2align 2\n.type v{n},@object\nv{n}: .long {n % 7}\n.size v{n},4\n'
            f'.section .rodata.str1.1,"aMS",@progbits,1\n.Ls{n}: .asciz "message {dice.randrange(count)}"'
        )
    return units


def ordinary(folder: pathlib.Path, sections: int) -> list[str]:
    return in_objects(folder, ordinary_units(sections // 2), SECTIONS_PER_OBJECT // 2)


def one_object(folder: pathlib.Path, sections: int) -> list[str]:
    return in_objects(folder, ordinary_units(sections // 2), sections)


def identical(folder: pathlib.Path, sections: int) -> list[str]:
    units = [function(f"f{n}", "mov $0x12345678,%eax; add $0x7654321,%eax; ret") for n in range(sections)]
    return in_objects(folder, units, SECTIONS_PER_OBJECT)


def wrappers(folder: pathlib.Path, sections: int) -> list[str]:
    """Sections that differ only in the target of a relocation."""
    dice = random.Random(sections)
    code = "mov $0x12345678,%edi; mov $0x7654321,%esi; jmp f{}"
    units = [function(f"f{n}", code.format(dice.randrange(sections))) for n in range(sections)]
    return in_objects(folder, units, SECTIONS_PER_OBJECT)


def copies(folder: pathlib.Path, lines: list[str], count: int) -> list[str]:
    """An archive of one object many times over, with a serial number wherever it says NUMBERED. Running the
    assembler for each would take minutes."""
    template = (folder / assemble(folder, "template.o", lines)).read_bytes()
    with open(folder / "copies.a", "wb") as archive:
        archive.write(b"!<arch>\n")
        for n in range(count):
            header = f"{f'm{n}.o/':16}{0:<12}{0:<6}{0:<6}{644:<8}{len(template):<10}`\n"
            archive.write(header.encode() + template.replace(b"NUMBERED", b"%08d" % n) + b"\n" * (len(template) % 2))
    return with_entry(folder, [assemble(folder, "f0.o", [function("f0", "ret")]), "copies.a"])


def statics(folder: pathlib.Path, sections: int) -> list[str]:
    """Every object comes from a util.c, and has statics named helper, lock and state."""
    lines = [
        '.file "util.c"',
        function("gNUMBERED", 'call helper; ret; .ascii "NUMBERED"'),
        '.section .text.helper,"ax"\n.type helper,@function',
        "helper: mov lock(%rip),%eax; add state(%rip),%eax; ret\n.size helper,.-helper",
        '.section .bss.lock,"aw",@nobits\n.type lock,@object\nlock: .zero 4\n.size lock,4',
        '.section .data.state,"aw"\n.type state,@object\nstate: .long 1\n.size state,4',
    ]
    return copies(folder, lines, sections // 4)


def comdats(folder: pathlib.Path, sections: int) -> list[str]:
    """Every object holds the same nine inline functions."""
    inlines = [function(f"inline{n}", f"mov ${n},%eax; ret", group=True) for n in range(9)]
    calls = "".join(f"call inline{n}; " for n in range(9))
    return copies(folder, [function("gNUMBERED", calls + 'ret; .ascii "NUMBERED"'), *inlines], sections // 10)


def mangled_names(dice: random.Random, count: int) -> list[bytes]:
    """Names with the long shared beginnings and the spread of lengths that C++ gives; 90 bytes on average."""
    words = ["".join(dice.choices(string.ascii_letters, k=dice.randint(3, 16))) for _ in range(5000)]
    parts = [f"{len(word)}{word}" for word in words]
    depths = (min(1 + int(dice.lognormvariate(1.55, 0.75)), 200) for _ in range(count))
    return [f"_ZN{dice.choice(parts[:8])}{''.join(dice.choices(parts, k=depth))}Ev".encode() for depth in depths]


def debug_strings(folder: pathlib.Path, objects: int) -> list[str]:
    """A debug build, in which most of each object's .debug_str comes from headers that others include too."""
    dice = random.Random(objects)
    shared, rare = mangled_names(dice, 40_000), mangled_names(dice, 400 * objects)
    inputs = []
    section = '.section .debug_str,"MS",@progbits,1\n.incbin "strings.bin"'
    with open(folder / "all-strings.bin", "wb") as all_strings:
        for n in range(objects):
            strings = b"\0".join(dice.sample(shared, 10_000) + dice.choices(rare, k=1000)) + b"\0"
            (folder / "strings.bin").write_bytes(strings)
            all_strings.write(strings)
            inputs.append(assemble(folder, f"part{n}.o", [function(f"f{n}", f"mov ${n},%eax; ret"), section]))
    return with_entry(folder, inputs)


Generator = Callable[[pathlib.Path, int], list[str]]

# Name -> the generator, and the flags that the link takes.
SHAPES: dict[str, tuple[Generator, list[str]]] = {
    "ordinary": (ordinary, []),
    "one-object": (one_object, []),
    "identical": (identical, []),
    "folded": (identical, ["--icf=all"]),
    "wrappers": (wrappers, []),
    "statics": (statics, []),
    "comdats": (comdats, []),
}
