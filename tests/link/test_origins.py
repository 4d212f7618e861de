"""What LTO made is traced to the object that it was compiled from."""

import re
import shlex

import pytest
from lab import Lab, need
from test_schema import VALIDATOR

KEEP = "__attribute__((noinline))"
# `helper` and `count` are in two files, with sizes that tell them apart. `choice` is weak in one and strong in another.
SOURCES = {
    "main.c": f"""int puts(const char *), busy(int), other(int);
static volatile int count[1];
static {KEEP} int helper(int x) {{ return count[0] += x; }}
static {KEEP} int greet(int x) {{ return puts("from main") + puts("from both") + x; }}
{KEEP} __attribute__((weak)) int choice(int x) {{ return x + 1; }}
int main(int n, char **v) {{ return busy(n) + helper(n) + other(n) + greet(n) + choice(n); }}""",
    "lib/busy.c": f"""int puts(const char *);
static volatile int count[9];
static {KEEP} int helper(int x) {{ return (count[x & 7] += x * 9) + count[8] * count[3] + count[x & 1] * 77; }}
static volatile int table[64] = {{1}};
{KEEP} __attribute__((hot)) int busy(int x) {{ return puts("from busy") + puts("from both") + table[x & 63] + helper(x); }}""",
    "lib/idle.c": "int idle(void) { return 1; }",
    "sub/other.c": f"""static volatile int zeros[5];
static {KEEP} int inner(int x) {{ return zeros[x & 3] += x * 11; }}
int other(int x) {{ return inner(x) + 1; }}
{KEEP} int choice(int x) {{ return zeros[4] + x; }}""",
}
MAIN, BUSY, OTHER = "main.o", "lib/libx.a(busy.o)", "sub/other.o"
DEFINED_IN = {"main": MAIN, "greet": MAIN, "busy": BUSY, "table": BUSY, "inner": OTHER, "zeros": OTHER, "choice": OTHER}
INPUTS = ["main.o", "sub/other.o", "lib/libx.a"]
LISTED = ["--deps", "app.d", "--map", "app.map"]
FULL, THIN = ("clang-22", "-flto"), ("clang-22", "-flto=thin")


def keep_option(cc, linker):
    return "-save-temps" if "clang" not in cc else "-Wl,--save-temps" if "lld" in linker else "-Wl,-plugin-opt=save-temps"


def compile_sample(lab, cc, flags):
    for name, source in SOURCES.items():
        lab.compile(name, source, flags, cc)
    lab.sh(f"cd lib; {cc + '-ar' if 'gcc' in cc else 'llvm-ar-22'} rc libx.a busy.o idle.o; rm busy.o idle.o")


def link_sample(lab, cc, flags, linker, options):
    lab.link(f"-O2 {flags} {' '.join(INPUTS)} {options}", linker, cc=cc)


def build(lab, cc, flags, linker="bfd", options=""):
    compile_sample(lab, cc, flags)
    link_sample(lab, cc, flags, linker, f"{options} {keep_option(cc, linker) if 'lto' in flags else ''}")


def label(row):
    return row and row["file"].removeprefix("./") + (f"({row['member']})" if row["member"] else "")


def traced(report):
    """Name, size and origin of each function and variable that LTO made."""
    made = {label(row) for row, model in zip(report["inputs"], report["model"]["inputs"]) if model.get("made_by_lto")}
    for symbol in report["model"]["symbols"]:
        section = report["input_sections"][symbol["section"]] if symbol.get("size") else None
        if label(section) in made:
            parts = [part for part in section.get("origins", []) if 0 <= symbol.get("value", 0) - part["offset"] < part["size"]]
            yield symbol["name"], symbol["size"], label(parts[0] if parts else section.get("origin"))


def origins_of(report, name):
    """Of the symbols of that name, whatever their ending; the smallest first."""
    return [origin for own, _, origin in sorted(traced(report), key=lambda row: row[1]) if own.split(".")[0] == name]


def assert_traced(report, tells_namesakes):
    assert report["warnings"] == []
    assert {name: origins_of(report, name) for name in DEFINED_IN} == {name: [DEFINED_IN[name]] for name in DEFINED_IN}
    for name in ("helper", "count"):
        assert origins_of(report, name) == ([MAIN, BUSY] if tells_namesakes else [None, None])


