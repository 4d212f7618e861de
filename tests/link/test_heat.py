"""What samples and labels say of a layout: the report, the pages and the gate."""

import collections
import random
import re

import pytest
from perf_data import Program
from test_schema import VALIDATOR

HUGE = 2 << 20


def assemble(lab, parts, name="a.s"):
    """Each part is a section, a symbol and a size. Nothing is aligned, and no two have the same bytes."""
    text = "".join(
        f'.section {section}.{symbol},"{"ax" if "text" in section else "aw"}"\n.globl {symbol}\n'
        f".type {symbol},%{'function' if 'text' in section else 'object'}\n"
        f"{symbol}: .fill {size},1,{index + 1}\n.size {symbol},{size}\n"
        for index, (section, symbol, size) in enumerate(parts)
    )
    lab.compile(name, text + '.section .note.GNU-stack,""\n')


def link(lab, flags="", output="app", objects="a.o"):
    """lld keeps the order of the inputs, and here .text starts a page."""
    lab.link(f"{objects} -nostdlib -Wl,-e,0,-z,separate-code {flags}", "lld", output)
    return Program(lab.folder / output)


def write_list(lab, program, counts):
    lab.write("list", "".join(f"{program.address[name]:#x} {count}\n" for name, count in counts.items()))


def report(lab, *arguments):
    whole = lab.json("profile", "list", *(arguments or ("app", "a.o")))
    VALIDATOR.validate(whole)
    return whole["samples"]


def check(lab, *arguments, status):
    whole = lab.json("check", "--text=any", "--data=any", *arguments, status=status)
    VALIDATOR.validate(whole)
    return whole


def named(finding):
    return [symbol for cause in finding["causes"] for symbol in cause["symbols"]]


PARTS = [
    (".text.hot", "inner", 100),
    (".text.hot", "outer", 200),
    (".text.unlikely", "chilly", 1000),
    (".text", "filler", 7000),
    (".text.hot", "idle", 300),
    (".text.split", "rare", 50),
    (".text", "spacer", 8000),
    (".text", "plain", 400),
    (".data.unlikely", "log", 64),
    (".data.hot", "unread", 32),
]
COUNTS = {"inner": 600, "outer": 310, "chilly": 36, "rare": 2, "plain": 52}


@pytest.fixture
def app(lab):
    assemble(lab, PARTS)
    program = link(lab)
    write_list(lab, program, COUNTS)
    return program


def test_samples_by_prefix_and_labels_that_are_wrong(lab, app):
    samples = report(lab)
    assert {row["prefix"]: row["samples"] for row in samples["prefixes"]} == {"hot": 910, "unlikely": 36, "split": 2, None: 52}
    assert [row["name"] for row in samples["symbols"] if row["cold"]] == ["chilly", "rare"]
    assert [(row["name"], row["size"]) for row in samples["unsampled_hot"]] == [("idle", 300)]
    assert samples["hot_bytes"] == 600
    text = lab.run("profile", "list", "app", "a.o").stdout
    assert re.search(r"labelled cold: 3.8% of the samples in code\n.*\n +36 .* unlikely +a.o +chilly\n", text)
    assert re.search(r"never sampled: 300 B\w* of 600 B\w* of code\n.*\n +300 B +a.o +idle\n", text, re.IGNORECASE)


def test_data_is_judged_only_where_there_are_samples_of_data_and_a_caller_ran(lab, app):
    lab.write("list", "idle;inner 5\nouter 5\nidle;chilly 1\nlog 9\n")
    samples = report(lab)
    assert [row["name"] for row in samples["unsampled_hot"]] == ["unread"]
    assert "chilly, called by idle" in lab.run("profile", "list", "app", "a.o").stdout
    errors = [row for row in check(lab, "--profile=list", "app", "a.o", status=1)["findings"] if row["severity"] == "error"]
    assert [named(finding) for finding in errors] == [["log"]]


