"""`secmap record`, around real builds. Each is held against the same build without it."""

import json
import os
import re
import shutil
import signal
import subprocess
import time

import pytest
from builds import section_sizes
from lab import LINKER_PROGRAMS, NM, SECMAP, need

MAIN = "int busy(int);\nint main(int count, char **words) { return busy(count) == 1; }\n"
BUSY = "__attribute__((hot, noinline)) int busy(int x) { static volatile int t[64]; return t[x & 63] += x * 77; }\n"
LINK = "gcc main.o busy.o -o app"
SCRIPT = """/* MEMORY { OLD : ORIGIN = 0, LENGTH = 1 } */
MEMORY {
  FLASH (rx) : ORIGIN = 0x8000000, LENGTH = 64K - 2 * 0x400 /* all but the last two pages */
  KEYS : org = ORIGIN(FLASH) + LENGTH(FLASH), len = 2k
  RAM (!rx) : ORIGIN = 0x20000000, LENGTH = (1M + 1M) / 4
}
SECTIONS { .text : { *(.text*) } > FLASH  .bss : { *(.bss*) } > RAM  /DISCARD/ : { *(.eh_frame .note*) } }
"""


@pytest.fixture
def lab(lab, tmp_path_factory, monkeypatch):
    """With two objects, and a TMPDIR that must be empty at the end."""
    temporary = tmp_path_factory.mktemp("temporary files")
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.setenv("PATH", f"{os.path.dirname(SECMAP)}:{os.environ['PATH']}")
    for name in ("CC", "CFLAGS", "CPPFLAGS", "LDFLAGS", "MAKEFLAGS"):
        monkeypatch.delenv(name, raising=False)
    lab.compile("main.c", MAIN)
    lab.compile("busy.c", BUSY)
    yield lab
    wait_for(lambda: not os.listdir(temporary))


