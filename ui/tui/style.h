/* What a piece of text means. The terminal decides how that looks; a word or a glyph always says it too. */
#ifndef SECMAP_TUI_STYLE_H
#define SECMAP_TUI_STYLE_H

enum style {
    STYLE_PLAIN,
    STYLE_STRONG,
    STYLE_FAINT,
    STYLE_ACCENT,
    STYLE_HOT,
    STYLE_UNLIKELY,
    STYLE_MERGED,
    STYLE_DOUBT,
    STYLE_BAD,
    STYLE_GOOD,
    STYLES
};

/* Bits that may be added to a style. */
enum emphasis {
    EMPHASIS_BOLD = 1 << 0,
    EMPHASIS_SELECTED = 1 << 1,
    EMPHASIS_MATCH = 1 << 2
};

#endif
