#include "ui/json/results.h"

static void write_ranks(struct json *json, const char *key, const char *name_key, const ranked_list *ranks)
{
    json_each_object (rank, json, key, ranks) {
        json_string(json, name_key, rank->name);
        json_unsigned(json, "bytes", rank->bytes);
    }
}

static void write_counts(struct json *json, const struct summary *summary)
{
    json_unsigned(json, "objects", summary->objects);
    json_unsigned(json, "unused_objects", summary->unused_objects);
    json_unsigned(json, "archives", summary->archives);
    json_unsigned(json, "members", summary->members);
    json_unsigned(json, "used_members", summary->used_members);
    json_unsigned(json, "sections", summary->sections);
    json_open_object(json, "fates");
    for (unsigned fate = 0; fate < FATES; fate++)
        json_unsigned(json, fate_words[fate], summary->fates[fate]);
    json_close_object(json);
}

void json_record(struct json *json, const struct link *link)
{
    if (!link->command.count)
        return;
    json_open_array(json, "command");
    vector_each (word, &link->command)
        json_string(json, NULL, *word);
    json_close_array(json);
}

void json_summary(struct json *json, const struct summary *summary)
{
    json_open_object(json, "summary");
    write_counts(json, summary);
    json_unsigned(json, "loaded_bytes", summary->loaded_bytes);
    json_unsigned(json, "unloaded_bytes", summary->unloaded_bytes);
    json_open_object(json, "bytes");
    for (unsigned kind = 0; kind < SPAN_KINDS; kind++)
        json_unsigned(json, span_kind_words[kind], summary->bytes[kind]);
    json_close_object(json);
    json_open_object(json, "layouts");
    for (unsigned domain = 0; domain < DOMAINS; domain++)
        json_string(json, domain_words[domain], found_layout_words[summary->layouts[domain]]);
    json_close_object(json);
    write_ranks(json, "largest_sections", "name", &summary->largest_sections);
    write_ranks(json, "largest_owners", "file", &summary->largest_owners);
    json_close_object(json);
}
