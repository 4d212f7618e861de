"""A large perf.data, made up so that it takes no right to record and is the same every time."""

import itertools
import pathlib
import random
import sys

sys.path.append(str(pathlib.Path(__file__).parents[1] / "support"))

from perf_data import CALLCHAIN, USER_CONTEXT, USUAL, Event, Program, Recording  # noqa: E402

PROCESSES = 8
STACKS = 50_000
SAMPLES_PER_ROUND = 2000
FINISHED_ROUND = 68


def write_recording(program_path: pathlib.Path, path: pathlib.Path, count: int, depth: int) -> None:
    """The n-th busiest function gets 1/n of the first's samples, at any of its bytes."""
    program = Program(program_path)
    dice = random.Random(count)
    names = [name for name in program.address if name.startswith("f")]
    dice.shuffle(names)
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(names) + 1)))

    def places(number: int) -> list[int]:
        chosen = dice.choices(names, cum_weights=weights, k=number)
        return [program.address[name] + dice.randrange(program.size[name]) for name in chosen]

    recording = Recording(Event(fields=USUAL | (CALLCHAIN if depth else 0)))
    recording.exec(1)
    recording.load(1, program)
    for pid in range(2, PROCESSES + 1):
        recording.fork(pid, 1)
    stacks = [[ip, *places(max(depth - 1, 0))] for ip in places(STACKS if depth else count)]
    for number, stack in enumerate(dice.choices(stacks, k=count)):
        recording.sample(1 + number % PROCESSES, stack[0], chain=[USER_CONTEXT, *stack])
        if number % SAMPLES_PER_ROUND == 0:  # as perf writes, so that it need not sort all at once
            recording.records.append(recording.record(FINISHED_ROUND, 0, b""))
    path.write_bytes(recording.file())
