"""Other machines, held against each linker's map."""

import generated
import pytest
import truth
from lab import Lab
from sample import EACH

ARM = "clang-22 --target=armv7a-linux-gnueabi"

# The compilers, and the driver that links. clang's RISC-V relocations are too new for the older linkers.
TARGETS = {
    "aarch64": (("aarch64-linux-gnu-gcc", "clang-22 --target=aarch64-linux-gnu"), "aarch64-linux-gnu-gcc"),
    "arm": ((f"{ARM} -mthumb", f"{ARM} -marm"), "arm-none-eabi-gcc"),
    "riscv64": (("riscv64-linux-gnu-gcc",), "riscv64-linux-gnu-gcc"),
    "i386": (("i686-linux-gnu-gcc", "clang-22 --target=i686-linux-gnu"), "i686-linux-gnu-gcc"),
}
LINKS = [(target, linker) for target in TARGETS for linker in ("bfd", "lld", "mold")] + [("aarch64", "gold"), ("i386", "gold")]


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    built = {}

    def build_once(target):
        if target not in built:
            lab = Lab(tmp_path_factory.mktemp(target))
            built[target] = lab, generated.build(lab, 0, TARGETS[target][0])
        return built[target]

    return build_once


@pytest.mark.parametrize("target, linker", LINKS)
@pytest.mark.parametrize("flags", ("-pie", "-static -Wl,--gc-sections"))
def test_a_generated_program(build, target, linker, flags):
    lab, inputs = build(target)
    link = truth.link(lab, f"-nostdlib {' '.join(inputs)} {flags}", linker, TARGETS[target][1])
    assert link.hold(floor=95).report["warnings"] == []
    link.hold(stripped=True, floor=75)


# Only the calls tell the two equal leaves apart, and the script swaps them.
FAR_CALL = """
    .section .text.start,"ax"; .globl _start; .type _start, %function; _start: bl left; bl right; nop; b _start
    .section .text.left,"ax"; .type left, %function; left: nop; nop; nop; nop
    .section .text.right,"ax"; .type right, %function; right: nop; nop; nop; nop
"""


@pytest.mark.parametrize("linker", ("bfd", "lld"))
@pytest.mark.parametrize(
    "cc, preamble",
    (
        ("aarch64-linux-gnu-gcc", ""),
        ("arm-none-eabi-gcc -march=armv7-a", ".arm"),
        ("arm-none-eabi-gcc -march=armv7-m", ".syntax unified; .thumb"),
        ("arm-none-eabi-gcc -march=armv6-m", ".syntax unified; .thumb"),
        ("arm-none-eabi-gcc -march=armv6-m -Wl,--pic-veneer", ".syntax unified; .thumb"),
        ("arm-none-eabi-gcc -march=armv7-a -Wl,--pic-veneer", ".arm"),
        ("arm-none-eabi-gcc -march=armv7-a -Wl,--pic-veneer", ".syntax unified; .thumb"),
        ("arm-none-eabi-gcc -march=armv4t", ".syntax unified; .thumb"),
        ("arm-none-eabi-gcc -march=armv4t -Wl,--pic-veneer", ".syntax unified; .thumb"),
    ),
)
def test_calls_through_range_thunks(lab, linker, cc, preamble):
    lab.compile("a.s", preamble + FAR_CALL, "-Wa,--noexecstack", cc)
    # Without a load address of its own, lld pads the file across the whole gap.
    far = ".far 0x20000000 : AT(0x40000) { *(.text.right) *(.text.left) }"
    lab.write("far.ld", f"SECTIONS {{ .text 0x10000 : {{ *(.text.start) }} {far} }}")
    link = truth.link(lab, "-nostdlib -static a.o -Wl,-T,far.ld,-e,_start,--build-id=none", linker, cc)
    assert any(word in lab.read("app.map").decode() for word in (".text.thunk", "linker stubs"))
    for stripped in (False, True):
        verdict = link.hold(stripped=stripped)
        assert len(verdict.right) == 3
        assert [row["bytes"]["unknown"] for row in verdict.report["output_sections"] if row["name"] == ".text"] == [0]


def test_a_tail_call_is_not_taken_for_a_thunk(lab):
    """`jump` has the very instructions of the thunk that lld makes for it."""
    source = """
        .syntax unified; .arm
        .section .text.start,"ax"; .globl _start; .type _start, %function; _start: mov r0, #123; add r0, #45; b leaf
        .section .text.jump,"ax"; .type jump, %function; jump: movw r12, :lower16:leaf; movt r12, :upper16:leaf; bx r12
        .section .text.leaf,"ax"; .thumb; .type leaf, %function; leaf: adds r0, #77; bx lr
    """
    cc = "arm-none-eabi-gcc -march=armv7-a"
    lab.compile("a.s", source, "-Wa,--noexecstack", cc)
    for flags in ("", "-Wl,--gc-sections"):
        link = truth.link(lab, f"-nostdlib -static a.o {flags}", "lld", cc)
        link.hold()
        link.hold(stripped=True, floor=60)


