#include "cmd/region_options.h"

#include "cmd/options.h"
#include "core/analyze/quantity.h"
#include "core/model/memory.h"

enum {
    OPTION_SCRIPT,
    OPTION_REGION
};

const struct option_spec region_options[] = {
    [OPTION_SCRIPT] = {"script", "FILE", "take the memory regions from a linker script; repeatable", 0},
    [OPTION_REGION] = {"region", "NAME=ORIGIN:LENGTH",
                       "name a memory region, as in RAM=0x20000000:64K; repeatable", 0},
    {0}};

static bool parse_region(struct invocation *invocation, const char *text, struct region *region)
{
    char *name = arena_copy_string(&invocation->arena, text);
    char *origin = strchr(name, '=');
    char *length = origin ? strchr(origin, ':') : NULL;
    if (length)
        *origin++ = *length++ = '\0';
    region->name = name;
    return (length && *name && parse_size(origin, &region->origin) && parse_size(length, &region->length)) ||
           error_set(&invocation->error,
                     "--region: '%s' is not NAME=ORIGIN:LENGTH, such as FLASH=0x08000000:512K", text);
}

static bool gather(struct invocation *invocation, unsigned side)
{
    const char **scripts = arena_allocate(&invocation->arena, invocation->options.count, sizeof *scripts);
    struct region *regions = arena_allocate(&invocation->arena, invocation->options.count, sizeof *regions);
    struct region_request *request = &invocation->sides[side].regions;
    *request = (struct region_request){.scripts = scripts, .regions = regions};
    const bool is_split = option_given(invocation, "vs");
    vector_each (option, &invocation->options) {
        if (is_split && option->side != side)
            continue;
        if (option->spec == &region_options[OPTION_SCRIPT])
            scripts[request->script_count++] = option->value;
        else if (option->spec == &region_options[OPTION_REGION] &&
                 !parse_region(invocation, option->value, &regions[request->region_count++]))
            return false;
    }
    return true;
}

bool region_options_apply(struct invocation *invocation)
{
    if (!gather(invocation, 0) || !gather(invocation, 1))
        return false;
    for (unsigned side = 0; side < COUNT_OF(invocation->sides); side++) {
        struct region_request *request = &invocation->sides[side].regions;
        if (!request->script_count && !request->region_count) {
            *request = invocation->sides[!side].regions;
            request->is_borrowed = true;
        }
    }
    return true;
}
