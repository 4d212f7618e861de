"""Reads the trees of `secmap size`, and what binutils say of the same bytes."""

import re


def assert_adds_up(rows, total, key="bytes"):
    assert sum(row[key] for row in rows) == total
    for row in rows:
        if row["rows"]:
            assert_adds_up(row["rows"], row[key], key)


def by_name(rows, key="bytes"):
    """A dictionary for each level, with numbers at the lowest."""
    return {row["name"]: by_name(row["rows"], key) if row["rows"] else row[key] for row in rows}


def size(lab, files, by, *options):
    answer = lab.json("size", *files, "--by", by, *options)["size"]
    assert answer["by"] == by.split(",")
    assert_adds_up(answer["rows"], answer["total"])
    return by_name(answer["rows"])


def symbols(lab, path, options=""):
    """The address and size of each symbol that has a size."""
    lines = lab.sh(f"readelf -sW --sym-base=10 {options} {path}")
    found = re.findall(r"^ *\d+: ([0-9a-f]+) +([1-9]\d*) (?:FUNC|OBJECT|TLS) +\w+ +\w+ +\d+ (\S+)", lines, re.M)
    return {name: (int(address, 16), int(bytes_)) for address, bytes_, name in found}


def loaded_sections(lab, path):
    found = re.findall(r"\] (\S+) +\S+ +[0-9a-f]{8,} [0-9a-f]+ ([0-9a-f]+) \w\w +\w*A", lab.sh(f"readelf -SW {path}"))
    return {name: int(bytes_, 16) for name, bytes_ in found if int(bytes_, 16)}
