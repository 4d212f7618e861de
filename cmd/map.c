#include "cmd/load.h"
#include "cmd/options.h"
#include "cmd/show.h"
#include "core/analyze/quantity.h"
#include "ui/json/results.h"

enum order {
    ORDER_SIZE,
    ORDER_ADDRESS,
    ORDERS
};

static const struct option_spec options[] = {
    {"section", "GLOB", "only these input or output sections; repeatable", 0},
    {"file", "GLOB", "only these objects, archives or members; repeatable", 0},
    {"fate", "FATE",
     "only input sections that were placed, merged, rebuilt, folded, discarded or unknown; repeatable", 0},
    {"range", "RANGE",
     "only what lies at these addresses, in address order: START-END, START+SIZE or one address", 0},
    {"sort", "ORDER", "size, the default, or address", 0},
    {"top", "N", "show the first N rows at each level of the tree", 0},
    {"all", NULL, "show every row", 0},
    {0}};

static bool parse_range(struct arena *arena, const char *text, struct address_range *range)
{
    const size_t length = strcspn(text, "+-");
    uint64_t second = 1;
    if (!parse_size(arena_format(arena, "%.*s", (int)length, text), &range->start) ||
        (text[length] && !parse_size(text + length + 1, &second)))
        return false;
    range->size = text[length] == '-' ? second - smaller_of(second, range->start) : second;
    return range->size && range->size - 1 <= UINT64_MAX - range->start;
}

static bool read_order(struct invocation *invocation, struct filter *filter, unsigned *order)
{
    static const char *const words[ORDERS] = {"size", "address"};
    const char *range = option_text(invocation, "range");
    if (range && !parse_range(&invocation->arena, range, &filter->range))
        return error_set(
            &invocation->error,
            "--range: '%s' is not a range of addresses, such as 0x8000-0x9000, 0x8000+4K or 0x8010", range);
    *order = range ? ORDER_ADDRESS : ORDER_SIZE;
    return option_choice(invocation, "sort", words, ORDERS, order) &&
           (!range || *order == ORDER_ADDRESS ||
            error_set(&invocation->error, "--range lists in address order: leave out --sort size"));
}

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
    static const struct tree_limits few = {
        .outputs = 8, .owners = 4, .sections = 3, .part_owners = 0, .unloaded = 1};
    static const struct tree_limits many = {
        .outputs = 20, .owners = 20, .sections = 10, .part_owners = 10, .unloaded = 20};
    uint32_t top = 0;
    if (!option_row_limit(invocation, &top))
        return false;
    if (option_given(invocation, "top") || option_given(invocation, "all"))
        *limits = (struct tree_limits){top, top, top, top, top};
    else
        *limits = is_filtered ? many : few;
    return true;
}

static void show_addresses(struct invocation *invocation, const struct link *link,
                           const struct selection *selection, uint32_t limit)
{
    struct address_map map;
    address_map_make(&map, link, selection, option_given(invocation, "all"));
    struct sheet sheet = sheet_for(invocation, link, limit);
    describe_addresses(&sheet, &map);
    show_sheet(invocation, &sheet);
    address_map_free(&map);
}

static enum status run(struct invocation *invocation)
{
    struct filter filter = {0};
    struct tree_limits limits;
    unsigned order = ORDER_SIZE;
    if (!read_filter(invocation, &filter) || !read_order(invocation, &filter, &order) ||
        !read_limits(invocation, &filter, &limits))
        return STATUS_ERROR;
    const struct link *link =
        load_side(invocation, 0, invocation->format == FORMAT_JSON ? 0 : NEED_OUTPUT_SYMBOLS);
    if (!link)
        return STATUS_ERROR;
    if (order == ORDER_ADDRESS && !link->has_output)
        return command_error(invocation, "objects have no addresses: add the linked file");
    if (filter.range.size && link->output.kind == OUTPUT_RELOCATABLE)
        return command_error(invocation, "%s is relocatable, so it has no addresses: use --sort address",
                             link->output.path);
    struct selection selection;
    selection_make(&selection, link, &filter);
    if (invocation->format == FORMAT_JSON) {
        json_open_report(&invocation->json, link);
        json_map(&invocation->json, link, &selection);
        json_close_object(&invocation->json);
    } else if (order == ORDER_ADDRESS) {
        show_addresses(invocation, link, &selection,
                       option_given(invocation, "top") ? limits.owners : UINT32_MAX);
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
        "sections, largest first and loaded ones before the rest. In address order it lists what lies in "
        "each "
        "output section from start to end. Filters apply to JSON too; --sort and --top do not.",
    .example = "secmap map app build/*.o --section '.rodata*' --top 20\nsecmap map app --deps app.d --fate "
               "discarded\nsecmap map app --deps app.d --range 0x401000+4K",
    .options = options,
    .run = run};
