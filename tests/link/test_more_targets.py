"""PowerPC64, s390x, LoongArch, AVR and Xtensa: placements against each linker's map, and the diff."""

import json
import re
import shutil

import generated
import pytest
import truth
from lab import Lab, need
from sample import EACH
from test_diff_meaning import CHANGES, PROGRAM, SIDES, build, named

ELF_V1 = "clang-22 --target=powerpc64-linux-gnu"
ELF_V2 = "clang-22 --target=powerpc64le-linux-gnu"
S390X = "clang-22 --target=s390x-linux-gnu"
LOONGARCH = "clang-22 --target=loongarch64-linux-gnu"
AVR = "avr-gcc -mmcu=atmega328p"
XTENSA = "xtensa-lx106-elf-gcc -isystem /usr/lib/xtensa-lx106-elf/include"
PPC_LD, S390_LD, LLD = "powerpc64-linux-gnu-ld", "s390x-linux-gnu-ld", "ld.lld-22"

# It draws in a few hundred sections of a C library.
MAIN = """
    #include <math.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    #include <time.h>
    static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
    int table[8] = {5, 3, 8, 1}; volatile double x = 1.5; static char line[80];
    int main(int n, char **words) {
        char *text = malloc(n + 20); time_t now = n;
        qsort(table, 8, sizeof *table, compare);
        snprintf(text, 20, "%d %s %f", table[n], words[0], sin(x) + pow(x, x) + log(x) + strtod(words[1], 0) + tanh(x));
        sscanf(text, "%d", &n);
        strftime(line, sizeof line, "%c", localtime(&now));
        now = mktime(gmtime(&now));
        text = realloc(text, strtol(line, 0, 0) + rand());
        return strstr(text, line) ? n / (long long)now : 0;
    }
"""
# The lx106 has these in ROM.
ROM = "adddf3 addsf3 divdf3 divdi3 divsi3 extendsfdf2 fixdfsi fixunsdfsi fixunssfsi floatsidf floatsisf floatunsidf floatunsisf "
ROM += "muldf3 muldi3 mulsf3 subdf3 subsf3 truncdfsf2 udivdi3 udivsi3 umoddi3 umodsi3 umulsidi3"
IN_ROM = "-Wl,--defsym=__heap_start=_end,--defsym=__heap_end=_end+4096," + ",".join(f"--defsym=__{name}={0x3F0000 + 16 * at}" for at, name in enumerate(ROM.split()))


def link(lab, cc, linker, arguments):
    """AVR's ld writes no dependency file, so the map's list of inputs serves for all."""
    need(cc.split()[0], *[linker] * bool(linker))
    choice = f"--ld-path={shutil.which(linker)}" if linker else ""
    log = lab.sh(f"{cc} {choice} {arguments} -Wl,-Map=app.map,--print-gc-sections{',--dependency-file=app.d' * bool(linker)} -o app 2>&1")
    if not linker:
        lab.write("app.d", " ".join(re.findall(r"^LOAD (\S+\.[oa])$", lab.read("app.map").decode(), re.M)))
    return truth.Truth(lab, "app", log)


def holds(linked, floor=99, stripped_floor=99):
    verdict = linked.hold(floor=floor)
    assert verdict.report["warnings"] == []
    linked.hold(stripped=True, floor=stripped_floor)
    return verdict.report["input_sections"]


@pytest.mark.parametrize(
    "cc, linker, flags",
    (
        (ELF_V1, PPC_LD, "-static"),
        (ELF_V1, PPC_LD, "-static -Wl,--gc-sections"),
        (ELF_V1, "mold", "-static"),
        (ELF_V2, PPC_LD, "-static"),
        (ELF_V2, LLD, "-static"),
        (S390X, S390_LD, "-static"),
        (S390X, LLD, "-static -Wl,--gc-sections"),
        (AVR, None, "-Wl,-u,vfprintf -lprintf_flt"),
        ("avr-gcc -mmcu=atmega2560 -mrelax", None, "-Wl,--gc-sections"),
        (f"{XTENSA} -mlongcalls", None, f"-nostdlib -e main {IN_ROM} -lc -lgcc"),
        (f"{XTENSA} -mlongcalls -mtext-section-literals", None, f"-nostdlib -e main {IN_ROM} -lc -lgcc -Wl,--gc-sections"),
    ),
    ids=lambda value: re.sub(r"clang-22 --target=|-Wl,--defsym\S+|-isystem \S+", "", value or "ld"),
)
def test_a_program_with_its_c_library(lab, cc, linker, flags):
    lab.compile("main.c", MAIN, f"{EACH} -w", cc)
    sections = holds(link(lab, cc, linker, f"main.o {flags} -lm"))
    assert any("shrunk_by" in row for row in sections) or not re.search("relax|xtensa", cc)


@pytest.fixture(scope="module")
def generate(tmp_path_factory):
    built = {}

    def once(cc):
        if cc not in built:
            lab = Lab(tmp_path_factory.mktemp("generated"))
            built[cc] = lab, " ".join(generated.build(lab, 1, (cc,), "" if re.search("avr|xtensa|no-pic", cc) else "-fPIE"))
        return built[cc]

    return once


