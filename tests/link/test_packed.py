"""Files that are compressed whole."""

import pytest
from lab import need
from sample import assert_refused

PACKERS = pytest.mark.parametrize("packer", ["xz", "zstd", "gzip"])


def module(lab):
    lab.compile("a.c", "int hits[9]; int init_module(void) { return hits[1]++; }", "-g -fno-pie")
    lab.sh("ld -r a.o -o m.ko; ar rc lib.a a.o; ld -e init_module a.o -o app")


def without_names(report):
    return str(report).replace(".packed", "")


@PACKERS
def test_reads_like_the_plain_file(lab, packer):
    need(packer)
    module(lab)
    lab.sh(f"for file in a.o m.ko lib.a app; do {packer} <$file >$file.packed; done")
    for files in (["--linked", "m.ko", "a.o"], ["m.ko"], ["app", "lib.a"]):
        packed = [file if file[0] == "-" else f"{file}.packed" for file in files]
        for command in (["map"], ["size", "--by", "source,symbol"]):
            assert without_names(lab.json(*command, *packed)) == str(lab.json(*command, *files))


@PACKERS
def test_streams_in_a_row_and_below_a_directory(lab, packer):
    need(packer)
    module(lab)
    lab.sh(f"mkdir d; (head -c 99 m.ko | {packer}; tail -c +100 m.ko | {packer}) >d/m.ko.z; {packer} <a.c >d/notes.z")
    assert lab.json("size", "d")["size"] == lab.json("size", "m.ko")["size"]


@PACKERS
def test_damage_and_bombs_are_refused(lab, packer):
    need(packer)
    module(lab)
    lab.sh(f"{packer} <m.ko >whole; head -c -9 whole >cut; head -c 8M /dev/zero | {packer} >zeros")
    assert_refused(lab, ["size", "cut"], f"cut: is compressed with {packer}, and is truncated or damaged")
    lab.write("bomb", lab.read("whole") + lab.read("zeros") * 12)
    assert_refused(lab, ["size", "bomb"], "bomb: unpacks to more than the limit of")


def test_what_a_linker_took_as_raw_data_stays_so(lab):
    module(lab)
    lab.sh("gzip <a.o | head -c -9 >blob.gz; ld -e init_module a.o -b binary blob.gz --dependency-file=app.d -o app")
    assert [row["file"] for row in lab.json("map", "app", "--deps", "app.d")["inputs"]] == ["a.o"]
