"""What `secmap diff` finds. Expected sizes come from readelf or from the sources."""

import re

import pytest
from builds import MAIN, assert_adds_up, assert_empty, blamed, build, changes, diff, messages, save, section_sizes, texts

OLD_TEXTS = [f"an old message, number {n:07}" for n in range(8)]  # 31 bytes each
NEW_TEXTS = [f"a message that this change adds, {n:04}" for n in range(40)]  # 38 bytes each
TABLE = "const unsigned char table[256] = {1};\n"
SPLIT_SCRIPT = """SECTIONS { .data.hot : { *(.data.hot.*) } .data.unlikely : { *(.data.unlikely.*) } }
INSERT BEFORE .data;"""


def program(extra="", texts=OLD_TEXTS):
    return {"main.c": MAIN, "util.c": messages(texts, extra)}


def strings_and_a_table(lab, linker):
    """One object gains 1,520 bytes of strings and a table of 256. With -Os, strings are not padded."""
    old = build(lab, "old", program(), linker, "-Os -fno-pie", "-no-pie")
    new = build(lab, "new", program(TABLE, OLD_TEXTS + NEW_TEXTS), linker, "-Os -fno-pie", "-no-pie")
    return old, new


def test_strings_and_a_table_are_explained_to_the_byte(lab, linker):
    result = diff(lab, *strings_and_a_table(lab, linker))
    before, after = section_sizes(lab, "old/app"), section_sizes(lab, "new/app")
    assert sum(len(text) + 1 for text in NEW_TEXTS) == 1520
    grown = {name: size - before[name] for name, size in after.items() if size != before[name]}
    assert {name: delta for name, delta in changes(result["output_sections"]).items() if delta} == grown
    assert (result["total"]["old"], result["total"]["new"]) == (sum(before.values()), sum(after.values()))
    assert blamed(result) == {"new/util.o"}
    assert changes(result["owners"])["new/util.o"] == 1520 + 256
    assert "(unknown)" not in changes(result["owners"])
    assert changes(result["symbols"]) == {"table": 256}
    assert texts(result["strings"]["added"]) == NEW_TEXTS
    assert {row["file"] for row in result["strings"]["added"]} == {"new/util.o"}
    assert result["strings"]["removed"] == []
    assert_adds_up(result)


def test_the_text_answers_in_a_few_lines(lab):
    old, new = strings_and_a_table(lab, "bfd")
    growth = section_sizes(lab, "new/app")[".rodata"] - section_sizes(lab, "old/app")[".rodata"]
    heading, *lines, loaded, total = lab.run("diff", *old, "--vs", *new).stdout.split("\n\n")[0].splitlines()
    assert [(line.split()[0], line.rsplit("  ", 1)[1].split(",")[0]) for line in lines] == [
        (f"+{growth:,}", ".rodata"),
        ("+1,776", "new/util.o"),
        ("+1,520", "40 strings"),
        ("+256", "table"),
        (f"+{growth - 1776}", "(padding)"),
    ]
    assert heading.split() == ["Change", "Old", "New"]
    assert (loaded.split()[0], loaded.split()[-1]) == (f"+{growth:,}", "loaded")
    assert total.endswith("total, with +30 in .symtab, .strtab")  # a symbol of 24 bytes, and "table"


def test_a_build_equals_itself_and_its_report(lab, linker):
    files = build(lab, "a", program(TABLE), linker, "-g")
    for side in (files, files[:1], files[1:3]):
        report = save(lab, side)
        for old, new in ((side, side), (report, side), (side, report), (report, report)):
            assert_empty(diff(lab, old, new, "--exit-code"))
    assert lab.run("diff", *files, "--vs", *files).stdout == "No change.\n"


def test_a_report_gives_the_diff_that_its_files_give(lab, linker):
    old, new = strings_and_a_table(lab, linker)
    expected = diff(lab, old, new)
    reports = save(lab, old, "old.json"), save(lab, new, "new.json")
    lab.sh("rm -r old")
    assert diff(lab, reports[0], new) == expected
    assert lab.json("diff", "old.json", "new.json")["diff"] == expected


