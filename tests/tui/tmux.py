"""A shell in a private tmux server, in which a test runs secmap and reads the screen."""

import os
import re
import shlex
import subprocess
import tempfile
import time

from lab import SECMAP, need

PATIENCE_SECONDS = 30
PROMPT = "shell$"


class Terminal:
    def __init__(self, folder, width=80, height=24):
        need("tmux", "bash")
        # A socket's path must be short, which that of a test's folder is not.
        self.socket_folder = tempfile.TemporaryDirectory(prefix="secmap-")
        shell = f"env -u NO_COLOR TERM=screen-256color LC_ALL=C.UTF-8 HISTFILE= PS1='{PROMPT} ' bash --norc --noprofile"
        self.tmux("start-server", ";", "set", "-g", "status", "off", ";",
                  "new-session", "-d", "-x", str(width), "-y", str(height), "-c", str(folder), shell)
        self.wait(PROMPT)

    def tmux(self, *arguments):
        command = ["tmux", "-u", "-f", os.devnull, "-S", os.path.join(self.socket_folder.name, "tmux"), *arguments]
        return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout

    def close(self):
        self.tmux("kill-server")
        self.socket_folder.cleanup()

    def type(self, text):
        self.tmux("send-keys", "-l", "--", text)

    def press(self, *keys):
        self.tmux("send-keys", "--", *keys)

    def shell(self, command):
        self.type(command)
        self.press("Enter")

    def start(self, arguments, environment=""):
        self.shell(f"clear; {environment} {shlex.quote(SECMAP)} {arguments}")

    def open(self, arguments, environment=""):
        self.start(arguments, environment)
        return self.wait("q quit")

    def resize(self, width, height):
        self.tmux("resize-window", "-x", str(width), "-y", str(height))

    def screen(self, escapes=False):
        return self.tmux("capture-pane", "-p", *(["-e"] if escapes else []))

    def state(self, name):
        return self.tmux("display-message", "-p", f"#{{{name}}}").strip()

    def wait_until(self, holds, what):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not holds(screen := self.screen()):
            assert time.monotonic() < deadline, f"the screen never showed {what}:\n{screen}"
            time.sleep(0.01)
        return screen

    def wait(self, *texts):
        return self.wait_until(lambda screen: all(text in screen for text in texts), texts)

    def wait_gone(self, text):
        return self.wait_until(lambda screen: text not in screen, f"itself without {text!r}")

    def wait_match(self, pattern):
        return self.wait_until(lambda screen: re.search(pattern, screen, re.MULTILINE), pattern)

    def wait_selected(self, text):
        return self.wait_match(rf"^>.* {re.escape(text)}(\s|$)")

    def wait_order(self, *names):
        """Waits until the table's first rows hold these names, one each."""
        def holds(screen):
            return all(name in row.split() for name, row in zip(names, screen.splitlines()[3:]))
        return self.wait_until(holds, f"rows in the order {names}")

    def find(self, text):
        self.type(f"/{text}")
        self.press("Enter")
        self.wait_match(rf"^>.*{re.escape(text)}(.|\n)*n next")

    def enter(self, text):
        """Opens the row that holds the text."""
        self.find(text)
        self.press("Enter")
