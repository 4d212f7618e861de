"""The views of `secmap strings`: by file, by string, --grep, and what was left on the table."""

import random
import struct

import pytest
from pooled import link, rodata, strings_object


def shares(lab, files, *keys):
    rows = lab.json("strings", "--by", "file", *files)["files"]
    return {row["file"]: tuple(row[key] for key in keys) for row in rows if row["output"] != ".comment"}


def missed(lab, files):
    rows = lab.json("strings", *files)["missed_savings"]
    return {row["rule"]: row for row in rows if row["output"] != ".comment"}


def test_shares_do_not_depend_on_the_order(lab, linker):
    strings_object(lab, "a", ["only in a", "both", "both"])
    strings_object(lab, "b", ["both", "b's"])
    for order in (["a.o", "b.o"], ["b.o", "a.o"]):
        found = shares(lab, link(lab, order, linker), "exclusive_bytes", "shared_bytes", "input_bytes", "input_pieces")
        assert found == {"a.o": (10, 5, 20, 3), "b.o": (4, 5, 9, 2)}


@pytest.mark.parametrize(
    "linker, flags", (("bfd", ""), ("lld", "-Wl,-O2"), ("lld", "-Wl,-O0"), ("gold", "-Wl,-O2"), ("mold", ""))
)
def test_exclusive_bytes_are_what_a_link_without_the_object_saves(lab, linker, flags):
    generator = random.Random(3)
    names = ["a", "b", "c", "d"]
    for name in names:
        strings_object(lab, name, ["".join(generator.choices("xy", k=generator.randint(1, 7))) for _ in range(20)])
    objects = [f"{name}.o" for name in names]
    found = shares(lab, link(lab, objects, linker, flags), "exclusive_bytes")
    whole = len(rodata(lab))
    for gone in objects:
        link(lab, [name for name in objects if name != gone], linker, flags, "less")
        assert found[gone] == (whole - len(rodata(lab, "less")),)


def test_debug_strings_by_file(lab, linker):
    strings_object(lab, "a", ["int", "alpha"], ".debug_str", "MS")
    strings_object(lab, "b", ["int", "be"], ".debug_str", "MS")
    files = link(lab, ["a.o", "b.o"], linker)
    assert shares(lab, files, "output", "exclusive_bytes", "shared_bytes") == {
        "a.o": (".debug_str", 6, 4),
        "b.o": (".debug_str", 3, 4),
    }
    text = lab.run("strings", "--by", "file", "--section", ".debug_*", "--top", "1", *files).stdout
    assert ".debug_str, from 2 objects" in text and "a.o" in text and "b.o" not in text


def test_by_string(lab, linker):
    strings_object(lab, "a", ["the longest of them", "thrice", "twice"])
    strings_object(lab, "b", ["thrice", "twice", "thrice"])
    arguments = ("strings", "--by", "string", "--section", ".rodata*", *link(lab, ["a.o", "b.o"], linker))
    report = lab.json(*arguments)
    assert [(row["text"], row["copies"]) for row in report["most_repeated"]] == [("thrice", 3), ("twice", 2)]
    assert [(row["file"], row["copies"]) for row in report["most_repeated"][0]["owners"]] == [("a.o", 1), ("b.o", 2)]
    assert [(row["text"], row["size"]) for row in lab.json(*arguments, "--top", "1")["largest"]] == [
        ("the longest of them", 20)
    ]
    assert 'a.o, b.o  "thrice"' in lab.run(*arguments).stdout


def test_grep_gives_owners_and_the_place(lab, linker):
    strings_object(lab, "a", ["/home/me/a.c", "other"])
    strings_object(lab, "b", ["not /home", "/home/me/a.c", "/HOME/b"])
    files = link(lab, ["a.o", "b.o"], linker)
    (match,) = lab.json("strings", "--grep", "^/(home|tmp)/", *files)["matches"]
    assert [row["file"] for row in match["owners"]] == ["a.o", "b.o"]
    assert match["offset"] == rodata(lab).index(b"/home/me/a.c\0")
    assert f"at {match['address']}" in lab.run("strings", "--grep", "^/home", *files).stdout
    assert len(lab.json("strings", "-i", "--grep", "^/home/", *files)["matches"]) == 2
    assert "No merged string matches" in lab.run("strings", "--grep", "absent", *files).stdout


def test_wide_strings_and_constants_are_shown_as_text(lab):
    source = """
        const void *wide(int n) { return n ? (const void *)u"caf\\u00e9 \\U0001F600" : U"na\\u00efve \\u20ac"; }
        double scale(double x) { return x * 1.1; }
    """
    lab.compile("a.c", source)
    texts = {row["text"] for row in lab.json("strings", "--by", "string", *link(lab, ["a.o"], "lld"))["largest"]}
    assert {"caf\u00e9 \U0001f600", "na\u00efve \u20ac", struct.pack("<d", 1.1).hex()} <= texts


def test_control_characters_stay_text(lab):
    strings_object(lab, "a", [r"\033[31mred\n\377"])
    for view in (("--grep", "red"), ("--by", "string")):
        assert r'"\x1b[31mred\n\xff"' in lab.run("strings", *view, "a.o").stdout


