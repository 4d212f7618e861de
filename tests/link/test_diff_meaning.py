"""The verdict of `secmap diff`, and whom it names. Each expected name is that of the one definition that the sources change."""

import json
import os
import random
import re

import pytest
from lab import need
from test_schema import VALIDATOR

TARGETS = ("x86_64-linux-gnu", "i686-linux-gnu", "aarch64-linux-gnu", "thumbv7m-none-eabi", "armv7a-none-eabi", "riscv64-linux-gnu")
SIDES = {
    "links": "old/app old/a.o --vs new/app new/a.o",
    "reports": "old/app.json new/app.json",
    "objects": "old/a.o new/a.o",
    "alone": "old/app new/app",
    "mixed": "old/app old/a.o --vs new/app",
}
# `first` and `early` grow under GROW, which shifts all that follows.
PROGRAM = """#define KEPT __attribute__((noinline, used))
    #define CHOICE(name, a, b) (CHANGE == name ? b : a)
    enum { NONE, CONSTANT, CALLEE, TEXT, INDEX, VARIABLE, POINTER, REAL };
    volatile int early[1 + 9 * GROW] = {1}, table[8] = {3};
    static volatile int left = 1, right = 2;
    const char *volatile said; volatile float real;
    KEPT static void first(void) { early[0] = 1; if (GROW) { early[2] = left; said = "one more string"; } }
    KEPT static void allow(void) { left = 11; }
    KEPT static void deny(void) { right = 12; }
    void (*volatile vectors[2])(void) = {CHOICE(POINTER, allow, deny), CHOICE(POINTER, deny, allow)};
    KEPT int subject(int n) {
        said = CHOICE(TEXT, "granted", "refused"); CHOICE(CALLEE, deny, allow)(); said = CHOICE(TEXT, "refused", "granted");
        real = CHOICE(REAL, 1.2345f, 1.2346f);
        return n + CHOICE(CONSTANT, 41, 43) + table[CHOICE(INDEX, 2, 3)] + CHOICE(VARIABLE, left, right);
    }
    KEPT void bystander(int n) {
        switch (n) { case 0: allow(); case 1: left = 5; case 2: deny(); case 3: right = n; case 4: said = "by"; case 5: first(); }
    }
    void _start(void) { for (;;) { bystander(subject(left)); vectors[right](); } }"""
CHANGES = ("NONE", "CONSTANT", "CALLEE", "TEXT", "INDEX", "VARIABLE", "POINTER", "REAL")


def build(lab, source, flags=("", ""), link=("", ""), cc="gcc", linker="gcc"):
    """Makes old/ and new/, with V as 0 and 1."""
    need(linker.split()[0])
    for value, side in enumerate(("old", "new")):
        lab.compile(f"{side}/a.c", source, f"-DV={value} {flags[value]}", cc)
        lab.sh(f"cd {side}; {linker} a.o {link[value]} -o app")
        lab.run("--json", f"{side}/app", f"{side}/a.o", "-o", f"{side}/app.json")


def compare(lab, given, status, *options):
    report = lab.json("diff", "--exit-code", *SIDES.get(given, given).split(), *options, status=status)
    VALIDATOR.validate(report)
    return report["diff"]


def named(result):
    return {row["symbol"] for row in result["changed"]} | {row["name"] for row in result["symbols"]}


def marked(lab, given, *options):
    lines = lab.run("diff", *SIDES[given].split(), *options).stdout.splitlines()
    return [" ".join(line.split()) for line in lines if line.startswith(("- ", "+ "))]


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("change", CHANGES)
def test_the_changed_definition_is_named_and_no_bystander(lab, target, change):
    dice = random.Random(target + change)
    common = f"-O1 -mno-global-merge -w {dice.choice(('-fpie', '-fno-pie'))} {dice.choice(('', '-ffunction-sections -fdata-sections'))}"
    expected = {"NONE": set(), "POINTER": {"vectors"}}.get(change, {"subject"})
    for grows in (0, 1):
        flags = (f"{common} -DCHANGE=NONE -DGROW=0", f"{common} -DCHANGE={change} -DGROW={grows}")
        build(lab, PROGRAM, flags, cc=f"clang-22 --target={target}", linker="ld.lld-22")
        for given in SIDES:
            done = lab.run("diff", "--json", *SIDES[given].split())
            result = json.loads(done.stdout)["diff"]
            unsure = {row["symbol"] for row in result["unsure"]}
            found = (named(result) | (unsure & expected if given in ("alone", "mixed") else set())) - {None}
            assert found == expected | ({"first", "early"} if grows else set()), given
            assert (result["differs"] or bool(result["doubt"])) == bool(expected or grows), given


