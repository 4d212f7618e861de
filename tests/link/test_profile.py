"""`secmap profile` and `check --profile`, on what clang makes of real indexed profiles."""

import hashlib
import json
import pathlib
import subprocess
import sys

import pytest
from lab import SECMAP, need

PARTITION = "-fpartition-static-data-sections -fdata-sections"
FAMILIES = ("rodata", "data", "bss")
PROGRAM = """
int busy_data[4] = {1}, idle_data[100] = {2}, new_data[4] = {3};
int busy_bss[4], idle_bss[200];
const int busy_table[4] = {4, 5}, idle_table[50] = {6, 7};
int main(int n, char **v) {
    return busy_data[n]++ + idle_data[n]++ + new_data[n]++ + busy_bss[n]++ + idle_bss[n]++ + busy_table[n]
        + idle_table[n];
}
"""
HOT = {"busy_data": 600, "busy_bss": 300, "busy_table": 100}
COLD = ("idle_data", "idle_bss", "idle_table")


def literal_hash(text):
    return int.from_bytes(hashlib.md5(text.encode() + b"\0").digest()[:8], "little")


def index(lab, name, yaml):
    """Makes NAME.profdata, and NAME.yaml as llvm-profdata prints it."""
    need("llvm-profdata-22")
    lab.write(f"{name}.in", f"---\n{yaml}...\n")
    lab.sh(f"llvm-profdata-22 merge --memprof-version=4 {name}.in -o {name}.profdata")
    lab.sh(f"llvm-profdata-22 show --memory {name}.profdata > {name}.yaml")


def access_profile(lab, name="p", hot=HOT, cold=COLD, hot_literals=(), cold_literals=()):
    records = [{"Symbol": symbol, "AccessCount": count} for symbol, count in hot.items()]
    records += [{"Hash": literal_hash(text), "AccessCount": count} for text, count in dict(hot_literals).items()]
    part = {
        "SampledRecords": records,
        "KnownColdSymbols": list(cold),
        "KnownColdStrHashes": [literal_hash(text) for text in cold_literals],
    }
    index(lab, name, f"DataAccessProfiles: {json.dumps(part)}\n")


def compile_with(lab, profile="p", name="a.c", source=PROGRAM, flags=PARTITION):
    lab.compile(name, source, f"{flags} -fmemory-profile-use={profile}.profdata", cc="clang-22")


def link_split(lab, objects="a.o", linker="lld", first_rule=""):
    rules = "".join(
        f".{family}.{prefix} : {{ *(.{family}.{prefix}.* .{family}.str*.{prefix}.*) }}\n"
        for family in FAMILIES
        for prefix in ("hot", "unlikely")
    )
    lab.write("split.ld", f"SECTIONS {{\n{first_rule}\n{rules}}} INSERT AFTER .bss;\n")
    lab.link(f"{objects} -Wl,-T,split.ld", linker, cc="clang-22")


def build(lab, linker="lld"):
    access_profile(lab)
    compile_with(lab)
    link_split(lab, linker=linker)


def audit(lab, *files, profile="p"):
    return lab.json("profile", f"{profile}.yaml", *(files or ("app", "a.o")))["profile"]


def by_name(report, *keys):
    return {row["name"]: tuple(row[key] for key in keys) for row in report["data"]}


def check(lab, *arguments, status=0, profile="p"):
    return lab.json("check", "--data=any", "--profile", f"{profile}.yaml", *arguments, status=status)


def mismatches(report):
    """Each name that a profile-mismatch finding blames, with its severity."""
    return {
        name: finding["severity"]
        for finding in report["findings"]
        if finding["rule"] == "profile-mismatch"
        for cause in finding["causes"]
        for name in cause["symbols"]
    }


def section_sizes(lab):
    rows = (line.split() for line in lab.sh("size -A app").splitlines())
    return {row[0]: int(row[1]) for row in rows if row and row[0].startswith(".")}


@pytest.mark.parametrize("linker", ("lld", "bfd"))
def test_agreement(lab, linker):
    build(lab, linker)
    report = audit(lab)
    rows = by_name(report, "heat", "samples", "prefix", "output", "verdict", "file")
    assert rows["busy_data"] == ("hot", 600, "hot", ".data.hot", "agrees", "a.o")
    assert rows["busy_bss"] == ("hot", 300, "hot", ".bss.hot", "agrees", "a.o")
    assert rows["idle_table"] == ("cold", 0, "unlikely", ".rodata.unlikely", "agrees", "a.o")
    assert rows["new_data"] == ("unknown", 0, None, ".data", "agrees", "a.o")
    assert report["stale"]["entries"] == 0
    assert report["total"]["hot_percent"] == 100

    sizes = section_sizes(lab)
    families = {row["family"]: row for row in report["families"]}
    for family, cold_bytes in {"data": 400, "bss": 800, "rodata": 200}.items():
        assert families[family]["unlikely_bytes"] == cold_bytes
        assert families[family]["bytes"] == sum(sizes.get(f".{family}{end}", 0) for end in ("", ".hot", ".unlikely"))
    assert mismatches(check(lab, "--min-hot-coverage", "100", "app", "a.o")) == {}


