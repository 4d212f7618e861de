"""Each way in which code names an address, through a real assembler and linker.

Every form is the only reference to a variable of its own. The variables are equal, without symbols and shuffled, so only
a correct reading of the relocated instructions places them.
"""

import re

import pytest
import truth

# `V` is a variable, `T` a thread-local one and `F` a function.
PLACEHOLDER = re.compile(r"\b[VTF]\b")
FORMS = {
    "x86_64-linux-gnu": """
        lea V(%rip), %rax
        movl $7, V+4(%rip)
        mov V@GOTPCREL(%rip), %rax
        mov V@GOTPCREL(%rip), %ecx
        add V@GOTPCREL(%rip), %r9
        test %rax, V@GOTPCREL(%rip)
        pushq V@GOTPCREL(%rip)
        movabs $V@GOTOFF, %rax
        call F
        jne F
        call *F@GOTPCREL(%rip)
        jmp *F@GOTPCREL(%rip)
        mov %fs:T@TPOFF, %rax
        mov T@GOTTPOFF(%rip), %rax
        add T@GOTTPOFF(%rip), %r12
        .byte 0x66; lea T@TLSGD(%rip), %rdi; .byte 0x66, 0x66, 0x48; call __tls_get_addr@PLT
        lea T@TLSLD(%rip), %rdi; call __tls_get_addr@PLT; lea T@DTPOFF(%rax), %rax
        lea T@TLSDESC(%rip), %rax; call *T@TLSCALL(%rax)
        mov $V+3, %eax
        movq $V, %rax
        movabs $V, %rax
    """,
    "i686-linux-gnu": """
        mov V+4, %eax
        lea V@GOTOFF(%ebx), %eax
        mov V@GOT(%ebx), %eax
        add V@GOT(%ebx), %ecx
        push V@GOT(%ebx)
        call F
        call F@PLT
        call *F@GOT(%ebx)
        jmp *F@GOT(%ebx)
        mov %gs:T@NTPOFF, %eax
        mov T@INDNTPOFF, %eax
        mov T@INDNTPOFF, %ecx
        add T@GOTNTPOFF(%ebx), %eax
        lea T@TLSGD(,%ebx,1), %eax; call ___tls_get_addr@PLT
        lea T@TLSLDM(%ebx), %eax; call ___tls_get_addr@PLT; lea T@DTPOFF(%eax), %eax
        lea T@TLSDESC(%ebx), %eax; call *T@TLSCALL(%eax)
    """,
    "aarch64-linux-gnu": """
        adrp x0, V+3; add x0, x0, :lo12:V+3
        adrp x0, V; nop; add x1, x0, :lo12:V
        adrp x0, V+1; ldrb w1, [x0, :lo12:V+1]
        adrp x0, V+2; strh w1, [x0, :lo12:V+2]
        adrp x0, V+4; ldrsw x1, [x0, :lo12:V+4]
        adrp x0, V+8; ldr d1, [x0, :lo12:V+8]
        adrp x0, V; ldr q1, [x0, :lo12:V]
        adr x0, V+1
        ldr x0, V
        adrp x0, :got:V; ldr x0, [x0, :got_lo12:V]
        adrp x0, :got:V; ldr x1, [x0, :got_lo12:V]
        adrp x0, _GLOBAL_OFFSET_TABLE_; ldr x0, [x0, :gotpage_lo15:V]
        ldr x0, :got:V
        movz x0, :abs_g0_nc:V; movk x0, :abs_g1_nc:V; movk x0, :abs_g2_nc:V; movk x0, :abs_g3:V
        bl F
        b F
        b.eq F
        cbz x0, F
        tbz x0, 1, F
        add x0, x0, :tprel_hi12:T; add x0, x0, :tprel_lo12_nc:T
        add x0, x0, :tprel_hi12:T; ldr x0, [x0, :tprel_lo12_nc:T]
        adrp x0, :gottprel:T; ldr x0, [x0, :gottprel_lo12:T]
        adrp x0, :tlsdesc:T; ldr x1, [x0, :tlsdesc_lo12:T]; add x0, x0, :tlsdesc_lo12:T; .tlsdesccall T; blr x1
        .quad V+5
        .long V-.
    """,
    "armv7a-linux-gnueabi": """
        movw r0, :lower16:V+4; movt r0, :upper16:V+4
        movw r0, :lower16:(V-(1f+8)); movt r0, :upper16:(V-(1f+8)); 1: add r0, pc, r0
        bl F
        blx F
        b F
        bne F
        .long V+5
        .long V-.
        .long V(GOT_PREL)
        .long V(GOTOFF)
        .long V(target1)
        .long T(TPOFF)
        .long T(GOTTPOFF)
        .long T(TLSLDO)
    """,
    "thumbv7a-linux-gnueabi": """
        movw r0, :lower16:V+4; movt r0, :upper16:V+4
        movw r0, :lower16:(V-(1f+4)); movt r0, :upper16:(V-(1f+4)); 1: add r0, pc
        bl F
        nop; bl F
        b.w F
        bne.w F
    """,
    "riscv64-linux-gnu": """
        lui a0, %hi(V+4); addi a0, a0, %lo(V+4)
        lui a0, %hi(V); sd a1, %lo(V)(a0)
        lla a0, V+3
        ld a0, V
        sd a0, V, t0
        1: auipc a0, %pcrel_hi(V); add a1, a1, a2; ld a0, %pcrel_lo(1b)(a0)
        1: auipc a0, %got_pcrel_hi(V); ld a0, %pcrel_lo(1b)(a0)
        call F
        tail F
        jal F
        .balign 16; call F
        lui a0, %tprel_hi(T); add a0, a0, tp, %tprel_add(T); ld a0, %tprel_lo(T)(a0)
        la.tls.ie a0, T
        1: auipc a0, %tlsdesc_hi(T); ld a1, %tlsdesc_load_lo(1b)(a0); addi a0, a0, %tlsdesc_add_lo(1b); jalr t0, 0(a1), %tlsdesc_call(1b)
        .quad V+5
    """,
}

