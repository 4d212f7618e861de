"""The pages, used as a reader would."""

import collections
import json
import re

import pytest
from builds import section_sizes

TAB, ENTER, ESCAPE, LEFT, RIGHT = "\ue004", "\ue007", "\ue00c", "\ue012", "\ue014"
SCRIPT = """MEMORY { FLASH : ORIGIN = 0x100000, LENGTH = 64K  RAM : ORIGIN = 0x200000, LENGTH = 32K }
SECTIONS { .text : { *(.text*) } >FLASH .rodata : { *(.rodata*) } >FLASH .data : { *(.data) } >RAM AT>FLASH
  .data.hot : { *(.data.hot.*) } >RAM AT>FLASH .bss : { *(.bss) } >RAM /DISCARD/ : { *(.eh_frame .note*) } }"""
MAIN = """extern char ring[], spare[]; const char *word(void);
__attribute__((section(".data.hot.ticks"))) char ticks[96] = {1};
void _start(void) { for (;;) ticks[ring[1]] = word()[spare[2]] + "said twice"[ring[3]]; }"""


def build(lab, ring=900, spare=300, factor=3, output="app"):
    lab.write("s.ld", SCRIPT)
    lab.compile("main.c", MAIN, "-fno-pie -g")
    net = f'char ring[{ring}] = {{1}}, spare[{spare}]; const char *word(void) {{ return "said twice"; }} int scale(int n) {{ return n ^ {factor}; }}'
    lab.compile("net/wire.c", net, "-fno-pie -g")
    usage = lab.run("record", "--", "ld", "-T", "s.ld", "main.o", "net/wire.o", "-o", output, "--print-memory-usage").stdout
    return {name: int(used) for name, used in re.findall(r"(\w+): +(\d+) B", usage)}


def data_of(lab, *arguments):
    text = lab.run("--format", "html", *arguments).stdout
    return json.loads(re.search(r'type="application/json">(.*?)</script>', text, re.S)[1])


def sums(data, word):
    dimensions = data["items"]["dimensions"]
    at = [dimension["word"] for dimension in dimensions].index(word)
    table, found = data["items"]["table"], collections.Counter()
    for row in range(0, len(table), len(dimensions) + 2):
        if dimensions[0]["word"] == "region" and (table[row] == dimensions[0]["any"]) == (word == "region"):
            continue
        found[data["texts"][dimensions[at]["names"][table[row + at]]]] += table[row + len(dimensions)]
    return found


def test_the_verdict_the_findings_and_the_regions(page):
    used = build(page.lab)
    page.show("app")
    assert page.texts("#verdict") == ["check failed with 1 error"]
    meters = page.run("return [...document.querySelectorAll('.meter')].map(bar => [bar.ariaLabel, +bar.ariaValueNow])")
    assert dict(meters) == used and len(used) == 2
    page.click("a", "Causes and fixes")
    assert page.rows() == [["main.o", ".data.hot.ticks", "96 B", "ticks"]]
    page.show("app", "--data=any")
    assert page.texts("#verdict") == ["check passed"]


def test_zooming_to_a_symbol_and_back(page):
    build(page.lab)
    page.show("app")
    sizes = section_sizes(page.lab, "app")
    assert {row[0]: row[1] for row in page.rows()[:-1]} == {name: f"{sizes[name]} B" for name in sizes if re.match(r"\.(text|r?o?data|bss)", name)}
    page.click(".frame[aria-label^='.data,'] b")
    assert page.texts(".trail a") == ["All", ".data"] and page.rows()[0][:2] == ["net/wire.o", "900 B"]
    page.click(".tile[aria-label^='ring,']")
    said = dict(re.findall(r"^  (\w+(?: by)?) +(.*)", page.lab.run("why", "ring", "app").stdout, re.M))
    assert said["from"] == "net/wire.o:(.data)" and said.items() <= page.facts().items()

    page.visit(link := page.driver.current_url)
    assert page.texts("#details h2 code") == ["ring"] and page.texts(".trail a") == ["All", ".data"]
    page.click("#details .close")
    assert not page.find("#details").is_displayed()
    page.back()
    assert page.driver.current_url == link and page.facts()["size"] == "900 B"


