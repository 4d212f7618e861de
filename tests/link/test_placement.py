"""What linkers do to whole sections, each case held against the linker's own map, with symbols and stripped."""

import re

import elf
import prefixed
import pytest
import truth
from lab import LINKERS, need
from sample import EACH, address_of, addresses, link_sample

ICF_LINKERS = ("gold", "lld", "mold")
COLLECTED = "discarded unreferenced"
APART = "__attribute__((noipa))"


def compile_all(lab, sources, flags=EACH, cc="gcc"):
    for name, source in sources.items():
        lab.compile(name, source + "\n", flags, cc)
    return [f"{name.rsplit('.', 1)[0]}.o" for name in sources]


def both(link, **options):
    """The verdicts on the output and on its stripped copy."""
    return link.hold(**options), link.hold(stripped=True, **options)


def test_the_judge_objects_to_wrong_claims(lab, linker):
    link_sample(lab, linker, link_flags="spare.o -Wl,--gc-sections")
    link = truth.Truth(lab, "app")
    verdict = link.judge()
    (kept,), (dead,) = verdict.rows(".text.scale"), verdict.rows(".text.spare")
    lies = [(kept, {"offset": kept["offset"] + 1}), (kept, {"fate": "discarded"}), (kept, {"fate": "folded"})]
    lies += [(dead, {key: kept[key] for key in ("fate", "output", "offset")}), (verdict.report["inputs"][0], {"used": False})]
    for row, lie in lies:
        honest = dict(row)
        row.update(lie)
        assert set(truth.Verdict(link, "app", link.inputs(), verdict.report).wrong) > set(verdict.wrong), lie
        row.update(honest)


def test_each_kind_of_evidence_is_named(lab, linker):
    """Nothing but its neighbours tells of .data.between, since another section has the same bytes."""
    source = """
        .text; .globl _start; _start: lea .Lreferred(%rip), %rax; lea .Lother(%rip), %rax; ret
        .section .data.named,"aw"; .globl named; named: .quad 1
        .section .data.between,"aw"; .quad 5
        .section .data.referred,"aw"; .Lreferred: .quad 2
        .section .data.alike,"aw"; .quad 5
        .section .data.other,"aw"; .Lother: .quad 2
        .section .rodata.unique,"a"; .ascii "No symbol names these bytes and nothing refers to them, but no others are like them."
    """
    compile_all(lab, {"a.s": source}, "-Wa,--noexecstack")
    verdict = truth.link(lab, "-nostdlib -static a.o", linker).hold()
    expected = {".data.named": "symbol", ".data.referred": "relocation", ".rodata.unique": "content", ".data.between": "order"}
    assert {name: verdict.rows(name)[0]["evidence"] for name in expected} == expected


INLINE = "inline __attribute__((noinline)) int shared(int n) { static int calls = 5; return n * 77 + calls++; }\n"


@pytest.mark.parametrize("second_flags", ("", "-O0"))
def test_which_comdat_copy_survived(lab, linker, second_flags):
    """The copies are equal, or differ. The objects are named in one order whichever the link had."""
    lab.compile("a.cc", INLINE + "int a(int n) { return shared(n) + 1111; }", EACH)
    lab.compile("b.cc", INLINE + "int b(int n) { return shared(n) * 2222; }", f"{EACH} {second_flags}")
    lab.compile("main.cc", "int a(int), b(int); int main(int n, char **) { return a(n) + b(n); }", EACH)
    for winner, loser in (("a.o", "b.o"), ("b.o", "a.o")):
        link = truth.link(lab, f"main.o {winner} {loser}", linker)
        for verdict in both(link, inputs=["a.o", "b.o", "main.o"]):
            for name in (".text._Z6sharedi", ".data._ZZ6sharediE5calls"):
                assert verdict.fates(name) == {winner: "placed", loser: "discarded comdat"}


