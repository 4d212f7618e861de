"""Programs of nothing but merge sections, written in assembly."""

START = '.globl _start\n.text\n_start: ret\n.section .note.GNU-stack,"",@progbits\n'


def strings_object(lab, name, texts, section=".rodata.str1.1", flags="aMS", alignment=1):
    body = "".join(f'.balign {alignment}\n.asciz "{text}"\n' for text in texts)
    lab.compile(f"{name}.s", f'.section {section},"{flags}",@progbits,1\n{body}', "-Wa,--noexecstack")


def link(lab, objects, linker, flags="", output="app"):
    """Returns the files to give secmap."""
    lab.compile("start.s", START)
    lab.link(f"-nostdlib -static start.o {' '.join(objects)} {flags}", linker, output)
    return (output, "start.o", *objects)


def rodata(lab, output="app"):
    """The bytes of the section that holds the strings, which mold names in its own way."""
    lab.sh(f"objcopy -O binary -j '.rodata*' {output} rodata.bin")
    return lab.read("rodata.bin")
