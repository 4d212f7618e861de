/* A result as one page that opens from disk. Each function writes the result that the scene holds. */
#ifndef SECMAP_UI_HTML_HTML_H
#define SECMAP_UI_HTML_HTML_H

#include "core/analyze/size/cube.h"
#include "core/analyze/trend/trend.h"
#include "ui/stream.h"
#include "ui/view/scene.h"

/* What the link must have been loaded with, beside cube_needs(). */
#define HTML_LINK_NEEDS (WHY_NEEDS & ~(unsigned)NEED_DEBUG_OWNERS)

/* The samples may be null. */
void html_link(struct stream *stream, struct scene *scene, const struct samples *samples);
/* The listings come from `listed`, which is the scene's diff or another of the same two builds. */
void html_diff(struct stream *stream, struct scene *scene, const struct diff *listed);
void html_trend(struct stream *stream, struct scene *scene, const struct trend *trend);

#endif
