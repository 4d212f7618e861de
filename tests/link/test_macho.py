"""Mach-O, as ld64.lld links it. Expected places come from its map, and other figures from LLVM's tools."""

import json
import pathlib
import re
import struct

import jsonschema
import macho
import pytest
from lab import need

ROOT = pathlib.Path(__file__).parents[2]
SOURCES = {
    "a.cc": """
        #define APART __attribute__((noinline))
        extern "C" { int puts(const char *); int other(int); extern int shared[4]; }
        struct Shape { virtual ~Shape(); virtual int area() { return 4; } };
        Shape::~Shape() {}
        template <class T> APART T twice(T x) { static int calls; return x * 2 + calls++; }
        __attribute__((visibility("hidden"))) int spare(int x) { return x * 91 + 5; }
        __attribute__((cold)) APART int rare(int x) { return puts("said rarely") + x; }
        __attribute__((weak)) int hook(int x) { return x + 1; }
        thread_local int own = 4, own_zero;
        static const char *const names[] = {"first", "second", "third"};
        APART static int guarded(int x) { try { return other(x); } catch (int e) { return e + shared[2]; } }
        static struct Early { Early() { puts("said by both"); } } early;
        int main(int n, char **) {
            Shape shape;
            return twice(n) + guarded(n) + rare(n) + hook(n) + own++ + own_zero++ + puts(names[n]) + puts((char *)&shape);
        }""",
    "b.cc": """
        #define APART __attribute__((noinline))
        extern "C" { int puts(const char *); int shared[4] = {1}; int tally(void); }
        template <class T> APART T twice(T x) { static int calls; return x * 2 + calls++; }
        int hook(int x) { return x + 1; }
        APART int left(int x) { return x * 77; }
        APART int right(int x) { return x * 77; }
        APART int last(int x) { return x * 3.7 + 0.125f * x; }
        extern "C" int other(int x) { return puts("said by both") + puts("both") + twice(x) * SCALE + left(x) + right(x) + last(x) + tally(); }""",
    "a_member_with_a_long_name.c": "__attribute__((common)) int count; int tally(void) { return count++; }",
    "idle.c": "int idle(int x) { return x * 12345; }",
}
INPUTS = ["a.o", "b.o", "lib.a"]
MEMBER = "lib.a(a_member_with_a_long_name.o)"


@pytest.fixture(params=macho.ARCHES)
def arch(request):
    return request.param


def build(lab, arch, options="", flags="", scale=1001, edit=("", "")):
    need("llvm-ar-22")
    for name, source in SOURCES.items():
        lab.compile(name, source.replace("SCALE", str(scale)).replace(*edit), f"-w {flags}", macho.compiler(arch))
    lab.sh("rm -f lib.a; llvm-ar-22 --format=darwin rc lib.a a_member_with_a_long_name.o idle.o")
    return macho.link(lab, arch, INPUTS, options)


def keep(lab, folder):
    lab.sh(f"mkdir {folder}; cp app {' '.join(INPUTS)} {folder}")
    return [f"{folder}/{name}" for name in ("app", *INPUTS)]


def unknown_bytes(report):
    return sum(section["bytes"]["unknown"] for section in report["output_sections"])


@pytest.mark.parametrize(
    "options",
    ["", "-dead_strip -no_exported_symbols", "-dead_strip -no_fixup_chains", "-dylib --icf=all", "-bundle -x -no_fixup_chains"],
)
def test_every_atom_and_byte_is_placed(lab, arch, options):
    truth = build(lab, arch, options)
    for how in ({}, {"stripped": True}, {"stripped": True, "options": ("--map", "app.map")}):
        verdict = truth.hold(**how)
        assert unknown_bytes(verdict.report) == 0 and not verdict.report["warnings"]
        assert [row for row in verdict.report["input_sections"] if row["fate"] == "unknown"] == []


