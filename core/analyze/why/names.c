/* Finds symbols by their raw or demangled names. */
#include "core/analyze/why/searches.h"

#include <ctype.h>

#include "core/analyze/offsets.h"
#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/model/demangle.h"
#include "core/model/identity.h"
#include "core/model/linkers.h"

struct name_search {
    const struct link *link;
    const char *what;
    size_t length;
    /* Demangling is slow, so the first pass tries only the names that hold this word. */
    const char *word;
    size_t word_length;
    struct number_table claimed; /* by claim_key(): where the output has a subject of this name */
    subject_list *found;
};

/* A template's demangled name starts with its return type. */
static bool ends_with_name(const struct name_search *search, const char *demangled, size_t length)
{
    if (length < search->length ||
        memcmp(demangled + length - search->length, search->what, search->length) != 0)
        return false;
    const size_t before = length - search->length;
    return !before || (demangled[before - 1] == ' ' && strchr(search->what, '<') &&
                       !strstr(demangled, " for ") && !strstr(demangled, "thunk to "));
}

static bool spelling_matches(const struct name_search *search, const struct symbol *symbol, const char *name)
{
    if ((strncmp(name, search->what, search->length) == 0 &&
         (!name[search->length] || name[search->length] == '@')) ||
        (format_traits_of(search->link)->prefixes_names &&
         text_equals(name_without_prefix(search->link, name), search->what)))
        return symbol->type != SYMBOL_SECTION && symbol->type != SYMBOL_FILE;
    if (name[0] != '_' || !symbol_is_named(symbol) ||
        (search->word_length && !memmem(name, strlen(name), search->word, search->word_length)))
        return false;
    char *demangled = demangle_copy(name);
    const bool matches = demangled && (ends_with_name(search, demangled, strlen(demangled)) ||
                                       ends_with_name(search, demangled, demangled_name_length(demangled)));
    free(demangled);
    return matches;
}

/* LLVM's full LTO tells statics of one name apart by a bare number. */
static size_t length_before_lto(const struct link *link, const struct symbol *symbol, bool is_of_input)
{
    const size_t length = name_length_before_lto(symbol->name);
    const struct input *input = is_of_input && symbol->section != NO_ROW
                                    ? &link->inputs.items[link->sections.items[symbol->section].input]
                                    : NULL;
    const char *dot = input && input->source && text_equals(input->source, "ld-temp.o")
                          ? memrchr(symbol->name, '.', length)
                          : NULL;
    return dot && dot + 1 + strspn(dot + 1, "0123456789") == symbol->name + length
               ? (size_t)(dot - symbol->name)
               : length;
}

static bool name_matches(const struct name_search *search, const struct symbol *symbol, bool is_of_input)
{
    const char *name = symbol->name;
    if (spelling_matches(search, symbol, name))
        return true;
    if ((name[0] != '_' && name[0] != search->what[0]) || !strchr(name, '.'))
        return false;
    const size_t length = length_before_lto(search->link, symbol, is_of_input);
    char *before = name[length] ? memcpy(memory_zeroed(length + 1, 1), name, length) : NULL;
    const bool matches = before && spelling_matches(search, symbol, before);
    free(before);
    return matches;
}

static uint64_t claim_key(const char *name, uint32_t output, uint64_t offset)
{
    return hash_combine(hash_bytes(name, strcspn(name, "@")), offset_key(output, offset));
}

/* True the first time. */
static bool claim(struct name_search *search, const char *name, uint32_t output, uint64_t offset)
{
    return !++*number_table_slot(&search->claimed, claim_key(name, output, offset));
}

static void add_definition(struct name_search *search, uint32_t row)
{
    const struct link *link = search->link;
    const struct symbol *symbol = &link->symbols.items[row];
    vector_push(search->found, (struct subject){.kind = SUBJECT_SYMBOL, .row = row});
    if (symbol->section == NO_ROW) {
        claim(search, symbol->name, NO_ROW, symbol->value);
        return;
    }
    const struct input_section *section = &link->sections.items[symbol->section];
    if (section_has_offset(section) && !section->shrunk_by)
        claim(search, symbol->name, section->output, section->offset + symbol->value);
    else if (section_has_offset(section) || (section->fate == FATE_MERGED && section->data))
        claim(search, symbol->name, section->output, UINT64_MAX);
}

/* Where the input gives no exact offset, its claim is on the whole output section. */
static bool is_accounted_for(struct name_search *search, const struct symbol *symbol)
{
    return number_table_find(&search->claimed, claim_key(symbol->name, symbol->section, UINT64_MAX)) !=
               NO_ROW ||
           !claim(search, symbol->name, symbol->section, symbol->value);
}

static void search_names(struct name_search *search)
{
    const struct link *link = search->link;
    const uint32_t before = search->found->count;
    struct subject undefined = {.row = NO_ROW};
    for (uint32_t row = 0; row < link->symbols.count; row++) {
        const struct symbol *symbol = &link->symbols.items[row];
        if ((symbol->undefined && undefined.row != NO_ROW) || !name_matches(search, symbol, true))
            continue;
        if (symbol->undefined)
            undefined = (struct subject){.kind = SUBJECT_SYMBOL, .row = row};
        else
            add_definition(search, row);
    }
    for (uint32_t row = 0; row < link->output_symbols.count; row++) {
        const struct symbol *symbol = &link->output_symbols.items[row];
        const struct subject subject = {.kind = SUBJECT_OUTPUT_SYMBOL, .row = row};
        if (!name_matches(search, symbol, false))
            continue;
        if (!symbol->undefined && !is_accounted_for(search, symbol))
            vector_push(search->found, subject);
        else if (symbol->undefined && (undefined.row == NO_ROW || symbol->exported))
            undefined = subject;
    }
    /* An archive member that was not extracted may define what the output imports. */
    if (undefined.row != NO_ROW &&
        (search->found->count == before || undefined.kind == SUBJECT_OUTPUT_SYMBOL))
        vector_push(search->found, undefined);
}

static bool is_word_letter(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

/* The last identifier before any parameters or template arguments. */
static void pick_word(struct name_search *search)
{
    const char *end = search->what + strcspn(search->what, "(<");
    const char *start = end;
    while (start > search->what && is_word_letter(start[-1]))
        start--;
    search->word = start;
    search->word_length = (size_t)(end - start);
}

void find_symbols(subject_list *found, const struct link *link, const char *what)
{
    struct name_search search = {.link = link, .what = what, .length = strlen(what), .found = found};
    const uint32_t before = found->count;
    pick_word(&search);
    search_names(&search);
    /* Mangling abbreviates some words, such as `operator` and `allocator`. */
    if (found->count == before && search.word_length && strpbrk(what, " :<(")) {
        search.word_length = 0;
        search_names(&search);
    }
    number_table_free(&search.claimed);
}
