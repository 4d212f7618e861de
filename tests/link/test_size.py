"""`secmap size`, and its dimensions in `diff` and in budgets."""

import re

import pytest
from builds import build, section_sizes
from lab import LINKERS, Lab, need
from sizes import assert_adds_up, by_name, loaded_sections, size, symbols

FLAGS = "-O1 -ffunction-sections -fdata-sections"
EVERY_DIMENSION = "segment,section,prefix,archive,owner,directory,source,namespace,template,symbol"


def sources(*factors):
    calls = " + ".join(f"scale<{factor}>(x)" for factor in factors)
    return {
        "main.cc": "namespace net { int send(int); } extern char table[];\n"
        'int main(int n, char **) { return net::send(n) + table[n] + "some text"[n]; }',
        "net.cc": "namespace net { namespace wire {\n"
        "template <int N> __attribute__((noinline)) int scale(int x) { return x * N + N / 3; } }\n"
        f"char buffer[300]; int send(int x) {{ using namespace wire; return buffer[x] + {calls}; }} }}",
        "table.c": '__attribute__((section(".data.hot.table"))) char table[5000] = {1};',
    }


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("size"))
    old = build(lab, "old", sources(77, 78), flags=FLAGS, archive=("net.o", "table.o"))
    return lab, old, build(lab, "new", sources(77, 78, 79), flags=FLAGS, archive=("net.o", "table.o"))


def code_of(lab, path, pattern):
    return sum(bytes_ for name, (_, bytes_) in symbols(lab, path).items() if re.search(pattern, name))


@pytest.mark.parametrize("linker", LINKERS)
def test_every_level_adds_up_to_the_sections_and_the_file(lab, linker):
    files = build(lab, "b", sources(77), linker, f"{FLAGS} -g", "-Wl,--compress-debug-sections=zlib")
    for side in files, files[:1]:
        assert size(lab, side, "section") == loaded_sections(lab, files[0])
        deep = lab.json("size", *side, "--by", EVERY_DIMENSION)["size"]
        assert_adds_up(deep["rows"], sum(loaded_sections(lab, files[0]).values()))
        stored = size(lab, side, "section,symbol", "--measure", "file")
        assert sum(sum(rows.values()) for rows in stored.values()) == len(lab.read(files[0]))
        assert ".bss" not in stored and sum(stored[".debug_info"].values()) == section_sizes(lab, files[0])[".debug_info"]


def test_archives_owners_and_prefixes(builds):
    lab, _, new = builds
    assert size(lab, new, "archive,owner,prefix", "--section", ".data")["new/libx.a"] == {
        "new/libx.a(table.o)": {"hot": 5000}
    }
    assert size(lab, new, "section", "--file", "net.o") == {".text": code_of(lab, new[0], "^_ZN3net4"), ".bss": 300}
    assert size(lab, new, "symbol", "--section", ".data.hot.*") == {"table": 5000}
    assert "came without its objects" in lab.run("size", new[0], "--by", "owner").stdout


def test_objects_alone(builds):
    lab, _, _ = builds
    assert size(lab, ["new/table.o"], "section,symbol") == {".data.hot": {"table": 5000}}
    assert "_ZN3net6bufferE" not in size(lab, ["new/net.o"], "symbol", "--measure", "file")


def test_namespaces_go_deeper_when_repeated_and_templates_count_their_instances(builds):
    lab, _, new = builds
    assert size(lab, new[:1], "namespace,namespace", "--section", ".text")["net"] == {
        "net::wire": code_of(lab, new[0], "scale"),
        "net": code_of(lab, new[0], "send"),
    }
    rows = lab.json("size", new[0], "--by", "template,symbol")["size"]["rows"]
    assert [(row["name"], row["instances"], len(row["rows"])) for row in rows if "instances" in row] == [
        ("net::wire::scale<>", 3, 3)
    ]


@pytest.mark.parametrize("mangling", ["legacy", "v0"])
def test_rust_by_crate_and_generic(lab, mangling):
    need("rustc")
    lab.write(
        "shop.rs",
        "#![no_std]\npub struct Cart(u32); pub trait Price { fn price(&self) -> u32; }\n"
        "impl Price for u8 { #[inline(never)] fn price(&self) -> u32 { *self as u32 ^ 5 } }\n"
        "impl core::ops::Neg for Cart { type Output = u32; #[inline(never)] fn neg(self) -> u32 { self.0 ^ 9 } }\n"
        "#[inline(never)] fn twice<T: Into<u64>>(t: T) -> u64 { t.into() * 3 + core::mem::size_of::<T>() as u64 }\n"
        "pub fn sum(a: u8, b: u16, c: u32) -> u64 { twice(a) + twice(b) + twice(c) }\n",
    )
    options = f"-O --crate-type=rlib --emit=obj -Zunstable-options -Csymbol-mangling-version={mangling}"
    lab.sh(f"RUSTC_BOOTSTRAP=1 rustc {options} shop.rs")
    lab.link("-shared -nostdlib shop.o")
    assert size(lab, ["app"], "namespace", "--section", ".text")["shop"] == code_of(lab, "app", "shop")
    (twice,) = (row for row in lab.json("size", "app", "--by", "template")["size"]["rows"] if "twice" in row["name"])
    assert twice["instances"] == 3


