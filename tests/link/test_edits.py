"""What a linker changes in code is no sign of a stale object, and what a compiler changes is one."""

import pytest
import truth
from lab import need

NO_LIBRARIES = "-nostdlib -static"


def is_rebuilt(lab, *files):
    return any(row["rebuilt"] for row in lab.json("map", "app", *files)["inputs"])


def holds(lab, link):
    link.hold()
    assert not is_rebuilt(lab, *link.inputs())


def test_the_cortex_a8_fix(lab):
    """The branch straddles a page boundary, and goes back into the first page."""
    source = """.syntax unified; .arch armv7-a; .thumb; .balign 4096; .globl _start; .type _start, %function
        _start: .fill 2044, 2, 0x3001; 1: adds r2, #1; add.w r0, r0, r1; bne.w 1b; bx lr\n"""
    lab.compile("a.s", source, "", "arm-none-eabi-gcc")
    link = truth.link(lab, f"{NO_LIBRARIES} a.o", "bfd", "arm-none-eabi-gcc")
    assert "linker stubs" in lab.read("app.map").decode()
    holds(lab, link)


def test_a_secure_entry(lab):
    cc = "arm-none-eabi-gcc -mthumb -mcpu=cortex-m33 -mcmse"
    lab.compile("a.c", "__attribute__((cmse_nonsecure_entry)) int entry(int n) { return n * 31; }", "", cc)
    holds(lab, truth.link(lab, f"{NO_LIBRARIES} a.o -Wl,-e,entry,--section-start=.gnu.sgstubs=0x40000", "bfd", cc))


def test_jumps_that_lld_drops(lab):
    lab.compile("a.c", "volatile int n; void _start(void) { n = 2; for (;;) if (n++ & 4) n *= 3; else n -= 7; }", "-fbasic-block-sections=all", "clang-22")
    link = truth.link(lab, f"{NO_LIBRARIES} a.o -Wl,--optimize-bb-jumps", "lld")
    assert any("shrunk_by" in row for row in link.hold(options=("--map", "app.map")).report["input_sections"])
    assert not link.judge().wrong and not is_rebuilt(lab, "a.o")


def test_a_split_stack(lab):
    lab.compile("a.c", "int plain(int); int main(int n) { return plain(n) + 1; }", "-fsplit-stack")
    lab.compile("b.c", "int plain(int n) { return n; }")
    link = truth.link(lab, "-fsplit-stack a.o b.o", "gold")
    assert "__morestack_non_split" in lab.sh("objdump --disassemble=main app")
    assert not is_rebuilt(lab, "a.o", "b.o") and link.judge().fates(".text.startup")["a.o"] == "placed"


@pytest.mark.parametrize("written", (b"\x0f\x1f\x40\x00", b"\x90\x90\x90\x90"))
def test_an_edit_that_no_linker_here_makes(lab, written):
    lab.compile("a.c", "int _start(int n) { return n * 77; }", "-fcf-protection")
    link = truth.link(lab, f"{NO_LIBRARIES} a.o")
    lab.write("app", lab.read("app").replace(b"\xf3\x0f\x1e\xfa", written))
    holds(lab, link)


@pytest.mark.parametrize(
    "choice",
    ("V ? 3 : 4", "V ? n + m : n - m", "V ? allow() : deny()", "V ? inner() : outer()", "V ? getuid() : getgid()", "V ? left : right", "table[V]"),
)
def test_a_small_change_of_the_source_is_stale(lab, linker, choice):
    source = f"""int left = 1, right = 2, table[2] = {{3}}, getuid(void), getgid(void);
        #define KEPT __attribute__((noipa, used))
        KEPT int allow(void) {{ return 11; }} KEPT int deny(void) {{ return 12; }}
        KEPT static int inner(void) {{ return 13; }} KEPT static int outer(void) {{ return 14; }}
        KEPT int choose(int n, int m) {{ return {choice}; }} int main(void) {{ return 0; }}"""
    lab.compile("a.c", source, "-DV=0 -ffunction-sections")
    lab.link("a.o", linker)
    assert not is_rebuilt(lab, "a.o")
    lab.compile("a.c", source, "-DV=1 -ffunction-sections")
    assert is_rebuilt(lab, "a.o")


