#include "core/analyze/listing/listing.h"
#include "core/analyze/size/changes.h"
#include "core/analyze/strings/pieces.h"
#include "core/analyze/strings/pools.h"
#include "ui/json/results.h"

static void write_sizes(struct json *json, const uint64_t size[DIFF_SIDES])
{
    json_unsigned(json, "old", size[DIFF_OLD]);
    json_unsigned(json, "new", size[DIFF_NEW]);
    json_signed(json, "delta", diff_delta(size));
}

static void write_sizes_object(struct json *json, const char *key, const uint64_t size[DIFF_SIDES])
{
    json_open_object(json, key);
    write_sizes(json, size);
    json_close_object(json);
}

static void write_owner(struct json *json, struct diff_owner owner)
{
    json_input(json, owner.input);
    json_string(json, "kind", diff_owner_words[owner.kind]);
}

static void write_owner_row(struct json *json, struct diff_owner owner, const uint64_t size[DIFF_SIDES],
                            const uint64_t *allocated, enum diff_status status)
{
    struct arena scratch = {0};
    json_open_object(json, NULL);
    json_string(json, "name", diff_owner_label(&scratch, owner));
    write_owner(json, owner);
    write_sizes(json, size);
    if (allocated)
        write_sizes_object(json, "allocated", allocated);
    json_string(json, "status", diff_status_words[status]);
    json_close_object(json);
    arena_free(&scratch);
}

static void write_scope(struct json *json, const struct diff *diff)
{
    json_output(json, "old_output", diff->links[DIFF_OLD]);
    json_texts(json, "old_warnings", diff->links[DIFF_OLD]->warnings.items,
               diff->links[DIFF_OLD]->warnings.count);
    json_boolean(json, "differs", diff->differs);
    json_string(json, "doubt", diff->doubt);
    json_boolean(json, "linker_changed", diff->linker_changed);
    json_string(json, "basis", diff_basis_words[diff->basis]);
    json_open_object(json, "compared");
    json_boolean(json, "owners", diff->compared.owners);
    json_boolean(json, "symbols", diff->compared.symbols);
    json_boolean(json, "strings", diff->compared.strings);
    json_boolean(json, "contents", diff->compared.contents);
    json_close_object(json);
    json_texts(json, "notes", diff->notes.items, diff->notes.count);
}

static void write_sections(struct json *json, const struct diff *diff)
{
    json_each_row (section, json, "output_sections", &diff->sections) {
        json_string(json, "name", section->name);
        write_sizes(json, section->size);
        json_string(json, "status", diff_status_words[section->status]);
        json_boolean(json, "allocated", section->allocated);
        json_open_array(json, "owners");
        for (uint32_t row = section->first_part; row < section->first_part + section->part_count; row++) {
            const struct diff_part *part = &diff->parts.items[row];
            if (diff_delta(part->size))
                write_owner_row(json, part->owner, part->size, NULL, part->status);
        }
        json_close_array(json);
    }
}

static void write_owners(struct json *json, const struct diff *diff)
{
    json_open_rows(json, "owners");
    vector_each (row, &diff->owners)
        write_owner_row(json, row->owner, row->size, row->allocated, row->status);
    json_close_array(json);

    json_each_row (archive, json, "archives", &diff->archives) {
        json_string(json, "file", archive->file);
        write_sizes(json, archive->size);
        write_sizes_object(json, "allocated", archive->allocated);
    }
}

static void write_symbols(struct json *json, const struct diff *diff)
{
    json_each_row (symbol, json, "symbols", &diff->symbols) {
        json_symbol(json, "name", symbol->name);
        write_sizes(json, symbol->size);
        json_string(json, "status", diff_status_words[symbol->status]);
        json_string(json, "output", symbol->output);
        write_owner(json, symbol->owner);
    }
}

static void write_strings(struct json *json, const char *key, const diff_string_list *strings)
{
    struct arena texts = {0};
    json_each_row (string, json, key, strings) {
        json_string(json, "text",
                    piece_text(&texts, string->link, (struct pooled_piece){string->pool, string->piece}));
        json_string(json, "output", string->output);
        json_unsigned(json, "size", string->size);
        json_unsigned(json, "stored_bytes", string->stored_bytes);
        write_owner(json, string->owner);
    }
    arena_free(&texts);
}

static void write_merging(struct json *json, const struct diff *diff)
{
    json_each_row (merging, json, "merging", &diff->merging) {
        json_string(json, "output", merging->pool->name);
        json_string(json, "kind", pool_kind_word(merging->pool));
        json_unsigned(json, "entsize", merging->pool->entsize);
        write_sizes(json, merging->saved);
        write_sizes_object(json, "duplicate_bytes", merging->duplicate_bytes);
        write_sizes_object(json, "tail_bytes", merging->tail_bytes);
    }
}

static void write_move(struct json *json, const uint64_t size[DIFF_SIDES],
                       const char *const output[DIFF_SIDES])
{
    json_unsigned(json, "old_size", size[DIFF_OLD]);
    json_unsigned(json, "new_size", size[DIFF_NEW]);
    json_string(json, "old_output", output[DIFF_OLD]);
    json_string(json, "new_output", output[DIFF_NEW]);
}

