"""Saved reports: they stand in for their files, and a damaged one is refused."""

import copy
import json
import pathlib
import random
import shutil
import subprocess

import pytest
from builds import MAIN, assert_empty, build, changes, diff, messages, save
from lab import SECMAP, Lab, need

KEPT = pathlib.Path(__file__).parent.parent / "reports"

SOURCES = {
    "main.c": MAIN,
    "util.c": messages(["one", "another one", r"not UTF-8: \377, a real \\x41, \"quoted\\"]),
    "wide.c": 'const void *wide(void) { return L"wide"; } double half(double x) { return x * 0.75; } __thread int tls;',
    "hot.c": '__attribute__((section(".data.hot."))) int counter = 1; const char *again(void) { return "one"; }',
    "inline.cc": "__attribute__((noinline)) inline int f(int n) { return n * n; } int g(int n) { return f(n) + 1; }",
    "copy.cc": "__attribute__((noinline)) inline int f(int n) { return n * n; } int h(int n) { return f(n) + 2; }",
    "unused.c": "int unused = 1;",
}

COMMANDS = (("summary",), ("map", "--all"), ("prefixes",), ("strings",), ("check",))


def sample(lab, linker="bfd", link=""):
    return build(lab, "a", SOURCES, linker, "-g -ffunction-sections", link, archive=("util.o", "unused.o"))


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("saved"))
    return lab.run("--json", *sample(lab)).stdout


def refusal(lab, report):
    lab.write("bad.json", report if isinstance(report, str) else json.dumps(report))
    done = lab.run("summary", "bad.json", status=2)
    assert done.stdout == "" and "bad.json" in done.stderr
    return done.stderr


def test_every_command_says_of_a_report_what_it_says_of_the_files(lab, linker):
    files = sample(lab, linker, "" if linker == "bfd" else "-Wl,--icf=all")
    for side in (files, files[:1], files[1:-2]):
        report = save(lab, side)
        assert lab.run("--json", *report).stdout == lab.read(report[0]).decode()
        for command in COMMANDS:
            status = int(command == ("check",) and side[0].endswith(".o"))
            assert lab.run(*command, *report, status=status).stdout == lab.run(*command, *side, status=status).stdout


def test_a_report_holds_symbols_and_strings_but_only_figures_of_debug_strings(lab, saved):
    lab.write("saved.json", saved)
    assert "hot.o" in lab.run("why", "counter", "saved.json").stdout
    assert "util.o" in lab.run("strings", "--grep", "another", "saved.json").stdout
    assert "-ffunction-sections" not in saved  # GCC records its options in .debug_str
    assert [pool["input_bytes"] > 0 for pool in json.loads(saved)["pools"] if pool["output"] == ".debug_str"] == [True]


def test_spacing_order_of_keys_and_later_additions_do_not_matter(lab, saved):
    report = json.loads(saved)
    report["later"] = {"key": ["]", {}]}
    report["model"]["symbols"][0]["later"] = 1
    lab.write("other.json", json.dumps(report, indent=2, sort_keys=True))
    for jobs in ("1", "3"):
        assert lab.run("--json", "other.json", "--jobs", jobs).stdout == saved


@pytest.mark.parametrize("encoding", ("utf-8-sig", "utf-16"))
def test_a_report_with_a_byte_order_mark(lab, saved, encoding):
    lab.write("marked.json", saved.replace("\n", "\r\n").encode(encoding))
    assert lab.run("--json", "marked.json").stdout == saved


def test_a_failed_run_leaves_the_old_report(lab, saved):
    lab.write("saved.json", saved)
    lab.run("--json", "no-such-file", "-o", "saved.json", status=2)
    assert lab.read("saved.json").decode() == saved
    assert [path.name for path in lab.folder.iterdir()] == ["saved.json"]


def test_a_newer_schema_is_refused_whatever_follows(lab, saved):
    for report in (saved.replace('"schema":1', '"schema":2', 1), '{"schema": 2, "all": "new"}'):
        assert "has schema 2" in refusal(lab, report)


def test_a_cut_report_is_refused(lab, saved):
    for length in [len(saved) - 2, len(saved) - 3, *random.Random(1).sample(range(20, len(saved) - 2), 25)]:
        assert "cut short" in refusal(lab, saved[:length])


def test_other_json_is_refused(lab, saved):
    lab.write("saved.json", saved)
    assert "the JSON of one command" in refusal(lab, lab.run("map", "--json", "saved.json").stdout)
    assert "not a saved report" in refusal(lab, '{"name": "a package"}')
    assert "not valid JSON" in refusal(lab, saved + saved)
    assert "twice" in refusal(lab, saved.replace('"inputs":[', '"inputs":[],"inputs":[', 1))


def first(rows, **wanted):
    return next(row for row in rows if all(row.get(key) == value for key, value in wanted.items()))


def having(rows, key):
    return next(row for row in rows if row.get(key))


