/* What each command says, as a sheet. The result is the one in the sheet's scene, unless it is passed. */
#ifndef SECMAP_UI_VIEW_RESULTS_H
#define SECMAP_UI_VIEW_RESULTS_H

#include "core/analyze/addresses.h"
#include "core/analyze/heat/heat.h"
#include "core/analyze/size/sizes.h"
#include "core/analyze/suggest/suggest.h"
#include "core/analyze/summary.h"
#include "core/analyze/tree.h"
#include "ui/view/sheet.h"

/* How many rows to show under one parent. */
struct tree_limits {
    uint32_t outputs, owners, sections;
    uint32_t part_owners; /* below (merged) and the like */
    uint32_t unloaded;    /* output sections, after those that are loaded */
};

enum diff_listing {
    LIST_OVERVIEW, /* the tree of sections, owners and symbols, and then all that is not a size */
    LIST_SECTIONS,
    LIST_OWNERS,
    LIST_ARCHIVES,
    LIST_SYMBOLS,
    LIST_STRINGS,
    LIST_DIMENSIONS, /* the tree of `by_dimensions` */
    DIFF_LISTINGS
};

extern const char *const diff_listing_words[DIFF_LISTINGS];

struct diff_options {
    enum diff_listing listing;
    bool has_limit;
    uint32_t limit; /* of rows in each list, and at each level of the tree */
    bool shows_code;
    text_list symbols; /* patterns: only their listings are shown */
};

void describe_summary(struct sheet *sheet, const struct summary *summary);
void describe_map(struct sheet *sheet, const struct tree *tree, struct tree_limits limits);
/* The limit bounds the rows of each output section. */
void describe_addresses(struct sheet *sheet, const struct address_map *map);
/* Without `has_limit`, deeper levels show fewer rows. */
void describe_sizes(struct sheet *sheet, const struct size_question *question, const struct tree *tree,
                    bool has_limit);
void describe_prefixes(struct sheet *sheet);
void describe_pools(struct sheet *sheet);
/* The limit bounds the findings of each rule and severity, or in a document all; and the causes of each. */
void describe_gate(struct sheet *sheet);
/* The limit bounds the subjects and each of their lists. A chain is always whole. */
void describe_subjects(struct sheet *sheet, const subject_list *subjects);
void describe_diff(struct sheet *sheet, struct diff_options options);
void describe_audit(struct sheet *sheet, const struct profile_audit *audit);
void describe_prediction(struct sheet *sheet, const struct suggestion *suggestion);
void describe_heat(struct sheet *sheet, const struct heat_report *report);
/* Takes a map for each domain. */
void describe_hot_maps(struct sheet *sheet, const struct hot_map *maps);

#endif
