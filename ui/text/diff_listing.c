#include "ui/text/diff_listing.h"

#include "core/model/demangle.h"

const char *listing_name(struct arena *arena, const struct listing *listing)
{
    return listing->symbol ? demangle(arena, listing->symbol) : listing->section;
}

const char *listing_sizes(struct printer *printer, const struct listing *listing)
{
    const uint64_t *size = listing->size;
    if (!size[DIFF_OLD] || !size[DIFF_NEW])
        return arena_format(&printer->arena, "%s %s", size_phrase(printer, change_size(size)),
                            size[DIFF_NEW] ? "added" : "removed");
    return diff_delta(size) ? arena_format(&printer->arena, "%s to %s", size_phrase(printer, size[DIFF_OLD]),
                                           size_phrase(printer, size[DIFF_NEW]))
                            : size_phrase(printer, size[DIFF_NEW]);
}

void print_listed_lines(struct printer *printer, const struct listing *listing, uint32_t limit)
{
    static const enum style styles[LINE_CHANGES] = {[LINE_REMOVED] = STYLE_BAD, [LINE_ADDED] = STYLE_GOOD};
    for (uint32_t at = 0; at < listing->line_count && at < limit; at++)
        print_line(printer, styles[listing->lines[at].change], "%s%s", line_marks[listing->lines[at].change],
                   listing->lines[at].text);
    if (listing->line_count > limit)
        print_line(printer, STYLE_FAINT, "%s... and %s", line_marks[LINE_SAME],
                   count_phrase(printer, listing->line_count - limit, "more line"));
    if (listing->obstacle)
        print_line(printer, STYLE_NOTE, "%s%s", line_marks[LINE_SAME], listing->obstacle);
}

void print_listing(struct printer *printer, const struct listing *listing)
{
    print(printer, STYLE_STRONG, "%s", listing_name(&printer->arena, listing));
    print_line(printer, STYLE_PLAIN, ", %s:", listing_sizes(printer, listing));
    print_listed_lines(printer, listing, UINT32_MAX);
}