def test_fates(lab, arch):
    rows = build(lab, arch, "-dead_strip --icf=all").hold().rows
    fates = {name: (row["fate"], row["reason"]) for name, row in rows.items()}
    assert fates["a.o", "__Z5sparei"] == ("discarded", "unreferenced")
    assert fates["a.o", "__Z4hooki"] == fates["b.o", "__Z5twiceIiET_S0_"] == ("discarded", "comdat")
    assert fates["b.o", "__Z5righti"] == ("folded", None)
    assert fates[MEMBER, "_count"] == ("placed", None)
    cold = re.findall(r"\[cold func\] (\S+)", lab.sh("llvm-nm-22 -m a.o"))
    assert "__Z4rarei" in cold and {name for (_, name), row in rows.items() if row.get("prefix") == "unlikely"} == set(cold)


def test_exception_tables_are_found_through_eh_frame_too(lab, arch):
    flags = "-femit-dwarf-unwind=always -fomit-frame-pointer -fasynchronous-unwind-tables"
    source = "int f(int);" + "".join(
        f"int g{n}(int x) {{ try {{ asm volatile(\".cfi_escape 0\"); return f(x) * {n + 300}; }} catch (...) {{ return 1; }} }}"
        for n in range(3)
    )
    lab.compile("e.cc", source, flags, macho.compiler(arch))
    truth = macho.link(lab, arch, ["e.o"], "-dylib -dead_strip -exported_symbol __Z2g1i")
    assert "__eh_frame" in lab.read("app.map").decode()
    assert truth.hold(stripped=True).rows["e.o", "GCC_except_table1"]["evidence"] == "relocation"


def test_a_member_beats_the_weak_definitions_of_the_members_that_it_takes(lab, arch):
    weak = "__attribute__((weak)) int setting = 7;"
    lab.compile("main.c", "int outer(void); int main(void) { return outer(); }", "", macho.compiler(arch))
    lab.compile("outer.c", f"{weak} int inner(void); int outer(void) {{ return inner() + setting; }}", "", macho.compiler(arch))
    lab.compile("inner.c", f"{weak} int inner(void) {{ return setting * 3; }}", "", macho.compiler(arch))
    lab.sh("llvm-ar-22 --format=darwin rc lib.a inner.o outer.o")
    truth = macho.link(lab, arch, ["main.o", "lib.a"])
    assert list(truth.files.values())[1:] == ["lib.a(inner.o)", "lib.a(outer.o)"] and "_setting" in truth.listed["lib.a(outer.o)"]
    truth.hold(floor=75)


def test_an_ordering_file_and_an_object_that_is_not_cut(lab, arch):
    lab.write("order", "_other\n__Z4lefti\n_main\n")
    build(lab, arch)
    lab.compile("whole.s", ".globl _one, _two\n_one: ret\n_two: nop\nret\n", "", macho.compiler(arch))
    rows = macho.link(lab, arch, [*INPUTS, "whole.o"], "-order_file order").hold(stripped=True, floor=90).rows
    assert rows["whole.o", "_one"] is rows["whole.o", "_two"]


def test_thunks(lab):
    lab.compile("a.c", "int far(int); int main(int n, char **v) { return far(n) + 1; }", "", macho.compiler("arm64"))
    lab.compile("b.c", "int main(int, char **); int far(int n) { return main(n, 0) * 77; }", "", macho.compiler("arm64"))
    fill = "".join(f"_fill{n}: .space 9000000, 1\n" for n in range(15))
    lab.write("fill.s", f".subsections_via_symbols\n.p2align 2\n{fill}")
    lab.sh(f"{macho.compiler('arm64')} -c fill.s")
    verdict = macho.link(lab, "arm64", ["a.o", "fill.o", "b.o"], "-no_adhoc_codesign -no_uuid").hold()
    thunks = re.findall(r"\t(0x\w+)\t.*\.thunk\.", lab.read("app.map").decode())
    lab.sh("rm app fill.o")
    assert thunks and verdict.report["output_sections"][0]["bytes"]["linker"] == sum(int(size, 16) for size in thunks)


