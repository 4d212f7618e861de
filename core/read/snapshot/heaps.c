#include "core/read/snapshot/heaps.h"

#include "core/base/memory.h"
#include "core/base/search.h"

enum {
    LONGEST_STEM = sizeof ".rela.data.rel.ro.local.unlikely."
};

static const struct heap_entry *section_around(const struct heap *heap, struct bytes bytes)
{
    const uint32_t before =
        count_through(heap->sections.items, heap->sections.count, key, (uintptr_t)bytes.data);
    const struct heap_entry *section =
        before ? &heap->entries.items[heap->sections.items[before - 1].row] : NULL;
    return section && range_fits((uintptr_t)bytes.data - (uintptr_t)section->bytes.data, bytes.size,
                                 section->bytes.size)
               ? section
               : NULL;
}

static uint32_t add_entry(struct heap *heap, struct bytes bytes)
{
    vector_push(&heap->entries, (struct heap_entry){.bytes = bytes, .host = NO_ROW});
    return heap->entries.count - 1;
}

void heap_add_sections(struct heap *heap, const struct link *link)
{
    vector_each (section, &link->output_sections)
        if (section->data && section->size)
            vector_push(&heap->sections,
                        (struct keyed_row){(uintptr_t)section->data, add_entry(heap, output_bytes(section))});
    sort_keyed_rows(heap->sections.items, heap->sections.count);
}

void heap_add(struct heap *heap, struct bytes bytes)
{
    heap->referred_bytes += bytes.size;
    if (!bytes.size || section_around(heap, bytes))
        return;
    uint32_t *row = text_table_slot(&heap->rows, 0, bytes.data, (size_t)bytes.size);
    if (*row == NO_ROW)
        *row = add_entry(heap, bytes);
}

void heap_share_tails(struct heap *heap)
{
    for (uint32_t row = 0; row < heap->entries.count; row++) {
        const struct bytes name = heap->entries.items[row].bytes;
        for (uint32_t at = 1; name.data[0] == '.' && at < LONGEST_STEM && at < name.size; at++) {
            if (name.data[at] != '.' && (at == 1 || name.data[at - 1] != '.'))
                continue;
            const uint32_t tail = text_table_find(&heap->rows, 0, name.data + at, (size_t)name.size - at);
            if (tail != NO_ROW && heap->entries.items[tail].host == NO_ROW)
                heap->entries.items[tail].host = row;
        }
    }
}

static struct heap_entry *outermost(const struct heap *heap, struct heap_entry *entry)
{
    while (entry->host != NO_ROW)
        entry = &heap->entries.items[entry->host];
    return entry;
}

void heap_finish(struct heap *heap)
{
    vector_each (entry, &heap->entries) {
        entry->offset = heap->size;
        heap->size += entry->host == NO_ROW ? entry->bytes.size : 0;
    }
    heap->data = memory_resize(NULL, (size_t)heap->size, 1);
    vector_each (entry, &heap->entries) {
        const struct heap_entry *host = outermost(heap, entry);
        if (host == entry)
            memcpy(heap->data + entry->offset, entry->bytes.data, (size_t)entry->bytes.size);
        else
            entry->offset = host->offset + host->bytes.size - entry->bytes.size;
    }
}

uint64_t heap_offset(const struct heap *heap, struct bytes bytes)
{
    if (!bytes.size)
        return 0;
    const struct heap_entry *section = section_around(heap, bytes);
    if (section)
        return section->offset + (uint64_t)(bytes.data - section->bytes.data);
    return heap->entries.items[text_table_find(&heap->rows, 0, bytes.data, (size_t)bytes.size)].offset;
}

void heap_free(struct heap *heap)
{
    text_table_free(&heap->rows);
    vector_free(&heap->entries);
    vector_free(&heap->sections);
    free(heap->data);
}
