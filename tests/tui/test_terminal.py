"""How the browser takes the terminal and gives it back."""

import os
import re
import signal

import pytest
from lab import SECMAP

COLOUR = re.compile(r"\x1b\[(\d+;)*3[0-8](;\d+)*m")


def assert_restored(terminal, status):
    """The shell's screen is back, with its cursor, and the modes are those that the test saved."""
    terminal.wait_gone("Sections")
    terminal.shell('echo "status $? modes $(stty -g | cmp -s - $MODES && echo same)."')
    terminal.wait(f"status {status} modes same.")
    assert (terminal.state("alternate_on"), terminal.state("cursor_flag")) == ("0", "1")
    assert terminal.state("mouse_any_flag") == "0"


@pytest.fixture
def watched(terminal, tmp_path):
    terminal.shell(f"MODES={tmp_path}/modes; stty -g >$MODES")
    return terminal


@pytest.mark.parametrize("keys, status", [(["q"], 0), (["Enter", "?", "Q"], 0), (["m", "/", "C-c"], 130)])
def test_leaving_restores_the_terminal(watched, keys, status):
    watched.open("app")
    assert watched.state("alternate_on") == "1"
    watched.press(*keys)
    assert_restored(watched, status)


def test_a_signal_restores_the_terminal_without_a_shell_s_help(watched, tmp_path):
    watched.shell(f"""sh -c 'sh -c "echo \\$\\$ >{tmp_path}/pid; exec {SECMAP} app"; stty -g >{tmp_path}/after'""")
    watched.wait("q quit")
    os.kill(int((tmp_path / "pid").read_text()), signal.SIGTERM)
    assert_restored(watched, 0)
    assert (tmp_path / "after").read_text() == (tmp_path / "modes").read_text()


def test_suspending_gives_the_terminal_back_until_fg(watched):
    watched.open("app")
    watched.find(".init_array")
    watched.press("C-z")
    assert_restored(watched, 128 + signal.SIGTSTP)
    watched.shell("fg")
    watched.wait_selected(".init_array")
    watched.press("Down")
    watched.wait_selected(".fini_array")


def test_an_error_is_left_on_the_shell_s_screen(watched):
    watched.start("browse app absent.o")
    watched.wait_match(r"secmap: .*absent\.o")
    assert_restored(watched, 2)


@pytest.mark.parametrize("key, status", [("C-c", 130), ("q", 2)])
def test_loading_shows_progress_and_can_be_stopped(watched, tmp_path, key, status):
    """The list of inputs is a pipe, so the load lasts until the test lets it go on."""
    pipe = tmp_path / "list"
    os.mkfifo(pipe)
    with open(pipe, "r+b", buffering=0) as names:
        watched.start(f"browse app @{pipe}")
        watched.wait_match(r"\d+%  \w+(.|\n)*Ctrl-C stops")
        watched.press(key)
        names.write(b"main.o\n")
    watched.wait_gone("Ctrl-C stops")
    assert_restored(watched, status)


@pytest.mark.parametrize("environment, coloured", [("", True), ("NO_COLOR=1", False), ("TERM=vt100", False)])
def test_colour_obeys_the_environment_and_never_paints_the_background(terminal, environment, coloured):
    terminal.open("app main.o tables.o", environment)
    screen = terminal.screen(escapes=True)
    assert bool(COLOUR.search(screen)) == coloured
    assert not re.search(r"\x1b\[4[0-8][;m]", screen)


def test_a_terminal_that_cannot_draw_gets_text(terminal):
    terminal.start("browse app", "TERM=dumb")
    terminal.wait("cannot draw on a terminal of type 'dumb'")
    terminal.start("app; echo ended $?", "TERM=dumb")
    terminal.wait("ended 0")


def test_without_a_terminal(build):
    assert "browse needs a terminal" in build.run("browse", "app", status=2).stderr
    assert build.run("app").stdout == build.run("summary", "app").stdout
