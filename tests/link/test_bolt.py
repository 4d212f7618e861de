"""What BOLT made of a link is read as the layout that it is."""

import pytest
from lab import NM, need
from prefixed import errors, sections

SOURCE = """
    __attribute__((noipa)) int busy(int n) { __asm__(".fill 9000, 1, 0x90"); return n + 1; }
    __attribute__((noipa, hot)) int idle(int n) { return n + 2; }
    __attribute__((section(".data.hot.count"))) int count = 1;
    int main(int n) { return n > 5 ? idle(n) : busy(count) != 2; }
"""


def bolt(lab, linker="bfd", options="-lite=0"):
    need("llvm-bolt-22")
    lab.compile("a.c", SOURCE)
    lab.link("a.o -Wl,--emit-relocs", linker)
    lab.write("a.fdata", "no_lbr\n1 busy 0 900\n1 main 0 90\n")
    lab.sh(f"llvm-bolt-22 app -o bolted -data a.fdata -reorder-functions=exec-count -keep-nops {options} && ./bolted")


def code_rows(lab, *files):
    return {row["prefix"]: row for row in lab.json("prefixes", *files)["prefixes"] if row["family"] == "text"}


def test_the_linker_keeps_its_name(lab, linker):
    bolt(lab, linker)
    before, after = (lab.json("map", file)["output"] for file in ("app", "bolted"))
    assert (after["linker"], after["linker_version"]) == (linker, before["linker_version"])


@pytest.mark.parametrize("files", (["bolted"], ["bolted", "--deps", "app.d"], ["stripped"], ["saved.secmap"]), ids=" ".join)
def test_hot_and_cold(lab, files):
    bolt(lab)
    lab.sh("llvm-strip-22 bolted -o stripped")
    lab.run("save", "bolted", "--deps", "app.d", "-o", "saved.secmap")
    rows, found = code_rows(lab, *files), sections(lab, "bolted")
    for prefix, name in (("hot", ".text"), ("unlikely", ".text.cold")):
        start, size = found[name]
        assert rows[prefix]["outputs"] == [{"name": name, "bytes": size}]
        assert rows[prefix]["pages"] == (start + size - 1) // 4096 - start // 4096 + 1
    assert lab.json("summary", *files)["summary"]["layouts"]["text"] == "split"
    for layout in ("no-hot", "cold", "split"):
        assert lab.json("check", f"--text={layout}", *files)["passed"]
    (finding,) = errors(lab.json("check", "--text=merged", *files, status=1))
    assert ".text.cold" in finding["message"] and "BOLT" in finding["hint"]


def test_a_hot_range_with_no_cold_section(lab):
    bolt(lab, options="-lite=1")
    assert ".text.cold" not in sections(lab, "bolted") and "__hot_start" in lab.sh(f"{NM} bolted")
    assert [output["name"] for output in code_rows(lab, "bolted")["hot"]["outputs"]] == [".text"]


def test_without_a_profile_nothing_is_hot(lab):
    bolt(lab)
    lab.sh("llvm-bolt-22 app -o plain")
    assert set(code_rows(lab, "plain")) == {None}
    assert "give the file that the linker wrote" in lab.run("suggest", "order", "bolted", "a.o", status=2).stderr


def test_samples_go_by_bolts_labels(lab):
    bolt(lab)
    lab.write("counts.txt", "busy 70\nidle 30\n")
    rows = lab.json("profile", "counts.txt", "bolted", "a.o")["samples"]["prefixes"]
    assert {row["prefix"]: row["samples"] for row in rows if row["samples"]} == {"hot": 70, "unlikely": 30}
