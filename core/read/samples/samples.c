#include "core/read/samples/counter.h"

bool samples_recognise(struct bytes head)
{
    return list_recognise(head);
}

bool samples_load(struct samples *samples, const struct sample_file *file, const struct link *link,
                  struct error *error)
{
    if (!link->has_output || link->output.kind == OUTPUT_RELOCATABLE)
        return error_set(error, "%s: samples are of a program or a shared library; give the linked file too",
                         file->path);
    struct counter counter = {0};
    counter_start(&counter, samples, file->path, link);
    const bool done = list_read(&counter, file, error);
    counter_finish(&counter);
    return done;
}

void samples_carry_over(struct samples *samples, const struct samples *from, const struct link *link)
{
    struct counter counter = {0};
    named_count_list names = {0};
    counter_start(&counter, samples, from->path, link);
    samples->recorded = from->recorded;
    samples->elsewhere = from->elsewhere;
    vector_each (holder, &from->holders)
        if (holder->name)
            vector_push(&names, (struct named_count){holder->name, holder->count});
    vector_each (name, &from->unmatched)
        vector_push(&names, *name);
    vector_each (name, &from->ambiguous)
        vector_push(&names, *name);
    count_names(&counter, &names);
    counter_finish(&counter);
    vector_free(&names);
}

void samples_free(struct samples *samples)
{
    vector_free(&samples->code);
    vector_free(&samples->data);
    vector_free(&samples->holders);
    vector_free(&samples->calls);
    vector_free(&samples->events);
    vector_free(&samples->unmatched);
    vector_free(&samples->ambiguous);
    vector_free(&samples->candidates);
    vector_free(&samples->warnings);
    arena_free(&samples->arena);
    *samples = (struct samples){0};
}

uint32_t samples_holder_at(const struct samples *samples, uint64_t address)
{
    const uint32_t after = count_through(samples->holders.items, samples->holders.count, address, address);
    return after && address - samples->holders.items[after - 1].address <
                        samples->holders.items[after - 1].size
               ? after - 1
               : NO_ROW;
}