@pytest.mark.parametrize(
    "cc, linker, flags",
    (
        (ELF_V1, PPC_LD, "-pie"),
        (ELF_V1, PPC_LD, "-static -Wl,--gc-sections"),
        (ELF_V2, PPC_LD, "-pie -Wl,--gc-sections"),
        (ELF_V2, LLD, "-pie"),
        (f"{ELF_V2} -mcpu=power10", LLD, "-pie -Wl,--gc-sections"),
        (S390X, S390_LD, "-pie -Wl,--gc-sections"),
        (S390X, LLD, "-static"),
        (f"{LOONGARCH} -mrelax", LLD, "-pie"),
        (f"{LOONGARCH} -mrelax", LLD, "-static -Wl,--gc-sections"),
        (f"{LOONGARCH} -mrelax", LLD, "-static -Wl,--no-relax"),
        (f"{LOONGARCH} -mno-relax -mcmodel=normal -fno-pic", LLD, "-static"),
    ),
    ids=lambda value: value.replace("clang-22 --target=", ""),
)
def test_a_generated_program(generate, cc, linker, flags):
    """These are full of twins, of which no stripped file can tell all apart."""
    lab, inputs = generate(cc)
    holds(link(lab, cc, linker, f"-nostdlib {inputs} {flags}"), stripped_floor=85)


@pytest.mark.parametrize("kind", ("-static", "-shared", "-pie libvariables.so"))
@pytest.mark.parametrize("flags", ("-mtls-dialect=desc", "-mtls-dialect=trad", "-ftls-model=initial-exec"))
def test_loongarch_tls_sequences(lab, kind, flags):
    lab.compile("variables.c", "__thread char near = 1, room[5000] = {1}, far;", "-fPIC", LOONGARCH)
    source = "extern __thread char near, far; long _start(long n) { return near++ * n + far++; }"
    lab.compile("a.c", source, f"-fPIC -mrelax {flags}", LOONGARCH)
    lab.link("-nostdlib -shared variables.o", "lld", "libvariables.so", LOONGARCH)
    unresolved = "-Wl,--defsym=__tls_get_addr=_start" * ("trad" in flags and kind != "-shared")
    holds(link(lab, LOONGARCH, LLD, f"-nostdlib a.o {'variables.o' * ('.so' not in kind)} {kind} {unresolved}"), 100, 30)


def test_a_function_is_its_code_and_not_its_descriptor(lab):
    source = "__attribute__((noinline)) int step(int x) { return V ? x * x * x + 77 : x * 3; } int _start(int x) { return step(x) + 1; }"
    build(lab, source, cc=ELF_V1, linker=PPC_LD)
    (address,) = re.findall(r"^(\w+) . \.step$", lab.sh("powerpc64-linux-gnu-nm --synthetic new/app"), re.M)
    for files in (["new/app"], ["new/app", "new/a.o"]):
        assert "step" in lab.run("why", f"0x{address}", *files).stdout
        assert hex(int(address, 16)) in lab.run("why", "step", *files).stdout
    for given in ("alone", "links"):
        (row,) = lab.json("diff", *SIDES[given].split())["diff"]["symbols"]
        assert (row["name"], row["output"]) == ("step", ".text")


DIFFED = {
    "elf-v1": (f"{ELF_V1} -mllvm -ppc-global-merge=false", PPC_LD),
    "elf-v2": (f"{ELF_V2} -mllvm -ppc-global-merge=false", LLD),
    "s390x": (S390X, S390_LD),
    "loongarch": (f"{LOONGARCH} -mrelax", LLD),
    "avr": (f"{AVR} -mrelax", f"{AVR} -mrelax -nostartfiles -e _start"),
    "xtensa": (f"{XTENSA} -mlongcalls", "xtensa-lx106-elf-ld"),
}


@pytest.mark.parametrize("target", DIFFED)
@pytest.mark.parametrize("change", CHANGES)
def test_the_changed_definition_is_named_and_no_bystander(lab, target, change):
    cc, linker = DIFFED[target]
    grows = CHANGES.index(change) % 2 == 0
    common = f"-O1 -w {EACH * (CHANGES.index(change) % 3 > 0)}"
    build(lab, PROGRAM, (f"{common} -DCHANGE=NONE -DGROW=0", f"{common} -DCHANGE={change} -DGROW={grows:d}"), cc=cc, linker=linker)
    expected = {"NONE": set(), "POINTER": {"vectors"}}.get(change, {"subject"})
    for given in SIDES:
        result = json.loads(lab.run("diff", "--json", *SIDES[given].split()).stdout)["diff"]
        unsure = {row["symbol"] for row in result["unsure"]}
        found = (named(result) | (unsure & expected if given in ("alone", "mixed") else set())) - {None}
        assert found == expected | ({"first", "early"} if grows else set()), given
