"""The file format of snapshots: as documented, open to additions, and refused when damaged."""

import copy
import pathlib
import random
import re
import shutil
import subprocess

import pytest
import snapshots
from builds import assert_empty, changes, diff, section_sizes
from lab import SECMAP, Lab

KEPT = pathlib.Path(__file__).parent.parent / "reports"
PAGE = pathlib.Path(__file__).parents[2] / "docs" / "snapshots.md"


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("linked"))
    shutil.copytree(KEPT, lab.folder, dirs_exist_ok=True)
    lab.run("save", *lab.sh("sh link").split(), "-o", "app.secmap")
    return lab


@pytest.fixture
def snapshot(linked):
    return snapshots.parse(linked.read("app.secmap"))


def refusal(lab, data):
    lab.write("bad.secmap", data)
    done = lab.run("save", "bad.secmap", "-o", "again.secmap", status=2)
    assert done.stdout == "" and "bad.secmap" in done.stderr
    return done.stderr


def assert_reads_the_same(lab, snapshot):
    lab.write("other.secmap", snapshots.unparse(snapshot))
    assert lab.run("--json", "other.secmap").stdout == lab.run("--json", "app.secmap").stdout


def test_a_reader_written_from_the_page_finds_the_sections(linked, snapshot):
    table = snapshot.tables["output_sections"]
    assert dict(zip(map(snapshot.name, table["name"]), table["size"])) == section_sizes(linked, "app")
    start = table["data"][snapshot.row("output_sections", "name", ".data.hot")] - 1
    assert snapshot.heap[start : start + 4] == (5).to_bytes(4, "little")
    assert_reads_the_same(linked, snapshot)


def test_the_page_names_every_column(snapshot):
    rows = [line.split("|")[1:3] for line in PAGE.read_text().splitlines() if line.startswith("| `")]
    named = {table: set(re.findall(r"`(\w+)`", text)) for heads, text in rows for table in re.findall(r"\w+", heads)}
    for table, columns in snapshot.tables.items():
        assert set(columns) <= named[table], table


def test_order_and_later_additions_do_not_matter(linked, snapshot):
    snapshot.tables = {table: dict(reversed(columns.items())) for table, columns in reversed(snapshot.tables.items())}
    snapshot.tables["later"] = {"name": [1, 2, 3]}
    sections = snapshot.tables["sections"]
    sections["later"] = [7] * len(sections["fate"])
    words = snapshot.words["sections", "fate"] = ["later", *reversed(snapshot.words["sections", "fate"])]
    sections["fate"] = [len(words) - 1 - fate for fate in sections["fate"]]
    assert_reads_the_same(linked, snapshot)


def test_a_column_that_is_absent_reads_as_zeros(linked, snapshot):
    for table in ("link", "inputs", "output_sections"):
        columns = snapshot.tables[table]
        snapshot.tables[table] = {name: cells for name, cells in columns.items() if any(cells)}
        assert len(snapshot.tables[table]) < len(columns)
    assert_reads_the_same(linked, snapshot)


def test_a_command_expands_only_the_columns_that_it_needs(linked, snapshot):
    snapshot.tables["references"]["symbol"][0] = 1 << 20
    linked.write("other.secmap", snapshots.unparse(snapshot))
    linked.run("summary", "other.secmap")
    assert "references.symbol" in linked.run("why", "helper", "other.secmap", status=2).stderr


def test_a_newer_one_is_refused(linked, snapshot):
    assert re.search("has version 2.*use a newer secmap", refusal(linked, snapshots.seal(b"all new", version=2)))
    snapshot.words["sections", "fate"][snapshot.tables["sections"]["fate"][1]] = "teleported"
    assert re.search("sections.fate.*use a newer secmap", refusal(linked, snapshots.unparse(snapshot)))


def test_a_cut_or_changed_one_is_refused(linked):
    data = linked.read("app.secmap")
    rng = random.Random(1)
    for length in [8, 11, 27, 28, len(data) - 1, *rng.sample(range(28, len(data)), 10)]:
        assert "cut short" in refusal(linked, data[:length])
    for at in [12, 20, 28, len(data) - 1, *rng.sample(range(28, len(data)), 20)]:
        assert "is damaged" in refusal(linked, data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])
    assert "checksum" in refusal(linked, data + b"\0")


def test_a_small_file_cannot_ask_for_much_memory(linked, snapshot):
    number, text = snapshots.number, snapshots.text
    rows = number(0) * 2 + text("sections") + number(1 << 28) + text("") * 2
    for body in (number(1 << 40) + bytes(100), rows):
        assert "expands past the limit" in refusal(linked, snapshots.seal(body))

    snapshot.heap += bytes(1 << 20)
    nested = copy.deepcopy(snapshot)
    nested.tables["libraries"] = {"path": [1, 1], "size": [1 << 20] * 2, "snapshot": [1, 1]}
    assert "expands past the limit" in refusal(linked, snapshots.unparse(nested))

    pieces = snapshot.tables["pieces"] = {name: cells[:1] * 1000 for name, cells in snapshot.tables["pieces"].items()}
    pieces["size"] = [1 << 20] * 1000
    assert "expands past the limit" in refusal(linked, snapshots.unparse(snapshot))