def test_safe_thunks_are_no_sign_of_a_rebuilt_object(lab):
    source = "".join(f"int {name}(int x) {{ return x * 77 + 5; }}" for name in "fg") + "void *all[] = {f, g};"
    lab.compile("a.c", source, "-faddrsig", macho.compiler("arm64"))
    truth = macho.link(lab, "arm64", ["a.o"], "-dylib --icf=safe_thunks")
    assert truth.listed["a.o"]["_g"][1] == 4
    for options in ((), ("--map", "app.map")):
        report = lab.json("map", "app", "a.o", *options)
        assert not report["warnings"] and unknown_bytes(report) <= 4
        assert [row["fate"] for row in report["input_sections"] if row["name"] == "__TEXT,__text"] == ["placed", "folded"]


@pytest.mark.parametrize("seed", [4, 5, 6, 7, 18, 19])
def test_generated_programs(lab, seed):
    arch = macho.ARCHES[seed % 2]
    inputs = macho.build(lab, seed, arch)
    for options in ("-e __start", "-e __start -dead_strip -no_fixup_chains -no_exported_symbols", "-dylib -all_load --icf=all"):
        truth = macho.link(lab, arch, inputs, options)
        truth.hold(floor=90)
        truth.hold(floor=85, stripped=True)


def test_real_c(lab):
    """A part of secmap itself, with the C library's headers in place of an SDK's."""
    headers = f"-w -U__nonnull -D_GNU_SOURCE -I{ROOT} -isystem /usr/aarch64-linux-gnu/include -isystem /usr/include"
    sources = sorted((ROOT / "core" / "place" / "pools").glob("*.c"))
    need("clang-22", "aarch64-linux-gnu-gcc")
    lab.sh(f"{macho.compiler('arm64')} -O1 {headers} -c {' '.join(map(str, sources))}")
    truth = macho.link(lab, "arm64", [f"{source.stem}.o" for source in sources], "-e _pools_observe -dead_strip -no_exported_symbols")
    assert min(truth.hold(floor=99, stripped=stripped).right for stripped in (False, True)) > 20


def test_cold_functions_lie_together_unless_an_order_names_them(lab):
    build(lab, "arm64")
    assert lab.json("check", "app", *INPUTS, "--text=cold")["passed"]
    lab.write("order", "__Z4rarei\n__Z4lefti\n")
    build(lab, "arm64", "-order_file order", edit=("APART int last", "__attribute__((cold)) APART int last"))
    assert "-order_file" in lab.run("check", "app", *INPUTS, "--text=cold", status=1).stdout


def test_strings(lab, arch):
    build(lab, arch)
    report = lab.json("strings", "app", *INPUTS)
    assert report["pool_totals"]["duplicate_bytes"] == len("said by both\0")
    assert "--tail-merge-strings" in lab.run("strings", "app", *INPUTS).stdout
    build(lab, arch, "--tail-merge-strings")
    assert lab.json("strings", "app", *INPUTS)["pool_totals"]["tail_bytes"] == len("both\0")
    build(lab, arch, "--no-deduplicate-strings")
    assert "--no-deduplicate-strings" in lab.run("strings", "app", *INPUTS).stdout


def test_literals(lab):
    for name in "ab":
        lab.compile(f"{name}.c", f"double {name}(double x, float y) {{ return x * 3.7 + y * 0.3f; }}", "", macho.compiler("x86_64"))
    macho.link(lab, "x86_64", ["a.o", "b.o"], "-dylib")
    assert lab.json("strings", "app", "a.o", "b.o")["pool_totals"]["duplicate_bytes"] == 8 + 4


def test_size_and_budgets(lab, arch):
    need("llvm-size-22")
    truth = build(lab, arch)
    listed = lab.sh("llvm-size-22 -m app")
    sections = {row["name"]: row["bytes"] for row in lab.json("size", "app", "--by", "section", "--all")["size"]["rows"]}
    text = int(re.search(r"Section __text: (\d+)", listed)[1])
    assert sections["__TEXT,__text"] == text
    assert sum(sections.values()) == sum(map(int, re.findall(r"Section \w+: (\d+)", listed)))
    segments = {row["name"] for row in lab.json("size", "app", "--by", "segment")["size"]["rows"]}
    assert segments == {"__TEXT", "__DATA_CONST", "__DATA"}
    symbols = lab.json("size", "app", *INPUTS, "--by", "symbol", "--all")["size"]["rows"]
    assert {"name": "_tally", "bytes": truth.listed[MEMBER]["_tally"][1]}.items() <= next(r for r in symbols if r["name"] == "_tally").items()
    lab.run("check", "app", *INPUTS, "--max-size", f"__TEXT,__text={text}")
    lab.run("check", "app", *INPUTS, "--max-size", f"__TEXT,__text={text - 1}", status=1)


