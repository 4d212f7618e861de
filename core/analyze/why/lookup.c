#include "core/analyze/why/explain.h"

#include <ctype.h>
#include <inttypes.h>

#include "core/analyze/patterns.h"
#include "core/analyze/strings/pieces.h"
#include "core/analyze/why/searches.h"
#include "core/base/sort.h"
#include "core/base/text.h"
#include "core/model/origin.h"

struct lookup {
    const struct link *link;
    subject_list *found;
    const char *what;
    const char *unescaped; /* with \n, \t and \r as reports show them */
    struct arena arena;
};

static void find_sections(subject_list *found, const struct link *link, const char *name)
{
    for (uint32_t row = 0; row < link->output_sections.count; row++)
        if (text_equals(link->output_sections.items[row].name, name))
            vector_push(found, (struct subject){.kind = SUBJECT_OUTPUT_SECTION, .row = row});
    for (uint32_t row = 0; row < link->sections.count; row++)
        if (link->sections.items[row].kind != SECTION_NULL &&
            text_equals(link->sections.items[row].name, name))
            vector_push(found, (struct subject){.kind = SUBJECT_SECTION, .row = row});
}

static const char *unescape(struct arena *arena, const char *text)
{
    static const char letters[] = "ntr";
    char *plain = arena_copy_string(arena, text);
    char *end = plain;
    for (; *text; text++) {
        const char *letter = text[0] == '\\' && text[1] ? strchr(letters, text[1]) : NULL;
        *end++ = *(letter ? &"\n\t\r"[letter - letters] : text);
        text += letter != NULL;
    }
    *end = '\0';
    return plain;
}

/* A message is rarely typed with its final newline. */
static bool is_text(const char *text, const char *typed)
{
    return text_starts_with(text, typed) && (!text[strlen(typed)] || text_equals(text + strlen(typed), "\n"));
}

static void try_piece(void *context, struct pooled_piece which, const char *text)
{
    const struct lookup *lookup = context;
    if (is_text(text, lookup->what) || is_text(text, lookup->unescaped))
        vector_push(lookup->found,
                    (struct subject){.kind = SUBJECT_PIECE, .row = which.piece, .pool = which.pool});
}

static void find_pieces(struct lookup *lookup, bool allocated)
{
    for (uint32_t row = 0; row < lookup->link->pools.count; row++)
        if (lookup->link->pools.items[row].allocated == allocated)
            pool_visit_texts(lookup->link, row, try_piece, lookup);
}

static void find_text_in(struct lookup *lookup, struct bytes bytes, uint64_t flags, struct subject subject)
{
    const size_t length = strlen(lookup->unescaped);
    if (!bytes.data || (flags & (FLAG_LOADED | FLAG_CODE)) != FLAG_LOADED)
        return;
    for (uint64_t from = 0; from < bytes.size; from = subject.offset + length) {
        const uint8_t *at = memmem(bytes.data + from, bytes.size - from, lookup->unescaped, length);
        if (!at)
            return;
        subject.offset = (uint64_t)(at - bytes.data);
        const char *text = subject.offset && isprint(at[-1]) ? NULL : bytes_string(bytes, subject.offset);
        if (text && is_text(text, lookup->unescaped))
            vector_push(lookup->found, subject);
    }
}

/* gcc -O0 puts literals in plain .rodata, and every compiler does so with arrays. */
static void find_unpooled_text(struct lookup *lookup)
{
    const struct link *link = lookup->link;
    for (uint32_t row = 0; row < link->sections.count; row++) {
        const struct input_section *section = &link->sections.items[row];
        if (section->fate != FATE_MERGED && !(section_is_mergeable(section) && section->pool != NO_ROW))
            find_text_in(lookup, section_bytes(section), section->flags,
                         (struct subject){.kind = SUBJECT_TEXT, .row = row});
    }
    if (lookup->found->count)
        return;
    for (uint32_t row = 0; row < link->output_sections.count; row++) {
        const struct output_section *section = &link->output_sections.items[row];
        if (section->kind == SECTION_BYTES)
            find_text_in(lookup, output_bytes(section), section->flags,
                         (struct subject){.kind = SUBJECT_OUTPUT_TEXT, .row = row});
    }
}