@pytest.mark.parametrize(
    "options, header, values",
    (
        (("-shared -Wl,-soname,a.1", "-shared -Wl,-soname,a.2"), "SONAME", ["a.1", "a.2"]),
        (("-Wl,-rpath,/a", "-Wl,-rpath,/b"), "RUNPATH", ["/a", "/b"]),
        (("-Wl,-dynamic-linker,/a", "-Wl,-dynamic-linker,/b"), "interpreter", ["/a", "/b"]),
        (("", "-z execstack"), "stack", ["rw-", "rwx"]),
        (("", "-Wl,-e,main"), "entry point", ["_start", "main"]),
        (("-Wl,--defsym,K=1", "-Wl,--defsym,K=2"), "symbol K", ["global = 0x1", "global = 0x2"]),
        (("-no-pie -Wl,-Ttext-segment=0x500000", "-no-pie"), "load address", ["0x500000", "0x400000"]),
        (("-shared -Wl,--version-script=../1.ver", "-shared -Wl,--version-script=../2.ver"), "export main", ["global function @@A", "global function @@B"]),
    ),
)
def test_what_the_loader_sees(lab, options, header, values):
    lab.write("1.ver", "A { main; }; B {};")
    lab.write("2.ver", "A {}; B { main; };")
    build(lab, "int main(void) { return 0; }", link=options)
    for given in ("links", "reports", "alone"):
        assert {row["name"]: [row["old"], row["new"]] for row in compare(lab, given, 1)["headers"]}[header] == values


def test_the_order_of_constructors(lab):
    source = """int x; __attribute__((constructor(101 + 2 * V))) void a(void) { x = 1; }
        __attribute__((constructor(102))) void b(void) { x = 2; } int main(void) { return x; }"""
    build(lab, source)
    (row,) = compare(lab, "alone", 1)["headers"]
    assert (row["name"], row["old"], row["new"]) == ("constructors", "a, b, frame_dummy", "b, a, frame_dummy")


@pytest.mark.parametrize("attribute, now", (("weak", "weak function"), ('visibility("protected")', "global protected function")))
def test_the_attributes_of_a_symbol(lab, attribute, now):
    build(lab, f"#if V\n__attribute__(({attribute}))\n#endif\nint f(void) {{ return 1; }}", ("-fPIC",) * 2, ("-shared",) * 2)
    for given in ("links", "reports", "objects", "alone"):
        assert [(row["old"], row["new"]) for row in compare(lab, given, 1)["headers"]] == [("global function", now)]


def test_a_change_that_only_the_linker_made(lab):
    source = "int f(void); int __wrap_f(void) { return 2; } int main(void) { return f() + 1; }"
    lab.compile("f.c", "int f(void) { return 1; }")
    build(lab, source, link=("../f.o", "../f.o -Wl,--wrap=f"))
    assert named(compare(lab, "links", 1)) == named(compare(lab, "alone", 1)) == {"main"}
    assert [row["section"] for row in compare(lab, "reports", 1)["changed"]] == [".text"]


def test_no_patched_byte_goes_unseen(lab):
    build(lab, PROGRAM.replace("_start", "main"), ("-DCHANGE=NONE -DGROW=0 -w",) * 2)
    whole = lab.read("old/app")
    sections = re.findall(r"(\S+) +(?:PROGBITS|NOTE|\w+_ARRAY) +\w+ (\w+) (\w+) \w+ +\w*A", lab.sh("readelf -SW old/app"))
    assert len(sections) > 12
    dice = random.Random(1)
    for name, offset, size in sections:
        for at in (int(offset, 16) + dice.randrange(int(size, 16)) for _ in range(3 * (name != ".note.gnu.build-id"))):
            lab.write("new/app", whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :])
            for given in ("links", "alone"):
                result = lab.json("diff", *SIDES[given].split())["diff"]
                assert result["differs"] or result["doubt"] or name.startswith((".got", ".plt")), (name, at, given)