TAMPERINGS = {
    "do not add up to `size`": lambda r: first(r["output_sections"], name=".text").update(size=1),
    "outside its output section": lambda r: first(r["input_sections"], fate="placed").update(offset=1 << 40),
    "is too large": lambda r: r["input_sections"][0].update(size=1 << 60),
    "not a whole number": lambda r: r["input_sections"][0].update(size=-1),
    "not a word": lambda r: r["input_sections"][0].update(fate="lost"),
    "holds a NUL": lambda r: r["input_sections"][0].update(name="a\\x00b"),
    "disagree with .inputs": lambda r: r["input_sections"][0].update(file="other.o"),
    "`output` disagrees": lambda r: first(r["input_sections"], fate="placed").update(output=".other"),
    "needs an `output`": lambda r: first(r["input_sections"], reason="comdat").update(fate="folded", output=None),
    "the row is missing": lambda r: r["input_sections"].pop(),
    "one row too many": lambda r: r["model"]["spans"].append({"kind": "padding", "size": 1}),
    "the key is missing": lambda r: r["model"].pop("pieces"),
    "not a list of rows": lambda r: r.update(inputs=7),
    "does not exist": lambda r: r["model"]["symbols"][0].update(section=1 << 20),
    "another input": lambda r: r["model"]["symbols"][-1].update(section=0),
    "more rows than": lambda r: r["model"]["inputs"][0].update(sections=4_000_000_000),
    "no power of two": lambda r: r["model"]["input_sections"][0].update(alignment=3),
    "figures do not add up": lambda r: having(r["model"]["pools"], "input_bytes").update(tail_bytes=12345),
    "not of this pool": lambda r: having(r["model"]["pieces"], "sections").update(sections=[0]),
    "hex digits": lambda r: having(r["model"]["pieces"], "hex").update(hex="xyz"),
    "lies elsewhere": lambda r: first(r["model"]["spans"], kind="inputs").update(section=len(r["input_sections"]) - 1),
    "disagree with its spans": lambda r: first(r["model"]["spans"], kind="padding").update(kind="linker"),
}


@pytest.mark.parametrize("complaint", TAMPERINGS)
def test_a_report_that_does_not_hold_together_is_refused(lab, saved, complaint):
    report = json.loads(saved)
    TAMPERINGS[complaint](report)
    message = refusal(lab, report)
    assert "damaged at ." in message and complaint in message


def test_no_edit_of_one_value_crashes_a_command(lab, saved):
    rng = random.Random(5)
    original = json.loads(saved)
    lab.write("saved.json", saved)
    for _ in range(100):
        report = copy.deepcopy(original)
        tables = [report[key] for key in ("inputs", "output_sections", "input_sections")]
        row = rng.choice(rng.choice(tables + [rows for key, rows in report["model"].items() if key != "link" and rows]))
        row[rng.choice(sorted(row))] = rng.choice([None, 0, 1, 2, 17, 1 << 31, 1 << 45, True, "", "merged", []])
        lab.write("edited.json", json.dumps(report))
        for command in (("--json",), ("diff", "--all", "saved.json")):
            done = subprocess.run([SECMAP, *command, "edited.json"], cwd=lab.folder, capture_output=True, timeout=60)
            assert done.returncode == 0 or (done.returncode == 2 and b"damaged at" in done.stderr), (row, done.stderr)


def test_the_kept_report_of_schema_1_still_opens(lab):
    """tests/reports/schema-1.json must never be made again: it stands for the reports that users have kept."""
    shutil.copytree(KEPT, lab.folder, dirs_exist_ok=True)
    for command in COMMANDS:
        lab.run(*command, "schema-1.json", status=int(command == ("check",)))
    (finding,) = [row for row in lab.json("check", "schema-1.json", status=1)["findings"] if row["severity"] == "error"]
    assert (finding["rule"], finding["causes"][0]["symbols"]) == ("hot-leak", ["counter"])

    files = lab.sh("sh link").split()
    assert_empty(diff(lab, ["schema-1.json"], files[1:]))
    lab.sh("sed -i 's/^table: .fill 16/table: .fill 48/; s/\"hello\"/\"howdy\"/; s/0xc3/0xcc/' main.s && sh link")
    result = diff(lab, ["schema-1.json"], files)
    assert changes(result["symbols"]) == {"table": 32}
    assert [[row["text"] for row in result["strings"][key]] for key in ("removed", "added")] == [["hello"], ["howdy"]]
    assert [row["symbol"] for row in result["changed"]] == ["_start"]


def test_high_addresses_survive_jq(lab):
    need("jq")
    lab.compile("a.s", ".globl _start, far\n_start: ret\n.size _start, 1\nfar = 0xffffffff80000001\n")
    lab.sh("ld.bfd -Ttext=0xffffffff81000000 a.o -o kernel")
    save(lab, ["kernel", "a.o"])
    lab.sh("jq -S . saved.json > pretty.json")
    again = lab.run("--json", "pretty.json").stdout
    assert again == lab.read("saved.json").decode()
    assert '"0xffffffff81000000"' in again and '"0xffffffff80000001"' in again
