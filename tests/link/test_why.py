"""`secmap why`, held against nm and the source."""

import pytest

SECTIONS = "-ffunction-sections -fdata-sections -fno-inline -fno-ipa-icf"
MAIN = """
#include <stdio.h>
int middle(int), detour(int);
int main(int n, char **v) { return detour(n) + middle(n) + puts("a message"); }
"""
LIBRARY = """
#include <stdio.h>
int table[64] = {1, 2, 3};
int leaf(int n) { return table[n] + printf("value %d\\n", n); }
int middle(int n) { return leaf(n) * 3; }
int detour(int n) { return middle(n + 1) * 5; }
int unused(int n) { return leaf(n) * 7; }
"""


def program(lab, linker="lld", library=LIBRARY, flags="-Wl,--gc-sections"):
    """Returns the files to give secmap."""
    lab.compile("main.c", MAIN, SECTIONS)
    lab.compile("lib.c", library, SECTIONS)
    lab.link(f"main.o lib.o {flags}", linker)
    return ("app", "--deps", "app.d")


def matches(lab, *arguments):
    return lab.json("why", *arguments)["why"]["matches"]


def why(lab, *arguments):
    (match,) = matches(lab, *arguments)
    return match


def address_of(lab, name):
    return next(int(line.split()[0], 16) for line in lab.sh("nm app").splitlines() if line.endswith(f" {name}"))


def sections(hops):
    return [hop["section"] for hop in hops]


def test_a_kept_function(lab, linker):
    files = program(lab, linker)
    match = why(lab, "leaf", *files)
    assert (match["file"], match["section"]) == ("lib.o", ".text.leaf")
    assert (match["fate"], match["output"]) == ("placed", ".text")
    assert int(match["address"], 16) == address_of(lab, "leaf")
    assert match["evidence"] and match["grounds"]
    assert sections(match["referrers"]) == [".text.middle"]
    assert match["root"] == "entry"
    assert [hop["symbol"] for hop in match["chain"]] == [None, "main", "middle", "leaf"]
    text = lab.run("why", "leaf", *files).stdout
    assert "reached from the entry point" in text and "-> middle in lib.o:(.text.middle)" in text


def test_without_the_c_runtime_a_chain_starts_at_main(lab):
    program(lab)
    match = why(lab, "leaf", "app", "main.o", "lib.o")
    assert (match["root"], sections(match["chain"])) == ("main", [".text.startup.main", ".text.middle", ".text.leaf"])


def test_referrers_of_a_neighbour_are_told_apart(lab):
    lab.compile("a.c", "int wanted = 1, neighbour = 2;")
    lab.compile("b.c", "extern int neighbour; int other(void) { return neighbour; }")
    lab.compile("c.c", "extern int wanted; int main(void) { return wanted; }")
    lab.link("a.o b.o c.o")
    referrers = why(lab, "wanted", "app", "a.o", "b.o", "c.o")["referrers"]
    assert [(hop["file"], hop["symbol"], "indirect" in hop) for hop in referrers] == [
        ("c.o", "wanted", False),
        ("b.o", "neighbour", True),
    ]


def test_a_collected_function(lab, linker):
    match = why(lab, "unused", *program(lab, linker))
    assert (match["fate"], match["reason"], match["address"], match["chain"]) == ("discarded", "unreferenced", None, [])
    assert "--gc-sections" in match["outcome"]


def test_a_function_that_nothing_reaches(lab):
    match = why(lab, "unused", *program(lab, flags=""))
    assert (match["fate"], match["chain"]) == ("placed", [])
    assert "no known chain" in match["kept_because"]


def test_chains_from_an_exported_symbol_and_a_constructor(lab, linker):
    source = """
        static int inner(int n) { return n * 3; }
        int api(int n) { return inner(n) + 1; }
        static volatile int ready;
        __attribute__((constructor)) static void prepare(void) { ready = 1; }
    """
    lab.compile("a.c", source, f"-fPIC {SECTIONS}")
    lab.link("-shared a.o", linker)
    inner = why(lab, "inner", "app", "a.o")
    assert (inner["root"], sections(inner["chain"])) == ("exported", [".text.api", ".text.inner"])
    ready = why(lab, "ready", "app", "a.o")
    assert (ready["root"], ready["chain"][0]["section"]) == ("startup", ".init_array")


