"""A real link with something for every view, and a terminal in its folder."""

import pytest
from lab import Lab
from tmux import Terminal

SOURCES = {
    "main.c": """
        #include <stdio.h>
        extern int counter, crash_log[], big_table[];
        int greet(void), _ZN5shape4areaEi(int), long_named(void);
        int main(int count, char **words)
        {
            puts("a shared greeting");
            return counter + crash_log[count] + big_table[count] + greet() + _ZN5shape4areaEi(count) + !words;
        }
    """,
    "tables.c": """
        __attribute__((section(".data.hot.counter"))) int counter = 7;
        __attribute__((section(".data.unlikely.crash_log"))) int crash_log[500] = {1};
        int big_table[SLOTS] = {2};
        int never_used[50] = {3};
    """,
    "greet.c": """
        #include <stdio.h>
        int greet(void) { puts("a shared greeting"); return puts("only in greet"); }
    """,
    "spare.c": "int spare(void) { return 4; }",
    "shape.cc": """
        namespace shape {
        template <class T> struct a_rather_long_template_name {};
        template <class T> using nest = a_rather_long_template_name<a_rather_long_template_name<T>>;
        struct the_very_end {};
        __attribute__((noipa)) int measure(nest<nest<the_very_end>>, int side) { return side * side; }
        int area(int side) { return measure({}, side) + 1; }
        }
    """,
}
FLAGS = "-ffunction-sections -fdata-sections"
FILES = "app main.o tables.o shape.o libgreet.a"


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """`app` leaks .data.hot. `old/app` does not, and its big_table is 384 bytes smaller."""
    lab = Lab(tmp_path_factory.mktemp("build"))
    for name, source in SOURCES.items():
        lab.compile(name, source, f"{FLAGS} -DSLOTS=1000", cc="g++" if name.endswith(".cc") else "gcc")
    lab.compile("old/tables.c", SOURCES["tables.c"], f"{FLAGS} -DSLOTS=904")
    lab.write("leak.ld", "SECTIONS { .data.hot : { *(.data.hot.*) } } INSERT BEFORE .data;")
    lab.sh("ar rcs libgreet.a greet.o spare.o")
    objects = "main.o {} shape.o libgreet.a -Wl,--gc-sections"
    lab.link(objects.format("tables.o"), output="folded")
    lab.link(objects.format("tables.o") + " -Wl,-T,leak.ld")
    lab.link(objects.format("old/tables.o"), output="old/app")
    return lab


@pytest.fixture
def terminal(build):
    opened = Terminal(build.folder)
    yield opened
    opened.close()


@pytest.fixture
def browser(terminal):
    terminal.open(FILES)
    return terminal
