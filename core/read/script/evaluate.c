/* Expressions, with C's operators and 64 bits. As in GNU ld, an assignment sees those before it, and MEMORY
 * sees them all. A value that cannot be known carries the reason, so that a branch not taken does no harm. */
#include <ctype.h>
#include <errno.h>

#include "core/base/sort.h"
#include "core/base/text.h"
#include "core/read/limits.h"
#include "core/read/script/script.h"

struct symbols {
    keyed_list assignments;   /* by the hash of the name, then in order */
    struct text_table linked; /* rows of the output's symbols */
    bool are_known;           /* the output has its symbol table */
};

struct evaluation {
    struct scanner scanner;
    const struct symbols *symbols; /* null where the expression is only passed over */
    uint32_t seen;                 /* how many assignments come before it */
    unsigned depth;
    bool is_malformed;
};

static struct script_value known(uint64_t number)
{
    return (struct script_value){number, NULL};
}

static struct script_value unknown(const struct evaluation *evaluation, const char *name, const char *why)
{
    return (struct script_value){
        .flaw = evaluation->symbols ? arena_format(&evaluation->scanner.script->arena, "%.200s %s", name, why)
                                    : ""};
}

static struct script_value malformed(struct evaluation *evaluation)
{
    evaluation->is_malformed = true;
    return (struct script_value){.flaw = "an expression is malformed or nested too deeply"};
}

static void expect(struct evaluation *evaluation, const char *mark)
{
    evaluation->is_malformed |= !scan_accept(&evaluation->scanner, mark);
}

/* 4096, 4K, 0x1000, $1000, 1000h, 10000o or 010000. */
static struct script_value number_of(const struct evaluation *evaluation, const char *word)
{
    static const char suffixes[] = "hxobd";
    static const int radixes[] = {16, 16, 8, 2, 10};
    const size_t length = strlen(word);
    const int last = tolower((unsigned char)word[length - 1]);
    const bool is_hex = word[0] == '$' || strncasecmp(word, "0x", 2) == 0;
    const char *suffix = is_hex ? NULL : strchr(suffixes, last);
    const unsigned shift = last == 'k' ? 10 : last == 'm' ? 20 : 0;
    const int radix = is_hex ? 16 : suffix ? radixes[suffix - suffixes] : word[0] == '0' ? 8 : 10;
    char *end = NULL;
    errno = 0;
    const uint64_t number = strtoull(word + (word[0] == '$'), &end, radix);
    if (errno || end != word + length - (suffix || shift))
        return unknown(evaluation, word, "is not a number");
    if (radix == 8 && !suffix && number > 7 && evaluation->scanner.script->link->output.linker == LINKER_LLD)
        return unknown(evaluation, word, "is octal to some linkers and decimal to others");
    return known(number << shift);
}

static uint64_t divide(uint64_t left, uint64_t right, bool wants_remainder)
{
    if (right == UINT64_MAX) /* the one quotient that overflows is by -1 */
        return wants_remainder ? 0 : -left;
    return (uint64_t)(wants_remainder ? (int64_t)left % (int64_t)right : (int64_t)left / (int64_t)right);
}

#define PAIR(first, second) ((first) << 8 | (second))

static uint64_t calculate(const char *sign, uint64_t left, uint64_t right)
{
    // clang-format off
    switch (sign[1] ? PAIR(sign[0], sign[1]) : sign[0]) {
    case '+': return left + right;
    case '-': return left - right;
    case '*': return left * right;
    case '&': return left & right;
    case '|': return left | right;
    case '^': return left ^ right;
    case '<': return left < right;
    case '>': return left > right;
    case PAIR('<', '<'): return left << right % 64;
    case PAIR('>', '>'): return left >> right % 64;
    case PAIR('<', '='): return left <= right;
    case PAIR('>', '='): return left >= right;
    case PAIR('=', '='): return left == right;
    case PAIR('!', '='): return left != right;
    case PAIR('&', '&'): return left && right;
    default: return left || right;
    }
    // clang-format on
}

