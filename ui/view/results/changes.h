/* The rows of a diff. Each has a `struct change` for its item, whatever part of the diff it comes from, so
 * that one set of columns and details serves all. */
#ifndef SECMAP_UI_VIEW_CHANGES_H
#define SECMAP_UI_VIEW_CHANGES_H

#include "ui/view/results/details.h"

/* All but the first three may be left zero. */
struct change {
    const char *topic; /* what it is: "section", "symbol" */
    const char *name;
    uint64_t size[DIFF_SIDES];
    enum diff_status status;
    const char *event; /* what happened, where the status does not say */
    const char *remark;
    enum style style;
    struct diff_owner owner;
    const char *output;      /* with it, the row shows its section and its owner, as in a flat list */
    const char *owner_label; /* add_change() sets it */
    bool is_saving;          /* so more is better */
    struct route below;
};

struct change change_of(const char *topic, const char *name, const uint64_t size[DIFF_SIDES],
                        enum diff_status status);
struct row *add_change(struct table *table, struct change change);
const char *owner_label(struct scene *scene, struct diff_owner owner);
/* What to say of builds that are not known to differ. */
const char *sameness_text(struct arena *arena, const struct diff *diff);
/* False, with the table left to say so, if there is no diff. */
bool start_diff_table(struct table *table, const char *title);

enum {
    CHANGE_COLUMNS = 8
};

row_value growth_value, subject_value, old_value, new_value, status_value, section_value, owner_value;
extern const struct column change_columns[CHANGE_COLUMNS];
void describe_change(const struct table *table, const struct row *row, struct sheet *sheet);
struct route open_change(const struct table *table, const struct row *row);
struct route show_change_elsewhere(const struct table *table, const struct row *row);

#define CHANGE_ROWS                                                                                          \
    COLUMNS(change_columns), .describe = describe_change, .open = open_change,                               \
                             .related = show_change_elsewhere, .related_label = "in new build",              \
                             .printed = {"Change", "Old", "New", "Section", "Owner", "Name"}, .sums = true,  \
                             .spares_last_row = true

/* False if no row changed. */
bool add_size_changes(struct sheet *sheet, const struct size_changes *changes, bool has_limit);

/* A table for each kind of change that is not one of size. */
void add_events(struct sheet *sheet);
void add_ranges(struct sheet *sheet);

/* Its `index` is a row of the diff's `pairs`. */
extern const struct table_type diff_listing_table;
/* Every function and variable that differs in the diff that is its `item`. The details of each are its
 * listing. */
extern const struct table_type diff_pairs_table;
/* The listing of a row of the diff's `pairs`, up to a few screens of it. */
void describe_pair(struct sheet *sheet, const struct diff *diff, uint32_t row);
/* Of several statics of that name, the one with these sizes. */
struct route listing_of_change(const struct diff *diff, const struct change *change);
/* Those that were asked for, or else the first lines of a few. */
void add_listings(struct sheet *sheet, const text_list *symbols, bool were_asked_for);

#endif
