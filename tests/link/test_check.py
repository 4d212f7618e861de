"""The rules and layouts of `secmap check`, on links whose verdict is known from how they were made."""

import prefixed
import pytest
from prefixed import errors, symbols

WARM_DATA = {"warm_table", "warm_counter", "warm_buffer", "warm_pointers"}
CHILLY_DATA = {name.replace("warm", "chilly") for name in WARM_DATA}
FULL_SCRIPT = "SECTIONS { .text : { *(.text .text.*) } }"


@pytest.fixture(params=prefixed.SCRIPT_LINKERS)
def script_linker(request):
    return request.param


@pytest.fixture
def objects(lab):
    return prefixed.build(lab)


def verdict(lab, *arguments):
    """The symbols that each broken rule names."""
    report = lab.json("check", *arguments, status=1)
    assert report["passed"] is False
    return {rule: symbols(errors(report, rule)) for rule in {f["rule"] for f in errors(report)}}


def passes(lab, *arguments):
    report = lab.json("check", *arguments)
    return report["passed"] is True and not errors(report)


def link_bare(lab, objects, linker="bfd"):
    """Under a full script every name that it does not match becomes an output section."""
    lab.write("full.ld", FULL_SCRIPT)
    lab.link(f"{' '.join(objects)} -nostdlib -static -Wl,-T,full.ld,-e,main,-z,norelro,--build-id=none", linker)


def test_a_default_link_merges_the_prefixes(lab, objects, linker):
    lab.link(" ".join(objects), linker)
    assert passes(lab, "app")
    for layout in ("no-hot", "merged", "any"):
        assert passes(lab, "app", *objects, f"--data={layout}", f"--text={layout}")
    assert verdict(lab, "app", *objects, "--data=cold") == {"misplaced": CHILLY_DATA}
    assert verdict(lab, "app", *objects, "--data=split") == {"misplaced": WARM_DATA | CHILLY_DATA}
    assert verdict(lab, "app", *objects, "--text=split") == {"misplaced": {"warm_step", "chilly_step"}}


def test_three_variants(lab, objects, script_linker):
    prefixed.link(lab, objects, prefixed.script("hot", "unlikely"), script_linker)
    assert passes(lab, "app", *objects, "--data=split")
    assert passes(lab, "app", *objects, "--data=any")
    assert verdict(lab, "app", *objects) == {"hot-leak": WARM_DATA}
    assert verdict(lab, "app", *objects, "--data=cold") == {"hot-leak": WARM_DATA}
    assert verdict(lab, "app", *objects, "--data=merged") == {"hot-leak": WARM_DATA, "unlikely-leak": CHILLY_DATA}


def test_two_variants(lab, objects, script_linker):
    prefixed.link(lab, objects, prefixed.script("unlikely"), script_linker)
    assert passes(lab, "app", *objects)
    assert passes(lab, "app", *objects, "--data=cold")
    assert verdict(lab, "app", *objects, "--data=split") == {"misplaced": WARM_DATA}
    assert verdict(lab, "app", *objects, "--data=merged") == {"unlikely-leak": CHILLY_DATA}


@pytest.mark.parametrize("linker", ["gold", "lld", "mold"])
def test_code_has_its_own_layout(lab, objects, linker):
    lab.link(" ".join(objects) + " -Wl,-z,keep-text-section-prefix", linker)
    assert passes(lab, "app", *objects, "--text=split")
    assert verdict(lab, "app", *objects, "--data=any") == {"hot-leak": {"warm_step"}}
    assert "-z keep-text-section-prefix" in errors(lab.json("check", "app", *objects, status=1))[0]["hint"]


def test_a_finding_names_its_object_section_symbol_and_bytes(lab, objects):
    prefixed.link(lab, objects, prefixed.script("hot", families=["data"]))
    (finding,) = errors(lab.json("check", "app", *objects, status=1))
    assert (finding["output"], finding["bytes"]) == (".data.hot", prefixed.sections(lab, "app")[".data.hot"][1])
    cause = {"file": "warm.o", "member": None, "section": ".data.hot.warm_counter", "bytes": 16}
    assert finding["causes"] == [cause | {"symbols": ["warm_counter"]}]
    assert lab.run("check", "app", *objects, status=1).stdout.splitlines() == [
        "app: error: hot section '.data.hot' leaked into the output (16 bytes) [hot-leak]",
        "  warm.o, .data.hot.warm_counter, 16 bytes: warm_counter",
        "  hint: " + finding["hint"],
        "app: failed with 1 error (--data=no-hot --text=no-hot)",
    ]


def test_an_output_alone_names_its_symbols_and_a_stripped_one_needs_its_inputs(lab, objects, script_linker):
    prefixed.link(lab, objects, prefixed.script("hot"), script_linker)
    lab.sh("strip app -o stripped")
    assert verdict(lab, "app") == {"hot-leak": WARM_DATA}
    assert verdict(lab, "app", "main.o") == {"hot-leak": WARM_DATA}
    assert verdict(lab, "stripped") == {"hot-leak": set()}
    assert verdict(lab, "stripped", *objects) == {"hot-leak": WARM_DATA}


