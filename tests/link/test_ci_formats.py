"""check as SARIF and as JUnit, and the size of Markdown."""

import json
import re
import xml.etree.ElementTree as xml

import pytest

SCRIPT = "SECTIONS { . = 0x10000; .text : { *(.text*) } . = ALIGN(4096); .data : { *(.data) } .data.hot : { *(.data.hot.*) } }"
START = "void _start(void) { for (;;); }\n"


def hot(name, size):
    return f'__attribute__((section(".data.hot.{name}"))) char {name}[{size}] = {{1}};\n'


def build(lab, first=64, before=""):
    lab.write("s.ld", SCRIPT)
    lab.compile("a.c", before + START + hot("small", 8), "-g")
    lab.compile("my lib/b.c", "\n\n" + hot("large", first), "-g")
    lab.sh("ld -T s.ld a.o 'my lib/b.o' -o app")
    return "app", "a.o", "my lib/b.o"


def results(lab, *arguments, status=1):
    log = json.loads(lab.run("check", "--format", "sarif", *arguments, status=status).stdout)
    (run,) = log["runs"]
    assert log["version"] == "2.1.0"
    assert all(run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] for result in run["results"])
    return run["results"]


def places(locations):
    physical = [location["physicalLocation"] for location in locations]
    return [(place["artifactLocation"]["uri"], place.get("region", {}).get("startLine")) for place in physical]


def cases(lab, *arguments, status=1):
    (suite,) = xml.fromstring(lab.run("check", "--format", "junit", *arguments, status=status).stdout)
    outcomes = {case.get("name"): case[0].tag if len(case) else "passed" for case in suite}
    counts = [len(outcomes), *(list(outcomes.values()).count(tag) for tag in ("failure", "error", "skipped"))]
    assert [int(suite.get(name)) for name in ("tests", "failures", "errors", "skipped")] == counts
    return outcomes, suite


@pytest.mark.parametrize("count", [1, 3], ids=["alone", "with inputs"])
def test_sarif_points_at_the_definitions(lab, count):
    (leak,) = results(lab, *build(lab)[:count])
    assert (leak["ruleId"], leak["level"]) == ("hot-leak", "error")
    assert places(leak["locations"]) == [("my%20lib/b.c", 3)]
    assert places(leak["relatedLocations"]) == [("a.c", 2)] or count == 1
    assert re.search(r"large.*\n?.*small.*\nhint: ", leak["message"]["text"])


def test_without_debug_info_sarif_points_at_the_linked_file(lab):
    build(lab)
    lab.sh("strip app")
    assert places(results(lab, "./app")[0]["locations"]) == [("app", None)]


def test_fingerprints_outlast_sizes_and_lines(lab):
    def fingerprints(*budgets):
        return [result["partialFingerprints"] for result in results(lab, *files, *budgets)]

    files = build(lab)
    leak, size, total = fingerprints("--max-size", ".data.hot=1", "--max-size", "total=1")
    assert len({json.dumps(each) for each in (leak, size, total)}) == 3
    files = build(lab, 4000, "int more[9] = {1};\n")
    assert fingerprints("--max-size", "total=2") == [leak, total]


def test_an_accepted_finding_is_suppressed_and_skipped(lab):
    files = *build(lab), "--allow", "small"
    error, note = results(lab, *files)
    assert "suppressions" not in error and (note["level"], note["suppressions"][0]["justification"]) == ("note", "--allow")
    assert cases(lab, *files)[0] == {"hot-leak: .data.hot": "failure", "hot-leak: .data.hot (accepted)": "skipped"}


def test_junit_lists_what_held(lab):
    options = "--data=any", "--max-size", ".text=1K", "--max-size", ".data.hot=70"
    outcomes, suite = cases(lab, *build(lab), *options)
    assert outcomes == {
        "budget: --max-size .data.hot": "failure",
        "budget: --max-size .text": "passed",
        "layout: --data=any --text=no-hot": "passed",
    }
    assert "my lib/b.o" in suite.find(".//failure").text
    assert results(lab, "app", "--data=any", status=0) == []


def test_a_doubt_is_no_pass(lab):
    build(lab)
    assert [result["ruleId"] for result in results(lab, "app", "--data=split", status=2)] == ["undecided"]
    assert cases(lab, "app", "--data=split", status=2)[0] == {"doubt #1": "error"}


def test_names_stay_text(lab):
    hostile = b"]]></a>&\"'\x01\xff\xef\xbf\xbf{0}[x](y)"
    blank = "Q" * len(hostile)
    lab.compile("a.c", hot(blank, 8))
    lab.write("a.o", lab.read("a.o").replace(blank.encode(), hostile))
    assert "]]></a>&\"'\\x01\\xff\\uffff{0}[x](y)" in cases(lab, "a.o")[1].find(".//failure").text
    assert "{{0}}[x] (y)" in results(lab, "a.o")[0]["message"]["text"]


def test_other_commands_name_the_one_that_has_the_format(lab):
    assert "map has no SARIF form; that is for check" in lab.run("map", "a.o", "--format=sarif", status=2).stderr


@pytest.mark.parametrize("options", [["--code"], ["--by", "symbol", "--top", "5000"]])
def test_markdown_fits_a_comment(lab, options):
    for side, length in ("old", 30), ("new", 31):
        lines = (f".globl {'f' * 90}{n}\n.type {'f' * 90}{n},@function\n{'f' * 90}{n}: add ${n},%eax; .fill {length},1,0x50\n.size {'f' * 90}{n},.-{'f' * 90}{n}\n" for n in range(900))
        lab.compile(f"{side}.s", "".join(lines))
    comment = lab.run("diff", "old.o", "new.o", "--format=markdown", *options).stdout
    assert 60000 < len(comment) < 65000 and "would not fit" in comment.splitlines()[-1]
    assert comment.count("<details>") == comment.count("</details>") and comment.count("```") % 2 == 0
    assert len(lab.run("diff", "old.o", "new.o", "--format=markdown", *options[:2], "--all").stdout) > 70000
