#include "tests/fuzz/harness.h"

#include <stdio.h>

#include "cmd/arguments.h"
#include "cmd/config.h"
#include "core/base/hash.h"
#include "core/base/memory.h"

enum {
    MAX_WORDS = 32
};

void write_file(const char *path, struct bytes bytes)
{
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes.data, 1, bytes.size, file) != bytes.size || fclose(file) != 0)
        abort();
}

struct bytes take_part(struct bytes *bytes)
{
    static const char separator[] = "<part>";
    const uint8_t *end = memmem(bytes->data, bytes->size, separator, strlen(separator));
    const struct bytes part = {bytes->data, end ? (uint64_t)(end - bytes->data) : bytes->size};
    const uint64_t taken = part.size + (end ? strlen(separator) : 0);
    *bytes = (struct bytes){bytes->data + taken, bytes->size - taken};
    return part;
}

static struct stream *nowhere(void)
{
    static FILE *device;
    static struct stream stream;
    if (!device)
        device = fopen("/dev/null", "w");
    stream.descriptor = fileno(device);
    return &stream;
}

static void free_invocation(struct invocation *invocation)
{
    for (unsigned side = 0; side < COUNT_OF(invocation->sides); side++) {
        link_free(&invocation->links[side]);
        vector_free(&invocation->sides[side].files);
    }
    link_free(&invocation->baseline);
    profile_free(&invocation->profile);
    gate_free(&invocation->gate);
    arena_free(&invocation->printer.arena);
    vector_free(&invocation->options);
    arena_free(&invocation->arena);
    free(invocation);
}

int run_command(const char *line)
{
    struct invocation *invocation = memory_zeroed(1, sizeof *invocation);
    char *words[MAX_WORDS] = {0};
    char *rest = arena_format(&invocation->arena, "%s --jobs 1", line);
    for (unsigned count = 0; rest && count + 1 < MAX_WORDS; count++)
        words[count] = strsep(&rest, " ");
    if (!arguments_parse(invocation, words) || !arguments_read_format(invocation))
        abort();
    if (!invocation->command)
        invocation->command = &report_command;
    if (!arguments_finish(invocation))
        abort();
    invocation->json.stream = nowhere();
    invocation->printer = printer_for(nowhere());
    const enum status status = config_apply(invocation) ? invocation->command->run(invocation) : STATUS_ERROR;
    if (status == STATUS_ERROR && !invocation->error.message[0])
        abort();
    free_invocation(invocation);
    return (int)status;
}

static int run_on(const char *command, const char *files)
{
    char line[256];
    (void)snprintf(line, sizeof line, "%s %s", command, files);
    return run_command(line);
}

void run_analyses(const char *files, struct bytes input)
{
    static const char *const command_lines[] = {"summary",
                                                "map --all",
                                                "prefixes",
                                                "check --data split --text split --format markdown",
                                                "strings --by string",
                                                "strings --by file --json",
                                                "why start",
                                                "why twice --json",
                                                "profile profile.yaml",
                                                "save",
                                                "size --by region,segment,source,template,symbol",
                                                "--format html",
                                                "check --text split --format sarif",
                                                "suggest order",
                                                "diff --code --strict lld.out a.o b.o --vs",
                                                "diff --code --json lld.out --vs"};
    if (run_on("--json", files) != STATUS_ERROR)
        run_on(command_lines[hash_bytes(input.data, input.size) % COUNT_OF(command_lines)], files);
}

void run_mapped_link(struct bytes input, const char *size_line, const char *diff_line)
{
    struct bytes rest = input;
    write_file("fuzzed.out", take_part(&rest));
    write_file("fuzzed-1.o", take_part(&rest));
    write_file("fuzzed-2.o", take_part(&rest));
    write_file("fuzzed.map", take_part(&rest));
    run_analyses("fuzzed.out fuzzed-1.o fuzzed-2.o", input);
    const char *const partial[] = {size_line, "--json fuzzed-1.o fuzzed-2.o",
                                   "--json fuzzed.out --map fuzzed.map", "--json --map fuzzed.map",
                                   diff_line};
    run_command(partial[hash_bytes(input.data, input.size) % COUNT_OF(partial)]);
}