static void write_prefix_moves(struct json *json, const struct diff *diff)
{
    json_each_row (move, json, "prefix_moves", &diff->prefix_moves) {
        json_symbol(json, "name", move->name);
        json_string(json, "old", prefix_words[move->prefix[DIFF_OLD]]);
        json_string(json, "new", prefix_words[move->prefix[DIFF_NEW]]);
        write_move(json, move->size, move->output);
        write_owner(json, move->owner);
    }
}

static void write_input_sections(struct json *json, const char *key, const diff_input_section_list *sections)
{
    json_each_row (section, json, key, sections) {
        json_input(json, section->input);
        json_string(json, "section", section->name);
        json_symbol(json, "symbol", section->symbol);
        write_move(json, section->size, section->output);
    }
}

static void write_members(struct json *json, const char *key, const diff_member_list *members)
{
    json_each_row (member, json, key, members) {
        json_input(json, member->input);
        json_unsigned(json, "bytes", member->bytes);
    }
}

static void write_renames(struct json *json, const struct diff *diff)
{
    json_each_row (rename, json, "renamed", &diff->renames) {
        json_string(json, "old_name", rename->name[DIFF_OLD]);
        json_symbol(json, "name", rename->name[DIFF_NEW]);
        json_unsigned(json, "size", rename->size);
    }
}

static void write_headers(struct json *json, const struct diff *diff)
{
    json_each_row (header, json, "headers", &diff->headers) {
        json_string(json, "name", header->name);
        json_string(json, "old", header->value[DIFF_OLD]);
        json_string(json, "new", header->value[DIFF_NEW]);
    }
}

static void write_layout(struct json *json, const struct diff *diff)
{
    json_unsigned(json, "reordered", diff->reordered);
    json_each_row (row, json, "layout", &diff->layout) {
        json_string(json, "family", family_words[row->family]);
        json_string(json, "prefix", prefix_words[row->prefix]);
        json_unsigned(json, "old_pages", row->pages[DIFF_OLD]);
        json_unsigned(json, "new_pages", row->pages[DIFF_NEW]);
    }
}

static void write_ranges(struct json *json, const struct diff *diff)
{
    json_each_row (range, json, "ranges", &diff->ranges) {
        json_string(json, "section", range->section);
        json_unsigned(json, "offset", range->offset);
        json_unsigned(json, "old_size", range->size[DIFF_OLD]);
        json_unsigned(json, "new_size", range->size[DIFF_NEW]);
        json_input(json, range->input);
        json_symbol(json, "symbol", range->symbol);
        json_string(json, "old_text", range->text[DIFF_OLD]);
        json_string(json, "new_text", range->text[DIFF_NEW]);
    }
}

static void write_listing(struct json *json, const struct diff *diff, uint32_t pair)
{
    struct arena arena = {0};
    const struct listing listing = listing_of(&arena, diff, pair);
    json_symbol(json, "symbol", listing.symbol);
    json_string(json, "section", listing.section);
    json_unsigned(json, "old_size", listing.size[DIFF_OLD]);
    json_unsigned(json, "new_size", listing.size[DIFF_NEW]);
    json_string(json, "note", listing.obstacle);
    json_open_array(json, "lines");
    for (const struct listed_line *line = listing.lines; line && line < listing.lines + listing.line_count;
         line++)
        json_string(json, NULL, arena_format(&arena, "%s%s", line_marks[line->change], line->text));
    json_close_array(json);
    arena_free(&arena);
}

void json_diff(struct json *json, const struct diff *diff, const row_list *listed)
{
    json_open_report(json, diff->links[DIFF_NEW]);
    json_open_object(json, "diff");
    write_scope(json, diff);
    write_sizes_object(json, "total", diff->total);
    write_sizes_object(json, "allocated", diff->allocated);
    json_region_changes(json, diff);
    write_sections(json, diff);
    write_owners(json, diff);
    write_symbols(json, diff);
    if (diff->by_dimensions)
        json_sizes(json, &diff->by_dimensions->question, &diff->by_dimensions->tree, true);

    json_open_object(json, "strings");
    write_strings(json, "added", &diff->strings_added);
    write_strings(json, "removed", &diff->strings_removed);
    json_boolean(json, "reordered", diff->strings_reordered);
    json_close_object(json);
    write_merging(json, diff);

    write_prefix_moves(json, diff);
    write_input_sections(json, "output_moves", &diff->output_moves);
    write_input_sections(json, "changed", &diff->changed_contents);
    write_input_sections(json, "unsure", &diff->unsure_contents);
    write_renames(json, diff);
    write_headers(json, diff);
    write_layout(json, diff);
    if (diff->is_strict)
        write_ranges(json, diff);
    if (listed)
        json_each_row (pair, json, "listings", listed)
            write_listing(json, diff, *pair);

    json_open_object(json, "members");
    write_members(json, "added", &diff->members_added);
    write_members(json, "removed", &diff->members_removed);
    json_close_object(json);

    json_open_object(json, "findings");
    json_findings(json, "added", diff->links[DIFF_NEW], &diff->findings[DIFF_NEW]);
    json_findings(json, "removed", diff->links[DIFF_OLD], &diff->findings[DIFF_OLD]);
    json_close_object(json);

    json_close_object(json);
    json_close_object(json);
}
