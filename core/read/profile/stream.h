/* Walks YAML one event at a time, so that a profile of any size needs no tree.
 *
 * The first error sticks: after it every loop ends and every value is empty, so one check at the end will do.
 * A function that reads a value starts on its first event and stops on its last. */
#ifndef SECMAP_READ_PROFILE_STREAM_H
#define SECMAP_READ_PROFILE_STREAM_H

#include <stdio.h>
#include <yaml.h>

#include "core/base/bytes.h"
#include "core/base/error.h"

struct stream {
    const char *path;
    FILE *file;
    struct error *error;
    bool failed;

    /* libyaml gives only an offset for a byte that it cannot decode. These turn it into a line. */
    uint8_t block[8192];
    size_t block_size;
    uint64_t block_offset, lines_before_block;
    bool block_delivered;

    yaml_parser_t parser;
    yaml_event_t event;
    unsigned depth;
    char key[64]; /* the latest, cut to fit */
};

/* Set the first three fields, and zero the rest. This reads the first block, and parses nothing. */
void stream_open(struct stream *stream);
void stream_close(struct stream *stream);

PRINTF_LIKE(3, 4) void stream_fail_at(struct stream *stream, uint64_t line, const char *format, ...);
uint64_t stream_line(const struct stream *stream);
bool stream_advance(struct stream *stream);
bool stream_at_null(const struct stream *stream);

/* Whether there is a mapping or list to loop over. Null is an empty one, and anything else an error. */
bool stream_enter_mapping(struct stream *stream, const char *what);
bool stream_enter_list(struct stream *stream, const char *what);
/* Each moves to the next value, and is false at the end. */
bool stream_next_key(struct stream *stream);
bool stream_next_item(struct stream *stream);
bool stream_key_is(const struct stream *stream, const char *key);

void stream_skip(struct stream *stream);
/* Never null. It lasts until the stream moves. */
const char *stream_text(struct stream *stream, const char *what);
uint64_t stream_number(struct stream *stream, const char *what, uint64_t largest);
bool stream_boolean(struct stream *stream, const char *what);

#endif
