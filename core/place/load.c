#include "core/place/load.h"

#include "core/model/hotness.h"
#include "core/read/read.h"

bool link_load(struct link *link, const struct link_request *request, struct error *error)
{
    if (!link_read(link, request, error))
        return false;
    if (link->from_report)
        return true;
    link_label_inputs(link, request->jobs);
    link_label_outputs(link);
    return true;
}
