"""Each suggested order is linked with and run, and nm says which pages the functions then take."""

import re

import pytest
from lab import LINKER_PROGRAMS, NM, need
from prefixed import sections

ORDERING_LINKERS = ("bfd", "gold", "lld")
BUSY = [f"busy{n}" for n in range(6)]


def function(name, size=16, body="", attributes="", storage=""):
    return f'{storage} __attribute__((noipa, {attributes})) int {name}(int n) {{ __asm__(".fill {size}, 1, 0x90"); {body} return n + 1; }}\n'


def scattered(attributes=""):
    """Busy functions of 1,000 bytes, which idle ones keep a page apart."""
    source = "".join(function(name, 1000, attributes=attributes) + function(f"idle{name}", 5000) for name in BUSY)
    return source + f"int main(int n) {{ return {'('.join(BUSY)}(n{')' * len(BUSY)} != 7; }}"


def compile_apart(lab, name, source):
    lab.compile(name, source, "-ffunction-sections -fdata-sections -fno-toplevel-reorder -fno-reorder-functions")


def extents(lab, file):
    rows = (line.split(maxsplit=3) for line in lab.sh(f"{NM} -S {file}").splitlines())
    return {row[3]: (int(row[0], 16), int(row[1], 16)) for row in rows if len(row) == 4 and len(row[1]) > 1}


