"""Sources from DWARF, held against the text of the program and the sizes that nm gives."""

import random
import re

import pytest
from lab import NM, need
from sample import assert_refused

FILES = {
    "main.cc": """#include "inc/shared.h"
extern "C" int wire(int), boot(void);
char big[5000] = {1};
namespace { int tally[33]; __attribute__((noinline)) int count(int n) { return tally[n]++; } }
struct Box { int open(int); static long lids[9]; };

long Box::lids[9];
int Box::open(int n) { return lids[n]++; }
int main(int n, char **) { return wire(n) + big[n] + count(n) + Box().open(n) + scale<77>(n); }
""",
    "inc/shared.h": """// Its instances are in two units.
template <int N> __attribute__((noinline)) int scale(int x) { return x * N + N / 3; }
""",
    "net/wire.cc": """#include "../inc/shared.h"
extern "C" int frame(int);
thread_local int sent[7] = {1};
extern "C" __attribute__((noinline)) int wire(int n) {
    static short history[40];
    return scale<77>(n) + scale<78>(n) + frame(n) + history[n]++ + sent[n]++;
}
""",
    "net/deep/frame.c": """static const long table[50] = {1, 2, 3};
__attribute__((cold, noinline)) void fail(int n) { *(volatile int *)8 = n; }
__attribute__((noinline)) int frame(int n) { if (n > 40) { fail(n); fail(n + 1); return -n; } return table[n]; }
int unused(int n) { return n * n * 12345; }
""",
}
# A word of the symbol, and a text that stands first on the line that defines it.
DEFINITIONS = {
    "big": "char big", "tally": "int tally", "count": "int count", "lids": "Box::lids", "open": "Box::open",
    "main": "int main", "scale": "int scale", "sent": "int sent", "wire": "int wire(int n)", "history": "short history",
    "table": "long table", "fail": "void fail", "frame": "int frame(int n)", "unused": "int unused",
}  # fmt: skip


def place_of(text):
    ((file, line),) = [(f, i + 1) for f, whole in FILES.items() for i, row in enumerate(whole.split("\n")) if text in row]
    return {"file": file, "line": line}


def build(lab, flags="-g", cc="gcc", linker="bfd", link_flags=""):
    for name, text in FILES.items():
        lab.write(name, text)
    units = [name for name in FILES if not name.endswith(".h")]
    need(cc.split()[0])
    flags = f"-O2 -fno-exceptions -fno-asynchronous-unwind-tables -fno-inline {flags}"
    lab.sh("".join(f"{cc} {flags} -c {unit} -o {unit}.o;" for unit in units))
    objects = [f"{unit}.o" for unit in units]
    lab.link(f"{flags} {' '.join(objects)} {link_flags}", linker, cc=cc)
    return objects


def sized_symbols(lab, *files):
    rows = [line.split() for line in lab.sh(f"{NM} -S {' '.join(files)}").splitlines()]
    return {row[3]: int(row[1], 16) for row in rows if len(row) == 4}


def defined_at(symbol):
    """Where the program's text has it. The last word counts, since a static's name holds its function's."""
    words = re.findall("|".join(DEFINITIONS), symbol) if not re.match("_[a-z_]|_ZTW|frame_dummy", symbol) else []
    return place_of(DEFINITIONS[words[-1]]) if words else None


def sources(lab, *files):
    """The source of each symbol."""
    rows = lab.json("size", *files, "--by", "symbol,source")["size"]["rows"]
    return {row["name"]: {inner["name"] for inner in row["rows"]} for row in rows if row["name"][0] != "("}


def assert_sources(lab, *files, but=None):
    found = sources(lab, *files)
    expected = {name: defined_at(name) for name in sized_symbols(lab, "app") if defined_at(name) and name != but}
    assert len(expected) >= 12
    assert {name: found[name] for name in expected} == {name: {at["file"]} for name, at in expected.items()}
    for word in ("open", "history", "table"):
        (name,) = [name for name in expected if word in name]
        assert lab.json("why", name, *files)["why"]["matches"][0]["source"] == expected[name]


def by_source(lab, *arguments, by="source"):
    return {row["name"]: row["bytes"] for row in lab.json("size", *arguments, "--by", by)["size"]["rows"]}


@pytest.mark.parametrize("cc", ["gcc", "clang-22"])
@pytest.mark.parametrize(
    "flags",
    [
        "-gdwarf-4",
        "-gdwarf-5",
        "-g -gdwarf64",
        "-g -fdebug-types-section",
        "-gdwarf-4 -gsplit-dwarf",
        "-gdwarf-5 -gsplit-dwarf -fdebug-types-section",
        "-g -flto",
        "-g -ffile-prefix-map=$PWD=.",
    ],
)
def test_code_and_data(lab, cc, flags):
    build(lab, flags, cc, "bfd" if cc == "gcc" else "lld", "-Wl,--export-dynamic")
    assert_sources(lab, "app")
    assert lab.json("size", "app", "--by", "source")["warnings"] == []


