#include "cmd/arguments.h"

#include "cmd/gate.h"
#include "cmd/options.h"
#include "cmd/region_options.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "ui/view/numbers.h"

const struct option_spec side_options[] = {
    {"deps", "FILE", "take the inputs from a linker's --dependency-file", 0},
    {"map", "FILE", "take the inputs and their places from a linker's map", 0},
    {"linked", "FILE", "name an output that is itself relocatable (ld -r)", 0},
    {"debug-file", "FILE", "take the symbols of a stripped output from FILE", 0},
    {0}};

const struct option_spec shared_options[] = {
    {"arch", "NAME", "read this slice of a universal Mach-O file: arm64 or x86_64", 0},
    {"json", NULL, "print JSON; the same as --format json", 0},
    {"format", "FORMAT", "text or json; some commands also have markdown, html, sarif or junit", 0},
    {"bytes", NULL, "print exact sizes", 0},
    {"output", "FILE", "write to FILE, which a failed run leaves as it was", 'o'},
    {"jobs", "N", "use N threads (default: all cores)", 'j'},
    {"help", NULL, "print this help", 'h'},
    {"version", NULL, "print the version", 0},
    {0}};

const struct option_spec versus_options[] = {
    {"vs", NULL, "end the old build's files and start the new one's", 0}, {0}};

const struct option_spec help_options[] = {{"help", NULL, "print this help", 'h'}, {0}};

static const char *const format_words[FORMATS] = {"text", "json", "markdown", "html", "sarif", "junit"};

const struct option_spec *find_option(const struct option_spec *table, const char *name, size_t length)
{
    for (; table && table->name; table++)
        if (strncmp(table->name, name, length) == 0 && !table->name[length])
            return table;
    return NULL;
}

static const struct option_spec *match_word(const struct option_spec *table, const char *word)
{
    if (word[1] == '-')
        return find_option(table, word + 2, strcspn(word + 2, "="));
    for (; table && table->name; table++)
        if (table->letter == word[1])
            return table;
    return NULL;
}

static const struct option_spec *match_for_command(const struct command *command, const char *word)
{
    if (command && command->sides == SIDES_NONE)
        return match_word(help_options, word);
    /* Without a command, the summary, the browser or the whole report runs. */
    const enum gate_use gate_use = command ? command->gate_use : GATE_WHOLE;
    const struct option_spec *const tables[] = {command ? command->options : NULL,
                                                gate_use >= GATE_LAYOUTS ? layout_options : NULL,
                                                gate_use == GATE_WHOLE ? limit_options : NULL,
                                                side_options,
                                                region_options,
                                                shared_options,
                                                !command || command->sides != SIDES_ONE ? versus_options
                                                                                        : NULL};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        const struct option_spec *spec = match_word(tables[i], word);
        if (spec)
            return spec;
    }
    return NULL;
}

static const struct command *command_with_option(const char *word)
{
    if (match_for_command(&check_command, word)) /* the gate's options are first of all its own */
        return &check_command;
    for (const struct command *const *command = commands; *command; command++)
        if (match_for_command(*command, word))
            return *command;
    return NULL;
}

static const struct command *command_named(const char *word)
{
    for (const struct command *const *command = commands; *command; command++)
        if (text_equals((*command)->name, word))
            return *command;
    return NULL;
}

static bool is_option(const char *word)
{
    return word[0] == '-' && word[1];
}

/* The value in --name=VALUE or -xVALUE, or null. */
static const char *attached_value(const char *word)
{
    if (word[1] != '-')
        return word[2] ? word + 2 : NULL;
    const char *equals = strchr(word, '=');
    return equals ? equals + 1 : NULL;
}

/* The first word that is neither an option nor an option's value. */
static char *const *first_operand(char *const *words)
{
    for (; *words && is_option(*words) && !text_equals(*words, "--"); words++) {
        const struct command *owner = command_with_option(*words);
        if (owner && match_for_command(owner, *words)->value && !attached_value(*words) && words[1])
            words++;
    }
    return words;
}

static bool refuse_option(struct invocation *invocation, const char *word)
{
    const struct command *owner = command_with_option(word);
    const struct command *command = invocation->command;
    const int length = (int)strcspn(word, "=");
    if (owner)
        return error_set(&invocation->error, "%.*s is an option of 'secmap %s'; see 'secmap %s%s--help'",
                         length, word, owner->name, command ? command->name : "", command ? " " : "");
    return error_set(&invocation->error, "unknown option %.*s; see 'secmap %s%s--help'", length, word,
                     command ? command->name : "", command ? " " : "");
}

static bool set_side_option(struct invocation *invocation, const struct option_spec *spec, const char *value)
{
    struct side *side = &invocation->sides[invocation->side_count - 1];
    const char **const fields[] = {&side->deps, &side->map, &side->linked, &side->debug_file};
    const char **field = fields[spec - side_options];
    if (*field)
        return error_set(&invocation->error, "--%s is given twice for one build%s", spec->name,
                         match_for_command(invocation->command, "--vs") ? "; split two builds with --vs"
                                                                        : "");
    *field = value;
    return true;
}