@pytest.mark.parametrize("weak_value", (41, 42))
@pytest.mark.parametrize("flags", ("", "-Wl,--gc-sections"))
def test_weak_against_strong(lab, linker, weak_value, flags):
    """The loser stays in the output, nameless, unless it is collected. At 42 it has the winner's bytes."""
    definitions = "{0} int limit = {1}; {0} int hook(int n) {{ return n * 1001 + {1}; }}"
    sources = {
        "weak.c": definitions.format("__attribute__((weak))", weak_value) + "int first(int n) { return hook(n) ^ 98765; }",
        "strong.c": definitions.format("", 42) + "int last(int n) { return n ^ 56789; }",
        "main.c": "extern int limit; int first(int), last(int); int main(int n) { return first(n) + last(limit); }",
    }
    link = truth.link(lab, f"{' '.join(compile_all(lab, sources))} {flags}", linker)
    for verdict in both(link):
        for name in (".text.hook", ".data.limit"):
            assert verdict.fates(name) == {"strong.o": "placed", "weak.o": COLLECTED if flags else "placed"}


@pytest.mark.parametrize("cc", ("g++", "clang++-22"))
def test_equal_exception_tables(lab, linker, cc):
    """The tables are shuffled where the linker can, so that only .eh_frame leads to each."""
    source = "struct Guard { ~Guard(); }; void work(int);\n"
    source += "".join(f"void step{n}() {{ Guard guard; work({n + 1000}); }}\n" for n in range(5))
    source += f"int main() {{ {''.join(f'step{n}();' for n in range(5))} }}"
    other = "struct Guard { ~Guard(); }; volatile int last; Guard::~Guard() { last = 31337; }"
    other += "void work(int n) { if (last) throw n; }"
    compile_all(lab, {"a.cc": source, "b.cc": other}, f"{EACH} -fno-inline", cc)
    shuffle = "-Wl,--shuffle-sections=.gcc_except_table*=3" * (linker == "lld")
    for verdict in both(truth.link(lab, f"a.o b.o -Wl,--gc-sections {shuffle}", linker, "g++")):
        assert [verdict.fates(f".gcc_except_table._Z5step{n}v") for n in range(5)] == [{"a.o": "placed"}] * 5


@pytest.mark.parametrize("kind", ("-pie", "-no-pie"))
def test_constructors_by_priority_and_reversed(lab, linker, kind):
    def source(name, number, section, count):
        functions = "".join(f"static void f{n}(void) {{ total += {number + n}; }}" for n in range(count))
        table = f"static void (*table[])(void) = {{{', '.join(f'f{n}' for n in range(count))}}};"
        attributes = f'__attribute__((used, aligned(8), section("{section}")))'
        return name, f"extern volatile int total; {functions} {attributes} {table}"

    tables = ((".init_array", 1), (".init_array.00300", 1), (".ctors", 3), (".init_array.00200", 1), (".ctors", 2), (".dtors", 2))
    sources = dict(source(f"t{n}.c", 100000 * (n + 1), *table) for n, table in enumerate(tables))
    objects = compile_all(lab, {**sources, "main.c": "volatile int total; int main(void) { return total; }"})
    for verdict in both(truth.link(lab, f"{kind} {' '.join(objects)}", linker)):
        assert verdict.fates(".ctors") == {"t2.o": "placed", "t4.o": "placed"}


@pytest.mark.parametrize(
    "flags, kind",
    (
        ("-fPIE", "-pie"),
        ("-fPIC", "-pie"),
        ("-fPIC", "-shared"),
        ("-fPIC -mtls-dialect=gnu2", "-pie"),
        ("-fPIC -ftls-model=initial-exec", "-no-pie"),
    ),
)
def test_thread_local_variables(lab, linker, flags, kind):
    def source(name, number):
        variables = f"static __thread long zero, one = 1; __thread long {name}_zero, {name}_one = 1;"
        return f"{variables} long {name}(long n) {{ return (zero += n) * {number} + one++ + {name}_zero++ + {name}_one++; }}"

    main = "extern __thread long a_one; long a(long), b(long); int main(int n) { return a(n) + b(a_one); }"
    objects = compile_all(lab, {"a.c": source("a", 12345), "b.c": source("b", 54321), "main.c": main}, f"{EACH} {flags}")
    for verdict in both(truth.link(lab, f"{kind} {' '.join(objects)}", linker)):
        assert verdict.fates(".tbss.zero") == verdict.fates(".tdata.one") == {"a.o": "placed", "b.o": "placed"}