def test_an_address(lab, linker):
    files = program(lab, linker)
    address = address_of(lab, "table") + 9
    for spelling in (hex(address), f"{address:016x}"):
        match = why(lab, spelling, *files)
        assert (match["symbol"], match["symbol_offset"], match["section"]) == ("table", 9, ".data.table")
    assert "within    table+0x9" in lab.run("why", hex(address), "app").stdout
    assert "subtract the load address" in lab.run("why", "0x7f0000001000", *files, status=2).stderr
    assert "no addresses" in lab.run("why", "0x10", "lib.o", status=2).stderr


def test_a_string(lab, linker):
    files = program(lab, linker)
    for spelling in ("value %d", "value %d\n", r"value %d\n"):
        match = why(lab, spelling, *files)
        assert (match["name"], match["fate"]) == ("value %d\n", "merged")
    assert [owner["file"] for owner in match["owners"]] == ["lib.o"]
    assert sections(match["referrers"]) == [".text.leaf"]
    assert sections(match["chain"])[-2:] == [".text.middle", ".text.leaf"]
    address = int(match["address"], 16)
    stretch = f"--start-address={address} --stop-address={address + 5}"
    assert "value" in lab.sh(f"objdump -s {stretch} -j {match['output']} app")
    assert why(lab, hex(address + 2), *files)["text"] == "value %d\n"
    assert why(lab, "value %d", "app")["address"] == match["address"]


def test_text_outside_the_pools(lab):
    files = program(lab, library=LIBRARY + 'char banner[] = "an array";', flags="")
    match = why(lab, "an array", *files)
    assert (match["section"], match["symbol"]) == (".data.banner", "banner")
    assert int(match["address"], 16) == address_of(lab, "banner")


def test_debug_strings_come_only_when_asked_for_or_alone(lab):
    lab.compile("a.c", "struct only_a_type { int x; } thing; int main(void) {}", "-g")
    lab.link("a.o")
    assert why(lab, "thing", "app", "a.o")["kind"] == "symbol"
    assert why(lab, "--as", "string", "thing", "app", "a.o")["output"] == ".debug_str"
    assert why(lab, "only_a_type", "app", "a.o")["owners"][0]["file"] == "a.o"


def test_sections(lab):
    files = program(lab, library=LIBRARY.replace("int leaf", "__attribute__((hot)) int leaf"))
    match = why(lab, ".text.hot.leaf", *files)
    assert (match["kind"], match["prefix"], int(match["address"], 16)) == ("section", "hot", address_of(lab, "leaf"))
    output, *inputs = matches(lab, ".text", *files)
    assert output["file"] is None and {"main.o", "lib.o"} <= {row["file"] for row in inputs}
    assert why(lab, "lib.o:(.text)", *files)["file"] == "lib.o"
    assert "more; --all" in lab.run("why", ".text", *files, "--top", "2").stdout


def test_demangled_names_and_comdat_copies(lab, linker):
    header = """
        namespace ns {
        inline int pick(int n) { return n * 3; }
        inline int pick(const char *s) { return *s; }
        template <class T> T twice(T x) { return x + x; }
        struct box { int operator[](int n) const { return n + 9; } };
        }
    """
    uses = 'ns::pick(n) + ns::pick("") + ns::twice(n) + ns::box()[n]'
    lab.compile("a.cc", f"{header} int b(int); int main(int n, char **) {{ return b(n) + {uses}; }}", "-O0", "g++")
    lab.compile("b.cc", f"{header} int b(int n) {{ return ns::pick(n); }}", "-O0", "g++")
    lab.link("a.o b.o", linker, cc="g++")
    files = ("app", "a.o", "b.o")
    for spelling in ("_ZN2ns4pickEi", "ns::pick(int)"):
        kept, lost = matches(lab, spelling, *files)
        assert (kept["file"], kept["demangled"], kept["fate"]) == ("a.o", "ns::pick(int)", "placed")
        assert (lost["file"], lost["reason"]) == ("b.o", "comdat")
    assert {row["symbol"] for row in matches(lab, "ns::pick", *files)} == {"_ZN2ns4pickEi", "_ZN2ns4pickEPKc"}
    assert why(lab, "ns::twice<int>", *files)["symbol"] == "_ZN2ns5twiceIiEET_S1_"
    assert why(lab, "ns::box::operator[]", *files)["symbol"] == "_ZNK2ns3boxixEi"
    for near in ("pick", "ns::pikc", "ns::pick(long)"):
        assert "'ns::pick'" in lab.run("why", near, *files, status=2).stderr


