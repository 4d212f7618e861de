/* A build ID cannot show that a record is of a program: many have none, and some have a fixed one. So all
 * that is loaded must be the same, and whatever else the file still has must be in the record. */
#include "core/read/record.h"
#include "core/model/linkers.h"

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/read/file.h"
#include "core/read/format.h"
#include "core/read/snapshot/snapshot.h"

struct search {
    struct link *link;
    const struct link_request *request;
    const char *path;
    struct bytes bytes;
    uint64_t file_digest, program_digest; /* each 0 until there is a record to hold it against */
    struct link holder;                   /* of the program's bytes, and of paths */
};

void record_complete(struct link *link, const text_list *command)
{
    vector_each (word, command)
        vector_push(&link->command, *word);
    link->saved.program_digest =
        format_of_link(link)->program_digest((struct bytes){link->output.data, link->output.file_size});
}

struct mark {
    struct bytes snapshot;
    uint64_t file_size, file_digest, program_digest; /* zeros unless it is a record */
};

/* `holder` keeps the file mapped. The error is set only for a snapshot that cannot be read. */
static struct mark read_mark(struct link *holder, const char *path, struct error *error)
{
    struct mark mark = {0};
    struct link row = {0};
    struct error ignored;
    if (file_load(holder, path, &mark.snapshot, &ignored) && file_kind_of(mark.snapshot) == FILE_SNAPSHOT &&
        snapshot_peek(&row, path, mark.snapshot, error))
        mark = (struct mark){mark.snapshot, row.output.file_size, row.saved.files_digest,
                             row.saved.program_digest};
    link_free(&row);
    return mark;
}

bool file_is_record(const char *path)
{
    struct link holder = {0};
    struct error ignored;
    const bool is_record = read_mark(&holder, path, &ignored).program_digest;
    link_free(&holder);
    return is_record;
}

/* A size that was taken from the next symbol grows when that is stripped. */
static uint64_t symbol_key(const struct link *link, const struct symbol *symbol)
{
    return hash_combine(hash_combine(hash_string(symbol->name) + symbol->binding, symbol->value),
                        format_traits_of(link)->symbols_lack_sizes ? 0 : symbol->size);
}

/* A renamed function or new debug info changes no loaded byte. */
static bool knows_the_rest(const struct link *record, const struct link *program)
{
    struct number_table known = {0};
    vector_each (symbol, &record->output_symbols)
        *number_table_slot(&known, symbol_key(record, symbol)) = 0;
    vector_each (section, &record->output_sections)
        *number_table_slot(&known, hash_string(section->name) + output_section_digest(section)) = 0;
    bool knows = true;
    vector_each (symbol, &program->output_symbols)
        knows &= !symbol_is_named(symbol) || !symbol->size || symbol->exported ||
                 number_table_find(&known, symbol_key(program, symbol)) != NO_ROW;
    vector_each (section, &program->output_sections)
        knows &=
            !text_starts_with(section->name, ".debug_") ||
            number_table_find(&known, hash_string(section->name) + output_section_digest(section)) != NO_ROW;
    number_table_free(&known);
    return knows;
}

static bool is_stripped_copy(const struct search *search)
{
    /* For the pools, it unpacks compressed sections. */
    const struct link_request request = {.needs = NEED_OUTPUT_SYMBOLS | NEED_OUTPUT_POOLS, .jobs = 1};
    const struct format *format = format_of_file(search->bytes);
    struct link program = {.format = format->id};
    void *file = NULL;
    struct error ignored;
    const bool is_copy =
        format->open_output(&file, &program, search->bytes, search->path, &ignored) &&
        (!program.output.has_symbol_table || format->read_output(file, &program, &request, NULL)) &&
        knows_the_rest(search->link, &program);
    format->close_output(file);
    link_free(&program);
    return is_copy;
}

static bool is_very_file(struct search *search, const struct mark *mark)
{
    if (mark->file_size == search->bytes.size && !search->file_digest)
        search->file_digest = hash_bytes(search->bytes.data, (size_t)search->bytes.size);
    return mark->file_size == search->bytes.size && mark->file_digest == search->file_digest;
}

