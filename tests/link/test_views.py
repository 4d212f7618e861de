"""`summary`, `map`, `prefixes` and the whole report."""

import elf
import prefixed
import pytest


@pytest.fixture
def files(lab):
    objects = prefixed.build(lab)
    lab.link(" ".join(objects))
    return ["app", *objects]


def cell(report, family, prefix):
    (found,) = [row for row in report["prefixes"] if (row["family"], row["prefix"]) == (family, prefix)]
    return found


def test_the_summary_counts_what_readelf_shows(lab, linker):
    prefixed.build(lab)
    lab.compile("spare.c", "int spare(void) { return 7; }")
    lab.sh("ar rc lib.a warm.o chilly.o spare.o")
    lab.link("main.o lib.a", linker)
    report = lab.json("summary", "app", "main.o", "lib.a")
    summary = report["summary"]
    sizes = {name: size for name, (_, size) in prefixed.sections(lab, "app").items()}
    assert [summary[key] for key in ("objects", "archives", "members", "used_members")] == [1, 1, 3, 2]
    assert summary["loaded_bytes"] + summary["unloaded_bytes"] == sum(summary["bytes"].values()) == sum(sizes.values())
    assert sum(summary["fates"].values()) == summary["sections"]
    assert all(sizes[row["name"]] == row["bytes"] for row in summary["largest_sections"])
    assert [row["file"] for row in summary["largest_owners"]] == ["lib.a", "main.o"]
    text = lab.run("summary", "app", "main.o", "lib.a").stdout
    assert len(text.splitlines()) <= 23 and "2 of 3 members of 1 archive" in text
    assert linker == "bfd" or f"linked by {linker}" in text


@pytest.mark.parametrize(
    "script, layout",
    [
        (prefixed.script("hot", "unlikely"), "split"),
        (prefixed.script("unlikely"), "cold"),
        (prefixed.script("hot"), "mixed"),
        (prefixed.script("unlikely", families=["data"]), "mixed"),
        (prefixed.script("unlikely", extra={".data.unlikely": ".data.hot.*"}), "mixed"),
        (prefixed.script("absent"), "merged"),
    ],
    ids=["three", "two", "hot alone", "one family", "crossed", "none"],
)
def test_the_summary_finds_the_layout(lab, script, layout):
    objects = prefixed.build(lab)
    prefixed.link(lab, objects, script)
    assert lab.json("summary", "app", *objects)["summary"]["layouts"] == {"data": layout, "text": "merged"}


def test_without_a_command(lab, files):
    assert lab.run(*files).stdout == lab.run("summary", *files).stdout
    assert "data: no prefixes; text: no prefixes" in lab.run("main.o").stdout
    whole = lab.json(*files)
    for command in ("summary", "map", "prefixes", "strings", "check"):
        part = lab.json(command, *files)
        assert (part["schema"], part["output"]["file"], part["warnings"]) == (1, "app", [])
        assert {key: whole[key] for key in part} == part


def test_findings_do_not_fail_a_summary_or_a_report(lab, files):
    assert "hot-leak" in lab.run("summary", "warm.o").stdout
    assert lab.json("warm.o")["passed"] is False


def test_the_report_is_the_same_for_any_number_of_jobs(lab, files):
    assert lab.run("--json", *files, "-j1").stdout == lab.run("--json", *files, "--jobs", "7").stdout


@pytest.mark.parametrize("command", ["summary", "map", "prefixes"])
def test_a_saved_report_prints_the_same(lab, files, command):
    lab.run("--json", *files, "-o", "saved.json")
    assert lab.run(command, "saved.json").stdout == lab.run(command, *files).stdout


