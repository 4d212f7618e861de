#include "ui/view/results/strip.h"

#include "core/base/memory.h"

const struct shade_look shade_looks[SHADES] = {
    [SHADE_HOT] = {"█", "#", "hot", STYLE_HOT},
    [SHADE_SOME_HOT] = {"▄", "*", "some hot", STYLE_HOT},
    [SHADE_PLAIN] = {"▒", "=", "plain", STYLE_FAINT},
    [SHADE_UNLIKELY] = {"░", "-", "unlikely", STYLE_UNLIKELY},
    [SHADE_SOME_UNLIKELY] = {"▁", "_", "some unlikely", STYLE_UNLIKELY},
    [SHADE_MERGED] = {"≡", "%", "merged", STYLE_MERGED},
    [SHADE_LINKER] = {"+", "+", "linker", STYLE_GOOD},
    [SHADE_RESERVED] = {"o", "o", "reserved", STYLE_FAINT},
    [SHADE_PADDING] = {"·", ".", "padding", STYLE_FAINT},
    [SHADE_UNKNOWN] = {"?", "?", "unknown", STYLE_WARNING},
    [SHADE_BUSIEST] = {"█", "@", "10% of samples", STYLE_HOT},
    [SHADE_BUSY] = {"▅", "O", "1% of samples", STYLE_HOT},
    [SHADE_SAMPLED] = {"▂", "o", "sampled", STYLE_HOT},
    [SHADE_IDLE] = {"~", "~", "hot, not sampled", STYLE_WARNING},
};

const enum shade span_shades[SPAN_KINDS] = {SHADE_PLAIN,   SHADE_MERGED,  SHADE_LINKER,
                                            SHADE_PADDING, SHADE_UNKNOWN, SHADE_RESERVED};

static void tally_range(const struct tally *tally, uint64_t offset, uint64_t size, enum shade shade,
                        double sign)
{
    const double from = (double)(tally->lead + offset) * tally->cells_per_byte;
    const double end = (double)(tally->lead + offset + size) * tally->cells_per_byte;
    for (uint32_t cell = from < tally->width ? (uint32_t)from : tally->width;
         cell < tally->width && cell < end; cell++)
        tally->amounts[cell][shade] +=
            sign * ((end < cell + 1 ? end : cell + 1) - (from > cell ? from : cell));
}

static enum shade shade_of_span(const struct link *link, const struct output_section *section,
                                const struct span *span)
{
    const enum prefix prefix = span->kind == SPAN_INPUT ? link->sections.items[span->row].prefix
                               : span->kind == SPAN_UNKNOWN && !link->inputs.count ? section->prefix
                                                                                   : PREFIX_NONE;
    return prefix == PREFIX_HOT                     ? SHADE_HOT
           : prefix_heat(prefix) == PREFIX_UNLIKELY ? SHADE_UNLIKELY
                                                    : span_shades[span->kind];
}

void tally_spans(const struct tally *tally, const struct link *link, const struct output_section *section)
{
    for (uint32_t i = 0; i < section->span_count; i++) {
        const struct span *span = &link->spans.items[section->first_span + i];
        tally_range(tally, span->offset, span->size, shade_of_span(link, section, span), 1);
    }
}

void tally_hot_pieces(const struct tally *tally, const struct link *link, const struct pool *pool)
{
    uint32_t counted = NO_ROW;
    for (uint32_t i = 0; i < pool->copy_count; i++) {
        const struct piece_copy *copy = &link->piece_copies.items[pool->first_copy + i];
        const struct piece *piece = &link->pieces.items[copy->piece];
        if (copy->piece == counted || link->sections.items[copy->section].prefix != PREFIX_HOT ||
            piece->fate == PIECE_DROPPED)
            continue;
        counted = copy->piece;
        tally_range(tally, piece->offset, piece->size, SHADE_HOT, 1);
        tally_range(tally, piece->offset, piece->size, SHADE_MERGED, -1);
    }
}

static enum shade shade_of_cell(const double amounts[SHADES])
{
    static const double rounding_error = 1e-12;
    enum shade most = SHADE_HOT;
    for (enum shade shade = SHADE_HOT; shade < SHADES; shade++)
        if (amounts[shade] > amounts[most])
            most = shade;
    if (most != SHADE_HOT && amounts[SHADE_HOT] > rounding_error)
        return SHADE_SOME_HOT;
    return most == SHADE_PLAIN && amounts[SHADE_UNLIKELY] > rounding_error ? SHADE_SOME_UNLIKELY : most;
}

static void shade_by_samples(struct strip *strip, struct tally *tally, const struct output_section *section)
{
    const sample_list *samples = section->flags & FLAG_CODE ? &strip->samples->code : &strip->samples->data;
    double total = 0;
    vector_each (sample, samples) {
        const uint64_t size = sample->is_spread ? sample->size : 1;
        total += (double)sample->count;
        if (strip->samples->holders.items[sample->holder].output == strip->output)
            tally_range(tally, sample->address - section->address, size, SHADE_SAMPLED,
                        (double)sample->count / ((double)size * tally->cells_per_byte));
    }
    for (uint32_t cell = 0; samples->count && cell < tally->width; cell++) {
        const double share = tally->amounts[cell][SHADE_SAMPLED] / total;
        enum shade *shade = &strip->cells.items[cell];
        if (share > 0)
            *shade = share >= 0.1 ? SHADE_BUSIEST : share >= 0.01 ? SHADE_BUSY : SHADE_SAMPLED;
        else if (*shade == SHADE_HOT || *shade == SHADE_SOME_HOT)
            *shade = SHADE_IDLE;
    }
}

void strip_update(struct strip *strip, const struct link *link, uint32_t output, int width)
{
    const struct output_section *section = &link->output_sections.items[output];
    if (strip->output == output && strip->cells.count == (uint32_t)width)
        return;
    strip->output = output;
    strip->name = section->name;
    strip->size = section->size;
    strip->cells.count = 0;
    if (!section->size || !section->span_count)
        return;

    struct tally tally = {memory_zeroed((size_t)width, sizeof *tally.amounts), (uint32_t)width,
                          width / (double)section->size, 0};
    tally_spans(&tally, link, section);
    vector_each (pool, &link->pools)
        if (pool->output == output && pool->allocated)
            tally_hot_pieces(&tally, link, pool);
    for (int cell = 0; cell < width; cell++)
        vector_push(&strip->cells, shade_of_cell(tally.amounts[cell]));
    if (strip->samples)
        shade_by_samples(strip, &tally, section);
    free(tally.amounts);
}

void strip_free(struct strip *strip)
{
    vector_free(&strip->cells);
}
