	.file "helper.c"
	.text
	.globl helper
	.type helper, @function
helper:	.byte 0xb8
	.long .Ltext
	.size helper, . - helper

	.section .text.shared, "axG", @progbits, shared, comdat
	.weak shared
shared:	.byte 0x90, 0x90
	.size shared, . - shared

	.section .rodata.str1.1, "aMS", @progbits, 1
.Ltext:	.asciz "shared text"
	.asciz "text"
