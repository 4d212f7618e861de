#include "cmd/load.h"
#include "cmd/options.h"
#include "cmd/show.h"
#include "ui/json/results.h"

enum {
    DEFAULT_ROWS = 20
};

static const struct option_spec options[] = {
    {"by", "WHAT",
     "pool (the default), file for each object's share, or string for the most repeated and the largest", 0},
    {"grep", "REGEX",
     "the strings that match this extended regular expression, with their objects and places", 0},
    {"ignore-case", NULL, "let --grep match either case", 'i'},
    {"section", "GLOB", "only the pools of these output sections; repeatable", 0},
    {"top", "N", "show N rows of each list (default: 20)", 0},
    {"all", NULL, "show every row", 0},
    {0}};

static enum status answer(struct invocation *invocation, const struct pool_question *question)
{
    const struct link *link = load_side(invocation, 0, pool_question_needs(question));
    if (!link)
        return STATUS_ERROR;
    struct pool_study study;
    pool_study_make(&study, link, question);
    if (invocation->format == FORMAT_JSON) {
        json_open_report(&invocation->json, link);
        json_pool_study(&invocation->json, &study);
        json_close_object(&invocation->json);
    } else {
        struct sheet sheet = sheet_for(invocation, link, question->most_ranked);
        sheet.scene->study = &study;
        describe_pools(&sheet);
        show_sheet(invocation, &sheet);
    }
    pool_study_free(&study);
    return STATUS_DONE;
}

static enum status run(struct invocation *invocation)
{
    struct pool_question question = {.sections = option_texts(invocation, "section"),
                                     .most_ranked = DEFAULT_ROWS};
    unsigned grouping = BY_POOL;
    if (!option_choice(invocation, "by", grouping_words, GROUPINGS, &grouping) ||
        !option_row_limit(invocation, &question.most_ranked))
        return STATUS_ERROR;
    question.grouping = grouping;
    const char *expression = option_text(invocation, "grep");
    if (!expression)
        return answer(invocation, &question);
    if (grouping == BY_FILE)
        return command_error(invocation,
                             "--grep does not go with --by file: alone, it names each string's objects");
    regex_t pattern;
    if (!piece_pattern_compile(&pattern, expression, option_given(invocation, "ignore-case"),
                               &invocation->error))
        return STATUS_ERROR;
    question.pattern = &pattern;
    const enum status status = answer(invocation, &question);
    regfree(&pattern);
    return status;
}

const struct command strings_command = {
    .name = "strings",
    .usage = "[OPTION]... FILE...",
    .summary = "what merging strings and constants saved, and who brings them",
    .description =
        "Prints each pool of merged strings or constants: input - dropped - duplicate - tails + added "
        "= output. Then it says what more could be saved, and how. With objects alone it is a "
        "prediction. In JSON, --top limits only the lists of --by string.",
    .example = "secmap strings app build/*.o\n"
               "secmap strings app --deps app.d --by file --section .debug_str\n"
               "secmap strings app --deps app.d --grep '^/home/'",
    .options = options,
    .run = run};
