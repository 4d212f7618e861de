"""The readers of samples: recordings that the tests write and that perf writes, held against `perf script`; lists."""

import collections
import json
import os
import random
import re
import subprocess

import perf_data
import pytest
from lab import LINKERS, SECMAP, Lab, need
from perf_data import ADDRESS, CALLCHAIN, ID, IDENTIFIER, KERNEL, USER_CONTEXT, USUAL, Event, Program, Recording

BASE = 0x555555554000
NAMES = ["one", "two", "three", "chilly"]
SOURCE = """
#include <sys/wait.h>
#include <unistd.h>
volatile unsigned v;
char zeros[40 * 4096];
int table[100] = {1};
#define BUSY(name, label) __attribute__((noinline, label)) void name(void) \\
    { for (int i = 0; i < 6000000; i++) v = v * sizeof #name + __LINE__; }
BUSY(one, hot)
BUSY(two, used)
void between(void) { __asm__(".fill 9000, 1, 0"); }
BUSY(three, used)
BUSY(chilly, cold)
__attribute__((weak, alias("two"))) void __weak_alias(void);
int main(int count, char **words)
{
    for (unsigned i = 0; i < sizeof zeros; i += 4096)
        zeros[i] = 1;
    if (count > 1)
        return three(), 0;
    if (!fork())
        return two(), execl(*words, *words, "again", (char *)0);
    one(), chilly(), wait(0);
    return 0;
}
"""
FLAGS = "-fPIC -ffunction-sections -fdata-sections"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("samples"))
    lab.compile("a.c", SOURCE, FLAGS)
    lab.link("a.o -pie -Wl,--build-id")
    return lab, Program(lab.folder / "app")


@pytest.fixture
def app(built, lab):
    """A copy in the test's own folder."""
    lab.sh(f"cp '{built[0].folder}'/app '{built[0].folder}'/a.o .")
    return Program(lab.folder / "app")


def perf_script(lab, options, name="perf.data"):
    need("perf")
    return lab.sh(f"perf --buildid-dir .cache script -i {name} {options}").splitlines()


def counts_of_perf(lab, program, name="perf.data"):
    """All samples, and those of each symbol of the program."""
    rows = [re.fullmatch(r" *\w+ (.*) \((.*)\)", line) for line in perf_script(lab, "-G -F ip,sym,dso", name)]
    return len(rows), collections.Counter(row[1] for row in rows if row[2] == program.path and row[1] != "[unknown]")


def counts(samples, kind="code"):
    return {row["name"]: row["samples"] for row in samples["symbols"] if row["name"] and row["kind"] == kind}


def read(lab, *arguments, name="perf.data"):
    return lab.json("profile", name, *(arguments or ("app", "a.o")))["samples"]


def refusal(lab, content, *arguments):
    lab.write("perf.data", content)
    return lab.run("profile", "perf.data", *(arguments or ("app",)), status=2).stderr


def simple(program, *events, bias=BASE, order="<", **options):
    """One process, with 1, 2, 3 and 4 samples in the functions, and two elsewhere."""
    recording = Recording(*events, order=order)
    recording.exec(7)
    recording.load(7, program, bias, **options)
    for count, name in enumerate(NAMES, 1):
        for index in range(count):
            recording.sample(7, bias + program.address[name] + index % 2 * (program.size[name] - 1))
    recording.sample(7, 0xFFFFFFFF81000000, mode=KERNEL)
    recording.sample(8, bias + program.address["one"])
    return recording


SIMPLE = dict(zip(NAMES, range(1, 5)))


@pytest.mark.parametrize("kind", ["-pie", "-no-pie", "-shared"])
@pytest.mark.parametrize("linker", LINKERS)
def test_every_kind_of_link_agrees_with_perf(lab, linker, kind):
    lab.compile("a.c", SOURCE, FLAGS)
    lab.link(f"a.o {kind} -Wl,--build-id", linker)
    program = Program(lab.folder / "app")
    lab.write("perf.data", simple(program, bias=0 if kind == "-no-pie" else BASE).file())
    samples = read(lab)
    assert (samples["recorded"], counts(samples)) == counts_of_perf(lab, program) == (12, SIMPLE)
    assert (samples["total"], samples["elsewhere"]) == (10, 2)