def test_common_symbols(lab, linker):
    """The larger of two commons counts, or with mold the first. A definition beats both."""
    sources = {
        "a.c": "int grows[2], beaten[3], mine[5]; int a(int n) { return grows[n] + beaten[n] * 4321 + mine[n]; }",
        "b.c": "int grows[8], beaten[3] = {1}; int a(int); int main(int n) { return a(n) + grows[n] * 1234 + beaten[n]; }",
    }
    link = truth.link(lab, " ".join(compile_all(lab, sources, "-fcommon")), linker)
    symbols = addresses(lab)
    for verdict in both(link):
        placed = [row for row in verdict.rows("COMMON") if row["fate"] == "placed"]
        found = {(row["file"], row["size"]): address_of(verdict.report, row) for row in placed}
        winner = ("a.o", 8) if linker == "mold" else ("b.o", 32)
        assert found == {("a.o", 20): symbols["mine"], winner: symbols["grows"]}


@pytest.mark.parametrize(
    "cc, flags",
    (("gcc", "-g3"), ("gcc", "-gdwarf-4 -fdebug-types-section"), ("clang-22", "-g"), ("gcc", "-g -gz")),
)
def test_debug_sections(lab, linker, cc, flags):
    """a.o and b.o have the same abbreviations, and each has a function that is collected."""
    point = "struct point { int x, y; };"
    template = "int {0}(struct point *p) {{ return p->x * 9; }} int {0}_dead(int n) {{ return -n; }}"
    sources = {f"{name}.c": point + template.format(name) for name in "ab"}
    sources["main.c"] = f"{point} int a(struct point *), b(struct point *);"
    sources["main.c"] += "int main(int n) { struct point p = {n}; return a(&p) + b(&p); }"
    objects = compile_all(lab, sources, f"{EACH} {flags}", cc)
    link = truth.link(lab, f"{' '.join(objects)} -Wl,--gc-sections", linker)
    if "-gz" in flags:
        lab.sh("objcopy --compress-debug-sections=zstd app")
    assert link.hold().fates(".debug_abbrev") == dict.fromkeys(objects, "placed")
    assert link.hold(stripped=True).fates(".debug_info") == dict.fromkeys(objects, "discarded stripped")


def test_a_collected_section_is_not_taken_for_its_live_double(lab, linker):
    """Folding cannot explain the single copy, since each function has its own variable."""

    def source(name):
        return f"""
            static int table[4] = {{1, 2, 3, 4}};
            static {APART} int step(int n) {{ return table[n]++; }}
            int {name}(int n) {{ return step(n) * 3; }}
            int {name}_live(int n) {{ return n * {7000 + ord(name)}; }}
        """

    main = "int b(int), a_live(int), b_live(int), c_live(int);"
    main += "int main(int n) { return a_live(b_live(c_live(b(n)))) + 24680; }"
    sources = {"a/util.c": source("a"), "b/util.c": source("b"), "c/util.c": source("c"), "main.c": main}
    link = truth.link(lab, f"{' '.join(compile_all(lab, sources))} -Wl,--gc-sections", linker)
    for verdict in both(link):
        for name in (".text.step", ".data.table"):
            assert verdict.fates(name) == {"a/util.o": COLLECTED, "b/util.o": "placed", "c/util.o": COLLECTED}


def test_a_collected_string_section_is_not_merged(lab, linker):
    sources = {
        "a.c": 'const char *dead(void) { return "same text"; } int a(int n) { return n * 777; }',
        "main.c": 'int a(int), puts(const char *); int main(int n) { return a(n) + puts("same text"); }',
    }
    link = truth.link(lab, f"{' '.join(compile_all(lab, sources))} -Wl,--gc-sections", linker)
    for verdict in both(link):
        assert verdict.fates(".rodata.dead.str1.1") == {"a.o": COLLECTED}


@pytest.mark.parametrize("linker", ICF_LINKERS)
@pytest.mark.parametrize("flags", ("", ",--gc-sections"))
@pytest.mark.parametrize("prefix", ("", "unlikely."))
def test_folded_functions_name_their_twin(lab, linker, flags, prefix):
    """The callers become equal once the leaves are folded. gold lays .text.unlikely out first."""

    def source(name, prefix, number):
        leaf = f'static {APART} __attribute__((section(".text.{prefix}leaf"))) int leaf(int n) {{ return n * 4242; }}'
        caller = f"{APART} int {name}(int n) {{ return leaf(n) + 3; }}"
        return f"{leaf} {caller} int {name}_own(int n) {{ return {name}(n) ^ {number}; }}"

    main = "int a_own(int), b_own(int); int main(int n) { return a_own(n) * b_own(n); }"
    objects = compile_all(lab, {"a.c": source("a", "", 11111), "b.c": source("b", prefix, 22222), "main.c": main})
    link = truth.link(lab, f"{' '.join(objects)} -Wl,--icf=all{flags}", linker)
    folded = {origin for origin in link.folded if origin[0].endswith(("/a.o", "/b.o")) and link.copied(origin)}
    assert len(folded) == 2
    for verdict in both(link, inputs=objects):
        assert {link.origin_of(row) for row in verdict.report["input_sections"] if row["fate"] == "folded"} == folded