@pytest.mark.parametrize("version", [4, 5])
def test_every_linker_with_gc(lab, linker, version):
    build(lab, f"-gdwarf-{version} -ffunction-sections -fdata-sections", linker=linker, link_flags="-Wl,--gc-sections")
    assert_sources(lab, "app")


@pytest.mark.parametrize("cc", ["aarch64-linux-gnu-gcc", "i686-linux-gnu-gcc", "riscv64-linux-gnu-gcc", "arm-none-eabi-gcc"])
def test_objects_and_modules_are_relocated(lab, cc):
    need(cc)
    for name, text in FILES.items():
        lab.write(name, text)
    lab.sh(f"{cc} -O2 -g -fno-pie -c net/deep/frame.c -o frame.o; {cc} -r frame.o -o m.ko")
    sizes = sized_symbols(lab, "frame.o")
    for files in (["frame.o"], ["--linked", "m.ko"]):
        assert sources(lab, *files) == {name: {"net/deep/frame.c"} for name in sizes}
        assert lab.json("why", "table", *files)["why"]["matches"][0]["source"] == place_of("long table")


def test_objects_alone_and_linked_with_r(lab):
    objects = build(lab, "-g -gz")
    assert_sources(lab, *objects)
    lab.sh(f"ld -r {' '.join(objects)} -o m.ko; objcopy --only-keep-debug m.ko m.debug; strip -g m.ko")
    assert_sources(lab, "--linked", "m.ko", "--debug-file", "m.debug")


def test_big_endian(lab):
    build(lab, "-g --target=aarch64_be-linux-gnu -nostdlib -static -ftls-model=local-exec", "clang-22", "lld", "-e main")
    assert_sources(lab, "app", but="sent")  # on AArch64, clang gives no place for a thread's variable


@pytest.mark.parametrize("method", ["zlib", "zlib-gnu", "zstd"])
def test_compressed_sections(lab, method):
    build(lab)
    lab.sh(f"objcopy --compress-debug-sections={method} app")
    assert_sources(lab, "app")


def test_sizes_add_up_by_file_and_directory(lab):
    build(lab, "-g -ffunction-sections -fdata-sections")
    expected = {}
    for name, size in sized_symbols(lab, "app").items():
        if defined_at(name):
            expected[defined_at(name)["file"]] = expected.get(defined_at(name)["file"], 0) + size
    for files in (["app"], ["app", "--deps", "app.d"]):
        only = ("--section", ".text", "--section", ".*data", "--section", ".bss")
        found = by_source(lab, *files, *only)
        assert {name: size for name, size in found.items() if name[0] != "("} == expected
        assert sum(found.values()) == sum(by_source(lab, *files, *only, by="section").values())
        folders = by_source(lab, *files, *only, by="directory")
        assert [folders[name] for name in (".", "inc", "net", "net/deep")] == [expected[name] for name in FILES]


def test_what_has_no_entry_goes_to_the_file_of_its_object(lab):
    lab.compile("main.c", 'int puts(const char *);\nint main(void) { return puts("%s"); }\n' % ("x" * 999), "-g")
    lab.link("main.o")
    assert by_source(lab, "app", "--deps", "app.d", "--section", ".rodata")["main.c"] == 1000


def test_an_address_gives_the_definition_that_holds_it(lab):
    build(lab)
    address = int(re.search(r"(\w+) T wire", lab.sh(f"{NM} app"))[1], 16) + 3
    assert re.search(r"defined +net/wire.cc:4\n", lab.run("why", hex(address), "app").stdout)


def test_names_do_not_depend_on_where_the_tree_is(lab):
    for name, text in FILES.items():
        lab.write(f"one/{name}", text)
    lab.sh("cp -r one two; mkdir two/build; cd two/build; g++ -g $PWD/../main.cc ../net/wire.cc -xc ../net/deep/frame.c")
    lab.sh("cd one; g++ -g main.cc net/wire.cc -xc net/deep/frame.c")
    assert by_source(lab, "one/a.out") == by_source(lab, "two/build/a.out")
    assert set(FILES) < set(by_source(lab, "one/a.out"))


FIRMWARE = "SECTIONS { . = 0; .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } .data : { *(.data*) *(.bss*) } }"


