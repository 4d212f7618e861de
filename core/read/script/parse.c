/*     SIZE = 64K;
 *     MEMORY { FLASH (rx) : ORIGIN = 0x8000000, LENGTH = SIZE  INCLUDE more_regions.ld }
 *     REGION_ALIAS("CODE", FLASH);
 *     SECTIONS { .data : { *(.data) . += 16; } >RAM AT>CODE }
 *
 * INCLUDE may stand wherever a statement does, so each kind of block is a function that takes one statement.
 */
#include <ctype.h>
#include <strings.h>

#include "core/base/text.h"
#include "core/read/limits.h"
#include "core/read/script/script.h"

typedef void statement_reader(struct scanner *scanner);

static void add_flaw(struct scanner *scanner, const char *cause)
{
    struct script *script = scanner->script;
    if (!script->has_failed && script->flaws.count < MAX_SCRIPT_FLAWS)
        vector_push(&script->flaws, arena_format(&script->arena, "%s: %s", scan_position(scanner), cause));
}

static void give_up(struct scanner *scanner, const char *cause)
{
    add_flaw(scanner, cause);
    scanner->script->has_failed = true;
}

static bool require(struct scanner *scanner, bool is_there, const char *what)
{
    if (is_there || scanner->script->has_failed)
        return !scanner->script->has_failed;
    struct arena *arena = &scanner->script->arena;
    const int shown = scan_peek(scanner) ? (int)smaller_of(strcspn(scanner->at, " \t\r\n"), 40) : 0;
    give_up(scanner,
            arena_format(arena, "%s, where a GNU linker script has %s",
                         shown ? arena_format(arena, "has '%.*s'", shown, scanner->at) : "ends", what));
    return false;
}

static bool expect(struct scanner *scanner, const char *mark)
{
    return scan_accept(scanner, mark)
               ? true
               : require(scanner, false, arena_format(&scanner->script->arena, "'%s'", mark));
}

/* Moves past the mark that closes a bracket which is open. */
static void skip_through(struct scanner *scanner, const char *mark)
{
    (void)scan_to(scanner, mark);
    (void)expect(scanner, mark);
}

static bool accept_keyword(struct scanner *scanner, const char *keyword)
{
    struct scanner ahead = *scanner;
    const bool is_there = scan_accept(&ahead, keyword) && strchr(" \t\r\n\"/({>", *ahead.at);
    *scanner = is_there ? ahead : *scanner;
    return is_there;
}

static void read_statements(struct scanner *scanner, statement_reader *read);

static void read_file(struct script *script, const struct script_file *file, statement_reader *read)
{
    struct scanner scanner = {script, file, file->text};
    script->bytes_read += strlen(file->text);
    if (script->bytes_read >> 20 >= MAX_SCRIPT_MIB)
        give_up(&scanner,
                arena_format(&script->arena, "the scripts are over %d MiB, the limit", MAX_SCRIPT_MIB));
    read_statements(&scanner, read);
    (void)require(&scanner, !scan_peek(&scanner), "a command");
}

static void read_include(struct scanner *scanner, statement_reader *read)
{
    struct script *script = scanner->script;
    const char *name = scan_word(scanner);
    if (!require(scanner, *name, "the name of a file"))
        return;
    if (script->nesting == MAX_NESTING || script->includes++ >= MAX_SCRIPT_INCLUDES) {
        give_up(scanner, script->nesting == MAX_NESTING
                             ? "INCLUDE is nested too deeply; a script may include itself"
                             : "there are too many INCLUDE commands");
        return;
    }
    const char *path = script_locate(scanner, name);
    struct script_file *file = path ? script_load(script, path) : NULL;
    if (!path)
        add_flaw(scanner, arena_format(&script->arena,
                                       "includes %.200s, which was not found; give it, or its folder, with "
                                       "another --script",
                                       name));
    if (!file)
        return;
    file->is_included = true;
    script->nesting++;
    read_file(script, file, read);
    script->nesting--;
}

/* Up to a closing brace, or the end of the file. */
static void read_statements(struct scanner *scanner, statement_reader *read)
{
    for (char next; (next = scan_peek(scanner)) && next != '}';) {
        if (next == ';' || next == ',')
            scanner->at++;
        else if (accept_keyword(scanner, "INCLUDE"))
            read_include(scanner, read);
        else
            read(scanner);
    }
}

