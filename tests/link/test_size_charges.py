"""What a symbol is charged beside its own bytes, held against readelf and the source."""

import re

import pytest
from builds import build, section_sizes
from lab import LINKERS
from sizes import size, symbols

OWN = "only the first function prints this"
SHARED = "both functions print that"
NAMES = ["alpha", "beta beta", "gamma gamma gamma"]
LITERALS = f"""
    void sink(const char *);
    #define KEPT __attribute__((noinline, used))
    KEPT void first(void) {{ sink("{OWN}"); sink("{SHARED}"); sink(0); }}
    KEPT void second(void) {{ sink("{SHARED}"); sink(0); }}
    const char *names[] = {{ {", ".join(f'"{name}"' for name in NAMES)} }};
    int main(int n, char **v) {{ first(); second(); sink(names[n]); return !v; }}
"""
SINK = "const char *volatile last; void sink(const char *text) { last = text; }"
THROWING = """
    struct guard { ~guard(); }; void work();
    extern "C" void careful() { guard g; work(); }
    extern "C" void catching() { try { work(); } catch (int) { work(); } }
"""


def rodata(rows, name):
    return rows[name].get(".rodata", 0)


def assert_literals(rows):
    assert (rodata(rows, "first"), rodata(rows, "second")) == (len(OWN) + 1, 0)
    assert rodata(rows, "names") == sum(len(name) + 1 for name in NAMES)


@pytest.mark.parametrize("link", ["-pie", "-no-pie"])
@pytest.mark.parametrize("linker", LINKERS)
def test_literals_relocations_and_unwind_entries(lab, linker, link):
    files = build(lab, "b", {"a.c": LITERALS, "sink.c": SINK}, linker, "-fpie" if link == "-pie" else "-fno-pie", link)
    rows = size(lab, files[:1], "symbol,section")
    if linker == "mold":  # which gives strings a section of their own
        rows = {name: {re.sub(r"\.str.*", "", key): n for key, n in row.items()} for name, row in rows.items()}
    assert_literals(rows)
    assert rows["names"].get(".rela.dyn", 0) == (24 * len(NAMES) if link == "-pie" else 0)
    frames = re.findall(r"^\w+ (\w+) \w+ FDE .* pc=(\w+)\.", lab.sh("readelf -wf b/app"), re.M)
    frame_sizes = {int(start, 16): int(length, 16) + 4 for length, start in frames}
    for name in "first", "second", "main", "sink":
        address, bytes_ = symbols(lab, "b/app")[name]
        assert [rows[name][key] for key in (".text", ".eh_frame", ".eh_frame_hdr")] == [bytes_, frame_sizes[address], 8]


@pytest.mark.parametrize(
    "cc, link",
    [
        ("aarch64-linux-gnu-gcc", ""),
        ("riscv64-linux-gnu-gcc", ""),
        ("gcc -m32 -fno-pie -no-pie", "-nostdlib -e main"),
        ("arm-none-eabi-gcc -mcpu=cortex-m4", "-nostdlib -e main -Wl,-Ttext=0x8000000"),
    ],
)
def test_literals_on_other_machines(lab, cc, link):
    build(lab, "b", {"a.c": LITERALS, "sink.c": SINK}, link=link, cc=cc)
    assert_literals(size(lab, ["b/app"], "symbol,section"))


def test_a_jump_table_and_a_constant(lab):
    cases = "".join(f"case {n}: sink((char *){n * n}); break;" for n in range(10))
    source = f"void sink(char *); void pick(int n) {{ switch (n) {{ {cases} }} sink(0); }}"
    lab.compile("a.c", source, "-fpic -fno-tree-switch-conversion")
    lab.compile("b.c", "double half(double x) { return x * 0.123; }", "-fpic")
    lab.link("-shared -nostdlib a.o b.o")
    rows = size(lab, ["app"], "symbol,section")
    assert (rodata(rows, "pick"), rodata(rows, "half")) == (section_sizes(lab, "a.o")[".rodata"], 8)


def test_the_string_of_a_dropped_function_is_nobodys(lab):
    source = 'int puts(const char *); int main(void) { return puts("kept text"); } int gone(void) { return puts("dropped text"); }'
    lab.compile("a.c", source, "-ffunction-sections", "clang-22")
    lab.link("a.o -Wl,--gc-sections")
    assert b"dropped text" in lab.read("app")
    assert rodata(size(lab, ["app"], "symbol,section"), "main") == len("kept text") + 1


@pytest.mark.parametrize(
    "cc, table, index", [("g++", ".gcc_except_table", None), ("arm-none-eabi-g++ -mcpu=cortex-m4", ".ARM.extab", ".ARM.exidx")]
)
def test_exception_tables(lab, cc, table, index):
    lab.compile("a.cc", THROWING, "-ffunction-sections -fno-reorder-blocks-and-partition", cc)
    lab.link("-nostdlib -e careful a.o -Wl,--unresolved-symbols=ignore-all -no-pie", cc=cc)
    rows = size(lab, ["app"], "symbol,section")
    for name in "careful", "catching":
        (own,) = (bytes_ for key, bytes_ in section_sizes(lab, "a.o").items() if re.fullmatch(rf"{table}.*\.{name}", key))
        assert own <= rows[name][table] < own + 4  # with its alignment
        assert not index or rows[name][index] == 8


def test_aliases_count_once_and_a_stripped_library_names_its_exports(lab):
    source = "int __impl(int n) { return n * 7; } int twin(int) __attribute__((weak, alias(\"__impl\")));"
    lab.compile("a.c", source + "static char hidden[999]; char *shown = hidden;", "-fpic")
    lab.link("-shared -nostdlib a.o")
    lab.sh("strip app -o stripped")
    for path in "app", "stripped":
        rows = size(lab, [path], "symbol,section")
        assert "__impl" not in rows and rows["twin"][".text"] == symbols(lab, "app")["twin"][1]
        assert rows["twin"][".dynsym"] == 2 * 24
        assert rows["shown"] == {".data": 8, ".rela.dyn": 24, ".dynsym": 24, ".dynstr": len("shown") + 1}
    assert rows["(.bss: no symbol)"] == {".bss": section_sizes(lab, "app")[".bss"]}


@pytest.mark.parametrize("with_inputs", [True, False])
def test_a_snapshot_answers_as_the_files_do(lab, with_inputs):
    files = build(lab, "b", {"a.c": LITERALS, "sink.c": SINK})
    files = files if with_inputs else files[:1]
    lab.run("save", *files, "-o", "saved")
    rows = size(lab, files, "symbol,section")
    assert_literals(rows)
    assert size(lab, ["saved"], "symbol,section") == rows
    assert size(lab, files, "symbol,section", "--jobs", "1") == rows
