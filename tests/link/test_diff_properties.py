"""Seeded pairs of programs: rows add up, swapping the sides negates every change, and an object that did not
change is not blamed."""

import random

import pytest
from builds import assert_adds_up, blamed, build, changes, diff, save, section_sizes
from lab import LINKERS

WORDS = ["alpha", "beta", "alphabeta", "a longer text that several share", "share", "gamma", ""]
SECTIONS = [".data", ".data.hot.", ".data.unlikely.", ".rodata.hot.", ".rodata"]


def random_item(rng, name):
    kind = rng.randrange(4)
    if kind == 0:
        return f'const char *{name}(void) {{ return "{rng.choice(WORDS + [name])}"; }}'
    if kind == 1:
        return f"int {name}(int n) {{ return {' + '.join(f'(n >> {k}) * 7' for k in range(rng.randint(1, 6)))}; }}"
    if kind == 2:
        return f"char {name}[{rng.randint(1, 99)}];"
    section = rng.choice(SECTIONS)
    const = "const" if "rodata" in section else ""
    return f'__attribute__((section("{section}"))) {const} char {name}[{rng.randint(1, 99)}] = "{name[-1]}";'


def random_pair(rng):
    """The sources of both sides, as lists of definitions by file."""
    old = {f"f{n}.c": [random_item(rng, f"f{n}_{k}") for k in range(6)] for n in range(4)}
    new = {name: list(items) for name, items in old.items()}
    for name in rng.sample(sorted(new), 2):
        for k in rng.sample(range(6), 3):
            new[name][k] = rng.choice(["", random_item(rng, f"{name[:2]}_{k}"), random_item(rng, f"{name[:2]}_n{k}")])
    if rng.random() < 0.5:
        new["extra.c"] = [random_item(rng, f"extra_{k}") for k in range(3)]
    return old, new


def unsided(row, swapped):
    """A row as the diff in the other direction would give it, without the folder in its name."""
    old, new = ("new", "old") if swapped else ("old", "new")
    return row["name"].split("/")[-1], row[old], row[new]


@pytest.mark.parametrize("seed", range(12))
def test_rows_add_up_and_swapping_negates(lab, seed):
    rng = random.Random(seed)
    sources = random_pair(rng)
    flags = rng.choice(["", "-ffunction-sections -fdata-sections", "-g"])
    linkers = [LINKERS[seed % 4], LINKERS[seed % 4 if seed < 8 else (seed + 1) % 4]]
    old, new = (
        build(lab, folder, {"main.c": "int main(void) {}", **{n: "\n".join(i) for n, i in files.items()}}, linker, flags)
        for folder, files, linker in zip(("old", "new"), sources, linkers)
    )
    result = diff(lab, old, new)
    before, after = section_sizes(lab, "old/app"), section_sizes(lab, "new/app")
    sizes = {name: after.get(name, 0) - before.get(name, 0) for name in {*before, *after}}
    assert {k: v for k, v in changes(result["output_sections"]).items() if v} == {k: v for k, v in sizes.items() if v}
    edited = {f"new/{name[:-2]}.o" for name, items in sources[1].items() if items != sources[0].get(name)}
    assert blamed(result) <= edited
    assert {row["file"] for row in result["symbols"] + result["changed"]} <= edited | {None}

    for one, other in ((old, new), (old[:1], new), (old[1:-2], new[1:-2]), (save(lab, old), new[1:-2])):
        forward, backward = diff(lab, one, other), diff(lab, other, one)
        assert_adds_up(forward)
        assert_adds_up(backward)
        assert forward["total"]["delta"] == -backward["total"]["delta"]
        for key in ("output_sections", "owners", "symbols", "prefix_moves"):
            assert {unsided(row, False) for row in forward[key]} == {unsided(row, True) for row in backward[key]}
        for key, other_key in (("added", "removed"), ("removed", "added")):
            assert sorted(row["text"] for row in forward["strings"][key]) == sorted(
                row["text"] for row in backward["strings"][other_key]
            )
        assert sorted(row["delta"] for row in forward["merging"]) == sorted(-row["delta"] for row in backward["merging"])
        assert len(forward["changed"]) == len(backward["changed"])


@pytest.mark.parametrize("copied", [False, True])
def test_unchanged_objects_still_count_when_they_move(lab, copied):
    """They are not hashed, whether both sides name one file or each has a copy."""
    sources = {"main.c": "int main(void) {}", "one.c": "int one(void) { return 1; }"}
    sources["three.c"] = "".join(f"int three{n}(void) {{ return {n + 2}; }}\n" for n in range(3))
    build(lab, "old", sources, "lld", "-fno-asynchronous-unwind-tables")
    lab.sh("cp -r old new")
    before = ["old/main.o", "old/one.o", "old/three.o"]
    after = [f"{'new' if copied else 'old'}/{name}.o" for name in ("main", "three", "one")]
    for output, objects in (("old/app", before), ("new/app", after)):
        lab.sh(f"gcc -shared -nostdlib {' '.join(objects)} -o {output}")
    result = diff(lab, ["old/app", *before], ["new/app", *after])
    assert result["reordered"] == 1
    assert not result["changed"] and not blamed(result)
