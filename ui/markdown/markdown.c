#include "ui/markdown/markdown.h"

#include <ctype.h>

#include "core/base/text.h"
#include "ui/view/escape.h"

/* A sentence may quote a name of any length, and a comment must stay short enough to post. */
enum {
    LONGEST_NAME = 160,
    LONGEST_SENTENCE = 400
};

struct document {
    struct stream *stream;
    struct arena arena;
};

/* A code span ends at a run of backticks as long as the one that opened it. */
const char *markdown_code(struct arena *arena, const char *text)
{
    text = text_shorten(arena, text, LONGEST_NAME);
    if (!*text)
        return "";
    size_t longest_run = 0;
    for (const char *at = strchr(text, '`'); at; at = strchr(at + strspn(at, "`"), '`'))
        longest_run = larger_of(longest_run, strspn(at, "`"));
    const char *fence = memset(arena_allocate(arena, longest_run + 2, 1), '`', longest_run + 1);
    const char *space = longest_run ? " " : "";
    return arena_format(arena, "%s%s%s%s%s", fence, space, text, space, fence);
}

/* Backslashes do not stop GitHub from linking @name, #1 or a web address, but a comment inside does. */
static bool starts_link(const char *at)
{
    return *at == '@' || *at == '#' || strncmp(at, "://", 3) == 0 || strncmp(at, "www.", 4) == 0;
}

const char *markdown_text(struct arena *arena, const char *text)
{
    static const char comment[] = "<!---->";
    text = text_shorten(arena, text, LONGEST_SENTENCE);
    char *escaped = arena_allocate(arena, strlen(text) + 1, sizeof comment + 1);
    for (char *to = escaped; *text; text++) {
        if (strchr("\\`*_[]<>|&~$!#", *text))
            *to++ = '\\';
        *to++ = *text;
        if (starts_link(text))
            to = stpcpy(to, comment);
    }
    return escaped;
}

PRINTF_LIKE(2, 3) static void put(struct document *document, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    stream_text(document->stream, arena_format_list(&document->arena, format, arguments));
    va_end(arguments);
}

/* Text from a file is set as code, unless it is faint. A table is split at its pipes before code spans are
 * read, so even there they need a backslash. */
static void put_cell(struct document *document, enum column_kind kind, struct value cell)
{
    if (kind >= COLUMN_WORD || cell.style == STYLE_FAINT) {
        stream_text(document->stream, markdown_text(&document->arena, cell.text));
        return;
    }
    for (const char *at = markdown_code(&document->arena, cell.text); *at; at++) {
        if (*at == '|')
            stream_byte(document->stream, '\\');
        stream_byte(document->stream, *at);
    }
}

/* A tree whose levels share one column is indented in it. */
static void put_row(struct document *document, const struct grid *grid, uint32_t row)
{
    for (unsigned column = 0; column < grid->column_count; column++) {
        if (!grid->used[column])
            continue;
        put(document, "| ");
        if (grid->level_count == 1 && column + 1 == grid->column_count)
            for (uint32_t depth = grid->depths.items[row]; depth; depth--)
                put(document, "&emsp;");
        if (grid_row(grid, row)[column].text)
            put_cell(document, grid->columns[column].kind, grid_row(grid, row)[column]);
        put(document, " ");
    }
    put(document, "|\n");
}

static void put_grid(struct document *document, const struct grid *grid)
{
    for (unsigned column = 0; column < grid->column_count; column++)
        if (grid->used[column])
            put(document, "| %s ", grid->columns[column].title ? grid->columns[column].title : "");
    put(document, "|\n");
    for (unsigned column = 0; column < grid->column_count; column++)
        if (grid->used[column])
            put(document, "|%s", column_holds_text(&grid->columns[column]) ? "---" : "--:");
    put(document, "|\n");
    for (uint32_t row = 0; row < grid->depths.count; row++)
        put_row(document, grid, row);
}

/* A heading needs no colon to lead into what follows. */
static void put_heading(struct document *document, const char *marks, const char *label, const char *words)
{
    put(document, "%s%s%.*s\n", marks, label, (int)strlen(words) - text_ends_with(words, ":"), words);
}

/* What is set in is an item of a list, but for the line that ends a table. */
static bool is_item(const struct block *block)
{
    return block->kind == BLOCK_FACT || (block->depth && block->kind == BLOCK_FINDING) ||
           (block->depth && block->kind == BLOCK_LINE && !block->ends_grid);
}

static void put_words(struct document *document, const struct block *block)
{
    struct arena *arena = &document->arena;
    const char *label = markdown_text(arena, block->label ? block->label : "");
    const char *name = markdown_code(arena, block->name ? block->name : "");
    const char *text = markdown_text(arena, block->text);
    const char *aside = markdown_text(arena, block->aside ? block->aside : "");
    const char *words = arena_format(arena, "%s%s%s", name, text, aside);
    if (is_item(block))
        put(document, "%*s- ", 2 * (int)(block->depth + (block->kind == BLOCK_FACT && !*label)), "");
    if (block->kind == BLOCK_TITLE || block->kind == BLOCK_HEADING)
        put_heading(document, block->kind == BLOCK_TITLE ? "### " : "#### ", label, words);
    else if (block->kind == BLOCK_LISTING)
        put_heading(document, "<details><summary>\n\n", label, words);
    else if (block->kind == BLOCK_NOTE)
        put(document, "> %c%s: %s\n", toupper((unsigned char)*label), label + 1, words);
    else if (block->kind == BLOCK_FINDING)
        put(document, "**%s**%s%s%s: %s\n", label, *aside ? " (" : "", aside, *aside ? ")" : "", text);
    else if (block->kind == BLOCK_FACT && *label)
        put(document, "**%s**: %s\n", label, words);
    else
        put(document, "%s%s\n", label, words);
}

/* No line of code can close its fence: each has a mark and then a label or an indent. */
void markdown_sheet(struct stream *stream, const struct sheet *sheet)
{
    struct document document = {.stream = stream};
    vector_each (block, &sheet->blocks) {
        const struct block *next = block + 1 < sheet->blocks.items + sheet->blocks.count ? block + 1 : NULL;
        if (block->kind == BLOCK_GRID)
            put_grid(&document, block->grid);
        else if (block->kind == BLOCK_CODE)
            put(&document, "%s\n", escape_text(&document.arena, block->text));
        else
            put_words(&document, block);
        if (block->kind == BLOCK_LISTING)
            put(&document, "\n</summary>\n\n```diff\n");
        if (next && next->kind == BLOCK_CODE)
            continue;
        if (block->kind == BLOCK_LISTING || block->kind == BLOCK_CODE)
            put(&document, "```\n\n</details>\n");
        if (!(next && is_item(block) && is_item(next) && !next->follows_gap))
            put(&document, "\n");
    }
    arena_free(&document.arena);
}
