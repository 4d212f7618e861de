"""The help, the man page, the pages under docs/ and the completions agree with what the program accepts."""

import functools
import os
import pathlib
import re
import shlex
import subprocess

import pytest
from lab import SECMAP, need

TOP = pathlib.Path(__file__).parents[2]
MAN_PAGE = TOP / "docs/secmap.1"
COMPLETIONS = TOP / "cmd/completion"


@functools.lru_cache(maxsize=None)
def help_text(*command):
    return subprocess.run([SECMAP, *command, "--help"], check=True, capture_output=True, text=True).stdout


def commands():
    return re.findall(r"^  ([a-z]+) ", help_text().split("Commands:")[1].split("\n\n")[0], re.MULTILINE)


def options(command):
    """Each option as the help heads it, such as `-o, --output FILE`."""
    return set(re.findall(r"^  ((?:-\w, )?--[a-z-]+(?: [A-Z=:]+)?)", help_text(command), re.MULTILINE))


def long_names(command):
    return {re.search(r"--[a-z-]+", option)[0] for option in options(command)}


def choices(lab):
    """Yields each option that takes one of a list of words, with the list that its error gives."""
    lab.compile("a.c", "int a = 1;")
    for command in commands():
        operands = {"suggest": ["script", "a.o"], "why": ["a", "a.o"], "diff": ["a.o", "a.o"], "profile": ["a.yaml", "a.o"]}.get(command, ["a.o"])
        for name in re.findall(r"(--[a-z-]+) [A-Z]", " ".join(sorted(options(command)))):
            if name != "--output":
                call = [SECMAP, command, *operands, f"{name}=?"]
                error = subprocess.run(call, cwd=lab.folder, capture_output=True, errors="replace").stderr
                if listed := re.search(r"is not one of (.*)", error):
                    yield command, name, set(listed[1].split(", "))


def man_sections():
    """Each subsection's title, with the options that it describes."""
    sections = {}
    for section in MAN_PAGE.read_text().replace("\\-", "-").split("\n.SS ")[1:]:
        title, _, body = section.split("\n.SH ")[0].partition("\n")
        heads = re.findall(r"^\.TP\n\.BI? (.*)", body, re.MULTILINE)
        sections[title] = {"".join(shlex.split(head)) for head in heads}
    return sections


def test_the_help_lists_every_option_in_the_source():
    tables = "".join(path.read_text() for path in (TOP / "cmd").glob("*.[ch]"))
    declared = {f"--{name}" for name in re.findall(r'\{"([a-z-]+)",\s+(?:NULL|"[A-Z=:]+"),\s+(?:"|help)', tables)}
    assert declared == set().union(*map(long_names, commands()))


def test_the_man_page_gives_each_command_its_options():
    sections = man_sections()
    assert [title for title in sections if " " not in title] == commands()
    for command in commands():
        titles = [title for title in sections if ("every command but" in title) != (command in re.findall(r"\w+", title))]
        assert set().union(*(sections[title] for title in titles)) == options(command), command


def test_the_man_page_names_every_choice(lab):
    words = set(re.findall(r"[a-z-]+", MAN_PAGE.read_text().replace("\\-", "-")))
    assert set().union(*(listed for _, _, listed in choices(lab))) - words == set()


def test_the_man_page_formats_without_a_warning(lab):
    need("groff")
    assert lab.sh(f"groff -man -Tutf8 -ww -z '{MAN_PAGE}' 2>&1") == ""


def test_one_version_is_everywhere(lab):
    version = re.search(r"AC_INIT\(\[secmap\], \[(.*?)\]", (TOP / "configure.ac").read_text())[1]
    assert lab.run("--version").stdout == f"secmap {version}\n"
    assert f'"secmap {version}"' in MAN_PAGE.read_text()


def test_the_pages_name_every_option():
    named = set(re.findall(r"--[a-z-]+", "".join(page.read_text() for page in (TOP / "docs").glob("*.md"))))
    assert set().union(*map(long_names, commands())) - named == set()


