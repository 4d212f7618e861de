#include "core/analyze/summary.h"

#include "core/analyze/strings/pieces.h"
#include "core/analyze/tree.h"
#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/base/text.h"

/* Sums bytes by name. */
struct ranking {
    ranked_list *list;
    struct text_table rows;
};

static void ranking_add(struct ranking *ranking, const char *name, uint64_t bytes)
{
    if (!bytes)
        return;
    uint32_t *row = text_table_slot(&ranking->rows, 0, name, strlen(name));
    if (*row == NO_ROW) {
        *row = ranking->list->count;
        vector_push(ranking->list, (struct ranked){name, 0});
    }
    ranking->list->items[*row].bytes += bytes;
}

static int compare_ranked(const void *first, const void *second)
{
    const struct ranked *a = first;
    const struct ranked *b = second;
    return a->bytes != b->bytes ? compare_numbers(b->bytes, a->bytes) : strcmp(a->name, b->name);
}

static void ranking_finish(struct ranking *ranking)
{
    vector_sort(ranking->list, compare_ranked);
    if (ranking->list->count > SUMMARY_RANKS)
        ranking->list->count = SUMMARY_RANKS;
    text_table_free(&ranking->rows);
}

static void count_inputs(struct summary *summary, const struct link *link)
{
    const char *last_archive = NULL;
    vector_each (input, &link->inputs) {
        const bool is_used = input->used != USAGE_UNUSED;
        if (!input->member) {
            summary->objects += is_used;
            summary->unused_objects += !is_used;
            continue;
        }
        summary->members++;
        summary->used_members += input->used == USAGE_USED;
        summary->archives += !last_archive || !text_equals(last_archive, input->file);
        last_archive = input->file;
    }
    vector_each (section, &link->sections) {
        if (section_is_listed(link, section) && !section_is_trivial(section)) {
            summary->sections++;
            summary->fates[section->fate]++;
        }
    }
}

static void count_size(struct summary *summary, struct ranking *ranking, const char *name, uint64_t flags,
                       uint64_t size)
{
    *(flags & FLAG_LOADED ? &summary->loaded_bytes : &summary->unloaded_bytes) += size;
    if (flags & FLAG_LOADED)
        ranking_add(ranking, name, size);
}

static void rank_sections(struct summary *summary, const struct link *link)
{
    struct ranking ranking = {.list = &summary->largest_sections};
    vector_each (section, &link->output_sections) {
        count_size(summary, &ranking, section->name, section->flags, section->size);
        for (unsigned kind = 0; kind < SPAN_KINDS; kind++)
            summary->bytes[kind] += section->bytes[kind];
    }
    for (uint32_t row = 0; !link->has_output && row < link->sections.count; row++) {
        const struct input_section *section = &link->sections.items[row];
        if (section_is_listed(link, section) && section->fate != FATE_DISCARDED)
            count_size(summary, &ranking, section_group_name(&summary->arena, section), section->flags,
                       section->size);
    }
    ranking_finish(&ranking);
}

static uint64_t loaded_bytes_of(const struct link *link, const struct input *input)
{
    uint64_t bytes = 0;
    for (uint32_t row = input->first_section; row < input->first_section + input->section_count; row++) {
        const struct input_section *section = &link->sections.items[row];
        const bool counts = link->has_output ? section->fate == FATE_PLACED : section->fate != FATE_DISCARDED;
        if (counts && section->flags & FLAG_LOADED)
            bytes += section_output_size(section);
    }
    return bytes;
}

void summary_make(struct summary *summary, const struct link *link)
{
    *summary = (struct summary){.pools = pools_total(link, NULL)};
    count_inputs(summary, link);
    for (unsigned domain = 0; domain < DOMAINS; domain++)
        summary->layouts[domain] = layout_find(link, domain);
    rank_sections(summary, link);

    uint64_t *own_pieces = memory_zeroed(link->inputs.count, sizeof *own_pieces);
    for (uint32_t row = 0; link->has_output && row < link->pools.count; row++)
        if (link->pools.items[row].allocated)
            pool_charge_sole_owners(link, row, own_pieces);
    struct ranking owners = {.list = &summary->largest_owners};
    vector_each (input, &link->inputs)
        ranking_add(&owners, input->file,
                    loaded_bytes_of(link, input) + own_pieces[input - link->inputs.items]);
    ranking_finish(&owners);
    free(own_pieces);
}

void summary_free(struct summary *summary)
{
    vector_free(&summary->largest_sections);
    vector_free(&summary->largest_owners);
    arena_free(&summary->arena);
}
