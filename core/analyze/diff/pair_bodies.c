/* Brings both sides' bodies to one form, and finds each one's other self. */
#include "core/analyze/diff/comparison.h"
#include "core/analyze/diff/match.h"
#include "core/model/identity.h"
#include "core/place/bodies/bodies.h"

enum body_pass {
    BY_SPELLING_AND_CONTENT, /* nearly all pair here */
    BY_FILE_AND_CONTENT,
    BY_FILE_AND_FULL_NAME,
    BY_FILE_AND_SIZE,
    BY_FILE,
    BY_CONTENT,
    BY_GLOBAL_NAME,
    BODY_PASSES
};

static uint64_t file_key(const struct comparison *comparison, enum diff_side side, const struct body *body)
{
    const struct side *own = &comparison->sides[side];
    return body->section == NO_ROW
               ? body->source
               : own->input_owners[section_owner_at(own->link, body->section, body->offset)];
}

static uint64_t body_key(const void *context, unsigned pass, enum diff_side side, uint32_t row)
{
    const struct comparison *comparison = context;
    const struct link *link = comparison->sides[side].link;
    const struct body *body = &comparison->contents[side].bodies.items[row];
    const char *name = body->name ? body->name : body_section_name(link, body);
    const uint64_t file = hash_combine(file_key(comparison, side, body) + 1, !body->name);
    switch (pass) {
    case BY_SPELLING_AND_CONTENT:
        return hash_combine(hash_combine(hash_string(name), file), body->digest);
    case BY_FILE_AND_CONTENT:
        return hash_combine(hash_combine(name_loose_identity(name, NULL), file), body->digest);
    case BY_FILE_AND_FULL_NAME:
        return body->name ? hash_combine(hash_string(name), file) : NO_KEY;
    case BY_FILE_AND_SIZE:
        return hash_combine(hash_combine(name_loose_identity(name, NULL), file), body->size);
    case BY_FILE:
        return hash_combine(name_loose_identity(name, NULL), file);
    case BY_CONTENT:
        return hash_combine(name_loose_identity(name, NULL), body->digest);
    default:
        return body->name ? name_identity(name) : NO_KEY;
    }
}

struct renaming {
    const struct comparison *comparison;
    struct number_table counts[DIFF_SIDES]; /* of the unpaired bodies, by digest; one less */
};

/* Of several with one content, none can be said to have become another. */
static uint64_t rename_key(const void *context, unsigned pass, enum diff_side side, uint32_t row)
{
    (void)pass;
    const struct renaming *renaming = context;
    const struct body *body = &renaming->comparison->contents[side].bodies.items[row];
    return body->name && !number_table_find(&renaming->counts[side], body->digest) ? body->digest : NO_KEY;
}

static void pair_renamed(struct comparison *comparison, struct matching *matching)
{
    struct diff *diff = comparison->diff;
    struct renaming renaming = {.comparison = comparison};
    row_list candidates = {0};
    each_side (side)
        vector_each (row, &matching->waiting[side])
            ++*number_table_slot(&renaming.counts[side],
                                 comparison->contents[side].bodies.items[*row].digest);
    vector_each (row, &matching->waiting[DIFF_OLD])
        vector_push(&candidates, *row);
    match_rows(matching, 1, rename_key, &renaming);
    vector_each (row, &candidates) {
        const uint32_t partner = matching->partners[DIFF_OLD][*row];
        if (partner == NO_ROW)
            continue;
        const struct body *was = &comparison->contents[DIFF_OLD].bodies.items[*row];
        const char *name = comparison->contents[DIFF_NEW].bodies.items[partner].name;
        *number_table_slot(&comparison->renamed, name_identity(was->name)) = diff->renames.count;
        vector_push(&diff->renames, (struct diff_rename){{was->name, name}, was->size});
        const char *const *names = diff->renames.items[diff->renames.count - 1].name;
        const enum diff_side side = renamed_side(diff);
        if (diff->readers[side])
            body_reader_rename(diff->readers[side], names[side], names[other_side(side)]);
    }
    vector_free(&candidates);
    each_side (side)
        number_table_free(&renaming.counts[side]);
}