static bool read_block(struct scanner *scanner, statement_reader *read)
{
    if (expect(scanner, "{"))
        read_statements(scanner, read);
    return expect(scanner, "}");
}

/* Returns the assignment, or null if there is none here. */
static const struct assignment *read_assignment(struct scanner *scanner)
{
    static const char *const operators[] = {"=", "+=", "-=", "*=", "/=", "<<=", ">>=", "&=", "|=", "^="};
    struct scanner ahead = *scanner;
    struct assignment assignment = {.name = scan_symbol(&ahead)};
    const bool is_wrapped =
        IS_ONE_OF(assignment.name, "PROVIDE", "PROVIDE_HIDDEN", "HIDDEN") && scan_accept(&ahead, "(");
    assignment.is_provided = is_wrapped && assignment.name[0] == 'P';
    assignment.name = is_wrapped ? scan_symbol(&ahead) : assignment.name;
    size_t sign = 0;
    while (sign < COUNT_OF(operators) && !scan_accept(&ahead, operators[sign]))
        sign++;
    if (!*assignment.name || sign == COUNT_OF(operators))
        return NULL;
    if (sign)
        assignment.compound = operators[sign][0];
    assignment.expression = *scanner = ahead;
    if (is_wrapped)
        skip_through(scanner, ")");
    else
        (void)require(scanner, scan_to(scanner, ";,"), "';'");
    struct script *script = scanner->script;
    vector_push(&script->assignments, assignment);
    return &script->assignments.items[script->assignments.count - 1];
}

/* `spelling` may be cut short, as in "org" and "l". */
static struct scanner read_bound(struct scanner *scanner, const char *spelling, const char *abbreviation)
{
    struct scanner start = *scanner;
    const char *word = scan_symbol(scanner);
    if (require(&start,
                *word && (strncasecmp(word, spelling, strlen(word)) == 0 || text_equals(word, abbreviation)),
                spelling))
        (void)expect(scanner, "=");
    start = *scanner;
    (void)require(scanner, expression_skip(scanner), "an expression");
    (void)scan_accept(scanner, ",");
    return start;
}

static void read_region(struct scanner *scanner)
{
    struct script *script = scanner->script;
    struct script_region region = {.name = scan_word(scanner)};
    if (!require(scanner, *region.name, "the name of a region"))
        return;
    if (scan_accept(scanner, "("))
        skip_through(scanner, ")");
    (void)expect(scanner, ":");
    region.bounds[0] = read_bound(scanner, "ORIGIN", "org");
    region.bounds[1] = read_bound(scanner, "LENGTH", "len");
    /* A file that is cut short may have lost the end of a number. */
    if (!require(scanner, scan_peek(scanner) || script->nesting, "'}'"))
        return;
    struct script_region *earlier = script_find_region(script, region.name);
    region.is_redeclared = earlier;
    if (earlier)
        *earlier = region;
    else if (script->regions.count < MAX_REGIONS)
        vector_push(&script->regions, region);
    else
        give_up(scanner, "there are too many regions");
}

static void read_alias(struct scanner *scanner)
{
    struct region_alias alias = {.name = scan_word(scanner)};
    (void)expect(scanner, ",");
    alias.region = scan_word(scanner);
    if (scanner->script->aliases.count == MAX_REGIONS)
        give_up(scanner, "there are too many aliases of regions");
    if (expect(scanner, ")"))
        vector_push(&scanner->script->aliases, alias);
}

/* As in `. = ALIGN(8)` and `. = .`, but not `. = ALIGN(8) + 1K` or `. = ALIGN(. + 1K, 8)`. */
static bool only_aligns(const struct assignment *assignment)
{
    struct scanner scanner = assignment->expression;
    if (scan_accept(&scanner, "."))
        return scan_peek(&scanner) == ';';
    if (assignment->compound || !accept_keyword(&scanner, "ALIGN") || !scan_accept(&scanner, "("))
        return false;
    if (scan_accept(&scanner, ".") && scan_accept(&scanner, "+"))
        return false;
    return scan_to(&scanner, ")") && scan_accept(&scanner, ")") && scan_peek(&scanner) == ';';
}