def wait_for(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("it never came to pass")


def files(lab):
    return {str(path.relative_to(lab.folder)) for path in lab.folder.rglob("*") if not path.is_dir()}


def records(lab):
    return {name for name in files(lab) if name.endswith(".secmap")}


def record(lab, command, status=0, **options):
    return lab.run("record", "--", "sh", "-c", command, status=status, **options)


def record_like_plain(lab, command, *outputs):
    """Runs the command with and without secmap. Nothing may differ, but for the record of the first output."""
    plain = subprocess.run(["sh", "-c", command], cwd=lab.folder, capture_output=True, text=True)
    assert plain.returncode == 0, plain.stderr
    before, contents = files(lab), [lab.read(name) for name in outputs]
    for name in outputs:
        (lab.folder / name).unlink()
    recorded = record(lab, command)
    assert (recorded.stdout, recorded.stderr) == (plain.stdout, plain.stderr)
    assert [lab.read(name) for name in outputs] == contents
    assert files(lab) == before | {f"{outputs[0]}.secmap"}


def holder_of(lab, symbol, program):
    """The input section that secmap puts where nm has the symbol."""
    address = int(re.search(rf"^(\w+) [Tt] {symbol}$", lab.sh(f"{NM} {program}"), re.MULTILINE)[1], 16)
    report = lab.json("map", program)
    starts = {section["name"]: int(section["address"], 16) for section in report["output_sections"]}
    (found,) = (
        section
        for section in report["input_sections"]
        if section["fate"] == "placed"
        and section["output"] == ".text"
        and 0 <= address - starts[".text"] - section["offset"] < section["size"]
    )
    return found


def choose(lab, linker):
    """The driver's options for one of LINKER_PROGRAMS."""
    need(LINKER_PROGRAMS[linker])
    kind = linker.rstrip("0123456789")
    lab.sh(f"mkdir -p tools && ln -sf {shutil.which(LINKER_PROGRAMS[linker])} tools/ld.{kind}")
    return f"-Btools -fuse-ld={kind}"


def test_each_linker_and_each_strip(lab, linker):
    need("llvm-strip-22")
    record_like_plain(lab, f"{LINK} {choose(lab, linker)} -Wl,--build-id=none", "app")
    lab.sh("rm *.o && strip app -o small && llvm-strip-22 app -o smaller && strip -x app -o globals && cp app copy")
    assert holder_of(lab, "busy", "app")["file"] == "busy.o"
    whole = lab.json("map", "app")
    assert whole["warnings"] == lab.json("map", "copy")["warnings"] == []
    for name in ("small", "smaller", "globals"):
        report = lab.json("map", name)
        assert report["input_sections"] == whole["input_sections"]
        assert "was stripped" in report["warnings"][0]


@pytest.mark.parametrize(
    "cc, flags, linker",
    [
        ("gcc", "-flto -g", "bfd"),
        ("gcc", "-flto -flto-partition=max", "gold"),
        ("gcc", "-flto", "mold"),
        ("clang-22", "-flto=thin", "lld"),
        ("clang-22", "-flto", "lld"),
        ("clang-22", "-flto=thin", "bfd"),
        ("clang-14", "-flto=thin", "lld14"),
    ],
)
def test_lto(lab, cc, flags, linker):
    need(cc)
    lab.compile("main.c", MAIN, flags, cc)
    lab.compile("lib/busy.c", BUSY, flags, cc)
    mine = ("app.lto.o", "app1.lto.o", "app.lto.main.o", "lib/app.lto.busy.o", "app.ltrans0.ltrans.o", "app.resolution.txt")
    for name in mine:
        lab.write(name, "mine")
    record_like_plain(lab, f"{cc} -O2 {flags} {choose(lab, linker)} main.o lib/busy.o -o app", "app")
    assert {lab.read(name) for name in mine} == {b"mine"}
    assert holder_of(lab, "busy", "app")["name"].startswith(".text")
    report = lab.run("--json", "app").stdout
    assert json.loads(report)["warnings"] == []
    assert not any(os.environ["TMPDIR"] in row["file"] for row in json.loads(report)["inputs"])


def test_lto_in_one_command_and_without_start_up_files(lab):
    record_like_plain(lab, "gcc -O2 -flto -shared -fPIC -nostdlib main.c busy.c -o lib.so", "lib.so")
    report = lab.json("map", "lib.so")
    assert report["warnings"] == []
    assert {row["file"] for row in report["inputs"]} == {"main.c", "busy.c", "lib.so.ltrans0.ltrans.o"}


def test_temporaries_that_the_build_asks_for_stay(lab):
    lab.compile("main.c", MAIN, "-flto", "clang-22")
    record_like_plain(lab, f"clang-22 -flto {choose(lab, 'lld')} -Wl,--save-temps main.o busy.o -o app", "app", "app.lto.o")
    assert holder_of(lab, "main", "app")["file"] == "app.lto.o"


def test_the_builds_own_map_and_dependency_file(lab, linker):
    record_like_plain(lab, f"{LINK} {choose(lab, linker)} -Wl,-Map,own.map,--dependency-file=own.d", "app", "own.map", "own.d")
    assert holder_of(lab, "busy", "app")["evidence"] == "map"


@pytest.mark.parametrize("option", ["-M", "--cref", "--cre", "-XM -fuse-ld=gold", "-Map=/dev/stdout", "-Map=/dev/null", "-Map=."])
def test_a_map_that_goes_elsewhere(lab, option):
    record_like_plain(lab, f"{LINK} -Wl,{option}", "app")
    assert holder_of(lab, "busy", "app")["file"] == "busy.o"


def test_response_files_and_absolute_paths(lab):
    lab.write("outer.rsp", f"-e main main.o\n@inner.rsp -o '{lab.folder}/my app'")
    lab.write("inner.rsp", '"busy.o" -Map own.map')
    record_like_plain(lab, f"SECRET=hunter2 {shutil.which('ld')} @outer.rsp", "my app", "own.map")
    words = [shutil.which("ld"), "-e", "main", "main.o", "busy.o", "-Map", "own.map", "-o", f"{lab.folder}/my app"]
    assert lab.json("summary", "my app")["command"] == words


@pytest.mark.parametrize("cc", ["arm-none-eabi-gcc -nostdlib -e main", "avr-gcc -mmcu=atmega328p"])
def test_cross_toolchains(lab, cc):
    need(cc.split()[0])
    record_like_plain(lab, f"{cc} -O2 main.c busy.c", "a.out")
    assert holder_of(lab, "busy", "a.out")["file"] == "busy.c"


@pytest.mark.parametrize("linker", ["bfd", "gold", "lld"])
def test_the_regions_of_a_script(lab, linker):
    need(LINKER_PROGRAMS[linker])
    lab.write("chip.ld", SCRIPT)
    lab.run("record", LINKER_PROGRAMS[linker], "-T", "chip.ld", "-e", "main", "main.o", "busy.o", "-oapp")
    assert [(row["name"], int(row["origin"], 16), row["length"]) for row in lab.json("summary", "app")["regions"]] == [
        ("FLASH", 0x8000000, 62 * 1024),
        ("KEYS", 0x8000000 + 62 * 1024, 2048),
        ("RAM", 0x20000000, 512 * 1024),
    ]


def test_a_relocatable_link(lab):
    record_like_plain(lab, "ld -r main.o busy.o -o both.o", "both.o")
    assert {row["file"] for row in lab.json("map", "--linked", "both.o")["inputs"]} == {"main.o", "busy.o"}
    assert {row["file"] for row in lab.json("map", "both.o")["inputs"]} == {"both.o"}


@pytest.mark.parametrize(
    "change",
    ["sed -i s/77/78/ busy.c", "sed -i 's/busy/idle/' main.c busy.c", "FLAGS=-Wl,-z,execstack", "sed -i 1iREM busy.c"],
    ids=["code", "name", "stack", "lines"],
)
def test_a_stale_record_is_set_aside_though_the_build_id_stays(lab, change):
    link = "gcc -O2 -g -DREM= main.c busy.c -Wl,--build-id=0x1234 -o app"
    record(lab, link)
    lab.sh(f"{change}; {link} $FLAGS")
    report = lab.json("map", "app")
    assert report["inputs"] == []
    assert ["app.secmap: is stale" in warning for warning in report["warnings"]] == [True]


def test_debug_info_may_be_split_off_or_compressed(lab):
    record(lab, "gcc -O2 -g main.c busy.c -o app")
    lab.sh("objcopy --only-keep-debug app app.debug && objcopy --compress-debug-sections app packed")
    lab.sh("objcopy --strip-debug --add-gnu-debuglink=app.debug app")
    assert holder_of(lab, "busy", "app")["file"] == holder_of(lab, "busy", "packed")["file"] == "busy.c"
    assert lab.json("map", "app.debug")["inputs"] == []


def test_a_damaged_record_is_set_aside(lab):
    record(lab, LINK)
    lab.write("app.secmap", lab.read("app.secmap")[:-9])
    report = lab.json("map", "app")
    assert report["inputs"] == [] and "set aside" in report["warnings"][0]


def test_both_sides_and_the_baseline_use_their_records(lab):
    record(lab, "mkdir old && gcc -O2 main.c busy.c -o old/app")
    lab.write("busy.c", BUSY + "const char table[5000] = {1};\n")
    record(lab, "gcc -O2 main.c busy.c -o app")
    assert lab.json("diff", "old/app", "app")["diff"]["owners"][0]["name"] == "busy.c"
    assert "busy.c" in lab.run("check", "app", "--baseline=old/app", "--max-growth=.rodata=9", status=1).stdout
    record(lab, "sed -i s/77/78/ busy.c && gcc -O2 main.c busy.c -o new")
    assert "0x4e" in lab.run("diff", "app", "new", "--symbol=busy").stdout


def test_a_later_link_replaces_the_record_and_a_step_of_the_build_can_use_it(lab):
    record(lab, LINK)
    seen = record(lab, f"ls app.secmap; cp busy.o other.o; {LINK} -Wl,-z,now; gcc main.o other.o -s -o app; secmap map app")
    assert "other.o" in seen.stdout and seen.stderr == ""
    assert "other.o" in lab.run("map", "app").stdout


@pytest.mark.parametrize("make", ["echo mine >app.secmap", "secmap save main.o -o app.secmap", "ln -s main.c app.secmap"])
def test_no_file_of_the_users_is_replaced(lab, make):
    lab.sh(make)
    mine = lab.read("app.secmap")
    assert "app.secmap is in the way" in record(lab, LINK).stderr
    assert lab.read("app.secmap") == mine


def test_a_record_is_as_private_as_its_program(lab):
    record(lab, f"umask 077; {LINK}")
    assert (lab.folder / "app.secmap").stat().st_mode & 0o777 == 0o600


def test_outputs_that_are_deleted_or_renamed(lab):
    before = files(lab)
    assert "nothing was recorded" in record(lab, f"mkdir try && {LINK} -o try/app && rm try/app && rmdir try").stderr
    assert record(lab, f"{LINK} -o probe; {LINK} -o /dev/null; {LINK} -o app.new; rm probe; mv app.new app").stderr == ""
    assert files(lab) == before | {"app", "app.secmap"}


def objects_of(lab, program):
    report = lab.json("map", program)
    assert not any("stale" in warning for warning in report["warnings"])
    return {row["file"] for row in report["inputs"] if not row["file"].startswith("/")}


@pytest.mark.parametrize(
    "command, programs",
    [
        ("$ONE -o new; strip new; mv new app", {"app": "busy.o"}),
        ("$ONE -o full; strip full -o app; rm full", {"app": "busy.o"}),
        ("$ONE; mv a.out first; $TWO; mv a.out second", {"first": "busy.o", "second": "other.o"}),
        ("$ONE -o a; $TWO -o b; mv b a; $ONE -o d; $TWO -o c; mv d b; mv c d", {"a": "other.o", "b": "busy.o", "d": "other.o"}),
        ("$ONE -o app; mv app app.real; echo script >app", {"app.real": "busy.o"}),
        ("$ONE -o lib; mv lib libU; $TWO -o lib; mv lib libT; mv libU lib", {"lib": "busy.o", "libT": "other.o"}),
    ],
    ids=["stripped", "copied", "one name twice", "replaced", "wrapped", "as libtool installs"],
)
def test_a_record_goes_where_its_program_ends_up(lab, command, programs):
    lab.compile("other.c", BUSY.replace("77", "78"))
    assert record(lab, f"ONE='gcc main.o busy.o' TWO='gcc main.o other.o'; {command}").stderr == ""
    assert records(lab) == {f"{name}.secmap" for name in programs}
    for name, source in programs.items():
        assert objects_of(lab, f"{name}.secmap") == objects_of(lab, name) == {"main.o", source}


def test_a_program_that_the_build_patches(lab):
    done = record(lab, f"{LINK}; printf sum >sum; objcopy --update-section .interp=sum app 2>/dev/null")
    assert re.search("app: the build changed it after its link.*app.secmap itself", done.stderr)
    assert objects_of(lab, "app.secmap") == {"main.o", "busy.o"}
    assert lab.json("map", "app")["inputs"] == []


def test_a_tool_with_a_name_like_a_linkers_runs_once(lab):
    lab.compile("tool.c", '#include <stdio.h>\nint main() { fputs("x", fopen("runs", "a")); }')
    assert record(lab, "gcc tool.o -o make-gold && ./make-gold -o expected.txt main.c").stderr == ""
    assert lab.read("runs") == b"x"


def test_links_are_seen_below_a_tool_or_a_script_with_such_a_name(lab):
    lab.compile("tool.c", f'#include <stdlib.h>\nint main() {{ return !!system("{LINK}"); }}')
    lab.write("use-lld.sh", '#!/bin/sh\necho ran >>runs\ngcc "$@" -o second\n')
    lab.sh("gcc tool.o -o make-gold && chmod +x use-lld.sh")
    assert lab.sh("secmap record ./make-gold all 2>&1 && secmap record ./use-lld.sh main.o busy.o 2>&1") == ""
    assert (records(lab), lab.read("runs")) == ({"app.secmap", "second.secmap"}, b"ran\n")


@pytest.mark.parametrize("other", [BUSY, BUSY.replace("77", "78")], ids=["alike", "different"])
def test_the_record_of_a_later_link_in_another_run_stays(lab, other):
    lab.compile("other.c", other)
    assert record(lab, f"{LINK}; secmap record gcc main.o other.o -o app").stderr == ""
    assert objects_of(lab, "app") == {"main.o", "other.o"}


def test_an_object_is_known_by_its_bytes(lab):
    lab.sh("cp main.o first && cp busy.o second")
    record_like_plain(lab, "ld -e main first second -o app", "app")


@pytest.mark.parametrize("option", ["-Map", "--dependency-file"])
def test_a_file_that_another_link_overwrites(lab, option):
    """The twin has the layout of busy.o. This linker plays a second link that ends right after the first."""
    lab.sh(f"cp busy.o twin.o && ld -e main main.o twin.o -o rival {option}=rivals")
    lab.write("race", '#!/bin/sh\nld "$@" && cp rivals shared\n')
    lab.compile("relay.c", '#include <unistd.h>\nint main(int n, char **v) { return execv("race", v); }')
    lab.sh(f"chmod +x race && gcc relay.o -o racing-ld && secmap record ./racing-ld -e main main.o busy.o -o app {option}=shared")
    assert objects_of(lab, "app") == {"main.o", "busy.o"}


@pytest.mark.parametrize("cc, flags, linker", [("gcc", "-flto", "bfd"), ("gcc", "-flto", "mold"), ("clang-22", "-flto=thin", "lld")])
def test_the_builds_own_map_of_lto_and_a_thin_archive(lab, cc, flags, linker):
    need(cc)
    lab.compile("main.c", MAIN, flags, cc)
    lab.sh("ar rcT thin.a busy.o")
    record_like_plain(lab, f"{cc} {flags} {choose(lab, linker)} main.o thin.a -Wl,-Map=own.map -o app", "app")
    assert holder_of(lab, "busy", "app")["evidence"] == holder_of(lab, "main", "app")["evidence"] == "map"


def test_a_backslash_that_lld_lists_as_a_slash(lab):
    lab.sh("mv busy.o 'bu\\sy.o'")
    record_like_plain(lab, f"gcc {choose(lab, 'lld')} main.o bu*.o -o app", "app")
    assert holder_of(lab, "busy", "app")["file"] == "bu\\sy.o"


def test_a_reproducer_stays_as_it_was(lab):
    link = f"{LINK} {choose(lab, 'lld')} -nostdlib -Wl,-e,main,--reproduce=link.tar -fno-use-linker-plugin"
    lab.sh(link)
    plain = lab.read("link.tar")
    assert "into a reproducer" in record(lab, link).stderr
    assert lab.read("link.tar") == plain


def test_streams_status_and_environment_pass_through(lab):
    done = record(lab, f"cat; echo bad >&2; {LINK}; exit 7", status=7, input="typed")
    assert (done.stdout, done.stderr, records(lab)) == ("typed", "bad\n", {"app.secmap"})
    state = "grep -E '^Sig(Blk|Ign)' /proc/self/status; ls /proc/self/fd"
    assert lab.sh(f'trap "" HUP; secmap record sh -c "{state}" 2>/dev/null') == lab.sh(f'trap "" HUP; sh -c "{state}"')
    assert "cannot run absent" in lab.run("record", "absent", status=127).stderr
    assert lab.run("record", "echo", "--help", "-o", "x").stdout == "--help -o x\n"
    assert "no command was given" in lab.run("record", "--", status=2).stderr


def test_a_failed_link_says_what_it_always_did(lab):
    before = files(lab)
    assert record(lab, "gcc main.o -o app", status=1).stderr == lab.sh("gcc main.o -o app 2>&1 || true")
    assert files(lab) == before


def test_no_link_was_seen(lab):
    for command in ("true", f"env -i PATH=/usr/bin:/bin {LINK}", "ld --version", f"{LINK} -o conftest"):
        assert re.search("no link was seen.*up to date.*sandbox", record(lab, command).stderr)
    assert records(lab) == set()


@pytest.mark.parametrize(
    "command, cause",
    [
        (f"{LINK} -Wl,--oformat=binary -nostdlib -static -e main", "ELF"),
        ("MOLD_DEBUG=1 mold -e main main.o busy.o -o app", "writes its options into the program"),
        ("echo '-e main' | ld.lld-22 main.o busy.o -o app @/dev/stdin", "only the linker can read"),
        (f"ulimit -f 100; {LINK} -s symbols.ld", "no room"),
    ],
)
def test_a_failure_to_record_only_warns(lab, command, cause):
    need("ld.lld-22", "mold")
    lab.write("symbols.ld", "".join(f"each_is_a_line_of_the_map_{number} = 1;\n" for number in range(2000)))
    lab.sh(command)
    plain = lab.read("app")
    done = record(lab, f"rm app; {command}")
    assert lab.read("app") == plain
    assert re.search(f"warning: .*app: was not recorded: .*{cause}", done.stderr) and records(lab) == set()


def test_without_its_libraries_or_a_temporary_folder_the_build_still_runs(lab):
    shutil.copy(SECMAP, lab.folder / "lone")
    assert "nothing will be recorded" in lab.sh(f"./lone record {LINK} 2>&1 && rm app")
    assert "nothing will be recorded" in lab.sh("TMPDIR=/proc secmap record ld -e main main.o busy.o -o app 2>&1 && rm app")


def test_an_installed_copy_in_a_folder_with_a_space(lab):
    folder = os.path.dirname(SECMAP)
    lab.sh(f"mkdir -p 'my tools/bin' 'my tools/lib' && cp {SECMAP} 'my tools/bin' && cp -a {folder}/hooks 'my tools/lib/secmap'")
    lab.compile("busy.c", BUSY, "-flto")
    assert lab.sh(f"'my tools/bin/secmap' record {LINK} 2>&1") == ""
    assert holder_of(lab, "busy", "app")["file"] == "app.ltrans0.ltrans.o"


def test_the_builds_libraries_reach_the_linker_and_not_secmap(lab):
    lab.write("broken/libjansson.so.4", "")
    lab.write("broken/libyaml-0.so.2", "")
    lab.compile("spy.c", '#include <stdio.h>\n#include <stdlib.h>\nint main() { puts(getenv("LD_LIBRARY_PATH")); }')
    lab.sh("gcc spy.o -o spy-ld")
    done = record(lab, "LD_LIBRARY_PATH=broken ./spy-ld spy.o -o spy-ld")
    assert done.stdout == "broken\n" and "is not GNU ld" in done.stderr


def test_sanitized_and_32_bit_tools_notice_nothing(lab):
    need("i686-linux-gnu-gcc")
    need("clang-22")
    lab.sh("gcc -fsanitize=address main.o busy.o -o shared && clang-22 -fsanitize=address main.o busy.o -o static")
    libraries = "/usr/i686-linux-gnu/lib"
    lab.compile("relay.c", '#include <unistd.h>\nint main(int n, char **v) { v[0] = "ld"; return execvp("ld", v); }', cc="i686-linux-gnu-gcc")
    lab.sh(f"i686-linux-gnu-gcc relay.o -o old-ld -Wl,--dynamic-linker={libraries}/ld-linux.so.2,-rpath,{libraries}")
    record_like_plain(lab, "ASAN_OPTIONS= ./shared && ./static && ./old-ld -e main main.o busy.o -o app", "app")
    assert lab.json("summary", "app")["command"][0] == "./old-ld"


def test_a_static_linker_is_recorded_through_a_wrapper(lab):
    lab.compile("relay.c", '#include <unistd.h>\nint main(int n, char **v) { return execve("/usr/bin/ld", v, 0); }')
    lab.sh("mkdir static && gcc -static relay.o -o static/ld")
    assert "no link was seen" in record(lab, f"{LINK} -Bstatic/ -fno-use-linker-plugin").stderr
    lab.write("wrap/ld", f'#!/bin/sh\nexec secmap record -- {lab.folder}/static/ld "$@"\n')
    lab.sh("chmod +x wrap/ld")
    assert lab.sh(f"{LINK} -Bwrap/ -fno-use-linker-plugin 2>&1") == ""
    assert holder_of(lab, "busy", "app")["file"] == "busy.o"


def test_a_build_that_dies_of_a_signal(lab):
    record(lab, "kill -SEGV $$", status=-signal.SIGSEGV)


@pytest.mark.parametrize("number, to_group", [(signal.SIGTERM, False), (signal.SIGINT, True), (signal.SIGKILL, True)])
def test_an_interrupted_build(lab, number, to_group):
    """The second link waits for a script that is a FIFO."""
    lab.sh("mkfifo script")
    before = files(lab)
    command = [SECMAP, "record", "sh", "-c", f"{LINK} && exec ld -T script main.o busy.o -o second"]
    default = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, cwd=lab.folder, start_new_session=True, preexec_fn=default) as build:
        with open(lab.folder / "script", "w"):
            (os.killpg if to_group else os.kill)(build.pid, number)
            assert build.wait(60) == -number
    assert files(lab) - before == ({"app"} if number == signal.SIGKILL else {"app", "app.secmap"})


