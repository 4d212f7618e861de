#include "ui/markdown/markdown.h"

#include <ctype.h>

#include "core/base/text.h"
#include "ui/view/escape.h"

/* A sentence may quote a name of any length, and a comment must stay short enough to post. */
enum {
    LONGEST_NAME = 160,
    LONGEST_SENTENCE = 400,
    LONGEST_COMMENT = 64000 /* GitHub takes 65,536 characters, and a job may add a few lines */
};

struct document {
    VECTOR(char) text;
    bool is_cut;
    uint32_t fitting_size; /* of the whole lines that a comment can hold, */
    bool fits_in_listing;  /* and whether they end within a listing */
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
    for (const char *at = arena_format_list(&document->arena, format, arguments); *at; at++)
        vector_push(&document->text, *at);
    va_end(arguments);
}

static void allow_cut(struct document *document, bool is_in_listing)
{
    document->is_cut = document->text.count > LONGEST_COMMENT;
    if (!document->is_cut) {
        document->fitting_size = document->text.count;
        document->fits_in_listing = is_in_listing;
    }
}

/* Text from a file is set as code, unless it is faint. A table is split at its pipes before code spans are
 * read, so even there they need a backslash. */
static void put_cell(struct document *document, enum column_kind kind, struct value cell)
{
    if (kind >= COLUMN_WORD || cell.style == STYLE_FAINT) {
        put(document, "%s", markdown_text(&document->arena, cell.text));
        return;
    }
    for (const char *at = markdown_code(&document->arena, cell.text); *at; at++) {
        if (*at == '|')
            vector_push(&document->text, '\\');
        vector_push(&document->text, *at);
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
    for (uint32_t row = 0; row < grid->depths.count; row++) {
        put_row(document, grid, row);
        allow_cut(document, false);
    }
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
void markdown_sheet(struct stream *stream, const struct sheet *sheet, bool fits_comment)
{
    static const char listing_end[] = "```\n\n</details>\n";
    struct document document = {0};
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
        const bool is_in_listing = block->kind == BLOCK_LISTING || block->kind == BLOCK_CODE;
        allow_cut(&document, is_in_listing);
        if (next && next->kind == BLOCK_CODE)
            continue;
        if (is_in_listing)
            put(&document, listing_end);
        if (!(next && is_item(block) && is_item(next) && !next->follows_gap))
            put(&document, "\n");
    }
    if (fits_comment && document.is_cut) {
        document.text.count = document.fitting_size;
        put(&document, "%s\n*The rest would not fit in a comment; `--all` writes it.*\n",
            document.fits_in_listing ? listing_end : "");
    }
    if (document.text.count)
        stream_write(stream, document.text.items, document.text.count);
    vector_free(&document.text);
    arena_free(&document.arena);
}
