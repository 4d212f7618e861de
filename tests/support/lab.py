"""Runs the toolchain, and the secmap that $SECMAP names, in one folder."""

import contextlib
import hashlib
import json
import os
import pathlib
import re
import shutil
import subprocess
import tempfile

import pytest

SECMAP = os.path.abspath(os.environ.get("SECMAP", "secmap"))
LINKERS = ("bfd", "gold", "lld", "mold")
LINKER_PROGRAMS = {"bfd": "ld.bfd", "gold": "ld.gold", "lld": "ld.lld-22", "lld14": "ld.lld-14", "mold": "mold"}
# Debug info records the folder, and the rest read other files from it.
NEEDS_ITS_FOLDER = re.compile(r' -g| -I|profile-use|include "|\.incbin')
# Left to itself, nm loads the LTO plugin of every installed LLVM, which takes ten times as long as its work.
NM = "nm --target=elf64-little"


def need(*tools):
    """Skips the test, saying why, unless the tools are installed. Under CI that is a failure."""
    missing = [tool for tool in tools if not shutil.which(tool)]
    if missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"not installed: {', '.join(missing)}")


def compiled_once(command, name, source):
    """The files that the command makes of the source. It runs where there is no other file, so none can matter."""
    objects = pathlib.Path(os.environ["SECMAP_OBJECTS"])
    kept = objects / hashlib.sha256(repr((command, source)).encode()).hexdigest()
    if not kept.exists():
        alone = Lab(tempfile.mkdtemp(dir=objects))
        alone.write(name, source)
        alone.sh(command)
        (alone.folder / name).unlink()
        with contextlib.suppress(FileExistsError):  # another worker was first
            kept.symlink_to(alone.folder)
    return [(path.relative_to(kept), path.read_bytes()) for path in kept.rglob("*") if path.is_file()]


class Lab:
    def __init__(self, folder):
        self.folder = pathlib.Path(folder)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return (self.folder / name).read_bytes()

    def sh(self, command):
        """Runs a shell command that must succeed, and returns what it printed."""
        done = subprocess.run(["sh", "-ec", command], cwd=self.folder, capture_output=True, errors="replace")
        assert done.returncode == 0, f"{command}\n{done.stdout[-2000:]}{done.stderr}"
        return done.stdout

    def compile(self, name, source, flags="", cc="gcc"):
        """Writes NAME, such as a.c, a.cc or a.s, and makes a.o of it."""
        need(cc.split()[0])
        self.write(name, source)
        command = f"{cc} -O2 {flags} -c '{name}' -o '{os.path.splitext(name)[0]}.o'"
        if NEEDS_ITS_FOLDER.search(f"{command} {source}"):
            self.sh(command)
        else:
            for path, content in compiled_once(command, name, source):
                self.write(path, content)

    def link(self, arguments, linker="bfd", output="app", cc="gcc"):
        """Links OUTPUT, and leaves OUTPUT.map and the dependency file OUTPUT.d beside it. Returns what was printed."""
        need(cc.split()[0])
        kind = linker.rstrip("0123456789")
        if kind in ("lld", "mold"):
            need(LINKER_PROGRAMS[linker])
            shim = self.folder / f".{linker}" / f"ld.{kind}"
            if not shim.is_symlink():
                shim.parent.mkdir()
                shim.symlink_to(shutil.which(LINKER_PROGRAMS[linker]))
        files = f"-Wl,-Map={output}.map,--dependency-file={output}.d -o {output}"
        return self.sh(f"{cc} -B.{linker} -fuse-ld={kind} {arguments} {files}")

    def run(self, *arguments, status=0, **options):
        """Runs secmap, checks its exit status, and returns the finished process."""
        done = subprocess.run(
            [SECMAP, *arguments], cwd=self.folder, capture_output=True, errors="surrogateescape", timeout=300, **options
        )
        assert done.returncode == status, f"exit {done.returncode}\n{done.stdout[-2000:]}{done.stderr[-4000:]}"
        return done

    def json(self, *arguments, status=0):
        return json.loads(self.run(*arguments, "--json", status=status).stdout)