static bool parse_address(const char *text, uint64_t *address)
{
    if (text_starts_with(text, "0x") || text_starts_with(text, "0X"))
        text += 2;
    const size_t length = strlen(text);
    if (!length || strspn(text, "0123456789abcdefABCDEF") != length || length - strspn(text, "0") > 16)
        return false;
    *address = strtoull(text, NULL, 16);
    return true;
}

static bool has_addresses(const struct link *link)
{
    return link->has_output && link->output.kind != OUTPUT_RELOCATABLE;
}

static void find_address(struct lookup *lookup)
{
    uint64_t address = 0;
    if (!parse_address(lookup->what, &address) || !has_addresses(lookup->link))
        return;
    for (uint32_t row = 0; row < lookup->link->output_sections.count; row++) {
        const struct output_section *section = &lookup->link->output_sections.items[row];
        if (!(section->flags & FLAG_LOADED))
            continue;
        const uint64_t offset = address - section->address;
        const uint64_t stored_offset = address - output_load_address(section);
        if (offset < output_memory_size(section))
            vector_push(lookup->found,
                        (struct subject){.kind = SUBJECT_ADDRESS, .row = row, .offset = offset});
        if (output_has_load_image(section) && stored_offset < section->size)
            vector_push(lookup->found,
                        (struct subject){.kind = SUBJECT_LOAD_ADDRESS, .row = row, .offset = stored_offset});
    }
}

static uint32_t section_of(const struct link *link, struct subject subject)
{
    if (subject.kind == SUBJECT_SYMBOL)
        return link->symbols.items[subject.row].section;
    return subject.kind == SUBJECT_SECTION || subject.kind == SUBJECT_TEXT ? subject.row : NO_ROW;
}

static bool topic_is(enum topic asked, enum topic topic)
{
    return asked == topic || asked == TOPICS;
}

static void find_names(subject_list *found, const struct link *link, const char *name, enum topic topic)
{
    if (topic_is(topic, TOPIC_SYMBOL))
        find_symbols(found, link, name);
    if (topic_is(topic, TOPIC_SECTION))
        find_sections(found, link, name);
}

static bool is_named(struct lookup *lookup, const char *file, uint32_t row)
{
    const struct input *input = &lookup->link->inputs.items[row];
    return patterns_match_input(&(text_list){&file, 1, 1}, input) ||
           text_equals(input_label(&lookup->arena, input), file);
}

/* FILE:(NAME), as linkers and reports write it. */
static void find_in_file(struct lookup *lookup, enum topic topic)
{
    const struct link *link = lookup->link;
    const char *mark = strstr(lookup->what, ":(");
    if (!mark || !text_ends_with(mark + 2, ")") || !mark[3])
        return;
    const char *file = arena_copy(&lookup->arena, lookup->what, (size_t)(mark - lookup->what));
    subject_list named = {0};
    find_names(&named, link, arena_copy(&lookup->arena, mark + 2, strlen(mark + 2) - 1), topic);
    vector_each (subject, &named) {
        const uint32_t section = section_of(link, *subject);
        if (section == NO_ROW)
            continue;
        const uint32_t owner = subject->kind == SUBJECT_SYMBOL
                                   ? symbol_owner(link, &link->symbols.items[subject->row])
                                   : section_owner(link, section);
        if (is_named(lookup, file, owner) || is_named(lookup, file, link->sections.items[section].input))
            vector_push(lookup->found, *subject);
    }
    vector_free(&named);
}

/* Without its 0x, as nm prints it, a number is an address only if it can be no word. */
static bool looks_like_address(const char *what)
{
    uint64_t address = 0;
    return isdigit((unsigned char)what[0]) && parse_address(what, &address);
}