BUILDS = [("gcc", "-flto", "bfd"), ("gcc", "-flto -g", "gold"), ("gcc", "-flto -ffat-lto-objects", "mold")]
BUILDS += [("gcc", "-flto -g -gz -flto-partition=1to1 -ffunction-sections", "bfd"), ("gcc", "-flto -flto-partition=none", "gold")]
BUILDS += [(*mode, linker) for mode in (FULL, THIN) for linker in ("bfd", "gold", "lld", "mold")]
BUILDS += [("clang-22", "-flto -ffat-lto-objects", "lld"), ("clang-14", "-flto", "lld14"), ("clang-14", "-flto=thin", "lld14")]


@pytest.mark.parametrize("cc, flags, linker", BUILDS)
def test_the_advice_leads_to_origins(lab, cc, flags, linker):
    compile_sample(lab, cc, flags)
    link_sample(lab, cc, flags, linker, "")
    (warning,) = lab.json("map", "app", *INPUTS)["warnings"]
    options = re.findall(r"with (-[^ ]+),", warning)
    added = re.search(r"add (--map \S+)|give the (\S+) files too", warning)
    link_sample(lab, cc, flags, linker, " ".join(options))
    words = shlex.split(lab.sh(f"for word in {added[1] or added[2]}; do echo \"'$word'\"; done"))
    tells_namesakes = cc != "gcc" or " -g" in flags
    for files in ([*INPUTS, *words], ["."], *([LISTED] if linker != "lld14" else [])):
        assert_traced(lab.json("app", *files), tells_namesakes)
    # The gate can decide now.
    assert lab.json("check", "--text=split", "app", *INPUTS, *words, status=1)["doubts"] == []


@pytest.mark.parametrize("cc, flags, linker", BUILDS)
def test_a_record_has_origins(lab, cc, flags, linker):
    compile_sample(lab, cc, flags)
    link_sample(lab, cc, flags, linker, "-Wl,--version")  # which puts that linker where -B finds it
    lab.run("record", "--", cc, f"-B.{linker}", f"-fuse-ld={linker.rstrip('14')}", "-O2", *flags.split(), *INPUTS, "-o", "app")
    lab.sh("rm -r main.o lib sub")
    assert_traced(lab.json("app"), cc != "gcc" or " -g" in flags)
    assert lab.json("check", "--text=split", "app", status=1)["doubts"] == []


@pytest.mark.parametrize("cc, flags", [("gcc", "-flto"), FULL, THIN])
def test_the_objects_of_one_command_go_by_their_sources(lab, cc, flags):
    need(cc)
    for name, source in SOURCES.items():
        lab.write(name, source)
    lab.run("record", "--", cc, "-O2", flags, *SOURCES, "-o", "app")
    report = lab.json("app")
    assert [origins_of(report, name) for name in ("greet", "table", "inner")] == [["main.c"], ["busy.c"], ["other.c"]]


@pytest.fixture(scope="module", params=[("gcc", "-flto -g", "bfd"), (*FULL, "lld"), (*THIN, "lld")], ids=["gcc", "full", "thin"])
def saved(request, tmp_path_factory):
    """A link with LTO, its snapshot and report, and the snapshot of the same link without LTO."""
    cc, flags, linker = request.param
    lab, plain = (Lab(tmp_path_factory.mktemp(name)) for name in ("lto", "plain"))
    build(lab, cc, flags, linker)
    build(plain, cc, "", linker)
    plain.run("save", "app", *LISTED, "-o", str(lab.folder / "plain.secmap"))
    lab.run("save", "app", *LISTED, "-o", "lto.secmap")
    lab.run("--json", "app", *LISTED, "-o", "lto.json")
    return lab


def sizes(lab, name):
    rows = (line.split() for line in lab.sh("nm -S --defined-only --target=elf64-little app").splitlines())
    return sorted(int(row[1], 16) for row in rows if len(row) == 4 and row[3].split(".")[0] == name)


