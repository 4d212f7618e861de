"""What secmap does not read is refused by name, and nothing that goes wrong around it leaves exit 0."""

import json
import os
import random
import resource
import signal
import struct
import subprocess
import zlib

import pytest
from lab import SECMAP, need
from sample import OBJECTS, Elf64, assert_refused, compile_sample, link_sample


def limited(kind, value):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (value, value))}


def with_memory(megabytes):
    """AddressSanitizer cannot start under ulimit -v, and has a limit of its own."""
    with open(SECMAP, "rb") as program:
        if b"__asan_init" not in program.read():
            return limited(resource.RLIMIT_AS, megabytes << 20)
    options = f"allocator_may_return_null=1:max_allocation_size_mb={megabytes}:{os.environ.get('ASAN_OPTIONS', '')}"
    return {"env": {**os.environ, "ASAN_OPTIONS": options}}


@pytest.mark.parametrize(
    "target, name",
    [("i386-apple-macos", "Mach-O"), ("i686-windows-msvc", "PE/COFF"), ("wasm32", "WebAssembly")],
)
def test_other_object_formats(lab, target, name):
    need("llvm-ar-22")
    lab.compile("a.c", "int f(void) { return 1; }\n", f"--target={target}", "clang-22")
    lab.sh("llvm-ar-22 rc l.a a.o")
    assert_refused(lab, ["map", "a.o"], "a.o: is a ", name)
    assert_refused(lab, ["map", "l.a"], "l.a: holds no object that secmap reads", name)