def test_parallel_make(lab):
    need("make")
    names = [f"app{number}" for number in range(6)]
    lab.write("Makefile", f"all: {' '.join(names)}\napp%: main.o busy.o\n\t@gcc $^ -Wl,--defsym=tag=$* -o $@\n")
    assert lab.run("record", "make", "-j6").stderr == ""
    assert records(lab) == {f"{name}.secmap" for name in names}
    for name in names:
        assert f"--defsym=tag={name[3:]}" in lab.json("summary", name)["command"]


def test_libtool(lab):
    need("autoreconf", "libtoolize", "make")
    lab.write(
        "configure.ac",
        "AC_INIT([p], [1])\nAM_INIT_AUTOMAKE([foreign no-dependencies])\nLT_INIT([disable-static])\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n",
    )
    lab.write(
        "Makefile.am",
        "lib_LTLIBRARIES = libbusy.la\nlibbusy_la_SOURCES = busy.c\nbin_PROGRAMS = app\napp_SOURCES = main.c\napp_LDADD = libbusy.la\n",
    )
    lab.sh("rm *.o; autoreconf -i")
    assert record(lab, "./configure && make").stderr == ""
    assert records(lab) == {".libs/app.secmap", ".libs/libbusy.so.0.0.0.secmap"}
    assert holder_of(lab, "busy", ".libs/libbusy.so")["file"] == ".libs/busy.o"
    programs = [lab.read(".libs/app"), lab.read(".libs/libbusy.so")]
    lab.sh("make clean && make")
    assert programs == [lab.read(".libs/app"), lab.read(".libs/libbusy.so")]