def test_a_call_that_lld_sends_past_a_jump(lab):
    source = """#define KEPT __attribute__((noinline, visibility("hidden")))
        volatile int n; KEPT int last(int m) { return n + m; } KEPT int first(int m) { return last(m); }
        void _start(void) { for (;;) n = first(n); }"""
    for target in ("aarch64", "x86_64"):
        cc = f"clang-22 --target={target}-linux-gnu"
        lab.compile("a.c", source, "-ffunction-sections", cc)
        link = truth.link(lab, f"{NO_LIBRARIES} a.o -Wl,-O2", "lld", cc)
        holds(lab, link)
        link.hold(stripped=True, floor=60)


@pytest.mark.parametrize("linker, options", (("mold", ""), ("bfd", "-Wl,-T,s.ld")))
def test_the_base_of_the_got_is_read_from_the_code(lab, linker, options):
    variables = "".join(f'.section .data.v{n}, "aw"; .globl v{n}; v{n}: .long 9\n' for n in range(5))
    code = ".globl _start; _start: add $_GLOBAL_OFFSET_TABLE_, %ebx; lea v1@GOTOFF(%ebx), %eax; cmpl $0, v3@GOT(%ebx)\n"
    lab.compile("a.s", code + variables, "-Wa,--noexecstack", "i686-linux-gnu-gcc")
    lab.write("s.ld", "SECTIONS { .text 0x10000 : { *(.text) } .data : { *(.data.*) } .got : { *(.got) *(.got.plt) } }")
    link = truth.link(lab, f"{NO_LIBRARIES} a.o {options}", linker, "i686-linux-gnu-gcc")
    holds(lab, link)
    assert link.hold(stripped=True, floor=0).rows(".data.v1")[0]["evidence"] == "relocation"


@pytest.mark.parametrize("kind", ("full", "thin"))
def test_the_machine_code_of_fat_objects_is_not_linked(lab, kind):
    flags = f"-flto={kind} -ffat-lto-objects"
    lab.compile("a.c", "int scale(int n) { return n * 4321; }", flags, "clang-22")
    lab.compile("b.c", "int scale(int); int main(int n) { return scale(n) + 1; }", flags, "clang-22")
    lab.link(f"-O2 {flags} a.o b.o", "lld", cc="clang-22")
    for options in (("--deps", "app.d"), ("a.o", "b.o")):
        report = lab.json("map", "app", *options)
        assert {(row["kind"], row["rebuilt"]) for row in report["inputs"] if row["file"] in ("a.o", "b.o")} == {("bitcode", False)}


def test_the_map_stands_where_the_linker_shrank_code_of_an_unknown_target(lab):
    need("avr-gcc")
    lab.compile("a.c", "volatile char n; __attribute__((noinline)) void step(void) { n++; } int main(void) { for (;;) step(); }", "-mrelax", "avr-gcc -mmcu=atmega328p")
    lab.sh("avr-gcc -mmcu=atmega328p -mrelax a.o -Wl,-Map=app.map -o app")
    (row,) = (row for row in lab.json("map", "app", "--map", "app.map")["input_sections"] if row["name"] == ".text.startup")
    assert row["fate"] == "placed" and row["size"] - row["shrunk_by"] == int(lab.sh("avr-nm -S app | grep ' main'").split()[1], 16)


def test_a_last_call_of_a_weak_function_that_was_not_extracted(lab):
    cc = "clang-22 --target=aarch64-linux-gnu"
    source = ".weak hook; .globl _start, next; _start: bl hook; .size _start, 4; next: ret; .size next, 4\n"
    lab.compile("a.s", source, "", cc)
    lab.compile("hook.s", ".globl hook; .type hook, %function; hook: mov x0, #7; ret; .size hook, 8\n", "", cc)
    lab.sh("ar rcs lib.a hook.o")
    holds(lab, truth.link(lab, f"{NO_LIBRARIES} a.o lib.a", "lld", cc))
