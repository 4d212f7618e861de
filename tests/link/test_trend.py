"""secmap trend, against what ld and readelf say of each build."""

import os
import re

import pytest
from builds import section_sizes
from lab import Lab

SCRIPT = """MEMORY { ROM : ORIGIN = 0x100000, LENGTH = 64K  RAM : ORIGIN = 0x200000, LENGTH = 60K }
SECTIONS { .text : { *(.text*) } >ROM .rodata : { *(.rodata*) } >ROM .data : { *(.data) } >RAM AT>ROM
  .data.hot : ALIGN(4096) { *(.data.hot.*) } >RAM AT>ROM /DISCARD/ : { *(.eh_frame .note*) } }"""
# The bytes of `table` in a.o, of `ring` in b.o, and of a hot variable; and whether both have one string.
BUILDS = {"v1": (992, 320, 0, False), "v2": (992, 3200, 0, True), "v3": (320, 3232, 5000, True), "v4": (320, 3232, 5000, True)}
FILES = [f"{label}.secmap" for label in BUILDS]


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """Each build is made in a folder of its own, as CI jobs are."""
    lab = Lab(tmp_path_factory.mktemp("trend"))
    lab.write("s.ld", SCRIPT)
    lab.used = []
    for label, (table, ring, hot, shares) in BUILDS.items():
        more = f'__attribute__((section(".data.hot.h"))) char h[{hot}] = {{1}};' if hot else ""
        lab.compile(f"{label}/a.c", f'char table[{table}] = {{1}}; {more} const char *_start(void) {{ return "shared"; }}', "-fno-pie")
        lab.compile(f"{label}/b.c", f'char ring[{ring}] = {{1}}; const char *b(void) {{ return "{"shared" if shares else "my own"}"; }}', "-fno-pie")
        usage = lab.sh(f"ld -T s.ld {label}/a.o {label}/b.o -Map {label}/map -o {label}/app --print-memory-usage")
        lab.used.append(int(re.search(r"RAM: +(\d+) B", usage)[1]))
        lab.run("save", f"{label}/app", "--map", f"{label}/map", "--label", label, "-o", f"{label}.secmap")
    return lab


def named(rows, key):
    return {row["name"]: row[key] for row in rows}


def test_rows_and_figures(history):
    trend = history.json("trend", *FILES)["trend"]
    sizes = [section_sizes(history, f"{label}/app") for label in BUILDS]
    assert [build["name"] for build in trend["builds"]] == list(BUILDS)
    assert named(trend["rows"], "bytes") == {name: [each.get(name, 0) for each in sizes] for name in (".data.hot", ".data", ".rodata", ".text")}
    assert [row["name"] for row in trend["rows"]] == [".data.hot", ".data", ".rodata", ".text"]
    assert trend["total"] == [sum(column) for column in zip(*(row["bytes"] for row in trend["rows"]))]
    assert named(trend["regions"], "values")["RAM"] == history.used
    assert named(trend["hot_pages"], "values") == {"data": [0, 0, 2, 2]}
    assert named(trend["merging"], "values") == {"saved": [0, 7, 7, 7]}
    assert named(trend["findings"], "values") == {"error": [0, 0, 1, 1]}
    assert named(history.json("trend", *FILES, "--data=any")["trend"]["findings"], "values") == {"error": [0] * 4}


def test_a_jump_names_what_moved_furthest_in_its_direction(history):
    jumps = history.json("trend", *FILES, "--section", ".data")["trend"]["jumps"]
    told = [(jump["build"], jump["delta"], os.path.basename(jump["owner"]), jump["owner_delta"], jump["symbol"]) for jump in jumps if jump["row"]]
    assert told == [(1, 2880, "b.o", 2880, "ring"), (2, -640, "a.o", -672, "table")]


def test_an_object_keeps_its_row_in_another_folder(history):
    rows = history.json("trend", *FILES, "--by", "owner,symbol", "--section", ".data")["trend"]["rows"]
    assert {os.path.basename(row["name"]): named(row["rows"], "bytes") for row in rows} == {
        "a.o": {"table": [992, 992, 320, 320]},
        "b.o": {"ring": [320, 3200, 3232, 3232]},
    }


@pytest.mark.parametrize("locale, line", [("C.UTF-8", "▁▁██"), ("C", "__##")])
def test_sparklines(history, locale, line):
    text = history.run("trend", *FILES, "--bytes", env={**os.environ, "LC_ALL": locale}, encoding="utf-8").stdout
    assert re.search(rf"^ *0 +5000 +\+5000 +{line} +\.data\.hot$", text, re.M)
    assert re.search(r"^ *\+2880 +v2 +\.data +\S*b\.o: ring$", text, re.M)
    assert "| `.data.hot` |" in history.run("trend", *FILES * 15, "--format", "markdown").stdout


def test_what_a_build_cannot_tell_is_not_zero(history):
    trend = history.json("trend", "v3.secmap", "v1/app")["trend"]
    assert trend["builds"][1]["name"] == "v1/app"
    assert [named(trend[key], "values")[name][1] for key, name in (("regions", "RAM"), ("hot_pages", "data"), ("merging", "saved"))] == [None] * 3
    assert {(jump["owner"], jump["symbol"]) for jump in trend["jumps"] if jump["row"] == ".data"} == {(None, "ring")}
    assert "v1/app came without its objects" in history.run("trend", "v3.secmap", "v1/app", "--by", "owner", status=2).stderr


def test_a_report_among_snapshots_is_no_jump(history):
    history.run("--json", "v3/app", "v3/a.o", "v3/b.o", "-o", "v3.json")
    assert history.json("trend", "v3.secmap", "v3.json", "v4.secmap", "--by", "symbol")["trend"]["jumps"] == []


@pytest.mark.parametrize(
    "arguments, cause",
    [("v1.secmap gone.secmap", "gone.secmap"), ("v1/app v1/a.o", "v1/a.o has no linked file"), ("v1/app --map v1/map", "whole build")],
)
def test_refusals(history, arguments, cause):
    assert cause in history.run("trend", *arguments.split(), status=2).stderr


def test_a_label_outlasts_saving_again(history):
    history.run("save", "v2.secmap", "-o", "again.secmap")
    assert history.json("trend", "again.secmap")["trend"]["builds"][0]["name"] == "v2"
