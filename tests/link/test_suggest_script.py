"""Each suggested script is linked with, the program is run, and readelf and nm say what came of it."""

import re

import pytest
from lab import LINKER_PROGRAMS, need
from prefixed import FAMILIES, sections, variant

SPLIT = ("--data=split", "--text=split")
COLD = ("--data=cold", "--text=cold")
NAMES = {"text": "step", "rodata": "table", "data.rel.ro": "pointers", "data": "counter", "bss": "buffer"}
KINDS = {"pie": "-pie", "fixed": "-no-pie", "static": "-static", "static-pie": "-static-pie", "now": "-Wl,-z,now,--gc-sections"}

MAIN = """
    #include <cstdio>
    extern "C" long warm_step(int), chilly_step(int), usual_step(int);
    thread_local int seeded = 5, zeroed;
    struct Early { Early() { zeroed += 2; } } early;
    __attribute__((cold, noinline)) void fail(int n) { throw n + seeded; }
    __attribute__((hot, noinline)) int work(int n) { if (n) fail(n); return n; }
    extern "C" int run(int n)
    {
        try { work(n); } catch (int thrown) { std::printf("%d %d", thrown, zeroed); }
        return std::printf(" %d\\n", warm_step(n) - warm_step(n) + chilly_step(n) - chilly_step(n) + usual_step(n) - usual_step(n) < 9) < 0;
    }
"""
OBJECTS = "run.o usual.o warm.o chilly.o"


def build(lab):
    for word, prefix in (("warm", "hot"), ("chilly", "unlikely"), ("usual", None)):
        lab.compile(f"{word}.c", variant(word, prefix), "-fPIC -fno-reorder-functions")
    lab.compile("run.cc", MAIN, "-fPIC", cc="g++")
    lab.compile("main.c", "int run(int); int main(int n) { return run(n); }", "-fPIC")


def addresses(lab, file):
    return {row[2]: int(row[0], 16) for row in map(str.split, lab.sh(f"nm --target=elf64-little {file}").splitlines()) if len(row) == 3}


def homes(lab, file):
    """The output section of each symbol."""
    ranges = [(name, start, size) for name, (start, size) in sections(lab, file).items() if start and name != ".tbss"]
    return {
        symbol: name for symbol, at in addresses(lab, file).items() for name, start, size in ranges if start <= at < start + size
    }


def protected(lab, file):
    """The symbols in PT_GNU_RELRO."""
    ((start, size),) = re.findall(r"GNU_RELRO +\S+ (\S+) +\S+ +\S+ (\S+)", lab.sh(f"readelf -lW {file}"))
    return {symbol for symbol, at in addresses(lab, file).items() if 0 <= at - int(start, 16) < int(size, 16)}


def relink(lab, arguments, linker, layouts, cc="g++"):
    lab.link(arguments, linker, "before", cc)
    said = lab.run("suggest", "script", *layouts, "before", "--deps", "before.d", "-o", "layout.ld").stderr
    assert lab.link(f"{arguments} {said.split('link with ')[-1].strip()} 2>&1", linker, "after", cc) == ""
    return said


def assert_layout(lab, layouts):
    found = homes(lab, "after")
    for family in FAMILIES:
        assert found[f"warm_{NAMES[family]}"] == (f".{family}.hot" if layouts == SPLIT else f".{family}")
        assert found[f"usual_{NAMES[family]}"] == f".{family}"
        assert found[f"chilly_{NAMES[family]}"] == f".{family}.unlikely"
    assert found["_Z4faili"] == ".text.unlikely"
    assert protected(lab, "after") >= {"warm_pointers", "usual_pointers", "chilly_pointers"}
    assert not protected(lab, "after") & {"warm_counter", "chilly_counter"}
    assert lab.json("check", *layouts, "after", "--deps", "after.d")["passed"]


@pytest.mark.parametrize("linker", ("bfd", "lld"))
@pytest.mark.parametrize("kind, layouts", [*((kind, SPLIT) for kind in KINDS), ("pie", COLD)])
def test_a_program(lab, linker, kind, layouts):
    build(lab)
    lab.compile("bounds.c", "extern char _end[], _edata[], __bss_start[], etext[]; __attribute__((used, retain)) char *bounds[] = {_end, _edata, __bss_start, etext};", "-fPIE")
    relink(lab, f"main.o bounds.o {OBJECTS} {KINDS[kind]}", linker, layouts)
    assert lab.sh("./after") == lab.sh("./before") == "6 2 1\n"
    assert_layout(lab, layouts)
    at = addresses(lab, "after")  # garbage collectors and gprof go by these
    for word in ("warm", "chilly"):
        assert at.get("__data_start", 0) <= at[f"{word}_counter"] < at["_edata"]
        assert at["__bss_start"] <= at[f"{word}_buffer"] < at["_end"]
        assert at[f"{word}_step"] < at["etext"]