def tree(lab, *arguments):
    """The depth, size and name of each row."""
    heading, *lines = lab.run("map", "--bytes", *arguments).stdout.splitlines()
    names = [(line.split()[0], line[heading.index("Name") :]) for line in lines if line.split()[0].isdigit()]
    return [((len(name) - len(name.lstrip())) // 2, int(size), name.strip()) for size, name in names]


@pytest.mark.parametrize("limit", [["--all"], ["--top", "2"], []])
def test_the_tree_adds_up_at_each_level(lab, files, limit):
    rows = tree(lab, *files, *limit)
    sizes = {name: size for name, (_, size) in prefixed.sections(lab, "app").items()}
    assert sum(size for depth, size, name in rows if depth == 0 and name != "(discarded)") == sum(sizes.values())
    for at, (depth, size, name) in enumerate(rows):
        end = next((i for i in range(at + 1, len(rows)) if rows[i][0] <= depth), len(rows))
        children = [row[1] for row in rows[at + 1 : end] if row[0] == depth + 1]
        assert not children or name.startswith("(") or sum(children) == size, name
    loaded = {section.name for section in elf.sections(lab.read("app")) if section.address}
    shown = [(name in loaded, size) for depth, size, name in rows if depth == 0 and name in sizes]
    assert shown == sorted(shown, reverse=True)
    for is_loaded in (True, False):
        ranked = sorted((size for name, size in sizes.items() if (name in loaded) == is_loaded), reverse=True)
        listed = [size for kind, size in shown if kind == is_loaded]
        assert listed and listed == ranked[: len(listed)]


def test_the_map_says_how_many_rows_it_left_out(lab):
    lab.compile("a.c", "".join(f"char v{i}[{i + 1}] = {{1}};" for i in range(9)), "-fdata-sections")
    assert tree(lab, "a.o", "--section", ".data.v*", "--top", "2") == [
        (0, 45, ".data"), (1, 45, "a.o"), (2, 9, ".data.v8"), (2, 8, ".data.v7"), (2, 28, "... 7 more"),
    ]  # fmt: skip
    assert "Left out: 7 rows" in lab.run("map", "a.o", "--section", ".data.v*", "--top", "2").stdout
    assert "Left out" not in lab.run("map", "a.o", "--all").stdout
    assert "No section matches" in lab.run("map", "a.o", "--section", "nothing").stdout


def test_the_map_gives_addresses(lab, files):
    address = int(lab.sh("nm app | grep warm_counter").split()[0], 16)
    (line,) = [line for line in lab.run("map", *files, "--all").stdout.splitlines() if "warm_counter" in line]
    assert line.split()[2:4] == [hex(address), "symbol"]


def test_the_filters_of_the_map(lab, files):
    def picked(*options):
        return {(row["file"], row["name"]) for row in lab.json("map", *files, *options)["input_sections"] if row["size"]}

    counter = ("warm.o", ".data.hot.warm_counter")
    assert picked("--section", ".data.hot.*") == {counter}
    assert picked("--section", ".data") == {counter, ("chilly.o", ".data.unlikely.chilly_counter"), ("main.o", ".data")}
    assert picked("--section", ".data", "--file", "w*.o") == {counter}
    assert picked("--fate", "merged", "--fate", "rebuilt", "--file", "warm.o") == {("warm.o", ".comment"), ("warm.o", ".eh_frame")}
    assert tree(lab, *files, "--section", ".data", "--file", "warm.o") == [(0, 16, ".data"), (1, 16, ": ".join(counter))]


def test_prefixes_say_where_each_went(lab, linker):
    objects = prefixed.build(lab)
    lab.compile("dead.c", '__attribute__((section(".data.hot.dead"))) char dead[40] = {1};')
    lab.link(" ".join(objects) + " dead.o -Wl,--gc-sections", linker)
    report = lab.json("prefixes", "app", *objects, "dead.o")
    hot = cell(report, "data", "hot")
    assert (hot["input_sections"], hot["input_bytes"], hot["discarded_bytes"]) == (2, 56, 40)
    assert hot["outputs"] == [{"name": ".data", "bytes": 16}]
    for row in report["prefixes"]:
        elsewhere = row["folded_bytes"] + row["discarded_bytes"] + row["unknown_bytes"]
        assert sum(output["bytes"] for output in row["outputs"]) + elsewhere == row["input_bytes"]


def test_pages_of_scattered_and_of_grouped_hot_data(lab):
    pairs = "".join(
        f'.section .data.hot.h{i},"aw"\n.balign 8\n.globl h{i}\nh{i}: .quad {i + 1}\n'
        f'.section .data.p{i},"aw"\n.globl p{i}\np{i}: .fill 8192,1,{i + 1}\n'
        for i in range(5)
    )
    lab.compile("data.s", pairs + '.section .note.GNU-stack,""\n')
    lab.compile("main.c", "int main(void) { return 0; }")
    lab.link("main.o data.o")
    prefixed.link(lab, ["main.o", "data.o"], prefixed.script("hot", families=["data"]), output="grouped")
    for output in ("app", "grouped"):
        addresses = [int(line.split()[0], 16) for line in lab.sh(f"nm {output} | grep ' h[0-9]'").splitlines()]
        for typed, page in (("4K", 4096), ("0x4000", 16384), ("16", 16)):
            hot = cell(lab.json("prefixes", output, "data.o", "--page-size", typed), "data", "hot")
            assert (hot["pages"], hot["ideal_pages"]) == (len({a // page for a in addresses}), -(-40 // page))
    assert "Hot data touches 5 pages of 4.00 KiB; packed, it would need 1." in lab.run("prefixes", "app", "data.o").stdout
    assert cell(lab.json("prefixes", "grouped"), "data", "hot")["outputs"] == [{"name": ".data.hot", "bytes": 40}]
    assert cell(lab.json("prefixes", "data.o"), "data", "hot")["pages"] is None


def test_markdown(lab, files):
    check = lab.run("check", "warm.o", "--format", "markdown", status=1).stdout
    assert check.startswith("### The inputs failed with 5 errors")
    assert "| `warm.o` | `.data.hot.warm_counter` | 16 B | `warm_counter` |" in check
    summary = lab.run("summary", *files, "--format=markdown").stdout
    assert summary.startswith("### `app`\n") and "- **Layout**: data: merged; text: merged" in summary
