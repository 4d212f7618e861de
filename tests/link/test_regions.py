"""How full the memory regions are, held against ld --print-memory-usage, objdump and readelf."""

import os
import re

import pytest
from firmware import BOARD, LD, RandomScript, build, link, parse_usage, usage
from lab import need

SEEDS = range(*map(int, os.environ.get("SECMAP_SCRIPTS", "0:40").split(":")))
BY_HAND = ["--region", "FLASH=0x08000000:8K", "--region=RAM=0x20000000:4000"]
OVERLAY = BOARD.replace(".bss :", "OVERLAY : { .one { *(.one) } .two { *(.two) } } >RAM AT>FLASH\n .bss :")
OVERLAID = [(".one", "ax", 64, 4), (".two", "ax", 128, 4)]
# As on an ESP32, where two regions are one memory.
TWINS = BOARD.replace("MEMORY {", "MEMORY { IRAM : org = 0x20000000, len = 4000")


def headers(lab, file="app"):
    """Each loaded section's size, address and load address."""
    rows = re.findall(r"(\.\S+) +(\w+) +(\w+) +(\w+) .*\n.*ALLOC", lab.sh(f"arm-none-eabi-objdump -h {file}"))
    return {name: tuple(int(number, 16) for number in numbers) for name, *numbers in rows}


def rows(lab, by, *arguments):
    def nest(level):
        return {row["name"]: nest(row["rows"]) if row["rows"] else row["bytes"] for row in level}

    return nest(lab.json("size", "--by", by, *arguments)["size"]["rows"])


@pytest.mark.parametrize("seed", SEEDS)
def test_random_scripts_agree_with_ld(lab, seed):
    RandomScript(seed).write(lab)
    expected = link(lab, "-e 0 -T app.ld app.o -Map app.map -o app")
    assert len(expected) == 5
    report = lab.json("size", "app", "--script", "app.ld", "--by", "region")
    assert {region["name"]: (region["used"], region["length"]) for region in report["regions"]} == expected
    assert report["warnings"] == []
    assert {row["name"]: row["bytes"] for row in report["size"]["rows"]} == {
        name: used for name, (used, _) in expected.items() if used
    }
    assert usage(lab, "app", "--map", "app.map") == expected


def test_every_source_of_regions_gives_the_same(lab):
    expected = build(lab)
    assert expected == {"FLASH": (348, 8192), "RAM": (3072, 4000)}
    lab.sh(f"{LD} -e 0 -T app.ld app.o --dependency-file app.d -o app; cp app stripped; arm-none-eabi-strip stripped")
    lab.run("save", "app", "--script", "app.ld", "-o", "with.secmap")
    lab.run("save", "app", "-o", "without.secmap")
    lab.run("app", "app.o", "--script", "app.ld", "--json", "-o", "with.json")
    for files in ["app app.ld", "app --deps app.d", "--map app.map", "stripped --script app.ld", "with.secmap", "with.json"]:
        assert usage(lab, *files.split(), command="summary") == expected, files
    assert usage(lab, "without.secmap", "--script", "app.ld") == usage(lab, "app", *BY_HAND) == expected
    lab.sh("rm app.o")
    assert usage(lab, "--map", "app.map") == expected


@pytest.mark.parametrize("linker", [LD, "ld.lld-22"])
def test_a_record_has_the_scripts_of_its_link(lab, linker):
    need(linker)
    build(lab)
    memory, _, sections = BOARD.replace("8K", "ROM_SIZE").partition("SECTIONS")
    lab.write("chips/memory.ld", memory)
    lab.write("app.ld", f"INCLUDE memory.ld\nSECTIONS{sections}")
    arguments = "-e 0 --defsym=ROM_SIZE=16K -L chips -T app.ld app.o -o app --print-memory-usage"
    expected = parse_usage(lab.run("record", linker, *arguments.split()).stdout)
    lab.sh("rm -r chips app.ld")
    assert usage(lab, "app") == expected and expected["FLASH"] == (348, 16384)


def test_load_addresses_are_objdumps(lab):
    build(lab, script=OVERLAY, more=OVERLAID)
    lab.run("save", "app", "-o", "app.secmap")
    expected = {name: hex(stored) for name, (_, _, stored) in headers(lab).items()}
    assert len({expected[name] for name in (".data", ".one", ".two")}) == 3
    for file in ("app", "app.secmap"):
        sections = lab.json("map", file)["output_sections"]
        assert {section["name"]: section["load_address"] for section in sections if section["allocated"]} == expected


def test_an_overlay_is_stored_whole_and_runs_in_one_place(lab):
    build(lab, script=OVERLAY, more=OVERLAID)
    assert rows(lab, "region,section", "app", "--script", "app.ld") == {
        "FLASH": {".text": 100, ".rodata": 200, ".data": 48, ".one": 64, ".two": 128},
        "RAM": {".data": 48, ".two": 128, ".bss": 2000, ".stack": 1024},
    }
    in_file = rows(lab, "region", "app", "--script", "app.ld", "--measure", "file")
    assert in_file["FLASH"] == 540 and "RAM" not in in_file and sum(in_file.values()) == len(lab.read("app"))
    assert {match["output"] for match in lab.json("why", "0x20000031", "app")["why"]["matches"]} == {".one", ".two"}