@pytest.mark.parametrize("linker", ("bfd", "lld"))
def test_a_shared_library(lab, linker):
    build(lab)
    relink(lab, f"-shared {OBJECTS}", linker, SPLIT)
    assert lab.sh("g++ main.o ./after -o app && ./app") == "6 2 1\n"
    assert_layout(lab, SPLIT)


@pytest.mark.parametrize("linker", ("bfd", "lld"))
def test_the_script_is_the_same_when_it_is_asked_for_again(lab, linker):
    build(lab)
    relink(lab, f"main.o {OBJECTS}", linker, SPLIT)
    lab.run("save", "after", "--deps", "after.d", "-o", "after.secmap")
    for files in (("after", "--deps", "after.d"), ("after.secmap",)):
        assert lab.run("suggest", "script", *SPLIT, *files).stdout == lab.read("layout.ld").decode()
    assert "link without" in lab.run("suggest", "script", *COLD, "after", "--deps", "after.d").stderr


def test_an_old_lld_keeps_relro_whole(lab):
    build(lab)
    assert ".data.rel.ro is left whole" in relink(lab, f"main.o {OBJECTS}", "lld14", SPLIT)
    assert lab.sh("./after") == "6 2 1\n"
    assert homes(lab, "after")["warm_counter"] == ".data.hot"
    assert protected(lab, "after") >= {"warm_pointers", "chilly_pointers"}


@pytest.mark.parametrize("linker", ("bfd", "lld"))
def test_a_cross_link(lab, linker):
    """Its GNU ld lists the built-in script among the files that it read."""
    cc = "aarch64-linux-gnu-gcc"
    lab.compile("a.c", variant("warm", "hot") + "int main(int n) { return warm_step(n); }", "-fPIE", cc)
    relink(lab, "a.o", linker, SPLIT, cc)
    assert homes(lab, "after")["warm_pointers"] == ".data.rel.ro.hot" and "warm_pointers" in protected(lab, "after")


@pytest.mark.parametrize("linker", ("bfd", "lld"))
@pytest.mark.parametrize("name", ("twin", "a b) } *(.data"))
def test_look_alikes_stay_plain(lab, linker, name):
    lab.compile(f"{name}.c", "int unlikely = 4; int hot(void) { return unlikely; }", "-ffunction-sections -fdata-sections")
    lab.compile("a.c", """__attribute__((section(".data.unlikely"))) int rare = 3; int hot(void);
        __attribute__((hot, noinline)) int busy(void) { return rare; } int main(void) { return busy() + hot() != 7; }""")  # fmt: skip
    lab.link(f"a.o '{name}.o'", linker)
    lab.run("suggest", "script", *SPLIT, "app", "a.o", f"{name}.o", "-o", "layout.ld")
    lab.link(f"a.o '{name}.o' -Wl,-T,layout.ld", linker)
    lab.sh("./app")
    found = homes(lab, "app")
    assert [found[symbol] for symbol in ("hot", "unlikely", "busy", "rare")] == [".text.plain", ".data.plain", ".text.hot", ".data.unlikely"]


@pytest.mark.parametrize("linker", ("gold", "lld", "mold"))
def test_an_option_that_does_the_job(lab, linker):
    build(lab)
    lab.link(f"main.o {OBJECTS}", linker, cc="g++")
    lab.write("layout.ld", "as it was")
    said = lab.run("suggest", "script", "--text=split", "app", "--deps", "app.d", "-o", "layout.ld", status=1).stderr
    assert lab.read("layout.ld") == b"as it was"
    lab.link(f"main.o {OBJECTS} {re.fullmatch(r'.* needs no script: link with (.*)', said.strip())[1]}", linker, cc="g++")
    assert lab.sh("./app") == "6 2 1\n"
    assert (homes(lab, "app")["warm_step"], homes(lab, "app")["chilly_step"]) == (".text.hot", ".text.unlikely")


