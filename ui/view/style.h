/* What a piece of text means. Each front end decides how that looks; a word or a glyph always says it too. */
#ifndef SECMAP_UI_VIEW_STYLE_H
#define SECMAP_UI_VIEW_STYLE_H

enum style {
    STYLE_PLAIN,
    STYLE_STRONG,
    STYLE_FAINT,
    STYLE_ACCENT,
    STYLE_HOT,
    STYLE_UNLIKELY,
    STYLE_MERGED,
    STYLE_WARNING,
    STYLE_BAD,
    STYLE_GOOD,
    STYLES
};

#endif