def test_inputs_alone(lab, objects):
    lab.sh("ar rc lib.a warm.o chilly.o")
    assert verdict(lab, "lib.a") == {"hot-leak": WARM_DATA | {"warm_step"}}
    assert verdict(lab, "chilly.o", "--data=merged") == {"unlikely-leak": CHILLY_DATA}
    assert passes(lab, "main.o", "chilly.o")
    assert passes(lab, "lib.a", "--data=any", "--text=any")
    assert "lib.a(warm.o), .data.hot.warm_counter" in lab.run("check", "lib.a", status=1).stdout


def test_a_member_that_was_not_linked_is_no_cause(lab, objects, linker):
    lab.compile("alone.c", "int main(void) { return 0; }")
    lab.sh("ar rc lib.a warm.o chilly.o")
    lab.link("alone.o lib.a", linker)
    assert passes(lab, "app", "alone.o", "lib.a", "--data=split")


def test_orphans(lab, objects, script_linker):
    link_bare(lab, objects, script_linker)
    assert verdict(lab, "app", *objects, "--data=split") == {"orphan": WARM_DATA | CHILLY_DATA}
    assert verdict(lab, "app", *objects) == {"hot-leak": WARM_DATA, "orphan": CHILLY_DATA}


@pytest.mark.parametrize(
    "output, pattern, layout, named",
    [
        (".data.unlikely", ".data.hot.*", "no-hot", "warm_counter"),
        (".data.unlikely", ".data.usual_counter", "cold", "usual_counter"),
        (".data.hot", ".data.unlikely.*", "split", "chilly_counter"),
        (".data.hot", ".data.usual_counter", "split", "usual_counter"),
        (".data.hot", ".bss.hot.*", "split", "warm_buffer"),
    ],
)
def test_a_rule_that_matches_too_much(lab, objects, script_linker, output, pattern, layout, named):
    lab.sh("gcc -O2 -fPIE -fdata-sections -fno-reorder-functions -c main.c")
    prefixes = ("hot", "unlikely") if layout == "split" else ("unlikely",)
    prefixed.link(lab, objects, prefixed.script(*prefixes, extra={output: pattern}), script_linker)
    assert verdict(lab, "app", *objects, f"--data={layout}") == {"misplaced": {named}}
    assert passes(lab, "app", *objects, "--data=any")


def test_relro_escape(lab, objects):
    prefixed.link(lab, objects, prefixed.script("hot", "unlikely", relro_anchor=".data"))
    assert verdict(lab, "app", *objects, "--data=split") == {"relro-escape": {"warm_pointers", "chilly_pointers"}}
    lab.link(" ".join(objects) + " -Wl,-T,app.ld,-z,norelro", output="unprotected")
    assert passes(lab, "unprotected", *objects, "--data=split")


def test_relro_escape_of_an_input_that_joined_writable_data(lab, objects):
    prefixed.link(lab, objects, "SECTIONS { .mine : { *(.data.rel.ro.hot.*) } } INSERT AFTER .data;")
    assert verdict(lab, "app", *objects) == {"relro-escape": {"warm_pointers"}}


def test_every_linker_leaks_large_code(lab, linker):
    lab.compile("a.c", '__attribute__((section(".ltext.hot."))) int main(void) { return 0; }')
    lab.link("a.o", linker)
    assert verdict(lab, "app", "a.o") == {"hot-leak": {"main"}}


def test_thread_local_data_needs_no_variant(lab, linker):
    lab.compile("a.c", '__attribute__((section(".tdata.hot."))) __thread int n = 1; int main(void) { return n; }')
    lab.link("a.o", linker)
    assert passes(lab, "app", "a.o", "--data=split")


LOOK_ALIKES = {
    "variables": "int hot = 1, hotel = 2, unlikely; int main(void) { return hot + hotel + unlikely; }",
    "pointers": "int n; int *const hot = &n; int *unlikely = &n; int main(void) { return *unlikely; }",
    "local statics": "int main(void) { static volatile int hot = 3, unlikely; return hot + unlikely; }",
    "a function's own": """
        volatile int sink; const char *volatile text;
        int hot(int n) {
            static volatile int v = 1;
            text = "a literal";
            switch (n) { case 0: sink += 1; break; case 1: sink ^= 9; break; case 2: sink -= n; break;
                         case 3: sink |= 8; break; case 4: sink &= 5; break; case 5: sink <<= 2; break; }
            return v;
        }
        int main(int n, char **words) { return hot(n); }""",
}


