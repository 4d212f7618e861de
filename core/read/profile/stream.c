#include "core/read/profile/stream.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <strings.h>

#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/read/file_kind.h"

/* A profile nests 7 deep. libyaml's time grows with the square of the depth. */
enum {
    MAX_DEPTH = 32
};

static uint64_t count_lines(const uint8_t *text, size_t size)
{
    uint64_t lines = 0;
    for (size_t i = 0; i < size; i++)
        lines += text[i] == '\n';
    return lines;
}

static void read_block(struct stream *stream, size_t limit)
{
    stream->lines_before_block += count_lines(stream->block, stream->block_size);
    stream->block_offset += stream->block_size;
    stream->block_size = fread(stream->block, 1, limit, stream->file);
    if (ferror(stream->file)) {
        error_set(stream->error, "%s: cannot read the profile: %s", stream->path, strerror(errno));
        stream->failed = true;
    }
}

/* libyaml's first request is for its whole buffer, which is twice our block. */
static int deliver_block(void *context, unsigned char *buffer, size_t room, size_t *delivered)
{
    struct stream *stream = context;
    if (stream->block_delivered)
        read_block(stream, (size_t)smaller_of(room, sizeof stream->block));
    if (stream->failed || stream->block_size > room)
        return 0;
    stream->block_delivered = true;
    memcpy(buffer, stream->block, stream->block_size);
    *delivered = stream->block_size;
    return 1;
}

void stream_open(struct stream *stream)
{
    if (!yaml_parser_initialize(&stream->parser))
        memory_exhausted();
    yaml_parser_set_input(&stream->parser, deliver_block, stream);
    read_block(stream, sizeof stream->block);
}

void stream_close(struct stream *stream)
{
    yaml_event_delete(&stream->event);
    yaml_parser_delete(&stream->parser);
}

void stream_fail_at(struct stream *stream, uint64_t line, const char *format, ...)
{
    if (stream->failed)
        return;
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_set(stream->error,
              "%s: line %" PRIu64
              ": %s; give the output of `llvm-profdata show --memory`, a perf.data or a list of samples",
              stream->path, line, cause);
    stream->failed = true;
}

uint64_t stream_line(const struct stream *stream)
{
    return stream->event.start_mark.line + 1;
}

static uint64_t line_of_offset(const struct stream *stream, uint64_t offset)
{
    const uint64_t within = offset > stream->block_offset ? offset - stream->block_offset : 0;
    return 1 + stream->lines_before_block +
           count_lines(stream->block, (size_t)smaller_of(within, stream->block_size));
}

static void fail_as_libyaml_did(struct stream *stream)
{
    const yaml_parser_t *parser = &stream->parser;
    const char *problem = parser->problem ? parser->problem : "syntax error";
    if (parser->error == YAML_MEMORY_ERROR)
        memory_exhausted();
    if (parser->error == YAML_READER_ERROR) /* the value is the character at fault */
        stream_fail_at(stream, line_of_offset(stream, parser->problem_offset), "not YAML text: %s",
                       parser->problem_value ? problem : BINARY_OR_UNMARKED);
    else if (parser->context && parser->context_mark.line != parser->problem_mark.line)
        stream_fail_at(stream, parser->problem_mark.line + 1, "broken YAML: %s, %s from line %zu", problem,
                       parser->context, parser->context_mark.line + 1);
    else
        stream_fail_at(stream, parser->problem_mark.line + 1, "broken YAML: %s", problem);
}

bool stream_advance(struct stream *stream)
{
    if (stream->failed)
        return false;
    yaml_event_delete(&stream->event);
    if (!yaml_parser_parse(&stream->parser, &stream->event)) {
        fail_as_libyaml_did(stream);
        return false;
    }
    switch (stream->event.type) {
    case YAML_MAPPING_START_EVENT:
    case YAML_SEQUENCE_START_EVENT:
        if (++stream->depth > MAX_DEPTH)
            stream_fail_at(stream, stream_line(stream), "nested more deeply than any profile");
        break;
    case YAML_MAPPING_END_EVENT:
    case YAML_SEQUENCE_END_EVENT:
        stream->depth--;
        break;
    case YAML_ALIAS_EVENT:
        stream_fail_at(stream, stream_line(stream), "a profile has no YAML aliases");
        break;
    default:
        break;
    }
    return !stream->failed;
}

static const char *scalar_of(const struct stream *stream)
{
    return stream->event.type == YAML_SCALAR_EVENT ? (const char *)stream->event.data.scalar.value : NULL;
}

bool stream_at_null(const struct stream *stream)
{
    const char *text = scalar_of(stream);
    return text && stream->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           (!*text || text_equals(text, "~") || text_equals(text, "null"));
}

static bool enter(struct stream *stream, yaml_event_type_t type, const char *what, const char *shape)
{
    if (stream->event.type != type && !stream_at_null(stream))
        stream_fail_at(stream, stream_line(stream), "%s must be %s", what, shape);
    return !stream->failed && stream->event.type == type;
}

bool stream_enter_mapping(struct stream *stream, const char *what)
{
    return enter(stream, YAML_MAPPING_START_EVENT, what, "a mapping of keys to values");
}

bool stream_enter_list(struct stream *stream, const char *what)
{
    return enter(stream, YAML_SEQUENCE_START_EVENT, what, "a list");
}

bool stream_next_key(struct stream *stream)
{
    if (!stream_advance(stream) || stream->event.type == YAML_MAPPING_END_EVENT)
        return false;
    const char *key = stream_text(stream, "a key");
    const size_t length = strnlen(key, sizeof stream->key - 1);
    memcpy(stream->key, key, length);
    stream->key[length] = '\0';
    return stream_advance(stream);
}

bool stream_next_item(struct stream *stream)
{
    return stream_advance(stream) && stream->event.type != YAML_SEQUENCE_END_EVENT;
}

bool stream_key_is(const struct stream *stream, const char *key)
{
    return text_equals(stream->key, key);
}

void stream_skip(struct stream *stream)
{
    if (stream->event.type == YAML_SCALAR_EVENT)
        return;
    const unsigned depth = stream->depth;
    while (stream->depth >= depth && stream_advance(stream))
        continue;
}

const char *stream_text(struct stream *stream, const char *what)
{
    const char *text = scalar_of(stream);
    if (!text)
        stream_fail_at(stream, stream_line(stream), "%s must be a single value", what);
    else if (!*text)
        stream_fail_at(stream, stream_line(stream), "%s is empty", what);
    else if (strlen(text) != stream->event.data.scalar.length)
        stream_fail_at(stream, stream_line(stream), "%s holds a NUL", what);
    return text && !stream->failed ? text : "";
}

uint64_t stream_number(struct stream *stream, const char *what, uint64_t largest)
{
    const char *text = stream_text(stream, what);
    char *end = NULL;
    errno = 0;
    const uint64_t number = strtoull(text, &end, 0);
    if (isdigit((unsigned char)*text) && !*end && !errno && number <= largest)
        return number;
    stream_fail_at(stream, stream_line(stream), "%s must be a number from 0 to %" PRIu64 ", not '%.40s'",
                   what, largest, text);
    return 0;
}

bool stream_boolean(struct stream *stream, const char *what)
{
    const char *text = stream_text(stream, what);
    const bool value = strcasecmp(text, "true") == 0;
    if (!value && strcasecmp(text, "false") != 0)
        stream_fail_at(stream, stream_line(stream), "%s must be true or false, not '%.40s'", what, text);
    return value;
}