static bool loads_alike(struct search *search, const struct mark *mark)
{
    if (!search->program_digest)
        search->program_digest = format_of_file(search->bytes)->program_digest(search->bytes);
    return mark->program_digest == search->program_digest;
}

enum likeness record_likeness(const char *record, const char *path)
{
    struct search search = {0};
    struct error ignored;
    enum likeness likeness = LIKENESS_NO_PROGRAM;
    if (file_load(&search.holder, path, &search.bytes, &ignored)) {
        const struct mark mark = read_mark(&search.holder, record, &ignored);
        if (file_kind_of(search.bytes) == FILE_LINKED)
            likeness = loads_alike(&search, &mark) ? LIKENESS_LOADS_ALIKE : LIKENESS_OTHER_PROGRAM;
        else if (mark.program_digest && is_very_file(&search, &mark))
            likeness = LIKENESS_LOADS_ALIKE;
    }
    link_free(&search.holder);
    return likeness;
}

static bool use_record(struct search *search, const char *path, struct mark mark, struct error *error)
{
    struct link *link = search->link;
    error_set(error, "%s: is stale: %s has changed since it was recorded; link again under 'secmap record'",
              path, search->path);
    const bool is_exact = is_very_file(search, &mark);
    if (!is_exact && !loads_alike(search, &mark))
        return false;
    struct link_request request = *search->request;
    request.needs |= is_exact ? 0 : NEED_SYMBOLS;
    if (!snapshot_read(link, path, mark.snapshot, &request, error) || !link->has_output ||
        !(is_exact || is_stripped_copy(search))) {
        link_free(link);
        return false;
    }
    link->output.path = arena_copy_string(&link->arena, search->path);
    if (!is_exact)
        link_warn(link, "%s: was stripped or edited since its link; what is not loaded is shown as %s has it",
                  search->path, path);
    return true;
}

/* Sets the error if the file is a record, or may be one, and cannot be used. */
static bool try_record(struct search *search, const char *path, struct error *error)
{
    struct link holder = {0};
    const struct mark mark = read_mark(&holder, path, error);
    const bool is_used = mark.program_digest && use_record(search, path, mark, error);
    link_free(&holder);
    return is_used;
}

/* `folder` is empty, or ends with a slash. */
static bool try_folder(struct search *search, const char *folder)
{
    const text_list paths = files_ending_in(&search->holder.arena, folder, RECORD_ENDING);
    struct error ignored;
    vector_each (path, &paths)
        if (try_record(search, *path, &ignored))
            return true;
    return false;
}

/* A copy may have another name. cargo links in deps/, and copies the program to the folder above. */
static bool try_neighbours(struct search *search)
{
    struct arena *arena = &search->holder.arena;
    const char *pending = search->request->pending_records;
    char *target = realpath(search->path, NULL);
    const char *folder = path_beside(arena, search->path, "");
    const char *real_folder = target ? path_beside(arena, target, "") : folder;
    free(target);
    return try_folder(search, folder) || try_folder(search, arena_format(arena, "%sdeps/", folder)) ||
           (!file_is_same(path_beside(arena, folder, "."), real_folder) && try_folder(search, real_folder)) ||
           (pending && try_folder(search, arena_format(arena, "%s/", pending)));
}

static bool find_record(struct search *search)
{
    const char *own = arena_format(&search->holder.arena, "%s" RECORD_ENDING, search->path);
    struct error flaw = {0};
    if (try_record(search, own, &flaw) || try_neighbours(search))
        return true;
    if (flaw.message[0])
        link_warn(search->link, "%s (the record is set aside)", flaw.message);
    return false;
}

bool record_read(struct link *link, const struct link_request *request)
{
    if (request->file_count + !!request->linked != 1 || request->map || request->deps || request->debug_file)
        return false;
    struct search search = {
        .link = link, .request = request, .path = request->linked ? request->linked : request->files[0]};
    struct error ignored;
    const bool is_found = file_load(&search.holder, search.path, &search.bytes, &ignored) &&
                          file_kind_of(search.bytes) == (request->linked ? FILE_OBJECT : FILE_LINKED) &&
                          find_record(&search);
    link_free(&search.holder);
    return is_found;
}
