"""Seeded programs, held against each linker's map. SECMAP_SEEDS=FROM:TO tries other seeds."""

import os
import random

import generated
import pytest
import truth
from lab import LINKERS, Lab

SEEDS = range(*map(int, os.environ.get("SECMAP_SEEDS", "0:3").split(":")))
KINDS = (("-pie", "-fPIE"), ("-static", "-fno-pic"), ("-shared", "-fPIC"))
MODES = {"plain": "", "gc": "-Wl,--gc-sections", "icf": "-Wl,--gc-sections,--icf=all"}
LINKS = [(linker, mode) for linker in LINKERS for mode in MODES if (linker, mode) != ("bfd", "icf")]


class Program:
    def __init__(self, folder, seed):
        self.lab, self.seed, self.links = Lab(folder), seed, {}
        self.kind, flags = KINDS[seed % len(KINDS)]
        self.inputs = generated.build(self.lab, seed, flags=flags)

    def link(self, linker, flags):
        if (linker, flags) not in self.links:
            arguments = f"-nostdlib {self.kind} {' '.join(self.inputs)} {flags}"
            self.links[linker, flags] = truth.link(self.lab, arguments, linker, output=f"app{len(self.links)}")
        return self.links[linker, flags]


@pytest.fixture(scope="module", params=SEEDS)
def program(request, tmp_path_factory):
    return Program(tmp_path_factory.mktemp("generated"), request.param)


@pytest.mark.parametrize("linker, mode", LINKS)
def test_with_symbols(program, linker, mode):
    link = program.link(linker, MODES[mode])
    link.hold(program.inputs, floor=97)
    link.hold(program.inputs, options=("--map", f"{link.output}.map"))


@pytest.mark.parametrize("linker, mode", LINKS)
def test_stripped(program, linker, mode):
    program.link(linker, MODES[mode]).hold(program.inputs, stripped=True, floor=80)


@pytest.mark.parametrize("linker, mode", LINKS)
def test_inputs_in_another_order(program, linker, mode):
    inputs = random.Random(program.seed).sample(program.inputs, len(program.inputs))
    link = program.link(linker, MODES[mode])
    link.hold(inputs, floor=97)
    link.hold(inputs, stripped=True, floor=80)


@pytest.mark.parametrize("linker, mode", LINKS)
def test_an_input_left_out(program, linker, mode):
    """It is one that has code in the output: the absence of any other cannot be noticed. Without symbols, all that
    was reached through it may be lost."""
    link = program.link(linker, MODES[mode])
    with_code = {os.path.basename(path) for path, _, name in link.kept if name.startswith(".text")}
    choices = [name for name in program.inputs if name in with_code - {"start.o"}]
    absent = random.Random(f"{program.seed} {linker} {mode}").choice(choices)
    inputs = [name for name in program.inputs if name != absent]
    link.hold(inputs, floor=75)
    assert not link.judge(inputs, stripped=True).wrong


@pytest.mark.parametrize(
    "linker, flags",
    (("lld", "--shuffle-sections=*=5"), ("lld", "--shuffle-sections=*=-1"), ("mold", "--shuffle-sections=5")),
)
def test_shuffled_sections(program, linker, flags):
    link = program.link(linker, f"-Wl,{flags}")
    link.hold(program.inputs, floor=75)
    link.hold(program.inputs, stripped=True, floor=30)


def test_the_report_is_the_same_for_any_number_of_jobs(program):
    link = program.link("lld", MODES["icf"])
    for output in (link.output, link.strip()):
        assert len({program.lab.run("--json", output, *program.inputs, "--jobs", jobs).stdout for jobs in ("1", "2", "7")}) == 1