def test_why(lab, arch):
    truth = build(lab, arch, "-dead_strip")
    for name in ("tally", "_tally"):
        match = lab.json("why", name, "app", *INPUTS)["why"]["matches"][0]
        assert (match["file"], int(match["address"], 16)) == ("lib.a", truth.listed[MEMBER]["_tally"][0])
    assert "reached from the entry point" in lab.run("why", "left", "app", *INPUTS).stdout
    assert "start-up" in lab.run("why", "__GLOBAL__sub_I_a.cc", "app", *INPUTS).stdout
    assert "so -dead_strip removed it" in lab.run("why", "spare", "app", *INPUTS).stdout
    assert "__TEXT,__text left(int)" in lab.run("map", "app", *INPUTS, "--all").stdout


@pytest.mark.parametrize("options", ["", "-no_fixup_chains"])
def test_diff(lab, arch, options):
    build(lab, arch, options)
    old = keep(lab, "old")
    lab.run("save", *old, "-o", "old.secmap")
    lab.sh("mv app first")
    macho.link(lab, arch, INPUTS, options)
    for sides in ((*old, "--vs", "app", *INPUTS), ("old.secmap", "app"), ("old/app", "app")):
        lab.run("diff", "--exit-code", *sides)

    def changed(*sides):
        report = lab.json("diff", *sides)["diff"]
        return [row["symbol"] for row in report["changed"]] + [row["name"] for row in report["symbols"]]

    for edit, symbol in ((("1001", "1003"), "_other"), (("return other(x)", "return rare(x)"), "__ZL7guardedi")):
        build(lab, arch, options, edit=edit)
        for sides in ((*old, "--vs", "app", *INPUTS), ("old.secmap", "--vs", "app", *INPUTS), ("old/app", "app")):
            assert symbol in changed(*sides) and "__Z4lasti" not in changed(*sides) and "__Z4rarei" not in changed(*sides)
        mixed = lab.json("diff", "old.secmap", "app")["diff"]
        assert mixed["differs"] or mixed["doubt"]
        assert set(changed("old.secmap", "app")) <= set(changed("old/app", "app"))
    build(lab, arch, f"{options} -rpath /opt/lib")
    assert "/opt/lib" in lab.run("diff", "old/app", "app").stdout


def test_saved_links_answer_alike(lab, arch):
    build(lab, arch, "-dead_strip --icf=all")
    lab.run("save", "app", *INPUTS, "-o", "saved.secmap")
    lab.run("--json", "app", *INPUTS, "-o", "saved.json")
    jsonschema.validate(json.loads(lab.read("saved.json")), json.loads((ROOT / "docs" / "secmap.schema.json").read_text()))
    for command in (("map", "--all"), ("summary",), ("prefixes",), ("strings",)):
        assert len({lab.run(*command, *files).stdout for files in (("app", *INPUTS), ["saved.secmap"], ["saved.json"])}) == 1
    assert lab.run("why", "tally", "saved.secmap").stdout == lab.run("why", "tally", "app", *INPUTS).stdout


def test_the_map_alone(lab, arch):
    truth = build(lab, arch)
    owners = {row["name"]: row["bytes"] for row in lab.json("size", "--map", "app.map", "--by", "owner", "--section", "*__text")["size"]["rows"]}
    assert owners[MEMBER] == truth.listed[MEMBER]["_tally"][1]
    lab.sh("rm b.o")
    verdict = macho.Verdict(macho.Truth(lab, ["a.o", "lib.a"], "app", False), lab.json("map", "app", "--map", "app.map"))
    assert not verdict.wrong and not verdict.missed and "b.o" in verdict.report["warnings"][0]
    macho.link(lab, arch, ["a.o"], output="other")
    assert "another link" in lab.run("map", "app", "--map", "other.map", status=2).stderr