static struct script_value apply(const char *sign, struct script_value left, struct script_value right)
{
    if (left.flaw || right.flaw)
        return left.flaw ? left : right;
    if (*sign != '/' && *sign != '%')
        return known(calculate(sign, left.number, right.number));
    return right.number ? known(divide(left.number, right.number, *sign == '%'))
                        : (struct script_value){.flaw = "it divides by zero"};
}

static struct script_value take_expression(struct evaluation *evaluation);
static struct script_value symbol_value(const struct evaluation *evaluation, const char *name);

static struct script_value evaluate_at(const struct evaluation *outer, struct scanner scanner, uint32_t seen,
                                       const char *ends)
{
    struct evaluation evaluation = {scanner, outer->symbols, seen, outer->depth + 1, false};
    const struct script_value value = take_expression(&evaluation);
    return evaluation.is_malformed || (ends && !strchr(ends, scan_peek(&evaluation.scanner)))
               ? malformed(&evaluation)
               : value;
}

/* The last assignment to the name among the first `seen`, or null. */
static struct assignment *last_assignment(const struct evaluation *evaluation, const char *name,
                                          uint32_t seen)
{
    const keyed_list *index = &evaluation->symbols->assignments;
    const uint64_t key = hash_string(name);
    const uint32_t first = first_key_from(index->items, index->count, key);
    const uint32_t count = count_through(index->items, index->count, key, key) - first;
    const uint32_t before = count ? count_below(index->items + first, count, row, seen) : 0;
    return before && index->items
               ? &evaluation->scanner.script->assignments.items[index->items[first + before - 1].row]
               : NULL;
}

static const struct symbol *linked_symbol(const struct evaluation *evaluation, const char *name)
{
    const uint32_t row = text_table_find(&evaluation->symbols->linked, 0, name, strlen(name));
    return row == NO_ROW ? NULL : &evaluation->scanner.script->link->output_symbols.items[row];
}

static struct script_value ask_for_symbols(const struct evaluation *evaluation, const char *name)
{
    return unknown(evaluation, name,
                   "may be defined outside the script, and the linked file has no symbols to tell");
}

static struct script_value assigned_value(const struct evaluation *outer, struct assignment *assignment)
{
    if (assignment->is_evaluated)
        return assignment->value;
    assignment->is_evaluated = true;
    assignment->value = unknown(outer, assignment->name, "depends on itself");
    struct evaluation evaluation = *outer;
    evaluation.seen = (uint32_t)(assignment - outer->scanner.script->assignments.items);
    evaluation.depth++;
    struct script_value value = evaluate_at(&evaluation, assignment->expression, evaluation.seen, ";,)");
    const char mark = assignment->compound;
    const char sign[] = {mark, (char)(mark == '<' || mark == '>' ? mark : '\0'), '\0'};
    if (mark && !value.flaw)
        value = apply(sign, symbol_value(&evaluation, assignment->name), value);
    if (assignment->is_provided && last_assignment(outer, assignment->name, evaluation.seen))
        value = evaluation.depth < MAX_EXPRESSION_DEPTH ? symbol_value(&evaluation, assignment->name) : value;
    else if (assignment->is_provided && !outer->symbols->are_known)
        value = ask_for_symbols(outer, assignment->name);
    return assignment->value = value;
}

static struct script_value symbol_value(const struct evaluation *evaluation, const char *name)
{
    const struct script *script = evaluation->scanner.script;
    if (text_equals(name, "."))
        return unknown(evaluation, "the location counter", "is known only to the linker");
    struct assignment *last = last_assignment(evaluation, name, NO_ROW);
    struct assignment *seen = last_assignment(evaluation, name, evaluation->seen);
    struct script_value value;
    if (seen && script->flaws.count)
        value = unknown(evaluation, name, "may be assigned in what could not be read");
    else if (seen)
        value = assigned_value(evaluation, seen);
    else if (last)
        value = unknown(evaluation, name, "is used before it is assigned");
    else
        value = evaluation->symbols->are_known ? unknown(evaluation, name, "is not defined")
                                               : ask_for_symbols(evaluation, name);
    const struct symbol *symbol = linked_symbol(evaluation, name);
    if (seen != last || !symbol || !symbol->absolute)
        return value;
    /* A 32-bit file cuts its symbols short. */
    const uint64_t mask = script->link->output.is_64 ? UINT64_MAX : UINT32_MAX;
    return !value.flaw && (value.number & mask) == symbol->value ? value : known(symbol->value);
}