@pytest.mark.parametrize("linker", ("bfd", "lld"))
@pytest.mark.parametrize("flags", ("", "-Wl,--pic-veneer"))
def test_a_jump_is_not_taken_for_the_stub_that_leads_to_it(lab, linker, flags):
    """Armv4T has no blx, so Thumb code calls Arm code through a stub."""
    source = """
        .syntax unified; .thumb
        .section .text.start,"ax"; .globl _start; .type _start, %function; _start: movs r0, #123; adds r0, #45; bl jump
        .section .text.jump,"ax"; .arm; .type jump, %function; jump: b leaf
        .section .text.leaf,"ax"; .arm; .type leaf, %function; leaf: add r0, #77; bx lr
    """
    cc = "arm-none-eabi-gcc -march=armv4t"
    lab.compile("a.s", source, "-Wa,--noexecstack", cc)
    truth.link(lab, f"-nostdlib -static a.o {flags}", linker, cc).hold(stripped=True)


@pytest.mark.parametrize("kind", ("-static", "-shared", "-pie libvariables.so"))
@pytest.mark.parametrize("relaxation", ("--relax", "--no-relax"))
def test_risc_v_tls_descriptors(lab, kind, relaxation):
    """They stay, or become a load from the GOT or a short or a long offset, with their spare instructions deleted."""
    cc = "clang-22 --target=riscv64-linux-gnu"
    lab.compile("variables.c", "__thread char near = 1, room[5000] = {1}, far;", "-fPIC", cc)
    source = "extern __thread char near, far; long _start(long n) { return near++ * n + far++; }"
    lab.compile("a.c", source, "-fPIC -mtls-dialect=desc", cc)
    lab.link("-nostdlib -shared variables.o", "lld", "libvariables.so", cc)
    link = truth.link(lab, f"-nostdlib a.o {'variables.o' * ('.so' not in kind)} {kind} -Wl,{relaxation}", "lld", cc)
    (code,) = link.hold().rows(".text", "a.o")
    assert ("shrunk_by" in code) == (kind != "-shared" and relaxation == "--relax")


@pytest.mark.parametrize("linker", ("bfd", "lld", "mold"))
@pytest.mark.parametrize("flags", ("-march=rv64gc", "-march=rv32gc -mabi=ilp32d"))
def test_risc_v_sections_shrink(lab, linker, flags):
    source = """
        long first = 1, second = 1;
        __attribute__((noipa, aligned(16))) long leaf(long n) { return n + first++; }
        __attribute__((noipa)) long tail(long n) { return leaf(n + second++); }
        long _start(long n) { return leaf(n) + tail(n) + leaf(n + 1); }
    """
    cc = f"riscv64-linux-gnu-gcc {flags}"
    lab.compile("a.c", source, f"{EACH} -fno-pic", cc)
    link = truth.link(lab, "-nostdlib -static a.o", linker, cc)
    for stripped in (False, True):
        assert link.hold(stripped=stripped).rows(".text._start")[0]["shrunk_by"] >= 12


@pytest.mark.parametrize("target", ("x86_64-linux-gnu", "aarch64-linux-gnu", "riscv64-linux-gnu", "i686-linux-gnu"))
def test_crel(lab, target):
    cc = f"clang-22 --target={target}"
    inputs = generated.build(lab, 1, (cc,), "-fPIE -Wa,--crel,--allow-experimental-crel")
    assert b".crel.text" in lab.read("start.o")
    link = truth.link(lab, f"-nostdlib -pie {' '.join(inputs)} -Wl,--gc-sections", "lld", cc)
    link.hold(floor=97)
    link.hold(stripped=True, floor=90)


@pytest.mark.parametrize("target", ("aarch64_be-linux-gnu", "armebv7a-linux-gnueabi"))
def test_big_endian_arm(lab, target):
    cc = f"clang-22 --target={target}"
    link = truth.link(lab, f"-nostdlib -pie {' '.join(generated.build(lab, 1, (cc,)))} -Wl,--gc-sections", "lld", cc)
    assert link.hold(floor=97).report["output"]["big_endian"]
    link.hold(stripped=True, floor=90)


@pytest.mark.parametrize("target", ("powerpc-linux-gnu", "mipsel-linux-gnu"))
def test_a_machine_without_a_table_works_and_says_so(lab, target):
    cc = f"clang-22 --target={target}"
    link = truth.link(lab, f"-nostdlib -static {' '.join(generated.build(lab, 1, (cc,), '-fno-pic -g0'))}", "lld", cc)
    for stripped, floor in ((False, 85), (True, 10)):
        verdict = link.hold(stripped=stripped, floor=floor)
        assert "relocation" not in {row["evidence"] for row in verdict.report["input_sections"]}
        assert any("relocation" in warning for warning in verdict.report["warnings"])
