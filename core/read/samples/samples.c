#include "core/read/file_kind.h"
#include "core/read/samples/counter.h"

static bool is_perf_data(struct bytes head)
{
    return file_starts_with(head, "PERFILE2") || file_starts_with(head, "2ELIFREP");
}

bool samples_recognise(struct bytes head)
{
    return is_perf_data(head) || list_recognise(head);
}

bool samples_refuse_kind(const char *path, struct bytes head, struct error *error)
{
    static const struct {
        const char *magic, *kind, *before_path, *after_path;
    } kinds[] = {{"PERFFILE", "a perf.data from before 2012", "perf inject -i ", " -o new.data"},
                 {"gmon", "gprof's", "gprof -b -p PROGRAM ",
                  " | awk '$1 + 0 > 0 { print $NF, int($3 * 100 + 0.5) }' > samples.txt"},
                 {"# callgrind format", "Callgrind's", "callgrind_annotate --auto=no --threshold=100 ",
                  " | sed -nE 's/,//g; s/^ *([0-9]+) \\(.*%\\) +[^:]*:(.*) \\[.*/\\2 \\1/p' > samples.txt"},
                 {"\x1f\x8b", "compressed with gzip", "gzip -dc ", " > unpacked"},
                 {"\x28\xb5\x2f\xfd", "compressed with zstd", "zstd -dc ", " > unpacked"},
                 {"\xfd"
                  "7zXZ",
                  "compressed with xz", "xz -dc ", " > unpacked"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (file_starts_with(head, kinds[i].magic))
            return !error_set(error, "%s: this profile is %s; convert it: %s%s%s", path, kinds[i].kind,
                              kinds[i].before_path, path, kinds[i].after_path);
    return false;
}

bool samples_load(struct samples *samples, const struct sample_file *file, const struct link *link,
                  struct error *error)
{
    if (!link->has_output || link->output.kind == OUTPUT_RELOCATABLE)
        return error_set(error, "%s: samples are of a program or a shared library; give the linked file too",
                         file->path);
    struct counter counter = {0};
    counter_start(&counter, samples, file->path, link);
    const bool done = (is_perf_data(file->bytes) ? perf_read : list_read)(&counter, file, error);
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

uint64_t samples_unplaced(const struct samples *samples)
{
    const struct link *link = samples->link;
    uint64_t count = 0;
    vector_each (name, &samples->ambiguous)
        count += name->count;
    vector_each (name, &samples->unmatched)
        count +=
            link->output.has_symbol_table || (link->inputs.count && link->has_all_inputs) ? 0 : name->count;
    return count;
}

uint64_t samples_within(const struct samples *samples, uint32_t output, uint64_t offset, uint64_t size)
{
    const struct output_section *section = &samples->link->output_sections.items[output];
    const sample_list *list = section->flags & FLAG_CODE ? &samples->code : &samples->data;
    const uint64_t start = section->address + offset;
    uint64_t count = 0;
    for (uint32_t row = count_below(list->items, list->count, address, start);
         row < list->count && list->items[row].address - start < size; row++)
        count +=
            samples->holders.items[list->items[row].holder].output == output ? list->items[row].count : 0;
    return count;
}

uint32_t samples_holder_at(const struct samples *samples, uint64_t address)
{
    const uint32_t after = count_through(samples->holders.items, samples->holders.count, address, address);
    return after && address - samples->holders.items[after - 1].address <
                        samples->holders.items[after - 1].size
               ? after - 1
               : NO_ROW;
}
