#include "core/place/load.h"

#include "core/model/bolt.h"
#include "core/model/hotness.h"
#include "core/place/bodies/bodies.h"
#include "core/place/digests.h"
#include "core/place/origins/origins.h"
#include "core/place/pools/pools.h"
#include "core/place/reconstruct.h"
#include "core/place/reserved.h"
#include "core/place/review/review.h"
#include "core/place/symbol_sizes.h"
#include "core/read/dwarf/debug_info.h"
#include "core/read/read.h"
#include "core/read/snapshot/snapshot.h"

static void describe_output_alone(struct link *link, const struct link_request *request)
{
    struct layout layout = {0};
    if (request->needs & NEED_OUTPUT_POOLS)
        pools_of_output(link, &layout.pool_stretches);
    struct image image;
    image_init(&image, link);
    spans_build(link, &image, &layout);
    link_mark_reserved(link);
    image_free(&image);
    layout_free(&layout);
}

static void forget_symbols(struct link *link)
{
    link->output_symbols.count = 0;
    link->warnings.count -= link->symbol_warning_count;
    link->output.has_symbol_table &= !link->output.symbol_file;
    link->output.symbol_file = NULL;
}

/* What is made of a linked file alone depends on the needs, so its snapshot is described afresh. */
static void restore_output_alone(struct link *link, const struct link_request *request)
{
    if (link->has_optional_symbols && !(request->needs & NEED_OUTPUT_SYMBOLS))
        forget_symbols(link);
    if (!(request->needs & (NEED_CONTENTS | NEED_CHARGES)))
        link->dynamic_relocations.count = 0;
    link->pools.count = link->pieces.count = link->spans.count = 0;
    vector_each (section, &link->output_sections) {
        section->span_count = 0;
        memset(section->bytes, 0, sizeof section->bytes);
    }
    describe_output_alone(link, request);
    if (link->contents.is_known) {
        vector_free(&link->contents.bodies);
        link->contents = contents_of_output_alone(link, false, request->jobs);
    }
}

/* It is the last warning, and only for those who ask for sources. */
static void warn_of_sources(struct link *link)
{
    if (link->source_flaw)
        vector_push(&link->warnings, link->source_flaw);
}

static bool finish_saved(struct link *link, const struct link_request *request)
{
    if (link_is_snapshot(link) && !link->inputs.count)
        restore_output_alone(link, request);
    else if (request->regions.script_count)
        link_mark_reserved(link);
    warn_of_sources(link);
    return true;
}

static bool place_inputs(struct link *link, const struct link_request *request, struct error *error)
{
    struct placer placer;
    placer_init(&placer, link, request);
    if (!link->has_output) {
        fates_without_output(link);
        pools_predict(link, request);
    } else if (!link->has_relocation_table) {
        link_warn(link,
                  "%s: secmap has no relocation table for machine %u, so it places sections by symbols, "
                  "content and order alone",
                  link->output.path, link->output.machine);
    }
    const bool done = !link->has_output || reconstruct(&placer, error);
    if (done && (request->needs & NEED_REFERENCES))
        references_gather(&placer);
    placer_free(&placer);
    if (done) {
        link_mark_reserved(link);
        link_find_origins(link, request->jobs);
    }
    return done;
}

bool link_load(struct link *link, const struct link_request *request, struct error *error)
{
    if (!link_read(link, request, error))
        return false;
    if (link->is_saved)
        return finish_saved(link, request);
    link->has_relocation_table = link->has_output && arch_of(link)->rules;
    link_label_inputs(link, request->jobs);
    if (!link->inputs.count)
        describe_output_alone(link, request);
    else if (!place_inputs(link, request, error))
        return false;
    link_size_output_symbols(link);
    if (request->needs & NEED_DIGESTS)
        link_store_digests(link, request->needs & NEED_CONTENTS, request->jobs);
    if (request->needs & NEED_CONTENTS)
        link_find_contents(link, request->jobs);
    link_label_outputs(link);
    link_label_bolt_code(link);
    if (request->needs & NEED_SOURCES) {
        if (!request_goes_on(request, "reading debug info", 95, error))
            return false;
        debug_info_read(link, request->jobs);
        warn_of_sources(link);
    }
    return request_goes_on(request, "done", 100, error);
}

bool link_load_library(struct link *link, const struct link *user, const struct other_library *library,
                       struct link_request request, struct error *error)
{
    request.files = &library->path;
    request.file_count = 1;
    if (!user->is_saved)
        return link_load(link, &request, error);
    return snapshot_read(link, library->path, library->snapshot, &request, error) &&
           finish_saved(link, &request);
}
