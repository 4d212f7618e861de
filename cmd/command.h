/* A command is one record: parsing, help and dispatch are all drawn from it. */
#ifndef SECMAP_CMD_COMMAND_H
#define SECMAP_CMD_COMMAND_H

#include "core/analyze/gate/gate.h"
#include "core/model/request.h"
#include "ui/json/writer.h"
#include "ui/text/printer.h"

enum status {
    STATUS_DONE,
    STATUS_FAILED,    /* the gate failed */
    STATUS_ERROR,     /* could not do the job: the invocation's error says why */
    STATUS_UNDECIDED, /* the results stand, and the files cannot give the verdict; it exits as an error does
                       */
    STATUS_DECLINED   /* there is no result, and a message said why; it exits as a failed gate does */
};

enum report_format {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_MARKDOWN,
    FORMAT_HTML,
    FORMAT_SARIF,
    FORMAT_JUNIT,
    FORMATS
};

/* The formats of a command beside text and JSON. */
enum {
    HAS_MARKDOWN = 1 << FORMAT_MARKDOWN,
    HAS_HTML = 1 << FORMAT_HTML,
    HAS_CI_FORMATS = 1 << FORMAT_SARIF | 1 << FORMAT_JUNIT
};

/* A table of these ends with a null name. A name that two commands share takes a value in both or neither. */
struct option_spec {
    const char *name;  /* without the dashes */
    const char *value; /* its placeholder in the help, or null if it takes none */
    const char *help;
    char letter; /* or 0 */
};

struct given_option {
    const struct option_spec *spec;
    const char *value;
    unsigned side; /* 1 after --vs */
};

typedef VECTOR(struct given_option) option_list;

/* The files of one link. */
struct side {
    text_list files;
    const char *map, *deps, *linked, *debug_file;
    struct region_request regions;
};

enum sides {
    SIDES_ONE,
    SIDES_ONE_OR_TWO, /* split by --vs */
    SIDES_TWO,        /* split by --vs, or two files */
    SIDES_NONE        /* its words are another command, with that one's options */
};

/* Which of the gate's options a command takes: see gate.h. */
enum gate_use {
    GATE_NONE,
    GATE_LAYOUTS,
    GATE_WHOLE
};

/* One run of the program. */
struct invocation {
    const struct command *command;
    const char *operand; /* the word before the files, where the command takes one */
    struct side sides[2];
    unsigned side_count;
    option_list options;
    enum report_format format;
    unsigned jobs;

    /* These last as long as the program. */
    struct link links[2], baseline;
    struct profile profile;
    struct gate gate;

    struct printer printer; /* for text and Markdown results */
    struct json json;       /* for JSON results */
    struct error error;
    struct arena arena;
};

struct command {
    const char *name;
    const char *usage;       /* what follows the name; a newline starts another form */
    const char *summary;     /* one line for the list of commands */
    const char *description; /* a paragraph, or null */
    const char *example;     /* whole command lines, split by newlines */
    const char *operand;     /* the placeholder of a word that comes before the files, or null */
    enum sides sides;
    unsigned formats;
    enum gate_use gate_use;
    const struct option_spec *options; /* beside the shared ones; may be null */
    enum status (*run)(struct invocation *invocation);
};

extern const struct command size_command, trend_command;
extern const struct command summary_command, map_command, prefixes_command, strings_command, check_command,
    why_command, diff_command, profile_command, suggest_command, browse_command, save_command, record_command,
    report_command;

/* In the order of the help. Ends with null. */
extern const struct command *const commands[];

/* Sets the invocation's error, and returns STATUS_ERROR. */
PRINTF_LIKE(2, 3) enum status command_error(struct invocation *invocation, const char *format, ...);

#endif
