"""The gate does not pass on what it has not compared."""

import json
import subprocess

import prefixed
import pytest
from lab import SECMAP, need
from prefixed import errors, symbols

ENTRY = "void _start(void) { for (;;); }"
KEEP_HOT = """SECTIONS { .text 0x10000 : { *(.text*) } .data.hot ALIGN(4096) : { *(.data.hot.*) }
    .bss.hot : { *(.bss.hot.*) } .data : { *(.data*) } }"""


def hot(declaration, family="data"):
    return f'__attribute__((used, section(".{family}.hot."))) {declaration};'


def link(lab, sources, options="", output="app"):
    for name, source in sources.items():
        lab.compile(f"{name}.c", source, "-fPIC")
    lab.write("s.ld", KEEP_HOT)
    lab.sh(f"ld -T s.ld {options} {' '.join(f'{name}.o' for name in sources)} -o {output}")


@pytest.mark.parametrize("options, status", (("", 1), ("-s", 1), ("-x", 2)))
def test_a_variable_among_allowed_ones_is_no_padding(lab, options, status):
    wide = "char %s __attribute__((aligned(64)))"
    link(lab, {"a": ENTRY + hot(wide % "a", "bss"), "mine": hot("static int mine[3]", "bss"), "b": hot(wide % "b", "bss")}, options)
    lab.run("check", "app", "a.o", "b.o", "--allow", "a.o", "--allow", "b.o", status=status)


def test_every_library_is_judged(lab):
    link(lab, {"a": ENTRY}, "-shared", "liba.so")
    link(lab, {"b": hot("int b = 1")}, "-shared", "libb.so")
    link(lab, {"c": "char c[9000] = {1};"}, "-shared", "libc.so")
    assert lab.json("check", "liba.so", "libc.so")["passed"]
    for files in (["liba.so", "libb.so"], ["liba.so", "a.o", "libb.so"]):
        assert "libb.so" in lab.run("check", *files, status=2).stderr
    assert "libc.so" in lab.run("check", "liba.so", "libc.so", "--max-size", "total=8K", status=2).stderr


@pytest.mark.parametrize("options", ("", "-s"))
def test_new_only_sees_a_second_static_of_one_name(lab, options):
    sources = {"a": ENTRY + hot("static int count = 1")}
    link(lab, sources, options, "old")
    assert lab.json("check", "old", "--baseline", "old", "--new-only")["passed"]
    link(lab, sources | {"b": hot("static int count = 1")}, options)
    assert errors(lab.json("check", "app", "--baseline", "old", "--new-only", status=1), "hot-leak")


def test_new_only_sees_a_static_that_replaces_its_namesake(lab):
    link(lab, {"a": ENTRY, "b": hot("static int count = 1")}, output="old")
    link(lab, {"a": ENTRY, "c": hot("static int count = 1")})
    assert symbols(errors(lab.json("check", "app", "--baseline", "old", "--new-only", status=1))) == {"count"}


@pytest.mark.parametrize("flags", ("-s", "-g1"))
def test_debug_info_does_not_pay_for_growth(lab, flags):
    lab.write("a.c", "#include <stdio.h>\nchar table[SIZE] = {1}; int main(int n) { return table[n]; }")
    lab.sh(f"gcc -g3 -DSIZE=32 a.c -o old; gcc {flags} -DSIZE=2080 a.c -o app")
    assert len(lab.read("app")) < len(lab.read("old"))
    (budget,) = lab.json("check", "app", "--baseline", "old", "--max-growth", "total=2047", status=1)["budgets"]
    assert budget["size"] - budget["baseline_size"] == 2048


def test_only_the_last_relro_segment_counts(lab):
    lab.compile("a.s", '.globl _start; _start: ret; .section .data.rel.ro.hot.a, "aw"; .quad 1; .section .data.rel.ro, "aw"; .quad 2\n')
    script = """PHDRS { all PT_LOAD; first 0x6474e552; last 0x6474e552; }
        SECTIONS { .text 0x10000 : { *(.text) } :all
            .data.rel.ro.hot ALIGN(4096) : { *(.data.rel.ro.hot.*) } :all :%s
            .data.rel.ro ALIGN(4096) : { *(.data.rel.ro) } :all :%s }"""
    need("ld.lld-22")
    for segments, status in ((("first", "last"), 1), (("last", "first"), 0)):
        lab.write("s.ld", script % segments)
        lab.sh("ld.lld-22 -z norelro -T s.ld a.o -o app")
        assert len(errors(lab.json("check", "app", "a.o", "--data=split", status=status), "relro-escape")) == status