def test_another_order_of_strings_is_noise(lab):
    texts = [f"message number {n}" for n in range(9)]
    code = "".join(f".globl f{n}; .type f{n}, @function; f{n}: lea .L{n}(%rip), %rax; ret; .size f{n}, 8\n" for n in range(9))
    for side, order in (("old", range(9)), ("new", reversed(range(9)))):
        strings = "".join(f'.L{n}: .string "{texts[n]}"\n' for n in order)
        lab.compile(f"{side}/a.s", f'{code}.section .rodata.str1.1, "aMS", @progbits, 1\n{strings}')
        lab.sh(f"cd {side}; ld -pie -e f0 --build-id a.o -o app; strip app -o stripped")
    assert lab.read("old/stripped") != lab.read("new/stripped")
    for given in ("links", "objects", "alone", "mixed", "old/stripped new/stripped"):
        compare(lab, given, 0)
    compare(lab, "alone", 1, "--strict")


def test_a_number_that_may_be_an_address_is_a_doubt(lab):
    source = 'const char *volatile s; void _start(void) { s = V ? "aaaa" : "bbbb"; s = V ? "bbbb" : "aaaa"; }'
    build(lab, source, ("-fno-pie",) * 2, linker="ld")
    assert [row["symbol"] for row in compare(lab, "alone", 2)["unsure"]] == ["_start"]
    text = lab.run("diff", "old/app", "new/app").stdout
    assert "Cannot tell" in text and "--deps" in text and "No change" not in text
    assert named(compare(lab, "links", 1)) == {"_start"}


def test_stripped_files_and_lto(lab):
    build(lab, "int main(void) { return 3 + V; }", ("-flto",) * 2, ("-flto",) * 2)
    assert named(compare(lab, "links", 1)) == {"main"}
    assert "LTO" in compare(lab, "objects", 2)["doubt"]
    lab.sh("strip old/app new/app")
    assert [row["section"] for row in compare(lab, "alone", 1)["changed"]] == [".text"]


def test_a_released_report_does_not_vouch(lab):
    report = os.path.join(os.path.dirname(__file__), "..", "reports", "schema-1.json")
    assert "Save it again" in compare(lab, f"{report} {report}", 2)["doubt"]


def test_a_renamed_function_and_its_caller(lab):
    source = "__attribute__((noipa)) int NAME(int n) { return n * 77; } int main(int n) { return NAME(n) + 1; }"
    build(lab, source, ("-DNAME=before", "-DNAME=afterwards"))
    for given in ("links", "objects", "alone"):
        result = compare(lab, given, 1)
        assert [(row["old_name"], row["name"]) for row in result["renamed"]] == [("before", "afterwards")] and not named(result)


def test_aliases_are_one_row(lab):
    build(lab, 'int f(int n) { return V ? n * n / (n + 7) : n; } int g(int) __attribute__((alias("f")));', linker="ld -e f")
    assert len(compare(lab, "links", 1)["symbols"]) == 1
    assert marked(lab, "links", "--symbol", "f") == marked(lab, "links", "--symbol", "g") != []


def test_the_crate_hash_of_a_v0_name_is_noise(lab):
    names = ("-DNAME=_RNvCs1a2b3c_4demo5total", "-DNAME=_RNvCs9z8y7x6w_4demo5total")
    build(lab, "__attribute__((noipa)) int NAME(void) { return 7; } int _start(void) { return NAME() + 1; }", names, linker="ld")
    for given in SIDES:
        compare(lab, given, 0)


def test_scattered_hot_code(lab):
    sections = "".join(f'.section .text.hot.h{n}, "ax"; h{n}: .fill 16, 1, {0x90 + n}; .section .text.c{n}, "ax"; .fill 8192, 1, {n + 1}\n' for n in range(4))
    lab.compile("a.s", f"{sections}.text; .globl _start; _start: ret\n")
    lab.write("order", "h0\nh1\nh2\nh3\n")
    need("ld.lld-22")
    lab.sh("ld.lld-22 a.o -o new; ld.lld-22 a.o --symbol-ordering-file=order -o old")
    result = compare(lab, "old a.o --vs new a.o", 1)
    assert result["layout"] == [{"family": "text", "prefix": "hot", "old_pages": 1, "new_pages": 4}]
    assert result["reordered"] and not result["changed"]


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("given", ("objects", "alone"))
def test_the_listing_marks_the_one_instruction(lab, target, given):
    flags = ("-O1 -w -fno-pie -DCHANGE=NONE -DGROW=0", "-O1 -w -fno-pie -DCHANGE=CALLEE -DGROW=1")
    build(lab, PROGRAM, flags, cc=f"clang-22 -mno-global-merge --target={target}", linker="ld.lld-22")
    lines = marked(lab, given, "--symbol", "subject")
    was, now = (line for line in lines if not re.search("nop|granted", line))  # lld may relax adrp to adr on one side
    assert re.fullmatch(r"- .*\bdeny>?", was) and re.fullmatch(r"\+ .*\ballow>?", now)
    assert "not in that symbol" in lab.run("diff", *SIDES[given].split(), "--symbol", "bystander").stdout


