#include <ctype.h>

#include "core/base/text.h"
#include "core/read/script/script.h"

#define BLANKS " \t\r\n\f\v"

static const char *end_of_comment(struct scanner *scanner)
{
    const char *at = scanner->at;
    if (*at == '#') {
        scanner->script->has_directives |= text_starts_with(at, "#if") || text_starts_with(at, "#include") ||
                                           text_starts_with(at, "#define");
        return at + strcspn(at, "\r\n");
    }
    if (!text_starts_with(at, "/*"))
        return NULL;
    for (at += 2; *at && !(at[0] == '*' && at[1] == '/');)
        at++;
    return *at ? at + 2 : at;
}

char scan_peek(struct scanner *scanner)
{
    if (scanner->script->has_failed)
        return '\0';
    scanner->at += strspn(scanner->at, BLANKS);
    for (const char *next; (next = end_of_comment(scanner));)
        scanner->at = next + strspn(next, BLANKS);
    return *scanner->at;
}

bool scan_accept(struct scanner *scanner, const char *mark)
{
    const bool is_there = scan_peek(scanner) && text_starts_with(scanner->at, mark);
    scanner->at += is_there ? strlen(mark) : 0;
    return is_there;
}

static bool is_in_symbol(const char *at)
{
    return isalnum((unsigned char)*at) || *at == '_' || *at == '.' || *at == '$';
}

/* A slash and a star start a comment, except in a pattern for the files of a folder. */
static bool is_in_word(const char *at)
{
    return !strchr(BLANKS "(){};,=\":<>", *at) && !(text_starts_with(at, "/*") && strchr(BLANKS "*", at[2]));
}

/* Returns the length of the name, which begins at `*start`. */
static size_t pass_name(struct scanner *scanner, bool (*is_in_name)(const char *), const char **start)
{
    const char first = scan_peek(scanner);
    const bool is_quoted = first == '"';
    *start = scanner->at + is_quoted;
    size_t size = is_quoted ? strcspn(*start, "\"") : 0;
    while (first && !is_quoted && is_in_name(*start + size))
        size++;
    scanner->at = *start + size + (is_quoted && (*start)[size]);
    return size;
}

static const char *take_name(struct scanner *scanner, bool (*is_in_name)(const char *))
{
    const char *start = NULL;
    const size_t size = pass_name(scanner, is_in_name, &start);
    return size ? arena_copy(&scanner->script->arena, start, size) : "";
}

const char *scan_symbol(struct scanner *scanner)
{
    return take_name(scanner, is_in_symbol);
}

const char *scan_word(struct scanner *scanner)
{
    return take_name(scanner, is_in_word);
}

bool scan_to(struct scanner *scanner, const char *stops)
{
    size_t depth = 0;
    for (char next; (next = scan_peek(scanner));) {
        if (!depth && strchr(stops, next))
            return true;
        const bool closes = next == ')' || next == '}';
        if (closes && !depth)
            return false;
        depth += next == '(' || next == '{';
        depth -= closes;
        const char *before = scanner->at;
        const char *start = NULL;
        (void)pass_name(scanner, is_in_word, &start);
        scanner->at += scanner->at == before;
    }
    return false;
}

const char *scan_position(const struct scanner *scanner)
{
    unsigned line = 1;
    for (const char *at = scanner->file->text; at < scanner->at; at++)
        line += at[1] && (*at == '\n' || (*at == '\r' && at[1] != '\n'));
    return arena_format(&scanner->script->arena, "%s:%u", scanner->file->path, line);
}