def test_text_names_the_step(lab):
    access_profile(lab)
    compile_with(lab)
    lab.link("a.o", "lld", cc="clang-22")
    text = lab.run("profile", "p.yaml", "app", "a.o").stdout
    row = next(line for line in text.splitlines() if line.endswith("busy_data"))
    assert row.split() == "label lost: linker hot 600 hot .data 16 B a.o busy_data".split()
    assert "1,000 samples" in text
    assert "more; --all" in lab.run("profile", "p.yaml", "app", "a.o", "--top", "1").stdout


def test_a_swapped_profile(lab):
    build(lab)
    access_profile(lab, "swapped", hot=dict.fromkeys(COLD, 10), cold=HOT)
    report = audit(lab, profile="swapped")
    rows = by_name(report, "verdict", "step")
    assert rows["idle_data"] == ("sampled-unlikely", "compiler")
    assert rows["busy_data"] == ("lost", "compiler")
    assert report["total"]["hot_percent"] == 0
    expected = dict.fromkeys(COLD, "error") | dict.fromkeys(HOT, "warning")
    for files in (("app", "a.o"), ("app",), ("a.o",)):
        assert mismatches(check(lab, *files, status=1, profile="swapped")) == expected


def test_an_unlikely_input_is_an_error_even_if_the_linker_folds_it(lab):
    access_profile(lab)
    compile_with(lab)
    lab.link("a.o", "lld", cc="clang-22")
    access_profile(lab, "later", hot={"idle_data": 1}, cold=())
    assert mismatches(check(lab, "app", "a.o", status=1, profile="later"))["idle_data"] == "error"


def test_a_build_without_the_partition_flag(lab):
    access_profile(lab)
    compile_with(lab, flags="-fdata-sections")
    link_split(lab)
    rows = by_name(audit(lab), "prefix", "verdict", "step")
    assert {rows[name] for name in (*HOT, *COLD)} == {(None, "lost", "compiler")}
    report = check(lab, "app", "a.o")
    assert mismatches(report) == dict.fromkeys((*HOT, *COLD), "warning")
    assert "-fpartition-static-data-sections" in report["findings"][0]["hint"]


def test_a_link_that_folds_the_prefixes(lab, linker):
    access_profile(lab)
    compile_with(lab)
    lab.link("a.o", linker, cc="clang-22")
    rows = by_name(audit(lab), "prefix", "output", "verdict", "step")
    assert rows["busy_data"] == ("hot", ".data", "lost", "linker")
    assert rows["idle_bss"] == ("unlikely", ".bss", "lost", "linker")
    assert mismatches(check(lab, "app", "a.o")) == dict.fromkeys((*HOT, *COLD), "warning")
    assert by_name(audit(lab, "app"), "verdict", "step")["busy_data"] == ("lost", None)


def test_a_script_that_sends_data_to_an_unlikely_section(lab):
    access_profile(lab)
    compile_with(lab)
    link_split(lab, first_rule=".data.unlikely : { *(.data.hot.* .data.new_data) }")
    rows = by_name(audit(lab), "verdict", "step")
    assert rows["busy_data"] == ("sampled-unlikely", "linker")
    assert rows["new_data"] == ("unknown-unlikely", "linker")
    assert mismatches(check(lab, "app", "a.o", status=1)) == {"busy_data": "error", "new_data": "warning"}