def pages(lab, file, names, size=4096):
    found = extents(lab, file)
    return len({page for start, length in map(found.get, names) for page in range(start // size, (start + length - 1) // size + 1)})


def in_order(lab, file, names):
    found = extents(lab, file)
    return sorted(names, key=found.get)


def reorder(lab, arguments, linker, counts=None, options=(), more=""):
    """Links `before` and `after`, runs the second, and returns the rows of the prediction for all the samples."""
    lab.link(f"{arguments} {more}", linker, "before")
    if counts:
        lab.write("counts.txt", "".join(f"{name} {count}\n" for name, count in counts.items()))
    words = ("suggest", "order", *(("--profile", "counts.txt") if counts else ()), *options, "before", "--deps", "before.d")
    said = lab.run(*words, "-o", "app.order").stderr
    assert lab.link(f"{arguments} {re.search('link with (.*)', said)[1]} {more} 2>&1", linker, "after") == ""
    lab.sh("./after")
    return {row["domain"]: row for row in lab.json(*words)["suggestion"]["pages"] if row["percent"] == 100}


@pytest.mark.parametrize("linker", ORDERING_LINKERS)
@pytest.mark.parametrize("kind", ("-pie", "-static"))
def test_densest_first(lab, linker, kind):
    compile_apart(lab, "a.c", scattered())
    counts = dict(zip(BUSY, (30, 5000, 10, 700, 90000, 200)))
    row = reorder(lab, f"a.o {kind}", linker, counts)["text"]
    assert in_order(lab, "after", BUSY) == sorted(BUSY, key=counts.get, reverse=True)
    assert row["before"] == pages(lab, "before", BUSY) >= 6
    assert row["after"] == pages(lab, "after", BUSY) <= 3
    assert row["ideal"] == 2


@pytest.mark.parametrize("linker", ORDERING_LINKERS)
def test_from_prefixes_alone(lab, linker):
    source = scattered()
    for name in BUSY:
        source = source.replace(f")) int {name}(", f' section(".text.hot.{name}"))) int {name}(')
    tables = [f"table{n}" for n in range(4)]
    source += "".join(f'__attribute__((section(".data.hot.{name}"))) int {name}[8] = {{1}}; int gap{name}[2000] = {{1}};' for name in tables)
    compile_apart(lab, "a.c", source)
    rows = reorder(lab, "a.o", linker)
    for domain, names in (("text", BUSY), ("data", tables)):
        assert (rows[domain]["before"], rows[domain]["after"]) == (pages(lab, "before", names), pages(lab, "after", names))
    assert rows["text"]["after"] <= 3 and rows["data"]["after"] < rows["data"]["before"]


def test_a_callee_follows_its_caller(lab):
    source = function("leaf_a") + function("leaf_b") + function("rare")
    source += function("top_a", body="n = leaf_a(n) + rare(n);") + function("top_b", body="n = leaf_b(n);")
    compile_apart(lab, "a.c", source + "int main(int n) { return !(top_a(n) + top_b(n)); }")
    counts = {"top_a": 1000, "top_b": 700, "leaf_a": 400, "leaf_b": 300, "rare": 1}
    reorder(lab, "a.o", "lld", counts)
    assert in_order(lab, "after", counts) == ["top_a", "leaf_a", "top_b", "leaf_b", "rare"]


@pytest.mark.parametrize("linker", ("bfd", "lld"))
@pytest.mark.parametrize("archive", ("rc", "rcT"))
def test_whole_objects_and_files_of_like_names(lab, linker, archive):
    files = {"one/a": "busy0", "two/a": "idle0", "data": "idle1", "b": "busy1", "bb": "idle2", "sub/m": "busy2", "sub/mm": "idle3"}
    for path, name in files.items():
        lab.compile(f"{path}.c", function(name, 100 if "busy" in name else 9000))
    lab.compile("main.c", f"int {'(), '.join(files.values())}(); int main(int n) {{ return !({'(n) + '.join(files.values())}(n)); }}")
    lab.sh(f"cd sub && ar {archive} libm2.a mm.o m.o")
    row = reorder(lab, "main.o one/a.o two/a.o data.o bb.o b.o sub/libm2.a", linker, dict.fromkeys(BUSY[:3], 9))["text"]
    assert row["after"] == pages(lab, "after", BUSY[:3]) == 1


def test_sections_that_gold_cannot_tell_apart(lab):
    for name in BUSY:
        lab.compile(f"{name}.c", function(name, 100) + function(f"idle{name}", 9000))
    lab.compile("main.c", "int main(void) { return 0; }")
    row = reorder(lab, "main.o busy*.o", "gold", dict.fromkeys(BUSY, 9))["text"]
    assert row["after"] == pages(lab, "after", BUSY) >= 6
    assert "-ffunction-sections" in lab.run("suggest", "order", "--profile=counts.txt", "before", "--deps", "before.d").stderr


@pytest.mark.parametrize("linker", ORDERING_LINKERS)
def test_names_stay_text(lab, linker):
    names = [".text.a b", ".text.*", ".text.x) } INPUT(missing.o) /*", ".text.line\\nbreak", '.text.q\\"[', ".text.\\303\\251"]
    source = '.section .note.GNU-stack, ""\n.text; .globl main; main: xor %eax, %eax; ret\n'
    for name, symbol in zip(names, BUSY):
        source += f'.section "{name}", "ax"; "#{symbol}": " {symbol}": .type {symbol}, @function; {symbol}: ret; .size {symbol}, 1\n'
        source += f'.section .text.idle_after_{symbol}, "ax"; .fill 5000\n'
    lab.compile("odd (name);.s", source)
    reorder(lab, "odd*.o", linker, dict.fromkeys(BUSY, 9))
    assert pages(lab, "after", BUSY) == 1


@pytest.mark.parametrize("linker", ("bfd", "lld"))
def test_an_order_keeps_the_layout(lab, linker):
    lab.compile("a.c", scattered("hot").replace("noipa, )", "noipa, hot)", 3), "-ffunction-sections")
    lab.link("a.o", linker)
    lab.run("suggest", "script", "--text=split", "--data=split", "app", "a.o", "-o", "layout.ld")
    row = reorder(lab, "a.o", linker, dict.fromkeys([*BUSY, "idlebusy5"], 9), more="-Wl,-T,layout.ld")["text"]
    assert lab.json("check", "--text=split", "after", "--deps", "after.d")["passed"]
    assert abs(row["after"] - pages(lab, "after", [*BUSY, "idlebusy5"])) <= 1 and row["after"] < row["before"]


def test_a_huge_page(lab):
    compile_apart(lab, "a.c", scattered())
    assert reorder(lab, "a.o -pie", "bfd", dict.fromkeys(BUSY, 9), ("--page-size=2M",))["text"]["after"] == 1
    assert extents(lab, "after")[in_order(lab, "after", BUSY)[0]][0] % (2 << 20) == 0
    assert re.search(r"R E 0x200000", lab.sh("readelf -lW after"))


@pytest.mark.parametrize("linker", ORDERING_LINKERS)
def test_a_script_of_its_own_gets_a_part_to_include(lab, linker):
    need(LINKER_PROGRAMS[linker])
    compile_apart(lab, "a.c", scattered())
    lab.compile("leaf.c", function("leaf"))
    lab.compile("start.s", ".globl _start; _start: mov $1, %edi; call main; mov %eax, %edi; mov $60, %eax; syscall\n")
    lab.write("chip.ld", "SECTIONS { . = 0x800000; .text : { start.o(.text) INCLUDE hot.ld\n *(.text .text.*) } }")
    lab.write("hot.ld", "")
    lab.sh("ar rc libleaf.a leaf.o")
    link = f"{LINKER_PROGRAMS[linker]} -T chip.ld start.o a.o -u leaf libleaf.a -o app"
    lab.sh(link)
    lab.write("counts.txt", "".join(f"{name} 9\n" for name in [*BUSY, "leaf"]))
    said = lab.run("suggest", "order", "--profile=counts.txt", "app", "start.o", "a.o", "libleaf.a", "-o", "hot.ld").stderr
    assert "INCLUDE" in said and "link with" not in said
    lab.sh(f"{link} && ./app")
    assert pages(lab, "app", [*BUSY, "leaf"]) == 2 and in_order(lab, "app", ["main", "leaf"])[0] == "leaf"
    assert f"{sections(lab, 'app')['.text'][0]:016x} T _start" in lab.sh(f"{NM} app")


def test_a_snapshot_gives_the_same_order(lab):
    compile_apart(lab, "a.c", scattered())
    reorder(lab, "a.o", "lld", dict.fromkeys(BUSY, 9))
    lab.run("save", "before", "--deps", "before.d", "-o", "saved.secmap")
    assert lab.run("suggest", "order", "--profile=counts.txt", "saved.secmap").stdout == lab.read("app.order").decode()


def test_when_there_is_no_order_to_give(lab):
    compile_apart(lab, "a.c", scattered())
    lab.link("a.o", "mold", "molded")
    lab.link("a.o")
    lab.write("p.yaml", "---\nDataAccessProfiles:\n  KnownColdSymbols: [ one ]\n")
    for words, status, message in (
        (("molded", "a.o"), 1, "mold takes no ordering file"),
        (("app", "--deps", "app.d"), 1, "give samples with --profile"),
        (("app",), 2, "--deps"),
        (("--profile=p.yaml", "app", "a.o"), 2, "MemProf"),
    ):
        done = lab.run("suggest", "order", *words, status=status)
        assert message in done.stderr and not done.stdout
