"""Options, help, where results go, and how a run ends when the system fails it."""

import json
import os
import pty
import re
import shlex
import signal
import subprocess

import pytest
from lab import SECMAP

COMMANDS = ("summary", "map", "prefixes", "strings", "check", "why", "diff", "profile", "browse")


@pytest.fixture
def files(lab):
    lab.compile("a.c", "char table[3000] = {1}; int main(void) { return table[0]; }")
    lab.link("a.o")
    return ["app", "a.o"]


def shell(lab, command):
    """Runs a shell command in which $secmap is the program."""
    environment = os.environ | {"secmap": SECMAP}
    return subprocess.run(["sh", "-c", command], cwd=lab.folder, env=environment, capture_output=True, text=True)


def on_terminal(lab, *arguments, **variables):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | variables
    with subprocess.Popen([SECMAP, *arguments], cwd=lab.folder, env=environment, stdout=theirs, stderr=theirs):
        os.close(theirs)
        shown = b""
        try:
            while chunk := os.read(ours, 4096):
                shown += chunk
        except OSError:  # the other end has closed
            pass
    os.close(ours)
    return shown.decode()


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples_that_parse(lab, command):
    text = lab.run(command, "--help").stdout
    assert text == lab.run("help", command).stdout == lab.run("-h", command).stdout
    assert re.search(rf"^  {command} ", lab.run("--help").stdout, re.M)
    examples = [line for line in re.split("Examples?:", text)[1].splitlines() if line.startswith("  secmap ")]
    assert examples
    for example in examples:
        words = shlex.split(re.split("[|>]", example)[0])[1:]
        assert lab.run(*words, "--help").stdout.startswith("Usage: secmap")


def test_help_leaves_the_file_of_the_command_alone(lab):
    lab.write("baseline", "kept")
    assert lab.run("save", "app", "-o", "baseline", "--help").stdout.startswith("Usage") and lab.read("baseline") == b"kept"


def test_version(lab):
    assert re.fullmatch(r"secmap \d+\.\d+\S*\n", lab.run("--version").stdout)


def test_options_stand_anywhere(lab, files):
    expected = lab.run("map", "--top=1", "--bytes", *files).stdout
    assert lab.run("--top", "1", "map", "app", "--bytes", "a.o").stdout == expected
    lab.sh("cp a.o ./-dash.o")
    assert "-dash.o" in lab.run("map", "--", "-dash.o").stdout


@pytest.mark.parametrize(
    "arguments, words",
    [
        ("", "no file was given"),
        ("check", "usage: secmap check"),
        ("map app --nonsense", "unknown option --nonsense"),
        ("map app --data=split", "--data is an option of 'secmap check'"),
        ("chek app", "chek: no such file or command"),
        ("map app --top", "--top needs a value"),
        ("map app --top many", "'many' is not a whole number"),
        ("map app --all=1", "--all takes no value"),
        ("map app --fate lost", "'lost' is not one of"),
        ("map app --format markdown", "map has no Markdown form"),
        ("map app --json --format text", "disagree"),
        ("map app --jobs 0", "--jobs"),
        ("check app --data=nonsense", "no-hot, merged, cold, split, any"),
        ("prefixes app --page-size 3000", "not a power of two"),
        ("summary missing", "missing"),
    ],
)
def test_a_wrong_call_says_what_is_wrong(lab, arguments, words):
    done = lab.run(*arguments.split(), status=2)
    assert words in done.stderr and not done.stdout


def test_sizes_are_human_unless_exact_ones_are_asked(lab, files):
    assert "2.93 KiB" in lab.run("map", "a.o").stdout
    assert "3000 " in lab.run("map", "a.o", "--bytes").stdout


def test_colour_only_on_a_terminal(lab, files):
    assert "\033[" in on_terminal(lab, "summary", *files)
    assert "\033" not in on_terminal(lab, "summary", *files, NO_COLOR="1")
    assert "\033" not in on_terminal(lab, "summary", *files, TERM="dumb")
    assert "\033" not in on_terminal(lab, "summary", *files, "--format=markdown")
    done = lab.run("summary", *files)
    assert "\033" not in done.stdout and not done.stderr


def test_a_result_file_is_replaced_whole_or_not_at_all(lab, files):
    lab.write("out/report.json", "old")
    lab.sh("chmod 640 out/report.json; ln -s out/report.json link.json")
    lab.run("--json", "missing", "-o", "link.json", status=2)
    done = shell(lab, "ulimit -f 1; $secmap --json app a.o -o link.json")
    assert done.returncode == 2 and "cannot write link.json" in done.stderr
    assert lab.read("link.json") == b"old"
    assert not lab.run("--json", *files, "-o", "link.json").stdout
    assert json.loads(lab.read("out/report.json")) == lab.json(*files)
    assert lab.sh("ls -A out; stat -c %a out/report.json") == "report.json\n640\n"


