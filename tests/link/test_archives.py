"""Every kind of archive gives the answer of the plain objects."""

import pytest
from lab import need
from sample import EACH, address_of, addresses, assert_placed, assert_refused, compile_sample, rows_named, usage

MEMBERS = "scale.o shift.o spare.o"
ARCHIVES = {
    "gnu": f"ar rc lib/l.a {MEMBERS}",
    "no index": f"ar rcS lib/l.a {MEMBERS}",
    "bsd": f"llvm-ar-22 rc --format=bsd lib/l.a {MEMBERS}",
    "darwin padding": f"llvm-ar-22 rcS --format=darwin lib/l.a {MEMBERS}",
    "64-bit index": f"SYM64_THRESHOLD=1 llvm-ar-22 rc lib/l.a {MEMBERS}",
    "thin": f"mkdir sub; mv {MEMBERS} sub; ar rcT lib/l.a sub/*.o",
    "thin, absolute": 'ar rcT lib/l.a "$PWD"/s*.o',
    "thin in thin": "mkdir sub; mv s*.o sub; ar rcT sub/t.a sub/sh*.o sub/sp*.o; ar rcT lib/l.a sub/scale.o sub/t.a",
    "plain in thin": "ar rc inner.a shift.o spare.o; ar rcT lib/l.a scale.o inner.a",
    "other members": f"printf odd >lib.rmeta; : >empty; ar rc lib/l.a lib.rmeta empty main.c {MEMBERS}",
}


@pytest.mark.parametrize("kind", ARCHIVES)
def test_archive_of_each_kind(lab, kind):
    need("llvm-ar-22")
    compile_sample(lab)
    lab.link("main.o scale.o shift.o")
    lab.sh(f"mkdir lib; {ARCHIVES[kind]}")
    report = lab.json("map", "app", "main.o", "lib/l.a")
    assert usage(report) == {"main.o": True, "scale.o": True, "shift.o": True, "spare.o": False}
    assert_placed(lab, report)


@pytest.mark.parametrize("option", ["--map=app.map", "--deps=app.d"])
def test_thin_archive_as_each_linker_names_it(lab, linker, option):
    compile_sample(lab)
    lab.sh(f"mkdir lib; {ARCHIVES['thin']}")
    lab.link("main.o lib/l.a", linker)
    report = lab.json("map", "app", option)
    members = {row["member"]: row["used"] for row in report["inputs"] if row["file"] == "lib/l.a"}
    assert members == {"../sub/scale.o": True, "../sub/shift.o": True, "../sub/spare.o": False}
    assert_placed(lab, report)


def test_rust_library(lab):
    need("rustc")
    lab.write("lib.rs", '#![no_std]\n#[no_mangle] pub extern "C" fn triple(n: i32) -> i32 { n.wrapping_mul(333) }\n')
    lab.sh("rustc -O --crate-type=rlib lib.rs -o libtriple.rlib")
    lab.compile("main.c", "int triple(int);\nint main(int n, char **words) { return triple(n); }\n")
    lab.link("main.o libtriple.rlib")
    assert_placed(lab, lab.json("map", "app", "main.o", "libtriple.rlib"), {".text.triple": "triple"})


def link_namesakes(lab, linker):
    """Both util.o have a .text and a .data.hot. of the same sizes."""
    for folder, number in (("x", 111), ("y", 222)):
        source = f'__attribute__((section(".data.hot."))) int {folder}_count = {number};\n'
        lab.compile(f"{folder}/util.c", source + f"int {folder}(int n) {{ return n * {number} + {folder}_count; }}\n")
    lab.compile("main.c", "int x(int), y(int);\nint main(int n, char **words) { return x(n) + y(n); }\n", EACH)
    lab.sh("ar qcs l.a x/util.o y/util.o")
    lab.link("main.o l.a", linker)


@pytest.mark.parametrize("files", [("main.o", "l.a"), ("--map", "app.map")], ids=["inputs", "map"])
def test_two_members_of_one_name_stay_apart(lab, linker, files):
    link_namesakes(lab, linker)
    report = lab.json("map", "app", *files)
    truth = addresses(lab)
    for name, symbols in ((".text", ("x", "y")), (".data.hot.", ("x_count", "y_count"))):
        rows = [row for row in rows_named(report, name) if row["member"] == "util.o"]
        assert {row["namesake"]: address_of(report, row) for row in rows} == {
            1: truth[symbols[0]],
            2: truth[symbols[1]],
        }


def test_two_members_of_one_name_stay_apart_in_text(lab):
    link_namesakes(lab, "bfd")
    for arguments, status in ((("map", "--all", "app"), 0), (("check",), 1)):
        text = lab.run(*arguments, "main.o", "l.a", status=status).stdout
        assert "l.a(util.o#1)" in text and "l.a(util.o#2)" in text
    assert "l.a(util.o#2)" in lab.run("why", "y_count", "app", "main.o", "l.a").stdout


def test_equal_members_of_one_name_are_not_called_unused(lab, linker):
    lab.compile("same.s", '.section .data.hot.,"aw"\n.ascii "same"\n', "-Wa,--noexecstack")
    lab.compile("main.c", "int main(void) { return 0; }\n")
    lab.sh("ar qc l.a same.o same.o")
    lab.link("main.o -Wl,--whole-archive l.a -Wl,--no-whole-archive", linker)
    report = lab.json("map", "app", "--map", "app.map")
    assert [row["used"] is not False for row in report["inputs"] if row["member"] == "same.o"] == [True, True]
    lab.run("check", "--data=split", "app", "--map", "app.map", status=2)


def test_broken_archives_are_refused(lab):
    compile_sample(lab)
    lab.sh("ar rc l.a scale.o shift.o; head -c -100 l.a >cut.a; ar rcT thin.a spare.o; rm spare.o")
    lab.sh("head -c 300 shift.o >half.o; ar rcS half.a scale.o half.o")
    assert_refused(lab, ["map", "cut.a"], "cut.a: it ends inside a member")
    assert_refused(lab, ["map", "thin.a"], "thin.a(spare.o): spare.o is missing")
    assert_refused(lab, ["map", "half.a"], "half.a(half.o): ", "truncated")
