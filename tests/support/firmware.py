"""Firmware that is linked by a script, and what GNU ld says of its regions."""

import random
import re

from lab import need

LD = "arm-none-eabi-ld"
UNITS = {"B": 1, "KB": 1 << 10, "MB": 1 << 20, "GB": 1 << 30}

BOARD = """
MEMORY { FLASH (rx) : ORIGIN = 0x08000000, LENGTH = 8K
         RAM (rwx) : ORIGIN = 0x20000000, LENGTH = 0x1000 - 96 }
SECTIONS {
  .text : { *(.text*) } >FLASH
  .rodata : { *(.rodata*) } >FLASH
  .data : { *(.data*) } >RAM AT>FLASH
  .bss : { *(.bss*) } >RAM
  .stack (NOLOAD) : { . = . + 1K; } >RAM
}
"""


def assemble(lab, name, sections):
    """Makes NAME.o of sections, each a name, its flags, a size and an alignment, and each with one variable."""
    need("arm-none-eabi-as")
    source = ""
    for section, flags, size, alignment in sections:
        symbol, kind = f"in_{section.lstrip('.')}", "nobits" if "z" in flags else "progbits"
        source += f'.section {section},"{flags.replace("z", "")}",%{kind}\n.balign {alignment}\n.globl {symbol}\n'
        source += f".type {symbol},%object\n.size {symbol},{size}\n{symbol}: .space {size},{0 if 'z' in flags else 7}\n"
    lab.write(f"{name}.s", source)
    lab.sh(f"arm-none-eabi-as {name}.s -o {name}.o")


def build(lab, output="app", script=BOARD, options="", text=100, rodata=200, data=48, bss=2000, more=()):
    """Links OUTPUT of OUTPUT.o by OUTPUT.ld, with OUTPUT.map. Returns each region's use and length, as ld has them."""
    sections = [(".text", "ax", text, 4), (".rodata", "a", rodata, 4), (".data", "aw", data, 4), (".bss", "awz", bss, 4)]
    assemble(lab, output, [*sections, *more])
    lab.write(f"{output}.ld", script)
    return link(lab, f"-e 0 {options} -T {output}.ld {output}.o -Map {output}.map -o {output}")


def link(lab, arguments, linker=LD):
    need(linker.split()[0])
    return parse_usage(lab.sh(f"LC_ALL=C {linker} {arguments} --print-memory-usage"))


def parse_usage(printed):
    rows = re.findall(r"^\s*(\S+):\s+(\d+) (\w+)\s+(\d+) (\w+)", printed, re.MULTILINE)
    return {name: (int(used) * UNITS[unit], int(size) * UNITS[size_unit]) for name, used, unit, size, size_unit in rows}


def usage(lab, *arguments, command="size"):
    return {region["name"]: (region["used"], region["length"]) for region in lab.json(command, *arguments)["regions"]}


