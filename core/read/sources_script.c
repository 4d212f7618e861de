/* Text among the inputs. libc.so and glibc's libm.a are linker scripts that stand for other files, as in
 * GROUP ( libc.so.6 libc_nonshared.a AS_NEEDED ( ld.so ) ). Any other script brings no bytes. */
#include <fnmatch.h>

#include "core/base/text.h"
#include "core/read/file.h"
#include "core/read/file_kind.h"
#include "core/read/lines.h"
#include "core/read/map/map.h"
#include "core/read/sources.h"

#define BLANKS " \t\r\n\f\v"

struct script {
    struct sources *sources;
    const char *path;
    const char *at;
};

static void skip_blanks_and_comments(struct script *script)
{
    for (;;) {
        script->at += strspn(script->at, BLANKS ",");
        if (script->at[0] == '#') {
            script->at += strcspn(script->at, "\r\n");
        } else if (text_starts_with(script->at, "/*")) {
            const char *end = strstr(script->at + 2, "*/");
            script->at = end ? end + 2 : strchr(script->at, '\0');
        } else {
            return;
        }
    }
}

/* A word, a quoted name or one mark. Null at the end. */
static const char *next_token(struct script *script)
{
    skip_blanks_and_comments(script);
    if (!*script->at)
        return NULL;
    const bool quoted = *script->at == '"';
    const char *start = script->at + quoted;
    size_t size = strcspn(start, quoted ? "\"" : BLANKS ",(){};");
    size += !size && !quoted;
    script->at = start + size + (quoted && start[size]);
    return arena_copy(&script->sources->scratch, start, size);
}

static const char *locate(const struct script *script, const char *name)
{
    struct arena *scratch = &script->sources->scratch;
    if (text_starts_with(name, "-l")) {
        const char *archive = name[2] == ':' ? name + 3 : arena_format(scratch, "lib%s.a", name + 2);
        return path_beside(scratch, script->path, archive);
    }
    const char *beside = path_beside(scratch, script->path, name + (name[0] == '='));
    return file_exists(beside) ? beside : name;
}

/* The linker's search path is not known, so a file that is not found here need not be missing. */
static bool add_name(const struct script *script, const char *name)
{
    const char *path = locate(script, name);
    if (file_exists(path))
        return sources_add_path(script->sources, path, path, ORIGIN_SCRIPT);
    if (text_ends_with(name, ".a") || text_ends_with(name, ".o"))
        link_warn(script->sources->link, "%s: this linker script names %s, which was not found; give it too",
                  script->path, name);
    return true;
}

static bool add_group(struct script *script)
{
    unsigned depth = 1;
    for (const char *token; depth && (token = next_token(script));) {
        if (text_equals(token, "("))
            depth++;
        else if (text_equals(token, ")"))
            depth--;
        else if (!text_equals(token, "AS_NEEDED") && !add_name(script, token))
            return false;
    }
    return true;
}

static bool is_command(const char *word, const char *mark)
{
    static const char *const commands[] = {
        "INPUT (",  "GROUP (",  "STARTUP (", "OUTPUT_FORMAT (", "OUTPUT_ARCH (", "SEARCH_DIR (",
        "ENTRY (",  "EXTERN (", "PROVIDE (", "ASSERT (",        "SECTIONS {",    "OVERWRITE_SECTIONS {",
        "MEMORY {", "PHDRS {",  "VERSION {", "{ global:",       "{ local:"};
    const size_t length = strlen(word);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (text_starts_with(commands[i], word) && commands[i][length] == ' ' &&
            text_starts_with(mark, commands[i] + length + 1))
            return true;
    return false;
}

static bool follow(struct script *script, bool *is_script)
{
    const char *previous = "";
    for (const char *token; (token = next_token(script)); previous = token) {
        if (!is_command(previous, token))
            continue;
        *is_script = true;
        const bool names_files = text_equals(previous, "INPUT") || text_equals(previous, "GROUP") ||
                                 text_equals(previous, "STARTUP");
        if (names_files && !add_group(script))
            return false;
    }
    return true;
}

/* A cross build of GNU ld reads its built-in rules from files such as ldscripts/aarch64linux.xe. */
void sources_note_script(struct sources *sources, uint32_t file)
{
    const char *path = sources->files.items[file].path;
    struct lines lines;
    struct error ignored;
    int64_t replacing = 0; /* the SECTIONS commands that no INSERT follows */
    bool lays_out = false;
    if (lines_open(&lines, path, "a linker script", &ignored)) {
        struct script script = {sources, path, lines.text};
        const char *previous = "";
        for (const char *token; (token = next_token(&script)); previous = token) {
            replacing += text_equals(previous, "SECTIONS") && text_equals(token, "{");
            replacing -= text_equals(previous, "}") && text_equals(token, "INSERT");
            lays_out |=
                text_equals(token, "INCLUDE") || (text_equals(previous, "MEMORY") && text_equals(token, "{"));
        }
    }
    lines_close(&lines);
    const bool replaces = replacing > 0 && fnmatch("*/ldscripts/*.x*", path, 0) != 0;
    if (lays_out || replaces)
        vector_push(&sources->scripts, path);
    if (replaces)
        sources->link->script_path = arena_copy_string(&sources->link->arena, path);
}

static bool refuse(struct sources *sources, const struct known_file *file, const char *text)
{
    if (map_recognise(text))
        return error_set(sources->error, "%s: is a linker's map; give it as --map %s", file->name,
                         file->name);
    if (strstr(text, " - temporary wrapper script for ") || strstr(text, " - a libtool library file"))
        return error_set(sources->error, "%s: is a libtool wrapper; give the real file, which is in %s",
                         file->name, path_beside(&sources->scratch, file->name, ".libs/"));
    const char *first_word_end = text + strcspn(text, BLANKS);
    if (first_word_end > text && first_word_end[-1] == ':')
        return error_set(sources->error,
                         "%s: is a text file; if it is a linker's dependency file, give it as --deps %s",
                         file->name, file->name);
    return error_set(sources->error,
                     "%s: is %s, not a program, an object, an archive or a linker script; if it lists the "
                     "inputs, give it as @%s",
                     file->name, file_describe(file->bytes), file->name);
}

bool sources_add_text(struct sources *sources, uint32_t file)
{
    const struct known_file known = sources->files.items[file];
    const bool by_user = known.origin <= ORIGIN_LIST;
    struct lines lines;
    if (!lines_open(&lines, known.path, "a linker script", sources->error)) {
        lines_close(&lines);
        return !by_user;
    }
    struct script script = {sources, known.path, lines.text};
    bool is_script = false;
    bool done = map_recognise(script.at) || follow(&script, &is_script);
    if (done && !is_script && by_user)
        done = refuse(sources, &known, lines.text);
    lines_close(&lines);
    return done;
}
