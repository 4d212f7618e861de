"""Runs the recipes of docs/ci.md as they are written there."""

import json
import os
import pathlib
import re
import textwrap

import pytest
from builds import MAIN, messages
from lab import SECMAP, need
from sizes import loaded_sections

PAGE = (pathlib.Path(__file__).parents[2] / "docs" / "ci.md").read_text()
GROWTH = "const char table[5000] = {1};\n"


def recipe(language, index=0):
    return re.findall(rf"^```{language}\n(.*?)^```$", PAGE, re.S | re.M)[index]


@pytest.fixture
def project(lab, monkeypatch):
    need("make", "cc")
    monkeypatch.setenv("PATH", f"{os.path.dirname(SECMAP)}:{os.environ['PATH']}")
    for name in ("CC", "CFLAGS", "CPPFLAGS", "LDFLAGS"):
        monkeypatch.delenv(name, raising=False)
    lab.write("secmap.conf", recipe("conf"))
    lab.write("Makefile", "app: main.o util.o\n\t$(CC) -o $@ $^\n")
    lab.write("main.c", MAIN)
    lab.write("util.c", messages(["one"]))
    return lab


def grow(lab):
    lab.write("util.c", messages(["one"], GROWTH))
    lab.sh("find . -name 'util*.o' -delete")


def failure_of(lab, command):
    return lab.sh(f"if {command} 2>&1; then exit 1; fi")


def make_baseline(lab):
    lab.sh("secmap record -- make && secmap save app -o baseline.secmap")


def test_make(project):
    make_baseline(project)
    project.sh(recipe("sh"))
    grow(project)
    record, check, diff = recipe("sh").splitlines()
    project.sh(record)
    complaint = failure_of(project, check)
    assert "budget" in complaint and "util.o" in complaint and "table" in complaint
    assert re.search(r"\+5,000 .* table", project.sh(diff))


@pytest.mark.parametrize("generator, tool", [("Unix Makefiles", "make"), ("Ninja", "ninja")])
def test_cmake(project, generator, tool):
    need("cmake", tool)
    project.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.21)\nproject(p C)\nadd_subdirectory(src)\n")
    project.write("src/CMakeLists.txt", f"add_executable(app ../main.c ../util.c)\n{recipe('cmake')}")
    project.sh(f"cmake -G '{generator}' -B build && cmake --build build && secmap save build/src/app -o baseline.secmap")
    project.sh("cmake --build build --target size-check")
    grow(project)
    complaint = failure_of(project, "cmake --build build --target size-check")
    assert "budget" in complaint and "util.c.o" in complaint


def test_the_local_steps_of_the_github_job(project, monkeypatch):
    need("git")

    def step(name):
        (script,) = re.findall(rf"- name: {name}\n +run: \|?\n?(.*?)(?= +- name|\Z)", recipe("yaml"), re.S)
        return textwrap.dedent(script)

    project.sh("git init -q && git add . && git -c user.name=a -c user.email=a@example.org commit -qm base")
    monkeypatch.setenv("BASE", project.sh("git rev-parse HEAD").strip())
    monkeypatch.setenv("RUNNER_TEMP", str(project.folder / "runner"))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    grow(project)
    project.sh(step("Build the base") + step("Compare"))
    assert re.search(r"\| \+5,000 \|.* `table` \|", project.read("summary.md").decode())
    assert "budget" in failure_of(project, step("Check").strip())


def test_the_steps_that_write_sarif_and_junit(project):
    for job, written in (1, ["secmap.sarif"]), (2, ["secmap.html", "secmap.xml"]):
        project.sh("rm -f app *.o")
        project.sh(" && ".join(re.findall(r"^ +(?:- )?(secmap .*)", recipe("yaml", job), re.M)))
        assert all(name in recipe("yaml", job) and project.read(name) for name in written)
    assert json.loads(project.read("secmap.sarif"))["version"] == "2.1.0" and b"<testsuite" in project.read("secmap.xml")


def test_the_jq_lines(project):
    need("jq")
    project.write("Makefile", "CFLAGS = -g\n" + project.read("Makefile").decode())
    make_baseline(project)
    before = loaded_sections(project, "app")
    grow(project)
    project.sh("secmap record -- make")
    loaded = loaded_sections(project, "app")
    total, sections, owners, hot, growth = (
        project.sh(line) for line in recipe("sh", -1).splitlines() if not line.startswith("#")
    )
    assert int(total) == sum(loaded.values())
    assert sorted(sections.split()) == sorted(f'"{name}",{size}' for name, size in loaded.items())
    assert owners.splitlines()[0].split()[1] == "util.o"
    assert sum(int(line.split()[0]) for line in owners.splitlines()) <= int(total)
    assert int(hot) == 0
    assert json.loads(growth) == {"growth": sum(size - before[name] for name, size in loaded.items()), "owner": "util.o"}