def test_a_rebuilt_object_is_named(lab, arch):
    build(lab, arch)
    lab.sh("mv app first")
    build(lab, arch, scale=1003)
    assert "b.o: was rebuilt" in lab.run("map", "first", *INPUTS).stderr


def test_record(lab, arch):
    build(lab, arch)
    lab.write("list", "a.o\nb.o\n")
    lab.sh("mv app plain")
    lab.run("record", "--", *f"{macho.command(arch)} -filelist list lib.a -o app".split())
    assert lab.read("app") == lab.read("plain")
    lab.sh("rm *.o lib.a; llvm-strip-22 app")
    assert lab.json("why", "_tally", "app")["why"]["matches"][0]["file"] == "lib.a"


def test_universal_files(lab):
    need("llvm-lipo-22")
    for arch in macho.ARCHES:
        build(lab, arch)
        keep(lab, arch)
    for name in ("app", *INPUTS):
        lab.sh(f"llvm-lipo-22 -create arm64/{name} x86_64/{name} -output {name}")
    assert "app: is a universal file, with slices for x86_64 and arm64; choose one with --arch" in lab.run("summary", "app", status=2).stderr
    assert "app: has no slice for ppc" in lab.run("summary", "app", "--arch", "ppc", status=2).stderr
    assert "leave --arch out" in lab.run("summary", "arm64/app", "--arch", "x86_64", status=2).stderr
    for arch in macho.ARCHES:
        thin = lab.json("map", f"{arch}/app", *(f"{arch}/{name}" for name in INPUTS))["output_sections"]
        assert lab.json("map", "app", *INPUTS, "--arch", arch)["output_sections"] == thin
        assert lab.json("map", f"{arch}/app", *INPUTS)["output_sections"] == thin


def test_what_does_not_apply_says_so(lab):
    build(lab, "arm64", flags="-g")
    need("dsymutil-22")
    lab.sh("dsymutil-22 --flat app -o app.dwarf; gcc -x c -c /dev/null -o elf.o")
    assert "dSYM" in lab.run("map", "app", "app.dwarf", status=2).stderr
    assert "dSYM" in lab.run("map", "app", "--debug-file", "app.dwarf", status=2).stderr
    assert "dSYM" in lab.run("size", "app", "--by", "source").stdout
    assert "cannot mix formats" in lab.run("map", "app", "elf.o", status=2).stderr
    assert "partial links" in lab.run("map", "--linked", "a.o", "b.o", status=2).stderr


def test_damage_is_refused(lab):
    build(lab, "arm64")
    program, thing = lab.read("app"), lab.read("a.o")
    text = thing.index(b"__text\0")
    relocations = struct.unpack_from("<I", thing, text + 56)[0]
    fixups = struct.unpack_from("<I", program, program.index(struct.pack("<II", 0x80000034, 16)) + 8)[0]
    exports = struct.unpack_from("<I", program, program.index(struct.pack("<II", 0x80000033, 16)) + 8)[0]

    def patched(data, at, new):
        return data[:at] + new + data[at + len(new) :]

    for name, data, cause in (
        ("bad.o", thing[:20], "ends inside its load commands"),
        ("bad.o", thing[: len(thing) // 2], "outside the file"),
        ("bad.o", patched(thing, 36, bytes(4)), "has a false size"),
        ("bad.o", patched(thing, text + 40, struct.pack("<Q", 1 << 50)), "over the limit of 64 TiB"),
        ("bad.o", patched(thing, relocations, b"\xff\xff\xff\x7f"), "a relocation of section 1 lies outside it"),
        ("bad", patched(program, fixups + 16, b"\xff" * 4), "cannot read its fixups"),
        ("bad", patched(program, exports, b"\0\1_\0\0"), "cannot read its exports"),
        ("bad", struct.pack(">7I", 0xCAFEBABE, 1, 0x100000C, 0, 64, 1 << 20, 14), "slice for arm64 lies outside"),
    ):
        lab.write(name, data)
        message = lab.run("map", name, "b.o", status=2).stderr
        assert f"{name}: " in message and cause in message