def test_why(saved):
    for name in ("inner", "busy", "table"):
        (match,) = saved.json("why", name, "lto.secmap")["why"]["matches"]
        assert label(match["origin"]) == DEFINED_IN[name] and "lt" in match["file"]
        assert label(saved.json("why", match["address"], "lto.secmap")["why"]["matches"][0]["origin"]) == DEFINED_IN[name]
    assert {label(match["origin"]) for match in saved.json("why", "helper", "lto.secmap")["why"]["matches"]} == {MAIN, BUSY}
    (match,) = saved.json("why", "busy.o:(helper)", "lto.secmap")["why"]["matches"]
    assert match["size"] == sizes(saved, "helper")[1]
    assert re.search(r"from +lib/libx.a\(busy.o\):.*\n +via +\S*app.lt", saved.run("why", "busy", "lto.secmap").stdout)


def test_strings(saved):
    def owners(text):
        (match,) = saved.json("why", text, "lto.secmap")["why"]["matches"]
        return {label(owner.get("origin")) for owner in match["owners"]}

    assert (owners("from main"), owners("from busy")) == ({MAIN}, {BUSY})
    assert owners("from both") in ({None}, {MAIN, BUSY})
    shares = saved.json("strings", "--by", "file", "--section", ".rodata", "lto.secmap")["files"]
    assert {label(row): row["exclusive_bytes"] for row in shares}[BUSY] == len("from busy") + 1


def test_the_file_filter(saved):
    rows = saved.json("map", "--file", "busy.o", "lto.secmap")["input_sections"]
    assert any(row["name"].startswith(".text.hot") for row in rows)
    assert all(BUSY in map(label, row.get("origins") or [row["origin"]]) for row in rows)
    shown = saved.run("map", "--file", "busy.o", "--all", "lto.secmap").stdout
    assert BUSY in shown and "main.o" not in shown.replace("app.lto.main.o", "") and OTHER not in shown


def test_findings_and_allow(saved):
    (finding,) = saved.json("check", "--text=split", "lto.secmap", status=1)["findings"]
    assert [(label(cause["origin"]), cause["symbols"]) for cause in finding["causes"]] == [(BUSY, ["busy"])]
    saved.run("check", "--text=split", "--allow", "main.o", "lto.secmap", status=1)
    saved.run("check", "--text=split", "--allow", "libx.a(busy.o)", "lto.secmap")


def test_budgets_and_the_summary(saved):
    (finding,) = saved.json("check", "--max-size", ".bss=1", "lto.secmap", status=1)["findings"]
    charged = {label(cause): cause["bytes"] for cause in finding["causes"] if cause["file"]}
    for owner, size in ((MAIN, 4), (BUSY, 36), (OTHER, 20)):
        assert size <= charged[owner] < size + 32  # gcc's alignment
    assert saved.json("summary", "lto.secmap")["summary"]["largest_owners"][0]["file"] == "lib/libx.a"


def test_a_diff_against_the_plain_build(saved):
    diff = saved.json("diff", "plain.secmap", "lto.secmap")["diff"]
    assert diff["members"] == {"added": [], "removed": []}
    assert {row["status"] for row in diff["owners"] if row["file"] and ".lt" not in row["file"] and "temp" not in row["file"]} == {"changed"}
    assert {row["name"] for row in diff["symbols"] if row["status"] != "changed"} <= {"other", "choice"}
    assert not [row for row in diff["headers"] if row["name"].startswith("symbol ")]
    assert diff["strings"]["added"] == [] or all(row["section"] == ".comment" for row in diff["strings"]["added"])


def test_saved_links_keep_origins(saved):
    for command in (["map"], ["summary"], ["why", "helper"], ["strings", "--by", "file", "--section", ".rodata"]):
        fresh = saved.json(*command, "app", *LISTED)
        VALIDATOR.validate(fresh)
        assert saved.json(*command, "lto.secmap") == fresh
        if command[0] != "why":
            assert saved.json(*command, "lto.json") == fresh
    report = saved.json("lto.json")
    VALIDATOR.validate(report)
    assert_traced(report, True)
    saved.run("diff", "--exit-code", "lto.json", "lto.secmap")