def test_two_versions_of_lld_store_the_same_strings(lab):
    old = build(lab, "a", program(texts=OLD_TEXTS + NEW_TEXTS), "lld14")
    lab.link("a/main.o a/util.o", "lld", "app")
    result = diff(lab, old, ["app", "--deps", "app.d"])
    order = [sorted(NEW_TEXTS, key=lambda text: lab.read(app).index(text.encode())) for app in ("a/app", "app")]
    assert order[0] != order[1]
    assert result["strings"]["reordered"] is True
    assert texts(result["strings"]["added"]) == texts(result["strings"]["removed"]) == []
    assert result["linker_changed"]
    assert re.search(r"was lld 14.* now lld 22", lab.run("diff", "a/app", "app").stdout)
    assert blamed(result) == set()
    assert result["symbols"] == result["changed"] == []
    assert_adds_up(result)


def variable_in(section):
    return program(f'__attribute__((section("{section}"))) int counter[4] = {{1}};\n')


@pytest.mark.parametrize("grouped", (True, False))
def test_a_variable_turns_from_unlikely_to_hot(lab, grouped):
    lab.write("split.ld", SPLIT_SCRIPT)
    link = "-Wl,-T,split.ld" if grouped else ""
    old = build(lab, "old", variable_in(".data.unlikely.counter"), link=link)
    new = build(lab, "new", variable_in(".data.hot.counter"), link=link)
    result = diff(lab, old, new, "--exit-code", status=1)
    (move,) = result["prefix_moves"]
    outputs = (".data.unlikely", ".data.hot") if grouped else (".data", ".data")
    assert (move["name"], move["old"], move["new"], move["file"]) == ("counter", "unlikely", "hot", "new/util.o")
    assert (move["old_output"], move["new_output"], move["new_size"]) == (*outputs, 16)
    assert [(row["old_output"], row["new_output"]) for row in result["output_moves"]] == [outputs] * grouped
    assert result["symbols"] == []
    assert [row["rule"] for row in result["findings"]["added"]] == ["hot-leak"] * grouped
    assert diff(lab, new, old)["findings"]["removed"] == result["findings"]["added"]
    assert "unlikely  hot" in lab.run("diff", *old, "--vs", *new).stdout
    if grouped:
        assert [row["name"] for row in diff(lab, old[:1], new[:1])["prefix_moves"]] == ["counter"]
        assert diff(lab, old, new, "--data=split")["findings"]["added"] == []


def test_a_second_leak_into_an_old_section_is_a_new_finding(lab):
    lab.write("split.ld", SPLIT_SCRIPT)
    hot = '__attribute__((section(".data.hot."))) int %s[%d] = {1};\n'
    old = build(lab, "old", program(hot % ("first", 1)), link="-Wl,-T,split.ld")
    grown = build(lab, "grown", program(hot % ("first", 9)), link="-Wl,-T,split.ld")
    new = build(lab, "new", {**program(hot % ("first", 1)), "more.c": hot % ("second", 1)}, link="-Wl,-T,split.ld")
    assert diff(lab, old, grown)["findings"] == {"added": [], "removed": []}
    (finding,) = diff(lab, old, new)["findings"]["added"]
    assert [(cause["file"], cause["symbols"]) for cause in finding["causes"]] == [("new/more.o", ["second"])]


def test_members_that_are_pulled_in_or_dropped(lab, linker):
    def calling(name):
        sources = {"main.c": f"extern char {name}[]; int main(int n, char **v) {{ return {name}[n]; }}"}
        sources.update({"one.c": 'char one[100] = "1";', "two.c": 'char two[300] = "2";'})
        return build(lab, name, sources, linker, archive=("one.o", "two.o"))

    result = diff(lab, calling("one"), calling("two"))
    assert [(row["member"], row["bytes"]) for row in result["members"]["added"]] == [("two.o", 300)]
    assert [(row["member"], row["bytes"]) for row in result["members"]["removed"]] == [("one.o", 100)]
    assert [(row["file"], row["delta"]) for row in result["archives"]] == [("two/libx.a", 200)]
    assert changes(result["symbols"]) == {"two": 300, "one": -100}
    assert [row["symbol"] for row in result["changed"]] == ["main"]