@pytest.mark.parametrize("linker", ICF_LINKERS)
def test_twins_of_unequal_alignment(lab, linker):
    """gold keeps the more aligned twin, though it comes second."""
    template = "__attribute__((aligned({1}))) int {0}(int n) {{ return n * 4242; }} int {0}_own(int n) {{ return n ^ {2}; }}"
    sources = {"a.c": template.format("a", 2, 11111), "b.c": template.format("b", 64, 22222)}
    sources["main.c"] = "int a(int), b(int); int main(int n) { return a(n) * b(n); }"
    both(truth.link(lab, f"{' '.join(compile_all(lab, sources, f'{EACH} -Os'))} -Wl,--icf=all", linker), floor=80)


def function(name, body, alignment, binding="globl", prefix=""):
    return (
        f'.section .text.{prefix}{name},"ax"\n.p2align {alignment}\n.{binding} {name}\n.type {name},@function\n'
        f"{name}: .cfi_startproc\n{body}\nret\n.cfi_endproc\n.size {name},.-{name}\n"
    )


def test_the_losing_weak_definition_does_not_survive_its_twin(lab):
    first = function("main", "call twin; call user; call other", 4) + function("hook", "mov $7,%eax", 0, "weak")
    first += function("other", "call twin", 4)
    second = function("hook", "mov $7,%eax", 4, "weak") + function("twin", "mov $7,%eax", 4) + function("user", "call hook", 0)
    objects = compile_all(lab, {"a.s": first, "b.s": second}, "-Wa,--noexecstack")
    both(truth.link(lab, f"{' '.join(objects)} -Wl,--icf=all,--gc-sections", "gold"), floor=50)


def test_a_script_does_not_make_the_less_aligned_twin_survive(lab):
    first = function("_start", "call loose; call strict; call cold", 4) + function("loose", "", 0, "local", "hot.")
    second = function("strict", "", 4) + function("dead", "nop", 0)
    sources = {"a.s": first + function("gone", "int3", 0), "b.s": second, "c.s": function("cold", "call strict; mov $8,%eax", 4, prefix="unlikely.")}
    objects = compile_all(lab, sources, "-Wa,--noexecstack")
    lab.write("s.ld", "SECTIONS { . = 0x400000; .text : { *(.text.unlikely.*) *(.text.hot.*) *(SORT(.text.*)) } }")
    both(truth.link(lab, f"{' '.join(objects)} -nostdlib -static -Wl,--icf=all,--gc-sections,-T,s.ld", "gold"), floor=30)


def test_a_member_that_only_an_option_asked_for(lab, linker):
    sources = {"asked.c": "int main(void); int asked(void) { return main(); }", "main.c": "int main(void) { return 24680; }"}
    compile_all(lab, sources)
    lab.sh("ar rc lib.a asked.o")
    both(truth.link(lab, "main.o lib.a -Wl,-u,asked", linker), floor=80)


@pytest.mark.parametrize("linker, flags", [*((name, "-Wl,--gc-sections") for name in LINKERS), ("gold", "")])
def test_a_static_cxx_program(lab, linker, flags):
    """Under gold and lld with garbage collection, some small exception tables stay unknown."""
    source = """
        #include <iosfwd>
        namespace std { extern ostream cerr; void __throw_runtime_error(const char *); }
        int main(int n, char **words)
        try { std::__throw_runtime_error(words[n]); } catch (...) { return *(char *)&std::cerr; }
    """
    compile_all(lab, {"main.cc": source})
    link = truth.link(lab, f"-static main.o -Wl,-u,_ZNSt8ios_base4InitC1Ev {flags}", linker, "g++")
    link.hold(floor=98.5)
    link.hold(stripped=True, floor=97)


