#include "cmd/record/link_line.h"

#include <fnmatch.h>
#include <strings.h>
#include <sys/stat.h>

#define HAVE_DECL_BASENAME 1 /* or libiberty declares its own */
#include <libiberty/libiberty.h>

#include "cmd/record/protocol.h"
#include "core/base/text.h"
#include "core/read/file.h"
#include "core/read/file_kind.h"
#include "core/read/limits.h"
#include "core/read/lines.h"

static void add_words(struct link_line *line, struct arena *arena, char *const *words, unsigned depth);

/* libiberty's expandargv() would open a pipe, and exits on an error. */
static void add_response_file(struct link_line *line, struct arena *arena, const char *path, unsigned depth)
{
    struct lines lines = {0};
    struct error ignored;
    if (depth < MAX_NESTING && lines_open(&lines, path, "a response file", &ignored)) {
        char **words = buildargv(lines.text);
        if (lines.text[strspn(lines.text, " \t\r\n")])
            add_words(line, arena, words, depth + 1);
        freeargv(words);
    } else {
        line->unread = path;
    }
    lines_close(&lines);
}

static void add_words(struct link_line *line, struct arena *arena, char *const *words, unsigned depth)
{
    for (; *words && !line->unread; words++) {
        const char *word = arena_copy_string(arena, *words);
        struct stat status;
        if (word[0] != '@' || stat(word + 1, &status) != 0)
            vector_push(&line->words, word);
        else if (S_ISREG(status.st_mode))
            add_response_file(line, arena, word + 1, depth);
        else
            line->unread = word + 1;
    }
}

/* Linkers take a long option with one dash or two. */
static const char *without_dashes(const char *word)
{
    return word[0] != '-' ? "" : word + 1 + (word[1] == '-');
}

static bool take_value(const text_list *words, uint32_t *at, const char *name, const char **value)
{
    const char *rest = text_after(without_dashes(words->items[*at]), name);
    if (!rest || (*rest ? *rest != '=' : *at + 1 == words->count))
        return false;
    *value = *rest ? rest + 1 : words->items[++*at];
    return true;
}

static bool matches(const char *text, const char *const *patterns)
{
    for (; *patterns; patterns++)
        if (fnmatch(*patterns, text, 0) == 0)
            return true;
    return false;
}

#define MATCHES(text, ...) matches(text, (const char *const[]){__VA_ARGS__, NULL})

bool file_is_linker_input(const char *path)
{
    struct stat status;
    uint8_t head[FILE_HEAD_SIZE];
    const long size =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? file_peek(path, head, sizeof head) : 0;
    const enum file_kind kind = size > 0 ? file_kind_of((struct bytes){head, (uint64_t)size}) : FILE_OTHER;
    return kind == FILE_OBJECT || kind == FILE_ARCHIVE || kind == FILE_BITCODE;
}

/* A tool of the build may have a name like a linker's, and must not be run once more to ask for its help. */
static bool is_linker_input(const char *word)
{
    return MATCHES(word, "*.o", "*.obj", "*.a", "*.lib", "*.so", "*.ld", "*.lds", "-l?*", "-T*", "--script*",
                   "-filelist") ||
           file_is_linker_input(word);
}

/* GNU ld takes any clear abbreviation, and gold takes letters in a bunch, as in -sM. */
static bool is_print_map(const char *word)
{
    return MATCHES(without_dashes(word), "M", "print-ma", "print-map") ||
           (word[0] == '-' && strchr(word, 'M') && !word[1 + strspn(word + 1, "dEgiMnNqrsStvVxX")]);
}

/* What follows /NAME or -NAME, in either case: "", or its value. Null for another word. */
static const char *link_option(const char *word, const char *name)
{
    const size_t length = strlen(name);
    if ((word[0] != '/' && word[0] != '-') || strncasecmp(word + 1, name, length) != 0)
        return NULL;
    const char *rest = word + 1 + length;
    return *rest == ':' ? rest + 1 : *rest ? NULL : rest;
}

