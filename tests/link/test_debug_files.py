"""Symbols that were split off into a file of their own."""

import pytest
from sample import OBJECTS, SCALE, EACH, assert_placed, assert_refused, link_sample, rows_named

IDENTITIES = pytest.mark.parametrize("build_id", ["sha1", "none"])


def split(lab, linker="bfd", build_id="sha1"):
    link_sample(lab, linker, "-g", f"-Wl,--build-id={build_id}")
    lab.sh(
        "objcopy --only-keep-debug app app.debug; strip app -o bare; objcopy --add-gnu-debuglink=app.debug bare linked"
    )


def assert_symbols_from(lab, report, path):
    assert report["output"]["symbol_file"] == path and report["warnings"] == []
    assert rows_named(report, ".text.shift")[0]["evidence"] == "symbol"
    assert_placed(lab, report)


@IDENTITIES
def test_debug_file_named_or_found(lab, linker, build_id):
    split(lab, linker, build_id)
    for files in (["bare", "--debug-file", "app.debug"], ["linked"], ["bare", "app.debug"], ["app.debug", "bare"]):
        assert_symbols_from(lab, lab.json("map", *files, *OBJECTS), "app.debug")
    assert_symbols_from(lab, lab.json("map", "linked", "--debug-file", "app", *OBJECTS), "app")
    lab.sh("mkdir .debug; mv app.debug .debug")
    assert_symbols_from(lab, lab.json("map", "linked", *OBJECTS), ".debug/app.debug")


@IDENTITIES
def test_debug_file_of_another_link(lab, build_id):
    split(lab, build_id=build_id)
    lab.compile("other.c", SCALE.replace("1234567", "7654321"), f"-g {EACH}")
    lab.link(f"main.o other.o shift.o -Wl,--build-id={build_id}", output="other")
    lab.sh("objcopy --only-keep-debug other app.debug")
    cause = "build ID" if build_id == "sha1" else "checksum"
    assert_refused(lab, ["map", "linked", "--debug-file", "app.debug"], "app.debug: does not belong to linked", cause)
    assert_refused(lab, ["map", "bare", "--debug-file", "other"], "other: does not belong to bare")
    report = lab.json("map", "linked", *OBJECTS)
    assert report["output"]["symbol_file"] is None and cause in report["warnings"][0]


def test_useless_debug_files(lab):
    split(lab)
    assert_refused(lab, ["map", "bare", "--debug-file", "linked"], "linked: has no symbol table")
    assert_refused(lab, ["map", "bare", "--debug-file", "main.c"], "main.c: is a text file")
    assert_refused(lab, ["map", "main.o", "--debug-file", "app.debug"], "needs its output")


def test_debug_only_file_as_the_output(lab, linker):
    split(lab, linker)
    report = lab.json("map", "app.debug", *OBJECTS)
    assert len(report["warnings"]) == 1 and "debug-only" in report["warnings"][0]
    assert_placed(lab, report)
    lab.run("check", "app.debug", *OBJECTS)


def test_split_dwarf_below_a_directory(lab):
    link_sample(lab, flags="-g -gsplit-dwarf")
    report = lab.json("map", "app", ".")
    assert {row["file"] for row in report["inputs"] if row["used"]} == {f"./{name}" for name in OBJECTS}
    assert_placed(lab, report)
