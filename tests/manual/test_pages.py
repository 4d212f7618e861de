"""The pages' blocks of commands run as they are written."""

import os
import pathlib
import re

import pytest
from lab import SECMAP, need

DOCS = pathlib.Path(__file__).parents[2] / "docs"
# Eight busy functions, with a page of idle code after each.
PROGRAM = "".join(
    f"""__attribute__((noinline)) long busy{n}(long x) {{ for (int i = 0; i < 999; i++) x = x * x + {n}; return x; }}
    void idle{n}(void) {{ __asm__(".fill 4096, 1, 0x1{n}"); }}\n"""
    for n in range(8)
) + "int main(void) { volatile long x = 1; for (int i = 0; i < 20000; i++) x = %s; return 0; }" % "+".join(f"busy{n}(x)" for n in range(8))


def run_block(lab, page, index=0):
    block = re.findall(r"^```sh\n(.*?)^```", (DOCS / page).read_text(), re.S | re.M)[index]
    return lab.sh(f"set -e\n{block}")


@pytest.fixture
def project(lab, monkeypatch):
    need("make", "ld.lld-22")
    monkeypatch.setenv("PATH", f"{os.path.dirname(SECMAP)}:{os.environ['PATH']}")
    monkeypatch.setenv("HOME", str(lab.folder))  # for perf's cache
    lab.compile("main.c", PROGRAM, "-ffunction-sections -fno-toplevel-reorder")
    lab.write("Makefile", "app:\n\tgcc -fuse-ld=lld -B/usr/lib/llvm-22/bin main.o $(LDFLAGS) -o app\n")
    return lab


def test_tuning(project):
    need("perf")
    assert "app: passed" in run_block(project, "tuning.md")
    addresses = [int(address, 16) for address in re.findall(r"^(\w+) T busy", project.sh("nm app"), re.M)]
    assert len(addresses) == 8 and max(addresses) - min(addresses) < 4096


def test_pages_and_history(project):
    need("git")
    project.sh("secmap record -- make; secmap save app -o old.secmap; mkdir history; cp old.secmap history/0.secmap")
    project.sh("git init -q; git -c user.name=a -c user.email=a@example.org commit -q --allow-empty -m a")
    run_block(project, "html.md")
    assert all(project.read(f"{name}.html").lower().startswith(b"<!doctype html") for name in ("app", "diff", "trend"))
    assert "2 builds" in run_block(project, "trend.md")
