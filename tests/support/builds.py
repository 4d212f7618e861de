"""Pairs of small builds for the tests of `diff` and of saved reports."""

import re

MAIN = "const char *message(int); int main(int count, char **words) { return *message(count) == **words; }\n"

LISTS = ("output_sections", "owners", "archives", "symbols", "merging", "prefix_moves", "output_moves", "changed")


def messages(texts, extra=""):
    """A C file whose code is the same for any texts: only a table in .data.rel.ro holds them."""
    table = ", ".join(f'"{text}"' for text in texts)
    return f"const char *const texts[64] = {{{table}}};\nconst char *message(int n) {{ return texts[n]; }}\n{extra}"


def build(lab, folder, sources, linker="bfd", flags="", link="", archive=(), cc="gcc"):
    """Compiles and links `sources` in a folder, and returns the arguments that name the build and its inputs."""
    objects = []
    for name, source in sources.items():
        lab.compile(f"{folder}/{name}", source, flags, cc)
        objects.append(f"{folder}/{name.rsplit('.', 1)[0]}.o")
    members = [f"{folder}/{name}" for name in archive]
    if members:
        lab.sh(f"ar rcD {folder}/libx.a {' '.join(members)}")
        objects = [name for name in objects if name not in members] + [f"{folder}/libx.a"]
    lab.link(f"{' '.join(objects)} {link}", linker, f"{folder}/app", cc)
    return [f"{folder}/app", *objects, "--deps", f"{folder}/app.d"]


def diff(lab, old, new, *options, status=0):
    return lab.json("diff", *old, "--vs", *new, *options, status=status)["diff"]


def save(lab, files, name="saved.json"):
    lab.run("--json", *files, "-o", name)
    return [name]


def section_sizes(lab, path):
    """By name, as readelf gives them."""
    sizes = {}
    for name, size in re.findall(r"\] (\S+) +\S+ +[0-9a-f]{8,} [0-9a-f]+ ([0-9a-f]+)", lab.sh(f"readelf -SW {path}")):
        sizes[name] = sizes.get(name, 0) + int(size, 16)
    return sizes


def changes(rows):
    return {row["name"]: row["delta"] for row in rows}


def blamed(result):
    return {row["name"] for row in result["owners"] if row["kind"] == "input"}


def texts(rows):
    return sorted(row["text"] for row in rows if row["output"] != ".comment")


def assert_empty(result):
    assert not result["differs"]
    assert result["total"]["delta"] == 0
    assert {key: result[key] for key in LISTS if result[key]} == {}
    for key in ("strings", "members", "findings"):
        assert result[key]["added"] == result[key]["removed"] == []


def loaded_rank(allocated):
    return abs(allocated["delta"]) if isinstance(allocated, dict) else allocated


def assert_adds_up(result):
    for key in ("output_sections", "owners"):
        assert sum(row["delta"] for row in result[key]) == result["total"]["delta"]
    for section in result["output_sections"]:
        assert sum(row["delta"] for row in section["owners"]) == section["delta"]
    for key in ("output_sections", "owners", "archives", "symbols"):
        sizes = [(loaded_rank(row.get("allocated", False)), abs(row["delta"])) for row in result[key]]
        assert sizes == sorted(sizes, reverse=True)
        assert all(row["new"] - row["old"] == row["delta"] for row in result[key])
