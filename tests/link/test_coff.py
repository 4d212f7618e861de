"""PE/COFF, as lld and MinGW's GNU ld link it. Expected places come from their maps."""

import json
import pathlib
import re
import struct

import coff
import jsonschema
import pytest
from coff import GNU_LD, LLD, LLD_LINK, MINGW_GCC, MINGW_GXX
from lab import need

SCHEMA = json.loads((pathlib.Path(__file__).parents[2] / "docs" / "secmap.schema.json").read_text())
SHARED = """#define APART __attribute__((noinline))
    template <class T> APART T twice(T x) { static int calls; return x * 2 + calls++; }
    extern "C" { __declspec(dllimport) int say(const char *); int other(int); int tally(void); }"""
SOURCES = {
    "a.cc": f"""{SHARED}
        extern "C" int spare(int x) {{ return x * 91 + 5; }}
        extern "C" __attribute__((cold)) APART int rare(int x) {{ return say("said rarely") + x; }}
        extern "C" __attribute__((hot)) APART int busy(int x) {{ return x * 313; }}
        static const char *const names[] = {{"first", "second", "third"}};
        extern "C" int _start(int n) {{ return twice(n) + other(n) + (n > 99 ? rare(n) : busy(n)) + say(names[n]) + say("said by both"); }}""",
    "b.cc": f"""{SHARED}
        extern "C" APART int left(int x) {{ return x * 77; }}
        extern "C" APART int right(int x) {{ return x * 77; }}
        extern "C" __attribute__((hot)) APART int eager(int x) {{ return x * 515; }}
        extern "C" __attribute__((cold)) APART int seldom(int x) {{ return x * 717; }}
        int other(int x) {{ return say("said by both") + twice(x) * SCALE + left(x) + right(x) + tally() + (x ? eager(x) : seldom(x)); }}""",
    "a_member_with_a_long_name.c": "int count = 4; int tally(void) { return count++; }",
    "idle.c": "int idle(int x) { return x * 12345; }",
}
INPUTS = ["a.o", "b.o", "lib.a", "voice.lib"]
TOOLCHAINS = {
    "link-x86_64": (coff.clang(), LLD_LINK, "x86_64"),
    "link-aarch64": (coff.clang("aarch64"), LLD_LINK, "aarch64"),
    "lld-x86_64": (coff.clang(style="mingw"), LLD, "x86_64"),
    "lld-aarch64": (coff.clang("aarch64", "mingw"), LLD, "aarch64"),
    "gnu": (f"{MINGW_GCC} -fno-ipa-icf", GNU_LD, "x86_64"),
}
COLLECT = {LLD_LINK: "/opt:ref /opt:icf", LLD: "--gc-sections --icf=all", GNU_LD: "--gc-sections"}


@pytest.fixture(params=TOOLCHAINS)
def tools(request):
    return TOOLCHAINS[request.param]


def build(lab, tools, options="", flags="", scale=1001, output="app.exe"):
    cc, linker, machine = tools
    need("llvm-ar-22", "llvm-dlltool-22")
    for name, source in SOURCES.items():
        lab.compile(name, source.replace("SCALE", str(scale)), f"-w -ffunction-sections -fdata-sections {flags}", cc)
    lab.write("voice.def", "LIBRARY voice.dll\nEXPORTS\nsay\nhush\n")
    tool = "x86_64-w64-mingw32-dlltool" if linker == GNU_LD else f"llvm-dlltool-22 -m {'arm64' if machine == 'aarch64' else 'i386:x86-64'}"
    lab.sh(f"rm -f lib.a; llvm-ar-22 rc lib.a a_member_with_a_long_name.o idle.o; {tool} -d voice.def -l voice.lib")
    return coff.link(lab, linker, INPUTS, options, output, machine)


def match(lab, name, *files):
    return lab.json("why", name, *(files or ("app.exe", *INPUTS)))["why"]["matches"][0]