def test_an_inserted_instruction_leaves_the_branches_alone(lab):
    for side, extra in (("old", ""), ("new", "inc %edx;")):
        lab.compile(f"{side}/a.s", f"f: 1: test %eax, %eax; je 2f; dec %eax; {extra} jmp 1b; 2: ret; .size f, . - f\n")
    assert marked(lab, "objects", "--code") == ["+ incl %edx"]


@pytest.mark.parametrize("seed", range(3))
def test_a_long_listing_has_no_more_lines_than_edits(lab, seed):
    dice = random.Random(seed)
    old = [f"{dice.choice(('add', 'sub', 'xor', 'or', 'and', 'cmp', 'mov', 'test'))} ${n + 200}, %ebx" for n in range(6000)]
    new = [f"{'not %ecx;' * (dice.random() < 0.3)} {line}" for line in old]
    for side, lines in (("old", old), ("new", new)):
        lab.compile(f"{side}/a.s", "f:\n" + "\n".join(lines) + "\n.size f, . - f\n")
    assert marked(lab, "objects", "--code") == ["+ notl %ecx"] * sum("not" in line for line in new)


def test_the_listing_of_data_and_in_markdown(lab):
    build(lab, "int a, b; struct { int *p; long n; } it = {V ? &b : &a, 7 + V}; int main(void) { return *it.p; }")
    for given in ("links", "alone"):
        assert marked(lab, given, "--symbol", "it") == ["- 0x0: .quad a", "- 0x8: .long 0x7", "+ 0x0: .quad b", "+ 0x8: .long 0x8"]
    comment = lab.run("diff", "old/app", "new/app", "--format", "markdown").stdout
    assert re.search(r"<details>.*`it`.*```diff\n- 0x0: +\.quad a\n.*```\n\n</details>", comment, re.S)
    assert "holds no instructions" in lab.run("diff", *SIDES["reports"].split(), "--code").stdout
    assert "neither build" in lab.run("diff", "old/app", "new/app", "--symbol", "absent", status=2).stderr


def test_strict_explains_each_range(lab):
    # gcc orders these strings by their hashes, so compiling in another folder may move them all.
    lab.write("old/a.c", "int main(void) { return 3; }")
    lab.sh("cd old; gcc -g -S a.c")
    lab.write("new/a.s", lab.read("old/a.s").decode().replace(f"{lab.folder}/old", f"{lab.folder}/new"))
    for side in ("old", "new"):
        lab.sh(f"cd {side}; gcc -c a.s; gcc a.o -o app")
    compare(lab, "links", 0)
    compare(lab, "old/app old/app", 0, "--strict")
    for given in ("links", "objects"):
        ranges = {row["section"]: row for row in compare(lab, given, 1, "--strict")["ranges"]}
        assert set(ranges) - {".note.gnu.build-id"} == {".debug_line_str"}
        assert (ranges[".debug_line_str"]["old_text"], ranges[".debug_line_str"]["new_text"]) == (f"{lab.folder}/old", f"{lab.folder}/new")
    lab.write("new/app", lab.read("old/app")[:15] + b"\1" + lab.read("old/app")[16:])
    assert [(row["section"], row["offset"]) for row in compare(lab, "alone", 1, "--strict")["ranges"]] == [(None, 15)]


def test_split_debug_info(lab):
    build(lab, "#if V\nstruct more { int a, b; } more;\n#endif\nint main(void) { return 0; }", ("-g -gsplit-dwarf",) * 2)
    assert ".debug_info.dwo" in {row["name"] for row in compare(lab, "old/a.dwo new/a.dwo", 1)["output_sections"]}


def test_loaded_bytes_lead(lab):
    types = "".join(f"struct s{n} {{ int member{n}; }};" for n in range(99))
    build(lab, f"#if V\n{types}\n#endif\nchar table[V ? 100 : 200] = {{1}}; void _start(void) {{}}", ("-g -fno-eliminate-unused-debug-types",) * 2, linker="ld")
    result = compare(lab, "links", 1)
    assert result["output_sections"][0]["name"] == ".data"
    assert result["owners"][0]["delta"] > 0 and result["owners"][0]["allocated"]["delta"] == -100
    assert lab.run("diff", *SIDES["links"].split(), "--by", "owner").stdout.splitlines()[1].split()[0] == "-100"