static struct script_value is_defined(const struct evaluation *evaluation, const char *name)
{
    const struct assignment *seen = last_assignment(evaluation, name, evaluation->seen);
    if (seen && !seen->is_provided)
        return known(true);
    if (!evaluation->symbols->are_known)
        return ask_for_symbols(evaluation, name);
    const bool is_linked = linked_symbol(evaluation, name);
    return is_linked && last_assignment(evaluation, name, NO_ROW)
               ? unknown(evaluation, name, "may or may not have been defined before the script assigns it")
               : known(is_linked);
}

static struct script_value bound_of(const struct evaluation *evaluation, struct script_region *region,
                                    unsigned bound)
{
    if (!region->is_evaluated[bound]) {
        region->is_evaluated[bound] = true;
        region->values[bound] = unknown(evaluation, region->name, "depends on itself");
        region->values[bound] = evaluate_at(evaluation, region->bounds[bound], NO_ROW, NULL);
    }
    return region->values[bound];
}

static struct script_value call_with_name(struct evaluation *evaluation, const char *function)
{
    const char *name = scan_word(&evaluation->scanner);
    if (!evaluation->symbols)
        return known(0);
    if (text_equals(function, "DEFINED"))
        return is_defined(evaluation, name);
    struct script_region *region = script_find_region(evaluation->scanner.script, name);
    return region ? bound_of(evaluation, region, text_equals(function, "LENGTH"))
                  : unknown(evaluation, name, "is no region");
}

static struct script_value call_with_numbers(struct evaluation *evaluation, const char *function)
{
    const struct script_value first = take_expression(evaluation);
    const bool has_two = scan_accept(&evaluation->scanner, ",");
    const struct script_value second = has_two ? take_expression(evaluation) : first;
    const uint64_t a = first.number;
    const uint64_t b = second.number;
    if (first.flaw || second.flaw)
        return first.flaw ? first : second;
    if (text_equals(function, "LOG2CEIL"))
        return known(a > 1 ? 64 - (unsigned)__builtin_clzll(a - 1) : 0);
    if (text_equals(function, "ALIGN"))
        return has_two ? known(b > 1 ? (a + b - 1) / b * b : a)
                       : unknown(evaluation, "the location counter", "is known only to the linker");
    return known(text_equals(function, "MAX") ? larger_of(a, b) : smaller_of(a, b));
}

static struct script_value call(struct evaluation *evaluation, const char *function)
{
    struct script_value value;
    if (IS_ONE_OF(function, "ORIGIN", "LENGTH", "DEFINED")) {
        value = call_with_name(evaluation, function);
    } else if (IS_ONE_OF(function, "ABSOLUTE", "ALIGN", "LOG2CEIL", "MAX", "MIN")) {
        value = call_with_numbers(evaluation, function);
    } else {
        (void)scan_to(&evaluation->scanner, ")");
        value = unknown(evaluation, function, "gives what only the linker knows");
    }
    expect(evaluation, ")");
    return value;
}

static struct script_value take_primary(struct evaluation *evaluation)
{
    struct scanner *scanner = &evaluation->scanner;
    if (scan_accept(scanner, "(")) {
        const struct script_value value = take_expression(evaluation);
        expect(evaluation, ")");
        return value;
    }
    const char first = scan_peek(scanner);
    const char *word = scan_symbol(scanner);
    if (!*word)
        return malformed(evaluation);
    if (isdigit((unsigned char)first) || (first == '$' && isxdigit((unsigned char)word[1])))
        return number_of(evaluation, word);
    if (scan_accept(scanner, "("))
        return call(evaluation, word);
    return evaluation->symbols ? symbol_value(evaluation, word) : known(0);
}

