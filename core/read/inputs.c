#include "core/read/inputs.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/read/limits.h"
#include "core/read/lto.h"

enum {
    PERCENT_MEASURING = 2,
    PERCENT_READING = 10,
    PERCENT_DONE = 30,
    BATCH_BYTES_PER_JOB = 32 << 20 /* between reports of progress */
};

struct worker {
    struct arena arena;
    struct error attempt, first_error;
    uint32_t first_failure;
};

struct pass {
    struct sources *sources;
    struct worker *workers;
    bool (*step)(struct sources *sources, struct source *source, struct worker *worker);
    uint32_t batch_start;
};

static bool measure_step(struct sources *sources, struct source *source, struct worker *worker)
{
    return format_of_link(sources->link)->measure_object(&source->input, source->bytes, &worker->attempt);
}

static bool read_step(struct sources *sources, struct source *source, struct worker *worker)
{
    return format_of_link(sources->link)
        ->read_object(sources->link, source->row, source->bytes, &worker->arena, &worker->attempt);
}

static void run_step(void *context, uint32_t index, unsigned worker_number)
{
    const struct pass *pass = context;
    struct worker *worker = &pass->workers[worker_number];
    index += pass->batch_start;
    struct source *source = &pass->sources->objects.items[index];
    if (source->left_out || source->input.kind != INPUT_OBJECT || pass->step(pass->sources, source, worker))
        return;
    if (index < worker->first_failure) {
        worker->first_failure = index;
        worker->first_error = worker->attempt;
    }
}

/* Reports the first failure in the order of the inputs, whichever thread met it. */
static bool batch_succeeded(const struct pass *pass)
{
    const struct worker *first = pass->workers;
    for (unsigned i = 1; i < pass->sources->request->jobs; i++)
        if (pass->workers[i].first_failure < first->first_failure)
            first = &pass->workers[i];
    if (first->first_failure != NO_ROW)
        *pass->sources->error = first->first_error;
    return first->first_failure == NO_ROW;
}

static bool run_pass(struct pass pass, unsigned from_percent, unsigned to_percent)
{
    const struct sources *sources = pass.sources;
    const struct link_request *request = sources->request;
    const uint32_t count = sources->objects.count;
    const uint64_t batch_bytes =
        request->progress ? (uint64_t)BATCH_BYTES_PER_JOB * request->jobs : UINT64_MAX;
    for (uint32_t end = 0; end < count; pass.batch_start = end) {
        const unsigned percent =
            from_percent + (unsigned)((uint64_t)(to_percent - from_percent) * end / count);
        if (!request_goes_on(request, "reading inputs", percent, sources->error))
            return false;
        for (uint64_t bytes = 0; end < count && bytes < batch_bytes; end++)
            bytes += sources->objects.items[end].bytes.size;
        parallel_for(request->jobs, end - pass.batch_start, run_step, &pass);
        if (!batch_succeeded(&pass))
            return false;
    }
    return true;
}

static bool suits_output(const struct link *link, const struct input *input)
{
    const struct output *output = &link->output;
    /* SPARC links objects of its older machine into outputs of the newer. */
    const bool same_machine = input->machine == output->machine ||
                              (input->machine == MACHINE_SPARC && output->machine == MACHINE_SPARC32PLUS);
    return !link->has_output || input->kind == INPUT_BITCODE || input->kind == INPUT_MISSING ||
           (same_machine && input->is_64 == output->is_64 && input->big_endian == output->big_endian);
}

static bool refuse_machine(const struct sources *sources, const struct input *input)
{
    const struct output *output = &sources->link->output;
    return error_set(sources->error,
                     "%s: is for another machine (machine %u, %d-bit) than %s (%u, %d-bit), so it was not "
                     "part of this link; leave it out",
                     input->file, input->machine, input->is_64 ? 64 : 32, output->path, output->machine,
                     output->is_64 ? 64 : 32);
}