def test_short_functions_that_nothing_refers_to(lab, linker):
    """No one of them has bytes enough to be known by, and none has an unwind entry."""
    sources = {f"f{n}.s": f'.globl f{n}\nf{n}: mov ${n + 1}, %eax; ret\n.section .note.GNU-stack,""' for n in range(12)}
    objects = compile_all(lab, {**sources, "main.c": "int main(void) { return 13579; }"})
    both(truth.link(lab, " ".join(objects), linker))


def test_a_directory_with_an_object_both_loose_and_archived(lab):
    sources = {"build/part.c": "int part(int n) { return n * 24680; }", "build/main.c": "int part(int); int main(int n) { return part(n); }"}
    compile_all(lab, sources)
    lab.sh("ar rc build/libpart.a build/part.o")
    lab.link("build/main.o build/libpart.a")
    report = lab.json("map", "app", "build")
    (row,) = (row for row in report["input_sections"] if row["name"] == ".text.part")
    assert (row["fate"], address_of(report, row)) == ("placed", addresses(lab)["part"])
    assert [row["used"] for row in report["inputs"] if row["file"] == "build/part.o"] == [None]
    assert any("build/part.o" in warning and "libpart.a(part.o)" in warning for warning in report["warnings"])


@pytest.mark.parametrize("linker", ("bfd", "lld"))
def test_rust(lab, linker):
    need("rustc")
    lab.write("lib.rs", '#[no_mangle] pub extern "C" fn show(n: i32) { println!("{:?}", (0..n).collect::<Vec<_>>()); }\n')
    lab.sh("rustc -O --crate-type=staticlib lib.rs -o libshow.a")
    compile_all(lab, {"main.c": "void show(int); int main(int n) { show(n); }"})
    link = truth.link(lab, "main.o libshow.a -Wl,--gc-sections,--strip-debug", linker)
    link.hold(floor=99)
    link.hold(stripped=True, floor=97)


def look_alikes(lab):
    """Six objects whose statics differ in nothing, beside a function of their own."""
    template = """
        static long count, seed = 7;
        static {0} long step(void) {{ return seed += count++; }}
        long f{1}(long n) {{ return step() * {2} + n; }}
        __attribute__((used)) static long idle = 7;
    """
    sources = {f"m{n}.c": template.format(APART, n, 1001 + 2 * n) for n in range(6)}
    sources["main.c"] = "".join(f"long f{n}(long);" for n in range(6)) + "int main(int n) { return f0(f1(f2(f3(f4(f5(n)))))); }"
    return compile_all(lab, sources)


REARRANGED = {
    "by file": (
        "SECTIONS { .moved : { m4.o(.data.*) m1.o(.data.*) m3.o(.data.idle) m0.o(.data.idle) } } INSERT AFTER .data;",
        "-T,order",
    ),
    "by name": ("SECTIONS { .moved : { *(SORT_BY_NAME(.data.*)) } } INSERT AFTER .data;", "-T,order"),
    "discard": ("SECTIONS { /DISCARD/ : { m2.o(.data.idle) } } INSERT AFTER .data;", "-T,order"),
    "symbols": ("f5\nf2\nstep\nf4\nidle\n", "--symbol-ordering-file=order"),
    "sections": (".text.f5\n.text.step\n.text.f2\n.data.idle\n", "--section-ordering-file=order"),
    "sorted": ("", "--sort-section=name"),
    "shuffled": ("", "--shuffle-sections=*=11"),
    "reversed": ("", "--reverse-sections"),
}
REARRANGERS = {
    "bfd": ("by file", "by name", "discard", "sorted"),
    "gold": ("sections", "sorted"),
    "lld": ("by file", "by name", "discard", "symbols", "shuffled"),
    "mold": ("reversed",),
}


@pytest.mark.parametrize("linker, way", [(linker, way) for linker, ways in REARRANGERS.items() for way in ways])
def test_a_rearranged_layout_gives_no_wrong_claim(lab, linker, way):
    objects = look_alikes(lab)
    content, option = REARRANGED[way]
    lab.write("order", content)
    link = truth.link(lab, f"{' '.join(objects)} -Wl,{option}", linker)
    for verdict in (link.hold(objects), link.hold(objects, stripped=True, floor=80)):
        for name in (".text.step", ".data.seed", ".bss.count"):
            assert set(verdict.fates(name).values()) == {"placed"}


