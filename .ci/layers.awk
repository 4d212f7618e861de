# Reports each include that runs upward, or that is not written from the top of the tree.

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

/^[ \t]*#[ \t]*include[ \t]*<(gelf|libelf)\.h>/ && index(FILENAME, "core/read/") != 1 {
    report("only core/read may use libelf")
}

END {
    exit failed
}
