#include "core/analyze/regions.h"

#include "ui/json/results.h"

static void write_occupants(struct json *json, const struct link *link, const struct memory_use *use,
                            const struct region_use *region)
{
    json_open_array(json, "sections");
    for (uint32_t i = 0; region && i < region->occupant_count; i++) {
        const struct region_occupant *occupant = &use->occupants.items[region->first_occupant + i];
        json_open_object(json, NULL);
        json_output_name(json, "name", link, occupant->output);
        json_address(json, "address", occupant->address);
        json_unsigned(json, "size", occupant->size);
        json_boolean(json, "load_image", occupant->is_load_image);
        json_close_object(json);
    }
    json_close_array(json);
}

void json_regions(struct json *json, const struct link *link)
{
    struct memory_use use;
    memory_use_make(&use, link);
    json_each_row (region, json, "regions", &link->regions) {
        const struct region_use *measured =
            use.regions.count ? &use.regions.items[region - link->regions.items] : NULL;
        json_string(json, "name", region->name);
        json_address(json, "origin", region->origin);
        json_unsigned(json, "length", region->length);
        json_unsigned_if(json, "used", measured, measured ? measured->used : 0);
        json_unsigned_if(json, "gaps", measured, measured ? measured->gaps : 0);
        json_boolean(json, "ambiguous", measured && measured->is_ambiguous);
        write_occupants(json, link, &use, measured);
    }
    json_open_object(json, "image");
    json_unsigned_if(json, "stored_bytes", link->has_output && !link->output.debug_only, use.stored_bytes);
    json_unsigned_if(json, "run_time_bytes", link->has_output, use.run_time_bytes);
    json_unsigned_if(json, "writable_bytes", link->has_output, use.writable_bytes);
    json_unsigned_if(json, "outside_bytes", use.regions.count, use.outside_bytes);
    json_close_object(json);
    memory_use_free(&use);
}

void json_region_changes(struct json *json, const struct diff *diff)
{
    region_change_list changes = regions_compare(diff->links[DIFF_OLD], diff->links[DIFF_NEW]);
    json_each_row (change, json, "regions", &changes) {
        const struct region_use *before = &change->sides[DIFF_OLD];
        const struct region_use *now = &change->sides[DIFF_NEW];
        json_string(json, "name", now->name ? now->name : before->name);
        json_unsigned(json, "old", before->used);
        json_unsigned(json, "new", now->used);
        json_signed(json, "delta", (int64_t)(now->used - before->used));
        json_unsigned_if(json, "old_length", before->name, before->length);
        json_unsigned_if(json, "length", now->name, now->length);
    }
    vector_free(&changes);
}
