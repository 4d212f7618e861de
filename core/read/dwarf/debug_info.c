#include "core/read/dwarf/debug_info.h"

#include <inttypes.h>

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/model/origin.h"
#include "core/read/dwarf/paths.h"
#include "core/read/dwarf/unit.h"

/* What some units have given, in their order. */
struct harvest {
    struct unit_result sum; /* with the first flaw, which names its file */
    uint32_t units, flawed_units;
    bool has_unread_file; /* whose units could not be counted */
    struct arena arena;
};

static void add_result(struct unit_result *sum, struct unit_result *result)
{
    vector_each (run, &result->runs)
        vector_push(&sum->runs, *run);
    vector_free(&result->runs);
    sum->flaw = sum->flaw ? sum->flaw : result->flaw;
    if (result->file && !sum->has_main && (result->has_main || !sum->file)) {
        sum->directory = result->directory;
        sum->file = result->file;
        sum->has_main = result->has_main;
    }
}

struct module_tasks {
    VECTOR(struct unit_header) headers;
    struct unit_result *results;
    struct unit_reader *readers; /* by worker */
};

/* False if a length is damaged, so that the units after it cannot be found. */
static bool find_units(struct module_tasks *tasks, const struct debug_sections *sections)
{
    struct handle handle = handle_open(sections);
    const uint64_t size = sections->of[DEBUG_INFO].size;
    struct unit_header header = {0};
    Dwarf_Off next = 0;
    size_t header_size = 0;
    while (dwarf_next_unit(handle.dwarf, header.offset, &next, &header_size, NULL, NULL, &header.address_size,
                           NULL, NULL, NULL) == 0 &&
           next > header.offset && next <= size) {
        header.first_entry = header.offset + header_size;
        vector_push(&tasks->headers, header);
        header.offset = next;
    }
    handle_close(&handle);
    return is_all_zero(sections->of[DEBUG_INFO].data + header.offset, size - header.offset);
}

static void read_one_unit(void *context, uint32_t index, unsigned worker)
{
    const struct module_tasks *tasks = context;
    tasks->results[index] = unit_read(&tasks->readers[worker], tasks->headers.items[index]);
}

static void gather_results(struct harvest *harvest, const struct module_tasks *tasks, bool is_in_time)
{
    for (struct unit_result *result = tasks->results; result < tasks->results + tasks->headers.count;
         result++) {
        /* Which units had been read when the time was up depends on the threads. */
        if (!is_in_time) {
            vector_free(&result->runs);
            *result =
                (struct unit_result){.flaw = "its lists of ranges are damaged; build or copy the file again"};
        }
        harvest->flawed_units += result->flaw != NULL;
        add_result(&harvest->sum, result);
    }
    harvest->units = tasks->headers.count;
}

static void read_module(struct harvest *harvest, const struct module *module,
                        const struct debug_addresses *addresses, unsigned jobs)
{
    const struct bytes *of = module->sections.of;
    struct module_tasks tasks = {.readers = memory_zeroed(jobs, sizeof *tasks.readers)};
    const bool is_whole = find_units(&tasks, &module->sections);
    /* A range takes several bytes, in its list or for its address, and is read at most three times. */
    atomic_llong ranges_left = (long long)(of[DEBUG_INFO].size + of[DEBUG_RANGES].size +
                                           of[DEBUG_RNGLISTS].size + of[DEBUG_ADDR].size);
    tasks.results = memory_zeroed(tasks.headers.count, sizeof *tasks.results);
    for (unsigned worker = 0; worker < jobs; worker++)
        tasks.readers[worker] =
            (struct unit_reader){.module = module, .addresses = addresses, .ranges_left = &ranges_left};
    parallel_for(jobs, tasks.headers.count, read_one_unit, &tasks);
    gather_results(harvest, &tasks, ranges_left >= 0);
    if (!is_whole) {
        harvest->has_unread_file = true;
        harvest->sum.flaw = "the length of a unit in .debug_info is damaged; build or copy the file again";
    }
    for (unsigned worker = 0; worker < jobs; worker++) {
        unit_reader_close(&tasks.readers[worker]);
        arena_adopt(&harvest->arena, &tasks.readers[worker].arena);
    }
    vector_free(&tasks.headers);
    free(tasks.results);
    free(tasks.readers);
}

/* Of the output or, if `input` is not null, of that. Only the first changes the link. */
static void read_file(struct harvest *harvest, struct link *link, const struct input *input, unsigned jobs)
{
    struct module module = {0};
    struct error error;
    if (!(input ? module_open_input(&module, input, &error)
                : module_open_output(&module, link, jobs, &error))) {
        harvest->sum.flaw = arena_copy_string(&harvest->arena, error.message);
        harvest->has_unread_file = true;
    } else if (module.sections.of[DEBUG_INFO].size) {
        struct debug_addresses addresses;
        debug_addresses_build(&addresses, link, input, &module.sections);
        read_module(harvest, &module, &addresses, jobs);
        debug_addresses_free(&addresses);
        if (harvest->sum.flaw)
            harvest->sum.flaw =
                arena_format(&harvest->arena, "%s: %s",
                             input ? input_label(&harvest->arena, input) : module.path, harvest->sum.flaw);
    }
    module_close(&module);
}