class RandomScript:
    """Regions whose bounds are spelled in many ways, and sections of every kind in them."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.assignments, self.inputs = [], []

    def literal(self, value):
        forms = [f"{value}", f"0x{value:x}", f"0X{value:08X}", f"0{value:x}h"]
        forms += [f"{value >> 10}K", f"{value >> 10}k", f"0x{value >> 10:x}K"] * (value % 1024 == 0)
        return self.random.choice(forms + [f"{value >> 20}M"] * (value % (1 << 20) == 0))

    def symbol(self, expression):
        name = f"__bound{len(self.assignments)}"
        forms = ["{0} = {1};", "HIDDEN({0} = {1});", "{0} = DEFINED({0}) ? {0} : {1};", "{0} = 3; {0} += {1}; {0} -= 3;"]
        self.assignments.append(self.random.choice(forms).format(name, expression))
        return name

    def expression(self, value, depth=3):
        part = self.random.randrange(value + 1)
        if not depth:
            return self.literal(value)

        def of(number):
            return self.expression(number, depth - 1)

        forms = [
            lambda: self.literal(value),
            lambda: self.symbol(of(value)),
            lambda: f"({of(part)} + {of(value - part)})",
            lambda: f"({of(value + 512)} /* a comment */ - 2 * {of(256)})",
            lambda: f"({of(value & ~0xFFF)} | {of(value & 0xFFF)} & ~0)",
            lambda: f"({of(value >> 4)} << 2 + 2 | {of(value)} % 16)",
            lambda: f"({of(value)} * 6 / 3 >> 1)",
            lambda: f"({of(part)} <= {of(value)} && !0 ? {of(value)} : 1)",
            lambda: f"(DEFINED(absent) ? absent : {of(value)})",
            lambda: f"MAX({of(part)}, MIN({of(value)}, {of(value + 1)}))",
            lambda: f"ALIGN({of(value - 3)}, 8)" if value and value % 8 == 0 else of(value),
        ]
        return self.random.choice(forms)()

    def region(self, name, origin, length):
        attributes = self.random.choice(["", "(rx)", " (rw!x)", " (RWX) "])
        first, second = self.random.choice([("ORIGIN", "LENGTH"), ("org", "len"), ("o", "l")])
        origin = origin if isinstance(origin, str) else self.expression(origin)
        return f"{name}{attributes} : {first} = {origin}{',' * (second != 'LENGTH')} {second} = {self.expression(length)}\n"

    def contents(self, flags):
        name = f".s{len(self.inputs)}"
        self.inputs.append((name, flags, self.random.randrange(1, 700), 1 << self.random.randrange(7)))
        ends = ["", "", ". = ALIGN(8);", f". += {self.random.randrange(1, 90)};", f"end_of{len(self.inputs)} = .;"]
        return name, f"{{ {self.random.choice(['*({})', 'KEEP(*({}))']).format(name)} {self.random.choice(ends)} }}"

    def section(self, number):
        rom, ram = self.random.choice(["FLASH", "CODE", "EXTRA"]), self.random.choice(["RAM", "ram-2", "DATA"])
        aligned = self.random.choice(["", "", "ALIGN(64)"])
        kind = self.random.choice(["code", "code", "data", "data", "zeros", "noload", "stack", "empty", "overlay", "tls"])
        if kind == "stack":
            return f".room{number} {self.random.choice(['', '(NOLOAD)'])} : {{ . = ALIGN(8); . = . + 1K; }} >{ram}"
        if kind == "empty":
            return f".mark{number} (NOLOAD) : {{ . = ALIGN(16); mark{number} = .; }} >{ram}"
        if kind == "overlay":
            members = " ".join("{} {}".format(*self.contents("ax")) for _ in range(self.random.randrange(2, 4)))
            return f". = ALIGN(64); OVERLAY : {{ {members} }} >OVERLAID AT>{rom}"
        if kind == "tls" and not any("T" in flags for _, flags, _, _ in self.inputs):
            return "{} : {} >{}".format(*self.contents("awTz"), ram)
        name, body = self.contents({"code": "ax", "zeros": "awz"}.get(kind, "aw"))
        if kind == "noload":
            return f"{name} (NOLOAD) : {aligned} {body} >{ram}"
        return f"{name} : {aligned} {body} " + {"code": f"> {rom}", "zeros": f">{ram}"}.get(kind, f">{ram} AT> {rom}")

    def write(self, lab):
        """Leaves app.ld, which includes more.ld, and app.o."""
        flash = self.random.choice([0, 0x8000000, 0x10000100])
        regions = self.region("FLASH", flash, 64 << 10) + self.region("EXTRA", "ORIGIN(FLASH) + LENGTH(FLASH)", 1 << 20)
        regions += self.region("RAM", 0x20000000, 48 << 10) + "INCLUDE more.ld\n"
        lab.write("more.ld", self.region("ram-2", 0x2000C000, 32 << 10) + self.region("OVERLAID", 0x30000000, 32 << 10))
        name, body = self.contents("ax")
        sections = "\n".join(self.section(number) for number in range(self.random.randrange(3, 12)))
        parts = ["\n".join(self.assignments), f"MEMORY {{\n{regions}}}"]
        self.random.shuffle(parts)
        parts += ['REGION_ALIAS("CODE", FLASH); REGION_ALIAS("DATA", RAM)', f"SECTIONS {{ {name} : {body} >FLASH\n{sections} }}"]
        lab.write("app.ld", "\n".join(parts) + "\n")
        assemble(lab, "app", self.inputs)
