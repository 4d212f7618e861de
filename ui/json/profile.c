#include "ui/json/results.h"

#include <inttypes.h>
#include <stdio.h>

static void write_percent(struct json *json, const char *key, uint64_t part, uint64_t whole)
{
    if (whole)
        json_real(json, key, 100 * (double)part / (double)whole);
    else
        json_null(json, key);
}

/* In decimal as a profile has it, and a string since it passes 2^53. */
static void write_hash(struct json *json, bool is_literal, uint64_t hash)
{
    char digits[24];
    (void)snprintf(digits, sizeof digits, "%" PRIu64, hash);
    json_string(json, "hash", is_literal ? digits : NULL);
}

static void write_figures(struct json *json, const struct family_figures *figures, bool has_pages)
{
    json_unsigned(json, "samples", figures->samples);
    json_unsigned(json, "hot_samples", figures->hot_samples);
    json_unsigned(json, "undecided_samples", figures->undecided_samples);
    write_percent(json, "hot_percent", figures->hot_samples, figures->samples);
    json_unsigned(json, "bytes", figures->bytes);
    json_unsigned(json, "unlikely_bytes", figures->unlikely_bytes);
    write_percent(json, "unlikely_percent", figures->unlikely_bytes, figures->bytes);
    json_unsigned_if(json, "pages", has_pages, figures->pages);
    json_unsigned_if(json, "ideal_pages", has_pages, figures->ideal_pages);
}

static void write_families(struct json *json, const struct profile_audit *audit)
{
    json_open_rows(json, "families");
    for (unsigned family = 0; family < FAMILIES; family++) {
        if (!audit->families[family].bytes && !audit->families[family].samples)
            continue;
        json_open_object(json, NULL);
        json_string(json, "family", family_words[family]);
        write_figures(json, &audit->families[family], audit->has_pages);
        json_close_object(json);
    }
    json_close_array(json);
    json_open_object(json, "total");
    write_figures(json, &audit->total, audit->has_pages);
    json_close_object(json);
}

static void write_datum(struct json *json, const struct link *link, const struct datum *datum)
{
    json_string(json, "kind", datum->is_literal ? "literal" : "variable");
    (datum->is_literal ? json_string : json_symbol)(json, "name", datum->name);
    write_hash(json, datum->is_literal, datum->hash);
    json_unsigned(json, "size", datum->size);
    json_string(json, "heat", heat_words[datum->heat]);
    json_unsigned(json, "samples", datum->samples);
    json_unsigned(json, "definitions", datum->definitions);
    json_section_name(json, link, datum->section, datum_owner(link, datum));
    json_string(json, "prefix",
                datum->section == NO_ROW ? NULL : prefix_words[link->sections.items[datum->section].prefix]);
    json_output_name(json, "output", link, datum->output);
    json_place(json, link, datum->located, datum->output, datum->offset);
    json_string(json, "verdict", verdict_words[datum->verdict]);
    json_string(json, "step", step_words[datum->step]);
    json_string(json, "exemption", exemption_words[datum->exemption]);
}

static void write_count(struct json *json, const char *key, const struct entry_count *count,
                        const struct entry_count *all)
{
    json_open_object(json, key);
    json_unsigned(json, "entries", count->entries);
    write_percent(json, "entries_percent", count->entries, all->entries);
    json_unsigned(json, "samples", count->samples);
    write_percent(json, "samples_percent", count->samples, all->samples);
    json_close_object(json);
}

static void write_staleness(struct json *json, const struct profile_audit *audit)
{
    write_count(json, "stale", &audit->stale, &audit->all);
    write_count(json, "unchecked", &audit->unchecked, &audit->all);
    json_each_row (row, json, "stale_entries", &audit->stale_entries) {
        const struct profile_entry *entry = &audit->profile->entries.items[*row];
        json_symbol(json, "name", entry->is_literal ? NULL : entry->name);
        write_hash(json, entry->is_literal, entry->is_literal ? entry->hash : 0);
        json_string(json, "heat", heat_words[entry_heat(entry)]);
        json_unsigned(json, "samples", entry->samples);
    }
}

static void write_function(struct json *json, uint64_t guid, const char *name)
{
    json_address(json, "guid", guid);
    json_symbol(json, "function", name);
}

static void write_contexts(struct json *json, const struct profile *profile,
                           const struct conflict_outcome *outcome)
{
    const struct heap_conflict *conflict = &profile->conflicts.items[outcome->conflict];
    json_open_array(json, "contexts");
    for (uint32_t row = conflict->first_context; row < conflict->first_context + conflict->context_count;
         row++) {
        const struct heap_context *context = &profile->contexts.items[row];
        json_open_object(json, NULL);
        json_boolean(json, "cold", context->cold);
        json_boolean(json, "wins", row == outcome->winner);
        json_unsigned(json, "bytes", context->bytes);
        json_unsigned(json, "allocations", context->allocations);
        json_unsigned(json, "inline_frames", context->inline_frames);
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_conflict(struct json *json, const struct profile *profile,
                           const struct conflict_outcome *outcome)
{
    const struct heap_conflict *conflict = &profile->conflicts.items[outcome->conflict];
    write_function(json, conflict->function, outcome->function);
    json_string(json, "winner", profile->contexts.items[outcome->winner].cold ? "cold" : "not-cold");
    json_unsigned(json, "bytes_at_stake", outcome->cold_bytes);
    json_open_array(json, "callstack");
    for (uint32_t i = 0; i < conflict->frame_count; i++) {
        const struct heap_frame *frame = &profile->frames.items[conflict->first_frame + i];
        json_open_object(json, NULL);
        write_function(json, frame->function, outcome->functions[i]);
        json_unsigned(json, "line_offset", frame->line_offset);
        json_unsigned(json, "column", frame->column);
        json_close_object(json);
    }
    json_close_array(json);
    write_contexts(json, profile, outcome);
}

void json_profile(struct json *json, const struct profile_audit *audit)
{
    json_open_object(json, "profile");
    json_string(json, "file", audit->profile->path);
    json_boolean(json, "has_data_access", audit->has_data_access);
    json_unsigned(json, "entries", audit->all.entries);
    json_unsigned(json, "samples", audit->all.samples);
    json_unsigned(json, "page_size", audit->page_size);
    json_open_object(json, "verdicts");
    for (unsigned verdict = 0; verdict < VERDICTS; verdict++)
        json_unsigned(json, verdict_words[verdict], audit->verdicts[verdict]);
    json_close_object(json);
    write_families(json, audit);
    json_each_row (datum, json, "data", &audit->data)
        write_datum(json, audit->link, datum);
    write_staleness(json, audit);
    json_unsigned(json, "heap_contexts", audit->profile->heap_contexts);
    json_each_row (outcome, json, "heap_conflicts", &audit->conflicts)
        write_conflict(json, audit->profile, outcome);
    json_texts(json, "limits", audit->limits.items, audit->limits.count);
    json_close_object(json);
}
