/* Builds in a row. */
#ifndef SECMAP_UI_VIEW_TREND_H
#define SECMAP_UI_VIEW_TREND_H

#include "core/analyze/trend/trend.h"
#include "ui/view/sheet.h"

/* "region FLASH", "hot pages of .text", "errors". */
const char *series_title(struct arena *arena, const struct series *series);

/* The scene's limit bounds each level of the rows, and the builds that are listed. */
void describe_trend(struct sheet *sheet, const struct trend *trend);
/* What changed from the build before. */
void describe_build(struct sheet *sheet, const struct trend *trend, uint32_t build);
/* A file or a member, with its path shortened as in the scene's link. */
const char *trend_file_name(struct scene *scene, const char *label);
/* Demangled; "total" for the root. */
const char *trend_row_name(struct scene *scene, const struct node *node);

#endif