static void find_all(struct lookup *lookup, enum topic topic)
{
    const subject_list *found = lookup->found;
    if (topic == TOPIC_ADDRESS || (topic == TOPICS && looks_like_address(lookup->what)))
        find_address(lookup);
    find_names(lookup->found, lookup->link, lookup->what, topic);
    if (!found->count)
        find_in_file(lookup, topic);
    if (!topic_is(topic, TOPIC_STRING))
        return;
    const uint32_t names = found->count;
    find_pieces(lookup, true);
    if (!names && (!found->count || lookup->link->inputs.count))
        find_unpooled_text(lookup);
    if (!found->count || topic == TOPIC_STRING)
        find_pieces(lookup, false);
}

/* Within one fate: global and weak symbols, then such as f.cold, then strings. */
static unsigned prominence(const struct link *link, struct subject subject)
{
    if (subject.kind != SUBJECT_SYMBOL)
        return subject_topic(subject) == TOPIC_STRING ? 3 : 0;
    const uint8_t binding = link->symbols.items[subject.row].binding;
    return binding == BINDING_LOCAL ? 2 : binding == BINDING_WEAK;
}

static unsigned remoteness(const struct link *link, struct subject subject)
{
    static const unsigned by_fate[FATES] = {[FATE_FOLDED] = 1, [FATE_UNKNOWN] = 2, [FATE_DISCARDED] = 3};
    const uint32_t row = section_of(link, subject);
    if (row == NO_ROW)
        return 0;
    const struct input_section *section = &link->sections.items[row];
    return link->inputs.items[section->input].used == USAGE_UNUSED ? FATES : by_fate[section->fate];
}

static bool address_error(const struct link *link, const char *what, struct error *error)
{
    uint64_t address = 0;
    if (!parse_address(what, &address))
        return error_set(error, "'%s' is not an address in hex, such as 0x401000", what);
    if (!has_addresses(link))
        return error_set(error, "%s: objects have no addresses; add the executable or shared object", what);
    const bool moves = link->output.kind != OUTPUT_EXECUTABLE && link->output.kind != OUTPUT_STATIC;
    return error_set(error, "%s: no section holds the address 0x%" PRIx64 "%s", link->output.path, address,
                     moves ? "; from an address of a running process, subtract the load address" : "");
}

static const char *where_else(const struct link *link)
{
    if (link->from_report)
        return "; a saved report has no debug strings and no text outside the pools";
    if (link->inputs.count)
        return "";
    return link->output.has_symbol_table ? "; add the objects to see what the linker discarded"
                                         : "; it is stripped, so add the objects or --debug-file";
}

static bool no_match_error(struct lookup *lookup, enum topic topic, struct error *error)
{
    const struct link *link = lookup->link;
    if (topic == TOPIC_ADDRESS || (topic == TOPICS && looks_like_address(lookup->what)))
        return address_error(link, lookup->what, error);
    const char *near = near_names(&lookup->arena, link, lookup->what, topic);
    return error_set(error, "%s: no %s is '%.1000s'%s", link->has_output ? link->output.path : "the objects",
                     topic == TOPICS ? "symbol, section or string" : topic_words[topic], lookup->what,
                     near ? arena_format(&lookup->arena, "; did you mean %s?", near) : where_else(link));
}

bool subjects_find(subject_list *found, const struct link *link, const char *what, enum topic topic,
                   struct error *error)
{
    if (!*what)
        return error_set(error, "nothing to look for: name a symbol, an address, a section or a string");
    struct lookup lookup = {.link = link, .found = found, .what = what};
    lookup.unescaped = unescape(&lookup.arena, what);
    find_all(&lookup, topic);
    sort_largest_first(subject, found,
                       ~((uint64_t)remoteness(link, *subject) << 32 | prominence(link, *subject)));
    const bool matched = found->count || no_match_error(&lookup, topic, error);
    arena_free(&lookup.arena);
    return matched;
}
