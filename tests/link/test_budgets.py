"""Size budgets, baselines and config files."""

import prefixed
import pytest
from prefixed import errors, symbols

MAIN = "extern const char table[]; int main(int n) { return table[n]; }"
FILES = ("app", "main.o", "table.o")


def build(lab, size, linker="bfd"):
    lab.compile("main.c", MAIN)
    lab.compile("table.c", f"const char table[{size}] = {{1, 2, 3}}, steady[320] = {{4}};")
    lab.link("main.o table.o", linker)
    return prefixed.sections(lab, "app")[".rodata"][1]


def save(lab, *files):
    lab.run("--json", *(files or FILES), "-o", "base.json")


def test_a_size_limit_is_exact(lab, linker):
    size = build(lab, 4096, linker)
    (budget,) = lab.json("check", *FILES, "--max-size", f".rodata={size}")["budgets"]
    assert (budget["size"], budget["limit"], budget["exceeded"]) == (size, size, False)
    for files in (FILES, ["app"]):
        (finding,) = errors(lab.json("check", *files, f"--max-size=.rodata={size - 1}", status=1))
        assert (finding["rule"], finding["output"]) == ("budget", ".rodata")
        assert finding["causes"][0]["symbols"][:2] == ["table", "steady"]


def test_globs_and_the_total_are_sums(lab):
    build(lab, 64)
    sizes = {name: size for name, (_, size) in prefixed.sections(lab, "app").items()}
    report = lab.json("check", "app", "--max-size", ".eh_frame*=1M", "--max-size", "total=1", status=1)
    assert [b["size"] for b in report["budgets"]] == [sizes[".eh_frame"] + sizes[".eh_frame_hdr"], sum(sizes.values())]
    assert len(errors(report)) == 1


@pytest.mark.parametrize("typed", ["2M", "2MiB", "2mb", "0x200000", "2097152", "2048k", "2 MB"])
def test_sizes_as_people_type_them(lab, typed):
    build(lab, 64)
    assert lab.json("check", "app", "--max-size", f".text={typed}")["budgets"][0]["limit"] == 2 << 20


def test_growth_names_what_grew(lab, linker):
    before = build(lab, 1024, linker)
    save(lab)
    assert build(lab, 1024 + 256, linker) == before + 256
    check = ("check", *FILES, "--baseline", "base.json", "--max-growth")
    assert lab.json(*check, ".rodata=256")["passed"]
    (finding,) = errors(lab.json(*check, ".rodata=255", status=1))
    assert [(c["file"], c["bytes"], c["symbols"]) for c in finding["causes"]] == [("table.o", 256, ["table"])]
    percent = 100 * 256 / before
    assert lab.json(*check, f".rodata={percent + 0.01:.3f}%")["passed"]
    assert errors(lab.json(*check, f".rodata={percent - 0.01:.3f}%", status=1))
    assert "table.o, 256 bytes: table" in lab.run(*check, "total=0", status=1).stdout


def test_shrinking_is_no_growth_and_a_linked_file_is_a_baseline(lab):
    build(lab, 2048)
    lab.sh("cp app before")
    build(lab, 1024)
    assert lab.json("check", *FILES, "--baseline", "before", "--max-growth", ".rodata=0")["passed"]
    assert symbols(errors(lab.json("check", "before", "--baseline", "app", "--max-growth", ".rodata=0", status=1))) == {"table"}


