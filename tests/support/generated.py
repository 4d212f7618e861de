"""Seeded programs that are hard to map. They need no C library and are never run.

Every choice is made from few values, so that sections often have equal names, sizes or bytes.
"""

import random
import re

TEXTS = ("error", "an error", "or", "", "out of memory", "memory", "%s: %d\\n", "a message that is long enough to be aligned")
NUMBERS = (0, 1, 7, 7, 1000, 305419896)
STATICS = ("count", "table", "state", "hot", "cache")
HELPERS = ("helper", "step", "unlikely")

PRELUDE = """
#ifdef __cplusplus
#define EXPORT extern "C"
#else
#define EXPORT extern
#endif
#define APART __attribute__((noinline))
EXPORT long sink(const void *);
"""

INLINES = """
template <int N> APART long scaled(long n) { return n * N + sink("or"); }
template <int N> APART long counted(long n) { static long calls = N; return calls += n; }
template <int N> APART long zeroed(long n) { static long calls; return calls += n; }
template <int N> struct Shape { virtual long area(long n) { return n + N / 2; } virtual long edge(long n) { return n; } };
template <int N> APART long shaped(long n) { Shape<N> shape; return sink(&shape) + n; }
struct Guard { ~Guard() { sink(this); } };
template <int N> APART long guarded(long n) { Guard guard; return sink(&n) + N / 2; }
"""

RUNTIME = (
    "__gxx_personality_v0 _Unwind_Resume __cxa_begin_catch __cxa_end_cleanup _ZSt9terminatev __cxa_call_unexpected "
    "__aeabi_unwind_cpp_pr0 __aeabi_unwind_cpp_pr1 __aeabi_read_tp __tls_get_addr ___tls_get_addr __tls_get_offset"
).split()


class Unit:
    """One source file. It exports `functions`, and may call any of `callable`."""

    def __init__(self, generator, name, functions, callable, is_cxx):
        self.random, self.name, self.is_cxx, self.callable = generator, name, is_cxx, callable
        self.lines = [PRELUDE, INLINES if is_cxx else ""]
        self.lines += [f"EXPORT long {function}(long);" for function in callable]
        self.variables, self.helpers = [], []
        for variable in generator.sample(STATICS, generator.randint(0, 4)):
            self.add_variable("static", variable)
        for number in range(generator.randint(0, 2)):
            self.add_variable("", f"{name}_global{number}")
        self.add_shared_variables()
        for helper in generator.sample(HELPERS, generator.randint(0, 3)):
            self.add_function("static", helper)
            self.helpers.append(helper)
        if generator.random() < 0.4:
            self.add_function("EXPORT __attribute__((weak))", "hook")
            self.helpers.append("hook")
        for function in functions:
            self.add_function("EXPORT", function)
        if generator.random() < 0.3:
            priority = generator.choice(("", "", "(200)", "(300)"))
            body = f"long n = 1; sink((void *)({self.term()}));"
            self.lines.append(f"__attribute__((constructor{priority})) static void setup(void) {{ {body} }}")

    def add_variable(self, storage, name):
        choose = self.random.choice
        length, number = choose((1, 1, 2, 4, 9)), choose(NUMBERS)
        pointee = choose([f'"{choose(TEXTS)}"', *self.variables])
        kinds = [
            f"long {name}[{length}] = {{0}}",
            f"char {name}[{length}] = {{0}}",
            f"long {name}[{length}] = {{{number}}}",
            f"const int {name}[{length}] = {{{number}}}",
            f"const void *{name}[{length}] = {{{pointee}}}",
            f"const void *const {name}[{length}] = {{{pointee}}}",
            f"__attribute__((aligned(32))) char {name}[{length}] = {{{number % 100}}}",
            f'__attribute__((section("registry"))) long {name}[{length}] = {{{number}}}',
            f'__attribute__((section(".data.hot.{name}"))) long {name}[{length}] = {{{number}}}',
        ]
        if self.random.random() < 0.12:
            self.lines.append(f"{storage} __thread long {name}[{length}] = {{{choose((0, number))}}};")
            self.lines.append(f"#define USE_{name} sink({name})")
        else:
            self.lines.append(f"{storage} {choose(kinds)};")
            self.variables.append(name)

    def add_shared_variables(self):
        if not self.is_cxx and self.random.random() < 0.5:
            name = self.random.choice(("common_a", "common_b"))
            self.lines.append(f"__attribute__((common)) long {name}[{self.random.choice((1, 1, 3))}];")
            self.variables.append(name)
        if self.random.random() < 0.3:
            self.lines.append(f"__attribute__((weak)) long setting[1] = {{{self.random.choice(NUMBERS)}}};")
            self.variables.append("setting")

    def term(self):
        choose = self.random.choice
        terms = [f"n * {choose(NUMBERS)}", f'sink("{choose(TEXTS)}")', f'sink(L"{choose(TEXTS[:3])}")']
        terms += [f"{choose(self.callable)}(n)"] * 3 if self.callable else []
        terms += [f"{choose(self.helpers)}(n)"] * 2 if self.helpers else []
        terms += [f"sink({choose(self.variables)})"] * 3 if self.variables else []
        terms += [line.split()[1] for line in self.lines if line.startswith("#define USE_")]
        if self.is_cxx:
            terms += [f"{choose(('scaled', 'counted', 'zeroed', 'shaped', 'guarded'))}<{choose((2, 3))}>(n)" for _ in range(3)]
        return choose(terms)

    def add_function(self, storage, name):
        attribute = self.random.choice(("", "", "", "", "__attribute__((hot))", "__attribute__((cold))"))
        shape = self.random.random()
        if shape < 0.2:
            body = "return n + 1;"
        elif shape < 0.3:
            body = "switch (n) { " + " ".join(f"case {n}: return {n} + {self.term()};" for n in range(6)) + " } return 0;"
        else:
            guard = "Guard guard; " if self.is_cxx and shape < 0.45 else ""
            body = f"{guard}return {' + '.join(self.term() for _ in range(self.random.randint(1, 4)))};"
        self.lines.append(f"{storage} APART {attribute} long {name}(long n) {{ {body} }}")


