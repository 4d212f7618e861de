/* Cuts a link into bodies, and reads them again for one who wants to see inside. */
#ifndef SECMAP_PLACE_BODIES_BODIES_H
#define SECMAP_PLACE_BODIES_BODIES_H

#include "core/place/bodies/reading.h"

/* Adds to `contents` what no input accounts for, and to the headers those that need names. */
void link_find_contents(struct link *link, unsigned jobs);

/* As body_reader_output_alone(), without a reader to keep. */
struct contents contents_of_output_alone(const struct link *link, bool as_stripped, unsigned jobs);

/* Where link_has_code(). */
struct body_reader;
struct body_reader *body_reader_open(const struct link *link, unsigned jobs);
void body_reader_close(struct body_reader *reader);

/* The contents as the linked file alone gives them, to hold against a side that has no more. */
struct contents body_reader_output_alone(struct body_reader *reader, bool as_stripped);
/* Replaces the list with the bodies of one input. To be exact in which constants are derived, it may have to
 * hash them. */
void body_reader_list(struct body_reader *reader, uint32_t input, bool is_exact, body_list *bodies);
/* Turns bodies of inputs into those of the output, where they are in it. */
void body_reader_move_to_output(struct body_reader *reader, struct body *bodies, uint32_t count);
/* From now on a reference to the one name counts as one to the other. */
void body_reader_rename(struct body_reader *reader, const char *from, const char *to);
void body_reader_read(struct body_reader *reader, const struct body *body, struct body_reading *reading);
/* With the renames. `reading` is scratch memory. */
uint64_t body_reader_digest(struct body_reader *reader, const struct body *body,
                            struct body_reading *reading);

#endif
