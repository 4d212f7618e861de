#include "cmd/help.h"

#include "cmd/arguments.h"
#include "cmd/gate.h"
#include "cmd/region_options.h"

enum {
    HELP_WIDTH = 80,
    HELP_COLUMN = 27
};

static void print_heading(struct printer *printer, const char *heading)
{
    print_newline(printer);
    print_line(printer, STYLE_STRONG, "%s", heading);
}

static void print_entry(struct printer *printer, int column, const char *term, const char *meaning)
{
    print(printer, STYLE_PLAIN, "  %-*s", column - 2, term);
    if ((int)strlen(term) > column - 4) {
        print_newline(printer);
        print(printer, STYLE_PLAIN, "%*s", column, "");
    }
    print_wrapped(printer, STYLE_PLAIN, (size_t)column, meaning);
}

static void print_options(struct printer *printer, const struct option_spec *spec)
{
    for (; spec && spec->name; spec++) {
        const char *letter = spec->letter ? arena_format(&printer->arena, "-%c, ", spec->letter) : "";
        const char *term = arena_format(&printer->arena, "%s--%s%s%s", letter, spec->name,
                                        spec->value ? " " : "", spec->value ? spec->value : "");
        print_entry(printer, HELP_COLUMN, term, spec->help);
    }
}

static void print_lines(struct printer *printer, const char *first_lead, const char *lead, const char *lines)
{
    for (const char *line = lines; *line;) {
        const size_t length = strcspn(line, "\n");
        print_line(printer, STYLE_PLAIN, "%s%.*s", line == lines ? first_lead : lead, (int)length, line);
        line += length + (line[length] != '\0');
    }
}

static void print_paragraph(struct printer *printer, const char *text)
{
    print_newline(printer);
    print_wrapped(printer, STYLE_PLAIN, 0, text);
}

static void print_shared_options(struct printer *printer, bool has_two_sides)
{
    print_heading(printer, "Files:");
    print_entry(printer, HELP_COLUMN, "FILE",
                "the linked output, an object, an archive, a directory of them, a snapshot or saved report, "
                "or @LIST with "
                "one name a line");
    print_options(printer, side_options);
    print_options(printer, region_options);
    print_options(printer, has_two_sides ? versus_options : NULL);
    print_heading(printer, "Options of every command but record:");
    print_options(printer, shared_options);
}

static void print_program_help(struct printer *printer)
{
    print_lines(printer, "Usage: secmap ", "       secmap ",
                "COMMAND [OPTION]... FILE...\n"
                "FILE...                the browser, or in a pipe the summary\n"
                "--json FILE...         the whole report; saved, it is a FILE too\n"
                "--format html FILE...  the same, as one page");
    print_paragraph(printer, "Works out where every input section of a link went, from the objects that "
                             "went in and the file that came out.");
    print_heading(printer, "Commands:");
    for (const struct command *const *command = commands; *command; command++)
        print_entry(printer, 12, (*command)->name, (*command)->summary);
    print_shared_options(printer, true);
    print_heading(printer, "Examples:");
    print_lines(printer, "  ", "  ",
                "secmap record -- make -j8 && secmap check app\nsecmap check app build/*.o libfoo.a");
    print_paragraph(printer, "Exit status: 0 done or passed, 1 the gate failed, 2 could not do the job. "
                             "'secmap COMMAND --help' has a command's own options.");
}

static void print_command_help(struct printer *printer, const struct command *command)
{
    print_lines(printer, arena_format(&printer->arena, "Usage: secmap %s ", command->name),
                arena_format(&printer->arena, "       secmap %s ", command->name), command->usage);
    print_paragraph(printer, command->description ? command->description : command->summary);
    if (command->options && command->options->name) {
        print_heading(printer, "Options:");
        print_options(printer, command->options);
    }
    if (command->gate_use != GATE_NONE) {
        print_heading(printer, "Options of the gate:");
        print_options(printer, layout_options);
        print_options(printer, command->gate_use == GATE_WHOLE ? limit_options : NULL);
    }
    if (command->sides == SIDES_NONE) {
        print_heading(printer, "Options:");
        print_options(printer, help_options);
    } else {
        print_shared_options(printer, command->sides != SIDES_ONE);
    }
    print_heading(printer, strchr(command->example, '\n') ? "Examples:" : "Example:");
    print_lines(printer, "  ", "  ", command->example);
}

void print_help(struct printer *printer, const struct command *command)
{
    if (!printer->width || printer->width > HELP_WIDTH)
        printer->width = HELP_WIDTH;
    if (command)
        print_command_help(printer, command);
    else
        print_program_help(printer);
}
