#include "core/place/load.h"

#include "core/model/hotness.h"
#include "core/place/bodies/bodies.h"
#include "core/place/digests.h"
#include "core/place/pools/pools.h"
#include "core/place/reconstruct.h"
#include "core/place/references.h"
#include "core/place/review/fates.h"
#include "core/place/spans.h"
#include "core/read/read.h"

static void describe_output_alone(struct link *link, const struct link_request *request)
{
    struct layout layout = {0};
    if (request->needs & NEED_OUTPUT_POOLS)
        pools_of_output(link, &layout.pool_stretches);
    struct image image;
    image_init(&image, link);
    spans_build(link, &image, &layout);
    image_free(&image);
    layout_free(&layout);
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
    const bool done = !link->has_output || (request_goes_on(request, "placing sections", 35, error) &&
                                            reconstruct(&placer, error));
    if (done && (request->needs & NEED_REFERENCES))
        references_gather(&placer);
    placer_free(&placer);
    return done;
}

bool link_load(struct link *link, const struct link_request *request, struct error *error)
{
    if (!link_read(link, request, error))
        return false;
    if (link->from_report)
        return true;
    link->has_relocation_table = link->has_output && arch_for_machine(link->output.machine)->rules;
    link_label_inputs(link, request->jobs);
    if (!link->inputs.count)
        describe_output_alone(link, request);
    else if (!place_inputs(link, request, error))
        return false;
    if (request->needs & NEED_DIGESTS)
        link_store_digests(link, request->needs & NEED_CONTENTS, request->jobs);
    if (request->needs & NEED_CONTENTS)
        link_find_contents(link, request->jobs);
    link_label_outputs(link);
    return request_goes_on(request, "done", 100, error);
}
