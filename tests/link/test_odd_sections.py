"""Legal files with unusual sections give the answer of the plain form."""

import os
import struct

import pytest
from lab import need
from sample import (
    OBJECTS,
    SECTIONS,
    Elf64,
    address_of,
    addresses,
    assert_nothing_wrong,
    assert_placed,
    compile_sample,
    link_sample,
    rows_named,
)


def test_66000_sections(lab):
    count = 66000
    function = '.section .text.f{0},"ax"\n.globl f{0}\n.type f{0},@function\nf{0}: mov ${0}, %eax; ret\n'
    lab.compile("many.s", "".join(function.format(n) for n in range(count)))
    need("ld.lld-22")
    lab.sh("ld.lld-22 -e f0 many.o -o app; ld.lld-22 -r many.o -o partial.o")
    for output in ("app", "partial.o"):
        report = lab.json("map", "--linked", output, "many.o")
        truth = addresses(lab, output)
        starts = {section["name"]: int(section["address"], 16) for section in report["output_sections"]}
        rows = [row for row in report["input_sections"] if row["name"].startswith(".text.f")]
        assert len(rows) == count and max(row["index"] for row in rows) > 0xFF00
        assert all(starts[row["output"]] + row["offset"] == truth[row["name"][6:]] for row in rows)
        assert all(row["output"] == (".text" if output == "app" else row["name"]) for row in rows)


OVERLAY = """
SECTIONS {
  .text 0x400 : { *(.text*) }
  OVERLAY 0x1000 : AT(0x8000) { .first_long_overlay_name { *(.one) } .second { *(.two) } }
  .data_with_a_long_name 0x2000 : AT(0x9000) { *(.data*) LONG(7) }
  .notes 0 (INFO) : { *(.notes) }
  /DISCARD/ : { *(.eh_frame) }
}
"""
OVERLAID = """
__attribute__((section(".one"))) int one(int n) { return n * 1111; }
__attribute__((section(".two"))) int two(int n) { return n * 2222; }
int value = 5;
__asm__(".section .notes, \\"\\"\\n.ascii \\"a note with no address\\"\\n.previous");
int _start(int n) { return value + n; }
"""


@pytest.mark.parametrize("linker", ["bfd", "lld"])
@pytest.mark.parametrize("files", [("app", "a.o"), ("app", "--map", "app.map"), ("stripped", "a.o")], ids=" ".join)
def test_overlays_and_load_addresses(lab, linker, files):
    lab.compile("a.c", OVERLAID, "-fno-pie")
    lab.write("overlay.ld", OVERLAY)
    lab.link("a.o -nostdlib -static -Wl,--build-id=none,-T,overlay.ld", linker)
    lab.sh("strip app -o stripped")
    report = lab.json("map", *files)
    outputs = {
        ".one": ".first_long_overlay_name",
        ".two": ".second",
        ".data": ".data_with_a_long_name",
        ".notes": ".notes",
    }
    for name, output in outputs.items():
        assert [(row["fate"], row["output"], row["offset"]) for row in rows_named(report, name)] == [
            ("placed", output, 0)
        ]
    assert_placed(lab, report, {".one": "one", ".two": "two", ".data": "value"})


def test_unknown_section_types_and_empty_sections(lab, linker):
    lab.compile(
        "odd.s", '.section .odd,"",@0x6fff4c42\n.ascii "odd bytes"\n.section .nothing,"aw"\n', "-Wa,--noexecstack"
    )
    link_sample(lab, linker)
    output, extra = Elf64(lab.read("app")), Elf64(lab.read("odd.o"))
    output.put(output.index(".comment"), "type", 0x6FFF4C42)
    extra.put(extra.index(".nothing"), "offset", 1 << 40)
    lab.write("app", bytes(output.bytes))
    lab.write("odd.o", bytes(extra.bytes))
    report = lab.json("map", "app", *OBJECTS, "odd.o")
    assert [row["size"] for row in rows_named(report, ".odd") + rows_named(report, ".nothing")] == [9, 0]
    assert_placed(lab, report)