def test_a_merged_string_has_the_label_of_its_input(lab):
    pool = '.section .rodata.str1.1.%s.,"aMS",@progbits,1\n.asciz "%s"\n'
    lab.compile("a.s", pool % ("hot", "often read") + pool % ("unlikely", "seldom read") + ".text\nnop\n")
    link(lab, "-pie")
    hot, cold = (lab.read("app").index(text) for text in (b"often", b"seldom"))  # the first segment is at 0
    lab.write("list", f"{hot + 3:#x} 7\n{cold:#x} 2\n")
    assert {row["prefix"]: row["samples"] for row in report(lab)["prefixes"]} == {"hot": 7, "unlikely": 2}


def test_the_linked_file_alone_does_not_call_merged_code_plain(lab, app):
    assert [(row["prefix_known"], row["samples"]) for row in report(lab, "app")["prefixes"]] == [(False, 1000)]
    assert "nothing whose prefix is known" in lab.run("profile", "list", "app").stdout
    assert "cannot be judged" in check(lab, "--profile=list", "--min-hot-coverage=50", "app", status=2)["doubts"][0]
    write_list(lab, link(lab, "-Wl,-z,keep-text-section-prefix"), COUNTS)
    assert report(lab, "app")["prefixes"] == report(lab)["prefixes"]


def test_runs_and_what_else_is_on_each_page(lab, app):
    start = app.address["inner"]
    samples = report(lab)
    runs = [(int(run["address"], 16) - start, run["size"], run["first"], run["last"]) for run in samples["hot_runs"]]
    assert runs == [(0, 1300, "inner", "chilly"), (16650, 400, "plain", "plain"), (8600, 50, "rare", "rare")]
    first, second = samples["hot_pages"]
    assert (int(first["address"], 16), first["samples"], first["hot_bytes"]) == (start, 946, 1300)
    assert [(other["name"], other["bytes"]) for other in second["others"]] == [("spacer", 16650 - 16384)]

    labelled = lab.json("prefixes", "--pages", "app", "a.o")
    VALIDATOR.validate(labelled)
    assert [(run["size"], run["last"]) for run in labelled["hot_runs"]] == [(300, "outer"), (300, "idle"), (32, "unread")]
    page = labelled["hot_pages"][0]
    assert (page["hot_bytes"], page["cold_bytes"], page["other_bytes"]) == (300, 1000, 4096 - 1300)
    assert [other["name"] for other in page["others"]] == ["filler", "chilly"]
    assert re.search(r"Hot pages of code: 2\n.*\n.* filler, chilly\n", lab.run("prefixes", "--pages", "app", "a.o").stdout)


