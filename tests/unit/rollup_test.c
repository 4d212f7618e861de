/* The rollup, on a link that is written out row by row. */
#include "core/analyze/rollup/rollup.h"

#include "tests/unit/support.h"

/* .rodata has a.o's section, padding, and a pool of a string of a.o, one of both objects and a byte of fill.
 * .debug_info has b.o's section. Both are members of one archive. */
static struct link link_of(uint64_t debug_size)
{
    struct link link = {.has_output = true};
    vector_push(&link.inputs, (struct input){.file = "lib.a", .member = "a.o", .used = USAGE_USED});
    vector_push(&link.inputs, (struct input){.file = "lib.a", .member = "b.o", .used = USAGE_USED});
    for (uint32_t row = 0; row < 4; row++)
        vector_push(&link.sections,
                    (struct input_section){.input = row % 2, .fate = row < 2 ? FATE_PLACED : FATE_MERGED});
    vector_push(
        &link.output_sections,
        (struct output_section){.name = ".rodata", .size = 24, .flags = FLAG_LOADED, .span_count = 3});
    vector_push(
        &link.output_sections,
        (struct output_section){.name = ".debug_info", .size = debug_size, .first_span = 3, .span_count = 1});
    vector_push(&link.spans, (struct span){0, 10, 0, SPAN_INPUT});
    vector_push(&link.spans, (struct span){10, 6, NO_ROW, SPAN_PADDING});
    vector_push(&link.spans, (struct span){16, 8, 0, SPAN_MERGED});
    vector_push(&link.spans, (struct span){0, debug_size, 1, SPAN_INPUT});
    vector_push(&link.pools, (struct pool){.allocated = true, .piece_count = 2, .copy_count = 3});
    vector_push(&link.pieces, (struct piece){.size = 3, .times_stored = 1});
    vector_push(&link.pieces, (struct piece){.size = 4, .times_stored = 1});
    vector_push(&link.piece_copies, (struct piece_copy){0, 2});
    vector_push(&link.piece_copies, (struct piece_copy){1, 2});
    vector_push(&link.piece_copies, (struct piece_copy){1, 3});
    return link;
}

static const struct node *child_of_root(struct tree *tree, struct node_key key)
{
    const uint32_t row = tree_node(tree, ROOT_NODE, key);
    return &tree->nodes.items[row];
}

TEST(a_string_belongs_to_the_one_input_that_brings_it)
{
    struct link link = link_of(100);
    struct tree tree = {0};
    rollup(&(struct rollup){
        .tree = &tree, .link = &link, .by = DIMENSION_LIST(DIMENSION_OWNER), .measure = MEASURE_MEMORY});
    assert_int_equal(tree.nodes.items[ROOT_NODE].bytes, 24);
    assert_int_equal(child_of_root(&tree, (struct node_key){.kind = NODE_INPUT, .row = 0})->bytes, 10 + 3);
    assert_int_equal(child_of_root(&tree, (struct node_key){.kind = NODE_INPUT, .row = 1})->bytes, 0);
    assert_int_equal(child_of_root(&tree, (struct node_key){.kind = NODE_PART, .row = SPAN_MERGED})->bytes,
                     4 + 1);
    tree_free(&tree);
    link_free(&link);
}

static void assert_adds_up(const struct link *link, const enum dimension *by)
{
    struct tree tree = {0};
    rollup(&(struct rollup){.tree = &tree, .link = link, .by = by, .measure = MEASURE_OUTPUT});
    tree_sort(&tree);
    assert_int_equal(tree.nodes.items[ROOT_NODE].bytes, 124);
    assert_int_equal(node_loaded_bytes(&tree.nodes.items[ROOT_NODE]), 24);
    vector_each (node, &tree.nodes) {
        uint64_t sum = 0;
        for (uint32_t index = 0; index < node->child_count; index++)
            sum += tree_child(&tree, node, index)->bytes;
        assert_true(!node->child_count || sum == node->bytes);
    }
    tree_free(&tree);
}

TEST(any_two_dimensions_add_up_at_each_level)
{
    struct link link = link_of(100);
    for (enum dimension outer = DIMENSION_NONE + 1; outer < BY_REGION; outer++)
        for (enum dimension inner = DIMENSION_NONE + 1; inner < BY_REGION; inner++)
            assert_adds_up(&link, DIMENSION_LIST(outer, inner, DIMENSION_KIND));
    link_free(&link);
}

TEST(two_links_meet_in_nodes_of_one_name)
{
    struct link links[] = {link_of(100), link_of(130)};
    struct tree tree = {0};
    for (unsigned side = 0; side < 2; side++)
        rollup(&(struct rollup){.tree = &tree,
                                .link = &links[side],
                                .by = DIMENSION_LIST(DIMENSION_FILE),
                                .measure = MEASURE_OUTPUT,
                                .is_old = !side});
    const struct node *archive = child_of_root(&tree, (struct node_key){.kind = NODE_INPUT, .name = "lib.a"});
    assert_int_equal(archive->old_bytes, 113);
    assert_int_equal(archive->bytes, 143);
    tree_free(&tree);
    link_free(&links[0]);
    link_free(&links[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_string_belongs_to_the_one_input_that_brings_it),
        cmocka_unit_test(any_two_dimensions_add_up_at_each_level),
        cmocka_unit_test(two_links_meet_in_nodes_of_one_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