def test_cmake_with_ninja(lab):
    need("cmake", "ninja")
    lab.write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.21)\nproject(p C)\ninclude(CheckFunctionExists)\ncheck_function_exists(puts HAS)\n"
        "add_library(busy busy.c)\nadd_executable(app main.c)\ntarget_link_libraries(app busy)\n",
    )
    assert record(lab, "CMAKE_NINJA_FORCE_RESPONSE_FILE=1 cmake -GNinja -Bout && cmake --build out").stderr == ""
    assert records(lab) == {"out/app.secmap"}
    assert holder_of(lab, "busy", "out/app")["member"] == "busy.c.o"
    assert "no work to do" in lab.sh("ninja -C out")
    program = lab.read("out/app")
    lab.sh("rm out/app out/app.secmap; ninja -C out")
    assert lab.read("out/app") == program

    lab.sh("cmake -Bout '-DCMAKE_C_LINKER_LAUNCHER=secmap;record;--'")
    for build in ("ninja", "secmap record ninja"):
        assert "secmap:" not in lab.sh(f"rm -f out/app out/app.secmap; {build} -C out 2>&1")
        assert (lab.read("out/app"), records(lab)) == (program, {"out/app.secmap"})


def test_cargo(lab):
    need("cargo")
    lab.write("Cargo.toml", '[package]\nname = "my-app"\nversion = "0.1.0"\nedition = "2021"\n')
    lab.write("src/main.rs", "#[no_mangle]\n#[inline(never)]\npub fn busy(n: usize) -> usize { n * 77 }\n"
              'fn main() { println!("{}", busy(std::env::args().count())); }\n')
    build = "cargo build --offline --quiet --release --target-dir target"
    lab.sh(build)
    plain, before = lab.read("target/release/my-app"), files(lab)
    assert record(lab, f"rm -r target; {build}").stderr == ""
    (added,) = files(lab) - before
    assert re.fullmatch(r"target/release/deps/my_app-\w+\.secmap", added)
    assert lab.read("target/release/my-app") == plain
    assert holder_of(lab, "busy", "target/release/my-app")["file"].endswith(".rcgu.o")
    (text,) = (row for row in lab.json("map", "target/release/my-app")["output_sections"] if row["name"] == ".text")
    assert (text["size"], text["bytes"]["unknown"]) == (section_sizes(lab, "target/release/my-app")[".text"], 0)