def test_thin_lto_names(lab):
    access_profile(lab, hot={"counts": 50}, cold=("spare",))
    library = "static int counts[8], spare[8]; int bump(int n) { return counts[n]++ + spare[n]++; }"
    compile_with(lab, name="lib.c", source=library, flags=f"{PARTITION} -flto=thin")
    compile_with(lab, source="int bump(int); int main(int n) { return bump(n); }", flags=f"{PARTITION} -flto=thin -w")
    link_split(lab, "-O2 -flto=thin a.o lib.o -Wl,--save-temps")
    renamed = {name.split(".")[0]: name for name in lab.sh("nm -j app").split() if ".llvm." in name}
    assert set(renamed) == {"counts", "spare"}

    report = audit(lab, "app", "app.lto.a.o", "app.lto.lib.o")
    rows = by_name(report, "heat", "samples", "prefix", "output", "verdict")
    assert rows[renamed["counts"]] == ("hot", 50, "hot", ".bss.hot", "agrees")
    assert rows[renamed["spare"]] == ("cold", 0, "unlikely", ".bss.unlikely", "agrees")
    assert report["stale"]["entries"] == 0

    with_bitcode = audit(lab, "app", "a.o", "lib.o")
    assert by_name(with_bitcode, "samples", "output")[renamed["counts"]] == (50, ".bss.hot")
    assert any("LTO" in limit for limit in with_bitcode["limits"])


LITERALS = """
#include <stdio.h>
__attribute__((noinline)) void often(void) { puts("said often"); }
__attribute__((noinline)) void never(void) { puts("never said"); }
int main(int n, char **v) { for (int i = 0; i < 2000; i++) often(); if (n > 1) never(); }
"""


def build_with_counters(lab, source=LITERALS):
    """clang 22 labels a literal only by counters."""
    need("llvm-profdata-22")
    lab.compile("a.c", source, "-fprofile-generate", cc="clang-22")
    lab.sh("clang-22 -fprofile-generate a.o -o train && LLVM_PROFILE_FILE=run.profraw ./train > /dev/null")
    lab.sh("llvm-profdata-22 merge run.profraw -o counters.profdata")
    lab.compile("a.c", source, f"{PARTITION} -fprofile-use=counters.profdata", cc="clang-22")
    link_split(lab)


def test_string_literals(lab):
    build_with_counters(lab)
    access_profile(lab, hot={}, cold=(), hot_literals={"said often": 9}, cold_literals=("never said",))
    rows = by_name(audit(lab), "kind", "hash", "samples", "prefix", "output", "verdict")
    assert rows["said often"] == ("literal", str(literal_hash("said often")), 9, "hot", ".rodata.hot", "agrees")
    assert rows["never said"][2:] == (0, "unlikely", ".rodata.unlikely", "agrees")
    assert by_name(audit(lab, "app"), "samples", "output")["said often"] == (9, ".rodata.hot")

    access_profile(lab, "later", hot={}, cold=(), hot_literals={"never said": 1})
    for files in (("app", "a.o"), ("app",), ("a.o",)):
        assert mismatches(check(lab, *files, status=1, profile="later")) == {'"never said"': "error"}


def test_a_literal_that_the_compiler_left_plain(lab):
    access_profile(lab, hot={}, cold=(), hot_literals={"said often": 9})
    compile_with(lab, source=LITERALS)
    link_split(lab)
    assert by_name(audit(lab), "verdict", "step")["said often"] == ("lost", "compiler")


def test_a_stale_profile(lab):
    build(lab)
    access_profile(lab, "old", hot={"busy_data": 30, "renamed": 60}, cold=("removed",), hot_literals={"old text": 10})
    report = audit(lab, profile="old")
    assert report["stale"] == {"entries": 3, "entries_percent": 75, "samples": 70, "samples_percent": 70}
    assert [(row["name"], row["hash"]) for row in report["stale_entries"]] == [
        ("renamed", None),
        (None, str(literal_hash("old text"))),
        ("removed", None),
    ]
    assert by_name(report, "verdict", "step")["idle_data"] == ("unknown-unlikely", "compiler")
    assert mismatches(check(lab, "app", "a.o", profile="old")) == dict.fromkeys(COLD, "warning")


def test_variables_that_were_not_eligible(lab):
    access_profile(lab, hot={"pinned": 1, "stderr": 1, "tentative": 1}, cold=("named",))
    source = """
        #include <stdio.h>
        __attribute__((section("mine"))) int pinned = 1;
        __attribute__((section(".data.special"))) int named = 2;
        __attribute__((common)) int tentative;
        int main(void) { return fprintf(stderr, "%d", pinned + named + tentative); }
    """
    compile_with(lab, source=source, flags=f"{PARTITION} -fno-pic")
    link_split(lab, "-no-pie a.o")
    rows = by_name(audit(lab), "verdict", "exemption")
    assert rows["pinned"] == rows["named"] == ("ineligible", "explicit-section")
    assert rows["tentative"] == ("ineligible", "common")
    assert rows["stderr"] == ("ineligible", "declaration")
    assert mismatches(check(lab, "app", "a.o")) == {}