@pytest.mark.parametrize("target", ["app", "./a.o", "alias.o", "list", "app.map", "gate.conf", "saved.json"])
def test_a_result_never_replaces_an_input(lab, files, target):
    lab.write("list", "a.o\n")
    lab.write("gate.conf", "--baseline saved.json\n")
    lab.run("--json", *files, "-o", "saved.json")
    lab.sh("ln -s a.o alias.o")
    before = lab.read(target)
    done = lab.run("check", "app", "@list", "--map", "app.map", "--config", "gate.conf", "-o", target, status=2)
    assert "would overwrite an input" in done.stderr and lab.read(target) == before


def test_a_result_never_replaces_a_file_that_a_list_names(lab, files):
    lab.run("--json", *files, "-o", "saved.json")
    lab.write("inner", "a.o\n")
    lab.write("outer", "@inner\n")
    lab.write("reports", "saved.json\n")
    for arguments, target in ((["app", "@outer"], "inner"), (["@reports"], "saved.json")):
        before = lab.read(target)
        lab.run("map", *arguments, "-o", target, status=2)
        assert lab.read(target) == before


@pytest.mark.parametrize("command", ["summary app", "--json app a.o", "check app", "--help", "map app -o /dev/full"])
def test_a_full_disk_is_an_error(lab, files, command):
    done = shell(lab, f"$secmap {command} > /dev/full")
    assert done.returncode == 2 and "No space left" in done.stderr


@pytest.mark.parametrize("ignores_signal", [False, True])
def test_a_closed_pipe_ends_quietly(lab, files, ignores_signal):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [SECMAP, "map", *files], cwd=lab.folder, stdout=writer, stderr=subprocess.PIPE, restore_signals=not ignores_signal
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (2 if ignores_signal else -signal.SIGPIPE, b"")


def many_sections(lab, count):
    lab.compile("many.s", "".join(f'.section .data.v{i}_{"x" * 100},"aw"\n.byte 1\n' for i in range(count)))


def test_a_file_that_shrinks_while_it_is_read(lab):
    many_sections(lab, 20000)
    with subprocess.Popen(
        [SECMAP, "map", "--json", "many.o"], cwd=lab.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.read(1)  # it now waits on the pipe, with most names yet to be read
        os.truncate(lab.folder / "many.o", 0)
        message = process.communicate()[1]
    assert process.returncode == 2 and b"error: many.o: shrank" in message


def test_exhausted_memory(lab):
    many_sections(lab, 60000)
    lab.write("saved", "old")
    limits = "ulimit -d 4000"
    if shell(lab, f"{limits}; $secmap --version").returncode:  # a sanitizer cannot start under it, and has its own
        limits = "export ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=2"
    done = shell(lab, f"{limits}; $secmap map --json many.o -j1 -o saved")
    assert done.returncode == 2 and "out of memory" in done.stderr
    assert lab.read("saved") == b"old" and not list(lab.folder.glob(".secmap*"))


HOSTILE = b"\x1b[2J\x07\xc2\x9b\xff|`<b>@all\nzz"


@pytest.mark.parametrize("command", ["summary", "map --all", "prefixes", "check", "check --max-size none=1"])
def test_names_stay_text(lab, command):
    blank = "Q" * len(HOSTILE)
    lab.compile("a.c", f'__attribute__((section(".ltext.hot.{blank}"))) int f{blank}(void) {{ return 1; }} int main(void) {{}}')
    lab.write("a\x1b.o", lab.read("a.o").replace(blank.encode(), HOSTILE))
    lab.link("'a\x1b.o'")
    os.rename(lab.folder / "app", lab.folder / "app\x1b")
    formats = ["text", "json"] + ["markdown"] * command.startswith(("summary", "check"))
    for form in formats:
        done = subprocess.run([SECMAP, *command.split(), "app\x1b", "a\x1b.o", "--format", form], cwd=lab.folder, capture_output=True)
        shown = (done.stdout + done.stderr).decode()
        assert "ltext.hot" in shown or done.returncode == 2
        assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f]|^zz", shown, re.M)
        if form == "json" and done.stdout:
            assert json.loads(done.stdout)["output"]["file"] == "app\x1b"
        if form == "markdown":
            assert not re.search("<b>|@all", re.sub(r"`` .*? ``", "", done.stdout.decode()))
