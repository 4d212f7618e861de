/* Suggestions for a word that names nothing. */
#include "core/analyze/why/searches.h"

#include <ctype.h>

#include "core/analyze/strings/pieces.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/model/demangle.h"

enum {
    MOST_SUGGESTIONS = 5,
    LONGEST_SUGGESTION = 200,
    LONGEST_MISSPELT = 128,
    MOST_EDITS = 3,
    SHORTEST_PART = 3
};

static const size_t FAR = SIZE_MAX;

struct suggestion {
    const char *text;
    size_t distance;
};

struct nearest {
    const char *what;
    size_t length;
    struct suggestion list[MOST_SUGGESTIONS]; /* nearest first */
    size_t count;
    struct arena *arena;
};

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, replacements and swaps of neighbours, whatever the case; FAR beyond `limit`. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length, size_t limit)
{
    if (a_length > LONGEST_MISSPELT || a_length > b_length + limit || b_length > a_length + limit)
        return FAR;
    size_t rows[3][LONGEST_MISSPELT + 1];
    for (size_t i = 0; i <= a_length; i++)
        rows[0][i] = i;
    for (size_t j = 1; j <= b_length; j++) {
        size_t *row = rows[j % 3];
        const size_t *above = rows[(j - 1) % 3];
        size_t least = row[0] = j;
        for (size_t i = 1; i <= a_length; i++) {
            row[i] = smaller_of(smaller_of(above[i], row[i - 1]) + 1,
                                above[i - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                row[i] = smaller_of(row[i], rows[(j - 2) % 3][i - 2] + 1);
            least = smaller_of(least, row[i]);
        }
        if (least > limit)
            return FAR;
    }
    const size_t distance = rows[b_length % 3][a_length];
    return distance > limit ? FAR : distance;
}

/* Misspellings come first, and then the texts that contain the word, shortest first. */
static size_t distance_to(const struct nearest *nearest, const char *text, size_t length)
{
    const size_t limit = smaller_of((nearest->length + 2) / 5, MOST_EDITS);
    const size_t edits = edit_distance(nearest->what, nearest->length, text, length, limit);
    if (edits != FAR)
        return edits;
    return nearest->length >= SHORTEST_PART && strcasestr(text, nearest->what) ? MOST_EDITS + length : FAR;
}

static void offer(struct nearest *nearest, const char *text, size_t distance)
{
    if (distance == FAR ||
        (nearest->count == MOST_SUGGESTIONS && distance >= nearest->list[MOST_SUGGESTIONS - 1].distance))
        return;
    for (size_t i = 0; i < nearest->count; i++)
        if (text_equals(nearest->list[i].text, text))
            return;
    size_t at = nearest->count < MOST_SUGGESTIONS ? nearest->count++ : MOST_SUGGESTIONS - 1;
    for (; at && nearest->list[at - 1].distance > distance; at--)
        nearest->list[at] = nearest->list[at - 1];
    nearest->list[at] = (struct suggestion){arena_copy_string(nearest->arena, text), distance};
}

static void offer_text(struct nearest *nearest, const char *text)
{
    if (*text)
        offer(nearest, text, distance_to(nearest, text, strlen(text)));
}

static void offer_demangled(struct nearest *nearest, char *demangled)
{
    const size_t whole = distance_to(nearest, demangled, strlen(demangled));
    if (whole <= MOST_EDITS) {
        offer(nearest, demangled, whole);
        return;
    }
    const size_t length = demangled_name_length(demangled);
    demangled[length] = '\0';
    size_t distance = distance_to(nearest, demangled, length);
    const char *last_colon = strrchr(demangled, ':');
    if (last_colon) {
        const size_t unqualified = distance_to(nearest, last_colon + 1, strlen(last_colon + 1));
        if (unqualified <= MOST_EDITS)
            distance = smaller_of(distance, unqualified);
    }
    /* Wrong parameters after the right name. */
    if (strncmp(nearest->what, demangled, length) == 0 && nearest->what[length] == '(')
        distance = 1;
    offer(nearest, demangled, distance);
}

static void offer_symbols(struct nearest *nearest, const struct symbol *symbols, uint32_t count,
                          struct text_table *seen)
{
    for (uint32_t row = 0; row < count; row++) {
        const char *name = symbols[row].name;
        if (!symbol_is_named(&symbols[row]) || strchr(name, '@'))
            continue;
        uint32_t *slot = text_table_slot(seen, 0, name, strlen(name));
        if (*slot != NO_ROW)
            continue;
        *slot = row;
        char *demangled =
            nearest->what[0] == '_' && isupper((unsigned char)nearest->what[1]) ? NULL : demangle_copy(name);
        if (demangled)
            offer_demangled(nearest, demangled);
        else
            offer_text(nearest, name);
        free(demangled);
    }
}

static void offer_piece(void *context, struct pooled_piece which, const char *text)
{
    (void)which;
    offer_text(context, text);
}

static void offer_all(struct nearest *nearest, const struct link *link, enum topic topic)
{
    if (topic == TOPICS || topic == TOPIC_SYMBOL) {
        struct text_table seen = {0};
        offer_symbols(nearest, link->output_symbols.items, link->output_symbols.count, &seen);
        offer_symbols(nearest, link->symbols.items, link->symbols.count, &seen);
        text_table_free(&seen);
    }
    /* With -ffunction-sections every symbol is part of a section's name, which would only repeat it. */
    if (topic == TOPIC_SECTION || (topic == TOPICS && (nearest->what[0] == '.' || !nearest->count))) {
        vector_each (section, &link->output_sections)
            offer_text(nearest, section->name);
        vector_each (section, &link->sections)
            offer_text(nearest, section->name);
    }
    for (uint32_t row = 0; row < link->pools.count; row++) {
        const struct pool *pool = &link->pools.items[row];
        if (pool->is_strings && (topic == TOPIC_STRING || (topic == TOPICS && pool->allocated)))
            pool_visit_texts(link, row, offer_piece, nearest);
    }
}

const char *near_names(struct arena *arena, const struct link *link, const char *what, enum topic topic)
{
    struct nearest nearest = {.what = what, .length = strlen(what), .arena = arena};
    offer_all(&nearest, link, topic);
    const char *names = NULL;
    for (size_t i = 0; i < nearest.count; i++) {
        const char *text = nearest.list[i].text;
        const char *separator = i + 1 == nearest.count ? " or " : ", ";
        names = arena_format(arena, "%s%s'%.*s%s'", names ? names : "", names ? separator : "",
                             LONGEST_SUGGESTION, text, strlen(text) > LONGEST_SUGGESTION ? "..." : "");
    }
    return names;
}