static void read_section_content(struct scanner *scanner)
{
    struct script_section *section = &scanner->script->sections.items[scanner->script->sections.count - 1];
    const struct assignment *assignment = read_assignment(scanner);
    if (assignment) {
        section->reserves |= text_equals(assignment->name, ".") && !only_aligns(assignment);
        return;
    }
    const char *word = scan_word(scanner);
    section->has_contents |= !IS_ONE_OF(word, "ASSERT", "FILL");
    if (scan_accept(scanner, "("))
        skip_through(scanner, ")");
    else if (!*word)
        (void)expect(scanner, ":"); /* as in lib.a:member.o(.text) */
}

/* What follows the closing brace applies to the sections from the row `first` on. */
static void read_placement(struct scanner *scanner, uint32_t first)
{
    const char *region = scan_accept(scanner, ">") ? scan_word(scanner) : NULL;
    const char *load_region =
        accept_keyword(scanner, "AT") && expect(scanner, ">") ? scan_word(scanner) : NULL;
    while (scan_accept(scanner, ":"))
        (void)scan_word(scanner);
    /* An expression for the fill would run into a /DISCARD/ that follows it. */
    if (scan_accept(scanner, "=") && (scan_symbol(scanner), scan_accept(scanner, "(")))
        skip_through(scanner, ")");
    for (uint32_t row = first; row < scanner->script->sections.count; row++) {
        scanner->script->sections.items[row].region = region;
        scanner->script->sections.items[row].load_region = load_region;
    }
}

/* The address, type and attributes, up to the opening brace. */
static void read_section_header(struct scanner *scanner, struct script_section *section)
{
    while (scan_to(scanner, "({;") && scan_accept(scanner, "(")) {
        struct scanner inside = *scanner;
        const char *type = scan_symbol(&inside);
        section->is_noload |= text_equals(type, "NOLOAD");
        section->is_unallocated |= IS_ONE_OF(type, "COPY", "INFO", "DSECT", "OVERLAY");
        skip_through(scanner, ")");
    }
}

static void read_output_section(struct scanner *scanner)
{
    struct script *script = scanner->script;
    struct script_section section = {.name = scan_word(scanner)};
    if (!require(scanner, *section.name, "the name of a section"))
        return;
    read_section_header(scanner, &section);
    vector_push(&script->sections, section);
    if (read_block(scanner, read_section_content))
        read_placement(scanner, script->sections.count - 1);
}

static void read_in_sections(struct scanner *scanner)
{
    const uint32_t first = scanner->script->sections.count;
    if (read_assignment(scanner))
        return;
    if (accept_keyword(scanner, "ASSERT") || accept_keyword(scanner, "ENTRY")) {
        if (expect(scanner, "("))
            skip_through(scanner, ")");
    } else if (accept_keyword(scanner, "OVERLAY") || scan_accept(scanner, "OVERLAY:")) {
        (void)scan_to(scanner, "{;");
        if (read_block(scanner, read_output_section))
            read_placement(scanner, first);
    } else {
        read_output_section(scanner);
    }
}

static void read_command(struct scanner *scanner)
{
    if (read_assignment(scanner))
        return;
    struct scanner start = *scanner;
    const char *word = scan_symbol(scanner);
    if (text_equals(word, "MEMORY")) {
        (void)read_block(scanner, read_region);
    } else if (IS_ONE_OF(word, "SECTIONS", "OVERWRITE_SECTIONS")) {
        (void)read_block(scanner, read_in_sections);
    } else if (text_equals(word, "REGION_ALIAS") && scan_accept(scanner, "(")) {
        read_alias(scanner);
    } else if (text_equals(word, "INSERT")) {
        (void)scan_symbol(scanner);
        (void)scan_word(scanner);
    } else if (IS_ONE_OF(word, "PHDRS", "VERSION") && scan_accept(scanner, "{")) {
        skip_through(scanner, "}");
    } else if (isupper((unsigned char)*word) && scan_accept(scanner, "(")) {
        skip_through(scanner, ")");
    } else {
        (void)require(&start, text_ends_with(word, "_ALLOCATION") || text_ends_with(word, "FLOAT"),
                      "a command");
    }
}

void script_parse(struct script *script, const struct script_file *file)
{
    read_file(script, file, read_command);
    script->has_failed = false;
}