def test_kept_duplicates(lab):
    strings_object(lab, "a", ["seven b"])
    strings_object(lab, "b", ["seven b"])
    files = link(lab, ["a.o", "b.o"], "lld", "-Wl,-O0")
    saving = missed(lab, files)["kept-duplicates"]
    assert saving["bytes"] == 8 and "-O1" in saving["hint"]
    report = lab.json("check", *files)
    assert ("kept-duplicates", "note") in {(row["rule"], row["severity"]) for row in report["findings"]}
    assert missed(lab, link(lab, ["a.o", "b.o"], "lld")) == {}


def test_the_remedy_for_tails_saves_what_was_promised(lab, linker):
    strings_object(lab, "a", ["an error", "error", "or", "else"])
    found = missed(lab, link(lab, ["a.o"], linker))
    if linker == "bfd":
        assert found == {}
        return
    assert found["unmerged-tails"]["bytes"] == 9
    assert ("never" in found["unmerged-tails"]["hint"]) == (linker == "mold")
    assert "9 bytes: tail merging" in lab.run("strings", "app", "start.o", "a.o").stdout
    before = len(rodata(lab))
    assert missed(lab, link(lab, ["a.o"], "lld" if linker == "mold" else linker, "-Wl,-O2")) == {}
    assert before - len(rodata(lab)) == 9


@pytest.mark.parametrize("linker", ("bfd", "gold", "lld"))
def test_pools_that_alignment_splits(lab, linker):
    strings_object(lab, "a", ["stored twice", "a"])
    strings_object(lab, "b", ["stored twice", "b"], ".rodata.str1.8", alignment=8)
    saving = missed(lab, link(lab, ["a.o", "b.o"], linker))["split-pools"]
    assert rodata(lab).count(b"stored twice") == 2
    assert saving["bytes"] == 13 and "alignment" in saving["hint"]


def test_pools_that_hotness_splits(lab):
    strings_object(lab, "a", ["both paths"], ".rodata.str1.1.hot.")
    strings_object(lab, "b", ["both paths"], ".rodata.str1.1.unlikely.")
    assert missed(lab, link(lab, ["a.o", "b.o"], "lld")) == {}
    lab.write("split.ld", "SECTIONS { .rodata.unlikely : { *(.rodata.*.unlikely.) } } INSERT AFTER .text;")
    saving = missed(lab, link(lab, ["a.o", "b.o"], "lld", "-Wl,-T,split.ld"))["split-pools"]
    assert {saving["output"], saving["other_output"]} == {".rodata", ".rodata.unlikely"}
    assert saving["bytes"] == 11 and "unlikely" in saving["hint"]


def test_objects_alone_give_a_prediction(lab):
    strings_object(lab, "a", ["same", "mine"])
    strings_object(lab, "b", ["same"])
    totals = lab.json("strings", "a.o", "b.o")["pool_totals"]
    assert (totals["basis"], totals["duplicate_bytes"], totals["output_bytes"]) == ("predicted", 5, 10)
    text = lab.run("strings", "a.o", "b.o").stdout
    assert "would save 5 bytes" in text and "prediction" in text
    assert shares(lab, ("a.o", "b.o"), "exclusive_bytes") == {"a.o": (5,), "b.o": (0,)}
    (match,) = lab.json("strings", "--grep", "same", "a.o", "b.o")["matches"]
    assert (match["fate"], match["offset"], match["copies"]) == (None, None, 2)


def test_an_output_alone_says_what_needs_the_objects(lab, linker):
    strings_object(lab, "a", ["alpha", "beta"], ".debug_str", "MS")
    link(lab, ["a.o"], linker)
    (pool,) = lab.json("strings", "--section", ".debug_str", "app")["pools"]
    assert (pool["basis"], pool["input_bytes"], pool["output_bytes"]) == ("output-only", None, 11)
    assert "Add the objects" in lab.run("strings", "app").stdout
    (match,) = lab.json("strings", "--grep", "alph", "app")["matches"]
    assert (match["text"], match["owners"], match["address"]) == ("alpha", [], None)


def test_a_saved_report(lab):
    strings_object(lab, "a", ["an error", "same"])
    strings_object(lab, "b", ["error", "same"])
    strings_object(lab, "c", ["debug"], ".debug_str", "MS")
    files = link(lab, ["a.o", "b.o", "c.o"], "bfd")
    lab.write("saved.json", lab.run("--json", *files).stdout)
    assert lab.json("strings", "saved.json") == lab.json("strings", *files)
    for view in (("--by", "file"), ("--by", "string"), ("--grep", "err")):
        arguments = ("strings", "--section", ".rodata", *view)
        assert lab.json(*arguments, "saved.json") == lab.json(*arguments, *files)
    assert "saved report" in lab.json("strings", "--grep", "debug", "saved.json")["limit"]


@pytest.mark.parametrize(
    "arguments, cause",
    (("--grep=a(", "regular expression"), ("--by=size", "file, string"), ("--by=file --grep=a", "--by file")),
)
def test_bad_options(lab, arguments, cause):
    strings_object(lab, "a", ["a"])
    assert cause in lab.run("strings", *arguments.split(), "a.o", status=2).stderr
