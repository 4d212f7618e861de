#include "ui/view/names.h"

#include "core/base/bytes.h"
#include "core/base/parallel.h"
#include "core/model/demangle.h"

enum {
    BATCH = 512
};

struct preparation {
    struct names *names;
    struct arena arenas[MAX_JOBS];
};

static bool looks_mangled(const char *text)
{
    text += text[0] == '_' && text[1] == '_'; /* as in Mach-O */
    return text[0] == '_' && (text[1] == 'Z' || text[1] == 'R');
}

/* -ffunction-sections names a section .text._Z3foov, and section_title() puts a symbol after a space. Null
 * if nothing in the name is mangled. */
static const char *mangled_part(const char *raw)
{
    const char *space = raw[0] == '.' || raw[0] == '_' ? strchr(raw, ' ') : NULL;
    if (space && looks_mangled(space + 1))
        return space + 1;
    if (raw[0] != '.')
        return looks_mangled(raw) ? raw : NULL;
    for (const char *dot = raw; dot; dot = strchr(dot + 1, '.'))
        if (looks_mangled(dot + 1))
            return dot + 1;
    return NULL;
}

static const char *demangle_within(struct arena *arena, const char *raw)
{
    const char *part = mangled_part(raw);
    char *demangled = demangle_copy(part);
    if (!demangled)
        return raw;
    const size_t start = (size_t)(part - raw);
    const size_t length = strlen(demangled);
    char *whole = arena_allocate(arena, start + length + 1, 1);
    memcpy(mempcpy(whole, raw, start), demangled, length + 1);
    free(demangled);
    return whole;
}

static uint32_t row_of(struct names *names, const char *raw)
{
    if (!raw || !mangled_part(raw))
        return NO_ROW;
    uint32_t *row = number_table_slot(&names->rows, (uintptr_t)raw);
    if (*row == NO_ROW) {
        *row = names->texts.count;
        vector_push(&names->texts, raw);
    }
    return *row;
}

void names_want(struct names *names, const char *raw)
{
    row_of(names, raw);
}

static void prepare_batch(void *context, uint32_t batch, unsigned worker)
{
    struct preparation *preparation = context;
    struct names *names = preparation->names;
    const uint64_t first = names->ready + (uint64_t)batch * BATCH;
    for (uint64_t row = first; row < smaller_of(first + BATCH, names->texts.count); row++)
        names->texts.items[row] = demangle_within(&preparation->arenas[worker], names->texts.items[row]);
}

void names_prepare(struct names *names, unsigned jobs)
{
    struct preparation preparation = {.names = names};
    parallel_for(jobs, (names->texts.count - names->ready + BATCH - 1) / BATCH, prepare_batch, &preparation);
    for (unsigned worker = 0; worker < jobs; worker++)
        arena_adopt(&names->arena, &preparation.arenas[worker]);
    names->ready = names->texts.count;
}

const char *names_demangled(struct names *names, const char *raw)
{
    const uint32_t row = row_of(names, raw);
    if (row == NO_ROW)
        return raw;
    for (; names->ready <= row; names->ready++)
        names->texts.items[names->ready] = demangle_within(&names->arena, names->texts.items[names->ready]);
    return names->texts.items[row];
}

void names_free(struct names *names)
{
    number_table_free(&names->rows);
    vector_free(&names->texts);
    arena_free(&names->arena);
    *names = (struct names){0};
}