def test_a_load_image_at_a_given_address_counts_though_ld_leaves_it_out(lab):
    by_ld = build(lab, script=BOARD.replace(".data : {", ".data : AT(ADDR(.rodata) + SIZEOF(.rodata)) {").replace("AT>FLASH", ""))
    lab.sh("arm-none-eabi-objcopy -O binary app app.bin")
    assert usage(lab, "app", "--script", "app.ld")["FLASH"][0] == len(lab.read("app.bin")) == by_ld["FLASH"][0] + 48


def test_only_the_script_tells_overlapping_regions_apart(lab):
    expected = build(lab, script=TWINS)
    assert usage(lab, "app", "--script", "app.ld") == expected and expected["IRAM"][0] == 0
    regions = lab.json("size", "app", "--map", "app.map")["regions"]
    assert [region["name"] for region in regions if region["ambiguous"]] == ["IRAM", "RAM"]
    assert "--script" in lab.run("check", "app", "--map", "app.map", "--max-size", "IRAM=10", status=2).stderr
    lab.run("check", "app", "--map", "app.map", "--max-size", "RAM=90%")
    lab.run("check", "app", "--script", "app.ld", "--max-size", "IRAM=10")


def test_a_region_that_is_too_small_overflows(lab):
    expected = build(lab)
    assert usage(lab, "app", "--script", "app.ld", "--region", "FLASH=0x08000000:64") == {**expected, "FLASH": (348, 64)}
    assert "284 B over" in lab.run("summary", "app", "--script", "app.ld", "--region", "FLASH=0x08000000:64").stdout


def test_why_answers_for_a_load_address(lab):
    build(lab)
    _, address, stored = headers(lab)[".data"]
    [match] = lab.json("why", hex(stored + 5), "app", "app.o")["why"]["matches"]
    assert (match["symbol"], match["symbol_offset"]) == ("in_data", 5)
    assert (match["name"], match["address"], match["load_address"]) == (hex(stored + 5), hex(address + 5), hex(stored + 5))
    assert f"at {stored:#x} in FLASH" in lab.run("why", "in_data", "app", "--script", "app.ld").stdout
    assert "no section holds" in lab.run("why", hex(stored + 48), "app", status=2).stderr  # .bss is not stored


@pytest.mark.parametrize("files", ["app --map app.map", "app --script app.ld", "app app.o", "lld --map lld.map"])
def test_a_stack_is_reserved_and_not_unknown(lab, files):
    need("ld.lld-22")
    build(lab)
    lab.sh("ld.lld-22 -e 0 -T app.ld app.o -Map lld.map -o lld")
    lab.run("save", *files.split(), "-o", "saved.secmap")
    for arguments in (files.split(), ["saved.secmap"]):
        sections = lab.json("map", *arguments)["output_sections"]
        assert {section["name"]: section["bytes"]["reserved"] for section in sections if section["bytes"]["reserved"]} == {".stack": 1024}
    assert rows(lab, "symbol", *files.split())["(reserved)"] == 1024
    assert "reserved" in lab.run("why", "0x20000900", *files.split()).stdout


def test_room_beside_inputs_is_reserved_only_where_that_is_shown(lab):
    build(lab, script=BOARD.replace("*(.bss*)", "*(.bss*) . += 100; . = ALIGN(256);"))

    def bss(*files):
        return next(section["bytes"] for section in lab.json("map", *files)["output_sections"] if section["name"] == ".bss")

    assert bss("app", "--map", "app.map") == dict(inputs=2000, merged=0, linker=0, padding=156, unknown=0, reserved=100)
    assert bss("app", "--script", "app.ld")["reserved"] == bss("app", "app.o")["reserved"] == 0


def test_a_variable_in_a_section_named_heap_is_not_reserved_room(lab):
    build(lab, script=BOARD.replace(".stack (NOLOAD) : { . = . + 1K; }", ".heap : { . += 4; }"), more=[(".heap", "awz", 512, 4)])
    assert rows(lab, "section,symbol", "app", "--script", "app.ld")[".heap"]["in_heap"] == 512
    assert lab.json("summary", "app", "--script", "app.ld")["summary"]["bytes"]["reserved"] < 512


def test_without_regions_the_stored_and_the_run_time_size_are_given(lab):
    build(lab)
    text, data, bss = map(int, lab.sh("arm-none-eabi-size app").splitlines()[1].split()[:3])
    report = lab.json("size", "app")
    assert report["regions"] == []
    assert report["image"] == dict(stored_bytes=text + data, run_time_bytes=text + data + bss, writable_bytes=data + bss, outside_bytes=None)
    for command in ("size", "summary"):
        assert f"{text + data} bytes stored; {text + data + bss} bytes at run time" in lab.run(command, "app", "--bytes").stdout
    assert "--script" in lab.run("size", "app", "--by", "region").stdout