@pytest.mark.parametrize("cc", ["gcc", "clang-22"])
@pytest.mark.parametrize("kind", LOOK_ALIKES)
def test_look_alikes_have_no_prefix(lab, cc, kind):
    lab.compile("a.c", LOOK_ALIKES[kind], "-fPIE -fno-inline -ffunction-sections -fdata-sections", cc)
    link_bare(lab, ["a.o"])
    for files in (["a.o"], ["app", "a.o"], ["app"]):
        assert passes(lab, *files, "--data=merged", "--text=merged")


def test_a_dotless_name_that_holds_another_variable_is_hot(lab):
    lab.compile("a.c", '__attribute__((section(".data.hot"))) int counter = 1; int main(void) { return counter; }')
    link_bare(lab, ["a.o"])
    for files in (["a.o"], ["app", "a.o"], ["app"]):
        assert verdict(lab, *files) == {"hot-leak": {"counter"}}


@pytest.mark.parametrize(
    "pattern", [".data.hot", ".data.hot.*", "warm.o", "lib.a", "lib.a(warm.o)", "warm_counter", "warm_*"]
)
def test_allow_keeps_the_finding_as_a_note(lab, objects, pattern):
    lab.sh("mkdir sub; ar rc sub/lib.a warm.o")
    files = ["main.o", "chilly.o", "sub/lib.a"]
    prefixed.link(lab, files, prefixed.script("hot", families=["data"]))
    (note,) = [f for f in lab.json("check", "app", *files, "--allow", pattern)["findings"] if f["rule"] == "hot-leak"]
    assert (note["severity"], note["accepted"], symbols([note])) == ("note", "allow", {"warm_counter"})
    assert verdict(lab, "app", *files, "--allow", "other*") == {"hot-leak": {"warm_counter"}}


def test_allow_accepts_only_what_it_names(lab):
    source = 'namespace cache { [[gnu::section(".data.hot.")]] int hits = 1, misses = 2; } int main() { return cache::hits; }'
    lab.compile("a.cc", source)
    prefixed.link(lab, ["a.o"], prefixed.script("hot", families=["data"]))
    for files in (["a.o"], ["app", "a.o"], ["app"]):
        report = lab.json("check", *files, "--allow", "cache::hits", status=1)
        assert symbols(errors(report)) == {"_ZN5cache6missesE"}
        assert errors(report)[0]["causes"][0]["demangled"] == ["cache::misses"]
        assert symbols(f for f in report["findings"] if f["accepted"]) == {"_ZN5cache4hitsE"}
        assert passes(lab, *files, "--allow", "cache::hits", "--allow", "_ZN5cache6missesE")
        assert "cache::misses" in lab.run("check", *files, status=1).stdout


def refusal(lab, *arguments):
    done = lab.run("check", *arguments, status=2)
    assert not done.stdout
    return done.stderr


def test_the_gate_does_not_pass_on_what_it_cannot_see(lab, objects):
    prefixed.link(lab, objects, prefixed.script("unlikely"))
    assert "no input of this link was given" in refusal(lab, "app", "--data=cold")
    assert "give the linked file" in refusal(lab, "chilly.o", "--data=cold")
    assert verdict(lab, "app", "--data=merged", "--text=cold") == {"unlikely-leak": CHILLY_DATA}
    lab.compile("lto.c", "int f(void) { return 1; }", "-flto")
    assert "lto.o is an LTO object" in refusal(lab, "lto.o")
    assert lab.json("app", "--data=cold")["passed"] is False


def test_a_rebuilt_object_stops_the_gate_and_warns_elsewhere(lab, objects, linker):
    lab.link(" ".join(objects), linker)
    lab.compile("warm.c", prefixed.variant("warm", "hot").replace("77", "78").replace("] + ", "] * "), "-fPIE")
    assert "warm.o was rebuilt" in refusal(lab, "app", *objects)
    assert "warm.o" in lab.run("map", "app", *objects).stderr


def test_long_lists_are_cut_and_say_so(lab):
    lab.compile("a.c", "".join(f'__attribute__((section(".data.hot.v{i}"))) int v{i} = 1;' for i in range(25)))
    assert "and 15 more causes" in lab.run("check", "a.o", status=1).stdout
    assert "and 22 more causes" in lab.run("check", "a.o", "--top", "3", status=1).stdout
    assert lab.run("check", "a.o", "--all", status=1).stdout.count("a.o, .data.hot.v") == 25
    assert len(errors(lab.json("check", "a.o", status=1))[0]["causes"]) == 25


def test_kept_duplicates_are_a_note(lab):
    lab.compile("a.c", 'const char *a = "%s"; int main(void) { return 0; }' % ("shared text " * 20))
    lab.compile("b.c", 'const char *b = "%s";' % ("shared text " * 20))
    lab.link("a.o b.o -Wl,-O0", "lld")
    notes = [f for f in lab.json("check", "app", "a.o", "b.o")["findings"] if f["output"] == ".rodata"]
    assert [(f["rule"], f["severity"], f["bytes"]) for f in notes] == [("kept-duplicates", "note", 241)]