def test_every_call_in_the_pages_is_understood(lab):
    pages = "".join(page.read_text() for page in (TOP / "docs").glob("*.md"))
    calls = re.findall(r"^(?:\$ | {4}|)secmap ((?:[a-z]+ (?:--?|[a-z@'\"]*[./])|[a-z]+ app\b|app |--).*)", pages, re.MULTILINE)
    words = [shlex.split(re.split(r" \| | >|  +| &&", call)[0]) for call in calls]
    assert len(words) > 50
    for call in words:
        if call[0] != "record":
            assert lab.run(*call, "--help").stdout.startswith("Usage: secmap"), call


def test_links_between_pages_lead_somewhere():
    broken = []
    for page in [TOP / "README", *(TOP / "docs").glob("*.md")]:
        for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
            target = page.parent / name if name else page
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor and target.is_file() else []
            anchors = ["", *(re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings)]
            if not target.exists() or anchor not in anchors:
                broken.append(f"{page.name}: {name}#{anchor}")
    assert broken == []


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\(docs/(\w+\.md)\)", (TOP / "README").read_text()))
    assert listed == {page.name for page in (TOP / "docs").glob("*.md")}


def complete_in_bash(lab, lines):
    script = f"source '{COMPLETIONS}/secmap'; compopt() {{ :; }}\n"
    for line in lines:
        *before, current = re.split(" |(?<==)|(?==)", line)
        words = [SECMAP, *before, current]
        script += f"COMP_WORDS=({shlex.join(words)}) COMP_CWORD={len(words) - 1}\n"
        script += f'_secmap {shlex.join([SECMAP, current, words[-2]])}; echo "${{COMPREPLY[*]}}"\n'
    lab.write("complete.bash", script)
    return [set(offered.split()) for offered in lab.sh("bash complete.bash").splitlines()]


# Completion works only in the line editor, so a second zsh types into this one's terminal.
ZSH_SETUP = """
fpath=({completions} $fpath); autoload -U compinit; compinit -u -D
compadd() {{
  local -a offered
  (( ${{@[(I)-[ADO]]}} )) || {{ builtin compadd -O offered "$@"; print -rn -- " $offered" >> offered.txt }}
  builtin compadd "$@"
}}
finish() {{ print >> offered.txt; BUFFER= }}
zle -N finish; bindkey -e; bindkey '^T' finish; unsetopt auto_list
"""
ZSH_DRIVER = """
zmodload zsh/zpty; zpty shell zsh -fi; zpty -w shell 'source ./setup.zsh; print RE""ADY'
zpty -r shell screen '*READY*'
for line; do zpty -wn shell "secmap $line"$'\\t\\C-t'; done
zpty -w shell 'print DO""NE'; zpty -r shell screen '*DONE*'
"""


def complete_in_zsh(lab, lines):
    need("zsh")
    lab.write("setup.zsh", ZSH_SETUP.format(completions=shlex.quote(str(COMPLETIONS))))
    lab.write("driver.zsh", ZSH_DRIVER)
    lab.sh(f"TERM=xterm PATH='{os.path.dirname(SECMAP)}':$PATH timeout 120 zsh -f driver.zsh {shlex.join(lines)}")
    return [set(offered.split()) for offered in lab.read("offered.txt").decode().splitlines()]


@pytest.fixture(params=[complete_in_bash, complete_in_zsh], ids=["bash", "zsh"])
def complete(request, lab):
    """Gives what the shell offers at the end of each line, which is what follows `secmap `."""
    return lambda lines: dict(zip(lines, request.param(lab, list(lines))))


def test_commands_are_completed(complete, lab):
    lab.write("mapper.o", "")
    offered = complete(["", "ma"])
    assert offered[""] >= set(commands())
    assert offered["ma"] == {"map", "mapper.o"}


def test_options_are_completed(complete):
    expected = {f"{command} {'' if command == 'record' else 'app '}--": long_names(command) for command in commands()}
    assert complete(expected) == expected


def test_the_command_to_record_is_completed(complete):
    assert all("readelf" in offered for offered in complete(["record readel", "record -- readel"]).values())


def test_choices_are_completed(complete, lab):
    expected = {f"{command} {name}{gap}": words for command, name, words in choices(lab) for gap in " ="}
    assert expected["check --data="] == {"no-hot", "merged", "cold", "split", "any"}
    assert complete(expected) == expected