/* With /lib, lld-link makes an archive. */
static void read_link_dialect(struct link_line *line)
{
    bool only_asks = false;
    vector_each (word, &line->words) {
        const char *map = link_option(*word, "lldmap");
        line->output = link_option(*word, "out") ? link_option(*word, "out") : line->output;
        line->map = map && *map ? map : line->map;
        line->prints_map |= map && !*map;
        line->is_link = line->is_link || is_linker_input(*word);
        line->packs_itself |= link_option(*word, "reproduce") || link_option(*word, "linkrepro");
        line->directs_lto |= link_option(*word, "lldsavetemps") || link_option(*word, "lto-obj-path") ||
                             link_option(*word, "lldemit");
        only_asks |= link_option(*word, "lib") || link_option(*word, "help") ||
                     link_option(*word, "thinlto-index-only");
    }
    line->is_link = (line->is_link || line->unread) && !only_asks;
    line->output = line->output ? line->output : "a.exe";
}

static bool speaks_link_dialect(char *const *words)
{
    return text_equals(words[1], "-flavor") && words[2]
               ? text_equals(words[2], "link")
               : strstr(path_base_name(words[0]), "lld-link") != NULL;
}

struct link_line link_line_read(struct arena *arena, char *const *words)
{
    struct link_line line = {0};
    add_words(&line, arena, words, 0);
    if (speaks_link_dialect(words)) {
        line.dialect = DIALECT_LINK;
        read_link_dialect(&line);
        return line;
    }
    const char *joined_output = NULL; /* -oapp, which may also be one of lld's long options */
    bool only_asks = false;
    bool wants_cross_references = false;
    for (uint32_t at = 1; at < line.words.count; at++) {
        const char *word = line.words.items[at];
        const char *name = without_dashes(word);
        if (take_value(&line.words, &at, "o", &line.output) ||
            take_value(&line.words, &at, "output", &line.output) ||
            take_value(&line.words, &at, "m", &line.emulation) ||
            take_value(&line.words, &at, "Map", &line.map) ||
            take_value(&line.words, &at, "map", &line.map) ||
            take_value(&line.words, &at, "dependency-file", &line.deps))
            continue;
        joined_output = text_starts_with(word, "-o") ? word + 2 : joined_output;
        line.emulation = MATCHES(word, "-m*pe", "-m*pep") ? word + 2 : line.emulation;
        only_asks |= MATCHES(name, "version", "help", "target-help", "*thinlto-index-only*");
        wants_cross_references |= MATCHES(name, "cr", "cre", "cref");
        line.is_link = line.is_link || is_linker_input(word);
        line.prints_map |= is_print_map(word);
        line.packs_itself |= MATCHES(name, "repro", "reproduce", "reproduce=*");
        line.is_incremental |= MATCHES(name, "incremental", "incremental-full", "incremental-update");
        line.directs_lto |=
            MATCHES(name, "*save-temps*", "*obj-path*", "*emit-llvm", "*emit-asm", "thinlto-distributor*");
    }
    line.prints_map |= wants_cross_references && !line.map;
    line.is_link = (line.is_link || line.unread) && !only_asks;
    line.dialect = line.emulation && MATCHES(line.emulation, "*pe", "*pep") ? DIALECT_MINGW : DIALECT_GNU;
    if (!line.output)
        line.output = joined_output ? joined_output : line.dialect == DIALECT_MINGW ? "a.exe" : "a.out";
    return line;
}

bool link_line_is_trial(const struct link_line *line, const char *absolute_output)
{
    return MATCHES(path_base_name(line->output), "conftest", "conftest.*", "libconftest.*", "cmTC_*") ||
           MATCHES(absolute_output, "/dev/null", "*/CMakeFiles/*/CompilerId*/*", "*/meson-private/*");
}
