"""Links real programs in the suggested order, and holds the predicted pages against a new recording."""

import argparse
import bisect
import collections
import dataclasses
import itertools
import json
import pathlib
import re
import shutil

from measure import Unavailable, print_table, run

LLD = shutil.which("ld.lld-22")
LLVM_CONFIG = shutil.which("llvm-config-22")
LIBPYTHON = next(pathlib.Path("/usr/lib").glob("python3*/config-3*/libpython3*[0-9].a"), None)
PERCENTS = (50, 90, 99)

PYTHON_MAIN = "int Py_BytesMain(int, char **);\nint main(int c, char **v) { return Py_BytesMain(c, v); }\n"
PYTHON_WORK = """
import argparse, ast, difflib, inspect, pickle, re, textwrap
source = inspect.getsource(argparse)
for _ in range(6):
    tree = pickle.loads(pickle.dumps(ast.parse(source)))
    compile(tree, "argparse", "exec")
    list(difflib.unified_diff(source.splitlines(), ast.unparse(tree).splitlines()))
    textwrap.fill(" ".join(sorted(re.findall(r"[a-z]+", source))))
"""
LLVM_MAIN = """
void *LLVMContextCreate(void), *LLVMCreatePassBuilderOptions(void), *LLVMRunPasses(void *, const char *, void *, void *);
int LLVMCreateMemoryBufferWithContentsOfFile(const char *, void **, char **);
int LLVMParseIRInContext(void *, void *, void **, char **);
int main(void)
{
    for (int round = 0; round < 32; round++) {
        void *buffer, *module;
        char *message;
        if (LLVMCreateMemoryBufferWithContentsOfFile("work.ll", &buffer, &message) ||
            LLVMParseIRInContext(LLVMContextCreate(), buffer, &module, &message) ||
            LLVMRunPasses(module, "default<O2>", 0, LLVMCreatePassBuilderOptions()))
            return 1;
    }
}
"""
LLVM_WORK = """
#include <map>
#include <sstream>
std::string tally(std::istream &in) {
    std::map<std::string, int> counts;
    for (std::string word; in >> word;) counts[word]++;
    std::ostringstream out;
    for (auto &row : counts) out << row.first + "=" + std::to_string(row.second);
    return out.str();
}
"""


@dataclasses.dataclass(frozen=True)
class Program:
    name: str
    folder: pathlib.Path
    libraries: list[str]
    arguments: list[str]
    linkers: tuple[str, ...]

    def link(self, linker: str, output: str, *flags: str) -> None:
        driver = ["g++", "-B.", f"-fuse-ld={linker}", "-fno-use-linker-plugin", "-no-pie", f"-Wl,--dependency-file={output}.d"]
        run([*driver, "main.o", *self.libraries, *flags, "-o", output], self.folder)

    def record(self, output: str) -> list[int]:
        """The address of each sample in the program, by perf's own listing."""
        options = ["-q", "-e", "cpu-clock:u", "-F", "20000", "-m", "2048", "-o", f"{output}.data"]
        run(["perf", "record", *options, f"./{output}", *self.arguments], self.folder)
        rows = map(str.split, run(["perf", "script", "-i", f"{output}.data", "-F", "ip,dso"], self.folder).splitlines())
        return [int(row[0], 16) for row in rows if row[-1].endswith(f"/{output})")]

    def functions(self, output: str) -> dict[tuple[str, str], int]:
        """Addresses by name and size."""
        rows = map(str.split, run(["nm", "-nS", output], self.folder).splitlines())
        return {(row[3], row[1]): int(row[0], 16) for row in rows if len(row) == 4 and row[2] in "tTwW"}

    def carry(self, samples: list[int], old: str, new: str) -> list[int]:
        """The same places in the functions of another link."""
        before, after = sorted((at, key) for key, at in self.functions(old).items()), self.functions(new)
        holders = (before[bisect.bisect(before, (sample + 1,)) - 1] for sample in samples)
        return [sample - at + after[key] for sample, (at, key) in zip(samples, holders) if 0 <= sample - at < int(key[1], 16)]