def pages_holding(counts, percent, page_size, shift=0):
    by_page = collections.Counter()
    for address, count in counts.items():
        by_page[(address + shift) // page_size] += count
    held = 0
    for pages, (_, count) in enumerate(by_page.most_common(), 1):
        held += count
        if held * 100 >= sum(counts.values()) * percent:
            return pages


@pytest.mark.parametrize("seed", range(3))
def test_pages_agree_with_a_plain_count_at_every_load_address(lab, seed):
    chance = random.Random(seed)
    parts = [(".text", f"f{index}", chance.choice([30, 500, 30000])) for index in range(60)]
    assemble(lab, parts)
    program = link(lab, "-pie")
    counts = {
        program.address[name] + chance.randrange(size): int(chance.paretovariate(0.7)) for _, name, size in parts * 2
    }
    lab.write("list", "".join(f"{address:#x} {count}\n" for address, count in counts.items()))
    for page_size, shifts in [(4096, [0]), (16384, [0]), (1 << 17, range(0, 1 << 17, 4096))]:
        for share in report(lab, "app", f"--page-size={page_size}")["shares"]:
            each = [pages_holding(counts, share["percent"], page_size, shift) for shift in shifts]
            assert (share["pages"], share["least_pages"], share["aligned_pages"]) == (max(each), min(each), each[0])
            assert share["worst_percent"] == pytest.approx(100 * each.count(max(each)) / len(each))
            assert 1 <= share["ideal_pages"] <= min(each)


def test_the_fewest_pages_are_those_that_the_best_order_gives(lab):
    busy = [f"busy{index}" for index in range(10)]
    assemble(lab, [part for name in busy for part in [(".text", name, 1024), (".text", f"after_{name}", 3072)]])
    lab.write("list", "".join(f"{name} 10\n" for name in busy))
    link(lab)
    before = report(lab)
    assert [(share["pages"], share["ideal_pages"]) for share in before["shares"]] == [(5, 2), (9, 3), (10, 3), (10, 3)]
    assert (before["pages"], before["ideal_pages"]) == (10, 3)
    lab.write("order", "\n".join(busy))
    link(lab, "-Wl,--symbol-ordering-file=order")
    assert [share["pages"] for share in report(lab)["shares"]] == [2, 3, 3, 3]


def test_a_busy_cold_function_fails_the_gate_and_a_few_samples_do_not(lab, app):
    findings = check(lab, "--profile=list", "app", "a.o", status=1)["findings"]
    assert [(row["rule"], row["severity"], named(row)) for row in findings] == [
        ("profile-mismatch", "error", ["chilly"]),
        ("profile-mismatch", "note", ["rare"]),
    ]
    assert "36 of 1000 samples (3.6%)" in findings[0]["message"]
    check(lab, "--profile=list", "--allow=chilly", "app", "a.o", status=0)
    for counts, severity in [({"inner": 10, "chilly": 4}, "note"), ({"inner": 982, "chilly": 9, "rare": 9}, "warning")]:
        write_list(lab, app, counts)
        assert [row["severity"] for row in check(lab, "--profile=list", "app", "a.o", status=0)["findings"]] == [severity]


def test_the_baseline_excuses_only_what_was_cold_in_it(lab, app):
    for label, status in [(".text.unlikely", 0), (".text", 1)]:
        assemble(lab, [(label, "chilly", 1000), (".text", "inner", 5000)], "old/a.s")
        link(lab, output="old/app", objects="old/a.o")
        lab.run("save", "old/app", "old/a.o", "-o", "old.secmap")
        check(lab, "--profile=list", "--baseline=old.secmap", "--new-only", "app", "a.o", status=status)


def test_hot_coverage(lab, app):
    arguments = ("--profile=list", "--allow=chilly", "app", "a.o")
    check(lab, "--min-hot-coverage=91", *arguments, status=0)
    assert "910 of 1000" in check(lab, "--min-hot-coverage=91.1", *arguments, status=1)["findings"][0]["message"]


def test_a_budget_of_pages_by_labels_and_by_samples(lab, app):
    budget = check(lab, "--max-hot-pages=text=2", "--max-hot-pages=data=1", "app", "a.o", status=0)["page_budgets"][0]
    assert (budget["pages"], budget["ideal_pages"], budget["measured"]) == (2, 1, False)
    assert "hot text touches 2 pages of 4K" in lab.run("check", "--max-hot-pages=text=1", "app", "a.o", status=1).stdout
    check(lab, "--max-hot-pages=text=1", "--page-size=64K", "app", "a.o", status=0)
    write_list(lab, app, {"inner": 990, "plain": 10})
    assert check(lab, "--max-hot-pages=text=1", "--profile=list", "app", status=0)["page_budgets"][0]["measured"]
    write_list(lab, app, {"inner": 989, "plain": 11})
    check(lab, "--max-hot-pages=text=1", "--profile=list", "app", status=1)
    assert "--max-hot-pages text" in lab.run("check", "--max-hot-pages=text=2", "--format=junit", "app", "a.o").stdout


def test_a_baseline_excuses_pages_only_if_it_had_as_many(lab, app):
    lab.write("order", "inner\nouter\nidle\n")
    link(lab, "-Wl,--symbol-ordering-file=order", "packed")
    for old, status in [("app", 0), ("packed", 1)]:
        lab.run("save", old, "a.o", "-o", "old.secmap")
        check(lab, "--max-hot-pages=text=1", "--baseline=old.secmap", "--new-only", "app", "a.o", status=status)


def test_a_budget_of_pages_does_not_pass_on_what_it_cannot_see(lab, app):
    assemble(lab, [(".text.hot", "far", 9000)], "b.s")
    link(lab, output="both", objects="a.o b.o")
    kept = link(lab, "-Wl,-z,keep-text-section-prefix", "kept", "a.o b.o").address
    pages = (kept["far"] + 8999) // 4096 - kept["inner"] // 4096 + 1
    for arguments, cause in [
        ("text=9 app", "add the objects"),
        ("text=9 both a.o", "not given"),
        ("text=9 a.o", "give the linked file"),
        ("bss=9 app a.o", "no hot pages in bss"),
        ("code=9 app a.o", "is not FAMILY=N"),
        ("text=4K app a.o", "is not FAMILY=N"),
    ]:
        assert cause in lab.run("check", "--max-hot-pages", *arguments.split(), status=2).stderr
    for files in (["kept"], ["kept", "a.o"]):
        assert check(lab, "--max-hot-pages=text=9", *files, status=0)["page_budgets"][0]["pages"] == pages


def test_an_ambiguous_name_is_a_doubt_where_it_would_decide(lab):
    for name, label in (("a", ".unlikely"), ("b", "")):
        twin = f'.section .text{label}.twin,"ax"\ntwin: .fill 4096,1,{ord(name)}\n.size twin,4096\n'
        lab.compile(f"{name}.s", twin + f".globl {name}\n{name}: nop\n")
    link(lab, objects="a.o b.o")
    lab.write("list", "twin 50\nb 50\n")
    assert "the busy 'twin'" in check(lab, "--profile=list", "app", "a.o", "b.o", status=2)["doubts"][0]
    assert "several symbols" in check(lab, "--profile=list", "--max-hot-pages=text=1", "app", status=2)["doubts"][0]
    check(lab, "--profile=list", "--max-hot-pages=text=4", "app", status=0)


def test_huge_pages_allow_for_where_a_pie_is_loaded(lab):
    """1.5 MiB is 384 small pages, so it lies across a boundary at 383 of the 512 places in a huge page."""
    assemble(lab, [(".text.hot", "large", 3 << 19)])
    arguments = ("--page-size=2M", "app", "a.o")
    link(lab, "-pie")
    assert [row["pages"] for row in lab.json("prefixes", *arguments)["prefixes"] if row["prefix"]] == [2]
    text = lab.run("prefixes", *arguments).stdout
    assert "up to 2 pages" in text and "2 pages at 75% of the addresses" in text
    failed = check(lab, "--max-hot-pages=text=1", *arguments, status=1)
    assert failed["page_budgets"][0]["worst_percent"] == pytest.approx(100 * 383 / 512)
    cure = re.search(r"alignment is the cure: link with -z (\S+)", failed["findings"][0]["hint"])[1]

    for flags in (f"-pie -Wl,-z,{cure}", "-no-pie -Wl,--image-base=0x200000"):
        link(lab, flags)
        check(lab, "--max-hot-pages=text=1", *arguments, status=0)
        assert "where it is loaded" not in lab.run("prefixes", *arguments).stdout


def test_alignment_is_not_called_the_cure_where_it_is_none(lab):
    assemble(lab, [(".text", "before", HUGE - 8192), (".text.hot", "across", 16384)])
    link(lab, "-pie")
    text = lab.run("prefixes", "--page-size=2M", "app", "a.o").stdout
    assert "the cure" not in text and "alone may leave 2" in text


def test_the_cure_works_in_real_runs(lab, linker):
    assemble(lab, [(".text.hot", "large", 3 << 19)])
    pages = "((unsigned long)large + (3 << 19) - 1 >> 21) - ((unsigned long)large >> 21) + 1"
    lab.compile("main.c", f"extern char large[]; int main(void) {{ return {pages}; }}", "-fPIE")
    lab.link("main.o a.o -pie", linker)
    cure = re.search(r"the cure: link with -z (\S+)\.", lab.run("prefixes", "--page-size=2M", "app", "a.o").stdout)[1]
    lab.link(f"main.o a.o -pie -Wl,-z,{cure}", linker)
    check(lab, "--max-hot-pages=text=1", "--page-size=2M", "app", "a.o", "main.o", status=0)
    assert lab.sh("for run in $(seq 20); do ./app || echo $?; done").split() == ["1"] * 20