def test_statics_of_one_name(lab):
    access_profile(lab, hot={"lock": 8}, cold=())
    compile_with(lab, source="static int lock[2]; int b(int); int main(int n, char **v) { return lock[n]++ + b(n); }")
    lab.compile("b.c", "static int lock[4]; int b(int n) { return lock[n]++; }", cc="clang-22")
    link_split(lab, "a.o b.o")
    report = audit(lab, "app", "a.o", "b.o")
    locks = {row["file"]: (row["definitions"], row["verdict"]) for row in report["data"] if row["name"] == "lock"}
    assert locks == {"a.o": (2, "agrees"), "b.o": (2, "ambiguous")}
    assert (report["total"]["samples"], report["total"]["undecided_samples"]) == (8, 8)
    done = lab.run("check", "--data=any", "--profile=p.yaml", "--min-hot-coverage=50", "app", "a.o", "b.o", status=2)
    assert "cannot be judged" in done.stdout + done.stderr


def test_pages(lab):
    access_profile(lab, hot={"first": 1, "second": 1, "third": 1}, cold=())
    source = "".join(f"int {name}[4] = {{1}}, after_{name}[2048] = {{1}};\n" for name in ("first", "second", "third"))
    for flags, pages in (("", 3), (PARTITION, 1)):
        compile_with(lab, source=source + "int main(void) {}", flags=flags)
        link_split(lab, first_rule=".data.hot : ALIGN(64) { *(.data.hot.*) }")
        data = next(row for row in audit(lab)["families"] if row["family"] == "data")
        assert (data["pages"], data["ideal_pages"]) == (pages, 1)


def test_min_hot_coverage(lab):
    build(lab)
    access_profile(lab, "later", hot={"busy_data": 75, "new_data": 25})
    assert check(lab, "--min-hot-coverage", "75", "app", "a.o", profile="later")["passed"]
    report = check(lab, "--min-hot-coverage", "75.1", "app", "a.o", status=1, profile="later")
    assert report["findings"][0]["rule"] == "budget"
    assert "75 of 100" in report["findings"][0]["message"]
    assert "--profile" in lab.run("check", "--min-hot-coverage", "5", "app", status=2).stderr


def test_a_stripped_file_alone_does_not_pass(lab):
    build(lab)
    lab.sh("strip app -o bare")
    report = audit(lab, "bare")
    assert (report["stale"]["entries"], report["unchecked"]["entries"]) == (0, 6)
    done = lab.run("check", "--data=any", "--profile", "p.yaml", "bare", status=2)
    assert "stripped" in done.stdout + done.stderr
    assert by_name(audit(lab, "bare", "a.o"), "output")["busy_data"] == (".data.hot",)


def test_objects_that_were_not_given_make_nothing_stale(lab):
    access_profile(lab, hot={"busy_data": 1, "elsewhere": 1}, cold=(), hot_literals={"ok": 1})
    compile_with(lab, source="int busy_data[4]; int b(int); int main(int n, char **v) { return busy_data[n] + b(n); }")
    steps = "".join(f"elsewhere[n + {step}] ^= n * {step};" for step in range(400))
    source = f'int puts(const char *); volatile int elsewhere[500]; int b(int n) {{ {steps} return puts("ok"); }}'
    compile_with(lab, name="b.c", source=source)
    link_split(lab, "a.o b.o -s")
    report = audit(lab)
    assert report["stale"]["entries"] == 0 and report["unchecked"]["entries"]
    assert "were not given" in lab.json("strings", "app", "a.o")["limit"]
    assert "were not given" in lab.json("why", "main", "app", "a.o")["why"]["limit"]


def test_a_saved_report_gives_the_same_audit(lab):
    build_with_counters(lab, "int seen[4];" + LITERALS)
    access_profile(lab, hot={"seen": 4}, cold=(), hot_literals={"said often": 9}, cold_literals=("never said",))
    lab.write("saved.json", lab.run("--json", "app", "a.o").stdout)
    assert audit(lab, "saved.json") == audit(lab)
    assert (audit(lab)["total"]["samples"], audit(lab)["total"]["hot_samples"]) == (13, 9)


def heap_profile(lab, cold_bytes, warm_bytes):
    def site(inlined, size, lifetime, density):
        frames = [
            {"Function": "make", "LineOffset": 0, "Column": 30, "IsInlineFrame": inlined},
            {"Function": "main", "LineOffset": 0, "Column": 40, "IsInlineFrame": False},
        ]
        totals = {"TotalSize": size, "TotalLifetime": lifetime, "TotalLifetimeAccessDensity": density}
        return {"Callstack": frames, "MemInfoBlock": {"AllocCount": 1} | totals}

    sites = [site(True, cold_bytes, 300000, 1), site(False, warm_bytes, 10, 1000)]
    index(lab, "heap", f"HeapProfileRecords: {json.dumps([{'GUID': 'make', 'AllocSites': sites, 'CallSites': []}])}\n")


