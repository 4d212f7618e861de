#include "cmd/load.h"
#include "cmd/options.h"
#include "cmd/show.h"
#include "core/analyze/why/explain.h"
#include "ui/json/results.h"

enum {
    DEFAULT_ROWS = 10
};

static const struct option_spec options[] = {
    {"as", "KIND", "read WHAT only as a symbol, address, section or string", 0},
    {"top", "N", "show N matches, and N rows of each list (default: 10)", 0},
    {"all", NULL, "show every row", 0},
    {0}};

static void report(struct invocation *invocation, const struct link *link, const subject_list *subjects,
                   uint32_t limit)
{
    struct link_graph graph = {0};
    link_graph_build(&graph, link);
    if (invocation->format == FORMAT_JSON) {
        json_open_report(&invocation->json, link);
        json_why(&invocation->json, &graph, invocation->operand, subjects);
        json_close_object(&invocation->json);
    } else {
        struct sheet sheet = sheet_for(invocation, link, limit);
        sheet.scene->graph = &graph;
        describe_subjects(&sheet, subjects);
        show_sheet(invocation, &sheet);
    }
    link_graph_free(&graph);
}

static enum status run(struct invocation *invocation)
{
    unsigned topic = TOPICS;
    uint32_t limit = DEFAULT_ROWS;
    if (!option_choice(invocation, "as", topic_words, TOPICS, &topic) ||
        !option_row_limit(invocation, &limit))
        return STATUS_ERROR;
    const struct link *link = load_side(invocation, 0, WHY_NEEDS);
    if (!link)
        return STATUS_ERROR;
    subject_list subjects = {0};
    const bool found = subjects_find(&subjects, link, invocation->operand, topic, &invocation->error);
    if (found)
        report(invocation, link, &subjects, limit);
    vector_free(&subjects);
    return found ? STATUS_DONE : STATUS_ERROR;
}

const struct command why_command = {
    .name = "why",
    .usage = "[OPTION]... WHAT FILE...",
    .summary = "where a symbol, address, section or string came from, and what keeps it",
    .description =
        "WHAT is a raw or demangled symbol, an address in hex, a section's name or a whole string; "
        "FILE:(NAME) picks one object's symbol or section. Prints its object and input section, where "
        "it went or why it is gone, the evidence, the sections that refer to it, and the shortest "
        "chain of references from the entry point or an exported symbol. JSON has every row.",
    .example = "secmap why 'cache::lookup' app build/*.o\n"
               "secmap why 0x401a30 app --deps app.d\n"
               "secmap why 'out of memory' app --deps app.d",
    .operand = "WHAT",
    .options = options,
    .run = run};
