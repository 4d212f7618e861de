"""A snapshot stands in for its files: every command prints the same and exits the same."""

import hashlib
import json
import os
import pty
import subprocess

import pytest
from builds import MAIN, build, messages
from lab import SECMAP, Lab

SOURCES = {
    "main.c": MAIN,
    "util.c": messages(["one", "another one", r"not UTF-8: \377"], 'const char banner[] = "an array of text";'),
    "wide.c": 'const void *wide(void) { return L"wide"; } double half(double x) { return x * 0.75; } __thread int tls;',
    "copied.c": "#include <stdio.h>\nint quiet(void) { return fflush(stdout); } int common_one;",
    "hot.c": '__attribute__((section(".data.hot."))) int counter = 1; const char *again(void) { return "one"; }',
    "inline.cc": "__attribute__((noinline)) inline int f(int n) { return n * n; } int g(int n) { return f(n) + 1; }",
    "copy.cc": "__attribute__((noinline)) inline int f(int n) { return n * n; } int h(int n) { return f(n) + 1; }",
    "unused.c": 'int unused = 1; const char spare[] = "only in an unused member";',
    # So much code that the linker's own and the C runtime's are a small part.
    "bulk.s": ".text\n.globl bulk\nbulk: .fill 20000, 1, 0x90\n.size bulk, 20000\n.section .note.GNU-stack",
}
FLAGS = "-g -ffunction-sections -fcommon"
LEAK = "SECTIONS { .data.hot : { *(.data.hot.*) } } INSERT BEFORE .data;"

COMMANDS = (
    ("--json",),
    ("summary",),
    ("summary", "--json", "--data", "split"),
    ("map", "--all"),
    ("map", "--json"),
    ("prefixes", "--json"),
    ("check",),
    ("check", "--json", "--data", "split", "--text", "cold", "--allow", "counter"),
    ("check", "--format", "markdown", "--max-size", ".text=100", "--profile", "p.yaml"),
    ("strings",),
    ("strings", "--by", "file", "--json"),
    ("strings", "--by", "string", "--all"),
    ("strings", "--grep", "message|one", "--json"),
    ("profile", "p.yaml", "--json"),
    *(("why", what, "--json") for what in ("message", "f", "stdout", "one", "an array of text", "unsigned int")),
    *(("why", what) for what in ("only in an unused member", ".rodata", "0x1050", "mesage")),
)


def outcome(lab, *arguments):
    call = [SECMAP, *arguments]
    done = subprocess.run(call, cwd=lab.folder, capture_output=True, errors="surrogateescape", timeout=300)
    assert done.returncode in (0, 1, 2), done.stderr
    return done.returncode, done.stdout, done.stderr


def save(lab, files, name="saved.secmap"):
    lab.run("save", *files, "-o", name)
    return [name]


def write_profile(lab):
    hashes = [int.from_bytes(hashlib.md5(text).digest()[:8], "little") for text in (b"one\0", b"an array of text\0")]
    records = [{"Symbol": name, "AccessCount": 9} for name in ("counter", "stdout")]
    records += [{"Hash": value, "AccessCount": 5} for value in hashes]
    part = {"SampledRecords": records, "KnownColdSymbols": ["banner"]}
    lab.write("p.yaml", f"DataAccessProfiles: {json.dumps(part)}\n")


def assert_stands_in(lab, files, commands=COMMANDS):
    """The files of folder `a` are gone while the snapshot answers."""
    write_profile(lab)
    snapshot = save(lab, files)
    expected = {command: outcome(lab, *command, *files) for command in commands}
    lab.sh("mv a gone")
    try:
        for command in commands:
            assert outcome(lab, *command, *snapshot) == expected[command], command
    finally:
        lab.sh("mv gone a")