@pytest.mark.parametrize(
    "cold_bytes, warm_bytes, winner", ((900, 8, "cold"), (8, 900, "not-cold"), (64, 64, "not-cold"))
)
def test_duplicate_heap_contexts(lab, cold_bytes, warm_bytes, winner):
    heap_profile(lab, cold_bytes, warm_bytes)
    source = 'extern "C" char *make(){ return new char[9]; }\nint main() { return !make(); }'
    lab.compile("a.cc", source, cc="clang++-22")
    (conflict,) = audit(lab, "a.o", profile="heap")["heap_conflicts"]
    assert (conflict["function"], conflict["winner"], conflict["bytes_at_stake"]) == ("make", winner, cold_bytes)
    assert [frame["function"] for frame in conflict["callstack"]] == ["make", "main"]
    assert {row["cold"]: row["bytes"] for row in conflict["contexts"]} == {False: warm_bytes, True: cold_bytes}
    word = "cold" if winner == "cold" else "warm"
    assert f"{cold_bytes} bytes at stake, and the {word} context wins" in lab.run("profile", "heap.yaml", "a.o").stdout


def test_a_profile_without_data_access_gives_only_a_note(lab):
    build(lab)
    heap_profile(lab, 1, 1)
    report = check(lab, "app", "a.o", profile="heap")
    findings = [row for row in report["findings"] if row["rule"] == "profile-mismatch"]
    assert [(row["severity"], row["causes"]) for row in findings] == [("note", [])]
    lab.run("check", "--data=any", "--profile", "heap.yaml", "--min-hot-coverage", "1", "app", status=2)


def test_binary_profiles_get_the_command_that_converts_them(lab):
    build(lab)
    message = lab.run("profile", "p.profdata", "app", status=2).stderr
    lab.sh(message.split("convert it: ")[1].replace("llvm-profdata", "llvm-profdata-22"))
    assert audit(lab, profile="memprof")["samples"] == 1000

    source = "#include <stdlib.h>\nvoid *volatile p; int main(void) { p = malloc(9); }"
    lab.compile("raw.c", source, "-fmemory-profile", "clang-22")
    lab.sh("clang-22 -fmemory-profile raw.o -o raw && ./raw && mv memprof.profraw.* run.profraw")
    assert "a raw MemProf profile" in lab.run("profile", "run.profraw", "app", status=2).stderr


def test_standard_input(lab):
    build(lab)
    done = lab.run("profile", "-", "app", "--json", input=lab.read("p.yaml").decode())
    assert json.loads(done.stdout)["profile"]["samples"] == 1000


def test_broken_yaml_gets_its_line(lab):
    build(lab)
    lines = lab.read("p.yaml").decode().splitlines(keepends=True)
    at = next(number for number, line in enumerate(lines) if "AccessCount" in line)
    for broken in ("      AccessCount: many\n", "      AccessCount: 1: 2\n"):
        lab.write("bad.yaml", "".join(lines[:at] + [broken] + lines[at + 1 :]))
        message = lab.run("profile", "bad.yaml", "app", status=2).stderr
        assert "bad.yaml" in message and f"line {at + 1}" in message
    lab.write("cut.yaml", "".join(lines[: at + 1]))
    assert "cut short" in lab.run("profile", "cut.yaml", "app", status=2).stderr


def test_a_million_records_take_a_small_multiple_of_their_names(lab):
    lab.compile("a.c", "int variable_of_a_large_program_0000007 = 1;")
    names = [f"variable_of_a_large_program_{number:07}" for number in range(1_000_000)]
    records = "".join(f"    - Symbol: {name}\n      AccessCount: 2\n" for name in names)
    lab.write("big.yaml", f"DataAccessProfiles:\n  SampledRecords:\n{records}")
    # A child starts with its parent's peak, so a fresh interpreter is the parent.
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", measure, SECMAP, "profile", "big.yaml", "a.o"]
    text = subprocess.run(command, cwd=lab.folder, capture_output=True, text=True, check=True, timeout=300).stdout
    assert "2,000,000 samples" in text and "(999,999)" in text
    if b"__asan_init" not in pathlib.Path(SECMAP).read_bytes():  # a sanitizer holds on to freed memory
        assert int(text.split()[-1]) * 1024 < 5 * sum(map(len, names))
