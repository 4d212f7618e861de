#include "ui/json/results.h"

static void write_figures(struct json *json, const struct pool_figures *figures, enum pool_basis basis)
{
    const bool known = basis != POOL_OUTPUT_ONLY;
    json_string(json, "basis", pool_basis_words[basis]);
    json_unsigned_if(json, "input_pieces", known, figures->input_pieces);
    json_unsigned_if(json, "input_bytes", known, figures->input_bytes);
    json_unsigned_if(json, "unique_pieces", known, figures->unique_pieces);
    json_unsigned_if(json, "unique_bytes", known, figures->unique_bytes);
    json_unsigned_if(json, "dropped_bytes", known, figures->dropped_bytes);
    json_unsigned_if(json, "duplicate_bytes", known, figures->duplicate_bytes);
    json_unsigned_if(json, "tail_bytes", known, figures->tail_bytes);
    json_unsigned_if(json, "added_bytes", known, figures->added_bytes);
    json_unsigned(json, "output_bytes", figures->output_bytes);
}

static void write_pool_name(struct json *json, const struct pool *pool)
{
    json_string(json, "output", pool->name);
    json_string(json, "kind", pool_kind_word(pool));
    json_unsigned(json, "entsize", pool->entsize);
    json_unsigned(json, "alignment", pool->alignment);
}

static void write_pool(struct json *json, const struct pool *pool)
{
    write_pool_name(json, pool);
    json_boolean(json, "allocated", pool->allocated);
    json_unsigned_if(json, "offset", pool->output != NO_ROW, pool->offset);
    json_unsigned_if(json, "end", pool->output != NO_ROW, pool->end);
    write_figures(json, &pool->figures, pool->basis);
    json_unsigned_if(json, "repeated_bytes", pool->basis != POOL_OUTPUT_ONLY, pool->repeated_bytes);
    json_unsigned_if(json, "possible_tail_bytes", pool->basis != POOL_OUTPUT_ONLY, pool->possible_tail_bytes);
}

static void write_missed(struct json *json, const struct link *link, const struct missed_saving *saving)
{
    json_string(json, "rule", rule_words[saving->rule]);
    write_pool_name(json, &link->pools.items[saving->pool]);
    json_string(json, "other_output",
                saving->other_pool == NO_ROW ? NULL : link->pools.items[saving->other_pool].name);
    json_unsigned(json, "bytes", saving->bytes);
    json_string(json, "message", saving->message);
    json_string(json, "hint", saving->hint);
}

static void write_pools(struct json *json, const struct pool_study *study)
{
    json_each_row (row, json, "pools", &study->pools)
        write_pool(json, &study->link->pools.items[*row]);
    json_open_object(json, "pool_totals");
    write_figures(json, &study->totals.figures, study->totals.basis);
    json_close_object(json);
    json_each_row (saving, json, "missed_savings", &study->missed.list)
        write_missed(json, study->link, saving);
    json_string(json, "limit", study->limit);
}

void json_pools(struct json *json, const struct link *link)
{
    struct pool_study study;
    pool_study_make(&study, link, &(struct pool_question){0});
    write_pools(json, &study);
    pool_study_free(&study);
}

static void write_shares(struct json *json, const struct pool_study *study)
{
    json_each_row (share, json, "files", &study->shares) {
        json_input_name(json, study->link, share->input);
        json_string(json, "output", study->link->pools.items[share->pool].name);
        json_unsigned(json, "input_pieces", share->input_pieces);
        json_unsigned(json, "input_bytes", share->input_bytes);
        json_unsigned(json, "exclusive_bytes", share->exclusive_bytes);
        json_unsigned(json, "shared_bytes", share->shared_bytes);
    }
}

void json_owners(struct json *json, const struct link *link, const owner_list *owners)
{
    json_each_object (owner, json, "owners", owners) {
        json_holder_name(json, link, owner->section, owner->input);
        json_string(json, "section",
                    owner->section == NO_ROW ? NULL : link->sections.items[owner->section].name);
        json_unsigned(json, "copies", owner->copies);
    }
}

static void write_piece(struct json *json, const struct link *link, struct pooled_piece which)
{
    const struct pool *pool = &link->pools.items[which.pool];
    const struct piece *piece = &link->pieces.items[which.piece];
    struct arena scratch = {0};
    owner_list owners = {0};
    piece_owners(link, which, &owners);
    json_string(json, "text", piece_text(&scratch, link, which));
    json_unsigned(json, "size", piece->size);
    write_pool_name(json, pool);
    json_string(json, "fate", pool->basis == POOL_PREDICTED ? NULL : piece_fate_words[piece->fate]);
    json_place(json, link, piece_is_located(link, which), pool->output, piece->offset);
    json_unsigned_if(json, "copies", pool->basis != POOL_OUTPUT_ONLY, piece->copies);
    json_unsigned_if(json, "times_stored", pool->basis != POOL_PREDICTED, piece->times_stored);
    json_owners(json, link, &owners);
    vector_free(&owners);
    arena_free(&scratch);
}

static void write_pieces(struct json *json, const char *key, const struct link *link,
                         const piece_list *pieces)
{
    json_each_row (which, json, key, pieces)
        write_piece(json, link, *which);
}

void json_pool_study(struct json *json, const struct pool_study *study)
{
    write_pools(json, study);
    if (study->question.grouping == BY_FILE)
        write_shares(json, study);
    if (study->question.pattern)
        write_pieces(json, "matches", study->link, &study->matches);
    if (study->question.grouping == BY_STRING) {
        write_pieces(json, "most_repeated", study->link, &study->most_repeated);
        write_pieces(json, "largest", study->link, &study->largest);
    }
}