def sample(lab, linker="bfd", link="", folder="a", **changed):
    sources = SOURCES | {f"{name}.c": text for name, text in changed.items()}
    return build(lab, folder, sources, linker, FLAGS, link, archive=("util.o", "unused.o"))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("built"))
    files = sample(lab)
    lab.sh("strip a/app -o a/stripped; objcopy --only-keep-debug a/app a/app.debug")
    lab.sh("objcopy --add-gnu-debuglink=a/app.debug a/stripped a/linked")
    lab.sh("cp a/app.debug a/wrong.debug; objcopy --add-gnu-debuglink=a/wrong.debug a/stripped a/mislinked")
    lab.sh("echo text > a/wrong.debug")
    lab.run("--json", *files, "-o", "a/report.json")
    return lab, files


@pytest.mark.parametrize("linker, link", [("gold", "-Wl,--icf=all"), ("lld", "-Wl,-O2,--icf=all"), ("mold", "-no-pie")])
def test_it_stands_in_for_a_link_of_any_linker(lab, linker, link):
    assert_stands_in(lab, sample(lab, linker, link))


KINDS = {
    "whole": lambda files: files,
    "stripped": lambda files: ["a/stripped", *files[1:]],
    "some inputs": lambda files: files[:3],
    "with a map": lambda files: ["a/app", "--map", "a/app.map"],
    "map alone": lambda files: ["--map", "a/app.map"],
    "objects alone": lambda files: files[1:-2],
    "linked file alone": lambda files: ["a/app"],
    "stripped file alone": lambda files: ["a/stripped"],
    "debug file alone": lambda files: ["a/app.debug"],
    "with a debug file": lambda files: ["a/stripped", "--debug-file", "a/app.debug"],
    "that finds its debug file": lambda files: ["a/linked"],
    "that warns of its debug file": lambda files: ["a/mislinked"],
    "report": lambda files: ["a/report.json"],
}


@pytest.mark.parametrize("kind", KINDS)
def test_it_stands_in_for_any_kind_of_files(built, kind):
    lab, files = built
    assert_stands_in(lab, KINDS[kind](files))


def test_it_stands_in_for_a_link_that_leaks(lab):
    lab.write("leak.ld", LEAK)
    files = sample(lab, link="-Wl,-T,leak.ld")
    for side in (files, files[:1]):
        assert "counter" in lab.run("check", *save(lab, side), status=1).stdout
        assert_stands_in(lab, side, COMMANDS[:9])


def test_it_knows_references_and_debug_strings(built):
    lab, files = built
    snapshot = save(lab, files)
    (match,) = lab.json("why", "message", *snapshot)["why"]["matches"]
    assert [row["file"] for row in match["referrers"]] == ["a/main.o"]
    assert "-ffunction-sections" in lab.run("strings", "--grep", "^GNU C", "--bytes", "--json", *snapshot).stdout


def test_other_libraries_are_judged_as_they_were_when_it_was_saved(lab):
    lab.write("leak.ld", LEAK)
    libraries = ("a", "int a = 1;", ""), ("b", SOURCES["hot.c"], "-Wl,-T,leak.ld"), ("c", "char c[9000] = {1};", "")
    for name, source, flags in libraries:
        lab.compile(f"a/{name}.c", source, "-fPIC")
        lab.link(f"-shared a/{name}.o {flags}", output=f"a/lib{name}.so")
    lab.write("list", "a/a.o\na/libb.so\na/libc.so\n")
    for files, status in ((["a/libc.so"], 0), (["a/libb.so"], 2), (["@list"], 2)):
        lab.run("check", *save(lab, ["a/liba.so", *files]), status=status)
        assert_stands_in(lab, ["a/liba.so", *files], [("check",), ("check", "--max-size", "total=8K")])


CALLS = "__attribute__((noinline)) int {0}(int n) {{ return n * 77 + 5; }} int caller(int n) {{ return {0}(n) + {1}; }}"
CHANGES = {
    "nothing": {},
    "a string": {"util": messages(["one", "other words"], 'const char banner[] = "an array of text";')},
    "a constant": {"calls": CALLS.format("first", 4)},
    "an array": {"util": SOURCES["util.c"].replace("an array", "an ARRAY")},
    "a size": {"wide": SOURCES["wide.c"] + "const int table[100] = {1};"},
}


