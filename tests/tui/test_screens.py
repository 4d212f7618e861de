"""What each view shows of a real link. Sizes follow from the sources, and addresses come from nm."""

import re

import pytest
from lab import Lab
from tmux import Terminal

FILES = "app main.o tables.o shape.o libgreet.a"


def address_of(build, symbol):
    return hex(int(re.search(rf"^(\w+) . {symbol}$", build.sh("nm app"), re.MULTILINE)[1], 16))


def test_sections_lead_to_input_sections_and_symbols(build, browser):
    size = re.search(r"^\.data +(\d+)", build.sh("size -A app"), re.MULTILINE)[1]
    browser.press("b")
    browser.wait_match(rf"^> +{size} .*█.* \.data ")
    browser.press("Enter")
    browser.wait_match(r"^> +4000 .*\.data\.big_table +tables\.o")
    browser.wait("app › .data", f"4000 bytes at {address_of(build, 'big_table')} in .data, aligned to 32")
    browser.wait_match(r"^ evidence +\w")
    browser.press("Enter")
    browser.wait_match(rf"^> +4000 .* big_table +{address_of(build, 'big_table')} +variable +global")
    browser.press("Enter")
    browser.wait_match(r"Details(.|\n)*used by +main in main\.o")


@pytest.mark.parametrize("locale, glyphs", [("C.UTF-8", "▒▄░"), ("C", "=*-")])
def test_the_strip_shows_four_hot_bytes_among_six_thousand(terminal, locale, glyphs):
    terminal.open(FILES.replace("app", "folded"), f"LC_ALL={locale}")
    plain, hot, unlikely = glyphs
    screen = terminal.wait(f"{hot} some hot", f"{plain} plain", f"{unlikely} unlikely")
    lines = screen.splitlines()
    strip = lines[next(i for i, line in enumerate(lines) if "some hot" in line) + 1].strip()
    assert len(strip) == 78 and strip.count(hot) == 1
    assert abs(strip.count(unlikely) - 78 * 2000 / 6004) < 2
    assert screen.isascii() == (locale == "C")


def test_inputs_show_fates_and_hide_what_was_left_out(browser):
    browser.press("2")
    browser.enter("libgreet.a")
    assert "spare.o" not in browser.wait("inputs › libgreet.a", "greet.o", "1 hidden")
    browser.press("h")
    browser.enter("tables.o")
    screen = browser.wait_match(r"\.data\.hot\.counter +placed +\.data\.hot")
    assert "never_used" not in screen
    browser.press("x")
    browser.wait_match(r"200 B .*- \.data\.never_used +discarded +\(unreferenced\)")
    browser.press("h")
    browser.enter("libgreet.a")
    browser.wait_match(r"unused .*- spare\.o")


def test_prefixes_lead_to_the_symbols_of_a_cell(browser):
    browser.press("3", "b")
    browser.wait_match(r"plain +hot +unlikely(.|\n)*^>.* data +4200 +4 +2000")
    browser.press("Enter")
    browser.wait_match(r" 4 .*hot +1 +\.data\.hot +1 +1")
    browser.enter("unlikely")
    browser.wait_match(r"^> +2000 .*\.data\.unlikely\.crash_log +tables\.o")
    browser.press("Enter")
    browser.wait_selected("crash_log")


def test_strings_lead_to_pieces_and_their_owners(browser):
    browser.press("4")
    browser.find(".rodata")
    browser.wait_match(r"^> +32 B .*\.rodata +strings +50 B +18 B +36\.0%")
    browser.press("Enter")
    browser.wait_match(r"^> +18 B +2 +a shared greeting(.|\n)* 14 B +1 +only in greet")
    browser.press("Enter")
    browser.wait_order("main.o", "libgreet.a(greet.o)")
    browser.press("h", "h", "o")
    browser.wait_match(r"^> +14 B .*libgreet\.a\(greet\.o\) +18 B +32 B")


