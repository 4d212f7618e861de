#include "cmd/load.h"
#include "cmd/options.h"
#include "cmd/show.h"
#include "cmd/size_options.h"
#include "ui/json/results.h"

static const struct option_spec options[] = {
    {"by", "WHAT",
     "region, segment, section (the default), prefix, archive, owner, directory, source, namespace, "
     "template or symbol; several, joined by commas, nest",
     0},
    {"measure", "WHAT", "memory, the loaded bytes (the default), or file", 0},
    {"section", "GLOB", "only these input or output sections; repeatable", 0},
    {"file", "GLOB", "only these objects, archives or members; repeatable", 0},
    {"top", "N", "show the N largest rows at each level", 0},
    {"all", NULL, "show every row", 0},
    {0}};

static enum status run(struct invocation *invocation)
{
    struct size_question question;
    uint32_t limit = 0;
    if (!size_question_from_options(invocation, &question) || !option_row_limit(invocation, &limit))
        return STATUS_ERROR;
    const struct link *link = load_side(invocation, 0, size_needs(&question));
    if (!link)
        return STATUS_ERROR;
    struct tree tree = {0};
    sizes_add(&tree, link, &question, false);
    tree_sort(&tree);
    if (invocation->format == FORMAT_JSON) {
        json_open_report(&invocation->json, link);
        json_regions(&invocation->json, link);
        json_sizes(&invocation->json, &question, &tree, false);
        json_close_object(&invocation->json);
    } else {
        struct sheet sheet = sheet_for(invocation, link, limit);
        describe_sizes(&sheet, &question, &tree,
                       option_given(invocation, "top") || option_given(invocation, "all"));
        show_sheet(invocation, &sheet);
    }
    tree_free(&tree);
    return STATUS_DONE;
}

const struct command size_command = {
    .name = "size",
    .usage = "[OPTION]... FILE...",
    .summary = "who uses the bytes: by section, source, namespace, symbol and more",
    .description =
        "Sums the bytes of a link by one dimension or by several, one within the other. Each level "
        "adds up to the one above. A linked file alone is enough for all but archive and owner. "
        "Filters apply to JSON too; --top does not.",
    .example = "secmap size app --by namespace,template\n"
               "secmap size app --deps app.d --by archive,owner --section '.text*'\n"
               "secmap size app --measure file --format markdown",
    .formats = HAS_MARKDOWN,
    .options = options,
    .run = run};
