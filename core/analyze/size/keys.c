#include "core/analyze/size/keys.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"

enum {
    NAMES_PER_BATCH = 256
};

struct splitting {
    struct sizing *sizing;
    unsigned wanted;
    struct arena arenas[MAX_JOBS];
};

static void split_name(void *context, uint32_t row, unsigned worker)
{
    struct splitting *splitting = context;
    splitting->sizing->parts[row] = name_parts_of(
        &splitting->arenas[worker], splitting->sizing->holders.items[row].symbol->name, splitting->wanted);
}

static void split_names(struct sizing *sizing, struct arena *arena)
{
    const struct size_question *question = sizing->question;
    struct splitting splitting = {sizing,
                                  .wanted = (size_question_has(question, BY_NAMESPACE) ? PART_SCOPE : 0) |
                                            (size_question_has(question, BY_TEMPLATE) ? PART_TEMPLATE : 0) |
                                            (question->spans_builds ? PART_LASTING_NAME : 0)};
    if (!splitting.wanted)
        return;
    sizing->parts = memory_zeroed(sizing->holders.count, sizeof *sizing->parts);
    parallel_batches(question->jobs ? question->jobs : 1, sizing->holders.count, NAMES_PER_BATCH, split_name,
                     &splitting);
    for (unsigned worker = 0; worker < MAX_JOBS; worker++)
        arena_adopt(arena, &splitting.arenas[worker]);
}

void sizing_init(struct sizing *sizing, struct tree *tree, const struct link *link,
                 const struct size_question *question)
{
    *sizing = (struct sizing){.question = question,
                              .owner_names = memory_zeroed(link->inputs.count, sizeof(char *)),
                              .rest_names = memory_zeroed(link->output_sections.count, 2 * sizeof(char *))};
    if (size_needs(question) & NEED_OUTPUT_SYMBOLS)
        sizing->holders = holders_find(link);
    if ((size_needs(question) & NEED_CHARGES) && !question->skips_charges)
        sizing->charges = charges_find(link, &sizing->holders, question->jobs ? question->jobs : 1);
    split_names(sizing, &tree->arena);
    places_init(&sizing->places, link, question->measure, size_question_has(question, BY_REGION));
}

void sizing_free(struct sizing *sizing)
{
    vector_free(&sizing->holders);
    vector_free(&sizing->charges);
    places_free(&sizing->places);
    vector_free(&sizing->scopes);
    text_table_free(&sizing->scope_rows);
    free(sizing->parts);
    free(sizing->owner_names);
    free(sizing->rest_names);
}

const char *sizing_intern(const struct rollup *rollup, const char *text, size_t length)
{
    struct sizing *sizing = rollup->context;
    const uint32_t row =
        slot_keep_first(text_table_slot(&sizing->scope_rows, 0, text, length), sizing->scopes.count);
    if (row == sizing->scopes.count)
        vector_push(&sizing->scopes, arena_copy(&rollup->tree->arena, text, length));
    return sizing->scopes.items[row];
}

static struct node_key rest_key(const char *name)
{
    return (struct node_key){NODE_REST, NO_ROW, name};
}

static struct node_key named_key(const char *name)
{
    return (struct node_key){NODE_NAMED, NO_ROW, name};
}

struct node_key unknown_key(const struct rollup *rollup, const struct portion *portion)
{
    static const char *const names[SPAN_KINDS] = {"(unknown)", "(merged)",  "(linker)",
                                                  "(padding)", "(unknown)", "(reserved)"};
    (void)rollup;
    return rest_key(names[portion->kind]);
}

struct node_key section_key(const struct rollup *rollup, const struct portion *portion)
{
    return named_key(dimension_keys[DIMENSION_OUTPUT_NAME](rollup, portion).name);
}

/* A linker may drop a prefix, so the input section tells. Without one, only a prefix that was kept shows. */
struct node_key prefix_key(const struct rollup *rollup, const struct portion *portion)
{
    const struct link *link = rollup->link;
    enum prefix prefix = PREFIX_NONE;
    if (portion->section != NO_ROW)
        prefix = link->sections.items[portion->section].prefix;
    else if (!(prefix = link->output_sections.items[portion->output].prefix))
        return unknown_key(rollup, portion);
    return named_key(prefix ? prefix_words[prefix] : "plain");
}

static const struct input *named_input(const struct rollup *rollup, uint32_t row)
{
    const struct input *named = ((const struct sizing *)rollup->context)->question->named_inputs;
    return named ? &named[row] : &rollup->link->inputs.items[row];
}

struct node_key archive_key(const struct rollup *rollup, const struct portion *portion)
{
    return portion->input == NO_ROW ? unknown_key(rollup, portion)
                                    : named_key(named_input(rollup, portion->input)->file);
}

struct node_key owner_key(const struct rollup *rollup, const struct portion *portion)
{
    if (portion->input == NO_ROW)
        return unknown_key(rollup, portion);
    const char **name = &((struct sizing *)rollup->context)->owner_names[portion->input];
    if (!*name)
        *name = input_label(&rollup->tree->arena, named_input(rollup, portion->input));
    return (struct node_key){NODE_INPUT, rollup->is_old ? NO_ROW : portion->input, *name};
}

/* Bytes without a symbol are told apart by their section, which is all that there is to say of them. */
static struct node_key unnamed_key(const struct rollup *rollup, const struct portion *portion)
{
    if (portion->kind == SPAN_PADDING || portion->kind == SPAN_RESERVED)
        return unknown_key(rollup, portion);
    if (portion->output == NO_ROW)
        return rest_key("(no symbol)");
    const bool is_linkers = portion->kind == SPAN_LINKER;
    const char **name =
        &((struct sizing *)rollup->context)->rest_names[(size_t)portion->output * 2 + is_linkers];
    if (!*name)
        *name = arena_format(&rollup->tree->arena, "(%s: %s)",
                             rollup->link->output_sections.items[portion->output].name,
                             is_linkers ? "linker" : "no symbol");
    return rest_key(*name);
}

struct node_key namespace_key(const struct rollup *rollup, const struct portion *portion)
{
    if (!portion->holder)
        return unnamed_key(rollup, portion);
    const char *scope = parts_of(rollup->context, portion->holder)->scope;
    if (!scope)
        return rest_key("(global)");
    return named_key(sizing_intern(rollup, scope, scope_length(scope, portion->repeat + 1)));
}

struct node_key template_key(const struct rollup *rollup, const struct portion *portion)
{
    if (!portion->holder)
        return unnamed_key(rollup, portion);
    const struct name_parts *parts = parts_of(rollup->context, portion->holder);
    return (struct node_key){parts->instance ? NODE_TEMPLATE : NODE_NAMED, NO_ROW, parts->template_name};
}

struct node_key symbol_key(const struct rollup *rollup, const struct portion *portion)
{
    const struct sizing *sizing = rollup->context;
    if (!portion->holder)
        return unnamed_key(rollup, portion);
    return (struct node_key){NODE_SYMBOL, portion->input,
                             sizing->question->spans_builds ? parts_of(sizing, portion->holder)->lasting_name
                                                            : portion->holder->symbol->name};
}