def test_a_block_must_have_its_size(linked):
    number, text = snapshots.number, snapshots.text
    link = text("link") + number(1) + text("") * 2
    short_strings = number(9) + snapshots.block(b"short")
    assert "does not decompress" in refusal(linked, snapshots.seal(short_strings + number(0) + link))
    assert "malformed" in refusal(linked, snapshots.seal(number(0) * 2 + link[:-1] * 2 + text("")))
    assert "malformed" in refusal(linked, snapshots.seal(number(0) * 2 + text("")))


def placed(snapshot):
    return snapshot.row("sections", "fate", "placed")


# The table, the column, the row and its new number.
TAMPERINGS = {
    "does not exist": ("sections", "output", placed, 1000),
    "outside the string table": ("sections", "name", placed, 1 << 30),
    "outside the heap": ("pieces", "data", 0, 1 << 30),
    "is missing": ("inputs", "file", 0, 0),
    "stands for no word": ("sections", "fate", 1, 99),
    "is too large": ("sections", "entsize", 1, 1 << 40),
    "a size is too large": ("sections", "alignment_log2", 1, 64),
    "can have none": ("sections", "signature", placed, 1),
    "another input": ("sections", "input", 1, 2),
    "needs an `output`": ("sections", "output", placed, 0),
    "outside its output section": ("sections", "offset", placed, 1 << 40),
    "do not follow": ("inputs", "first_section", 1, 0),
    "there is no output": ("link", "has_output", 0, 0),
    "warnings that it lacks": ("link", "symbol_warnings", 0, 1),
    "do not add up to `size`": ("output_sections", "padding_bytes", 0, 1000),
    "no power of two": ("pools", "alignment", 0, 3),
    "lies elsewhere": ("spans", "section", 0, 1),
    "figures do not add up": ("pools", "tail_bytes", 0, 12345),
    "not of this pool": ("copies", "section", 0, 1),
    "in no section": ("references", "symbol", 0, 1),
    "outside its section": ("bodies", "offset", 0, 1000),
}


@pytest.mark.parametrize("complaint", TAMPERINGS)
def test_one_that_does_not_hold_together_is_refused(linked, snapshot, complaint):
    table, column, row, value = TAMPERINGS[complaint]
    snapshot.tables[table][column][row(snapshot) if callable(row) else row] = value
    message = refusal(linked, snapshots.unparse(snapshot))
    assert "is damaged" in message and complaint in message


def test_no_edit_of_one_number_crashes_a_command(linked, snapshot):
    rng = random.Random(5)
    for _ in range(100):
        edited = copy.deepcopy(snapshot)
        table, column = rng.choice(sorted(edited.words))
        cells = edited.tables[table][column]
        cells[rng.randrange(len(cells))] = rng.choice([0, 1, 2, 3, 17, 1 << 31, (1 << 64) - 1])
        linked.write("edited.secmap", snapshots.unparse(edited))
        for command in (("diff", "--all", "--strict", "app.secmap"), ("why", "helper")):
            call = [SECMAP, *command, "edited.secmap"]
            done = subprocess.run(call, cwd=linked.folder, capture_output=True, timeout=60)
            assert done.returncode in (0, 2), (table, column, cells, done.stderr)


def test_the_kept_snapshot_of_version_1_still_opens(lab):
    """tests/reports/version-1.secmap must never be made again: it stands for the snapshots that users have kept."""
    shutil.copytree(KEPT, lab.folder, dirs_exist_ok=True)
    kept = "version-1.secmap"
    for command in (("--json",), ("summary",), ("map", "--all"), ("prefixes",), ("strings", "--by", "file")):
        lab.run(*command, kept)
    (finding,) = [row for row in lab.json("check", kept, status=1)["findings"] if row["severity"] == "error"]
    assert (finding["rule"], finding["causes"][0]["symbols"]) == ("hot-leak", ["counter"])
    (match,) = lab.json("why", "helper", kept)["why"]["matches"]
    assert (match["member"], [row["file"] for row in match["referrers"]]) == ("helper.o", ["main.o"])

    files = lab.sh("sh link").split()
    assert_empty(diff(lab, [kept], files[1:]))
    lab.sh("sed -i 's/^table: .fill 16/table: .fill 48/; s/\"hello\"/\"howdy\"/; s/0xc3/0xcc/' main.s && sh link")
    result = diff(lab, [kept], files)
    assert changes(result["symbols"]) == {"table": 32}
    assert [[row["text"] for row in result["strings"][key]] for key in ("removed", "added")] == [["hello"], ["howdy"]]
    assert [row["symbol"] for row in result["changed"]] == ["_start"]