def test_other_files(lab):
    need("llvm-objcopy-22")
    link_sample(lab)
    program = lab.read("app")
    lab.write("core", program[:16] + b"\4\0" + program[18:])
    lab.write("empty", "")
    lab.write("src/tool", "#! /bin/sh\n\n# tool - temporary wrapper script for .libs/tool\n")
    lab.write("cut", program[: len(program) // 2])
    lab.sh("mkfifo fifo; mkdir folder; gzip -k app; gzip <app.gz >app.gz.gz; llvm-objcopy-22 --strip-sections app headless")
    lab.sh("objcopy -O pei-i386 -j .text app app.exe")
    for file, phrase in {
        "core": "core: is a core file",
        "empty": "empty: is empty",
        "src/tool": "is a libtool wrapper; give the real file, which is in src/.libs/",
        "fifo": "fifo: is a FIFO",
        "/dev/null": "/dev/null: is a device",
        "app.exe": "app.exe: is for 32-bit x86",
        "app.gz.gz": "app.gz.gz: is compressed with gzip",
        "headless": "headless: has no section headers",
        "cut": "cut: its section headers are missing or lie past its end",
        "folder": "found no program",
        "absent": "absent: No such file",
    }.items():
        for command in ("summary", "check"):
            assert_refused(lab, [command, file], phrase)


def test_nesting_limits(lab):
    compile_sample(lab)
    for depth in range(17):
        lab.write(f"{depth}.txt", f"@{depth + 1}.txt" if depth < 16 else "main.o")
        name = f"{depth + 1}.a/" if depth < 16 else "main.o/"
        lab.write(f"{depth}.a", f"!<thin>\n{name:16}{0:<12}{0:<6}{0:<6}{644:<8}{0:<10}`\n")
    lab.write("self.a", lab.read("0.a").replace(b"1.a/   ", b"self.a/"))
    for within, past in (("@1.txt", "@0.txt"), ("1.a", "0.a")):
        assert len(lab.json("map", within)["inputs"]) == 1
        assert_refused(lab, ["map", past], "nested past the limit of 16")
    assert_refused(lab, ["map", "self.a"], "self.a: names itself")


def with_compressed_strings(lab, stream, size):
    lab.compile("a.s", '.section .debug_str,"MS",@progbits,1\n.fill 4000,1,65\n.byte 0\n', "-gz=zlib")
    file = Elf64(lab.read("a.o"))
    index = file.index(".debug_str")
    file.put(index, "offset", len(file.bytes))
    file.put(index, "size", 24 + len(stream))
    lab.write("a.o", bytes(file.bytes) + struct.pack("<IIQQ", 1, 0, size, 1) + stream)


@pytest.mark.parametrize(
    "size, phrase", [(1 << 50, "over the limit of 4 GiB"), (3 << 30, "does not decompress to the size")]
)
def test_small_file_that_claims_a_huge_size(lab, size, phrase):
    with_compressed_strings(lab, zlib.compress(b"text\0"), size)
    assert_refused(lab, ["strings", "a.o"], "a.o: section", phrase, **with_memory(100))


def test_small_file_that_claims_huge_tables(lab):
    compile_sample(lab)
    for name, phrase in (
        (".symtab", "symbol table"),
        (".text.scale", "lies past its end"),
        (".bss", "limit of 64 TiB"),
    ):
        file = Elf64(lab.read("scale.o"))
        file.put(file.index(name), "size", 24 << 50)
        lab.write("huge.o", bytes(file.bytes))
        assert_refused(lab, ["map", "huge.o"], "huge.o: ", phrase, **with_memory(100))
    for count, phrase in ((1 << 31, "more sections than the limit"), (1 << 23, "past its end")):
        file = Elf64(lab.read("scale.o"))
        file.put(0, "size", count)
        file.bytes[0x3C:0x3E] = b"\0\0"
        lab.write("huge.o", bytes(file.bytes))
        assert_refused(lab, ["map", "huge.o"], phrase, **with_memory(100))


def test_sections_that_all_claim_the_whole_file(lab):
    compile_sample(lab)
    file = Elf64(lab.read("scale.o"))
    for index in range(1, file.count):
        file.put(index, "offset", 0)
        file.put(index, "size", len(file.bytes))
    lab.write("overlapping.o", bytes(file.bytes))
    assert_refused(lab, ["map", "overlapping.o"], "overlapping.o: its sections overlap")


def test_huge_bss_costs_nothing(lab):
    lab.compile("a.s", ".globl _start, big\n_start: ret\n.bss\nbig: .skip 1 << 36\n")
    lab.sh("ld a.o -o app")
    report = json.loads(lab.run("--json", "app", "a.o", "--jobs=1", **with_memory(100)).stdout)
    assert [row["bytes"]["inputs"] for row in report["output_sections"] if row["name"] == ".bss"] == [1 << 36]


def test_exhausted_memory(lab):
    size = 200 << 20
    with_compressed_strings(lab, zlib.compress(b"a" * (size - 1) + b"\0", 1), size)
    assert_refused(lab, ["strings", "a.o"], "out of memory", **with_memory(100))


def test_file_that_shrinks_while_it_is_mapped(lab):
    """secmap maps main.o, then waits for the list, which ends only when main.o is empty."""
    link_sample(lab)
    lab.sh("mkfifo list")
    writer = os.open(lab.folder / "list", os.O_RDWR)
    command = [SECMAP, "map", "app", "main.o", "@list"]
    with subprocess.Popen(
        command, cwd=lab.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        with open(writer, "w") as pipe:
            pipe.write("\n" * (1 << 20))  # more than a pipe holds, so secmap is reading by the end of this
            pipe.flush()
            os.truncate(lab.folder / "main.o", 0)
        results, errors = process.communicate(timeout=60)
    assert (process.returncode, results) == (2, "") and "shrank" in errors


COMMANDS = ["summary", "map", "prefixes", "strings", "check", "--json", "--help"]


@pytest.mark.parametrize("command", COMMANDS)
def test_failed_writes(lab, command):
    link_sample(lab)
    arguments = [SECMAP, command, "app", *OBJECTS]
    with open("/dev/full", "w") as full:
        done = subprocess.run(arguments, cwd=lab.folder, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and "No space left on device" in done.stderr

    lab.write("results", "earlier")
    if command != "--help":  # which ignores -o
        assert_refused(lab, [*arguments[1:], "-o", "results"], "cannot write results", **limited(resource.RLIMIT_FSIZE, 10))
    assert lab.read("results") == b"earlier"

    reader, writer = os.pipe()
    os.close(reader)
    for restore, status in (
        (True, -signal.SIGPIPE),
        (False, 2),
    ):  # Python ignores SIGPIPE, and a child may inherit that
        done = subprocess.run(arguments, cwd=lab.folder, stdout=writer, stderr=subprocess.PIPE, restore_signals=restore)
        assert (done.returncode, done.stderr) == (status, b"")
    os.close(writer)


ESCAPES = b'\x1b[2J\x1b]0;title\x07\xc2\x9b1m\x9b\r\n|`<b>"\\\xe2\x80\xae'


def link_with_escapes(lab):
    """Puts ESCAPES into a file's name, a member's, a section's, a symbol's and a string."""
    blank = "Q" * len(ESCAPES)
    source = f"""
        __attribute__((section(".data.hot.s{blank}"))) int v{blank} = 1;
        const char *volatile text = "t{blank}";
        int main(void) {{ return v{blank}; }}"""
    lab.compile("a.c", source)
    lab.write("a.o", lab.read("a.o").replace(blank.encode(), ESCAPES))
    archive, member = os.fsdecode(b"l" + ESCAPES + b".a"), "m\x1b[2J|.o"
    lab.write(member, lab.read("a.o"))
    subprocess.run(["ar", "rc", archive, member], cwd=lab.folder, check=True)
    lab.link("a.o -Wl,--unique=.data.hot.*")
    lab.compile("plain.c", "int main(void) { return 0; }\n")
    lab.link("plain.o", output="plain")
    return archive


def test_escape_sequences_stay_text(lab):
    archive = link_with_escapes(lab)
    files = ["app", archive]
    runs = [
        (["summary"], 0),
        (["map", "--all"], 0),
        (["prefixes"], 0),
        (["strings", "--by", "string"], 0),
        (["check"], 1),
    ]
    runs += [(["strings", "--by", "file"], 0), (["why", "main"], 0), (["diff", "plain", "plain.o", "--vs"], 0)]
    for command, status in runs:
        for style in ("text", "json", "markdown"):
            done = subprocess.run([SECMAP, *command, *files, "--format", style], cwd=lab.folder, capture_output=True)
            if style == "markdown" and done.returncode == 2 and command[0] not in ("check", "diff"):
                continue
            assert done.returncode == status, done.stderr
            text = (done.stdout + done.stderr).decode()
            assert not set(text) & set("\x1b\x07\x9b\r"), (command, style)
            if style == "json":
                json.loads(done.stdout)
            else:
                assert "\u202e" not in text and "\n|`<b>" not in text, (command, style)
    assert "title" in lab.run("check", *files, status=1).stdout
    error = lab.run("map", archive + ".absent", status=2).stderr
    assert "title" in error and "\x1b" not in error and error.count("\n") == 1


def mutations(content, dice, count):
    for _ in range(count):
        changed = bytearray(content)
        if dice.random() < 0.2:
            yield changed[: dice.randrange(len(changed))]
            continue
        for _ in range(dice.choice((1, 2, 8))):
            changed[dice.randrange(len(changed))] = dice.choice((0, 1, 0x7F, 0x80, 0xFF, dice.randrange(256)))
        yield changed


@pytest.mark.parametrize(
    "file, arguments",
    [
        ("app", "app main.o l.a"),
        ("main.o", "app main.o l.a"),
        ("l.a", "app main.o l.a"),
        ("app.map", "app --map app.map"),
        ("app.d", "app --deps app.d"),
        ("report.json", "report.json"),
    ],
)
def test_seeded_truncations_and_mutations(lab, file, arguments):
    compile_sample(lab, "-g -gz")
    lab.sh("ar rc l.a scale.o shift.o")
    lab.link("main.o l.a -nostdlib -Wl,-e,main", "lld")
    lab.write("report.json", lab.run("--json", "app", "main.o", "l.a").stdout)
    statuses = set()
    for number, content in enumerate(mutations(lab.read(file), random.Random(file), 120)):
        lab.write(file, bytes(content))
        done = subprocess.run([SECMAP, "--json", *arguments.split()], cwd=lab.folder, capture_output=True, timeout=60)
        assert done.returncode in (0, 2), (number, done.stderr)
        assert b"error: " in done.stderr if done.returncode else json.loads(done.stdout)["schema"] == 1
        statuses.add(done.returncode)
    assert 2 in statuses