def test_a_folded_function(lab):
    library = "int middle(int n) { return n * 77 + 5; } int detour(int n) { return n * 77 + 5; }"
    files = program(lab, library=library, flags="-Wl,--icf=all")
    found = {row["fate"]: row for name in ("middle", "detour") for row in matches(lab, name, *files)}
    assert found["folded"]["address"] == found["placed"]["address"]
    assert found["placed"]["section"] in found["folded"]["outcome"]
    assert found["folded"]["section"] in found["placed"]["outcome"]


def test_weak_and_unextracted_definitions(lab):
    lab.compile("weak.c", "__attribute__((weak)) int middle(int n) { return n - 11; }")
    lab.compile("spare.c", "int middle(int n) { return n ^ 1234; }")
    lab.sh("ar rc spare.a spare.o")
    strong, weak, member = matches(lab, "middle", *program(lab, flags="weak.o spare.a"))
    assert (strong["file"], int(strong["address"], 16)) == ("lib.o", address_of(lab, "middle"))
    assert "the one in lib.o overrides it" in weak["outcome"]
    assert member["member"] == "spare.o" and "nothing of this archive member is in the output" in member["outcome"]


def test_statics_of_one_name(lab):
    for name in "ab":
        lab.compile(f"{name}.c", f"static int lock[2]; int {name}(int n) {{ return lock[n]++; }}", SECTIONS)
    files = program(lab, flags="a.o b.o")
    assert [row["file"] for row in matches(lab, "lock", *files)] == ["a.o", "b.o"]
    assert sections(why(lab, "b.o:(lock)", *files)["referrers"]) == [".text.b"]


def test_symbols_that_no_object_defines(lab):
    files = program(lab, "bfd")
    imported = why(lab, "puts", *files)
    assert "shared library" in imported["outcome"]
    assert [owner["file"] for owner in imported["owners"]] == ["main.o"]
    mark = why(lab, "__bss_start", *files)
    assert (mark["file"], int(mark["address"], 16)) == (None, address_of(lab, "__bss_start"))


def test_a_stripped_file(lab):
    program(lab)
    lab.sh("strip app -o bare")
    assert int(why(lab, "leaf", "bare", "--deps", "app.d")["address"], 16) == address_of(lab, "leaf")
    assert "stripped" in lab.run("why", "leaf", "bare", status=2).stderr


def test_fewer_files_say_what_needs_more(lab):
    files = program(lab)
    lab.write("saved.json", lab.run("--json", *files).stdout)
    address = hex(address_of(lab, "leaf"))
    for given, expected, advice in (
        (("app",), (None, address), "Add the objects"),
        (("main.o", "lib.o"), ("lib.o", None), "Add the linked file"),
        (("saved.json",), ("lib.o", address), "saved report"),
    ):
        report = lab.json("why", "leaf", *given)["why"]
        assert [(row["file"], row["address"]) for row in report["matches"]] == [expected]
        assert advice in report["limit"]


@pytest.mark.parametrize(
    "word, suggestion",
    (("midle", "'middle'"), ("LEAF", "'leaf'"), (".txet.leaf", "'.text.leaf'"), ("message", "'a message'"))
)
def test_no_match_suggests_near_ones(lab, word, suggestion):
    done = lab.run("why", word, *program(lab), status=2)
    assert done.stdout == "" and f"did you mean {suggestion}" in done.stderr
