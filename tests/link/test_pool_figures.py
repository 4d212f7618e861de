"""Each figure of `secmap strings`, in links small enough to count on paper."""

import elf
import pytest
from pooled import link, rodata, strings_object
from sample import Elf64

COUNTS = ("input_pieces", "input_bytes", "unique_pieces", "unique_bytes")
FIGURES = (*COUNTS, "dropped_bytes", "duplicate_bytes", "tail_bytes", "added_bytes", "output_bytes")
LEVELS = [(linker, level) for linker in ("bfd", "gold", "lld", "lld14", "mold") for level in (0, 1, 2)]


def figures(lab, files, section=".rodata*"):
    """Those that are not zero, of the one pool."""
    report = lab.json("strings", "--section", section, *files)
    (pool,) = report["pools"]
    assert report["warnings"] == [] and pool["basis"] == "observed"
    return {key: pool[key] for key in FIGURES if pool[key] != 0}


def counted(pieces, size, unique_pieces, unique_size, output, **losses):
    found = dict(zip(COUNTS, (pieces, size, unique_pieces, unique_size)), output_bytes=output)
    return {**found, **{f"{name}_bytes": size for name, size in losses.items() if size}}


def merge_object(lab, name, section, flags, entsize, body, alignment=None):
    source = f'.section {section},"{flags}",@progbits,{entsize}\n.balign {alignment or entsize}\n{body}\n'
    lab.compile(f"{name}.s", source, "-Wa,--noexecstack")


def merges_duplicates(linker, level):
    return level > 0 or not linker.startswith("lld")


def merges_tails(linker, level):
    return linker == "bfd" or (level == 2 and linker != "mold")


@pytest.mark.parametrize("linker, level", LEVELS)
def test_duplicates_and_tails(lab, linker, level):
    """9 + 5 + 5 and 6 + 5 + 3 bytes. "same" comes three times; "error" and "or" end "an error"."""
    strings_object(lab, "a", ["an error", "same", "same"])
    strings_object(lab, "b", ["error", "same", "or"])
    files = link(lab, ["a.o", "b.o"], linker, f"-Wl,-O{level}")
    duplicate, tail = 10 * merges_duplicates(linker, level), 9 * merges_tails(linker, level)
    assert len(rodata(lab)) == 33 - duplicate - tail
    assert figures(lab, files) == counted(6, 33, 4, 23, 33 - duplicate - tail, duplicate=duplicate, tail=tail)


def test_pieces_that_are_collected(lab, linker):
    """lld and mold drop single pieces. The others drop whole sections, so they keep "idle"."""
    merge_object(lab, "a", ".rodata.str1.1", "aMS", 1, '.globl text\ntext: .asciz "wanted"\n.asciz "idle"')
    strings_object(lab, "b", ["nobody's", "nobody's"])
    lab.compile("user.s", '.section .data.user,"aw"\n.globl user\nuser: .quad text\n', "-Wa,--noexecstack")
    files = link(lab, ["user.o", "a.o", "b.o"], linker, "-Wl,--gc-sections,-u,user")
    dropped = 18 + 5 * (linker in ("lld", "mold"))
    assert len(rodata(lab)) == 30 - dropped
    assert figures(lab, files) == counted(4, 30, 3, 21, 30 - dropped, dropped=dropped)


@pytest.mark.parametrize("linker", ("gold", "lld"))
def test_padding(lab, linker):
    """Two strings of 4 bytes lie packed in an input aligned to 8, and the linker aligns each."""
    merge_object(lab, "a", ".rodata.str1.8", "aMS", 1, '.asciz "abc"\n.asciz "xyz"', 8)
    files = link(lab, ["a.o"], linker)
    assert len(rodata(lab)) == 12
    assert figures(lab, files) == counted(2, 8, 2, 8, 12, added=4)


def test_padding_between_the_strings_of_two_objects(lab, linker):
    strings_object(lab, "a", ["abc"], ".rodata.str1.8", alignment=8)
    strings_object(lab, "b", ["xyz"], ".rodata.str1.8", alignment=8)
    files = link(lab, ["a.o", "b.o"], linker)
    assert rodata(lab).rstrip(b"\0") in (b"abc\0\0\0\0\0xyz", b"xyz\0\0\0\0\0abc")
    size = len(rodata(lab))
    assert figures(lab, files) == counted(2, 8, 2, 8, size, added=size - 8)


@pytest.mark.parametrize("width, directive", ((2, ".short"), (4, ".long")))
@pytest.mark.parametrize("level", (1, 2))
def test_wide_strings(lab, linker, width, directive, level):
    """Strings of 4, 4 and 3 characters with their ends. 256 holds a zero byte, which ends nothing."""
    section = f".rodata.str{width}.{width}"
    merge_object(lab, "a", section, "aMS", width, f"{directive} 65, 256, 66, 0")
    merge_object(lab, "b", section, "aMS", width, f"{directive} 65, 256, 66, 0, 256, 66, 0")
    files = link(lab, ["a.o", "b.o"], linker, f"-Wl,-O{level}")
    tail = 3 * width * (merges_tails(linker, level) and linker != "gold")
    assert len(rodata(lab)) == 7 * width - tail
    assert figures(lab, files) == counted(3, 11 * width, 2, 7 * width, 7 * width - tail, duplicate=4 * width, tail=tail)