DEFINITIONS = {
    "V": '.section .bss.{0},"aw",%nobits; .balign 16; .globl {0}; {0}: .zero 16',
    "T": '.section .tbss.{0},"awT",%nobits; .balign 16; .globl {0}; .type {0}, %tls_object; {0}: .zero 16',
    "F": '.section .text.{0},"ax"; .balign 4; .globl {0}; .type {0}, %function; {0}: nop; .fill 3, 4, 0x11111111',
}

SHUFFLE = {"lld": "--shuffle-sections=*=1", "mold": "--shuffle-sections=1"}
# mold relaxes x86 code in its own way, and lacks some types of the other machines.
LINKS = [(target, "lld") for target in FORMS] + [("x86_64-linux-gnu", "mold"), ("i686-linux-gnu", "mold")]


def program(forms):
    """The source, and the form that leads to each section's symbol."""
    code = ['.section .text.start,"ax"', ".globl _start, __tls_get_addr, ___tls_get_addr", ".type _start, %function", "_start:"]
    data, leads = [], {}
    for number, form in enumerate(forms):
        kind = PLACEHOLDER.search(form)[0]
        name = f"target{number}"
        code.append(PLACEHOLDER.sub(name, form))
        data.append(DEFINITIONS[kind].format(name))
        leads[name] = form
    # Without two others that nothing names, the last variable would be placed for want of a rival.
    spares = [definition.format(f"spare_{kind}{n}") for kind, definition in DEFINITIONS.items() for n in range(2)]
    return "\n".join([*code, ".balign 4", "__tls_get_addr: ___tls_get_addr: nop", *data, *spares, ""]), leads


@pytest.mark.parametrize("target, linker", LINKS)
@pytest.mark.parametrize("relaxation", ("--relax", "--no-relax"))
def test_each_form_leads_to_its_target(lab, target, linker, relaxation):
    source, leads = program([line.strip() for line in FORMS[target].strip().splitlines()])
    cc = f"clang-22 --target={target}"
    lab.compile("a.s", source, "-w", cc)
    link = truth.link(lab, f"-nostdlib -static a.o -Wl,{relaxation},{SHUFFLE[linker]}", linker, cc)
    verdict = link.judge(stripped=True)
    assert not verdict.wrong
    found = {origin[2].rsplit(".", 1)[1] for origin, _ in verdict.right}
    unread = [form for name, form in leads.items() if name not in found]
    assert not unread, "\n".join(unread)
