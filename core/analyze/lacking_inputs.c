#include "core/analyze/lacking_inputs.h"

#include "core/model/origin.h"

const char *lacking_inputs(const struct link *link)
{
    vector_each (input, &link->inputs)
        if (input_is_unseen(input))
            return "Some inputs are LTO bitcode or are gone, so their part is known from the linked file "
                   "alone. Give the objects that the linker read or LTO made.";
    if (link->has_output && !link->has_all_inputs && link->linker_named_inputs)
        return "Some of the linked file could not be traced to the objects that the linker named, so that "
               "part is known from the linked file alone.";
    if (link->has_output && !link->has_all_inputs)
        return "Some objects of the link were not given, so their part is known from the linked file alone. "
               "Add them, or use --deps.";
    return NULL;
}
