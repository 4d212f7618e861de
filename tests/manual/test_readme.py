"""The README's examples run, in order and in one folder, and print what it shows."""

import os
import pathlib
import re
import shutil
import subprocess

from lab import SECMAP

TOP = pathlib.Path(__file__).parents[2]
SESSIONS = re.findall(r"^```console\n(.*?)^```", (TOP / "README").read_text(), re.MULTILINE | re.DOTALL)


def test_the_demo_prints_the_first_example(lab):
    assert SESSIONS[0] in lab.sh(f"'{TOP}/docs/demo/run' '{SECMAP}' demo")


def test_every_example_runs(lab):
    for source in (TOP / "docs/demo").iterdir():
        shutil.copyfile(source, lab.folder / source.name)
    environment = {**os.environ, "PATH": f"{os.path.dirname(SECMAP)}:{os.environ['PATH']}"}
    examples = "".join(SESSIONS).split("$ ")[1:]
    assert len(examples) > 3
    for example in examples:
        command, _, shown = example.partition("\n")
        done = subprocess.run(command, shell=True, cwd=lab.folder, env=environment, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (int("failed with" in shown), ""), command
        if shown:
            assert done.stdout == shown
