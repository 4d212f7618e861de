#include "core/analyze/patterns.h"

#include <fnmatch.h>

#include "core/base/text.h"
#include "core/model/demangle.h"
#include "core/model/identity.h"

bool pattern_matches(const char *pattern, const char *name)
{
    return text_equals(pattern, name) || (strpbrk(pattern, "*?[\\") && fnmatch(pattern, name, 0) == 0);
}

bool patterns_match(const text_list *patterns, const char *name)
{
    vector_each (pattern, patterns)
        if (pattern_matches(*pattern, name))
            return true;
    return false;
}

bool patterns_match_symbol(const text_list *patterns, const char *name)
{
    if (patterns_match(patterns, name))
        return true;
    const size_t length = patterns->count ? name_length_before_lto(name) : strlen(name);
    if (name[length]) {
        struct arena scratch = {0};
        const bool matched_before = patterns_match_symbol(patterns, arena_copy(&scratch, name, length));
        arena_free(&scratch);
        if (matched_before)
            return true;
    }
    char *demangled = patterns->count ? demangle_copy(name) : NULL;
    if (!demangled)
        return false;
    bool matches = patterns_match(patterns, demangled);
    if (!matches) {
        demangled[demangled_name_length(demangled)] = '\0';
        matches = patterns_match(patterns, demangled);
    }
    free(demangled);
    return matches;
}

static bool patterns_match_path(const text_list *patterns, const char *path)
{
    return patterns_match(patterns, path) || patterns_match(patterns, path_base_name(path)) ||
           (text_starts_with(path, "./") && patterns_match(patterns, path + 2));
}

bool patterns_match_input(const text_list *patterns, const struct input *input)
{
    if (patterns_match_path(patterns, input->file))
        return true;
    if (!input->member || !patterns->count)
        return false;
    struct arena scratch = {0};
    const char *label = input_label(&scratch, input);
    const bool matches = patterns_match_path(patterns, input->member) || patterns_match(patterns, label) ||
                         patterns_match(patterns, label + (path_base_name(input->file) - input->file));
    arena_free(&scratch);
    return matches;
}