def pages(samples: list[int]) -> list[str]:
    counts = collections.Counter(sample >> 12 for sample in samples)
    sums = list(itertools.accumulate(sorted(counts.values(), reverse=True)))
    return [str(1 + sum(100 * held < percent * sums[-1] for held in sums)) for percent in PERCENTS]


def prepare(folder: pathlib.Path, main: str) -> pathlib.Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / "ld.lld").symlink_to(LLD)
    (folder / "main.c").write_text(main)
    run(["gcc", "-O2", "-c", "main.c"], folder)
    return folder


def python(work: pathlib.Path) -> Program:
    libraries = [str(LIBPYTHON), "-lm", "-lz", "-lexpat", "-rdynamic"]
    return Program("CPython", prepare(work / "python", PYTHON_MAIN), libraries, ["-c", PYTHON_WORK], ("lld", "bfd"))


def llvm(work: pathlib.Path) -> Program:
    folder = prepare(work / "optimiser", LLVM_MAIN)
    (folder / "work.cc").write_text(LLVM_WORK)
    run(["clang-22", "-O2", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "work.cc"], folder)
    archives = run([LLVM_CONFIG, "--link-static", "--libfiles", "passes", "irreader"], folder).split()
    libraries = [*archives, "-lz", "-lzstd", "-Wl,--gc-sections"]
    return Program("LLVM", folder, libraries, [], ("lld", "gold"))


def order_by_count(program: Program) -> str:
    """What a user can do without secmap: perf's symbols, busiest first."""
    report = ["perf", "report", "-i", "lld.data", "--stdio", "-q", "--no-demangle", "--dsos=lld", "--sort=symbol"]
    names = re.findall(r"\[\.\] (\S+)", run(report, program.folder))
    (program.folder / "counted.order").write_text("".join(f"{name}\n" for name in names))
    return "-Wl,--symbol-ordering-file=counted.order,--no-warn-symbol-ordering"


def rows_for(secmap: str, program: Program, linker: str) -> list[list[str]]:
    program.link(linker, linker)
    samples = program.record(linker)
    rows = [[f"{program.name}, {linker}'s own order", *pages(samples)]]
    if linker == "lld":
        program.link(linker, "counted", order_by_count(program))
        rows.append(["- by `perf report`'s counts, a new recording", *pages(program.record("counted"))])
    command = [secmap, "suggest", "order", "--json", f"--profile={linker}.data", linker, f"--deps={linker}.d"]
    suggestion = json.loads(run(command, program.folder))["suggestion"]
    (program.folder / "suggested.order").write_text("".join(f"{line}\n" for line in suggestion["lines"]))
    program.link(linker, "ordered", f"-Wl,{suggestion['option']}suggested.order")
    predicted = {row["percent"]: str(row["after"]) for row in suggestion["pages"] if row["domain"] == "text"}
    return [
        *rows,
        ["- suggested, as predicted", *map(predicted.get, PERCENTS)],
        ["- suggested, the same samples", *pages(program.carry(samples, linker, "ordered"))],
        ["- suggested, a new recording", *pages(program.record("ordered"))],
    ]


def ordering_part(options: argparse.Namespace) -> None:
    if not (LLD and LIBPYTHON and LLVM_CONFIG and all(map(shutil.which, ("perf", "clang-22", "ld.gold")))):
        raise Unavailable("the packages linux-perf, libpython3-dev, lld-22, llvm-22-dev, clang-22 and binutils-gold")
    programs = (python(options.work), llvm(options.work))
    print_table(
        "Pages of 4 KiB that hold a share of the program's samples",
        ["Link", *(f"{percent}%" for percent in PERCENTS)],
        [row for program in programs for linker in program.linkers for row in rows_for(options.secmap, program, linker)],
    )