def test_a_report_with_a_false_origin_is_refused(saved):
    saved.sh("jq '.model.origins[0].size = 99999' lto.json >large.json; jq '.model.origins |= reverse' lto.json >order.json")
    assert "outside its section" in saved.run("map", "large.json", status=2).stderr
    assert "out of order" in saved.run("map", "order.json", status=2).stderr


def test_origins_on_one_side_only_are_no_change(saved):
    kept = [str(path.relative_to(saved.folder)) for path in saved.folder.glob("**/*.o") if re.search(r"\.lt|\.temp", path.name)]
    saved.sh("mkdir apart; cp app apart; cp " + " ".join(map(shlex.quote, kept)) + " apart")
    runtime = [row["file"] for row in saved.json("map", "lto.json")["inputs"] if "crt" in row["file"]]
    saved.run("save", "apart/app", "apart", *runtime, "-o", "apart.secmap")
    for sides in (["lto.secmap", "apart.secmap"], ["apart.secmap", "lto.secmap"]):
        diff = saved.json("diff", "--exit-code", *sides)["diff"]
        assert diff["owners"] == diff["symbols"] == [] and "temporaries count as the owners" in diff["notes"][0]


def test_a_change_is_charged_to_its_object(lab):
    build(lab, "gcc", "-flto")
    lab.run("save", "app", *LISTED, "-o", "old.secmap")
    lab.compile("sub/other.c", SOURCES["sub/other.c"].replace("zeros[5]", "zeros[805]"), "-flto")
    link_sample(lab, "gcc", "-flto", "bfd", "-save-temps")
    diff = lab.json("diff", "old.secmap", "--vs", "app", *LISTED)["diff"]
    grown = {label(row): row["delta"] for row in diff["owners"] if row["file"]}
    assert grown.pop(OTHER) == pytest.approx(3200, abs=32) and all(abs(size) < 32 for size in grown.values())


@pytest.mark.parametrize("cc, flags", [("gcc", "-flto"), FULL])
def test_an_original_that_was_not_given_blames_no_other(lab, cc, flags):
    build(lab, cc, flags)
    temporary = "app.ltrans0.ltrans.o" if cc == "gcc" else "app.lto.o"
    report = lab.json("app", "main.o", "sub/other.o", temporary)
    assert origins_of(report, "main") == [MAIN]
    assert origins_of(report, "helper") == origins_of(report, "count") == [None, None]


def test_a_missing_temporary_leaves_the_gate_undecided(lab):
    build(lab, *THIN, "lld")
    given = ["app", "--deps", "app.d", "app.lto.main.o", "sub/app.lto.other.o"]
    assert "LTO object" in lab.run("check", "--text=split", *given, status=2).stderr


def test_the_names_of_temporaries_lead_to_the_originals(lab):
    build(lab, *THIN, "lld")
    assert_traced(lab.json("app", "--map", "app.map"), True)


@pytest.mark.parametrize("cc, flags, linker", [("g++", "-flto", "bfd"), ("clang++-22", "-flto", "lld"), ("clang++-22", "-flto=thin", "bfd")])
def test_the_first_comdat_copy_wins(lab, cc, flags, linker):
    inline = f"inline {KEEP} int twice(int n) {{ static volatile int sum; return sum += n; }}\n"
    # Both sources have one name.
    lab.compile("a/util.cc", f"{inline}int b(int); int main(int n, char **) {{ return twice(n) + b(n); }}", flags, cc)
    lab.compile("b/util.cc", f"{inline}{KEEP} int b(int n) {{ return twice(n + 1) * 3; }}", flags, cc)
    for order in (["a/util.o", "b/util.o"], ["b/util.o", "a/util.o"]):
        lab.link(f"-O2 {flags} {' '.join(order)} {keep_option(cc, linker)}", linker, cc=cc)
        report = lab.json("app", *LISTED)
        assert (origins_of(report, "main"), origins_of(report, "_Z1bi")) == (["a/util.o"], ["b/util.o"])
        assert origins_of(report, "_Z5twicei") == origins_of(report, "_ZZ5twiceiE3sum") == order[:1]
        # The order of secmap's own arguments is no evidence.
        kept = [str(path) for path in lab.folder.glob("app.lt*.o*") if re.search(r"\.o\d*$", path.name)]
        assert origins_of(lab.json("app", *order[::-1], *kept), "_Z5twicei") in (order[:1], [None])


