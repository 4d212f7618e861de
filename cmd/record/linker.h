/* Stands in for a linker: runs it with the options that show its work, then has that analysed. */
#ifndef SECMAP_CMD_RECORD_LINKER_H
#define SECMAP_CMD_RECORD_LINKER_H

/* Ends as the linker does. `words` starts with its name; a `program` without a slash is looked for in PATH.
 */
_Noreturn void record_link(const char *program, char *const *words);

/* Becomes the program or, failing that, says why and gives the status that a shell would. */
int execute_program(const char *program, char *const *words);

#endif
