/* Reads a profile's file: tells YAML from samples and from LLVM's binary formats, then walks its documents.
 */
#include <errno.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/read/file.h"
#include "core/read/file_kind.h"
#include "core/read/profile/heap.h"

/* A later LLVM may add keys, but so may a typing mistake. */
static void skip_unknown_key(struct profile *profile, struct stream *stream)
{
    if (!profile->warning)
        profile->warning = arena_format(&profile->arena,
                                        "%s: near line %" PRIu64 ": the key '%s' is unknown and was skipped",
                                        profile->path, stream_line(stream), stream->key);
    stream_skip(stream);
}

static struct profile_entry *read_symbol(struct profile *profile, struct stream *stream)
{
    return profile_add_symbol(profile, stream_text(stream, "a symbol"));
}

static struct profile_entry *read_literal(struct profile *profile, struct stream *stream)
{
    return profile_add_literal(profile, stream_number(stream, "a hash", UINT64_MAX));
}

static void read_sampled_record(struct profile *profile, struct stream *stream)
{
    const uint64_t line = stream_line(stream);
    struct profile_entry *entry = NULL;
    uint64_t samples = 0;
    unsigned identities = 0;
    unsigned counts = 0;
    for (bool more = stream_enter_mapping(stream, "a sampled record"); more && stream_next_key(stream);) {
        if (stream_key_is(stream, "Symbol")) {
            entry = read_symbol(profile, stream);
            identities++;
        } else if (stream_key_is(stream, "Hash")) {
            entry = read_literal(profile, stream);
            identities++;
        } else if (stream_key_is(stream, "AccessCount")) {
            samples = stream_number(stream, stream->key, UINT64_MAX);
            counts++;
        } else {
            stream_skip(stream);
        }
    }
    if (identities == 1 && counts == 1)
        entry->samples = saturating_sum(entry->samples, samples);
    else
        stream_fail_at(stream, line, "this record needs one Symbol or Hash, and one AccessCount");
}

static void read_data_access(struct profile *profile, struct stream *stream)
{
    for (bool more = stream_enter_mapping(stream, stream->key); more && stream_next_key(stream);) {
        if (stream_key_is(stream, "SampledRecords")) {
            for (bool list = stream_enter_list(stream, stream->key); list && stream_next_item(stream);)
                read_sampled_record(profile, stream);
        } else if (stream_key_is(stream, "KnownColdSymbols")) {
            for (bool list = stream_enter_list(stream, stream->key); list && stream_next_item(stream);)
                read_symbol(profile, stream)->known_cold = true;
        } else if (stream_key_is(stream, "KnownColdStrHashes")) {
            for (bool list = stream_enter_list(stream, stream->key); list && stream_next_item(stream);)
                read_literal(profile, stream)->known_cold = true;
        } else {
            skip_unknown_key(profile, stream);
        }
    }
}

static void refuse_raw(struct stream *stream, const char *what, const char *file)
{
    error_set(stream->error,
              "%s: this is %s; index it and convert it: llvm-profdata merge %s --profiled-binary PROGRAM -o "
              "memprof.profdata && llvm-profdata show --memory memprof.profdata > memprof.yaml",
              stream->path, what, file);
    stream->failed = true;
}

static void read_document(struct profile *profile, struct stream *stream)
{
    const uint64_t line = stream_line(stream);
    bool has_known_key = false;
    bool has_other_key = false;
    for (bool more = stream_enter_mapping(stream, "a MemProf profile"); more && stream_next_key(stream);) {
        if (stream_key_is(stream, "HeapProfileRecords")) {
            profile_read_heap(profile, stream);
            has_known_key = true;
        } else if (stream_key_is(stream, "DataAccessProfiles")) {
            read_data_access(profile, stream);
            has_known_key = true;
        } else if (stream_key_is(stream, "MemprofProfile")) {
            refuse_raw(stream, "the dump of a raw MemProf profile", "RAW-PROFILE");
        } else {
            skip_unknown_key(profile, stream);
            has_other_key = true;
        }
    }
    if (has_other_key && !has_known_key)
        stream_fail_at(stream, line, "not a MemProf profile: no HeapProfileRecords or DataAccessProfiles");
}

/* llvm-profdata prints a document of comments, then the profile, then "...". Block YAML that is cut short
 * still parses, so that last line is all that shows the file to be whole. */
