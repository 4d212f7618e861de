#include "core/analyze/size/sizes.h"

#include "core/analyze/patterns.h"
#include "core/analyze/size/keys.h"
#include "core/analyze/size/source_keys.h"
#include "core/base/memory.h"

const char *const measure_words[SIZE_MEASURES] = {[MEASURE_MEMORY] = "memory", [MEASURE_FILE] = "file"};

struct cutter {
    struct rollup rollup;
    struct sizing sizing;
    bool *named_outputs, *named_inputs;              /* by the filters */
    uint32_t next_holder, next_charge, last_subject; /* hints for the searches */
    struct number_table verdicts;                    /* of the question's `rows` */
    struct number_table instances;                   /* those that were counted, by node and instance */
};

bool size_question_has(const struct size_question *question, enum dimension dimension)
{
    for (const enum dimension *asked = question->by; *asked; asked++)
        if (*asked == dimension)
            return true;
    vector_each (pattern, &question->rows)
        if (pattern->dimension == dimension)
            return true;
    return false;
}

unsigned size_needs(const struct size_question *question)
{
    static const unsigned of_symbols = NEED_OUTPUT_SYMBOLS | NEED_BYTES | NEED_CHARGES;
    static const unsigned by_dimension[DIMENSIONS] = {[BY_DIRECTORY] = of_symbols | NEED_SOURCES,
                                                      [BY_SOURCE] = of_symbols | NEED_SOURCES,
                                                      [BY_NAMESPACE] = of_symbols,
                                                      [BY_TEMPLATE] = of_symbols,
                                                      [BY_SYMBOL] = of_symbols};
    unsigned needs = 0;
    for (unsigned dimension = BY_REGION; dimension < DIMENSIONS; dimension++)
        needs |= size_question_has(question, dimension) ? by_dimension[dimension] : 0;
    return needs;
}

bool links_tell_charges(const struct link *a, const struct link *b)
{
    return link_tells_charges(a) && link_tells_charges(b);
}

const char *size_obstacle(const struct link *link, enum dimension dimension)
{
    switch (dimension) {
    case BY_PREFIX:
    case BY_ARCHIVE:
    case BY_OWNER:
        return link->inputs.count ? NULL : "came without its objects; add them, or record the build";
    case BY_NAMESPACE:
    case BY_TEMPLATE:
    case BY_SYMBOL:
        return link->symbols.count || link->output.has_symbol_table
                   ? NULL
                   : "is stripped, and names only what it exports; add --debug-file, or its objects";
    case BY_DIRECTORY:
    case BY_SOURCE:
        return source_obstacle(link);
    case BY_REGION:
        if (!link->regions.count)
            return "came without its memory regions; add --script, GNU ld's --map or --region, or record the "
                   "build";
        return link_has_load_addresses(link) ? NULL
                                             : "has no load addresses, so its regions cannot be measured";
    case BY_SEGMENT:
        return link->segments.count ? NULL : "shows no segments";
    default:
        return NULL;
    }
}

static bool is_in_named_section(const struct cutter *cutter, const struct portion *portion)
{
    const text_list *patterns = &cutter->sizing.question->sections;
    return !patterns->count || (portion->output != NO_ROW && cutter->named_outputs[portion->output]) ||
           (portion->section != NO_ROW &&
            patterns_match(patterns, cutter->rollup.link->sections.items[portion->section].name));
}

/* After LTO, a filter may name the temporary as well as the origin. */
static bool is_from_named_file(const struct cutter *cutter, const struct portion *portion)
{
    return !cutter->sizing.question->files.count ||
           (portion->input != NO_ROW && cutter->named_inputs[portion->input]) ||
           (portion->section != NO_ROW &&
            cutter->named_inputs[cutter->rollup.link->sections.items[portion->section].input]);
}

static void count_instance(struct cutter *cutter, uint32_t leaf, uint64_t instance)
{
    struct node *nodes = cutter->rollup.tree->nodes.items;
    for (uint32_t node = leaf; instance && node != NO_ROW; node = nodes[node].parent) {
        if (nodes[node].kind != NODE_TEMPLATE)
            continue;
        uint32_t *seen = number_table_slot(&cutter->instances, hash_combine(instance, node));
        nodes[node].instances[!cutter->rollup.is_old] += *seen == NO_ROW;
        *seen = node;
    }
}

static uint32_t add_counts(const struct rollup *rollup, const counted_list *counts, struct portion part)
{
    const uint64_t size = part.location ? part.bytes : 0;
    part.bytes = 0;
    for (uint32_t at = count_below(counts->items, counts->count, location, part.location);
         at < counts->count && counts->items[at].location - part.location < size; at++)
        part.bytes += counts->items[at].count;
    return rollup_add(rollup, &part);
}