def test_segments_hold_the_sections_that_readelf_lists(lab):
    lab.compile("a.c", "int a = 1; int b[99]; int main(void) { return b[a]; }")
    lab.link("a.o")
    printed = lab.sh("readelf -lW app")
    kinds = re.findall(r"^  ([A-Z_]+) +0x.* ([R ][W ][E ]) 0x\w+$", printed, re.MULTILINE)
    members = re.findall(r"^   \d\d +(.*)$", printed, re.MULTILINE)
    loads = [(flags, set(names.split())) for (kind, flags), names in zip(kinds, members) if kind == "LOAD"]
    expected = {f"LOAD {n} {flags.translate(str.maketrans('RWE ', 'rwx-'))}": names for n, (flags, names) in enumerate(loads)}
    assert {name: set(sections) for name, sections in rows(lab, "segment,section", "app").items()} == expected


@pytest.mark.parametrize("command", ["summary", "size"])
def test_each_region_has_a_bar(lab, command):
    build(lab)
    text = lab.run(command, "app", "--script", "app.ld", env={"LC_ALL": "C"}).stdout
    assert re.search(r"348 B +8.00 KiB +4.2% +#\.{19} +7.66 KiB +FLASH\n.* 76.8% +#{15}\.{5} +928 B +RAM\n", text)
    assert f"| {'█' * 15}{'░' * 5} |" in lab.run(command, "app", "--script", "app.ld", "--format", "markdown").stdout
    assert "In no region: 3.00 KiB, of .data at 0x20000000" in lab.run(command, "app", *BY_HAND[:2]).stdout


@pytest.mark.parametrize(
    "budget, status",
    [("RAM=3072", 0), ("RAM=3071", 1), ("RAM=76.8%", 0), ("RAM=76.7%", 1), ("region:F*=347", 1), ("FLASH,RAM=3420", 0),
     ("FLASH,RAM=3419", 1), ("ROM=1M", 2), (".text=50%", 2), ("RAM,.text=1M", 2), ("RAM,ROM=1M", 2)],
)  # fmt: skip
def test_a_limit_on_a_region(lab, budget, status):
    build(lab)
    lab.run("check", "app", "--script", "app.ld", "--max-size", budget, status=status)


def test_a_region_budget_names_its_causes_and_may_stand_in_a_config(lab):
    build(lab)
    lab.write("gate.conf", "script app.ld\nmax-size RAM=50%\n")
    [finding] = lab.json("check", "app", "app.o", "--config", "gate.conf", status=1)["findings"]
    assert "3072 bytes, 1072 over its limit of 2000 (50%)" in finding["message"]
    assert [cause["bytes"] for cause in finding["causes"]] == [2000, 1024, 48]


@pytest.mark.parametrize("regions", [[], ["--region", "FLASH=0x800000:8K"], ["--region", "FLASH=0x08000010:8K"], ["--script", "app.s"]])
def test_a_region_that_cannot_be_seen_does_not_pass(lab, regions):
    build(lab)
    assert "region" in lab.run("check", "app", *regions, "--max-size", "FLASH=90%", status=2).stderr


@pytest.mark.parametrize("regions", ["--script new.ld", "--map new.map"])
def test_growth_that_is_spread_over_sections(lab, regions):
    before, after = build(lab, "old"), build(lab, "new", text=600, rodata=700, data=472)
    growth = after["FLASH"][0] - before["FLASH"][0]
    arguments = ["check", "new", *regions.split(), "--baseline", "old", "--max-growth"]
    lab.run(*arguments, f"FLASH={growth}")
    assert "grew by 1424 bytes" in lab.run(*arguments, f"FLASH={growth - 1}", status=1).stdout


@pytest.mark.parametrize("last", [".key 0x20000f00 (NOLOAD) : { . += 4; }", ".heap (NOLOAD) : { . = ALIGN(4); . = ORIGIN(RAM) + LENGTH(RAM); }"])
def test_growth_is_seen_below_a_fixed_end(lab, last):
    script = BOARD.replace(".stack (NOLOAD) : { . = . + 1K; }", last)
    assert build(lab, "old", script)["RAM"] == build(lab, "new", script, bss=2600)["RAM"]
    arguments = ["check", "new", "--script", "new.ld", "--baseline", "old", "--max-growth"]
    lab.run(*arguments, "RAM=600")
    lab.run(*arguments, "RAM=599", status=1)


def test_a_diff_gives_each_regions_change(lab):
    before, after = build(lab, "old"), build(lab, "new", BOARD.replace("8K", "16K"), data=148)
    changes = lab.json("diff", "old", "--script", "old.ld", "--vs", "new", "--script", "new.ld")["diff"]["regions"]
    assert changes == [
        dict(name=name, old=before[name][0], new=used, delta=100, old_length=before[name][1], length=length)
        for name, (used, length) in after.items()
    ]
    for arguments in ("old new --script new.ld", "old --vs new --map new.map"):
        assert re.search(r"\+100 +348 B +448 B .* FLASH\n", lab.run("diff", *arguments.split()).stdout)