static void read_documents(struct profile *profile, struct stream *stream)
{
    bool after_header = false;
    bool has_profile = false;
    stream_advance(stream);
    while (stream_advance(stream) && stream->event.type == YAML_DOCUMENT_START_EVENT &&
           stream_advance(stream)) {
        const bool is_header = stream_at_null(stream);
        read_document(profile, stream);
        if (stream_advance(stream) && after_header && !is_header && stream->event.data.document_end.implicit)
            stream_fail_at(stream, stream_line(stream),
                           "the profile is cut short: its last line must be '...'");
        after_header = is_header;
        has_profile |= !is_header;
    }
    if (!has_profile)
        stream_fail_at(stream, stream_line(stream), "the file ends before any profile");
}

static void refuse_binary_formats(struct stream *stream, struct bytes head)
{
    const char *path = stream->path;
    if (file_starts_with(head, "\x81rforpm\xff") || file_starts_with(head, "\377mprofr\x81")) {
        refuse_raw(stream, "a raw MemProf profile", path);
        return;
    }
    if (file_starts_with(head, "\377lprofi\x81"))
        error_set(stream->error,
                  "%s: this is an indexed profile; convert it: llvm-profdata show --memory %s > memprof.yaml",
                  path, path);
    else if (file_starts_with(head, "\x81rforpl\xff") || file_starts_with(head, "\x81Rforpl\xff") ||
             file_starts_with(head, "\377lprof"))
        error_set(stream->error,
                  "%s: this is a raw profile of counters, which names no data; convert the profile given to "
                  "-fmemory-profile-use: llvm-profdata show --memory PROFILE > memprof.yaml",
                  path);
    else if (file_starts_with(head, "\177ELF") || file_starts_with(head, "!<arch>") ||
             file_starts_with(head, "!<thin>"))
        error_set(stream->error,
                  "%s: this is a file of the build, where a profile was expected; give a perf.data, a list "
                  "of samples or the output of "
                  "`llvm-profdata show --memory` in its place",
                  path);
    else if (!samples_refuse_kind(path, head, stream->error))
        return;
    stream->failed = true;
}

static struct bytes read_to_end(const struct stream *stream)
{
    size_t size = stream->block_size;
    uint8_t *data = memcpy(memory_zeroed(size, 1), stream->block, size);
    while (!feof(stream->file) && !ferror(stream->file)) {
        data = memory_resize(data, 2, size);
        size += fread(data + size, 1, size, stream->file);
    }
    return (struct bytes){data, size};
}

static void keep_sample_file(struct profile *profile, struct stream *stream)
{
    struct stat status;
    const bool is_whole_file = fstat(fileno(stream->file), &status) == 0 && S_ISREG(status.st_mode) &&
                               ftello(stream->file) == (off_t)stream->block_size;
    const void *start =
        is_whole_file ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fileno(stream->file), 0)
                      : MAP_FAILED;
    profile->is_mapped = start != MAP_FAILED;
    profile->sample_file = (struct sample_file){
        .path = profile->path,
        .bytes = profile->is_mapped ? (struct bytes){start, (uint64_t)status.st_size} : read_to_end(stream),
        .modified_at = is_whole_file ? status.st_mtime : 0};
    if (ferror(stream->file))
        stream->failed =
            !error_set(stream->error, "%s: cannot read the profile: %s", stream->path, strerror(errno));
}

bool profile_read(struct profile *profile, const char *path, FILE *file, struct error *error)
{
    struct stream stream = {.path = path, .file = file, .error = error};
    profile->path = arena_copy_string(&profile->arena, path);
    stream_open(&stream);
    const struct bytes head = {stream.block, stream.block_size};
    refuse_binary_formats(&stream, head);
    if (!stream.failed && samples_recognise(head))
        keep_sample_file(profile, &stream);
    else
        read_documents(profile, &stream);
    stream_close(&stream);
    return !stream.failed;
}

bool profile_read_file(struct profile *profile, const char *path, struct error *error)
{
    const bool is_standard_input = text_equals(path, "-");
    /* `perf record --threads` and `--kcore` write a folder. */
    const char *inside =
        arena_format(&profile->arena, "%s%sdata", path, text_ends_with(path, "/") ? "" : "/");
    path = !is_standard_input && file_exists(inside) ? inside : path;
    FILE *file = is_standard_input ? stdin : fopen(path, "rbe");
    if (!file)
        return error_set(error, "%s: cannot open the profile: %s", path, strerror(errno));
    const bool done = profile_read(profile, path, file, error);
    if (!is_standard_input)
        fclose(file);
    return done;
}
