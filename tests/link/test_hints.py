"""Each hint is followed to the letter, and then the program must run and the finding be gone."""

import re

import pytest
from lab import LINKER_PROGRAMS, need
from prefixed import errors

START = '.text; .globl _start; _start: xor %edi, %edi; mov $60, %eax; syscall; .ident "as"; .section .note.GNU-stack, ""\n'
LOADER = "/lib64/ld-linux-x86-64.so.2"
FLAGS = {"text": "ax", "ltext": "axl", "rodata": "a", "lrodata": "al", "data.rel.ro": "aw", "data": "aw", "ldata": "awl"}


def build(lab, name):
    family = max((family for family in [*FLAGS, "bss"] if name.startswith(f".{family}.")), key=len)
    kind = '"aMS", @progbits, 1' if ".str" in name else '"aw", @nobits' if family == "bss" else f'"{FLAGS[family]}"'
    content = ".zero 24" if family == "bss" else '.asciz "some bytes"'
    lab.compile("a.s", f"{START}.section {name}, {kind}; {content}\n")


def link(lab, linker, options):
    need(LINKER_PROGRAMS[linker])
    lab.sh(f"{LINKER_PROGRAMS[linker]} -m elf_x86_64 -pie -dynamic-linker {LOADER} -z relro {options} a.o -o app && ./app")


def follow(lab, linker, options, policy):
    """Takes the first way that the first hint offers."""
    errors_before = errors(lab.json("check", "app", "a.o", *policy, status=1))
    hint = errors_before[0]["hint"]
    if match := re.match(r"if it is meant, check with (\S+);", hint):
        assert lab.json("check", "app", "a.o", match[1])["passed"]
        hint = hint.split("if not, ")[1]
    if match := re.match(r"link without (-z \S+?|--unique)(,|$)", hint):
        return link(lab, linker, re.sub(match[1] + r"\S*", "", options))
    if match := re.fullmatch(r"link with (-z \S+)", hint):
        return link(lab, linker, f"{options} {match[1]}")
    if "change to GNU ld" in hint:
        link(lab, linker := "bfd", options)
        if re.match(r"\.l(ro)?data", errors_before[0]["output"]):  # it has rules for these
            return
    command = re.search(r"'secmap (suggest script .*) FILE...'", hint)[1]
    lab.run(*command.split(), "app", "a.o", "-o", "hinted.ld")
    link(lab, linker, f"{options} -T hinted.ld")


@pytest.mark.parametrize(
    "name",
    (".text.hot", ".text.unlikely.f", ".text.split.f", ".rodata.hot.t", ".rodata.str1.1.hot.", ".rodata.str1.1.unlikely",
     ".data.rel.ro.hot.p", ".data.hot", ".data.unlikely.v", ".bss.hot.b"),
)  # fmt: skip
def test_to_group(lab, linker, name):
    policy = ("--data=split", "--text=split")
    build(lab, name)
    link(lab, linker, "")
    follow(lab, linker, "", policy)
    assert lab.json("check", "app", "a.o", *policy)["passed"]


@pytest.mark.parametrize("name", (".ltext.hot.f", ".ltext.unlikely.f"))
def test_a_family_that_no_linker_knows(lab, linker, name):
    build(lab, name)
    link(lab, linker, "")
    follow(lab, linker, "", ())
    assert lab.json("check", "app", "a.o")["passed"]


@pytest.mark.parametrize(
    "linker, options, name",
    (
        *((linker, "-z keep-text-section-prefix", ".text.hot.f") for linker in ("gold", "lld", "mold")),
        ("mold", "", ".ldata.hot.v"),
        ("mold", "", ".lrodata.unlikely.t"),
        ("mold", "--unique=.data.*", ".data.hot.v"),
    ),
)
def test_to_merge(lab, linker, options, name):
    build(lab, name)
    link(lab, linker, options)
    follow(lab, linker, options, ())
    assert lab.json("check", "app", "a.o")["passed"]


@pytest.mark.parametrize("linker", ("bfd", "gold", "lld"))
@pytest.mark.parametrize("name", (".data.unlikely.v", ".rodata.str1.1.unlikely.", ".text.split.f"))
def test_an_orphan_of_a_script(lab, linker, name):
    build(lab, name)
    lab.write("s.ld", "SECTIONS { .text 0x10000 : { *(.text) } }")
    lab.sh(f"{LINKER_PROGRAMS[linker]} -T s.ld a.o -o app")
    (finding,) = errors(lab.json("check", "app", "a.o", status=1))
    lab.write("s.ld", "SECTIONS { .text 0x10000 : { *(.text) } %s }" % finding["hint"].split("linker script: ")[1])
    lab.sh(f"{LINKER_PROGRAMS[linker]} -T s.ld a.o -o app")
    assert lab.json("check", "app", "a.o")["passed"]


def test_lld_24_is_told_of_its_option(lab):
    build(lab, ".data.hot.v")
    link(lab, "lld", "")
    lab.write("app", lab.read("app").replace(b"LLD 22.", b"LLD 24."))
    (finding,) = errors(lab.json("check", "app", "a.o", "--data=split", status=1))
    assert finding["hint"].startswith("link with -z keep-data-section-prefix")


def test_deps_are_not_advised_to_one_who_gave_them(lab):
    lab.compile("a.c", "__attribute__((hot, noinline)) int f(int n) { return n * 9; } int main(int n) { return f(n); }", "-flto")
    lab.link("-O2 -flto a.o")
    for command in (["summary"], ["prefixes"], ["strings"], ["why", "f"]):
        done = lab.run(*command, "app", "--deps", "app.d")
        assert "--deps" not in done.stdout + done.stderr
    assert "No section is hot" not in lab.run("prefixes", "app", "--deps", "app.d").stdout
    assert lab.json("summary", "app", "--deps", "app.d")["summary"]["layouts"]["text"] == "unknown"
