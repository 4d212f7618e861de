#include "core/analyze/suggest/suggest.h"

#include "core/analyze/suggest/grouping.h"

const char *const suggestion_kind_words[SUGGESTION_KINDS] = {"script", "order"};

void suggestion_line(struct suggestion *suggestion, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vector_push(&suggestion->lines, arena_format_list(&suggestion->arena, format, arguments));
    va_end(arguments);
}

void suggestion_note(struct suggestion *suggestion, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vector_push(&suggestion->notes, arena_format_list(&suggestion->arena, format, arguments));
    va_end(arguments);
}

bool suggestion_start(struct suggestion *suggestion, const struct link *link, struct error *error)
{
    const struct output *output = &link->output;
    if (!link->has_output || output->from_map)
        return error_set(error,
                         "a suggestion depends on how the program was linked; give the linked file too");
    if (output->kind == OUTPUT_RELOCATABLE)
        return error_set(error, "%s: is relocatable, and the final link lays it out; give that link",
                         output->path);
    if (output->rewritten)
        return error_set(error, "%s: no longer has the linker's layout; give the file that the linker wrote",
                         output->path);
    suggestion->own_script = own_script_sign(&suggestion->arena, link);
    return suggestion->linker || suggestion->own_script ||
           error_set(error, "%s: does not say which linker made it; name it with --linker", output->path);
}

void suggestion_free(struct suggestion *suggestion)
{
    vector_free(&suggestion->lines);
    vector_free(&suggestion->notes);
    arena_free(&suggestion->arena);
}
