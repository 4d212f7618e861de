"""Times commands side by side, and prints tables of the results as Markdown."""

import dataclasses
import json
import pathlib
import shlex
import subprocess
import sys

PATIENCE_SECONDS = 120


class Unavailable(Exception):
    """Says what a part needs and the machine lacks."""


@dataclasses.dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def cells(self) -> list[str]:
        return [f"{self.seconds:.3f} s", f"{self.megabytes:.0f} MB"]

    def ratios(self, other: "Cost") -> list[str]:
        return [f"{self.seconds / other.seconds:.2f}", f"{self.megabytes / other.megabytes:.2f}"]


def run(command: list[str], folder: pathlib.Path) -> str:
    """Runs a command that must succeed, and returns what it printed."""
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"bench: in {folder}, exit {done.returncode} from {shlex.join(command)[:300]}\n{done.stderr[-2000:]}")
    return done.stdout


def peak_megabytes(command: list[str], folder: pathlib.Path) -> float:
    """The largest resident set of the command or a child of it. Pages of mapped files count."""
    timed = ["timeout", str(PATIENCE_SECONDS), "time", "-f", "%M", "-o", "peak.txt", *command]
    run(["sh", "-c", 'exec "$@" > printed.txt', "sh", *timed], folder)
    return int((folder / "peak.txt").read_text()) * 1024 / 1e6


def compare(commands: dict[str, list[str]], folder: pathlib.Path, runs: int) -> dict[str, Cost]:
    """The median time of each command, from one run of hyperfine. Measuring its memory warms the cache."""
    peaks = [peak_megabytes(command, folder) for command in commands.values()]
    options = ["--shell=none", f"--runs={runs}", "--output=./printed.txt", "--export-json=times.json"]
    run(["hyperfine", *options, *map(shlex.join, commands.values())], folder)
    results = json.loads((folder / "times.json").read_text())["results"]
    return {name: Cost(result["median"], peak) for name, result, peak in zip(commands, results, peaks)}


def print_table(title: str, heads: list[str], rows: list[list[str]]) -> None:
    """The first column is text, and the others are figures."""
    widths = [max(3, *(len(row[column]) for row in [heads, *rows])) for column in range(len(heads))]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    print(f"\n{title}\n")
    for row in [heads, rule, *rows]:
        cells = [row[0].ljust(widths[0]), *(cell.rjust(width) for cell, width in zip(row[1:], widths[1:]))]
        print(f"| {' | '.join(cells)} |", flush=True)
