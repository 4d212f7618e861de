"""The ways to name the inputs, and what else turns up among them."""

import resource

import pytest
from sample import EACH, OBJECTS, SECTIONS, assert_placed, assert_refused, compile_sample, link_sample, usage

LISTS = {
    "plain": b"main.o\nscale.o\nmy shift.o\n",
    "crlf, bom, blank lines": b"\xef\xbb\xbfmain.o\r\n\r\n  scale.o \r\nmy shift.o\r\n\r\n",
    "cr": b"main.o\rscale.o\rmy shift.o",
    "utf-16": "main.o\r\nscale.o\r\nmy shift.o\r\n".encode("utf-16"),
    "utf-16, big-endian": "\ufeffmain.o\nscale.o\nmy shift.o\n".encode("utf-16-be"),
    "quotes": b'"main.o"\n\'scale.o\'\n"my shift.o"\n',
    "escapes": b"main.o\nscale.o\nmy\\ shift.o\n",
    "one line": b'main.o scale.o "my shift.o"',
    "comments": b"# objects\nmain.o # first\nscale.o\nmy shift.o\n",
    "nested": b"main.o\n@inner.txt\n",
}


def test_lists_as_people_write_them(lab):
    link_sample(lab)
    lab.sh("mv shift.o 'my shift.o'")
    lab.write("inner.txt", "scale.o\nmy shift.o\n")
    plain = lab.json("map", "app", "main.o", "scale.o", "my shift.o")
    assert_placed(lab, plain)
    for kind, content in LISTS.items():
        lab.write("list.txt", content)
        assert lab.json("map", "app", "@list.txt") == plain, kind


def test_broken_lists(lab):
    link_sample(lab)
    lab.write("typo.txt", "main.o\nscael.o\n")
    lab.write("loop.txt", "@loop.txt\n")
    lab.write("quote.txt", '"main.o\n')
    assert_refused(lab, ["map", "app", "@typo.txt"], "typo.txt:2: scael.o: no such file")
    assert_refused(lab, ["map", "app", "@loop.txt"], "loop.txt: names itself")
    assert_refused(lab, ["map", "app", "@quote.txt"], "quote.txt:1:", "never closed")
    assert_refused(lab, ["map", "app", "@main.o"], "main.o: holds binary data")


@pytest.mark.parametrize("encoding", ("utf-8", "utf-16-le", "utf-16-be"))
def test_a_byte_order_mark_declares_the_encoding(lab, encoding):
    name = "é" + "語" * 40 + "\U0001d11e.o"  # two, three and four bytes in UTF-8
    lab.compile(name.replace(".o", ".c"), "int variable;")
    lab.write("list.txt", f"\ufeff{name}".encode(encoding))
    assert [row["file"] for row in lab.json("@list.txt")["inputs"]] == [name]

    start = "\ufeffa.o".encode(encoding)
    for fault in ("\ud800b".encode(encoding, "surrogatepass"), "語".encode(encoding)[:-1]):
        lab.write("list.txt", start + fault)
        assert_refused(lab, ["@list.txt"], "list.txt: its byte order mark declares UTF-", f"byte {len(start)} is not")
    lab.write("list.txt", "\ufeffa.o\0b.o".encode(encoding))
    assert_refused(lab, ["@list.txt"], "list.txt: holds binary data")


@pytest.mark.parametrize("encoding", ("utf-16-le", "utf-16-be"))
def test_utf16_needs_its_mark(lab, encoding):
    link_sample(lab)
    files = {
        "map app @text": "main.o\n",
        "map app --deps text": lab.read("app.d").decode(),
        "map app --map text": lab.read("app.map").decode(),
        "map app text": "INPUT ( main.o )\n",
        "check app --config text": "data = no-hot\n",
        "profile text app": "DataAccessProfiles:\n  KnownColdSymbols: [a]\n",
    }
    for command, text in files.items():
        lab.write("text", text)
        plain = lab.json(*command.split())
        lab.write("text", f"\ufeff{text}".encode(encoding))
        assert lab.json(*command.split()) == plain, command
        lab.write("text", text.encode(encoding))
        assert_refused(lab, command.split(), "text: ", "UTF-16 with no byte order mark")
    lab.write("report.json", lab.run("--json", "app").stdout.encode(encoding))
    assert_refused(lab, ["summary", "report.json"], "report.json: ", "UTF-16 with no byte order mark")