@pytest.fixture(scope="module")
def older(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("older"))
    return lab, sample(lab, folder="old", calls=CALLS.format("first", 3))


def newer(lab, changed):
    lab.sh("rm -rf new")
    return sample(lab, folder="new", **{"calls": CALLS.format("first", 3), **changed})


@pytest.mark.parametrize("change", CHANGES)
def test_it_stands_in_on_either_side_of_a_diff_and_as_a_baseline(older, change):
    lab, old = older
    new = newer(lab, CHANGES[change])
    lab.sh("strip new/app -o new/stripped")
    for was, now in ((old, new), (old, new[:1]), (old, ["new/stripped"]), (old[:1], new[:1]), (old[1:-2], new[1:-2])):
        saved_was, saved_now = save(lab, was, "old.secmap"), save(lab, now, "new.secmap")
        for command in (("diff", "--exit-code", "--json"), ("diff", "--all")):
            expected = outcome(lab, *command, *was, "--vs", *now)
            for sides in ((saved_was, now), (was, saved_now), (saved_was, saved_now)):
                assert outcome(lab, *command, *sides[0], "--vs", *sides[1]) == expected, sides
    gate = ("check", "--json", "--new-only", "--max-growth", "total=0", *new, "--baseline")
    assert outcome(lab, *gate, *save(lab, old[:1])) == outcome(lab, *gate, old[0])
    lab.run("--json", *old, "-o", "old.json")
    assert outcome(lab, *gate, *save(lab, old)) == outcome(lab, *gate, "old.json")


def test_with_fixed_addresses_it_stands_in_against_a_linked_file_alone(lab):
    source = 'int cell; long address(void) { return (long)&cell + NUMBER; }'
    old, new = (
        build(lab, folder, SOURCES | {"address.c": source}, flags=f"-fno-pie -DNUMBER={number}", link="-no-pie")
        for folder, number in (("old", 0), ("new", 2))
    )
    expected = lab.json("diff", *old, "--vs", new[0])
    assert lab.json("diff", *save(lab, old), new[0]) == expected
    assert symbols(expected["diff"]["changed"]) == ["address"]


def test_it_counts_what_moved_as_the_files_do(lab):
    for name in "ab":
        cases = "".join(f"case {n}: return rand() + {n * n};" for n in range(9))
        lab.compile(f"{name}.c", f"int rand(void); int {name}(int n) {{ switch (n) {{ {cases} }} return 0; }}", "-O1")
    lab.link("-shared a.o b.o", output="old")
    lab.link("-shared b.o a.o", output="new")
    old, new = ["old", "a.o", "b.o"], ["new", "a.o", "b.o"]
    for side in (old, save(lab, old)):
        assert lab.json("diff", *side, "--vs", *new)["diff"]["reordered"] == 1  # a function, without its jump table


def symbols(rows):
    return [row["symbol"] for row in rows]


def test_the_caller_of_a_renamed_function_is_never_said_to_have_changed(older):
    lab, old = older
    new = newer(lab, {"calls": CALLS.format("other", 3), "hot": SOURCES["hot.c"].replace("= 1", "= 2")})
    saved_old, saved_new = save(lab, old, "old.secmap"), save(lab, new, "new.secmap")
    expected = lab.json("diff", *old, "--vs", *new)
    assert symbols(expected["diff"]["changed"]) == ["counter"] and len(expected["diff"]["renamed"]) == 1
    assert lab.json("diff", *saved_old, "--vs", *new) == lab.json("diff", *old, "--vs", *saved_new) == expected

    both = lab.json("diff", *saved_old, *saved_new)["diff"]
    assert (symbols(both["changed"]), symbols(both["unsure"])) == (["counter"], ["caller"])
    assert any("A snapshot lacks the instructions" in note for note in both["notes"])


