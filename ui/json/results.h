/* The keys that each result adds to a JSON report. */
#ifndef SECMAP_UI_JSON_RESULTS_H
#define SECMAP_UI_JSON_RESULTS_H

#include "core/analyze/diff/diff.h"
#include "core/analyze/gate/gate.h"
#include "core/analyze/heat/heat.h"
#include "core/analyze/prefixes.h"
#include "core/analyze/profile/audit.h"
#include "core/analyze/selection.h"
#include "core/analyze/size/sizes.h"
#include "core/analyze/strings/study.h"
#include "core/analyze/suggest/suggest.h"
#include "core/analyze/summary.h"
#include "core/analyze/trend/trend.h"
#include "core/analyze/why/explain.h"
#include "core/model/link.h"
#include "ui/json/writer.h"

/* Opens the outermost object, with `schema`, `output` and `warnings`. End it with json_close_object(). */
void json_open_report(struct json *json, const struct link *link);
/* The link's output as an object, or null. */
void json_output(struct json *json, const char *key, const struct link *link);

/* `file` and `member`, which are null without an input, and `namesake` where it tells two members apart. */
void json_input(struct json *json, const struct input *input);
void json_input_name(struct json *json, const struct link *link, uint32_t input);
/* The same for the input that holds a section, and `origin` if another owns it. `section` may be NO_ROW. */
void json_holder_name(struct json *json, const struct link *link, uint32_t section, uint32_t owner);
/* The name of an output section, or null for NO_ROW. */
void json_output_name(struct json *json, const char *key, const struct link *link, uint32_t output);

/* `file`, `member`, `section` and `index` of an input section; null for NO_ROW. `owner` is that of the part
 * that is meant. */
void json_section_name(struct json *json, const struct link *link, uint32_t row, uint32_t owner);
/* `offset` and `address` of a place in the output; null if it has none. */
void json_place(struct json *json, const struct link *link, bool located, uint32_t output, uint64_t offset);

/* The keys that only a record has. */
void json_record(struct json *json, const struct link *link);
/* The keys `regions` and `image`. */
void json_regions(struct json *json, const struct link *link);
void json_region_changes(struct json *json, const struct diff *diff);
void json_summary(struct json *json, const struct summary *summary);

/* `size`. Of a tree that holds two links, only the rows that changed. */
void json_sizes(struct json *json, const struct size_question *question, const struct tree *tree,
                bool is_diff);

/* `by` and `measure`. */
void json_size_question(struct json *json, const struct size_question *question);

void json_trend(struct json *json, const struct trend *trend);
/* An array of one value for each build, with null where it is not known. */
void json_by_build(struct json *json, const char *key, const struct trend *trend, const uint64_t *values);

/* `inputs`, `output_sections` and `input_sections`. */
void json_map(struct json *json, const struct link *link, const struct selection *selection);

/* `page_size`, `prefixes` and `mixed_pools`. */
void json_suggestion(struct json *json, const struct suggestion *suggestion);
void json_prefixes(struct json *json, const struct link *link, const struct prefixes *prefixes);

/* `pools`, `pool_totals` and `missed_savings`, for every pool of the link. */
void json_pools(struct json *json, const struct link *link);
/* Those, and the lists that the study's question asks for. */
void json_pool_study(struct json *json, const struct pool_study *study);

/* `owners`: the objects that bring a piece, or that use an undefined symbol. */
void json_owners(struct json *json, const struct link *link, const owner_list *owners);

/* An array of the findings, one a line. */
void json_findings(struct json *json, const char *key, const struct link *link,
                   const struct findings *findings);
/* `passed`, `layouts`, `doubts`, `budgets` and `findings`. */
void json_gate(struct json *json, const struct link *link, const struct gate *gate);

/* `output` and `warnings` are the new side's; the old side's are inside `diff`. */
/* `listed` has the rows of `pairs` whose listings are wanted, and may be null. */
void json_diff(struct json *json, const struct diff *diff, const row_list *listed);

void json_profile(struct json *json, const struct profile_audit *audit);
void json_heat(struct json *json, const struct heat_report *report);
/* `hot_runs` and `hot_pages`, of a map for each domain. */
void json_hot_maps(struct json *json, const struct link *link, const struct hot_map *maps);
/* `pages`, `least_pages`, `aligned_pages`, `ideal_pages` and `worst_percent`. */
void json_page_need(struct json *json, const struct page_need *need);

void json_why(struct json *json, const struct link_graph *graph, const char *what,
              const subject_list *subjects);

/* What makes the whole report a saved one: the `model` key, with all of the link that the other keys leave
 * out. core/read/report reads it back. */

/* What to load the link with. */
#define REPORT_NEEDS DIFF_NEEDS

/* It completes the rows of json_map() by position, so those must be written without a filter. */
void json_model(struct json *json, const struct link *link);

#endif