def test_a_finding_jumps_to_its_cause_and_back(browser):
    browser.wait("Findings(1)")
    browser.press("5")
    browser.wait_match(r"^> error +hot-leak")
    browser.press("Enter")
    browser.wait("Findings › .data.hot", "q return")
    browser.wait_match(r"^>.*\.data\.hot\.counter +tables\.o")
    browser.press("q")
    browser.wait_match(r"^> error +hot-leak")
    browser.press("o")
    browser.wait("findings › hot-leak", ".data.hot.counter")


def test_the_options_of_check_decide_the_findings(terminal):
    terminal.open(f"browse {FILES} --data=any --max-size .data=1K")
    terminal.press("5")
    assert "hot-leak" not in terminal.wait_match(r"^> error +budget")


def test_the_diff_leads_to_the_symbol_that_grew(terminal):
    terminal.open("browse old/app main.o old/tables.o shape.o libgreet.a --vs " + FILES.replace("app", "folded"))
    terminal.wait_match(r"Change.*Old +New(.|\n)*^> +\+384 B .* \.data ")
    terminal.press("Enter")
    terminal.wait_match(r"^> +\+384 B .* tables\.o ")
    terminal.press("Enter", "b")
    terminal.wait_match(r"^> +\+384 .* big_table +3616 +4000")
    terminal.press("v")
    terminal.wait_match(r"changes by owner(.|\n)*^> +\+384 .* tables\.o ")
    terminal.press("o")
    terminal.wait_match(r"Diff › inputs(.|\n)*^>.* tables\.o ")


def test_the_diff_opens_a_listing(build, terminal):
    for name, callee in (("denies", "deny"), ("allows", "allow")):
        build.compile(f"{name}.c", f"int {callee}(void); int decide(void) {{ return {callee}() + 1; }}")
    terminal.open("browse denies.o --vs allows.o")
    terminal.wait_match(r"Nothing of this kind changed")
    terminal.press("v", "v", "v", "v")
    terminal.wait_match(r"^>.* decide .*other contents")
    terminal.press("Enter")
    terminal.wait_match(r"sub(.|\n)*- +callq deny\s+\+ +callq allow")


def test_a_profile_puts_samples_on_symbols(build, terminal):
    build.write("samples.yaml", "---\nDataAccessProfiles:\n  SampledRecords:\n    - Symbol: counter\n"
                "      AccessCount: 12345\n  KnownColdSymbols: [crash_log]\n...\n")
    terminal.open(f"{FILES} --profile samples.yaml")
    terminal.press("v")
    terminal.wait_match(r"Samples(.|\n)* crash_log +cold ")
    terminal.find("counter")
    terminal.wait_match(r"^>.* counter +12,345 (.|\n)*hot, with 12,345 samples")


@pytest.mark.parametrize(
    "symbol, legend, cells",
    [("crash_log", "O 1% of samples", 26), ("counter", "@ 10% of samples", 1), ("__dso_handle", "~ hot, not sampled", 1)],
)
def test_the_strip_shows_measured_heat(build, terminal, symbol, legend, cells):
    address = re.search(rf"(\w+) \w {symbol}\n", build.sh("nm folded"))[1]
    build.write(f"{symbol}.txt", f"{address if symbol[0] == '_' else symbol} 2000\nmain 40\n")
    terminal.open(f"{FILES.replace('app', 'folded')} --profile {symbol}.txt", "LC_ALL=C")
    lines = terminal.wait(legend).splitlines()
    assert lines[next(i for i, line in enumerate(lines) if legend in line) + 1].count(legend[0]) == cells
    terminal.press("v")
    terminal.find("main")
    terminal.wait_match(r"^>.* main +40 (.|\n)*40 samples, 2.0% of all")


def test_an_output_alone_shows_symbols_and_says_what_it_lacks(terminal):
    terminal.open("app")
    terminal.press("Enter")
    terminal.wait_order("big_table", "crash_log")
    terminal.press("2")
    terminal.wait("Only the linked file was given", "--deps")
    terminal.press("6")
    terminal.wait("--vs")


