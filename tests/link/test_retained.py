"""What would go with a symbol, held against what the linker drops when it is linked without."""

import random
import re

import pytest
from lab import LINKER_PROGRAMS, NM, need

FLAGS = "-ffunction-sections -fdata-sections -fno-inline -fno-ipa-icf -fno-pie -fno-asynchronous-unwind-tables"


def sizes(lab, file="app"):
    rows = [line.split() for line in lab.sh(f"{NM} -S {file}").splitlines()]
    return {row[3]: int(row[1], 16) for row in rows if len(row) == 4}


def link(lab, linker, arguments="a.o", output="app"):
    need(LINKER_PROGRAMS[linker])
    lab.sh(f"{LINKER_PROGRAMS[linker]} --gc-sections {arguments} -o {output}")


def why(lab, name, files=("app", "a.o")):
    return lab.json("why", name, *files)["why"]["matches"][0]


def graph_source(targets, without=None):
    """A node is a table of the addresses of others. One that is left out is an absolute 0."""
    text = ".globl _start\n.text\n_start: .quad n0\n"
    for node, others in enumerate(targets):
        if node == without:
            text += f".set n{node}, 0\n"
            continue
        text += f'.section .rodata.n{node},"a"\n.globl n{node}\nn{node}: .fill {node + 1}, 8, {node + 1}\n'
        text += "".join(f".quad n{other}\n" for other in others) + f".size n{node}, . - n{node}\n"
    return text


@pytest.mark.parametrize("seed", range(6))
def test_random_graphs_against_the_linker(lab, seed):
    choice = random.Random(seed)
    targets = [[choice.randrange(16) for _ in range(choice.choice([1, 2, 2, 3]))] for _ in range(16)]
    lab.write("a.s", graph_source(targets))
    lab.sh("as a.s -o a.o; ld --gc-sections a.o -o app")
    kept = sizes(lab)
    assert len(kept) > 3
    for name in kept:
        lab.write("b.s", graph_source(targets, int(name[1:])))
        lab.sh("as b.s -o b.o; ld --gc-sections b.o -o less")
        assert why(lab, name)["retained_bytes"] == sum(kept.values()) - sum(sizes(lab, "less").values())


PROGRAM = """char only[3000] = {1}, both[7000] = {1};
int deep(int x) { return only[x] + both[x]; }
int feature(int x) { return deep(x) + 1; }
volatile int v;
void _start(void) { for (;;) v = feature(v) + both[v]; }
"""


def test_what_only_it_keeps(lab, linker):
    lab.compile("a.c", PROGRAM, FLAGS)
    link(lab, linker)
    size = sizes(lab)
    lab.run("save", "app", "a.o", "-o", "saved")
    for files in (("app", "a.o"), ("saved",)):
        match = why(lab, "feature", files)
        assert match["retained_bytes"] == size["feature"] + size["deep"] + size["only"]
        assert [(row["symbol"], row["retained_bytes"]) for row in match["retained"]] == [("deep", size["deep"] + 3000)]
    assert re.search(r"retains +[^\n]*with what only it keeps\n +deep in ", lab.run("why", "feature", "app", "a.o").stdout)


@pytest.mark.parametrize("section", [".vectors", ".rodata.vectors"])
def test_a_kept_table_is_a_root(lab, section):
    lab.compile("a.c", PROGRAM + f'__attribute__((section("{section}"))) void *const vectors[] = {{deep}};', FLAGS)
    lab.write("s.ld", "SECTIONS { . = 0x1000; .text : { KEEP(*(*.vectors)) *(.text*) } }")
    link(lab, "bfd", "-T s.ld a.o -e _start")
    assert why(lab, "feature")["retained_bytes"] == sizes(lab)["feature"]
    assert why(lab, "vectors")["retained_bytes"] == 8


def test_a_vector_table_stays_when_the_code_that_installs_it_goes(lab):
    source = """void tick(void) {}
    __attribute__((section(".isr_vector"))) void *const vectors[] = {tick};
    void install(void) { *(const void *volatile *)0xe000ed08 = vectors; }
    void _start(void) { for (;;) install(); }"""
    lab.compile("a.c", source, FLAGS)
    lab.write("s.ld", "SECTIONS { . = 0x1000; .text : { KEEP(*(.isr_vector)) *(.text*) } }")
    link(lab, "bfd", "-T s.ld a.o -e _start")
    assert why(lab, "install")["retained_bytes"] == sizes(lab)["install"]
    assert why(lab, "vectors")["retained_bytes"] == 8 + sizes(lab)["tick"]


@pytest.mark.parametrize("cc", ["gcc", "clang-22"])
def test_strings_go_as_the_linker_drops_them(lab, linker, cc):
    source = """const char *volatile text;
    __attribute__((noinline)) void feature(void) { text = "a text that only the feature has"; text = "shared"; }
    void _start(void) { for (;;) { CALL; text = "shared"; } }"""
    has_text = {}
    for name, call in (("less", ""), ("app", "feature()")):
        lab.compile("a.c", source.replace("CALL", call), f"{FLAGS.replace('-fno-ipa-icf', '')} -Os", cc)
        link(lab, linker, output=name)
        has_text[name] = b"only the feature" in lab.read(name)
    dropped = len("a text that only the feature has\0") * (has_text["app"] - has_text["less"])
    assert why(lab, "feature")["retained_bytes"] == sizes(lab)["feature"] + dropped


def test_a_folded_function_keeps_its_twin(lab):
    source = """int one(int x) { return x * 77; } int two(int x) { return x * 77; } int feature(int x) { return one(x) + 1; }
    volatile int v; void _start(void) { for (;;) v = feature(v) + two(v); }"""
    lab.compile("a.c", source, FLAGS)
    link(lab, "lld", "--icf=all a.o")
    assert why(lab, "feature")["retained_bytes"] == sizes(lab)["feature"]


def test_a_table_that_describes_a_function_does_not_keep_it(lab):
    lab.compile("a.c", PROGRAM, FLAGS.replace("-fno-ipa-icf", "-fpatchable-function-entry=2"), "clang-22")
    link(lab, "lld")
    size = sizes(lab)
    assert why(lab, "feature")["retained_bytes"] == size["feature"] + size["deep"] + size["only"] + 2 * 8


def test_unknown_where_the_files_cannot_tell(lab):
    lab.compile("a.c", PROGRAM, FLAGS)
    lab.compile("b.c", "int deep(int); int other(int x) { return deep(x) * 3; }", FLAGS)
    link(lab, "bfd", "a.o b.o -u other")
    assert why(lab, "feature", ("app", "a.o", "b.o"))["retained_bytes"] == sizes(lab)["feature"]
    lab.write("report.json", lab.run("--json", "app", "a.o", "b.o").stdout)
    for files in (["app"], ["a.o"], ["app", "a.o"], ["report.json"]):
        assert why(lab, "feature", files)["retained_bytes"] is None
    lab.compile("a.c", PROGRAM, "-fno-inline")
    link(lab, "bfd")
    assert why(lab, "feature")["retained_bytes"] is None
    assert "-ffunction-sections" in lab.run("why", "feature", "app", "a.o").stdout


def test_a_long_chain_takes_no_stack(lab):
    count = 50_000
    lab.write("a.s", graph_source([]) + "".join(
        f'.section .rodata.n{n},"a"\n.globl n{n}\nn{n}: .quad n{(n + 1) % count}\n.size n{n}, 8\n' for n in range(count)))
    lab.sh("as a.s -o a.o")
    link(lab, "lld")
    assert why(lab, "n7")["retained_bytes"] == 8 * (count - 7)