@pytest.mark.parametrize("linker", prefixed.SCRIPT_LINKERS)
def test_twins_that_a_script_sends_to_different_outputs(lab, linker):
    """The three functions have equal bytes but for their relocations."""
    objects = ["main.o", "warm.o", "chilly.o"]
    for name, word, prefix in zip(objects, ("usual", "warm", "chilly"), (None, "hot", "unlikely")):
        source = re.sub(r"return \d+ \+", "return", prefixed.variant(word, prefix))
        main = "long warm_step(int), chilly_step(int); int main(int n) { return warm_step(n) + chilly_step(n) + usual_step(n); }"
        lab.compile(name.replace(".o", ".c"), source + main * (not prefix), "-fPIE -fno-reorder-functions")
    prefixed.link(lab, objects, prefixed.script("hot"), linker)
    link = truth.Truth(lab, "app")
    both(link, inputs=objects)
    both(link)


@pytest.mark.parametrize(
    "linker, option",
    (("bfd", "-z,pack-relative-relocs"), ("lld", "--pack-dyn-relocs=relr"), ("mold", "--pack-dyn-relocs=relr")),
)
def test_relr_leads_through_a_stripped_output(lab, linker, option):
    """Only pointers reach the equal cells, and every other one is collected."""
    cells = "".join(f"long cell{n}[2] = {{1, 2}};" for n in range(12))
    table = f"long *const table[] = {{{', '.join(f'cell{n}' for n in (10, 2, 6, 0, 8, 4))}}};"
    main = "extern long *const table[]; int main(int n) { return *table[n] * 13579; }"
    compile_all(lab, {"a.c": cells + table, "main.c": main})
    link = truth.link(lab, f"a.o main.o -pie -Wl,--gc-sections,{option}", linker)
    assert ".relr.dyn" in {section.name for section in elf.sections(lab.read("app"))}
    verdict = link.hold(stripped=True)
    assert [verdict.fates(f".data.cell{n}")["a.o"] for n in range(12)] == ["placed", COLLECTED] * 6


@pytest.mark.parametrize("stripped", (False, True))
def test_an_object_rebuilt_since_the_link(lab, linker, stripped):
    """One constant differs. The variable was in the link, so it is neither placed nor discarded."""
    link_sample(lab, linker)
    link = truth.Truth(lab, "app")
    lab.compile("scale.c", lab.read("scale.c").decode().replace("1234567", "1234568"), EACH)
    verdict = link.hold(stripped=stripped, floor=80)
    assert verdict.fates(".data.hot.factor") == {"scale.o": "unknown mismatch"}
    assert verdict.fates(".text.shift") == {"shift.o": "placed"}
    if not stripped:
        assert [row["file"] for row in verdict.report["inputs"] if row["rebuilt"]] == ["scale.o"]
        assert any("scale.o" in warning for warning in verdict.report["warnings"])


@pytest.mark.parametrize(
    "cc, mode, linker, keep",
    (
        ("clang-22", "-flto", "lld", "-Wl,--save-temps"),
        ("clang-22", "-flto=thin", "lld", "-Wl,--save-temps"),
        ("gcc", "-flto -flto-partition=one", "bfd", "-save-temps"),
        ("gcc", "-flto -flto-partition=1to1", "gold", "-save-temps"),
    ),
)
def test_kept_lto_temporaries_are_like_any_input(lab, cc, mode, linker, keep):
    template = "static volatile long seed = 7; __attribute__((noinline)) long f{0}(long n) {{ return seed++ * {1} + n; }}"
    sources = {f"m{n}.c": template.format(n, 1001 + 2 * n) for n in range(3)}
    sources["main.c"] = "long f0(long), f1(long), f2(long); int main(int n, char **words) { return f0(f1(f2(n))); }"
    objects = compile_all(lab, sources, f"{EACH} {mode}", cc)
    link = truth.link(lab, f"-O2 {EACH} {mode} {' '.join(objects)} {keep}", linker, cc)
    temporaries = sorted({row.file for row in link.map.rows if "lto" in row.file or "ltrans" in row.file})
    for verdict in both(link, inputs=temporaries):
        assert len(verdict.right) >= 7
