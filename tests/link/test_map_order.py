"""`map` in address order and over a range, and how it writes names."""

import re

import pytest
import truth
from sample import EACH

SOURCE = """
    namespace shop { int stock[40] = {1}; __attribute__((noinline)) int count(int n) { return stock[n] + 7; } }
    extern "C" int puts(const char *);
    int main(int n, char **) { puts("hello"); return shop::count(n); }
"""


@pytest.fixture
def link(lab):
    lab.compile("a.cc", SOURCE, EACH, "clang-22")
    return truth.link(lab, "a.o", "lld")


def rows(lab, *arguments):
    """Whether each row is an output section, and its size, address and name."""
    heading, *lines = lab.run("map", "--bytes", *arguments).stdout.splitlines()
    found = [(re.match(r" *(\d+) +(0x\w+)", line), line[heading.index("Name") :]) for line in lines]
    return [(name[0] != " ", int(start[1]), int(start[2], 16), name.strip()) for start, name in found if start]


def kept(link, name):
    (row,) = [row for row in link.map.rows if row.name == name]
    return row


def test_address_order_tiles_each_section_as_the_linker_did(lab, link):
    listed = rows(lab, "app", *link.inputs(), "--sort", "address")
    starts = [address for is_output, _, address, _ in listed if is_output]
    assert starts == sorted(address for address in link.starts.values() if address)
    cursor = end = 0
    for is_output, size, address, _ in listed:
        assert cursor == (end if is_output else address)
        cursor, end = (address, address + size) if is_output else (address + size, end)
    count = kept(link, ".text._ZN4shop5countEi")
    assert (False, count.size, count.address, "a.o: .text.shop::count(int)") in listed


def test_a_range_takes_what_reaches_into_it(lab, link):
    count, main = kept(link, ".text._ZN4shop5countEi"), kept(link, ".text.main")

    def picked(text):
        return [row["name"] for row in lab.json("map", "app", *link.inputs(), "--range", text)["input_sections"]]

    assert picked(f"{count.address + 1:#x}") == picked(f"{count.address:#x}-{main.address:#x}") == [count.name]
    assert picked(f"{count.address + count.size - 1}+{main.address - count.address - count.size + 2}") == [count.name, main.name]
    assert [row[3] for row in rows(lab, "app", "a.o", "--range", hex(main.address))] == [".text", "a.o: .text.main"]
    assert rows(lab, "app", "--range", hex(count.address + 2))[1:] == [(False, count.size, count.address, "shop::count(int)")]
    assert "No section matches" in lab.run("map", "app", "a.o", "--range", "0x70000000+1M").stdout


@pytest.mark.parametrize("text", ("", "main", "0x20-0x10", "0x20-0x20", "0x20+0", "0x20-", "0xffffffffffffffff+2"))
def test_a_range_that_is_none(lab, text):
    assert "is not a range of addresses" in lab.run("map", "app", f"--range={text}", status=2).stderr


def test_objects_have_no_addresses(lab, link):
    assert "add the linked file" in lab.run("map", "a.o", "--sort", "address", status=2).stderr


def test_text_has_short_names_and_json_exact_ones(lab, link):
    for command in (("map", "--all"), ("map", "--sort", "address"), ("why", "_start"), ("strings", "--by", "file")):
        text = lab.run(*command, "app", *link.inputs()).stdout
        assert "crt1.o" in text and not re.search(r"/\w*crt1.o", text) and "_ZN" not in text, command
    sections = lab.json("map", "app", *link.inputs())["input_sections"]
    assert ".text._ZN4shop5countEi" in {row["name"] for row in sections}
    assert {row["file"] for row in sections} <= set(link.inputs())