@pytest.mark.parametrize("version", [4, 5])
@pytest.mark.parametrize("vectors", [True, False])
@pytest.mark.parametrize("linker", ["ld.bfd", "ld.gold", "ld.lld-22"])
def test_discarded_code_is_not_charged_at_address_0(lab, linker, vectors, version):
    """gone.c has functions and variables at every small offset, and the rest has no debug info."""
    need(linker)
    gone = "".join(f"int gone{n}(int x) {{ return x * {n + 3}; }}\nint lost{n}[4] = {{{n + 1}}};\n" for n in range(40))
    stays = '__attribute__((section(".text.kept"))) int stays(int x) { return x + 1; }\n'
    lab.compile("gone.c", gone + stays, f"-gdwarf-{version} -fno-pie -fno-asynchronous-unwind-tables")
    live = "".join(f"int live{n}(int x) {{ return x * {n + 3}; }}\n" for n in range(20))
    table = '__attribute__((section(".vectors"))) void *const vectors[16] = {live0};\n' * vectors
    lab.compile("live.c", f"int stays(int);\n{live}int start(void) {{ return stays(1); }}\n{table}", "-fno-pie")
    lab.write("s.ld", FIRMWARE)
    lab.sh(f"{linker} -T s.ld -e start --gc-sections live.o gone.o -o app")
    assert by_source(lab, "app", "--section", ".text", "--section", ".data")["gone.c"] == sized_symbols(lab, "app")["stays"]
    lab.sh("objcopy --strip-all --keep-section='.debug_*' app")
    assert by_source(lab, "app", "--section", ".text", "--section", ".data").get("gone.c", 0) <= 4


def test_real_code_at_address_0(lab):
    """Each file has a static `first`, and only that of a.c is kept."""
    flags = "-g -mcpu=cortex-m3 -mthumb -ffunction-sections -fno-inline"
    lab.compile("a.c", "static int first(int x) { return x * x; }\nint start(int x) { return first(x); }", flags, "arm-none-eabi-gcc")
    lab.compile("b.c", "static int first(int x) { return x * x / 77; }\nint f(int x) { return first(x); }", flags, "arm-none-eabi-gcc")
    lab.compile("c.s", ".syntax unified\n.thumb\n.globl raw\nraw: nop\nnop\nbx lr\n", "-g -mcpu=cortex-m3", "arm-none-eabi-gcc")
    lab.write("s.ld", FIRMWARE)
    lab.sh("arm-none-eabi-ld -T s.ld -e start -u raw --gc-sections a.o b.o c.o -o app")
    assert "00000000 t first" in lab.sh("arm-none-eabi-nm app")
    found = by_source(lab, "app")
    assert found["a.c"] == sum(sized_symbols(lab, "app").values()) and found["c.s"] == 6 and "b.c" not in found


def test_overlays(lab):
    lab.compile("a.c", "int one(int x) { return x + 1; }", "-g -fno-asynchronous-unwind-tables")
    lab.compile("b.c", "int two(int x) { return x * x * x + 77; }", "-g -fno-asynchronous-unwind-tables")
    lab.write("s.ld", "SECTIONS { OVERLAY 0x1000 : AT(0x4000) { .one { a.o(.text) } .two { b.o(.text) } } }")
    lab.sh("ld -T s.ld a.o b.o -o app")
    assert sources(lab, "app") == {"one": {"a.c"}, "two": {"b.c"}}


@pytest.mark.parametrize("linker", ["gold", "lld"])
def test_folded_functions(lab, linker):
    flags = "-g -ffunction-sections -fno-asynchronous-unwind-tables"
    lab.compile("a.c", "int two(int);\nint one(int x) { return x * 77; }\nint main(int n) { return two(n); }", flags)
    lab.compile("b.c", "int two(int x) { return x * 77; }", flags)
    lab.link("a.o b.o -Wl,--icf=all", linker)
    own = {"one": {"file": "a.c", "line": 2}, "two": {"file": "b.c", "line": 1}}
    found = {name: lab.json("why", name, "app")["why"]["matches"][0]["source"] for name in own}
    # gold leaves the debug info of both at the one address.
    assert found == ({"one": None, "two": None} if linker == "gold" else own | {"two": own["one"] | {"symbol": "one"}})


@pytest.mark.parametrize("strip", ["--strip-all", "--strip-debug"])
@pytest.mark.parametrize("build_id", ["sha1", "none"])
def test_separate_debug_file(lab, strip, build_id):
    objects = build(lab, link_flags=f"-Wl,--build-id={build_id}")
    lab.sh(f"objcopy --only-keep-debug app app.debug; objcopy {strip} --add-gnu-debuglink=app.debug app bare")
    assert_sources(lab, "bare")
    lab.link(f"{' '.join(reversed(objects))} -Wl,--build-id={build_id}", output="other")
    lab.sh("objcopy --only-keep-debug other app.debug")
    report = lab.json("size", "bare", "--by", "source")
    assert all(row["name"][0] == "(" for row in report["size"]["rows"])
    assert ["app.debug: does not belong to bare" in warning for warning in report["warnings"]] == [True]
    assert_refused(lab, ["size", "bare", "--by", "source", "--debug-file", "app.debug"], "does not belong to bare")


