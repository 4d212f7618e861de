# Reports each include that runs upward, that takes ELF out of its reader, or that is not written from the top of the tree.

BEGIN {
    count = split("cmd ui core/analyze core/place core/target core/read core/model core/base", layers, " ")
}

function depth(path,    i) {
    for (i = 1; i <= count; i++)
        if (index(path, layers[i] "/") == 1)
            return i
    return 0
}

function report(problem) {
    printf "%s:%d: %s\n", FILENAME, FNR, problem
    failed = 1
}

FNR == 1 && !depth(FILENAME) {
    report("this file is in no layer")
}

/^[ \t]*#[ \t]*include[ \t]*"/ {
    split($0, parts, "\"")
    if (!depth(parts[2]) || index(parts[2], ".."))
        report(parts[2] " is not a path from the top of the tree into a layer")
    else if (depth(parts[2]) < depth(FILENAME))
        report(parts[2] " is in a layer above " layers[depth(FILENAME)])
}

/^[ \t]*#[ \t]*include/ && FILENAME !~ /^core\/read\/elf\// {
    if (/<(gelf|libelf)\.h>/)
        report("only core/read/elf may use libelf")
    else if (/[<\/]elf\.h>/ && FILENAME !~ /^core\/target\/.*\.c$/)
        report("only core/read/elf and the .c files of core/target may include <elf.h>")
    else if (/"core\/read\/elf\// && (FILENAME !~ /^core\/read\// || !/(reader|section_types)\.h"/))
        report("only core/read may call the ELF reader, through reader.h and section_types.h")
}

/^[ \t]*#[ \t]*include[ \t]*(<.*elf|"core\/read\/elf\/)/ && FILENAME ~ /^core\/read\/elf\/(reader|section_types)\.h$/ {
    report("this header must not pass ELF on")
}

END {
    exit failed
}