EVERY_FIELD = USUAL | ADDRESS | ID | perf_data.CPU | perf_data.STREAM_ID | CALLCHAIN | perf_data.RAW | perf_data.BRANCHES
FORMS = {
    "pipe": ((), {}, {"is_pipe": True}),
    "compressed": ((Event(fields=EVERY_FIELD),), {}, {"compression": 81}),
    "compressed-pipe": ((), {}, {"compression": 81, "is_pipe": True}),
    "big-endian": ((), {"order": ">"}, {}),
    "old-mmap": ((), {"is_old": True}, {}),
    "id-in-mmap": ((), {"ids": "mapping"}, {}),
    "no-times": ((Event(fields=perf_data.IP | perf_data.TID, stamps_all=False),), {}, {}),
    "every-field": ((Event(fields=EVERY_FIELD), Event("other", EVERY_FIELD)), {}, {}),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_the_file_agrees_with_perf(lab, app, form):
    events, options, packing = FORMS[form]
    lab.write("perf.data", simple(app, *events, **options).file(**packing))
    samples = read(lab)
    assert (samples["recorded"], counts(samples)) == counts_of_perf(lab, app) == (12, SIMPLE)
    assert samples["events"] == [{"name": "cpu-clock", "samples": 12}]


def test_the_newer_compressed_records_and_standard_input(lab, app):
    content = simple(app, Event(fields=EVERY_FIELD)).file(is_pipe=True, compression=83)
    done = subprocess.run([SECMAP, "profile", "-", "app", "--json"], cwd=lab.folder, input=content, capture_output=True)
    assert counts(json.loads(done.stdout)["samples"]) == SIMPLE


@pytest.mark.parametrize("seed", range(3))
def test_processes_that_fork_exec_and_unload_in_a_file_out_of_order(lab, app, seed):
    chance = random.Random(seed)
    recording, biases, expected = Recording(), {1: None}, collections.Counter()
    for step in range(2, 400):
        pid, action, name = chance.choice(list(biases)), chance.random(), chance.choice(NAMES)
        if action < 0.05:
            recording.fork(step, pid)
            biases[step] = biases[pid]
        elif action < 0.15 or step == 2:
            recording.exec(pid)
            biases[pid] = BASE + chance.randrange(4) * 0x1000
            recording.load(pid, app, biases[pid])
        elif action < 0.18:
            recording.map(pid, BASE, 1 << 20, 0, "/no/such/library.so")
            biases[pid] = None
        else:
            if action < 0.3:
                recording.fork(pid, pid, thread=1000 + step)
            recording.sample(pid, (biases[pid] or BASE) + app.address[name], thread=action < 0.3 and 1000 + step)
            expected.update([name] if biases[pid] else [])
    chance.shuffle(recording.records)
    lab.write("perf.data", recording.file())
    assert counts(read(lab)) == counts_of_perf(lab, app)[1] == expected


def test_exec_ends_the_mappings(lab, app):
    recording = simple(app)
    recording.exec(7)
    recording.sample(7, BASE + app.address["one"])
    lab.write("perf.data", recording.file())
    assert counts(read(lab)) == SIMPLE


def test_code_that_is_patched_page_by_page_stays_mapped(lab, app):
    recording = simple(app)
    code = next(segment for segment in app.segments if segment.is_code)
    for offset in range(0, 4096, 16):
        for is_code in (False, True):
            recording.map(7, BASE + code.address + offset, 8, code.offset + offset, app.path, is_code)
    recording.sample(7, BASE + app.address["one"])
    lab.write("perf.data", recording.file())
    assert counts(read(lab)) == SIMPLE | {"one": 2}
    for copy in range(1, 65):
        recording.load(7, app, BASE + (copy << 24))
    assert "over 64 mappings" in refusal(lab, recording.file())


def test_events_are_added_up_unless_one_is_chosen(lab, app):
    recording = simple(app, Event("cycles:u", USUAL | IDENTIFIER), Event("faults", USUAL | IDENTIFIER | ADDRESS))
    for name, offset in [("zeros", 0), ("zeros", 40 * 4096 - 1), ("table", 8)]:
        recording.sample(7, BASE + app.address["two"], event=1, address=BASE + app.address[name] + offset)
    recording.sample(7, 0xFFFFFFFF81000000, event=1, mode=KERNEL, address=BASE + app.address["table"])
    recording.sample(7, BASE + app.address["two"], event=1, address=0x7FFC00000000)
    lab.write("perf.data", recording.file())
    both = read(lab)
    assert (both["recorded"], counts(both)) == counts_of_perf(lab, app)
    assert both["events"] == [{"name": "cycles:u", "samples": 12}, {"name": "faults", "samples": 5}]
    assert counts(both, "data") == {"zeros": 2, "table": 2}
    assert counts(read(lab, "app", "--event", "cycles")) == SIMPLE
    assert counts(read(lab, "app", "--event", "faults")) == {"two": 4}
    assert "no event 'cyc', only cycles:u, faults" in lab.run("profile", "perf.data", "app", "--event=cyc", status=2).stderr


def test_a_group_counts_for_each_member_that_advanced(lab, app):
    recording = Recording(*(Event(name, USUAL | ID | perf_data.READ, read_format=12) for name in ("leader", "member")))
    recording.load(7, app, BASE)
    for name, values in [("one", [5, 1]), ("two", [9, 1]), ("three", [12, 2])]:
        recording.sample(7, BASE + app.address[name], values=values)
    lab.write("perf.data", recording.file())
    assert counts(read(lab)) == counts_of_perf(lab, app)[1] == {"one": 2, "two": 1, "three": 2}


def calls(samples):
    return {(row["caller"], row["callee"]): row["samples"] for row in samples["calls"]}


def test_call_chains_give_calls_and_no_further_samples(lab, app):
    recording = Recording(Event(fields=USUAL | CALLCHAIN))
    recording.load(7, app, BASE)
    one, two, three = (BASE + app.address[name] for name in NAMES[:3])
    after_two = two + app.size["two"]  # the call was its last instruction
    recording.sample(7, one, chain=[USER_CONTEXT, one, after_two, three + 1])
    recording.sample(7, one, chain=[USER_CONTEXT, one, two + 1, one + 1, two + 1, two + 1, 0x7F0000000000, three + 1])
    kernel = 0xFFFFFFFF81000000
    recording.sample(7, kernel, mode=KERNEL, chain=[perf_data.KERNEL_CONTEXT, kernel, USER_CONTEXT, two, three + 1])
    lab.write("perf.data", recording.file())
    samples = read(lab)
    assert counts(samples) == counts_of_perf(lab, app)[1] == {"one": 2}
    assert calls(samples) == {("two", "one"): 2, ("one", "two"): 1, ("three", "two"): 2}


@pytest.mark.parametrize("branch_filter, expected", [(1 << 11, {("two", "one"): 1}), (1 << 3, {})])
def test_branches_are_calls_only_if_calls_were_recorded(lab, app, branch_filter, expected):
    recording = Recording(Event(fields=EVERY_FIELD, branch_filter=branch_filter))
    recording.load(7, app, BASE)
    recording.sample(7, BASE + app.address["one"], branches=[(BASE + app.address["two"] + 4, BASE + app.address["one"])])
    lab.write("perf.data", recording.file())
    assert calls(read(lab)) == expected


@pytest.mark.parametrize("ids", ["table", "mapping"])
def test_the_build_id_decides_whatever_the_name(lab, app, ids):
    lab.write("perf.data", simple(app, path="/elsewhere/renamed", ids=ids).file())
    assert counts(read(lab)) == SIMPLE
    content = simple(app, ids=ids).file()
    for flag, own in [("0x1234abcd", "1234abcd"), ("none", "none")]:
        lab.link(f"a.o -pie -Wl,--build-id={flag}")
        message = refusal(lab, content)
        assert f"another build: {app.path} had the build ID {app.build_id.hex()}, and app has {own};" in message


@pytest.mark.parametrize("size", [8, 32])
def test_short_and_long_build_ids(lab, app, size):
    lab.link(f"a.o -pie -Wl,--build-id=0x{'ab' * size}")
    lab.write("perf.data", simple(Program(app.path), path="/renamed").file())
    assert counts(read(lab)) == SIMPLE


def test_without_a_build_id_the_name_the_size_and_the_time_speak(lab, app):
    lab.write("perf.data", simple(app, ids=None).file())
    assert lab.run("profile", "perf.data", "app").stderr == ""
    os.utime(lab.folder / "perf.data", (1, 1))
    assert "app was written after this profile" in lab.run("profile", "perf.data", "app", status=2).stderr

    copied = simple(app, ids=None, path="/deployed/app (deleted)")
    lab.write("perf.data", copied.file())
    report = lab.json("profile", "perf.data", "app")
    assert counts(report["samples"]) == SIMPLE and "no build ID for /deployed/app" in report["warnings"][0]
    assert "no process ran app" in refusal(lab, simple(app, ids=None, path="/bin/other").file())

    content = copied.file()
    copied.load(9, app, BASE, path="/second/app", ids=None)
    assert "both /deployed/app and /second/app ran" in refusal(lab, copied.file())
    lab.compile("a.c", SOURCE.replace("9000", "19000"), FLAGS)
    lab.link("a.o -pie")
    assert "another build: the code of /deployed/app had another size" in refusal(lab, content)


def test_a_snapshot_and_a_stripped_file_answer_as_the_files_do(lab, app):
    lab.write("perf.data", simple(app).file())
    lab.run("save", "app", "a.o", "-o", "saved.secmap")
    assert read(lab, "saved.secmap") == read(lab)
    lab.sh("strip app -o stripped; objcopy --only-keep-debug app app.debug")
    assert counts(read(lab, "stripped", "a.o")) == counts(read(lab, "stripped", "--debug-file=app.debug")) == SIMPLE
    alone = read(lab, "stripped")
    assert (alone["total"], counts(alone)) == (10, {}) and "stripped" in alone["limits"][0]
    for files in ("a.o", "app.debug"):
        assert "give the linked file" in lab.run("profile", "perf.data", files, status=2).stderr


def test_damage_is_named(lab, app):
    whole = simple(app).file()
    start, size = (int.from_bytes(whole[at : at + 8], "little") for at in (40, 48))
    packed = simple(app).file(compression=81)
    for content, cause in [
        (whole[:50], "cut short: it ends at byte 50, before the end of its header"),
        (whole[:150], "before the end of its table of events"),
        (whole[: start + 100], "before the end of its records"),
        (whole[:-1], "before the end of its build IDs"),
        (whole[:48] + bytes(8) + whole[56:], "has not finished this file"),
        (whole[:48] + (size - 8).to_bytes(8, "little") + whole[56:72] + bytes(8) + whole[80:], "reaches past the end"),
        (whole[: start + 6] + bytes(2) + whole[start + 8 :], f"damaged at byte {start}: a record is smaller"),
        (packed[: start + 8] + b"junk" + packed[start + 12 :], "does not unpack"),
        (simple(app).file(is_pipe=True)[:-3], "cut short, in the record at byte"),
    ]:
        assert cause in refusal(lab, content)


def test_records_that_cannot_be_counted(lab, app):
    for kind, body, cause in [
        (9, bytes(8), "too small for its fields"),
        (71, bytes(40), "perf inject --itrace=i10us --strip -i perf.data"),
        (76, bytes(40), "perf stat record"),
    ]:
        recording = simple(app)
        recording.records.append(recording.record(kind, 2, body))
        assert cause in refusal(lab, recording.file())
    recording = Recording()
    recording.load(7, app, BASE)
    assert "holds no sample" in refusal(lab, recording.file())
    recording.sample(7, 0x1000)
    assert "none of its 1 samples is in app" in refusal(lab, recording.file())
    recording = simple(app)
    recording.add(2, 0, recording.pack("QQ", 100, 31), 7)
    lab.write("perf.data", recording.file())
    assert "perf lost 31 records" in lab.run("profile", "perf.data", "app").stderr


def record(lab, options):
    need("perf")
    command = f"perf record -q -N -o perf.data {options} ./app"
    done = subprocess.run(command, shell=True, cwd=lab.folder, capture_output=True, text=True)
    if done.returncode and re.search("paranoid|permi|not supported|not implemented", done.stderr, re.IGNORECASE):
        need("perf with the right to record")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("options", ["-g", "-z", "-o - > perf.data", "--threads", "--buildid-mmap --call-graph dwarf,512"])
def test_real_recordings_agree_with_perf(lab, app, options):
    record(lab, f"-e cpu-clock -F 5000 {options}")
    samples = read(lab)
    recorded, expected = counts_of_perf(lab, app)
    assert samples["recorded"] == recorded
    assert [counts(samples)[name] for name in NAMES] == [expected[name] for name in NAMES]


def test_real_data_addresses(lab, app):
    record(lab, "-d -e page-faults/period=1/ -e cpu-clock")
    samples = read(lab, "app", "--event", "page-faults")
    assert samples["recorded"] == sum("page-faults" in line for line in perf_script(lab, "-F event"))
    assert 2 * 38 <= counts(samples, "data")["zeros"] <= 2 * 41  # two runs touch each page, but for those at its ends


def test_a_list_of_addresses_or_of_symbols(lab, app):
    one, table = app.address["one"], app.address["table"]
    lab.write("list", f"{one:#x} 3\n{one + 1:x}\t4\n{table:#X} 2\nffffffff81000000 9\n")
    samples = read(lab, name="list")
    assert (counts(samples), counts(samples, "data"), samples["elsewhere"]) == ({"one": 7}, {"table": 2}, 9)
    lab.write("list", "one 3\n__weak_alias 2\none 4\nface 5\nthree 0\nmain;two;one 1\n")
    samples = read(lab, name="list")
    assert (counts(samples), samples["unmatched"]) == ({"one": 8, "two": 2}, [{"name": "face", "samples": 5}])
    assert calls(samples) == {("main", "two"): 1, ("two", "one"): 1}


@pytest.mark.parametrize("first", ["main;" * 3000 + "two", "-[Some method:]", "Some::other(int, char)"])
def test_a_list_is_known_whatever_its_first_name(lab, app, first):
    lab.write("list", f"{first} 1\none 3\n")
    assert counts(read(lab, name="list"))["one"] == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_as_users_save_it(lab, app, encoding):
    lab.write("list", '# by hand\r\n\r\nSymbol,Count\r\n  one   3  # hot\r\n"two",4\rthree 1'.encode(encoding))
    assert counts(read(lab, name="list")) == {"one": 3, "two": 4, "three": 1}


def test_demangled_and_ambiguous_names(lab):
    static = "static __attribute__((used)) int twin(void) { return %d; }\n"
    lab.compile("a.cc", "namespace n { int f(int, char) { return 1; } int g(int) { return 2; } int g() { return 3; } }")
    lab.compile("b.c", static % 4 + "int main(void) { return 0; }")
    lab.compile("c.c", static % 5)
    lab.link("a.o b.o c.o")
    lab.write("list", "n::f(int, char) 1\nn::f 2\n_ZN1n1fEic 4\nn::g() 8\nn::g 16\ntwin 32\n")
    samples = read(lab, "app", name="list")
    assert counts(samples) == {"_ZN1n1fEic": 7, "_ZN1n1gEv": 8}
    assert samples["ambiguous"] == [{"name": "twin", "samples": 32}, {"name": "n::g", "samples": 16}]


def test_a_wrong_list_is_refused(lab, app):
    for content, cause in [
        ("one 1\ntwo\n", "line 2: 'two' has no count"),
        ("one 1\ntwo 1.5\n", "line 2: '1.5' is not a whole count"),
        ("     12 one\n", "line 1: 'one' is not a whole count"),
        ("0x12g 1\n", "not an address"),
        (f"one {2**53}\ntwo 1\n", "over 2^53"),
        ("one 0\n", "holds no sample"),
        ("absent 3\n", "no symbol of the list is in app"),
        (f"{BASE + app.address['one']:x} 3\n", "less where it was loaded"),
    ]:
        assert cause in refusal(lab, content)
    lab.link("a.o -no-pie")
    assert "write them in hexadecimal" in refusal(lab, f"{Program(app.path).address['one']} 3\n")


def converted(lab, name):
    """Runs the command that the refusal gives, and reads what that wrote."""
    command = lab.run("profile", name, "app", status=2).stderr.split("convert it: ")[1].replace("PROGRAM", "app")
    lab.sh(command)
    return counts(read(lab, "app", name=command.split()[-1]))


@pytest.mark.parametrize("tool", ["gzip", "zstd", "xz"])
def test_a_compressed_file_gets_its_command(lab, app, tool):
    need(tool)
    lab.write("perf.data", simple(app).file())
    lab.sh(f"{tool} < perf.data > packed")
    assert converted(lab, "packed") == SIMPLE


def test_other_profilers_get_their_commands(lab):
    need("gprof", "valgrind", "callgrind_annotate")
    source = "volatile int v; __attribute__((noipa)) void spin(int n) { while (n--) v = v * 3 + 1; }"
    lab.compile("a.c", source + "int main(int count, char **w) { spin(count > 1 ? 100000 : 100000000); }", "-pg")
    lab.link("a.o -pg")
    lab.sh("./app")
    assert converted(lab, "gmon.out")["spin"] > 0
    lab.compile("a.c", source + "int main(void) { spin(100000); }")
    lab.link("a.o")
    lab.sh("valgrind -q --tool=callgrind --callgrind-out-file=calls ./app")
    assert converted(lab, "calls")["spin"] > 300000
