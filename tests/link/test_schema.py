"""Holds every command's JSON against docs/secmap.schema.json."""

import json
import pathlib
import re

import jsonschema
import pytest
from builds import MAIN, build, messages
from lab import Lab

ROOT = pathlib.Path(__file__).parents[2]
SCHEMA = json.loads((ROOT / "docs" / "secmap.schema.json").read_text())

INLINE = "__attribute__((noinline)) inline int f(int n) { return n * n; }\n"
SITE = """    - Callstack: [ { Function: main, LineOffset: 1, Column: 2, IsInlineFrame: %s } ]
      MemInfoBlock: { AllocCount: 1, TotalSize: %d, TotalLifetime: %d, TotalLifetimeAccessDensity: 1 }
"""
PROFILE = f"""---
HeapProfileRecords:
  - GUID: main
    AllocSites:
{SITE % ("true", 10, 900000)}{SITE % ("false", 20, 1)}DataAccessProfiles:
  SampledRecords: [ {{ Symbol: counter, AccessCount: 7 }}, {{ Symbol: _Z4gone, AccessCount: 1 }}, {{ Hash: 1, AccessCount: 1 }} ]
  KnownColdSymbols: [ one ]
"""

COMMANDS = [
    "--json",
    "summary",
    "size --by owner,namespace,template,symbol --measure file",
    "map",
    "prefixes",
    "strings --by file",
    "strings --by string --grep e",
    "check --data=any",
    "why counter",
    "why message",
    "why .text",
    "profile p.yaml",
]


def closed(schema):
    """The schema lets later versions add keys. Today's output must have none that it does not describe."""
    if isinstance(schema, dict):
        schema = {key: closed(value) for key, value in schema.items()}
        if "properties" in schema:
            schema["additionalProperties"] = False
    return schema


VALIDATOR = jsonschema.Draft202012Validator(closed(SCHEMA))


def sources(prefix, member, number):
    return {
        "main.c": MAIN + f"extern char {member}[]; char *use = {member};",
        "util.c": messages(["the same", "same", f"text {number}"], f"int answer(void) {{ return {number}; }}"),
        "hot.c": f'__attribute__((section(".data.{prefix}."))) int counter = 1; const char *s = "{"the same" * number}";',
        "a.cc": INLINE + f"int g(int n) {{ return f(n) + 1; }} namespace n {{ char table[{number}] = {{1}}; }}",
        "b.cc": INLINE + 'int h(int n) { return f(n) + 2; } const wchar_t *w = L"wide";',
        "one.c": "char one[8] = {1};",
        "two.c": "char two[9] = {1};",
    }


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("schema"))
    lab.write("p.yaml", PROFILE)
    lab.write("hot.ld", "SECTIONS { .data.hot : { *(.data.hot.*) } } INSERT AFTER .data;")
    options = {"link": "-Wl,-T,hot.ld", "archive": ("one.o", "two.o")}
    old = build(lab, "old", sources("unlikely", "one", 2), "bfd", **options)
    return lab, old, build(lab, "new", sources("hot", "two", 1), "lld", **options)


def sides(files):
    return files, files[:1], files[1:-2]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command(builds, command):
    lab, _, new = builds
    for side in sides(new):
        VALIDATOR.validate(lab.json(*command.split(), *side))


def test_suggest(builds):
    lab, _, new = builds
    lab.write("counts.txt", "main 5\ncounter 2\n")
    VALIDATOR.validate(lab.json("suggest", "script", "--data=split", *new))
    VALIDATOR.validate(lab.json("suggest", "script", "--data=any", *new, status=1))
    VALIDATOR.validate(lab.json("suggest", "order", "--profile=counts.txt", *new))


def test_a_trend(builds):
    lab, old, new = builds
    lab.run("save", *old, "-o", "old.secmap", "--region", "ROM=0:1M")
    lab.run("save", *new, "-o", "new.secmap")
    VALIDATOR.validate(lab.json("trend", "old.secmap", "new.secmap", new[0], "--by", "section,symbol"))


def test_a_failing_check(builds):
    lab, old, new = builds
    budgets = ("--baseline", old[0], "--max-growth", "total=0", "--max-size", ".text=1", "--profile", "p.yaml")
    report = lab.json("check", *new, *budgets, status=1)
    assert report["budgets"] and report["findings"]
    VALIDATOR.validate(report)


def test_diff(builds):
    lab, old, new = builds
    whole = lab.json("diff", *old, "--vs", *new)["diff"]
    assert {key for key, value in whole.items() if value == []} == {"notes", "old_warnings", "regions", "renamed", "unsure"}
    VALIDATOR.validate(lab.json("diff", "--by", "template,symbol", *old, "--vs", *new))
    VALIDATOR.validate(lab.json("diff", "--strict", "--code", *old, "--vs", *new))
    for one in sides(old):
        for other in sides(new):
            VALIDATOR.validate(lab.json("diff", *one, "--vs", *other))


def test_the_kept_report():
    VALIDATOR.validate(json.loads((ROOT / "tests" / "reports" / "schema-1.json").read_text()))


def test_the_keys_of_a_record(lab):
    lab.compile("main.c", "int main(void) { return 0; }")
    lab.write("chip.ld", "MEMORY { ALL (rwx) : ORIGIN = 0x1000, LENGTH = 4K }")
    lab.run("record", "ld", "-T", "chip.ld", "-e", "main", "main.o", "-o", "app")
    summary = lab.json("summary", "app")
    VALIDATOR.validate(summary)
    assert summary["command"] and summary["regions"]
    VALIDATOR.validate(lab.json("diff", "app", "app"))


def test_no_command_is_left_out(lab):
    listed = re.search(r"Commands:\n(.*?)\n\n", lab.run("--help").stdout, re.S).group(1)
    names = set(re.findall(r"^  (\w+)", listed, re.M))
    assert names - {"browse", "record", "save"} == {command.split()[0] for command in COMMANDS[1:]} | {"diff", "suggest", "trend"}


def test_the_schema_is_sound_and_refuses_wrong_output(builds):
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    lab, _, new = builds
    report = lab.json("map", new[0])
    report["output_sections"][0]["address"] = 4096
    assert not VALIDATOR.is_valid(report)
    assert not VALIDATOR.is_valid({"schema": 1, "output": None, "warnings": []})


def test_the_schema_knows_every_word_that_the_writers_can_print():
    """Rare words, such as a reason or a rule, would otherwise be missed until a user met them."""
    writers = "".join(path.read_text() for path in (ROOT / "ui" / "json").glob("*.c"))
    core = "".join(path.read_text() for path in (ROOT / "core").rglob("*.c"))
    tables = dict(re.findall(r"const char \*const (\w+_words)\[\w+\] = \{(.*?)\};", core, re.S))
    words = {word for name in re.findall(r"(\w+_words)\[", writers) for word in re.findall(r'"[^"]*"', tables[name])}
    assert '"comdat"' in words
    assert {word for word in words if word not in json.dumps(SCHEMA)} == set()
