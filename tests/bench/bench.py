"""Times secmap beside the linkers, on workloads that it makes. docs/performance.md gives the method."""

import argparse
import os
import pathlib
import platform
import re
import shutil
import sys
import tempfile

from browser import seconds_to_open
from measure import Unavailable, compare, print_table, run
from ordering import ordering_part
from recordings import write_recording
from shapes import SHAPES, Generator, debug_strings

LLD = shutil.which("ld.lld-22") or shutil.which("ld.lld")
MOLD = shutil.which("mold")
LLVM_FOLDER = pathlib.Path("/usr/lib/llvm-22/lib")
# These define main, or repeat the symbols of other archives.
LLVM_LEFT_OUT = re.compile("Exegesis|FuzzerCLI|OptDriver|Polly|TableGen|Testing")


def write_list(path: pathlib.Path, names: list[str]) -> None:
    path.write_text("".join(f"{name}\n" for name in names))


def megabytes(folder: pathlib.Path, names: list[str]) -> str:
    return f"{sum((folder / name).stat().st_size for name in names) / 1e6:,.0f} MB"


def listed_inputs(folder: pathlib.Path) -> list[str]:
    return (folder / "inputs.txt").read_text().splitlines()


def lld_command(flags: list[str], output: str) -> list[str]:
    return [LLD, "--whole-archive", *flags, "@inputs.txt", "-o", output]


def generated_link(work: pathlib.Path, name: str, size: int, generate: Generator, flags: list[str]) -> pathlib.Path:
    """A folder with inputs.txt, app and app.stripped. One that an earlier run finished is used again."""
    if platform.machine() != "x86_64" or not LLD:
        raise Unavailable("lld, on x86-64")
    folder = work / f"{name}-{size}"
    if not (folder / "app.stripped").exists():
        folder.mkdir(parents=True, exist_ok=True)
        write_list(folder / "inputs.txt", generate(folder, size))
        run(lld_command(flags, "app"), folder)
        run(["strip", "app", "-o", "app.stripped"], folder)
    return folder


def strings_link(options: argparse.Namespace) -> pathlib.Path:
    return generated_link(options.work, "strings", max(1, round(400 * options.scale)), debug_strings, [])


def strings_part(options: argparse.Namespace) -> None:
    folder = strings_link(options)
    commands = {"lld": lld_command([], "again")}
    if MOLD:
        # By default mold leaves its work to a child, whose memory would not be seen.
        commands["mold"] = [MOLD, "--no-fork", "@inputs.txt", "-o", "again"]
    commands["`secmap strings`"] = [options.secmap, "strings", "app", "@inputs.txt"]
    commands["`secmap strings --jobs 1`"] = [options.secmap, "strings", "--jobs=1", "app", "@inputs.txt"]
    costs = compare(commands, folder, options.runs)
    print_table(
        f"Merged strings: {megabytes(folder, listed_inputs(folder))} of objects, nearly all .debug_str",
        ["Command", "Time", "Memory", "Time / lld", "Memory / lld"],
        [[name, *cost.cells(), *cost.ratios(costs["lld"])] for name, cost in costs.items()],
    )


def splitter_part(options: argparse.Namespace) -> None:
    folder = strings_link(options)
    lines = run([options.splitter, "all-strings.bin"], folder).splitlines()
    speeds = {name: float(speed) for speed, name in (line.split(" ", 1) for line in lines)}
    print_table(
        "Finding the ends of those strings, on one thread",
        ["Method", "GB/s", "Speed / byte at a time"],
        [[name, f"{speed:.1f}", f"{speed / speeds['a byte at a time']:.1f}"] for name, speed in speeds.items()],
    )


def llvm_command(main: str, archives: list[str], output: str) -> list[str]:
    whole = ["-Wl,--whole-archive", *archives, "-Wl,--no-whole-archive,--unresolved-symbols=ignore-all"]
    return ["g++", "-B.", "-fuse-ld=lld", "-fno-use-linker-plugin", main, *whole, "-o", output]


def link_llvm(folder: pathlib.Path, name: str, archives: list[str]) -> None:
    """Makes the program NAME, and lists its objects and archives in NAME.txt."""
    (folder / f"{name}.c").write_text(f'int puts(const char *);\nint main(void) {{ return puts("{name}") < 0; }}\n')
    run(["gcc", "-O2", "-c", f"{name}.c"], folder)
    run([*llvm_command(f"{name}.o", archives, name), f"-Wl,--dependency-file={name}.d"], folder)
    paths = (folder / f"{name}.d").read_text().split()
    write_list(folder / f"{name}.txt", list(dict.fromkeys(path for path in paths if path.endswith((".o", ".a")))))


