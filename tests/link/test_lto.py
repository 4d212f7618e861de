"""Link-time optimisation: the real inputs are temporaries."""

import re

import pytest
from sample import EACH, address_of, addresses, rows_named

MAIN = "int scale(int);\nint main(int count, char **words) { return scale(count); }\n"
SCALE = "volatile int factor = 1234567;\n__attribute__((noinline)) int scale(int n) { return n * factor; }\n"
BUILDS = [("gcc", "-flto", linker) for linker in ("bfd", "gold", "mold")] + [("gcc", "-flto -ffat-lto-objects", "bfd")]
BUILDS += [("clang-22", mode, linker) for mode in ("-flto", "-flto=thin") for linker in ("bfd", "gold", "lld", "mold")]
BUILDS += [("clang-14", mode, "lld14") for mode in ("-flto", "-flto=thin")]


def assert_placed(lab, report):
    truth = addresses(lab)
    for name, symbol in ((".text.scale", "scale"), (".data.factor", "factor")):
        assert [address_of(report, row) for row in rows_named(report, name)] == [truth[symbol]]


@pytest.mark.parametrize("cc, mode, linker", BUILDS)
def test_the_advice_keeps_the_temporaries(lab, cc, mode, linker):
    flags = f"{mode} {EACH}"
    lab.compile("main.c", MAIN, flags, cc)
    lab.compile("scale.c", SCALE, flags, cc)
    lab.link(f"-O2 {flags} main.o scale.o", linker, cc=cc)
    for files in (["main.o", "scale.o"], ["--deps", "app.d"]):
        report = lab.json("map", "app", *files)
        (warning,) = report["warnings"]
        assert f"main.o: is {'GCC LTO bytecode' if cc == 'gcc' else 'LLVM bitcode'}" in warning
    report = lab.json("map", "app", "--map", "app.map")
    (advice,) = report["warnings"]
    flag = re.search(r"link with (\S+),", warning)[1]
    assert flag in advice
    assert_placed(lab, report)

    lab.link(f"-O2 {flags} main.o scale.o {flag}", linker, cc=cc)
    kept = [path.name for pattern in re.findall(r"\S*\*\S*", warning) for path in lab.folder.glob(pattern)]
    for files in (["main.o", "scale.o", *kept], ["--map", "app.map", *kept], ["."]):
        report = lab.json("map", "app", *files)
        assert report["warnings"] == []
        assert_placed(lab, report)


def test_fat_objects_of_a_link_without_lto_are_plain(lab):
    for name, source in (("main.c", MAIN), ("scale.c", SCALE)):
        lab.compile(name, source, f"-flto -ffat-lto-objects {EACH}")
    lab.link("-fno-lto main.o scale.o")
    report = lab.json("map", "app", "main.o", "scale.o")
    assert report["warnings"] == []
    assert_placed(lab, report)


def test_the_gate_does_not_pass_on_bytecode(lab):
    lab.compile("main.c", MAIN, "-flto")
    lab.compile("scale.c", SCALE, "-flto")
    lab.link("-flto main.o scale.o")
    assert "-save-temps" in lab.run("check", "--data=split", "app", "main.o", "scale.o", status=2).stderr
    assert "-save-temps" in lab.run("check", "main.o", "scale.o", status=2).stderr
