"""--map and --deps, with the files as each linker writes them and as people keep them."""

import os

import pytest
from sample import (
    EACH,
    OBJECTS,
    SECTIONS,
    SHIFT,
    assert_placed,
    assert_refused,
    compile_sample,
    link_sample,
    rows_named,
    usage,
)

RECORDS = pytest.mark.parametrize("option, record", [("--map", "app.map"), ("--deps", "app.d")], ids=["map", "deps"])
ENCODINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "blank lines around": lambda text: f"\n\n{text}\n\n".encode(),
    "no last newline": lambda text: text.rstrip("\n").encode(),
    "trailing spaces": lambda text: text.replace("\n", " \n").encode(),
}


def assert_from_map(lab, report, program="app"):
    assert_placed(lab, report, program=program)
    assert {row["evidence"] for name in SECTIONS for row in rows_named(report, name)} == {"map"}


@pytest.mark.parametrize("linker", ["bfd", "gold", "lld", "lld14", "mold"])
def test_map_supplies_the_inputs(lab, linker):
    link_sample(lab, linker, "-g", "" if linker == "mold" else "-Wl,--cref")
    lab.sh("strip app -o stripped")
    for output in ("app", "stripped"):
        report = lab.json("map", output, "--map", "app.map")
        assert report["warnings"] == [] and usage(report)["crtn.o"]
        assert_from_map(lab, report)


@RECORDS
def test_paths_with_spaces_and_parentheses(lab, linker, option, record):
    compile_sample(lab)
    lab.sh("mkdir 'my dir (x86)'; mv shift.o 'shift (1).o'; ar rc 'my dir (x86)/l b.a' 'shift (1).o'")
    lab.sh("mv scale.o 'my dir (x86)/#scale$ (copy)'")
    lab.link("main.o 'my dir (x86)/#scale$ (copy)' 'my dir (x86)/l b.a'", linker)
    report = lab.json("map", "app", option, record)
    assert report["warnings"] == []
    owners = [
        (row["file"], row["member"]) for name in (".text.scale", ".text.shift") for row in rows_named(report, name)
    ]
    assert owners == [("my dir (x86)/#scale$ (copy)", None), ("my dir (x86)/l b.a", "shift (1).o")]
    assert_placed(lab, report)


@RECORDS
def test_encodings(lab, linker, option, record):
    link_sample(lab, linker)
    text = lab.read(record).decode()
    plain = lab.json("map", "app", option, record)
    assert_placed(lab, plain)
    for kind, encode in ENCODINGS.items():
        lab.write(record, encode(text))
        assert lab.json("map", "app", option, record) == plain, kind


@pytest.mark.parametrize(
    "linker, language", [("bfd", "fr"), ("bfd", "uk"), ("bfd", "zh_CN"), ("gold", "es"), ("gold", "fr")]
)
def test_translated_maps(lab, linker, language):
    compile_sample(lab)
    lab.sh("ar rc l.a scale.o shift.o")
    lab.sh(f"LC_ALL=C.UTF-8 LANGUAGE={language} gcc -fuse-ld={linker} main.o l.a -Wl,--cref,-Map=app.map -o app")
    if b"emory map" in lab.read("app.map"):
        pytest.skip(f"this {linker} has no translation into {language}")
    report = lab.json("map", "app", "--map", "app.map")
    assert report["warnings"] == []
    assert_from_map(lab, report)


def test_memory_regions_are_not_sections(lab):
    compile_sample(lab, "-fno-pie")
    regions = "MEMORY { FLASH (rx) : ORIGIN = 0x8000, LENGTH = 64K\n A_LONG_NAME_FOR_THE_RAM : ORIGIN = 0x20000, LENGTH = 8K }"
    layout = ".text : { *(.text*) *(.eh_frame) } >FLASH .data : { *(.data*) } >A_LONG_NAME_FOR_THE_RAM AT>FLASH"
    lab.write("board.ld", f"{regions}\nSECTIONS {{ {layout} }}\n")
    lab.link(f"{' '.join(OBJECTS)} -nostdlib -static -Wl,-e,main,--build-id=none,-T,board.ld")
    assert_from_map(lab, lab.json("map", "app", "--map", "app.map"))


@pytest.mark.parametrize("linker", ["bfd", "lld"])
def test_32_bit_map(lab, linker):
    compile_sample(lab, "-m32 -fno-pie")
    lab.link(f"{' '.join(OBJECTS)} -m32 -nostdlib -static -Wl,-e,main", linker)
    assert_from_map(lab, lab.json("map", "app", "--map", "app.map"))