@pytest.mark.parametrize("flags", ("", "-ffunction-sections"))
def test_code_of_the_same_size_with_other_bytes_is_changed(lab, linker, flags):
    source = "int answer(void) { return %d; }\nint other(void) { return 7; }\n"
    old, new = (build(lab, f"v{n}", program(source % n), linker, flags) for n in (41, 42))
    result = diff(lab, old, new, "--exit-code", status=1)
    assert [(row["file"], row["symbol"]) for row in result["changed"]] == [("v42/util.o", "answer")]
    assert result["output_sections"] == result["owners"] == []
    assert "answer" in lab.run("diff", *save(lab, old), "--vs", *new).stdout


def test_beside_something_that_grew_a_variable_is_changed_and_a_shifted_call_is_not(lab):
    source = """.text
        callee: ret; .size callee, 1
        grows: .fill %d, 1, 0x90; .size grows, . - grows
        caller: jmp callee; .size caller, . - caller
        .data
        long: .fill %d; .size long, . - long
        same: .long 1; .size same, 4
        edited: .long %d; .size edited, 4
    """
    for name, number in (("old", 4), ("new", 8)):
        lab.compile(f"{name}.s", source % (number, number, number))
    result = diff(lab, ["old.o"], ["new.o"])
    assert changes(result["symbols"]) == {"grows": 4, "long": 4}
    assert [(row["symbol"], row["new_size"]) for row in result["changed"]] == [("edited", 4)]


def test_members_of_one_name_are_told_apart(lab):
    for name, size in (("a", 10), ("b", 200), ("c", 3000)):
        lab.compile(f"{name}/x.c", f"char {name}[{size}] = {{1}};", "-fno-ident")
    lab.sh("mkdir old new && ar qcD old/lib.a b/x.o c/x.o && ar qcD new/lib.a a/x.o b/x.o c/x.o")
    (row,) = diff(lab, ["old/lib.a"], ["new/lib.a"])["owners"]
    assert (row["name"], row["status"]) == ("new/lib.a(x.o#1)", "added")


def test_a_constant_of_the_same_size_is_changed(lab, linker):
    source = "double scale(double x) { return x * %s; }"
    old, new = (build(lab, name, program(source % value), linker) for name, value in (("old", 0.75), ("new", 0.76)))
    (row,) = diff(lab, old, new, "--exit-code", status=1)["changed"]
    assert (row["file"], row["symbol"]) == ("new/util.o", "scale")


def test_an_addend_that_lies_in_the_code_is_no_change(lab):
    """On i386 the offset of a static is stored in the instruction that refers to it."""
    source = ".data\n.fill %d\nv: .long 0\n.text\nf: mov v, %%eax\nmov $%d, %%ecx\n.size f, . - f\n"
    for name, values in (("a", (4, 1)), ("b", (8, 1)), ("c", (8, 2))):
        lab.compile(f"{name}/x.s", source % values, "-m32")
    assert diff(lab, ["a/x.o"], ["b/x.o"])["changed"] == []
    assert [row["symbol"] for row in diff(lab, ["a/x.o"], ["c/x.o"])["changed"]] == ["f"]


def test_shifted_addresses_and_relocated_bytes_are_no_change(lab, linker):
    old = build(lab, "old", {"first.c": "char first[64] = {1};", **program()}, linker)
    new = build(lab, "new", {"first.c": "char first[8256] = {1};", **program()}, linker)
    result = diff(lab, old, new)
    assert blamed(result) == {"new/first.o"}
    assert changes(result["symbols"]) == {"first": 8192}
    assert result["changed"] == []