@pytest.mark.parametrize("linker", ("gold", "mold"))
def test_a_linker_that_takes_no_such_script(lab, linker):
    build(lab)
    lab.link(f"main.o {OBJECTS}", linker, cc="g++")
    for layouts in (SPLIT, ("--text=cold",)):
        done = lab.run("suggest", "script", *layouts, "app", "--deps", "app.d", status=1)
        assert f"{linker} takes none" in done.stderr and not done.stdout
    lab.run("suggest", "script", *SPLIT, "--linker=bfd", "app", "--deps", "app.d", "-o", "layout.ld")
    lab.link(f"main.o {OBJECTS} -Wl,-T,layout.ld", "bfd", "after", "g++")
    assert_layout(lab, SPLIT)


FIRMWARE = {
    "regions": """MEMORY { ROM : ORIGIN = 0x400000, LENGTH = 64K  RAM : ORIGIN = 0x2000000, LENGTH = 64K }
        SECTIONS { .text : { *(.text*) } > ROM  .data : { _sdata = .; *(.data*) _edata = .; } > RAM AT> ROM }""",
    "ram": "SECTIONS { . = 0x80000; .text : { *(.text*) } .data : { *(.data*) } .bss : { _sbss = .; *(.bss*) _ebss = .; } }",
}


@pytest.mark.parametrize("linker", ("bfd", "gold", "lld"))
@pytest.mark.parametrize("script", FIRMWARE)
def test_firmware_is_handed_no_script(lab, linker, script):
    need(LINKER_PROGRAMS[linker])
    lab.compile("a.s", '.text; .globl _start; _start: ret; .section .data.hot.v, "aw"; .long 1; .section .bss.hot.b, "aw", @nobits; .zero 4\n')
    lab.write("chip.ld", FIRMWARE[script])
    lab.sh(f"{LINKER_PROGRAMS[linker]} -T chip.ld a.o -o app")
    for files in (["app"], ["app", "a.o"]):
        done = lab.run("suggest", "script", "--data=split", *files, status=1)
        assert not done.stdout and "start-up code" in done.stderr and ".data.hot : { *(.data.hot.*) }" in done.stderr
    assert "start-up code" in lab.json("check", "--data=split", "app", "a.o", status=1)["findings"][0]["hint"]


def test_bare_metal_with_the_built_in_script(lab):
    """Its start-up code clears up to __bss_end__, which an inserted section would follow."""
    cc = "arm-none-eabi-gcc"
    lab.compile("a.c", '__attribute__((section(".bss.hot.v"))) int v; int main(void) { return v; }', cc=cc)
    lab.link("--specs=nosys.specs a.o", cc=cc)
    assert "no added script is safe" in lab.run("suggest", "script", "--data=split", "app", "--deps", "app.d", status=1).stderr


def test_a_program_with_a_script_of_its_own(lab):
    build(lab)
    lab.write("own.ld", re.split(r"(?m)^=+$", lab.sh("ld.bfd -pie --verbose"))[1])
    lab.run("record", "g++", "main.o", *OBJECTS.split(), "-Wl,-T,own.ld,--dependency-file=app.d", "-o", "app")
    for files in (["app"], ["app", "--deps", "app.d"]):
        assert "own.ld" in lab.run("suggest", "script", *SPLIT, *files, status=1).stderr


def test_a_script_that_only_the_output_shows(lab):
    build(lab)
    rules = " ".join(f".{family} : {{ *(.{family} .{family}.*) }}" for family in ("text", "rodata", "data.rel.ro", "data", "bss"))
    lab.write("own.ld", f"SECTIONS {{ {rules} }}")
    lab.link("-shared warm.o -Wl,-T,own.ld", "lld")
    assert ".relro_padding" in lab.run("suggest", "script", *SPLIT, "app", status=1).stderr


def test_what_cannot_be_asked(lab):
    lab.compile("a.c", "int main(void) { return 0; }")
    lab.link("a.o")
    lab.sh("objcopy -R .comment app nameless && ld -r a.o -o all.o")
    for words, status, message in (
        (("script", "app"), 1, "no script is needed"),
        (("script", *SPLIT, "a.o"), 2, "give the linked file"),
        (("script", *SPLIT, "--linked", "all.o"), 2, "relocatable"),
        (("script", *SPLIT, "nameless"), 2, "--linker"),
        (("script", "--profile=p", "app"), 2, "'secmap suggest order'"),
        (("order", "--data=cold", "app"), 2, "'secmap suggest script'"),
        (("app", "a.o"), 2, "'script' or an 'order'"),
    ):
        assert message in lab.run("suggest", *words, status=status).stderr