def test_tiles_are_as_large_as_their_bytes_and_show_what_is_hot(page):
    build(page.lab)
    page.show("app", fragment="#by=symbol")
    ring, spare, ticks = (page.find(f".tile[aria-label^='{name},']") for name in ("ring", "spare", "ticks"))
    areas = [tile.rect["width"] * tile.rect["height"] for tile in (ring, spare, ticks)]
    assert [900 * area / areas[0] for area in areas] == pytest.approx([900, 300, 96], rel=0.03)
    assert "max(3px, 100%)" in ticks.get_attribute("style") and "max(" not in ring.get_attribute("style")


def test_choosing_dimensions_sorting_and_searching(page):
    build(page.lab)
    page.show("app")
    page.act(lambda: page.find("select").send_keys("source"))
    assert [row[0] for row in page.rows()[:2]] == ["net/wire.c", "main.c"]
    page.click("th a", "Size")
    page.click("th a", "Size")
    assert [row[0] for row in page.rows()[-3:]] == ["main.c", "net/wire.c", "total"]
    page.keys("/")
    page.press("SPAR")
    assert [row[:3] for row in page.rows() if row[1] != "template"] == [["spare", "symbol", "300 B"], ["total", "", "300 B"]]
    page.back()
    assert page.find("#search").get_attribute("value") == "" and len(page.rows()) > 2


def test_the_keyboard_alone(page):
    build(page.lab)
    page.show("app", fragment="#by=section,symbol")

    def tab_to(label):
        for _ in range(40):
            page.keys(TAB)
            if (page.run("return document.activeElement.ariaLabel") or "").startswith(label):
                return
        pytest.fail(f"Tab never reaches {label}")

    tab_to(".bss")
    page.press(ENTER)
    tab_to("spare")
    page.press(ENTER)
    assert page.texts("#details h2 code") == ["spare"] and page.run("return document.activeElement.id") == "details"
    page.press(ESCAPE)
    page.press(ESCAPE)
    assert page.texts(".trail a") == ["All"]


def test_scattered_hot_code_and_its_samples_page_by_page(page):
    hot = '.section .text.hot.h{0},"ax"\n.type h{0},@function\nh{0}: .fill 16,1,0x5{0}\n.size h{0},16\n.section .text.c{0},"ax"\n.globl c{0}\nc{0}: .fill 8176,1,0x8{0}\n'
    page.lab.compile("a.s", "".join(hot.format(n) for n in range(3)) + ".text\n.globl _start\n_start:\n")
    page.lab.write("s.ld", "SECTIONS { . = 0x10000; .text : { *(.text*) } }")
    page.lab.write("samples.txt", "h1 70\nh2 5\n")
    page.lab.sh("ld -T s.ld a.o -o app")
    page.show("app", "a.o", "--profile", "samples.txt", fragment="#by=symbol")
    assert [(row[0], row[-1]) for row in page.rows() if row[-1]] == [("h1", "70"), ("h2", "5"), ("total", "75")]
    page.click("#tabs a", "Address space")
    page.click(".switch a", "4 KiB")
    assert page.texts(".caption .hot") == ["48 B hot on 3 pages"]
    bottoms = "const row = arguments[0].getContext('2d').getImageData(0, 20, 144, 1).data; return [0, 1, 2, 3, 4, 5].map(at => row.slice(96 * at + 40, 96 * at + 44))"
    assert [pixel[0] > 2 * pixel[2] for pixel in page.run(bottoms, page.find("canvas"))] == [True, False] * 3
    page.act(lambda: page.find("canvas").send_keys(ENTER))
    page.press(RIGHT)
    page.press(RIGHT)
    assert page.texts("#details h2") == ["0x12000"] and page.facts() == {"hot": "16 B", "plain": "3.98 KiB", "samples": "70"}
    page.click("#details a", "h1")
    assert page.facts()["prefix"] == "hot"


def test_who_brings_a_string(page):
    build(page.lab)
    page.show("app", fragment="#tab=strings")
    page.click("td a", "said twice")
    assert {"main.o", "net/wire.o"} <= set(re.findall(r"[\w/]+\.o", " ".join(page.texts("#details dd"))))
    assert [".rodata", "strings", "2", "1", "22 B", "11 B", "0 B", "11 B"] in page.rows()