@pytest.mark.parametrize("collects", [False, True])
@pytest.mark.parametrize("is_dll", [False, True])
def test_every_section_is_placed(lab, tools, collects, is_dll):
    dll = "/dll /export:other" if tools[1] == LLD_LINK else "--shared"
    truth = build(lab, tools, f"{COLLECT[tools[1]] * collects} {dll * is_dll}")
    for how in ({}, {"stripped": True}, {"stripped": True, "options": ("--map", "app.exe.map")}):
        report = truth.hold(floor=100 if "options" in how else 90, **how).report
        assert not report["warnings"] and report["output"]["kind"] == ("shared" if is_dll else "executable")


def test_fates(lab):
    build(lab, TOOLCHAINS["link-x86_64"], COLLECT[LLD_LINK])
    fates = {name: (match(lab, name)["fate"], match(lab, name)["reason"]) for name in ("spare", "left", "right", "tally")}
    assert fates == {"spare": ("discarded", "unreferenced"), "left": ("placed", None), "right": ("folded", None), "tally": ("placed", None)}
    copies = lab.json("why", "??$twice@H@@YAHH@Z", "app.exe", *INPUTS)["why"]["matches"]
    assert [(row["file"], row["reason"]) for row in copies] == [("a.o", None), ("b.o", "comdat")]


def test_the_largest_copy_of_a_comdat_wins(lab):
    for name, size in ("a", 8), ("b", 24), ("c", 16):
        lab.compile(f"{name}.s", f'.section .data,"dw",largest,table\n.globl table\ntable: .fill {size},1,7\n', "", coff.clang())
    lab.compile("main.c", "extern char table[]; int _start(int n) { return table[n]; }", "", coff.clang())
    verdict = coff.link(lab, LLD_LINK, ["main.o", "a.o", "b.o", "c.o"]).hold()
    assert [row["fate"] for row in verdict.rows(".data")] == ["discarded", "placed", "discarded"]


def test_a_big_object(lab):
    truth = build(lab, TOOLCHAINS["gnu"], flags="-Wa,-mbig-obj")
    assert lab.read("a.o")[:4] == b"\0\0\xff\xff"
    truth.hold()


@pytest.mark.parametrize("linker, options", [(GNU_LD, ""), (GNU_LD, "-Wl,--gc-sections"), (LLD, ""), (LLD, "-Wl,--gc-sections,--icf=all")])
def test_a_program_with_libstdcxx(lab, linker, options):
    source = """#include <iostream>
        #include <map>
        #include <regex>
        int main(int n, char **v) { std::map<std::string, int> seen; seen[*v] = n; std::cout << seen.size() << std::stod(v[1]); }"""
    lab.compile("main.cc", source, "-ffunction-sections", MINGW_GXX)
    truth = coff.link_with_runtime(lab, linker, f"-static main.o {options}")
    for stripped in (False, True):
        # What stays open is unreferenced twins: the compiler's name in .rdata$zzz, and the .xdata of folded functions.
        verdict = truth.hold(floor=90 if "icf" in options else 98, stripped=stripped)
        assert len([row for row in verdict.missed if not re.search(r"\.rdata\$zzz|\.xdata", row)]) < len(verdict.right) / 100 > 20


@pytest.mark.parametrize("name, seed", [(name, seed) for name in TOOLCHAINS for seed in (1, 2)] + [("lld-x86_64", seed) for seed in (3, 19, 25, 29, 40)])
def test_generated_programs(lab, name, seed):
    """They have twins of constants beside the list of constructors, of weak functions, and of variables that stay."""
    cc, linker, machine = TOOLCHAINS[name]
    inputs = coff.build(lab, seed, (cc,))
    for options in ("", COLLECT[linker]):
        truth = coff.link(lab, linker, inputs, options, machine=machine)
        truth.hold(floor=0)
        truth.hold(floor=0, stripped=True)
        truth.hold(floor=90, options=("--map", "app.exe.map"))