static void add_in_place(struct cutter *cutter, const struct portion *part)
{
    const struct row_patterns *rows = &cutter->sizing.question->rows;
    if (!part->bytes || !is_from_named_file(cutter, part) ||
        (rows->count && !row_patterns_match(rows, &cutter->rollup, part, &cutter->verdicts)))
        return;
    const counted_list *counts = cutter->sizing.question->counts;
    const uint32_t leaf =
        counts ? add_counts(&cutter->rollup, counts, *part) : rollup_add(&cutter->rollup, part);
    struct node *node = &cutter->rollup.tree->nodes.items[leaf];
    if (node->kind == NODE_SYMBOL && node->row == NO_ROW && !cutter->rollup.is_old)
        node->row = part->input;
    if (part->holder && cutter->sizing.parts)
        count_instance(cutter, leaf, parts_of(&cutter->sizing, part->holder)->instance);
}

/* For a part that no symbol holds. */
static void apply_charge(struct cutter *cutter, struct portion *part)
{
    const charge_list *charges = &cutter->sizing.charges;
    cutter->next_charge = range_from(charges, part->location, cutter->next_charge);
    if (cutter->next_charge == charges->count || part->kind == SPAN_PADDING)
        return;
    const struct charge *charge = &charges->items[cutter->next_charge];
    const bool is_inside = charge->start <= part->location;
    part->bytes = smaller_of(part->bytes, (is_inside ? charge->end : charge->start) - part->location);
    if (is_inside && charge->subject) {
        part->subject = charge->subject;
        part->holder = holder_at(&cutter->sizing.holders, charge->subject, &cutter->last_subject);
    } else if (is_inside) {
        part->kind = SPAN_PADDING;
    }
}

static void add_part(struct cutter *cutter, const struct portion *part)
{
    if (!cutter->sizing.places.first || cutter->sizing.question->counts_in_both_ways)
        add_in_place(cutter, part);
    if (!cutter->sizing.places.first)
        return;
    struct portion placed = *part;
    for (unsigned count = 0; places_next(&cutter->sizing.places, part, &count, &placed.bytes);)
        add_in_place(cutter, &placed);
}

/* Shortens the part to the bytes that have one answer, and gives it that. */
static void attribute(struct cutter *cutter, struct portion *part)
{
    const holder_list *holders = &cutter->sizing.holders;
    part->subject = part->location;
    part->holder = holder_at(holders, part->location, &cutter->next_holder);
    if (part->holder)
        part->bytes = smaller_of(part->bytes, part->holder->end - part->location);
    else if (cutter->next_holder < holders->count)
        part->bytes = smaller_of(part->bytes, holders->items[cutter->next_holder].start - part->location);
    if (!part->holder)
        apply_charge(cutter, part);
}

static void cut_portion(const void *context, struct portion *portion)
{
    struct cutter *cutter = *(struct cutter *const *)context;
    if (!is_in_named_section(cutter, portion))
        return;
    while (portion->bytes) {
        struct portion part = *portion;
        if (part.location)
            attribute(cutter, &part);
        if (part.location && cutter->rollup.link->source_runs.count)
            part.bytes = smaller_of(part.bytes, bytes_of_one_source(cutter->rollup.link, part.location));
        add_part(cutter, &part);
        portion->bytes -= part.bytes;
        portion->location = location_after(portion->location, part.bytes);
    }
}

/* The file's own headers, and the gaps that align its sections. */
static void add_headers(const struct cutter *cutter)
{
    const struct rollup *rollup = &cutter->rollup;
    uint64_t bytes = rollup->link->output.file_size;
    vector_each (section, &rollup->link->output_sections)
        bytes -= smaller_of(bytes, section->stored_size);
    if (!bytes)
        return;
    uint32_t node = ROOT_NODE;
    for (const enum dimension *dimension = rollup->by; *dimension; dimension++)
        node = tree_node(rollup->tree, node, (struct node_key){NODE_REST, NO_ROW, "(headers and gaps)"});
    tree_add(rollup->tree, node, &(struct portion){.bytes = bytes}, rollup->is_old);
}

void sizes_add(struct tree *tree, const struct link *link, const struct size_question *question, bool is_old)
{
    struct cutter cutter = {
        .rollup = {tree, link, question->by, question->measure, is_old, .context = &cutter.sizing},
        .named_outputs = memory_zeroed(link->output_sections.count, sizeof(bool)),
        .named_inputs = memory_zeroed(link->inputs.count, sizeof(bool))};
    for (uint32_t row = 0; row < link->output_sections.count; row++)
        cutter.named_outputs[row] =
            patterns_match(&question->sections, link->output_sections.items[row].name);
    for (uint32_t row = 0; row < link->inputs.count; row++)
        cutter.named_inputs[row] =
            patterns_match_input(&question->files, &link->inputs.items[row]) ||
            (question->named_inputs && patterns_match_input(&question->files, &question->named_inputs[row]));
    sizing_init(&cutter.sizing, tree, link, question);

    tree_add(tree, ROOT_NODE, &(struct portion){0}, is_old);
    portions_visit(link, question->measure, cut_portion, &(struct cutter *){&cutter});
    if (question->measure == MEASURE_FILE && !question->sections.count && !question->files.count)
        add_headers(&cutter);
    else if (!question->sections.count && !question->files.count && !question->rows.count)
        places_add_gaps(&cutter.sizing.places, &cutter.rollup);

    sizing_free(&cutter.sizing);
    number_table_free(&cutter.instances);
    number_table_free(&cutter.verdicts);
    free(cutter.named_outputs);
    free(cutter.named_inputs);
}