def test_objects_alone_open_on_the_inputs(terminal):
    terminal.open("tables.o main.o")
    terminal.wait_order("tables.o", "main.o")
    terminal.press("1")
    terminal.wait("Only inputs were given")


@pytest.mark.parametrize("command", ["--json", "save"])
def test_a_saved_link_shows_the_same_tables(build, browser, command):
    build.run(command, *FILES.split(), "-o", "saved")

    def tables():
        seen = []
        for key, title in zip("12345", ["Section", "Members", "Family", "Pool", "Severity"]):
            browser.press(key)
            screen = browser.wait_match(rf"\A.*\n.*\n.*{title}(.|\n)*q quit")
            seen.append(screen.split("─")[0])
        return seen

    live = tables()
    browser.press("Q")
    browser.wait_gone("q quit")
    browser.open("saved")
    assert tables() == live


def test_odd_names_are_escaped_and_wide_ones_keep_the_columns_straight(tmp_path):
    lab = Lab(tmp_path)
    names = {"plain": 30, "世界世界": 20, "bell\\a\\033[2J".replace("\\a", "\\007"): 10}
    lab.compile("a.s", "".join(f'.section "{name}","a"\n.zero {size}\n' for name, size in names.items()))
    terminal = Terminal(tmp_path)
    try:
        terminal.open("a.o")
        terminal.press("Enter")
        rows = terminal.wait("世界世界", r"bell\x07\x1b[2J").splitlines()[3:6]
        assert len(rows[0]) == len(rows[1]) + 4 == len(rows[2])
        terminal.find("界")
    finally:
        terminal.close()


def test_the_diff_leads_through_an_archive_to_a_new_string(build, terminal):
    build.compile("new/greet.c", build.read("greet.c").decode().replace("only in greet", "now a longer farewell"))
    build.sh("ar rcs new/libgreet.a new/greet.o spare.o")
    build.link("main.o tables.o shape.o new/libgreet.a -Wl,--gc-sections", output="new/app")
    terminal.open(f"browse {FILES.replace('app', 'folded')} --vs new/app main.o tables.o shape.o new/libgreet.a")
    terminal.press("v")
    for row in ["libgreet.a", "greet.o", ".rodata"]:
        terminal.enter(row)
    terminal.wait_match(r"^> +\+22 B .*\"now a longer farewell\".*added")
    terminal.press("Enter")
    terminal.wait_match(r'› strings(.|\n)*^> +\+22 B .*"now a longer farewell"')
    terminal.press("v", "v")
    terminal.wait_match(r'strings added and removed(.|\n)* -14 B .*"only in greet"')


def test_an_lto_object_shows_what_was_made_of_it(lab):
    lab.compile("main.c", "extern volatile char table[]; volatile char own[64] = {1}; int main(int n) { return table[n] + own[n]; }", "-flto")
    lab.compile("tables.c", "volatile char table[4000] = {2};", "-flto")
    lab.link("-O2 -flto -save-temps main.o tables.o")
    terminal = Terminal(lab.folder)
    try:
        terminal.open("app --deps app.d")
        terminal.press("b", "2")
        terminal.wait_match(r"^> +4000 .*tables\.o")
        terminal.press("Enter")
        terminal.wait_match(r"^> +4000 .*\.data +placed")
    finally:
        terminal.close()


def test_size_changes_its_dimension_at_any_level_and_sums_a_filter(build, browser):
    sizes = {row[3]: int(row[1]) for row in map(str.split, build.sh("nm -S -td app").splitlines()) if len(row) == 4}
    browser.press("b", "7")
    browser.wait("memory by section", "v prefix")
    browser.press("v", "v")
    browser.wait("memory by archive", "libgreet.a")
    browser.find("tables.o")
    browser.press("Enter")
    browser.wait("tables.o by owner")
    browser.press("v", "v", "v")
    browser.wait("tables.o by symbol", "big_table")
    browser.type("\\c")
    browser.wait(f"{sizes['counter'] + sizes['crash_log']} bytes  1 of 2, 1 hidden")
    browser.press("Enter", "Left")
    browser.wait_selected("tables.o")