static struct script_value take_unary(struct evaluation *evaluation)
{
    if (evaluation->is_malformed || evaluation->depth >= MAX_EXPRESSION_DEPTH)
        return malformed(evaluation);
    const char sign = scan_peek(&evaluation->scanner);
    const bool is_signed = sign && strchr("+-~!", sign);
    evaluation->scanner.at += is_signed;
    evaluation->depth++;
    struct script_value value = is_signed ? take_unary(evaluation) : take_primary(evaluation);
    evaluation->depth--;
    const uint64_t number = value.number;
    value.number = sign == '-' ? -number : sign == '~' ? ~number : sign == '!' ? !number : number;
    return value;
}

/* Takes the operators that bind more tightly than `rank`. */
static struct script_value take_binary(struct evaluation *evaluation, unsigned rank)
{
    static const struct {
        const char *sign;
        unsigned rank;
    } operators[] = {{"||", 1}, {"&&", 2}, {"==", 6}, {"!=", 6}, {"<=", 7}, {">=", 7},
                     {"<<", 8}, {">>", 8}, {"|", 3},  {"^", 4},  {"&", 5},  {"<", 7},
                     {">", 7},  {"+", 9},  {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};
    struct script_value value = take_unary(evaluation);
    while (!evaluation->is_malformed && scan_peek(&evaluation->scanner)) {
        size_t at = 0;
        while (at < COUNT_OF(operators) && !text_starts_with(evaluation->scanner.at, operators[at].sign))
            at++;
        if (at == COUNT_OF(operators) || operators[at].rank <= rank)
            break;
        evaluation->scanner.at += strlen(operators[at].sign);
        value = apply(operators[at].sign, value, take_binary(evaluation, operators[at].rank));
    }
    return value;
}

static struct script_value take_expression(struct evaluation *evaluation)
{
    const struct script_value condition = take_binary(evaluation, 0);
    if (evaluation->is_malformed || !scan_accept(&evaluation->scanner, "?"))
        return condition;
    evaluation->depth++;
    const struct script_value if_true = take_expression(evaluation);
    expect(evaluation, ":");
    const struct script_value if_false = take_expression(evaluation);
    evaluation->depth--;
    return condition.flaw ? condition : condition.number ? if_true : if_false;
}

bool expression_skip(struct scanner *scanner)
{
    struct evaluation evaluation = {.scanner = *scanner};
    (void)take_expression(&evaluation);
    *scanner = evaluation.scanner;
    return !evaluation.is_malformed;
}

static struct symbols index_symbols(const struct script *script)
{
    const struct link *link = script->link;
    struct symbols symbols = {.are_known = link->output.has_symbol_table && link->output_symbols.count};
    for (uint32_t row = 0; row < script->assignments.count; row++)
        vector_push(&symbols.assignments,
                    (struct keyed_row){hash_string(script->assignments.items[row].name), row});
    sort_keyed_rows(symbols.assignments.items, symbols.assignments.count);
    for (uint32_t row = 0; row < link->output_symbols.count; row++) {
        const struct symbol *symbol = &link->output_symbols.items[row];
        /* A local one counts only if the script made it so, with HIDDEN. Global ones come later. */
        const bool is_scripts =
            symbol->binding == BINDING_LOCAL && symbol->absolute && symbol->type == SYMBOL_LABEL &&
            last_assignment(
                &(struct evaluation){.scanner.script = (struct script *)script, .symbols = &symbols},
                symbol->name, NO_ROW);
        if (!symbol->undefined && (symbol->binding != BINDING_LOCAL || is_scripts))
            *text_table_slot(&symbols.linked, 0, symbol->name, strlen(symbol->name)) = row;
    }
    return symbols;
}

void script_evaluate(struct script *script)
{
    if (!script->regions.count)
        return;
    struct symbols symbols = index_symbols(script);
    const struct evaluation outermost = {.scanner.script = script, .symbols = &symbols};
    /* In order, so that a long chain of assignments is not a deep one. */
    vector_each (assignment, &script->assignments)
        (void)assigned_value(&outermost, assignment);
    vector_each (region, &script->regions)
        for (unsigned bound = 0; bound < COUNT_OF(region->bounds); bound++)
            (void)bound_of(&outermost, region, bound);
    vector_free(&symbols.assignments);
    text_table_free(&symbols.linked);
}