def start_source(generator, functions):
    calls = " + ".join(f"{function}(n)" for function in generator.sample(functions, 4))
    lines = [PRELUDE, *(f"long {function}(long);" for function in functions)]
    for n, name in enumerate(RUNTIME):
        lines.append(f'void stub{n}(void) __asm__("{name}"); void stub{n}(void) {{ sink((void *){n + 50}); }}')
    lines.append('APART long sink(const void *p) { __asm__ volatile("" : "+r"(p) : : "memory"); return (long)p; }')
    if generator.random() < 0.5:
        lines.append("long hook(long n) { return n + 1; }")
    lines.append(f"long _start(long n) {{ return {calls}; }}")
    return "\n".join(lines)


def build(lab, seed, compilers=("gcc", "clang-22"), flags="-fPIE", macho=False):
    """Compiles a program, and returns its objects and archives in link order."""
    generator = random.Random(seed)
    names = [f"u{number}" for number in range(generator.randint(5, 8))]
    exports = {name: [f"{name}_f{number}" for number in range(generator.randint(1, 4))] for name in names}
    plain, archived = names[: len(names) // 2], names[len(names) // 2 :]
    debug = generator.choice(("", "", "-g"))
    for at, name in enumerate(names):
        cc = generator.choice(compilers)
        # The cross gcc packages have no C++, and nothing calls the last member.
        is_cxx = generator.random() < 0.5 and "-gcc" not in cc
        callable = [function for other in names[at + 1 : -1] for function in exports[other]]
        unit = Unit(generator, name, exports[name], generator.sample(callable, min(3, len(callable))), is_cxx)
        split = generator.choice(("", "-ffunction-sections", *["-ffunction-sections -fdata-sections"] * 3))
        if "clang" in cc and generator.random() < 0.15:
            split += " -fno-unique-section-names"
        options = f"{debug} {flags} {split} {generator.choice(('-O1', '-O2', '-O2', '-Os'))} -w {'-fno-rtti' * is_cxx}"
        # Sources of one name give equal STT_FILE symbols.
        source = f"{name}/{generator.choice((name, name, 'util'))}.{'cc' if is_cxx else 'c'}"
        text = "\n".join(unit.lines) + "\n"
        lab.compile(source, re.sub(r'section\("\W?(\w+)[^"]*', r'section("__DATA,\1', text) if macho else text, options, cc)
        (lab.folder / source).with_suffix(".o").rename(lab.folder / f"{name}.o")
    functions = [function for name in names[:-1] for function in exports[name]]
    lab.compile("start.c", start_source(generator, functions), f"{flags} -w -ffunction-sections", compilers[0])
    generator.shuffle(archived)
    lab.sh(f"{'llvm-ar-22 --format=darwin' if macho else 'ar'} rcD libu.a {' '.join(f'{name}.o' for name in archived)}")
    objects = ["start.o", *(f"{name}.o" for name in plain)]
    generator.shuffle(objects)
    return [*objects, "libu.a"]