def test_another_build_directory_is_no_change(lab, linker):
    old = build(lab, "a", program(), linker, "-g", archive=("util.o",))
    new = build(lab, "some/other/folder", program(), linker, "-g", archive=("util.o",))
    result = diff(lab, old, new, "--exit-code")
    assert section_sizes(lab, "a/app") != section_sizes(lab, new[0])
    assert blamed(result) == set()
    assert result["members"] == {"added": [], "removed": []}
    assert_adds_up(result)


@pytest.mark.parametrize(
    "names",
    [
        ("helper.llvm.1234567", "helper.llvm.89"),
        ("helper.lto_priv.0", "helper.lto_priv.12"),
        ("_ZN4core3fmt5write17h0123456789abcdefE", "_ZN4core3fmt5write17hfedcba9876543210E"),
    ],
)
def test_numbered_endings_are_no_change(lab, names):
    source = 'int helper(void) __asm__("%s"); int helper(void) { return 3; }'
    old, new = (build(lab, f"v{n}", program(source % name), flags="-ffunction-sections") for n, name in enumerate(names))
    for length in (1, len(old)):
        assert diff(lab, old[:length], new[:length], "--exit-code")["symbols"] == []


def test_a_string_that_another_object_starts_to_share_blames_no_one(lab, linker):
    user = 'const char *const copy = "%s";'
    old = build(lab, "old", {"a.c": user % "", **program()}, linker, "-Os")
    new = build(lab, "new", {"a.c": user % OLD_TEXTS[0], **program()}, linker, "-Os")
    result = diff(lab, old, new)
    assert "new/util.o" not in blamed(result)
    assert texts(result["strings"]["added"]) == []
    (merging,) = result["merging"]
    assert merging["duplicate_bytes"]["delta"] == len(OLD_TEXTS[0]) + 1
    assert_adds_up(result)


def test_an_inline_function_that_changes_hands_blames_only_the_changed_object(lab, linker):
    inline = "__attribute__((noinline)) inline int twice(int n) { return n * n + 12345; }\n"
    main = inline + "int main(int n, char **) { return twice(n); }"
    old = build(lab, "old", {"a.cc": "int a(int n) { return n; }", "main.cc": main}, linker, cc="g++")
    new = build(lab, "new", {"a.cc": inline + "int a(int n) { return twice(n) + 1; }", "main.cc": main}, linker, cc="g++")
    result = diff(lab, old, new)
    assert blamed(result) == {"new/a.o"}
    assert [row["demangled"] for row in result["symbols"]] == ["a(int)"]


def test_an_unchanged_object_that_the_linker_keeps_more_of_is_marked(lab, linker):
    library = "char used[40] = {1}; char spare[800] = {2};"
    main = "extern char used[], spare[]; int main(int n, char **v) { return %s; }"
    old, new = (
        build(lab, name, {"main.c": main % use, "lib.c": library}, linker, "-fdata-sections", "-Wl,--gc-sections")
        for name, use in (("old", "used[n]"), ("new", "used[n] + spare[n]"))
    )
    rows = {row["name"]: (row["status"], row["delta"]) for row in diff(lab, old, new)["owners"]}
    assert rows["new/lib.o"] == ("relinked", 800)
    assert rows["new/main.o"][0] == "changed"


