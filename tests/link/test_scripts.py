"""The language of linker scripts, as far as regions depend on it. GNU ld gives the expected values."""

import glob

import pytest
from firmware import BOARD, build, link, usage
from lab import need

SECTIONS = BOARD[BOARD.index("SECTIONS") :]
RAM = "RAM : o = 0x20000000, l = 4K"


def script(length, before="", after=""):
    return f"{before}\nMEMORY {{ FLASH : o = 0x8000000, l = {length} {RAM} }}\n{after}\n{SECTIONS}"


@pytest.mark.parametrize(
    "text, options",
    [
        (script("01000 + 100h + 11b + 10o + 10d + $10 + 0x1K"), ""),
        (script("1K + -8 / 2 + (-1 < 0) + LOG2CEIL(9) + ALIGN(1000, 48)"), ""),
        (script("X", "X = 1K;", "X = 2K;"), ""),
        (script("Y", "Y = DEFINED(X) ? X : 1K; X = 2K;"), ""),
        (script("X", "X = 1K; X <<= 2; X |= 4; X /= 2;"), ""),
        (script("DEFINED(X) ? X : 1K"), ""),
        (script("DEFINED(X) ? X : 1K"), "--defsym X=3K"),
        (script("X", "PROVIDE(X = 2K);"), "--defsym X=3K"),
        (script("X", "HIDDEN(X = 2K);"), ""),
        (script("X", after="SECTIONS { X = 2K; }"), ""),
        (script("2K", '# 1 "board.ld"\nOUTPUT_ARCH(arm) /* MEMORY { A : o = 0, l = 1 } */ ASSERT(1, "MEMORY { (")'), ""),
        (BOARD.replace("*(.text*)", 'build/*.o(.boot) lib.a:*.o(.text) *(EXCLUDE_FILE(*a:b.o) ".text*") /* ) */'), ""),
        (BOARD.replace("} >FLASH\n", "} >FLASH =0xff\n /DISCARD/ : { *(.note*) }\n"), ""),
        ("PHDRS { rom PT_LOAD; }" + script("2K").replace("*(.text*) } >FLASH", "*(.text*) } >FLASH :rom").replace(">RAM AT>FLASH", ">FLASH").replace(">RAM", ">RAM :NONE"), ""),
    ],
)
def test_the_language(lab, text, options):
    expected = build(lab, script=text, options=options)
    assert usage(lab, "app", "--script", "app.ld") == expected
    assert lab.json("size", "app", "--script", "app.ld")["warnings"] == []


@pytest.mark.parametrize("encoding, ending", [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("latin-1", "\r")])
def test_a_script_as_editors_save_it(lab, encoding, ending):
    expected = build(lab)
    lab.write("saved.ld", f"/* © */\n# a comment\n{BOARD}".replace("\n", ending).encode(encoding))
    assert usage(lab, "app", "--script", "saved.ld") == expected


def test_avr_takes_the_lengths_from_the_start_up_object(lab):
    lab.compile("a.c", "volatile char a = 1; int main(void) { return a; }", "-mmcu=atmega328p", "avr-gcc")
    expected = link(lab, "-mmcu=atmega328p a.o -o app -Xlinker", "avr-gcc")
    [installed] = glob.glob("/usr/lib/avr/lib/ldscripts/avr5.x")
    assert usage(lab, "app", "--script", installed) == expected and expected["data"][1] == 2048


def test_a_stripped_file_cannot_show_what_was_defined(lab):
    build(lab, script=script("DEFINED(X) ? X : 1K"), options="-s --defsym X=3K")
    report = lab.json("size", "app", "--script", "app.ld")
    assert [region["name"] for region in report["regions"]] == ["RAM"]
    assert "app.ld:2: region FLASH is left out, since X may be defined outside the script" in report["warnings"][0]
    assert lab.json("size", "app", "--script", "app.ld", "--region", "FLASH=0x8000000:3K")["warnings"] == []


@pytest.mark.parametrize("given", ["app.ld chips", "app.ld chips/flash.ld", "chips/flash.ld app.ld"])
def test_an_included_file_is_found_where_it_is_given(lab, given):
    lab.write("chips/flash.ld", "FLASH : o = 0x8000000, l = 2K\n")
    expected = build(lab, script=f'MEMORY {{ INCLUDE "flash.ld" {RAM} }}\n{SECTIONS}', options="-L chips")
    arguments = [f"--script={path}" for path in given.split()]
    assert usage(lab, "app", *arguments) == expected and lab.json("size", "app", *arguments)["warnings"] == []


@pytest.mark.parametrize(
    "text, message",
    [
        (None, "bad.ld: cannot open a linker script"),
        (b"\x7fELF\0\0", "holds binary data"),
        ("", "declares no memory region"),
        ("\nMEMORY { FLASH : o = 0x8000000, l = 6", "bad.ld:2: ends, where a GNU linker script has '}'"),
        ("MEMORY { FLASH : o = 0x8000000 }", "has '}', where a GNU linker script has LENGTH"),
        ("define region ROM = mem:[from 0 to 1];", "has 'define', where a GNU linker script has a command"),
        ("INCLUDE bad.ld", "may include itself"),
        ("INCLUDE other.ld", "includes other.ld, which was not found"),
        ("#include <chip.h>\nMEMORY { FLASH : o = 0, l = SIZE }", "SIZE is not defined; it has lines for the C preprocessor"),
        ("MEMORY {\n#ifdef A\nFLASH : o = 0, l = 1K\n#else\nFLASH : o = 0, l = 2K\n#endif\n}", "declared twice"),
        ("MEMORY { FLASH : o = 0, l = 1K / (2 - 2) }", "divides by zero"),
        ("MEMORY { FLASH : o = 0, l = 64KB }", "64KB is not a number"),
        ("MEMORY { FLASH : o = 0, l = LENGTH(FLASH) }", "FLASH depends on itself"),
        ("MEMORY { FLASH : o = 0, l = SIZEOF(.text) }", "SIZEOF gives what only the linker knows"),
        pytest.param(f"MEMORY {{ FLASH : o = 0, l = {'(' * 100000} }}", "has an expression", id="deep"),
    ],
)
def test_an_unreadable_script_leaves_the_other_dimensions(lab, text, message):
    build(lab)
    if text is not None:
        lab.write("bad.ld", text)
    report = lab.json("size", "app", "--by", "symbol", "--script", "bad.ld")
    assert message in " ".join(report["warnings"]) and report["regions"] == []
    assert report["size"]["rows"][0]["name"] == "in_bss"


@pytest.mark.parametrize("region", ["RAM", "RAM=1", "=0:1", "RAM=x:1", "RAM=0:"])
def test_a_malformed_region_is_refused(lab, region):
    assert "is not NAME=ORIGIN:LENGTH" in lab.run("size", "app", "--region", region, status=2).stderr


def test_a_script_is_never_overwritten(lab):
    need("arm-none-eabi-ld")
    build(lab)
    lab.run("save", "app", "--script", "app.ld", "-o", "app.ld", status=2)
    assert lab.read("app.ld") == BOARD.encode()