def test_a_prefix_is_judged_by_whether_it_lies_together(lab):
    build(lab, TOOLCHAINS["gnu"])
    check = ("check", "app.exe", *INPUTS, "--text=split")
    findings = lab.json(*check, status=1)["findings"]
    assert {row["rule"] for row in findings} == {"misplaced"} and "--sort-section=name" in findings[0]["hint"]
    assert lab.json("summary", "app.exe", *INPUTS)["summary"]["layouts"]["text"] in ("merged", "mixed")
    assert lab.json("check", "app.exe", *INPUTS, "--text=merged")["passed"]
    build(lab, TOOLCHAINS["lld-aarch64"])
    assert "(-Wl,-Xlink=/order:@FILE)\n" in lab.run(*check, status=1).stdout
    lab.write("order", "busy\neager\nrare\nseldom\n")
    for tools, options in ("gnu", "--sort-section=name"), ("link-x86_64", ""), ("lld-aarch64", "-Xlink=/order:@order"):
        build(lab, TOOLCHAINS[tools], options)
        assert lab.json(*check)["passed"] and match(lab, "eager")["prefix"] == "hot"
        assert lab.json("summary", "app.exe", *INPUTS)["summary"]["layouts"]["text"] == "split"
    lab.run("check", "app.exe", "a.o", "--text=split", status=2)


def test_a_leak_whose_name_was_cut_short(lab):
    for name, status in (".data.hot.ticks", 1), (".data.host", 0):
        lab.compile("a.c", f'__attribute__((section("{name}"))) int ticks = 1; int _start(void) {{ return ticks; }}', "", MINGW_GCC)
        coff.link(lab, GNU_LD, ["a.o"], "-s")
        assert b".data.ho" in lab.read("app.exe")
        assert ("hot-leak" in lab.run("check", "app.exe", "a.o", status=status).stdout) == bool(status)
        assert "cut short" in "".join(lab.json("check", "app.exe", status=2)["doubts"])


def test_literals_that_are_comdats_are_merged(lab):
    build(lab, TOOLCHAINS["link-x86_64"])
    assert lab.json("strings", "app.exe", *INPUTS)["pool_totals"]["duplicate_bytes"] == len("said by both\0")


def test_size_and_budgets(lab, tools):
    truth = build(lab, tools)
    code = sum(size for (file, _), spots in truth.kept.items() if file == "b.o" for (output, _), size in spots.items() if output == ".text")
    rows = lab.json("size", "app.exe", *INPUTS, "--by", "owner", "--section", ".text")["size"]["rows"]
    assert {row["name"]: row["bytes"] for row in rows}["b.o"] == code
    assert "other" in lab.run("check", "app.exe", *INPUTS, "--max-size", f"owner:b.o={code - 1}", status=1).stdout


def test_diff(lab, tools):
    build(lab, tools)
    lab.sh(f"mkdir old; cp app.exe {' '.join(INPUTS)} old")
    old = [f"old/{name}" for name in ("app.exe", *INPUTS)]
    build(lab, tools)
    lab.run("diff", "--exit-code", *old, "--vs", "app.exe", *INPUTS)
    build(lab, tools, scale=1005)
    assert [row["symbol"] for row in lab.json("diff", "--exit-code", *old, "--vs", "app.exe", *INPUTS, status=1)["diff"]["changed"]] == ["other"]
    assert re.search(r"^\+ .*(0x3ed|1005)", lab.run("diff", "--code", *old, "--vs", "app.exe", *INPUTS).stdout, re.M)
    lab.run("diff", "--exit-code", "old/app.exe", "app.exe", status=1)


@pytest.mark.parametrize("name, options", [("link-x86_64", "/debug /dll /export:other"), ("lld-x86_64", "--shared"), ("gnu", "--shared --build-id")])
def test_the_time_of_a_link_is_no_change(lab, monkeypatch, name, options):
    for time in "1000", "2000":
        monkeypatch.setenv("SOURCE_DATE_EPOCH", time)
        build(lab, TOOLCHAINS[name], options)
        lab.run("save", "app.exe", *INPUTS, "-o", f"{time}.secmap")
        lab.sh(f"cp app.exe {time}.dll")
    assert lab.read("1000.dll") != lab.read("2000.dll")
    for sides in ("1000.dll", "2000.dll"), ("1000.secmap", "2000.secmap"), ("1000.secmap", "2000.dll"):
        lab.run("diff", "--exit-code", *sides)