def llvm_link(options: argparse.Namespace) -> tuple[pathlib.Path, list[str]]:
    """A folder with app, app.stripped, app.secmap and old, and the archives of app."""
    archives = [str(path) for path in sorted(LLVM_FOLDER.glob("libLLVM*.a")) if not LLVM_LEFT_OUT.search(path.name)]
    if not archives or not LLD:
        raise Unavailable("the packages llvm-22-dev and lld-22")
    archives = archives[: max(2, round(len(archives) * options.scale))]
    folder = options.work / f"llvm-{len(archives)}"
    if not (folder / "app.stripped").exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        (folder / "ld.lld").symlink_to(LLD)
        link_llvm(folder, "app", archives)
        link_llvm(folder, "old", archives[1:])
        run(["strip", "app", "-o", "app.stripped"], folder)
    run([options.secmap, "save", "app", "@app.txt", "-o", "app.secmap"], folder)
    return folder, archives


def page_part(options: argparse.Namespace) -> None:
    folder, archives = llvm_link(options)
    commands = {"lld": llvm_command("app.o", archives, "again")}
    commands["page"] = [options.secmap, "--format", "html", "app", "@app.txt", "-o", "app.html"]
    costs = compare(commands, folder, options.runs)
    size, seconds = (folder / "app.html").stat().st_size / 1e6, seconds_to_open(folder / "app.html", options.runs)
    print_table(
        "The page of all of LLVM 22",
        ["Figure", "Measured", "Goal"],
        [
            ["Time to write it / lld", costs["page"].ratios(costs["lld"])[0], ""],
            ["Size", f"{size:.1f} MB", "15 MB"],
            ["From opening it in Chromium to a painted treemap", f"{seconds:.2f} s", "3 s"],
        ],
    )


def trend_part(options: argparse.Namespace) -> None:
    """Each build has another number of functions, so that each is a jump."""
    for step in range(10):
        folder = generated_link(options.work, "firmware", 3000 + 30 * step, SHAPES["ordinary"][0], [])
        run([options.secmap, "save", "app", "@inputs.txt", "-o", f"../firmware-{step}.secmap"], folder)
    builds = {count: [f"firmware-{at % 10}.secmap" for at in range(count)] for count in (50, 500)}
    commands = {f"{count} builds": [options.secmap, "trend", *files] for count, files in builds.items()}
    costs = compare(commands, options.work, options.runs)
    print_table(
        "`secmap trend` on snapshots of 3,000 sections",
        ["Builds", "Time", "Memory", "Time / 50 builds", "Memory / 50 builds"],
        [[name, *cost.cells(), *cost.ratios(costs["50 builds"])] for name, cost in costs.items()],
    )


def sources_part(options: argparse.Namespace) -> None:
    program, peer = shutil.which("python3-dbg"), shutil.which("llvm-dwarfdump-22")
    if not program or not peer:
        raise Unavailable("the packages python3-dbg and llvm-22")
    options.work.mkdir(parents=True, exist_ok=True)
    commands = {
        "`llvm-dwarfdump --statistics`": [peer, "--statistics", program],
        "`secmap size --by source`": [options.secmap, "size", "--by", "source", program],
    }
    costs = compare(commands, options.work, options.runs)
    print_table(
        f"Sources: CPython's debug build, {megabytes(options.work, [program])}",
        ["Command", "Time", "Memory", "Time / peer", "Memory / peer"],
        [[name, *cost.cells(), *cost.ratios(costs["`llvm-dwarfdump --statistics`"])] for name, cost in costs.items()],
    )


def llvm_part(options: argparse.Namespace) -> None:
    folder, archives = llvm_link(options)
    link = llvm_command("app.o", archives, "again")
    peers = {"lld": link, "lld `-Map`": [*link, "-Wl,-Map=again.map"]}
    # The arguments, the peer, and the most time and memory that we allow ourselves as multiples of the peer's.
    cases = [
        ("summary app @app.txt", "lld", "0.5", "0.6"),
        ("summary app.stripped @app.txt", "lld", "0.9", "1"),
        ("map --json app @app.txt", "lld `-Map`", "1", "1"),
        ("check app", "lld", "0.05", "50 MB"),
        ("size app --by symbol", "lld", "0.5", ""),
        ("summary app.secmap", "lld", "0.25", ""),
        ("diff old @old.txt --vs app @app.txt", "lld", "1.2", "2"),
    ]
    commands = {case[0]: [options.secmap, *case[0].split()] for case in cases}
    # This row holds the link too, so its goal is the link's time twice.
    cases.append(("record -- LINK", "lld", "2", ""))
    commands["record -- LINK"] = [options.secmap, "record", "--", *llvm_command("app.o", archives, "recorded/app")]
    (folder / "recorded").mkdir(exist_ok=True)
    costs = compare({**peers, **commands}, folder, options.runs)
    rows = [[name, *costs[name].cells(), "", "", "", "", ""] for name in peers]
    for arguments, peer, time_goal, memory_goal in cases:
        cost = costs[arguments]
        time, memory = cost.ratios(costs[peer])[0], cost.ratios(costs["lld"])[1]
        rows.append([f"`secmap {arguments}`", *cost.cells(), peer, time, time_goal, memory, memory_goal])
    snapshot_megabytes = (folder / "app.secmap").stat().st_size / 1e6
    rows.append(["The size of `app.secmap`", "", f"{snapshot_megabytes:.1f} MB", "", "", "", "", "25 MB"])
    inputs = (folder / "app.txt").read_text().splitlines()
    print_table(
        f"All of LLVM 22: {megabytes(folder, inputs)} in, {megabytes(folder, ['app'])} out",
        ["Command", "Time", "Memory", "Peer", "Time / peer", "Goal", "Memory / lld", "Goal"],
        rows,
    )


