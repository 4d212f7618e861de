/* Local names repeat: many files have a static `lock`. Linkers list each file's locals after its SYMBOL_FILE
 * symbol, which tells most of them apart. An object without that symbol gets one from GNU ld alone, and
 * elsewhere joins the group before it, so its locals are matched by name and size. */
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/place/evidence/evidence.h"
#include "core/place/solve/claims.h"

enum {
    MAX_NAMESAKES = 16
};

/* The output's locals, chained by a hash of name and size, and by one of the file as well. */
struct local_index {
    struct number_table first[2];
    uint32_t *next[2];
    const char **file;  /* by output symbol */
    uint8_t *claimants; /* by output symbol: how many input symbols match it, up to 2 */
};

struct match {
    uint32_t symbol, found;
    bool has_file, is_unique;
};

typedef VECTOR(struct match) match_list;

struct local_matches {
    bool *was_global; /* by output symbol */
    match_list matches;
};

static uint64_t key_of(const struct placer *placer, const struct symbol *symbol, uint64_t file_hash)
{
    const bool may_shrink = placer->arch->find_deletions && symbol->type == SYMBOL_FUNCTION;
    const bool has_size = !may_shrink && !format_traits_of(placer->link)->symbols_lack_sizes;
    return hash_combine(hash_combine(symbol->name_hash, has_size ? symbol->size : 0), file_hash);
}

static void index_locals(const struct placer *placer, const bool *was_global, struct local_index *index)
{
    const struct link *link = placer->link;
    const char *file = "";
    uint64_t file_hash = 0;
    for (uint32_t row = 0; row < link->output_symbols.count; row++) {
        const struct symbol *symbol = &link->output_symbols.items[row];
        if (symbol->type == SYMBOL_FILE) {
            file = symbol->name;
            file_hash = hash_string(file);
        }
        if (symbol->binding != BINDING_LOCAL || symbol->section == NO_ROW || !symbol->name_hash)
            continue;
        if (was_global[row])
            continue;
        index->file[row] = file;
        for (unsigned by_file = 0; by_file < 2; by_file++) {
            uint32_t *first =
                number_table_slot(&index->first[by_file], key_of(placer, symbol, by_file ? file_hash : 0));
            index->next[by_file][row] = *first;
            *first = row;
        }
    }
}

static void match_symbol(const struct placer *placer, struct local_index *index, uint32_t row,
                         const char *file, match_list *matches)
{
    const struct symbol *symbol = &placer->link->symbols.items[row];
    const bool by_file = file != NULL;
    const uint32_t first = matches->count;
    unsigned seen = 0;
    for (uint32_t found = number_table_find(&index->first[by_file],
                                            key_of(placer, symbol, by_file ? hash_string(file) : 0));
         found != NO_ROW; found = index->next[by_file][found]) {
        if (++seen > MAX_NAMESAKES) {
            matches->count = first;
            return;
        }
        if (!text_equals(placer->link->output_symbols.items[found].name, symbol->name) ||
            (by_file && !text_equals(index->file[found], file)))
            continue;
        if (index->claimants[found] < 2)
            index->claimants[found]++;
        vector_push(matches, (struct match){row, found, by_file, false});
    }
    if (matches->count == first + 1)
        matches->items[first].is_unique = true;
}

static void match_input(const struct placer *placer, struct local_index *index, const struct input *input,
                        match_list *matches)
{
    const char *file = NULL;
    each_symbol_of (row, input) {
        const struct symbol *symbol = &placer->link->symbols.items[row];
        if (symbol->type == SYMBOL_FILE) /* tables without sizes have no files either */
            file = format_traits_of(placer->link)->symbols_lack_sizes ? NULL : symbol->name;
        else if (symbol->binding == BINDING_LOCAL && symbol->name_hash && symbol->section != NO_ROW)
            match_symbol(placer, index, row, file, matches);
    }
}

/* A name that only this symbol can have brought names its section. Zeros fit anywhere, so for them the file
 * must match too. */
static enum certainty certainty_of(const struct placer *placer, const struct match *match)
{
    const struct input_section *section =
        placer_section(placer, placer->link->symbols.items[match->symbol].section);
    const bool is_linked =
        placer->inputs[section->input].contributes || !placer->link->inputs.items[section->input].optional;
    return is_linked && match->is_unique && (match->has_file || (section->flags & FLAG_CODE))
               ? CERTAINTY_FIRM
               : CERTAINTY_LOOSE;
}

static void propose_matches(struct placer *placer, const match_list *matches, enum certainty wanted)
{
    vector_each (match, matches) {
        const struct symbol *symbol = &placer->link->symbols.items[match->symbol];
        const struct symbol *found = &placer->link->output_symbols.items[match->found];
        struct section_state *state = &placer->sections[symbol->section];
        if (!placer_is_sought(placer, symbol->section) || certainty_of(placer, match) != wanted)
            continue;
        const bool has_firm_claim = state->first_claim != NO_ROW &&
                                    placer_claim(placer, state->first_claim)->certainty >= CERTAINTY_FIRM;
        if (has_firm_claim && wanted == CERTAINTY_LOOSE)
            continue;
        state->is_mismatched |= wanted == CERTAINTY_FIRM && match->has_file &&
                                placer_section(placer, symbol->section)->group == NO_ROW;
        claims_propose(placer,
                       (struct proposal){symbol->section, location_at(found->section, found->value),
                                         symbol->value, .evidence = EVIDENCE_SYMBOL, .certainty = wanted});
    }
}

struct local_matches *local_symbols_prepare(const struct placer *placer)
{
    const size_t count = placer->link->output_symbols.count;
    struct local_matches *locals = memory_zeroed(1, sizeof *locals);
    locals->was_global = memory_zeroed(count, sizeof *locals->was_global);
    for (unsigned shard = 0; shard < NAME_SHARDS; shard++)
        vector_each (name, &placer->names.shards[shard].names)
            if (name->output_symbol != NO_ROW)
                locals->was_global[name->output_symbol] =
                    !name->is_doubtful && name->first_definition != NO_ROW;
    return locals;
}

void local_symbols_match(const struct placer *placer, struct local_matches *locals)
{
    const size_t count = placer->link->output_symbols.count;
    struct local_index index = {
        .next = {memory_resize(NULL, count, sizeof(uint32_t)), memory_resize(NULL, count, sizeof(uint32_t))},
        .file = memory_resize(NULL, count, sizeof(const char *)),
        .claimants = memory_zeroed(count, 1)};
    index_locals(placer, locals->was_global, &index);
    vector_each (input, &placer->link->inputs)
        if (placer->link->output.has_symbol_table)
            match_input(placer, &index, input, &locals->matches);
    vector_each (match, &locals->matches)
        match->is_unique &= index.claimants[match->found] == 1;
    for (unsigned by_file = 0; by_file < 2; by_file++) {
        number_table_free(&index.first[by_file]);
        free(index.next[by_file]);
    }
    free(index.file);
    free(index.claimants);
}

void propose_by_local_symbols(struct placer *placer, struct local_matches *locals)
{
    propose_matches(placer, &locals->matches, CERTAINTY_FIRM);
    propose_matches(placer, &locals->matches, CERTAINTY_LOOSE);
    vector_free(&locals->matches);
    free(locals->was_global);
    free(locals);
}
