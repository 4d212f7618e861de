#include "cmd/load.h"
#include "cmd/options.h"
#include "cmd/show.h"
#include "ui/json/results.h"

static const struct option_spec options[] = {
    {"section", "GLOB", "only these input or output sections; repeatable", 0},
    {"file", "GLOB", "only these objects, archives or members; repeatable", 0},
    {"fate", "FATE",
     "only input sections that were placed, merged, rebuilt, folded, discarded or unknown; repeatable", 0},
    {"top", "N", "show the N largest rows at each level of the tree", 0},
    {"all", NULL, "show every row", 0},
    {0}};

static bool read_filter(struct invocation *invocation, struct filter *filter)
{
    filter->sections = option_texts(invocation, "section");
    filter->files = option_texts(invocation, "file");
    const text_list fates = option_texts(invocation, "fate");
    vector_each (word, &fates) {
        unsigned fate = 0;
        if (!choose_word(invocation, "fate", *word, fate_words, FATES, &fate))
            return false;
        filter->fates |= 1U << fate;
    }
    return true;
}

/* A filter leaves fewer rows, and asks for more of them. */
static bool read_limits(struct invocation *invocation, const struct filter *filter,
                        struct tree_limits *limits)
{
    const bool is_filtered = filter->sections.count || filter->files.count || filter->fates;
    static const struct tree_limits few = {.outputs = 8, .owners = 4, .sections = 3, .part_owners = 0};
    static const struct tree_limits many = {.outputs = 20, .owners = 20, .sections = 10, .part_owners = 10};
    uint32_t top = 0;
    if (!option_row_limit(invocation, &top))
        return false;
    if (option_given(invocation, "top") || option_given(invocation, "all"))
        *limits = (struct tree_limits){top, top, top, top};
    else
        *limits = is_filtered ? many : few;
    return true;
}

static enum status run(struct invocation *invocation)
{
    struct filter filter = {0};
    struct tree_limits limits;
    if (!read_filter(invocation, &filter) || !read_limits(invocation, &filter, &limits))
        return STATUS_ERROR;
    const struct link *link = load_side(invocation, 0, 0);
    if (!link)
        return STATUS_ERROR;
    struct selection selection;
    selection_make(&selection, link, &filter);
    if (invocation->format == FORMAT_JSON) {
        json_open_report(&invocation->json, link);
        json_map(&invocation->json, link, &selection);
        json_close_object(&invocation->json);
    } else {
        struct tree tree;
        tree_make(&tree, link, &selection, option_given(invocation, "all"));
        struct sheet sheet = sheet_for(invocation, link, UINT32_MAX);
        describe_map(&sheet, &tree, limits);
        show_sheet(invocation, &sheet);
        tree_free(&tree);
    }
    selection_free(&selection);
    return STATUS_DONE;
}

const struct command map_command = {
    .name = "map",
    .usage = "[OPTION]... FILE...",
    .summary = "where each input section went, largest first",
    .description =
        "Prints the map of the link as a tree: output sections, the objects in each, and their input "
        "sections, largest first. Filters apply to JSON too; --top does not.",
    .example = "secmap map app build/*.o --section '.rodata*' --top 20\nsecmap map app --deps app.d --fate "
               "discarded",
    .options = options,
    .run = run};
