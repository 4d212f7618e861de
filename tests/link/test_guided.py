"""Prefixes that clang really gives, from the counters of a training run."""

import shutil

import prefixed
import pytest
from lab import Lab, need
from prefixed import errors, symbols

SOURCE = """
#define APART __attribute__((noinline))
static unsigned tally[8] = {3, 1, 4, 1, 5}, faults[8] = {2, 7, 1, 8};
static unsigned scratch[8], backlog[8];
static const unsigned short weights[6] = {5, 17, 29, 43, 71, 83}, penalties[6] = {900, 800, 701, 600, 503, 400};
volatile unsigned total;

APART void say(const char *text) { total += text[1]; }

APART void serve(unsigned n) {
    scratch[n % 8] += tally[(n + 3) % 8] += weights[n % 6];
    total += scratch[(n + 1) % 8];
    say("request served");
    say("said either way");
}

APART void recover(unsigned n) {
    backlog[n % 8] += faults[(n + 3) % 8] += penalties[n % 6];
    total += backlog[(n + 1) % 8];
    say("recovering from a fault");
    say("said either way");
}

int main(int count, char **words) {
    for (unsigned n = 0; n < 100000; n++) serve(n);
    if (count > 1) recover(count);
    return 0;
}
"""
HOT = {"tally", "scratch", "weights"}
UNLIKELY = {"faults", "backlog", "penalties"}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    need("clang-22", "llvm-profdata-22")
    lab = Lab(tmp_path_factory.mktemp("training"))
    lab.write("server.c", SOURCE)
    lab.sh("clang-22 -O2 -fprofile-generate server.c -o train; LLVM_PROFILE_FILE=run.profraw ./train")
    lab.sh("llvm-profdata-22 merge run.profraw -o run.profdata")
    guided = "clang-22 -O2 -fprofile-use=run.profdata -fpartition-static-data-sections -c server.c"
    lab.sh(f"{guided} -o shared.o; {guided} -ffunction-sections -fdata-sections -o unique.o")
    return lab.folder


@pytest.fixture(params=["shared.o", "unique.o"])
def server(lab, trained, request):
    shutil.copy(trained / request.param, lab.folder / "server.o")
    return "server.o"


def test_default_links_merge_real_prefixes(lab, server, linker):
    lab.link(server, linker)
    assert lab.json("check", "app", server, "--data=merged", "--text=merged")["passed"]
    assert symbols(errors(lab.json("check", "app", server, "--data=split", status=1))) >= HOT | UNLIKELY
    assert lab.json("summary", "app", server)["summary"]["layouts"] == {"data": "merged", "text": "merged"}


def test_lld_accepts_its_data_option_and_groups_nothing(lab, server):
    lab.link(f"{server} -Wl,-z,keep-data-section-prefix", "lld")
    found = errors(lab.json("check", "app", server, "--data=split", status=1))
    assert {f["rule"] for f in found} == {"misplaced"}
    assert all("secmap suggest script --data=split" in f["hint"] for f in found)


@pytest.mark.parametrize("linker", prefixed.SCRIPT_LINKERS)
def test_the_suggested_script_mends_the_link(lab, server, linker):
    lab.link(server, linker)
    lab.run("suggest", "script", "--data=split", "app", server, "-o", "layout.ld")
    lab.link(f"{server} -Wl,-T,layout.ld", linker, "mended")
    lab.sh("./mended")
    assert lab.json("check", "mended", server, "--data=split")["passed"]
    leaked = symbols(errors(lab.json("check", "mended", server, status=1), "hot-leak"))
    assert leaked >= HOT and not leaked & UNLIKELY


def test_hot_and_unlikely_strings_share_a_pool(lab, server, linker):
    lab.link(server, linker)
    (pool,) = lab.json("prefixes", "app", server)["mixed_pools"]
    assert pool["hot_bytes"] == len("request served\0said either way\0")
    assert pool["unlikely_bytes"] == len("recovering from a fault\0")
    assert "Hot and unlikely strings share a pool" in lab.run("prefixes", "app", server).stdout


def test_split_pools_are_not_mixed(lab, server):
    prefixed.link(lab, [server], prefixed.script("hot", "unlikely"))
    assert lab.json("prefixes", "app", server)["mixed_pools"] == []