@RECORDS
def test_paths_are_seen_from_where_the_linker_ran(lab, linker, option, record):
    link_sample(lab, linker)
    lab.sh(f"mkdir -p build/bin; mv *.o build; mv app {record} build/bin; cp build/spare.o main.o")
    assert_placed(lab, lab.json("map", "build/bin/app", option, f"build/bin/{record}"), program="build/bin/app")


@RECORDS
def test_moved_inputs_are_known_by_name(lab, linker, option, record):
    link_sample(lab, linker)
    lab.sh("mkdir -p kept/objects; mv *.o kept/objects")
    report = lab.json("map", "app", option, record, "kept")
    assert report["warnings"] == [] and rows_named(report, ".text.scale")[0]["file"] == "kept/objects/scale.o"
    assert_placed(lab, report)


@RECORDS
def test_paths_written_on_windows(lab, option, record):
    compile_sample(lab)
    lab.sh("mkdir -p out/obj; mv *.o out/obj")
    lab.link(" ".join(f"out/obj/{name}" for name in OBJECTS))
    lab.write(record, lab.read(record).replace(b"out/obj/", b"out\\obj\\").replace(b"\n", b"\r\n"))
    report = lab.json("map", "app", option, record)
    assert report["warnings"] == []
    assert_placed(lab, report)


def test_map_printed_after_other_messages(lab, linker):
    link_sample(lab, linker)
    lab.write("app.map", b"removing unused section main.o:(.bss)\n" + lab.read("app.map"))
    assert_from_map(lab, lab.json("map", "app", "--map", "app.map"))


@pytest.mark.parametrize("build_id", ["sha1", "none"])
def test_dependency_file_of_another_link(lab, build_id):
    link_sample(lab, link_flags=f"-Wl,--build-id={build_id}")
    lab.link(f"{' '.join(OBJECTS)} spare.o -Wl,--build-id={build_id}", output="other")
    lab.sh("strip app -o stripped")
    assert lab.json("map", "stripped", "--deps", "app.d")["warnings"] == []
    assert "by the link of other, which is not app" in lab.json("map", "app", "--deps", "other.d")["warnings"][0]


def test_script_that_is_gone_is_only_a_warning(lab):
    lab.write("exports.ver", "{ local: *; };")
    link_sample(lab, link_flags="-Wl,--version-script=exports.ver")
    lab.sh("rm exports.ver")
    report = lab.json("map", "app", "--deps", "app.d")
    assert len(report["warnings"]) == 1 and "exports.ver" in report["warnings"][0]
    assert_placed(lab, report)


def test_inputs_that_are_gone(lab, linker):
    compile_sample(lab)
    lab.sh("ar rc l.a scale.o shift.o")
    lab.link("main.o l.a", linker)
    lab.sh("rm *.o l.a")
    report = lab.json("map", "app", "--map", "app.map")
    gone = {(row["file"], row["member"]) for row in report["inputs"] if row["kind"] == "missing"}
    assert gone == {("main.o", None), ("l.a", "scale.o"), ("l.a", "shift.o")}
    assert len(report["warnings"]) == 1 and "and 2 more, which cannot be found" in report["warnings"][0]
    assert_from_map(lab, report)
    assert [(row["size"], row["prefix"]) for row in rows_named(report, ".data.hot.factor")] == [(4, "hot")]
    assert_refused(lab, ["map", "app", "--deps", "app.d"], "app.d: names main.o, which cannot be found")


def test_map_of_another_link_is_refused_at_its_first_wrong_row(lab, linker):
    link_sample(lab, linker, link_flags="-nostdlib -static -Wl,-e,main,--build-id=none")
    lab.sh("mv app.map old.map")
    lab.compile("shift.c", SHIFT.replace("[3]", "[300]"), EACH)
    lab.link(f"{' '.join(OBJECTS)} -nostdlib -static -Wl,-e,main,--build-id=none", linker)
    lines = lab.read("old.map").decode().splitlines()
    (number,) = (n for n, line in enumerate(lines, 1) if line.startswith(".data  ") or line.endswith(" .data"))
    assert_refused(lab, ["map", "app", "--map", "old.map"], f"old.map:{number}: the map has .data at", "another link")


def test_map_that_is_cut_short(lab, linker):
    link_sample(lab, linker)
    text = lab.read("app.map")
    lab.write("app.map", text[: text.index(b".text.scale")])
    assert_refused(lab, ["map", "app", "--map", "app.map"], "app.map: does not list", "cut short")