def test_listings_and_ranges_say_what_it_lacks(older):
    lab, old = older
    new = newer(lab, CHANGES["a constant"] | CHANGES["an array"])
    snapshot = save(lab, old)
    assert "Give the files of that build" in lab.run("diff", "--symbol", "caller", *snapshot, "--vs", *new).stdout

    exact, result = (lab.json("diff", "--strict", *side, "--vs", *new)["diff"] for side in (old, snapshot))
    assert any("a range may be a whole section" in note for note in result["notes"])
    assert {row["section"] for row in result["ranges"]} == {row["section"] for row in exact["ranges"]} > {".text"}
    in_data = [[row for row in ranges if row["section"] == ".rodata"] for ranges in (exact["ranges"], result["ranges"])]
    assert in_data[0] == in_data[1] and symbols(in_data[0]) == ["banner"]


def test_that_of_a_linked_file_alone_lists_instructions(older):
    lab, old = older
    new = newer(lab, CHANGES["a constant"])
    listing = lab.run("diff", "--code", *save(lab, old[:1]), new[0]).stdout
    assert listing == lab.run("diff", "--code", old[0], new[0]).stdout and "ret" in listing


def test_a_link_of_many_blocks(lab):
    """Over 65,536 rows, and over 4 MiB of names and of bytes that compress to almost nothing."""
    lab.write("a/a.s", "".join(f'.section .data.{"v" * 60}{n},"aw"\n{"w" * 60}{n}: .long {n}\n' for n in range(70_000)))
    lab.write("a/b.s", '.globl _start\n_start: ret\n.section .rodata\n.fill 40 << 20, 1, 0\n.asciz "at the far end"')
    lab.sh("cd a; as a.s -o a.o; as b.s -o b.o; ld.gold a.o b.o -o app")
    commands = [("summary", "--json"), ("why", "at the far end"), ("why", "w" * 60 + "69999")]
    assert_stands_in(lab, ["a/app", "a/a.o", "a/b.o"], commands)
    assert_stands_in(lab, ["a/b.o"], commands[:2])


def test_the_same_link_gives_the_same_bytes(built):
    lab, files = built
    for side in (files, files[:1]):
        first = lab.read(*save(lab, [*side, "--jobs", "1"], "first.secmap"))
        assert lab.read(*save(lab, [*side, "--jobs", "5"])) == first
        assert lab.read(*save(lab, ["first.secmap"])) == first
        assert subprocess.check_output([SECMAP, "save", *side], cwd=lab.folder) == first


def test_it_overwrites_no_input_and_a_failed_run_leaves_the_old_one(built):
    lab, files = built
    before = {name: lab.read(name) for name in (*save(lab, files), "a/app", "a/app.d")}
    assert "would overwrite" in lab.run("save", "saved.secmap", "-o", "saved.secmap", status=2).stderr
    for name in ("a/app", "a/app.d"):
        assert "would overwrite" in lab.run("save", *files, "-o", name, status=2).stderr
    lab.run("save", "no-such.o", "-o", "saved.secmap", status=2)
    assert "binary snapshot" in lab.run("save", "--json", *files, "-o", "saved.secmap", status=2).stderr
    assert {name: lab.read(name) for name in before} == before
    assert not list(lab.folder.glob(".secmap-*"))


def test_it_is_not_written_to_a_terminal(built):
    lab, files = built
    screen, terminal = pty.openpty()
    done = subprocess.run([SECMAP, "save", *files], cwd=lab.folder, stdout=terminal, stderr=subprocess.PIPE, text=True)
    os.close(screen)
    os.close(terminal)
    assert done.returncode == 2 and "add -o" in done.stderr


def test_it_is_given_alone(built):
    lab, files = built
    assert "give it alone" in lab.run("summary", *save(lab, files), "a/main.o", status=2).stderr