static bool record_option(struct invocation *invocation, const struct option_spec *spec, const char *value)
{
    if (spec == find_option(side_options, spec->name, strlen(spec->name)))
        return set_side_option(invocation, spec, value);
    if (spec == versus_options && invocation->side_count++ == 2)
        return error_set(&invocation->error, "--vs is given twice; only two builds can be compared");
    vector_push(&invocation->options, (struct given_option){spec, value, invocation->side_count - 1});
    return true;
}

/* Moves `at` onto the option's value, if that is a word of its own. */
static bool parse_option(struct invocation *invocation, char *const **at)
{
    const char *word = **at;
    const struct option_spec *spec = match_for_command(invocation->command, word);
    if (!spec)
        return refuse_option(invocation, word);
    const char *value = attached_value(word);
    if (value && !spec->value)
        return error_set(&invocation->error, "--%s takes no value", spec->name);
    if (!value && spec->value)
        value = *++*at;
    if (!value && spec->value)
        return error_set(&invocation->error, "%s needs a value: --%s %s", word, spec->name, spec->value);
    return record_option(invocation, spec, value);
}

static void record_operand(struct invocation *invocation, const char *word)
{
    if (invocation->command && invocation->command->operand && !invocation->operand)
        invocation->operand = word;
    else
        vector_push(&invocation->sides[invocation->side_count - 1].files, word);
}

bool arguments_parse(struct invocation *invocation, char *const *words)
{
    char *const *first = first_operand(words);
    const bool asks_help = *first && text_equals(*first, "help") && (!first[1] || command_named(first[1]));
    char *const *name = first + asks_help;
    invocation->command = *name ? command_named(*name) : NULL;
    invocation->side_count = 1;
    if (asks_help)
        return record_option(invocation, match_word(shared_options, "--help"), NULL);

    bool options_ended = false;
    for (char *const *at = words; *at; at++) {
        if (at == name && invocation->command)
            continue;
        if (options_ended || !is_option(*at)) {
            record_operand(invocation, *at);
            options_ended |= invocation->command && invocation->command->sides == SIDES_NONE;
        } else if (text_equals(*at, "--")) {
            options_ended = true;
        } else if (!parse_option(invocation, &at)) {
            return false;
        }
    }
    return true;
}

static bool has_side_option(const struct side *side)
{
    return side->map || side->deps || side->linked || side->debug_file;
}

/* `diff OLD NEW` is short for `diff OLD --vs NEW`. */
static bool split_two_files(struct invocation *invocation)
{
    text_list *files = &invocation->sides[0].files;
    if (files->count != 2 || has_side_option(&invocation->sides[0]))
        return error_set(&invocation->error,
                         "%s takes two files, or two builds split by --vs: secmap %s OLD... --vs NEW...",
                         invocation->command->name, invocation->command->name);
    vector_push(&invocation->sides[1].files, files->items[1]);
    files->count = 1;
    invocation->side_count = 2;
    return true;
}

static bool check_files(struct invocation *invocation)
{
    const struct command *command = invocation->command;
    if (command->sides == SIDES_TWO && invocation->side_count == 1 && !split_two_files(invocation))
        return false;
    for (unsigned i = 0; i < invocation->side_count; i++) {
        const struct side *side = &invocation->sides[i];
        if (side->files.count || side->map || side->deps || side->linked)
            continue;
        if (invocation->side_count == 2)
            return error_set(&invocation->error, "no file stands %s --vs", i ? "after" : "before");
        return error_set(&invocation->error, "no %s was given; usage: secmap %s %.*s",
                         command->sides == SIDES_NONE ? "command" : "file", command->name,
                         (int)strcspn(command->usage, "\n"), command->usage);
    }
    return !command->operand || invocation->operand ||
           error_set(&invocation->error, "%s is missing; usage: secmap %s %s", command->operand,
                     command->name, command->usage);
}

bool arguments_read_format(struct invocation *invocation)
{
    unsigned format = option_given(invocation, "json") ? FORMAT_JSON : FORMAT_TEXT;
    if (!option_choice(invocation, "format", format_words, FORMATS, &format))
        return false;
    invocation->format = format;
    return format == FORMAT_JSON || !option_given(invocation, "json") ||
           error_set(&invocation->error, "--json and --format %s disagree; give one", format_words[format]);
}

static bool check_format(struct invocation *invocation)
{
    static const char *const names[FORMATS] = {NULL, NULL, "Markdown", "HTML", "SARIF", "JUnit"};
    const unsigned wanted = 1U << invocation->format;
    if (!names[invocation->format] || invocation->command->formats & wanted)
        return true;
    const char *others = report_command.formats & wanted ? "secmap without a command" : NULL;
    for (const struct command *const *command = commands; *command; command++)
        if ((*command)->formats & wanted)
            others = list_phrase(&invocation->arena, (const char *const[]){others, (*command)->name}, 2);
    return error_set(&invocation->error, "%s has no %s form; that is for %s", invocation->command->name,
                     names[invocation->format], others);
}

bool arguments_finish(struct invocation *invocation)
{
    if (!check_format(invocation))
        return false;
    uint32_t jobs = parallel_available_jobs();
    if (!option_number(invocation, "jobs", 1, UINT32_MAX, &jobs))
        return false;
    invocation->jobs = jobs < MAX_JOBS ? jobs : MAX_JOBS;
    return check_files(invocation);
}