def test_list_or_directory_without_inputs(lab):
    link_sample(lab)
    lab.sh("mkdir folder; echo >blank.txt")
    assert lab.json("map", "app", "@blank.txt")["warnings"] == ["blank.txt: this list names no files"]
    assert lab.json("map", "app", "folder")["warnings"] == ["folder: found no objects below this directory"]


def test_shared_libraries_and_scripts_among_the_inputs(lab):
    compile_sample(lab)
    lab.sh("ar rc libparts.a shift.o spare.o")
    lab.write("libboth.so", "/* GNU ld script */\nGROUP ( scale.o AS_NEEDED ( libparts.a ) )\n")
    lab.link("main.o libboth.so")
    system = [lab.sh(f"gcc -print-file-name={name}").strip() for name in ("libc.so", "libc.so.6", "libgcc_s.so")]
    report = lab.json("map", "app", "main.o", "libboth.so", *system)
    assert report["output"]["file"] == "app" and report["warnings"] == []
    assert_placed(lab, report)


def test_input_named_twice(lab):
    compile_sample(lab)
    lab.sh("ar rc l.a scale.o shift.o; ln -s main.o soft.o; ln l.a hard.a")
    lab.link("main.o l.a")
    again = ("./main.o", "soft.o", "l.a", "hard.a", "app")
    assert lab.json("map", "app", "main.o", "l.a", *again) == lab.json("map", "app", "main.o", "l.a")


def test_directory_with_other_programs_and_a_loop(lab):
    link_sample(lab)
    lab.compile(
        "tool/main.c", "static int offsets[9];\nint main(int n, char **words) { return offsets[n]++ * 99; }\n", EACH
    )
    lab.compile("tool/other.c", "int other(void) { return 3; }\n", "-m32")
    lab.sh("gcc tool/main.o -o tool/tool; ln -s .. tool/up; ln -s circle circle; ln -s absent dangling; mkfifo fifo")
    report = lab.json("map", "app", ".")
    assert report["warnings"] == []
    assert {row["file"]: row["used"] for row in report["inputs"]} == {
        **{f"./{name}": True for name in OBJECTS},
        "./spare.o": False,
        "./tool/main.o": False,
    }
    assert_placed(lab, report, SECTIONS)


@pytest.mark.parametrize("files", [["parts"], ["@list.txt"], ["--map", "app.map"], ["thin.a"]], ids=" ".join)
def test_thousands_of_inputs_with_few_descriptors(lab, files):
    count = 2000
    lab.compile("part.s", '.globl part_XXXX\npart_XXXX: .ascii "code XXXX"\n')
    for number in range(count):
        lab.write(f"parts/{number}.o", lab.read("part.o").replace(b"XXXX", b"%04d" % number))
    lab.sh("ls parts/*.o >list.txt; ar rcTS thin.a parts/*.o; ld -e part_0000 @list.txt -Map=app.map -o app")
    limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))}
    limited = lab.run("map", "--json", "app", *files, **limit).stdout
    assert limited == lab.run("map", "--json", "app", *files).stdout
    assert list(usage(lab.json("map", "app", *files)).values()) == [True] * count


def test_files_of_another_link_are_refused(lab):
    link_sample(lab)
    lab.compile("small.c", "int small;\n", "-m32")
    lab.sh("cp app second")
    assert_refused(lab, ["map", "app", "small.o"], "small.o: is for another machine")
    assert_refused(lab, ["map", "app", "second"], "second: is a program", "secmap diff")
