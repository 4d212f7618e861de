"""Searching, filtering, sorting, scrolling, the help and the window's size."""

import re


def test_search_moves_as_it_is_typed_and_escape_returns(browser):
    browser.type("/.fini")
    browser.wait_match(r"^>.* \.fini(.|\n)*Search: \.fini")
    browser.type("xyz")
    browser.wait("no match")
    browser.press("Escape")
    browser.wait_match(r"^>.* \.data (.|\n)*q quit")


def test_the_next_match_goes_round(browser):
    browser.find("_array")
    browser.wait_selected(".init_array")
    browser.press("n")
    browser.wait_selected(".fini_array")
    browser.press("n")
    browser.wait_match(r"^>.* \.init_array(.|\n)*went round")


def test_a_filter_says_how_many_rows_it_hides(build, browser):
    sections = len(re.findall(r"^ +\[ *\d+\]", build.sh("readelf -SW app"), re.MULTILINE)) - 1
    browser.type("\\_array")
    browser.press("Enter")
    browser.wait("filter: _array", f"1 of 2, {sections - 2} hidden")
    browser.press("Escape")
    browser.wait(f" of {sections}\n")


def test_sorting_marks_the_column_and_keeps_the_selection(browser):
    browser.press("2")
    browser.wait("Size↓")
    browser.press("s")
    browser.wait("File↑")
    browser.wait_order("libgreet.a", "main.o", "shape.o", "tables.o")
    browser.press("j", "I")
    browser.wait_order("tables.o", "shape.o", "main.o", "libgreet.a")
    browser.wait_selected("main.o")


def test_long_names_scroll_and_can_be_shown_raw(browser):
    browser.press("p", "v")
    browser.type("\\measure")
    browser.press("Enter")
    assert "the_very_end" not in browser.wait("shape::measure", "1 of 1")
    browser.press(*"L" * 20)
    browser.wait_match(r"^>.*….*>, int\)")
    browser.press(*"H" * 20, "d")
    browser.wait_match(r"^>.* _ZN5shape7measure")


def test_help_lists_the_keys_and_q_closes_only_it(browser):
    browser.press("?")
    browser.wait_match(r"Help(.|\n)*Down j +next row")
    browser.press("End")
    browser.wait("the selected row")
    browser.press("q")
    browser.wait_selected(".data")


def test_a_resize_keeps_the_selection(browser):
    browser.find(".init_array")
    browser.resize(66, 15)
    screen = browser.wait_match(r"\A(.*\n){14}.*\? help +q quit\n\Z")
    assert re.search(r"^>.* \.init_array", screen, re.MULTILINE) and "6 Diff" in screen
    browser.resize(30, 6)
    browser.wait("Window too small")
    browser.resize(140, 50)
    browser.wait_match(r"Align(.|\n)*^>.* \.init_array")