def test_sides_that_know_different_amounts(lab):
    old, new = strings_and_a_table(lab, "bfd")
    lab.sh("strip old/app -o old/stripped")

    outputs = diff(lab, old[:1], new)
    assert not outputs["compared"]["owners"] and "old side has no inputs" in outputs["notes"][0]
    assert changes(outputs["output_sections"])[".rodata"] == changes(diff(lab, old, new)["output_sections"])[".rodata"]
    assert changes(outputs["symbols"]) == {"table": 256}
    assert blamed(outputs) == set() and texts(outputs["strings"]["added"]) == []
    assert "old side has no inputs" in lab.run("diff", old[0], "--vs", *new).stdout

    for other in (new[1:3], new[:3]):
        inputs = diff(lab, old[1:3], other)
        assert inputs["basis"] == "inputs" and "before linking" in inputs["notes"][0]
        assert changes(inputs["owners"]) == {"new/util.o": 1776}
        assert texts(inputs["strings"]["added"]) == NEW_TEXTS

    symbols = diff(lab, old[:1], new[1:3])
    assert symbols["basis"] == "symbols" and symbols["symbols"] == symbols["output_sections"] == []

    stripped = diff(lab, ["old/stripped", *old[1:]], old)
    assert set(changes(stripped["output_sections"])) == {".symtab", ".strtab", ".shstrtab"}
    assert stripped["symbols"] == [] and blamed(stripped) == set()
    assert diff(lab, ["old/stripped"], old[:1])["symbols"] == []


def test_stripping_blames_no_object(lab, linker):
    files = build(lab, "a", program(TABLE), linker, "-g")
    lab.sh("strip a/app -o stripped")
    result = diff(lab, files, ["stripped", *files[1:]])
    assert changes(result["output_sections"])[".debug_info"] == -section_sizes(lab, "a/app")[".debug_info"]
    assert blamed(result) == set()
    assert result["symbols"] == texts(result["strings"]["removed"]) == []


def test_an_input_that_one_side_leaves_off_is_not_called_new(lab):
    files = build(lab, "a", program(TABLE))
    result = diff(lab, files[:2], files[:3], "--exit-code")
    assert_empty(result)
    assert "a/util.o" in result["notes"][0]


def test_flat_lists_and_limits(lab):
    many = "".join(f"char v{n}[{64 * n}] = {{1}};" for n in range(1, 31))
    old, new = build(lab, "old", program()), build(lab, "new", program(many, OLD_TEXTS[1:] + NEW_TEXTS[:1]))

    def lines(*options):
        return [line.split() for line in lab.run("diff", *old, "--vs", *new, "--bytes", *options).stdout.splitlines()]

    top = lines("--by", "symbol", "--top", "2")
    assert top[1] == ["+1920", "-", "1920", ".data", "new/util.o", "v30"]
    assert top[3] == [f"+{64 * sum(range(29))}", "0", str(64 * sum(range(29))), "...", "28", "more"]
    assert sum(line[-1].startswith("v") for line in lines("--all") if line) == 30
    assert [line[0] for line in lines("--by", "string")[1:3]] == ["+38", "-31"]
    assert lines("--by", "owner")[1][-1] == "new/util.o"
    assert lines("--by", "section")[1][-1] == ".data"
    assert lines("--by", "archive")[0] == "The builds differ, but not in size by archive.".split()
    assert "not one of" in lab.run("diff", "old/app", "new/app", "--by", "size", status=2).stderr


def test_names_stay_text_and_markdown_stays_short(lab):
    hostile = r"a|b `c` <img src=x> @team \033[31m\n# title \377"
    many = "".join(f'char v{n}[8] __asm__("{"long_name_" * 40}{n}") = {{1}};' for n in range(300))
    old, new = build(lab, "old", program()), build(lab, "new", program(many, [*OLD_TEXTS, hostile]))
    assert "\033" not in lab.run("diff", *old, "--vs", *new).stdout
    page = lab.run("diff", *old, "--vs", *new, "--format", "markdown").stdout
    assert len(page) < 8000 and "290 more" in page
    assert r'`` "a\|b `c` <img src=x> @team \x1b[31m\n# title \xff" ``' in page
    rows = [line for line in page.split("####")[0].splitlines() if line.startswith("|")]
    assert len({row.replace(r"\|", "").count("|") for row in rows}) == 1
    assert texts(diff(lab, old, new)["strings"]["added"]) == ["a|b `c` <img src=x> @team \033[31m\n# title \\xff"]