def test_a_diff_opens_the_changed_instructions(page):
    build(page.lab, output="old")
    build(page.lab, ring=1000, spare=260, factor=5)
    page.show("diff", "old", "app", fragment="#by=owner,symbol&at=net/wire.o")
    assert page.texts("#verdict") == ["The builds differ"]
    assert [row[:2] for row in page.rows()[:2]] == [["ring", "+100 B"], ["spare", "\u221240 B"]]
    assert ["--hot" in page.find(f".tile[aria-label^='{name},']").get_attribute("style") for name in ("ring", "spare")] == [True, False]
    page.click("#tabs a", "Code and data")
    page.click("td a", "scale")
    assert [re.sub(r"\s+", " ", line) for line in page.texts(".code.bad, .code.good")] == ["- xorl $3, %eax", "+ xorl $5, %eax"]
    page.show("diff", "app", "app")
    assert page.texts("#verdict") == ["No change."]


def test_a_trend_names_the_owner_of_a_jump(page):
    for label, ring in ("one", 100), ("two", 700), ("three", 700):
        build(page.lab, ring=ring)
        page.lab.run("save", "app", "--label", label, "-o", f"{label}.secmap")
    page.show("trend", "one.secmap", "two.secmap", "three.secmap")
    assert page.texts("figcaption code")[:4] == ["FLASH", "RAM", "total", ".data"]
    page.act(lambda: page.find("svg").send_keys(ENTER))
    page.press(LEFT)
    assert page.texts("#details h2") == ["two"] and ["+600", ".data", "net/wire.o: ring"] in page.rows("#details")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_tab_fits_a_narrow_window(page, scheme):
    build(page.lab)
    page.show("app", width=360, scheme=scheme, fragment="#tab=summary")
    red = int(re.search(r"\d+", page.find("body").value_of_css_property("background-color"))[0])
    assert (red < 128) == (scheme == "dark")
    for tab in page.texts("#tabs a"):
        page.click("#tabs a", tab)
        assert page.run("return document.documentElement.scrollWidth") <= 360, tab


def test_names_stay_text(page):
    name = "</script><!--<script><img src=x onerror=document.title=1>&amp;#a=b%20\\x"
    blank = "Q" * (len(name) + 1)
    page.lab.compile("a.c", f"char {blank}[64] = {{1}}; void _start(void) {{}}")
    page.lab.write("<b>.o", page.lab.read("a.o").replace(blank.encode(), name.encode() + b"\xff"))
    page.lab.sh("ld '<b>.o' -o '<i>'")
    page.show("<i>", "<b>.o", fragment="#by=symbol")
    page.click("td a", f"{name}\\xff")
    page.visit(page.driver.current_url)
    assert page.texts("#details h2 code") == [f"{name}\\xff"] and page.facts()["from"] == "<b>.o:(.data)"
    assert page.driver.title == "<i> \u2013 secmap" and page.texts("img") == []
    assert page.run("return performance.getEntriesByType('resource').length") == 0


@pytest.mark.parametrize("fragment", ["#tab=x&by=x,,&at=x&open=x&sort=items.99.x&colour=x", "#tab=space&open=0.1e9&page=0", "#tab=strings&open=0.length"])
@pytest.mark.parametrize("files", [["app"], ["main.o"], ["stripped"]], ids=["recorded", "object", "stripped"])
def test_any_files_and_any_fragment_give_a_page(page, files, fragment):
    build(page.lab)
    page.lab.sh("strip app -o stripped")
    page.show(*files, fragment=fragment)
    assert page.texts("main .card") and not page.find("#details").is_displayed()


def test_each_dimension_sums_as_size_does(lab):
    build(lab)
    data = data_of(lab, "app")
    words = [dimension["word"] for dimension in data["items"]["dimensions"]]
    assert {"region", "segment", "section", "prefix", "owner", "directory", "source", "symbol"} <= set(words)
    for word in words:
        assert sums(data, word) == {row["name"]: row["bytes"] for row in lab.json("size", "app", "--by", word)["size"]["rows"]}, word


def test_what_is_left_out_is_summed(lab):
    count = 13000
    lab.compile("a.s", ".data\n" + "".join(f".type v{n},@object\nv{n}: .fill {1 + n // 1000}\n.size v{n},.-v{n}\n" for n in range(count)))
    found = sums(data_of(lab, "a.o"), "symbol")
    assert found["(1,000 smaller)"] == 1000 and found["v12999"] == 13 and len(found) == 12001
    assert sum(found.values()) == section_sizes(lab, "a.o")[".data"]