static bool can_move_to_output(const struct comparison *comparison, enum diff_side side,
                               const struct body *body)
{
    const struct link *link = comparison->sides[side].link;
    const struct input_section *section =
        body->section == NO_ROW ? NULL : &link->sections.items[body->section];
    return comparison->diff->readers[side] &&
           (!section || (link->has_output && section->fate != FATE_MERGED && !section->shrunk_by));
}

/* Where one side lacks the input of a body, as after LTO, both are read from the output. */
static void read_unlike_pairs_again(struct comparison *comparison)
{
    body_list moved[DIFF_SIDES] = {0};
    row_list rows = {0};
    struct body *bodies[DIFF_SIDES] = {comparison->contents[DIFF_OLD].bodies.items,
                                       comparison->contents[DIFF_NEW].bodies.items};
    for (uint32_t row = 0; row < comparison->contents[DIFF_NEW].bodies.count; row++) {
        const uint32_t partner = comparison->body_partners[DIFF_NEW][row];
        if (partner == NO_ROW || !bodies[DIFF_NEW][row].name ||
            (bodies[DIFF_OLD][partner].section == NO_ROW) == (bodies[DIFF_NEW][row].section == NO_ROW) ||
            !can_move_to_output(comparison, DIFF_OLD, &bodies[DIFF_OLD][partner]) ||
            !can_move_to_output(comparison, DIFF_NEW, &bodies[DIFF_NEW][row]))
            continue;
        vector_push(&rows, row);
        vector_push(&moved[DIFF_OLD], bodies[DIFF_OLD][partner]);
        vector_push(&moved[DIFF_NEW], bodies[DIFF_NEW][row]);
    }
    each_side (side) {
        if (rows.count)
            body_reader_move_to_output(comparison->diff->readers[side], moved[side].items, rows.count);
        for (uint32_t at = 0; at < rows.count; at++)
            bodies[side]
                  [side == DIFF_NEW ? rows.items[at] : comparison->body_partners[DIFF_NEW][rows.items[at]]] =
                      moved[side].items[at];
        vector_free(&moved[side]);
    }
    vector_free(&rows);
}

static bool is_unchanged(const struct side *own, uint32_t section)
{
    return own->unchanged_inputs && own->unchanged_inputs[own->link->sections.items[section].input];
}

/* A side that knows more than the other is read again with less. */
static void choose_contents(struct comparison *comparison, enum diff_side side)
{
    const struct diff *diff = comparison->diff;
    const struct link *link = diff->links[side];
    const bool as_stripped =
        link->output.has_symbol_table && !diff->links[other_side(side)]->output.has_symbol_table;
    const bool knows_more = !diff->compared.owners && (link->inputs.count || as_stripped);
    struct contents *contents = &comparison->contents[side];
    if (knows_more && diff->readers[side]) {
        *contents = body_reader_output_alone(diff->readers[side], as_stripped);
        return;
    }
    const struct contents *known = !knows_more   ? &link->contents
                                   : as_stripped ? &link->saved.stripped
                                                 : &link->saved.output_alone;
    comparison->contents_are_alike &= known->is_known;
    contents->arrangement = known->arrangement;
    vector_reserve(&contents->bodies, known->bodies.count);
    vector_each (body, &known->bodies)
        if (body->section == NO_ROW || !is_unchanged(&comparison->sides[side], body->section))
            vector_push(&contents->bodies, *body);
}

void pair_bodies(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    comparison->contents_are_alike = !symbol_sizes_are_unlike(diff);
    each_side (side) {
        diff->readers[side] =
            link_has_code(diff->links[side]) ? body_reader_open(diff->links[side], comparison->jobs) : NULL;
        choose_contents(comparison, side);
    }
    struct contents *contents = comparison->contents;
    if (!comparison->contents_are_alike)
        contents[DIFF_OLD].bodies.count = contents[DIFF_NEW].bodies.count = 0;
    struct matching matching =
        matching_of_all(contents[DIFF_OLD].bodies.count, contents[DIFF_NEW].bodies.count);
    each_side (side)
        comparison->body_partners[side] = matching.partners[side];
    match_rows(&matching, BODY_PASSES, body_key, comparison);
    read_unlike_pairs_again(comparison);
    pair_renamed(comparison, &matching);
    matching_free(&matching);
}