def test_debug_section_replaced_since_the_link(lab):
    link_sample(lab, flags="-g")
    lab.sh("objcopy --update-section .debug_line=main.c app")
    report = lab.json("map", "app", "--map", "app.map")
    assert "the map is not used for it" in report["warnings"][0]
    assert {row["fate"] for row in rows_named(report, ".debug_line")} == {"unknown"}
    assert_from_map(lab, report)


def test_map_through_a_pipe(lab):
    link_sample(lab)
    assert_from_map(lab, lab.json("map", "app", "--map", "app.map"))
    piped = lab.run("map", "app", "--map", "/dev/stdin", "--json", input=lab.read("app.map").decode()).stdout
    assert piped == lab.run("map", "app", "--map", "app.map", "--json").stdout


def test_wrong_files_are_named(lab):
    link_sample(lab, flags="-MD")
    lab.write("empty", "")
    os.mkfifo(lab.folder / "fifo")
    for arguments, phrase in (
        (["--map", "main.c"], "main.c: is not a map"),
        (["--map", "empty"], "empty: is empty"),
        (["--map", "fifo"], "fifo: is a FIFO"),
        (["--map", "app"], "app: holds binary data"),
        (["--map", "absent"], "absent: cannot open"),
        (["app.map"], "give it as --map app.map"),
        (["app.d"], "give it as --deps app.d"),
        (["--deps", "app.map"], "is not a Make rule"),
        (["--deps", "main.d"], "not the compiler's"),
        (["--deps", "empty"], "names no object"),
    ):
        assert_refused(lab, ["map", "app", *arguments], phrase)


@pytest.mark.parametrize(
    "rule", ["app: main.o scale.o my\\ shift.o", 'app : main.o \\\n\t"my shift.o" \\\n scale.o\n\nmain.o:\n']
)
def test_dependency_file_written_by_hand(lab, rule):
    link_sample(lab)
    lab.sh("mv shift.o 'my shift.o'")
    lab.write("app.d", f"# inputs\n{rule}")
    assert_placed(lab, lab.json("map", "app", "--deps", "app.d"))


def test_a_map_stands_in_for_its_linked_file(lab, linker):
    lab.compile("a.c", "int used(int); int main(int n) { return used(n); }")
    lab.compile("b.c", "int used(int n) { return n * 41; }")
    lab.compile("c.c", "char spare[90000] = {1};")
    lab.sh("ar rc lib.a b.o c.o")
    lab.link("a.o lib.a", linker)
    loaded = int(lab.sh("size app").split()[-3])
    places = [
        {(row["file"], row["member"], row["name"]): row["offset"] for row in lab.json("map", *files)["input_sections"] if row["output"] == ".text"}
        for files in (("app", "--map", "app.map"), ("--map", "app.map"))
    ]
    assert places[0] == places[1] and ("lib.a", "b.o", ".text") in places[1]
    report = lab.json("summary", "--map", "app.map")
    assert report["output"]["from_map"] and report["summary"]["loaded_bytes"] == loaded


def test_the_nameless_row_after_an_overlay(lab):
    lab.compile("a.s", '.globl _start; _start: ret; .section .long, "ax"; .fill 40, 1, 0x91; .section .short, "ax"; .fill 8, 1, 0x92\n')
    lab.write("s.ld", "SECTIONS { OVERLAY 0x9000 : AT(0x1000) { .one { *(.long) } .two { *(.short) } } .text : { *(.text) } }")
    lab.link("-nostdlib -static a.o -Wl,-T,s.ld,--build-id=none", "lld")
    rows = lab.json("map", "app", "--map", "app.map")["input_sections"]
    assert {row["name"]: row["output"] for row in rows if row["fate"] == "placed"} == {".long": ".one", ".short": ".two", ".text": ".text"}


def test_the_kept_copy_is_of_an_object_that_is_gone(lab, linker):
    inline = "inline int twice(int n) { return 2 * n; }"
    lab.compile("a.cc", inline + "int other(int); int main(int n, char **) { return twice(other(n)); }", "-O0")
    lab.compile("b.cc", inline + "int other(int n) { return twice(n); }", "-O0")
    lab.link("a.o b.o", linker)
    lab.sh("rm a.o")
    rows = lab.json("map", "app", "--map", "app.map")["input_sections"]
    assert {row["file"]: row["reason"] for row in rows if row["name"] == ".text._Z5twicei"} == {"a.o": None, "b.o": "comdat"}
