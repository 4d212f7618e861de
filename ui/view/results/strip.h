/* An output section on one line, in address order. A cell shows what most of its bytes are, but any hot byte
 * shows, so that scattered hot data cannot hide in a large section. Unlikely bytes show likewise
 * among plain ones. Where there are samples, they take the place of the label hot. */
#ifndef SECMAP_UI_VIEW_STRIP_H
#define SECMAP_UI_VIEW_STRIP_H

#include "core/read/samples/samples.h"
#include "ui/view/style.h"

enum shade {
    SHADE_HOT,
    SHADE_SOME_HOT,
    SHADE_PLAIN,
    SHADE_UNLIKELY,
    SHADE_SOME_UNLIKELY,
    SHADE_MERGED,
    SHADE_LINKER,
    SHADE_RESERVED,
    SHADE_PADDING,
    SHADE_UNKNOWN,
    SHADE_BUSIEST,
    SHADE_BUSY,
    SHADE_SAMPLED,
    SHADE_IDLE,
    SHADES
};

struct shade_look {
    const char *unicode, *ascii;
    const char *word;
    enum style style;
};

extern const struct shade_look shade_looks[SHADES];
extern const enum shade span_shades[SPAN_KINDS];

/* The others only say how a cell is drawn. */
static inline bool shade_is_of_bytes(enum shade shade)
{
    return shade != SHADE_SOME_HOT && shade != SHADE_SOME_UNLIKELY;
}

/* How much of each cell has each shade. Positions and amounts are in cells, and fractions of them. */
struct tally {
    double (*amounts)[SHADES];
    uint32_t width;
    double cells_per_byte;
    uint64_t lead; /* the bytes from the start of the first cell to the section's */
};

void tally_spans(const struct tally *tally, const struct link *link, const struct output_section *section);
/* Hot strings lie scattered in a pool, among the others. */
void tally_hot_pieces(const struct tally *tally, const struct link *link, const struct pool *pool);

/* Kept from one screen to the next, since a section may have a million spans. A zeroed strip is empty. */
struct strip {
    const struct samples *samples; /* the caller's, or null */
    uint32_t output;
    const char *name;
    uint64_t size;
    VECTOR(enum shade) cells;
};

void strip_update(struct strip *strip, const struct link *link, uint32_t output, int width);
void strip_free(struct strip *strip);

#endif
