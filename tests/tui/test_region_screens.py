"""The regions of firmware in the browser."""

from firmware import build
from tmux import Terminal


def test_regions_lead_to_their_sections(lab):
    build(lab)
    terminal = Terminal(lab.folder)
    try:
        terminal.open("app app.o --script app.ld")
        terminal.wait("v regions")
        terminal.press("v")
        terminal.wait_match(r"3\.00 KiB .* 76\.8% +█{15}░{5} .* RAM")
        terminal.enter("FLASH")
        terminal.wait_match(r"48 B .*\.data +0x800012c +load image")
        terminal.enter(".data")
        terminal.wait("regions › FLASH › .data", "app.o")
    finally:
        terminal.close()