def test_empty_segment_past_the_end(lab):
    link_sample(lab)
    content = bytearray(lab.read("app"))
    (table,), (count,) = struct.unpack_from("<Q", content, 0x20), struct.unpack_from("<H", content, 0x38)
    (stack,) = (
        at for at in range(table, table + 56 * count, 56) if struct.unpack_from("<I", content, at) == (0x6474E551,)
    )
    struct.pack_into("<Q", content, stack + 8, 1 << 40)
    lab.write("app", bytes(content))
    assert_placed(lab, lab.json("map", "app", *OBJECTS))


def test_aligned_tbss_last_then_stripped(lab, linker):
    source = "__thread char buffer[64] __attribute__((aligned(65536)));\nint _start(int n) { return buffer[n] * 77; }\n"
    lab.compile("a.c", source, "-fno-pie")
    lab.link("a.o -nostdlib -static", linker)
    lab.sh("strip app -o stripped")
    report = lab.json("map", "stripped", "a.o")
    assert_placed(lab, report, {".text": "_start"})
    assert [section["size"] for section in report["output_sections"] if section["name"] == ".tbss"] == [64]


@pytest.mark.parametrize("files", [("a.o",), ("--map", "app.map")], ids=["inputs", "map"])
def test_odd_section_names(lab, linker, files):
    names = [b"my_long_section_name", b"x" * 5000, b"with space", b"caf\xe9\xff"]
    source = b"".join(
        b'.section "%s","aw"\n.globl v%d\nv%d: .long %d\n' % (n, i, i, 1000 + i) for i, n in enumerate(names)
    )
    lab.compile("a.s", source + b".text\n.globl main\nmain: ret\n", "-Wa,--noexecstack")
    lab.link("a.o", linker)
    report = lab.json("map", "app", *files)
    rows = [row for row in report["input_sections"] if row["file"] == "a.o" and row["size"] == 4]
    assert [row["name"] for row in rows[:3]] == [name.decode() for name in names[:3]]
    assert rows[3]["name"].startswith("caf") and rows[3]["output"] == rows[3]["name"]
    truth = addresses(lab)
    assert [address_of(report, row) for row in rows] == [truth[f"v{i}"] for i in range(4)]


def debug_layout(report):
    rows = [row for row in report["input_sections"] if row["name"].startswith(".debug_")]
    pools = [pool for pool in report["pools"] if pool["output"].startswith(".debug_")]
    return [(row["file"], row["name"], row["size"], row["fate"], row["output"], row["offset"]) for row in rows], pools


@pytest.mark.parametrize("compression", ["zlib", "zlib-gnu", "zstd"])
def test_compressed_sections_on_either_side(lab, compression):
    lab.compile("names.c", "".join(f"int a_long_variable_name_{n};\n" for n in range(50)), "-g")
    link_sample(lab, flags="-g", link_flags="names.o")
    files = ("app", *OBJECTS, "names.o")
    plain = lab.json(*files)
    assert {row["fate"] for row in rows_named(plain, ".debug_info")} == {"placed"}
    for file in files:
        size = len(lab.read(file))
        lab.sh(f"objcopy --compress-debug-sections={compression} {file}")
        assert file != "names.o" or len(lab.read(file)) < size
    assert debug_layout(lab.json(*files)) == debug_layout(plain)


def test_map_of_a_compressed_output(lab, linker):
    link_sample(lab, linker, "-g -gz", "-Wl,--compress-debug-sections=zlib")
    report = lab.json("map", "app", "--map", "app.map")
    assert report["warnings"] == []
    rows = rows_named(report, ".debug_info")
    assert [row["offset"] for row in rows] == [0, rows[0]["size"], rows[0]["size"] + rows[1]["size"]]


def test_crel(lab):
    compile_sample(lab, "-Wa,--crel,--allow-experimental-crel", "clang-22")
    assert ".crel.text" in lab.sh("readelf -SW main.o")
    lab.link(" ".join(OBJECTS), "lld")
    lab.sh("strip app -o stripped")
    sections = {name.replace(".startup", ""): symbol for name, symbol in SECTIONS.items()}
    assert_placed(lab, lab.json("map", "stripped", *OBJECTS), sections)


