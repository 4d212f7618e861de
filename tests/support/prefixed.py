"""A program with hot, plain and unlikely sections of each family, named as clang names them, and linker scripts
for it."""

FAMILIES = ("text", "rodata", "data.rel.ro", "data", "bss")
SCRIPT_LINKERS = ("bfd", "lld")


def variant(word, prefix):
    def at(family, name):
        return f'__attribute__((section(".{family}.{prefix}.{name}")))' if prefix else ""

    return f"""
        {at("rodata", f"{word}_table")} const int {word}_table[6] = {{{len(word)}, 11, 12, {ord(word[0])}, 14, 15}};
        {at("data", f"{word}_counter")} long {word}_counter[2] = {{{ord(word[1])}, 77}};
        {at("bss", f"{word}_buffer")} char {word}_buffer[64];
        {at("data.rel.ro", f"{word}_pointers")} const void *const {word}_pointers[2] = {{{word}_table, {word}_buffer}};
        {at("text", f"{word}_step")} long {word}_step(int i)
        {{ return {sum(map(ord, word))} + {word}_table[i] + {word}_counter[i]++ + {word}_buffer[i] + (long){word}_pointers[i]; }}
    """


def build(lab):
    """Compiles warm.o, chilly.o and main.o, and returns their names."""
    flags = "-fPIE -fno-reorder-functions"
    lab.compile("warm.c", variant("warm", "hot"), flags)
    lab.compile("chilly.c", variant("chilly", "unlikely"), flags)
    main = "long warm_step(int), chilly_step(int); int main(int n) { return warm_step(n) + chilly_step(n) + usual_step(n); }"
    lab.compile("main.c", variant("usual", None) + main, flags)
    return ["main.o", "warm.o", "chilly.o"]


def script(*prefixes, families=FAMILIES[1:], relro_anchor=".fini_array", extra=None):
    """An INSERT script that gives these families an output section for each prefix. `extra` adds patterns to an
    output section, by its name."""
    blocks = []
    for family in families:
        rules = ""
        for prefix in prefixes:
            name = f".{family}.{prefix}"
            pools = f" .rodata.str*.{prefix}.* .rodata.cst*.{prefix}.*" if family == "rodata" else ""
            rules += f"{name} : {{ *({name}.*{pools} {(extra or {}).get(name, '')}) }} "
        anchor = {"data.rel.ro": relro_anchor, "text": ".init"}.get(family, f".{family}")
        blocks.append(f"SECTIONS {{ {rules}}} INSERT AFTER {anchor};")
    return "\n".join(blocks)


def link(lab, objects, text, linker="bfd", output="app"):
    """Links with a script. lld protects the variants of .data.rel.ro only under its option."""
    lab.write(f"{output}.ld", text)
    option = "-Wl,-z,keep-data-section-prefix" if linker == "lld" else ""
    lab.link(f"{' '.join(objects)} -pie -Wl,-z,relro -Wl,-T,{output}.ld {option}", linker, output)


def sections(lab, file):
    """The address and size of each section, by readelf."""
    rows = (line.split("]", 1)[1].split() for line in lab.sh(f"readelf -SW {file}").splitlines() if "] ." in line)
    return {row[0]: (int(row[2], 16), int(row[4], 16)) for row in rows}


def errors(report, rule=None):
    return [f for f in report["findings"] if f["severity"] == "error" and rule in (None, f["rule"])]


def symbols(findings):
    return {symbol for finding in findings for cause in finding["causes"] for symbol in cause["symbols"]}