@pytest.mark.parametrize("linker, level", LEVELS)
def test_constants(lab, linker, level):
    """Zero is a constant like any other."""
    merge_object(lab, "a", ".rodata.cst8", "aM", 8, ".quad 1, 0, 1")
    merge_object(lab, "b", ".rodata.cst8", "aM", 8, ".quad 0, 3")
    files = link(lab, ["a.o", "b.o"], linker, f"-Wl,-O{level}")
    duplicate = 16 * merges_duplicates(linker, level)
    assert len(rodata(lab)) == 40 - duplicate
    assert figures(lab, files) == counted(5, 40, 3, 24, 40 - duplicate, duplicate=duplicate)


def test_a_pool_between_ordinary_data_of_the_same_bytes(lab, linker):
    lab.compile("before.s", '.section .rodata\n.globl before\nbefore: .asciz "same"\n', "-Wa,--noexecstack")
    lab.compile("after.s", '.section .rodata\n.globl after\nafter: .asciz "other"\n.zero 3\n', "-Wa,--noexecstack")
    strings_object(lab, "a", ["same", "other", "same"])
    files = link(lab, ["before.o", "a.o", "after.o"], linker)
    assert len(rodata(lab)) == 5 + 11 + 9
    assert figures(lab, files) == counted(3, 16, 2, 11, 11, duplicate=5)


def test_an_unused_member_brings_nothing(lab, linker):
    strings_object(lab, "a", ["same"])
    strings_object(lab, "unused", ["same", "more"])
    lab.sh("ar rc lib.a unused.o")
    assert figures(lab, link(lab, ["a.o", "lib.a"], linker)) == counted(1, 5, 1, 5, 5)


def test_the_linker_adds_its_name_to_the_comment(lab, linker):
    for name in "ab":
        strings_object(lab, name, ["compiler"], ".comment", "MS")
    files = link(lab, ["a.o", "b.o"], linker)
    (size,) = (section.size for section in elf.sections(lab.read("app")) if section.name == ".comment")
    assert (size > 9) == (linker in ("lld", "mold"))
    assert figures(lab, files, ".comment") == counted(2, 18, 1, 9, size, duplicate=9, added=size - 9)


@pytest.mark.parametrize("compression", ("zlib", "zstd"))
@pytest.mark.parametrize("compressed", (["a.o"], ["app"], ["a.o", "b.o", "app"]))
def test_compressed_strings(lab, compression, compressed):
    strings_object(lab, "a", ["x" * 299, "y" * 199], ".debug_str", "MS")
    strings_object(lab, "b", ["x" * 299, "y" * 99], ".debug_str", "MS")
    files = link(lab, ["a.o", "b.o"], "bfd")
    for file in compressed:
        lab.sh(f"objcopy --compress-debug-sections={compression} {file}")
        assert any(section.flags & elf.SHF_COMPRESSED for section in elf.sections(lab.read(file)))
    assert figures(lab, files, ".debug_str") == counted(4, 900, 3, 600, 500, duplicate=300, tail=100)


@pytest.mark.parametrize("linker", ("bfd", "gold"))
def test_an_unterminated_string_is_named_and_the_rest_reported(lab, linker):
    """The other linkers refuse the object."""
    merge_object(lab, "open", ".rodata.str1.1", "aMS", 1, '.asciz "closed"\n.ascii "open"')
    strings_object(lab, "a", ["int", "int"], ".debug_str", "MS")
    report = lab.json("strings", *link(lab, ["open.o", "a.o"], linker))
    (warning,) = report["warnings"]
    assert "open.o" in warning and ".rodata.str1.1" in warning
    pools = {pool["output"]: pool for pool in report["pools"]}
    assert (pools[".debug_str"]["duplicate_bytes"], pools[".debug_str"]["output_bytes"]) == (4, 4)
    assert pools[".rodata"]["unique_bytes"] >= len("closed\0")


def test_a_size_that_is_no_multiple_of_the_entry_size(lab):
    merge_object(lab, "a", ".rodata.cst8", "aM", 8, ".quad 1, 1, 2")
    odd = Elf64(lab.read("a.o"))
    odd.put(odd.index(".rodata.cst8"), "size", 20)
    lab.write("a.o", bytes(odd.bytes))
    report = lab.json("strings", "a.o")
    (warning,) = report["warnings"]
    assert "a.o" in warning and ".rodata.cst8" in warning
    assert report["pool_totals"]["duplicate_bytes"] == 8