struct input_tasks {
    struct link *link;
    struct harvest *harvests; /* by input */
};

static void read_one_input(void *context, uint32_t row, unsigned worker)
{
    (void)worker;
    const struct input_tasks *tasks = context;
    const struct input *input = &tasks->link->inputs.items[row];
    if (input->kind == INPUT_OBJECT && input->bytes.data)
        read_file(&tasks->harvests[row], tasks->link, input, 1);
}

static void read_inputs(struct harvest *all, struct link *link, unsigned jobs)
{
    struct input_tasks tasks = {link, memory_zeroed(link->inputs.count, sizeof *tasks.harvests)};
    parallel_for(jobs, link->inputs.count, read_one_input, &tasks);
    for (struct harvest *one = tasks.harvests; one < tasks.harvests + link->inputs.count; one++) {
        add_result(&all->sum, &one->sum);
        all->units += one->units;
        all->flawed_units += one->flawed_units;
        all->has_unread_file |= one->has_unread_file;
        arena_adopt(&all->arena, &one->arena);
    }
    free(tasks.harvests);
}

/* Equal paths get one name, so that those can be compared by address. */
struct namer {
    struct link *link;
    struct text_table rows;
    text_list names;
};

static const char *name_of(struct namer *namer, const char *path)
{
    const uint32_t row =
        slot_keep_first(text_table_slot(&namer->rows, 0, path, strlen(path)), namer->names.count);
    if (row == namer->names.count)
        vector_push(&namer->names, source_name(&namer->link->arena, namer->link->source_root, path));
    return namer->names.items[row];
}

/* NO_ROW unless the run can have come from just one input. */
static uint32_t owner_of(const struct link *link, const struct source_run *run)
{
    if (!link->has_output)
        return link->sections.items[run->section].input;
    const struct span *span = link_span_at(link, &link->output_sections.items[run->section], run->offset);
    if (!span || span->kind != SPAN_INPUT || link->sections.items[span->row].group != NO_ROW)
        return NO_ROW;
    return section_owner_at(link, span->row, run->offset - link->sections.items[span->row].offset);
}

/* What ld -r made has a symbol for each of its files. */
static bool has_one_source(const struct link *link, const struct input *input)
{
    uint32_t count = 0;
    each_symbol_of (row, input)
        count += link->symbols.items[row].type == SYMBOL_FILE;
    return count <= 1;
}

static void name_units(struct namer *namer, const stated_runs *runs)
{
    struct link *link = namer->link;
    vector_each (stated, runs) {
        const uint32_t owner = stated->unit && link->inputs.count ? owner_of(link, &stated->run) : NO_ROW;
        struct input *input = owner == NO_ROW ? NULL : &link->inputs.items[owner];
        if (input && !input->unit && input->source && !input->made_by_lto &&
            text_equals(path_base_name(input->source), path_base_name(stated->unit)))
            input->unit = name_of(namer, stated->unit);
    }
    vector_each (input, &link->inputs)
        if (input->unit && !has_one_source(link, input))
            input->unit = NULL;
}

static const char *describe_flaw(struct arena *arena, const struct harvest *harvest)
{
    if (harvest->has_unread_file)
        return arena_format(arena, "%s (so sources are not all known)", harvest->sum.flaw);
    return arena_format(arena,
                        "%s (the sources of %" PRIu32 " of %" PRIu32 " compilation units are not known)",
                        harvest->sum.flaw, harvest->flawed_units, harvest->units);
}

void debug_info_read(struct link *link, unsigned jobs)
{
    struct harvest harvest = {0};
    if (!link->has_output)
        read_inputs(&harvest, link, jobs);
    else if (link->output.data)
        read_file(&harvest, link, NULL, jobs);
    stated_runs *runs = &harvest.sum.runs;
    runs_settle(runs);
    if (harvest.sum.file)
        link->source_root = source_root(&link->arena, harvest.sum.directory, harvest.sum.file);
    if (harvest.sum.flaw)
        link->source_flaw = describe_flaw(&link->arena, &harvest);
    struct namer namer = {.link = link};
    name_units(&namer, runs);
    vector_reserve(&link->source_runs, runs->count);
    vector_each (stated, runs) {
        stated->run.file = name_of(&namer, stated->run.file);
        vector_push(&link->source_runs, stated->run);
    }
    text_table_free(&namer.rows);
    vector_free(&namer.names);
    vector_free(runs);
    arena_free(&harvest.arena);
}