def test_allow_does_not_lift_a_budget(lab):
    build(lab, 4096)
    assert errors(lab.json("check", *FILES, "--max-size", ".rodata=1K", "--allow", "*", status=1), "budget")


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["app", "--max-size", ".txet=1M"], "'.txet' matches no section"),
        (["app", "--max-size", ".text"], "is not SECTION=SIZE"),
        (["app", "--max-size", ".text=2%"], "only a region's size can be a percentage"),
        (["app", "--max-size", ".text=-1"], "is not SECTION=SIZE"),
        (["app", "--max-size", ".text=99999999999999999999"], "is not SECTION=SIZE"),
        (["app", "--max-growth", ".text=1"], "needs --baseline"),
        (["app", "--new-only"], "needs --baseline"),
        (["app", "--min-hot-coverage", "90"], "needs --profile"),
        (["app", "--baseline", "gone.json"], "gone.json"),
        (["app", "--baseline", "main.o", "--max-growth", "total=1"], "the baseline has no linked file"),
        (["main.o", "--max-size", ".text=1M"], "give the linked file"),
    ],
)
def test_a_budget_that_cannot_be_judged(lab, arguments, words):
    build(lab, 64)
    assert words in lab.run("check", *arguments, status=2).stderr


def test_new_only_fails_on_a_second_variable_in_an_old_leak(lab):
    def leak(*names):
        variables = "".join(f'__attribute__((section(".data.hot.{name}"))) int {name} = 1;' for name in names)
        lab.compile("a.c", variables + "int main(void) { return 0; }")
        prefixed.link(lab, ["a.o"], prefixed.script("hot", families=["data"]))

    check = ("check", "app", "a.o", "--baseline", "base.json")
    leak("known")
    save(lab, "app", "a.o")
    assert errors(lab.json(*check, status=1))
    assert [f["accepted"] for f in lab.json(*check, "--new-only")["findings"] if f["rule"] == "hot-leak"] == ["baseline"]
    leak("known", "fresh")
    assert symbols(errors(lab.json(*check, "--new-only", status=1))) == {"fresh"}


def test_new_only_accepts_only_a_size_that_was_over_already(lab):
    before = build(lab, 1024)
    save(lab)
    build(lab, 2048)
    check = ("check", *FILES, "--baseline", "base.json", "--new-only")
    assert lab.json(*check, "--max-size", f".rodata={before - 1}")["passed"]
    assert errors(lab.json(*check, "--max-size", f".rodata={before}", status=1))
    assert errors(lab.json(*check, "--max-growth", ".rodata=1", status=1))


def test_a_saved_report_gets_the_same_verdict(lab):
    objects = prefixed.build(lab)
    prefixed.link(lab, objects, prefixed.script("hot"))
    save(lab, "app", *objects)
    for options in ([], ["--data=split"], ["--max-size", ".data*=8"]):
        assert lab.json("check", "base.json", *options, status=1) == lab.json("check", "app", *objects, *options, status=1)


@pytest.mark.parametrize(
    "text",
    [
        b"--data=merged\n--max-size .text=2M\n",
        b"\xef\xbb\xbf# limits\r\n\r\n  --data merged  # why\r\n--max-size='.text=2 MiB'\r\n",
        b'data = merged\nmax-size ".text=2M"\nallow operator\\ new',
    ],
)
def test_a_config_holds_the_same_options(lab, text):
    build(lab, 64)
    lab.write("gate.conf", text)
    assert lab.json("check", "app", "--config", "gate.conf") == lab.json("check", "app", "--data=merged", "--max-size=.text=2M")
    assert lab.json("check", "app", "--data=any", "--config", "gate.conf")["layouts"]["data"] == "any"


@pytest.mark.parametrize(
    "line, words",
    [
        ("--data=splat", "'splat' is not one of"),
        ("--max-sise .text=1", "'--max-sise' cannot stand in a config"),
        ("--config gate.conf", "'--config' cannot stand in a config"),
        ("--allow", "needs a value"),
        ("--allow 'open", "never closed"),
        ("--allow operator new", "put quotes around"),
        ("--new-only=no", "takes no value"),
    ],
)
def test_an_error_in_a_config_gives_its_line(lab, line, words):
    lab.write("gate.conf", f"# first\n{line}\n")
    message = lab.run("check", "app", "--config", "gate.conf", status=2).stderr
    assert "gate.conf:2: " in message and words in message