@pytest.mark.parametrize("version", [4, 5])
def test_namesakes_with_cold_parts(lab, version):
    flags = f"-flto -gdwarf-{version}"
    for name, terms in (("a", "n"), ("b", "n * v * v * v + v / 7 + v * v")):
        check = f"static {KEEP} int check(int n) {{ if (v == n) abort(); return {terms}; }}"
        entry = "int b(int); int main(int n) { return check(n) + b(n); }" if name == "a" else "int b(int n) { return check(n); }"
        lab.compile(f"{name}.c", f"void abort(void); static volatile int v;\n{check}\n{entry}", flags)
    lab.link(f"-O2 {flags} a.o b.o -save-temps")
    found = {name: (size, origin) for name, size, origin in traced(lab.json("app", *LISTED)) if name.startswith("check")}
    hot = sorted((name for name in found if not name.endswith(".cold")), key=found.get)
    assert [(found[name][1], found[name + ".cold"][1]) for name in hot] == [("a.o", "a.o"), ("b.o", "b.o")]


@pytest.mark.parametrize("cc", ["riscv64-linux-gnu-gcc", "i686-linux-gnu-gcc"])
def test_relaxed_code_and_addends_in_place(lab, cc):
    build(lab, cc, "-flto -g")
    assert_traced(lab.json("app", *LISTED), True)
    rows = [line.split() for line in lab.sh("readelf -sW app").splitlines()]
    linked = sum(int(row[2]) for row in rows if len(row) == 8 and row[7].split(".")[0] in ("inner", "choice"))
    (finding,) = lab.json("check", "--max-size", ".text=1", "app", *LISTED, status=1)["findings"]
    charged = {label(cause): cause["bytes"] for cause in finding["causes"] if cause["file"]}[OTHER]
    assert charged == linked if "riscv" in cc else linked <= charged < linked + 32


@pytest.mark.parametrize("cc, flags", [("gcc", "-flto"), FULL])
def test_damaged_bytecode_is_a_warning(lab, cc, flags):
    build(lab, cc, flags)
    whole = lab.read("sub/other.o")
    lab.write("sub/other.o", whole.replace(b"\x28\xb5\x2f\xfd", b"junk") if cc == "gcc" else whole[: len(whole) // 2])
    report = lab.json("app", *LISTED)
    assert ["sub/other.o: its LTO bytecode is damaged" in warning for warning in report["warnings"]] == [True]
    assert origins_of(report, "inner") == [None] and origins_of(report, "main") == [MAIN]


@pytest.mark.parametrize("mode", ["thin", "fat"])
def test_rust(lab, mode):
    need("rustc")
    # Without the standard library, whose LTO takes seconds.
    lab.write("dep.rs", "#![no_std]\n#[inline(never)] pub fn work(n: usize) -> usize { unsafe { core::ptr::read_volatile(&n) } }")
    lab.write("app.rs", """#![no_std]\n#![no_main]
#[no_mangle] pub extern "C" fn main(n: usize) -> usize { dep::work(n) + 1 }
#[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }""")
    rustc = "rustc --edition=2021 -O -Cpanic=abort"
    lab.sh(f"{rustc} --crate-type=rlib dep.rs")
    lab.sh(f"{rustc} -Clto={mode} -Csave-temps app.rs --extern dep=libdep.rlib -lc -Clink-arg=-Wl,--dependency-file=app.d")
    lab.sh(f"{rustc} --crate-type=rlib --crate-name=bystander dep.rs")
    for given in (["libdep.rlib"], []):
        (match,) = lab.json("why", "dep::work", "app", "--deps", "app.d", *given)["why"]["matches"]
        assert match["origin"]["file"] == "libdep.rlib"
        assert "origin" not in lab.json("why", "main", "app", "--deps", "app.d", *given)["why"]["matches"][0]
