/* The rule for .data takes that name alone, so a section with a longer name becomes an output section of its
 * own. The linker does not warn of it. */
ENTRY(start)
SECTIONS {
    . = 0x10000;
    .text : { *(.text .text.*) }
    .rodata : { *(.rodata .rodata.*) }
    . = ALIGN(0x10000);
    .data : { *(.data) }
    .bss : { *(.bss .bss.* COMMON) }
}
