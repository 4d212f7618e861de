/*     MEMORY { FLASH (rx) : ORIGIN = 0x8000000, LENGTH = 64K - 4K
 *              CONFIG : org = ORIGIN(FLASH) + LENGTH(FLASH), len = 4K } */
#include "core/read/regions.h"

#include <ctype.h>
#include <errno.h>

#include "core/base/text.h"
#include "core/read/file_kind.h"
#include "core/read/limits.h"

struct parser {
    struct link *link;
    const char *at;
    unsigned depth;
    bool failed; /* on the current region */
};

static void skip_blanks(struct parser *parser)
{
    while (isspace((unsigned char)*parser->at) || *parser->at == '#' || text_starts_with(parser->at, "/*")) {
        const char *ending = *parser->at == '#' ? "\n" : *parser->at == '/' ? "*/" : "";
        const char *end = strstr(parser->at + 1, ending);
        parser->at = end ? end + strlen(ending) : strchr(parser->at, '\0');
    }
}

static bool accept(struct parser *parser, const char *mark)
{
    skip_blanks(parser);
    const bool is_there = text_starts_with(parser->at, mark);
    parser->at += is_there ? strlen(mark) : 0;
    return is_there;
}

static void expect(struct parser *parser, const char *mark)
{
    parser->failed |= !accept(parser, mark);
}

/* A name or a number; empty at a mark. */
static const char *take_word(struct parser *parser)
{
    skip_blanks(parser);
    const char *start = parser->at;
    while (isalnum((unsigned char)*parser->at) || *parser->at == '_' || *parser->at == '.')
        parser->at++;
    return arena_copy(&parser->link->arena, start, (size_t)(parser->at - start));
}

/* Linkers disagree on whether 010 is octal. */
static uint64_t number_of(struct parser *parser, const char *word)
{
    const bool is_hex = word[0] == '0' && tolower((unsigned char)word[1]) == 'x';
    char *end = NULL;
    errno = 0;
    const uint64_t value = strtoull(word, &end, is_hex ? 16 : 10);
    const int unit = tolower((unsigned char)*end);
    const unsigned shift = unit == 'k' ? 10 : unit == 'm' ? 20 : 0;
    parser->failed |= errno || end == word || end[shift > 0] || (word[0] == '0' && !is_hex && value);
    return value << shift;
}

static uint64_t take_sum(struct parser *parser);

static uint64_t take_operand(struct parser *parser)
{
    if (parser->depth < MAX_NESTING && accept(parser, "(")) {
        parser->depth++;
        const uint64_t value = take_sum(parser);
        parser->depth--;
        expect(parser, ")");
        return value;
    }
    const char *word = take_word(parser);
    const bool is_origin = text_equals(word, "ORIGIN");
    if (!is_origin && !text_equals(word, "LENGTH"))
        return number_of(parser, word);
    expect(parser, "(");
    const char *name = take_word(parser);
    expect(parser, ")");
    vector_each (region, &parser->link->regions)
        if (text_equals(region->name, name))
            return is_origin ? region->origin : region->length;
    parser->failed = true;
    return 0;
}

static uint64_t take_product(struct parser *parser)
{
    uint64_t value = take_operand(parser);
    for (bool divides; (divides = accept(parser, "/")) || accept(parser, "*");) {
        const uint64_t other = take_operand(parser);
        parser->failed |= divides && !other;
        value = divides && other ? value / other : value * other;
    }
    return value;
}

static uint64_t take_sum(struct parser *parser)
{
    uint64_t value = take_product(parser);
    for (bool adds; (adds = accept(parser, "+")) || accept(parser, "-");)
        value = adds ? value + take_product(parser) : value - take_product(parser);
    return value;
}

static uint64_t take_assignment(struct parser *parser)
{
    parser->failed |= !*take_word(parser);
    expect(parser, "=");
    const uint64_t value = take_sum(parser);
    skip_blanks(parser);
    parser->failed |= *parser->at && strchr("<>&|^%?=!", *parser->at);
    (void)accept(parser, ",");
    return value;
}

/* Adds it, if it is one and can be worked out. */
static void take_region(struct parser *parser, const char *name)
{
    parser->failed = false;
    if (accept(parser, "(")) {
        parser->at += strspn(parser->at, "rwxailRWXAIL! \t");
        expect(parser, ")");
    }
    if (parser->failed || !accept(parser, ":"))
        return;
    const uint64_t origin = take_assignment(parser);
    const uint64_t length = take_assignment(parser);
    if (!parser->failed)
        vector_push(&parser->link->regions,
                    (struct region){.name = name, .origin = origin, .length = length});
}

static void read_script(struct parser *parser)
{
    bool in_memory = false;
    while (*parser->at) {
        const char *word = take_word(parser);
        if (!*word) {
            in_memory &= *parser->at != '}';
            parser->at += *parser->at != '\0';
        } else if (in_memory) {
            /* A name such as ram-2 is taken whole. */
            const size_t rest = *parser->at == '-' ? strcspn(parser->at, " \t\r\n(:") : 0;
            word = arena_format(&parser->link->arena, "%s%.*s", word, (int)rest, parser->at);
            parser->at += rest;
            take_region(parser, word);
        } else {
            in_memory = text_equals(word, "MEMORY") && accept(parser, "{");
        }
    }
}

void regions_read_scripts(struct link *link)
{
    vector_each (file, &link->mapped_files)
        if (file_kind_of((struct bytes){file->start, file->size}) == FILE_TEXT &&
            memmem(file->start, file->size, "MEMORY", strlen("MEMORY")))
            read_script(
                &(struct parser){.link = link, .at = arena_copy(&link->arena, file->start, file->size)});
}