@pytest.mark.parametrize("home, layout, rule", (("hot", "split", "misplaced"), ("unlikely", "split", None), ("split", "cold", None), ("split", "merged", "unlikely-leak")))
def test_split_code_is_cold(lab, home, layout, rule):
    lab.compile("a.s", '.globl _start; _start: ret; .section .text.split.f, "ax"; f.cold: .fill 9, 1, 0x91\n')
    lab.write("s.ld", f"SECTIONS {{ .text.{home} 0x10000 : {{ *(.text.split.*) }} .text : {{ *(.text) }} }}")
    lab.sh("ld -T s.ld a.o -o app")
    report = lab.json("check", "app", "a.o", f"--text={layout}", status=int(bool(rule)))
    assert [finding["rule"] for finding in errors(report)] == [rule] * bool(rule)


@pytest.mark.parametrize("given", (["a.o"], ["other.o"]))
def test_a_layout_needs_all_inputs_and_a_doubt_is_in_the_json(lab, linker, given):
    for name, source in {"a": "int main(void) { return 0; }", "b": hot("int b = 5"), "other": "int other = 6;"}.items():
        lab.compile(f"{name}.c", source)
    lab.link("a.o b.o", linker)
    lab.run("check", "app", *given, "--data=split", "--json", "-o", "out.json", status=2)
    report = json.loads(lab.read("out.json"))
    assert report["passed"] is False and "--data=split" in report["doubts"][0]


def test_a_function_named_hot_hides_no_constants(lab):
    lab.compile("a.s", '.globl hot; .type hot, @function; hot: ret; .size hot, 1; .section .rodata.cst8.hot., "aM", @progbits, 8; .quad 99\n')
    lab.write("s.ld", "SECTIONS { .text 0x10000 : { *(.text) } .rodata.hot : { *(.rodata.*) } }")
    lab.sh("ld -e hot -T s.ld a.o -o app")
    assert errors(lab.json("check", "app", status=1), "hot-leak")


def test_a_string_is_charged_to_the_object_that_alone_brings_it(lab, linker):
    lab.compile("a.c", "const char table[600] = {1}; int main(int n) { return table[n]; }")
    lab.compile("b.c", 'const char *text = "%s";' % ("x" * 2999))
    lab.link("a.o b.o", linker)
    assert lab.json("summary", "app", "a.o", "b.o")["summary"]["largest_owners"][0] == {"file": "b.o", "bytes": 3008}
    (finding,) = errors(lab.json("check", "app", "a.o", "b.o", "--max-size", ".rodata*=1K", status=1))
    assert [(cause["file"], cause["bytes"]) for cause in finding["causes"][:2]] == [("b.o", 3000), ("a.o", 600)]


@pytest.mark.parametrize("count, notes", ((3, 0), (300, 1)))
def test_tails_get_a_note_only_when_they_would_save_much(lab, count, notes):
    texts = ", ".join(f'"ending {n}", "an ending {n}"' for n in range(count))
    lab.compile("a.c", f"const char *texts[] = {{{texts}}}; int main(void) {{ return 0; }}", "-g")
    lab.link("a.o", "lld")
    assert [f["rule"] for f in lab.json("check", "app", "a.o")["findings"]] == ["unmerged-tails"] * notes
    assert "unmerged-tails" in {saving["rule"] for saving in lab.json("strings", "app", "a.o")["missed_savings"]}


def test_alignment_is_named_where_packing_would_not_help(lab):
    lab.compile("a.s", '.globl _start; _start: .fill 3000, 1, 0x90; .section .text.hot.f, "ax"; .fill 3000, 1, 0x91\n')
    need("ld.lld-22")
    lab.sh("ld.lld-22 -Ttext=0x400000 a.o -o app")
    assert "touches 2 pages of 4.00 KiB; aligned to a page, it would need 1." in lab.run("prefixes", "app", "a.o").stdout


def test_warnings_for_a_closed_stream_stay_out_of_the_results(lab):
    lab.compile("a.c", "int main(void) { return 0; }", "-flto")
    lab.link("a.o")
    subprocess.run(["sh", "-c", '"$0" --json app a.o -o out.json 2>&-', SECMAP], cwd=lab.folder, check=True)
    assert json.loads(lab.read("out.json"))["warnings"]


def test_a_stripped_library_with_kept_relocations(lab):
    lab.compile("a.c", "int counter = 1; int get(void) { return counter; }", "-fPIC")
    lab.link("-shared a.o -Wl,--emit-relocs")
    lab.sh("strip app")
    address = int(lab.sh("nm -D app | grep counter").split()[0], 16)
    (row,) = (row for row in lab.json("map", "app", "a.o")["input_sections"] if row["name"] == ".data")
    assert (row["evidence"], row["offset"]) == ("symbol", address - prefixed.sections(lab, "app")[".data"][0])


def test_a_copied_variable_is_no_missing_input(lab, linker):
    lab.compile("a.c", "extern char **environ; " + hot("int a = 1") + "int main(void) { return !environ; }", "-fno-pie")
    lab.link("-no-pie a.o", linker)
    assert not lab.json("check", "app", "a.o", "--data=cold")["doubts"]