def test_text_and_markdown_sum_what_they_leave_out(builds):
    lab, _, new = builds
    lines = lab.run("size", new[0], "--top", "2", "--bytes").stdout.splitlines()[1:]
    sizes = [int(line.split()[0]) for line in lines]
    assert "more" in lines[2] and sum(sizes[:3]) == sizes[3] == sum(loaded_sections(lab, new[0]).values())
    page = lab.run("size", new[0], "--by", "namespace,symbol", "--format", "markdown").stdout
    assert "| Namespace | Symbol |" in page and "|  | `net::buffer` |" in page


@pytest.mark.parametrize("by", ["sections", "section,", "symbol,string", ",".join(["symbol"] * 12)])
def test_a_wrong_dimension_is_refused(builds, by):
    lab, old, new = builds
    assert "--by" in lab.run("size", new[0], "--by", by, status=2).stderr
    assert "--by" in lab.run("diff", old[0], new[0], "--by", by, status=2).stderr


def test_the_map_of_a_file_alone_lists_its_symbols(builds):
    lab, _, new = builds
    address, bytes_ = symbols(lab, new[0])["_ZN3net6bufferE"]
    assert re.search(rf"^ *{bytes_} +{address:#x} +net::buffer$", lab.run("map", new[0], "--bytes").stdout, re.M)


def test_diff_by_dimensions_pairs_owners_across_folders(builds):
    lab, old, new = builds
    change = lab.json("diff", *old, "--vs", *new, "--by", "owner,template", "--section", ".text")["diff"]["size"]
    assert_adds_up(change["rows"], section_sizes(lab, new[0])[".text"] - section_sizes(lab, old[0])[".text"], "delta")
    owners = {name: rows for name, rows in by_name(change["rows"], "delta").items() if name[0] != "("}
    assert owners == {
        "new/libx.a(net.o)": {
            "net::wire::scale<>": code_of(lab, new[0], "scaleILi79"),
            "net::send(int)": code_of(lab, new[0], "send") - code_of(lab, old[0], "send"),
        }
    }
    assert "scale<> (3 instances, was 2)" in lab.run("diff", old[0], new[0], "--by", "template").stdout


def test_diff_refuses_a_dimension_that_one_side_cannot_answer(builds):
    lab, old, new = builds
    lab.sh("strip new/app -o stripped")
    assert "is stripped" in lab.run("diff", old[0], "stripped", "--by", "namespace", status=2).stderr
    assert "its objects" in lab.run("diff", *old, "--vs", new[0], "--by", "owner,symbol", status=2).stderr


def test_a_report_against_its_files_has_no_change(builds):
    lab, _, new = builds
    lab.run("--json", *new, "-o", "report.json")
    assert lab.json("diff", "report.json", "--vs", *new, "--by", "owner,symbol")["diff"]["size"]["rows"] == []


def budget_size(lab, files, target):
    return lab.json("check", *files, "--data=any", "--max-size", f"{target}=1G")["budgets"][0]["size"]


def test_what_a_budget_counts(builds):
    lab, _, new = builds
    sections = loaded_sections(lab, new[0])
    assert budget_size(lab, new, "loaded") == sum(sections.values())
    assert budget_size(lab, new, ".text,.data,.t*") == sections[".text"] + sections[".data"]
    assert budget_size(lab, new, "owner:table.o") == 5000
    assert budget_size(lab, new, "archive:libx.a") == 5300 + code_of(lab, new[0], "^_ZN3net4")
    assert budget_size(lab, new[:1], "symbol:table,net::buffer,section:.bss") == 5000 + sections[".bss"]
    assert budget_size(lab, new[:1], "namespace:net::wire") == size(lab, new[:1], "template")["net::wire::scale<>"]


def test_a_row_that_grew_fails_and_names_its_symbols(builds):
    lab, old, new = builds
    growth = size(lab, new[:1], "namespace")["net"] - size(lab, old[:1], "namespace")["net"]
    check = ("check", new[0], "--baseline", old[0], "--max-growth")
    lab.run(*check, f"namespace:net={growth}")
    assert "scale<79>" in lab.run(*check, f"namespace:net={growth - 1}", status=1).stdout


def test_a_budget_does_not_pass_on_rows_that_it_cannot_see(builds):
    lab, old, new = builds
    lab.sh("strip new/app -o stripped")
    for arguments, reason in [
        (["stripped", "--baseline", old[0], "--max-growth", "namespace:net=0"], "is stripped"),
        ([new[0], "--baseline", "stripped", "--max-growth", "namespace:net=1M"], "the baseline stripped"),
        ([new[0], "--max-size", ".text,owner:net.o=1M"], "without its objects"),
        ([new[0], "--max-size", "source:net*=1M"], "no debug info"),
        ([new[0], "--max-size", "namespace:nett=1M"], "matches no"),
    ]:
        assert reason in lab.run("check", *arguments, status=2).stderr
