/* Lengauer and Tarjan's algorithm, with path compression. Inside it a node goes by its place in the order of
 * a depth-first search. */
#include "core/base/dominators.h"

#include <stdbool.h>
#include <string.h>

#include "core/base/memory.h"

/* The neighbours of node n are those from starts[n] up to starts[n + 1]. */
struct neighbours {
    uint32_t *starts, *nodes;
};

static struct neighbours neighbours_of(const edge_list *edges, uint32_t count, bool backward)
{
    const struct neighbours found = {memory_zeroed((size_t)count + 2, sizeof(uint32_t)),
                                     memory_zeroed(edges->count, sizeof(uint32_t))};
    vector_each (edge, edges)
        found.starts[(backward ? edge->to : edge->from) + 2]++;
    for (uint32_t node = 0; node < count; node++)
        found.starts[node + 2] += found.starts[node + 1];
    vector_each (edge, edges)
        found.nodes[found.starts[(backward ? edge->to : edge->from) + 1]++] =
            backward ? edge->from : edge->to;
    return found;
}

static uint32_t *no_rows(uint32_t count)
{
    return memset(memory_zeroed(count, sizeof(uint32_t)), 0xff, count * sizeof(uint32_t));
}

struct vertex {
    uint32_t parent;   /* in the search */
    uint32_t semi;     /* its semidominator */
    uint32_t ancestor; /* in the forest of those that are done; NO_ROW at a top */
    uint32_t best;     /* of those from here up to `ancestor`, the one with the least `semi` */
    uint32_t dominator;
    uint32_t first_waiting, next_waiting; /* the list of those whose semidominator it is */
};

struct search {
    row_list order;
    uint32_t *places; /* by node */
    struct vertex *vertices;
    row_list path;
};

static void enter(struct search *search, uint32_t node, uint32_t parent)
{
    const uint32_t place = search->places[node] = search->order.count;
    search->vertices[place] = (struct vertex){parent, place, NO_ROW, place, NO_ROW, NO_ROW, NO_ROW};
    vector_push(&search->order, node);
}

static void search_depth_first(struct search *search, const edge_list *edges, uint32_t count, uint32_t root)
{
    const struct neighbours targets = neighbours_of(edges, count, false);
    uint32_t *taken = memory_zeroed(count, sizeof *taken);
    enter(search, root, NO_ROW);
    for (uint32_t place = 0; place != NO_ROW;) {
        const uint32_t node = search->order.items[place];
        const uint32_t at = targets.starts[node] + taken[node]++;
        if (at >= targets.starts[node + 1]) {
            place = search->vertices[place].parent;
        } else if (search->places[targets.nodes[at]] == NO_ROW) {
            enter(search, targets.nodes[at], place);
            place = search->order.count - 1;
        }
    }
    free(taken);
    free(targets.starts);
    free(targets.nodes);
}

/* The one with the least semidominator on the way up the forest, short of the top. */
static uint32_t best_above(struct search *search, uint32_t place)
{
    struct vertex *all = search->vertices;
    for (uint32_t at = place; all[at].ancestor != NO_ROW && all[all[at].ancestor].ancestor != NO_ROW;
         at = all[at].ancestor)
        vector_push(&search->path, at);
    while (search->path.count) {
        struct vertex *vertex = &all[search->path.items[--search->path.count]];
        const struct vertex *above = &all[vertex->ancestor];
        if (all[above->best].semi < all[vertex->best].semi)
            vertex->best = above->best;
        vertex->ancestor = above->ancestor;
    }
    return all[place].best;
}

static void settle(struct search *search, const struct neighbours *sources, uint32_t place)
{
    struct vertex *all = search->vertices;
    struct vertex *vertex = &all[place];
    const uint32_t node = search->order.items[place];
    for (uint32_t at = sources->starts[node]; at < sources->starts[node + 1]; at++) {
        const uint32_t source = search->places[sources->nodes[at]];
        const uint32_t semi = source == NO_ROW ? NO_ROW : all[best_above(search, source)].semi;
        vertex->semi = semi < vertex->semi ? semi : vertex->semi;
    }
    vertex->next_waiting = all[vertex->semi].first_waiting;
    all[vertex->semi].first_waiting = place;
    vertex->ancestor = vertex->parent;
    for (uint32_t waiting = all[vertex->parent].first_waiting; waiting != NO_ROW;
         waiting = all[waiting].next_waiting) {
        const uint32_t best = best_above(search, waiting);
        all[waiting].dominator = all[best].semi < all[waiting].semi ? best : vertex->parent;
    }
    all[vertex->parent].first_waiting = NO_ROW;
}

struct dominators dominators_find(const edge_list *edges, uint32_t count, uint32_t root)
{
    struct search search = {.places = no_rows(count),
                            .vertices = memory_zeroed(count, sizeof(struct vertex))};
    search_depth_first(&search, edges, count, root);
    const struct neighbours sources = neighbours_of(edges, count, true);
    for (uint32_t place = search.order.count - 1; place; place--)
        settle(&search, &sources, place);
    uint32_t *nearest = no_rows(count);
    for (uint32_t place = 1; place < search.order.count; place++) {
        struct vertex *vertex = &search.vertices[place];
        if (vertex->dominator != vertex->semi)
            vertex->dominator = search.vertices[vertex->dominator].dominator;
        nearest[search.order.items[place]] = search.order.items[vertex->dominator];
    }
    free(sources.starts);
    free(sources.nodes);
    free(search.places);
    free(search.vertices);
    vector_free(&search.path);
    return (struct dominators){nearest, search.order};
}

void dominators_free(struct dominators *dominators)
{
    free(dominators->nearest);
    vector_free(&dominators->order);
}