@pytest.mark.parametrize("packing", ["none", "relr", "android", "android+relr"])
def test_packed_dynamic_relocations(lab, packing):
    """Only the pointers say where the equal arrays are."""
    arrays = [f"zeros{n}" for n in range(12)]
    source = "".join(f"static char {name}[16];\n" for name in arrays)
    source += f"char *const table[] = {{{', '.join(arrays)}}};\nint main(int n, char **words) {{ return *table[n] * 1234567 + 7654321; }}\n"
    lab.compile("a.c", source, "-fdata-sections")
    lab.link(f"a.o -Wl,--pack-dyn-relocs={packing},--shuffle-sections='.bss*'=7", "lld")
    need("llvm-strip-22")
    lab.sh("llvm-strip-22 app -o stripped")
    assert_placed(lab, lab.json("map", "stripped", "a.o"), {f".bss.{name}": name for name in arrays})


@pytest.mark.parametrize("files", [("scale.o", "shift.o"), ("--map", "both.map")], ids=["inputs", "map"])
@pytest.mark.parametrize("program", ["ld.bfd", "ld.gold", "ld.lld-22", "mold"])
def test_relocatable_output(lab, program, files):
    need(program)
    for name, number in (("scale", 1111), ("shift", 2222)):
        lab.compile(
            f"{name}.c", f"int {name}_by = {number};\nint {name}(int n) {{ return n * {number} + {name}_by; }}\n"
        )
    lab.sh(f"{program} -r scale.o shift.o -o both.o -Map=both.map")
    report = lab.json("map", "--linked", "both.o", *files, *(["scale.o", "shift.o"] if program == "ld.gold" else []))
    assert report["output"]["kind"] == "relocatable"
    truth = addresses(lab, "both.o")
    for name, ending in ((".text", ""), (".data", "_by")):
        offsets = {row["file"]: (row["fate"], row["output"], row["offset"]) for row in rows_named(report, name)}
        assert offsets == {f"{stem}.o": ("placed", name, truth[stem + ending]) for stem in ("scale", "shift")}


def test_relocatable_output_as_an_input(lab, linker):
    compile_sample(lab)
    lab.sh("ld -r scale.o shift.o -o both.o")
    lab.link("main.o both.o", linker)
    assert_placed(lab, lab.json("map", "app", "main.o", "both.o"))


@pytest.mark.parametrize("files", [OBJECTS, ("--map", "app.map")], ids=["inputs", "map"])
@pytest.mark.parametrize("kind", ["-pie", "-no-pie"])
def test_output_changed_by_patchelf(lab, linker, kind, files):
    need("patchelf")
    link_sample(lab, linker, link_flags=kind)
    assert not lab.json("map", "app")["output"]["rewritten"]
    lab.sh(f"patchelf --set-rpath /opt/{'long' * 40} app")
    report = lab.json("map", "app", *files)
    assert report["output"]["rewritten"] and "patchelf" in report["warnings"][0]
    assert_placed(lab, report)


@pytest.mark.parametrize("files", [OBJECTS, ("--map", "app.map")], ids=["inputs", "map"])
def test_output_changed_by_bolt(lab, files):
    need("llvm-bolt-22")
    link_sample(lab, link_flags="-Wl,--emit-relocs")
    lab.sh("llvm-bolt-22 app -o bolted")
    report = lab.json("map", "bolted", *files)
    assert report["output"]["rewritten"] and "BOLT" in report["warnings"][0]
    assert not any(row["rebuilt"] for row in report["inputs"])
    assert_nothing_wrong(lab, report, "bolted")
    assert_placed(lab, report, {".data.hot.factor": "factor"}, "bolted")


@pytest.mark.parametrize("linker", ["bfd", "gold", "lld", "lld14", "mold"])
def test_linker_and_version(lab, linker):
    link_sample(lab, linker)
    lab.sh("strip app -o stripped")
    program = {"bfd": "ld.bfd", "gold": "ld.gold"}.get(linker) or os.path.join(
        f".{linker}", f"ld.{linker.rstrip('14')}"
    )
    for file in ("app", "stripped"):
        output = lab.json("map", file)["output"]
        assert output["linker"] == linker.rstrip("14")
        assert linker == "bfd" or f" {output['linker_version']}" in lab.sh(f"{program} --version")