static bool assign_rows(struct sources *sources)
{
    lto_sort_inputs(sources);
    struct link *link = sources->link;
    uint64_t sections = 0;
    uint64_t symbols = 0;
    vector_each (source, &sources->objects) {
        struct input *input = &source->input;
        if (!source->left_out && !suits_output(link, input)) {
            if (!input->optional)
                return refuse_machine(sources, input);
            source->left_out = true;
        }
        if (source->left_out)
            continue;
        input->first_section = (uint32_t)sections;
        input->first_symbol = (uint32_t)symbols;
        sections += input->section_count;
        symbols += input->symbol_count;
        if (sections > MAX_LINK_SECTIONS || symbols > MAX_LINK_SYMBOLS)
            return error_set(sources->error, "%s: the inputs pass the limit of %d sections or %d symbols",
                             input->file, MAX_LINK_SECTIONS, MAX_LINK_SYMBOLS);
        if (source->bytes.data) {
            const struct known_file *file = &sources->files.items[source->file];
            input->bytes = source->bytes;
            input->rank = file->rank;
            input->disk_key = hash_combine(file->identity, (uint64_t)(source->bytes.data - file->bytes.data));
        }
        source->row = link->inputs.count;
        vector_push(&link->inputs, *input);
    }
    vector_reserve(&link->sections, sections);
    vector_reserve(&link->symbols, symbols);
    link->sections.count = (uint32_t)sections;
    link->symbols.count = (uint32_t)symbols;
    return true;
}

static void clear_missing_sections(struct link *link)
{
    struct input_section blank = section_blank();
    for (blank.input = 0; blank.input < link->inputs.count; blank.input++) {
        const struct input *input = &link->inputs.items[blank.input];
        for (uint32_t i = 0; input->kind == INPUT_MISSING && i < input->section_count; i++)
            link->sections.items[input->first_section + i] = blank;
    }
}

static bool is_object(const struct source *source)
{
    return !source->left_out && source->input.kind == INPUT_OBJECT;
}

static bool was_only_found(const struct sources *sources, const struct source *source)
{
    return sources->files.items[source->file].origin == ORIGIN_DIRECTORY;
}

/* The output decides, or else the first object that was named. A build for another system also leaves
 * objects for its own tools, so those of another format below a directory are passed over. */
static bool settle_format(struct sources *sources)
{
    struct link *link = sources->link;
    const struct source *first = NULL;
    vector_each (source, &sources->objects)
        if (is_object(source) && (!first || was_only_found(sources, first) > was_only_found(sources, source)))
            first = source;
    if (!first)
        return true;
    if (!sources->output)
        link->format = format_of_file(first->bytes)->id;
    const struct source *stranger = NULL;
    bool has_own = false;
    vector_each (source, &sources->objects) {
        if (!is_object(source))
            continue;
        source->left_out = format_of_file(source->bytes) != format_of_link(link);
        has_own |= !source->left_out;
        if (source->left_out &&
            (!stranger || was_only_found(sources, stranger) > was_only_found(sources, source)))
            stranger = source;
    }
    const bool has_guide = sources->output || !was_only_found(sources, first);
    return !stranger || (has_own && has_guide && was_only_found(sources, stranger)) ||
           sources_refuse_format(sources, input_label(&sources->scratch, &stranger->input), stranger->bytes,
                                 sources->output ? link->output.path : first->input.file,
                                 format_of_link(link));
}

bool inputs_read(struct sources *sources)
{
    if (!sources->objects.count)
        return true;
    if (!settle_format(sources))
        return false;
    const unsigned jobs = sources->request->jobs;
    struct worker *workers = memory_zeroed(jobs, sizeof *workers);
    for (unsigned i = 0; i < jobs; i++)
        workers[i].first_failure = NO_ROW;
    const bool done =
        run_pass((struct pass){sources, workers, measure_step, 0}, PERCENT_MEASURING, PERCENT_READING) &&
        assign_rows(sources) &&
        run_pass((struct pass){sources, workers, read_step, 0}, PERCENT_READING, PERCENT_DONE);
    for (unsigned i = 0; i < jobs; i++)
        arena_adopt(&sources->link->arena, &workers[i].arena);
    free(workers);
    if (done)
        clear_missing_sections(sources->link);
    return done;
}