def test_saved_links_answer_alike(lab, tools):
    build(lab, tools, COLLECT[tools[1]])
    lab.run("save", "app.exe", *INPUTS, "-o", "saved.secmap")
    lab.run("--json", "app.exe", *INPUTS, "-o", "saved.json")
    jsonschema.validate(json.loads(lab.read("saved.json")), SCHEMA)
    for command in (("map", "--all"), ("summary",), ("prefixes",), ("strings",)):
        assert len({lab.run(*command, *files).stdout for files in (("app.exe", *INPUTS), ["saved.secmap"], ["saved.json"])}) == 1, command
    assert lab.run("why", "tally", "saved.secmap").stdout == lab.run("why", "tally", "app.exe", *INPUTS).stdout
    assert "a_member_with_a_long_name.o" in lab.run("--format", "html", "saved.secmap").stdout


@pytest.mark.parametrize("flags", ["", "-flto=thin"])
def test_record(lab, tools, flags):
    cc, linker, machine = tools
    build(lab, tools, flags=flags * (linker != GNU_LD))
    if linker == LLD_LINK:
        options = "/ENTRY:_start /subsystem:console /timestamp:0 /WX /OUT:app.exe /defaultlib:voice a.o b.o lib.a"
    else:
        options = f"-m {'i386pep' if machine == 'x86_64' else 'arm64pe'} -e _start --no-insert-timestamp -o app.exe -L. a.o b.o -l:lib.a voice.lib"
    lab.sh(f"{linker} {options}")
    plain, files = lab.read("app.exe"), set(lab.folder.iterdir())
    assert lab.run("record", "--", linker, *options.split()).stderr.count("warning") == 0
    assert lab.read("app.exe") == plain and set(lab.folder.iterdir()) - files == {lab.folder / "app.exe.secmap"}
    lab.sh("rm *.o lib.a")
    sizes = lab.json("size", "app.exe", "--by", "owner,symbol")["size"]["rows"]
    assert [row["name"] for row in sizes if "count" in [symbol["name"] for symbol in row["rows"]]][0].endswith("lib.a(a_member_with_a_long_name.o)")


def test_record_through_a_compiler_that_names_no_output(lab):
    need(MINGW_GCC)
    lab.write("main.c", "int main(void) { return 0; }")
    lab.run("record", "--", MINGW_GCC, "main.c")
    assert match(lab, "main", "a.exe")["file"] == "main.c"


def test_what_does_not_apply_says_so(lab):
    build(lab, TOOLCHAINS["link-x86_64"], "/debug", "-g -gcodeview")
    lab.sh("gcc -x c -c /dev/null -o elf.o")
    assert "PDB" in lab.run("map", "app.exe", "app.pdb", status=2).stderr
    assert "PDB" in lab.run("map", "app.exe", "--debug-file", "app.pdb", status=2).stderr
    assert "PDB" in "".join(getattr(lab.run("size", "app.exe", *INPUTS, "--by", "source"), stream) for stream in ("stdout", "stderr"))
    assert "cannot mix formats" in lab.run("map", "app.exe", "elf.o", status=2).stderr
    assert "PE/COFF" in lab.run("suggest", "order", "app.exe", *INPUTS, status=1).stderr


def test_damage_is_refused(lab):
    build(lab, TOOLCHAINS["link-x86_64"])
    program, thing = lab.read("app.exe"), lab.read("a.o")

    def patched(data, at, number):
        return data[:at] + struct.pack("<I", number) + data[at + 4 :]

    for name, data in (
        ("bad.o", thing[:70]),
        ("bad.o", thing[: len(thing) // 2]),
        ("bad.o", patched(thing, 12, 0x7FFFFFFF)),
        ("bad.o", patched(thing, thing.index(b".text$", 20) + 20 if b".text$" in thing[:900] else 20 + 40 * 3 + 20, 0x7FFFFFFF)),
        ("bad.exe", program[:200]),
        ("bad.exe", program[: len(program) // 2]),
        ("bad.exe", patched(program, 0x3C, 0x7FFFFFFF)),
    ):
        lab.write(name, data)
        assert f"{name}: " in lab.run("map", name, "b.o", status=2).stderr
