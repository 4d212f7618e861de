# Bytes are spelled out, so that any x86-64 assembler makes the same sections.
	.file "main.c"
	.text
	.globl _start
	.type _start, @function
_start:	.byte 0xb8
	.long .Lhello
	.byte 0xb8
	.long helper
	.byte 0xc3
	.size _start, . - _start
idle:	.byte 0x90
	.size idle, . - idle

	.section .text.shared, "axG", @progbits, shared, comdat
	.weak shared
shared:	.byte 0x90, 0x90
	.size shared, . - shared

	.section .rodata.str1.1, "aMS", @progbits, 1
.Lhello: .asciz "hello"
	.asciz "shared text"
	.asciz "not UTF-8: \377"

	.section .rodata.cst8, "aM", @progbits, 8
	.quad 0x0102030405060708

	.section .rodata.table, "a"
table: .fill 16, 1, 7
	.size table, . - table

	.section .data.hot., "aw"
	.globl counter
counter: .long 5
	.size counter, . - counter

	.comm scratch, 32, 8