def test_debug_info_shared_by_dwz(lab):
    need("dwz")
    build(lab, "-gdwarf-4")
    lab.sh("echo 'int main() {}' | g++ -gdwarf-4 -xc++ -include net/wire.cc -Dsent=other - -xnone net/deep/frame.c.o -o twin")
    lab.sh("mkdir shared; dwz -m shared/common.debug -M shared/common.debug app twin")
    assert_sources(lab, "app")
    lab.sh("cp twin shared/common.debug")
    assert "shared/common.debug: does not belong to app" in lab.json("size", "app", "--by", "source")["warnings"][0]


@pytest.mark.parametrize("version", [4, 5])
def test_split_files_are_found_or_missed(lab, version):
    need("llvm-dwp-22")
    build(lab, f"-gdwarf-{version} -gsplit-dwarf", "clang-22", "lld")
    lab.sh("llvm-dwp-22 -e app -o package; mkdir moved; cp app moved; mv net/wire.cc.dwo moved")
    assert_sources(lab, "moved/app")
    (warning,) = lab.json("size", "app", "--by", "source")["warnings"]
    assert "net/wire.cc.dwo is missing" in warning and "1 of 3 compilation units" in warning
    assert "net/wire.cc" not in by_source(lab, "app") and "main.cc" in by_source(lab, "app")
    assert "cannot be judged" in lab.run("check", "app", "--max-size", "source:*=1M", status=2).stderr
    lab.sh("cp main.cc.dwo net/wire.cc.dwo")
    assert "is of another build" in lab.json("size", "app", "--by", "source")["warnings"][0]
    lab.sh("find . -name '*.dwo' -delete; mv package app.dwp")
    assert_sources(lab, "app")


def test_rust(lab):
    need("rustc")
    lab.write("src/main.rs", "mod part;\nfn main() { std::process::exit(part::pick(std::env::args().count())) }\n")
    lab.write("src/part.rs", "static TABLE: [i32; 99] = [7; 99];\n#[inline(never)]\npub fn pick(n: usize) -> i32 { TABLE[n] }\n")
    lab.sh("rustc -g src/main.rs -o app")
    for word, line in (("4pick", 3), ("5TABLE", 1)):
        (name,) = [name for name in sized_symbols(lab, "app") if f"4part{word}" in name]
        assert lab.json("why", name, "app")["why"]["matches"][0]["source"] == {"file": "src/part.rs", "line": line}


def test_snapshots_and_budgets(lab):
    build(lab)
    for files in (["app"], ["app", "--deps", "app.d"]):
        lab.run("save", *files, "-o", "saved")
        assert_sources(lab, "saved")
        assert by_source(lab, "saved") == by_source(lab, *files) == by_source(lab, *files, "--jobs", "1")
    size = sum(size for name, size in by_source(lab, "app").items() if name.startswith("net/"))
    lab.run("check", "app", "--max-size", f"source:net/*={size}")
    lab.run("check", "app", "--max-size", f"source:net/*={size - 1}", status=1)


def section_range(lab, name):
    offset, size = re.search(rf"{name} +\w+ +\w+ (\w+) (\w+)", lab.sh("readelf -SW app")).groups()
    return int(offset, 16), int(size, 16)


def test_damage_is_reported_and_confined(lab):
    build(lab)
    whole, by_symbol = bytearray(lab.read("app")), by_source(lab, "app", by="symbol")
    start, _ = section_range(lab, ".debug_info")
    whole[start + 12 : start + 20] = b"\xff" * 8  # the first entry of main.cc
    lab.write("app", bytes(whole))
    done = lab.run("size", "app", "--by", "source")
    assert "app: the unit at 0x0 of .debug_info is damaged" in done.stderr and "1 of 3" in done.stderr
    assert "net/wire.cc" in done.stdout and "main.cc" not in done.stdout
    lab.run("save", "app", "-o", "saved")
    for file in ("app", "saved"):
        assert len(lab.json("size", file, "--by", "source")["warnings"]) == 1
        assert by_source(lab, file, by="symbol") == by_symbol and lab.run("size", file, "--by", "symbol").stderr == ""


@pytest.mark.parametrize("section", [".debug_info", ".debug_abbrev", ".debug_line", ".debug_rnglists"])
def test_random_damage_never_stops_a_run(lab, section):
    build(lab)
    sound = lab.read("app")
    start, size = section_range(lab, section)
    total = sum(by_source(lab, "app").values())
    choice = random.Random(section)
    for _ in range(12):
        damaged = bytearray(sound)
        for _ in range(4):
            damaged[start + choice.randrange(size)] = choice.randrange(256)
        lab.write("app", bytes(damaged))
        assert sum(by_source(lab, "app").values()) == total