def scaling_part(options: argparse.Namespace) -> None:
    small = max(100, round(30_000 * options.scale))
    rows = []
    for shape in options.shape or SHAPES:
        generate, flags = SHAPES[shape]
        commands = {output: [options.secmap, "summary", output, "@inputs.txt"] for output in ("app", "app.stripped")}
        commands["lld"] = lld_command(flags, "again")
        few, many = (
            compare(commands, generated_link(options.work, shape, size, generate, flags), options.runs)
            for size in (small, 10 * small)
        )
        for name, output in ((shape, "app"), (f"{shape}, stripped", "app.stripped")):
            cost = many[output]
            rows.append([name, *cost.cells(), *cost.ratios(few[output]), cost.ratios(many["lld"])[0]])
    print_table(
        f"`secmap summary` on {10 * small:,} sections, and its growth from {small:,}",
        ["Shape", "Time", "Memory", "Growth in time", "Growth in memory", "Time / lld"],
        rows,
    )


def samples_part(options: argparse.Namespace) -> None:
    if not shutil.which("perf"):
        raise Unavailable("the package linux-perf")
    folder = generated_link(options.work, "sampled", 60_000, SHAPES["ordinary"][0], ["--build-id"])
    count = max(1000, round(1_000_000 * options.scale))
    rows = []
    for name, depth in (("flat", 0), ("stacks", 8)):
        write_recording(folder / "app", folder / f"{name}.data", count, depth)
        report = ["perf", "--buildid-dir", "cache", "report", "--stdio", "--no-children", "--sort=symbol", "-g", "none"]
        commands = {
            "`perf report`": [*report, "-i", f"{name}.data"],
            "`secmap profile`": [options.secmap, "profile", f"{name}.data", "app", "@inputs.txt"],
        }
        costs = compare(commands, folder, options.runs)
        for command, cost in costs.items():
            rows.append([command, str(depth), *cost.cells(), *cost.ratios(costs["`perf report`"])])
    print_table(
        f"Reading {count:,} samples of a program with 30,000 functions",
        ["Command", "Frames", "Time", "Memory", "Time / perf", "Memory / perf"],
        rows,
    )


PARTS = {
    "strings": strings_part,
    "splitter": splitter_part,
    "llvm": llvm_part,
    "page": page_part,
    "sources": sources_part,
    "trend": trend_part,
    "ordering": ordering_part,
    "scaling": scaling_part,
    "samples": samples_part,
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; by default all")
    parser.add_argument("--secmap", type=os.path.abspath, required=True)
    parser.add_argument("--splitter", type=os.path.abspath, required=True, help="the program made of splitter.c")
    parser.add_argument("--runs", type=int, default=7, help="timed runs of each command")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the size of the workloads")
    parser.add_argument("--shape", action="append", choices=SHAPES, help="scale only this shape; repeatable")
    parser.add_argument("--work", type=pathlib.Path, help="keep the workloads in this folder, and use them again")
    options = parser.parse_intermixed_args()
    for part in options.parts:
        if part not in PARTS:
            parser.error(f"there is no part {part}; the parts are {', '.join(PARTS)}")
    return options


def print_machine(options: argparse.Namespace) -> None:
    model = re.search(r"model name\s*: (.*)", pathlib.Path("/proc/cpuinfo").read_text())
    print(f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores.")
    tools = filter(None, (options.secmap, LLD, MOLD))
    versions = (run([tool, "--version"], pathlib.Path()).split(" (")[0].strip() for tool in tools)
    print(f"{', '.join(versions)}. Medians of {options.runs} runs.", flush=True)


def main() -> None:
    options = parse_options()
    for tool in ("hyperfine", "time"):
        if not shutil.which(tool):
            sys.exit(f"bench: {tool} was not found: run ./bootstrap packages bench")
    print_machine(options)
    with tempfile.TemporaryDirectory(prefix="secmap-bench-") as scratch:
        options.work = (options.work or pathlib.Path(scratch)).resolve()
        for part in options.parts or PARTS:
            try:
                PARTS[part](options)
            except Unavailable as needs:
                print(f"\nSkipped {part}, which needs {needs}.")


if __name__ == "__main__":
    main()
