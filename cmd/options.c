#include "cmd/options.h"

#include "core/analyze/quantity.h"
#include "core/base/text.h"

bool option_given(const struct invocation *invocation, const char *name)
{
    vector_each (option, &invocation->options)
        if (text_equals(option->spec->name, name))
            return true;
    return false;
}

const char *option_text(const struct invocation *invocation, const char *name)
{
    const char *value = NULL;
    vector_each (option, &invocation->options)
        if (text_equals(option->spec->name, name))
            value = option->value;
    return value;
}

text_list option_texts(struct invocation *invocation, const char *name)
{
    text_list values = {.items =
                            arena_allocate(&invocation->arena, invocation->options.count, sizeof(char *))};
    vector_each (option, &invocation->options)
        if (text_equals(option->spec->name, name))
            values.items[values.count++] = option->value;
    return values;
}

bool option_number(struct invocation *invocation, const char *name, uint32_t least, uint32_t most,
                   uint32_t *value)
{
    const char *text = option_text(invocation, name);
    if (!text)
        return true;
    const bool is_number = *text && !text[strspn(text, "0123456789")];
    const unsigned long long number = strtoull(text, NULL, 10);
    if (!is_number || number < least || number > most)
        return error_set(&invocation->error, "--%s: '%s' is not a whole number from %u to %u", name, text,
                         least, most);
    *value = (uint32_t)number;
    return true;
}

bool option_size(struct invocation *invocation, const char *name, uint64_t *value)
{
    const char *text = option_text(invocation, name);
    return !text || parse_size(text, value) ||
           error_set(&invocation->error, "--%s: '%s' is not a size, such as 4096, 64K, 2MiB or 0x200000",
                     name, text);
}

bool option_page_size(struct invocation *invocation, uint64_t *value)
{
    if (!option_size(invocation, "page-size", value))
        return false;
    return (*value && !(*value & (*value - 1))) ||
           error_set(&invocation->error, "--page-size: '%s' is not a power of two, such as 4K, 16K or 2M",
                     option_text(invocation, "page-size"));
}

bool option_percent(struct invocation *invocation, const char *name, double *value)
{
    const char *text = option_text(invocation, name);
    return !text || (parse_percent(text, value) && *value <= 100) ||
           error_set(&invocation->error, "--%s: '%s' is not a percentage from 0 to 100", name, text);
}

bool choose_word(struct invocation *invocation, const char *name, const char *word, const char *const *words,
                 unsigned count, unsigned *index)
{
    if (term_from_word(words, count, word, index))
        return true;
    const char *choices = "";
    for (unsigned i = 0; i < count; i++)
        if (words[i])
            choices = arena_format(&invocation->arena, "%s%s%s", choices, *choices ? ", " : "", words[i]);
    return error_set(&invocation->error, "--%s: '%s' is not one of %s", name, word, choices);
}

bool option_choice(struct invocation *invocation, const char *name, const char *const *words, unsigned count,
                   unsigned *index)
{
    const char *text = option_text(invocation, name);
    return !text || choose_word(invocation, name, text, words, count, index);
}

bool option_row_limit(struct invocation *invocation, uint32_t *limit)
{
    if (option_given(invocation, "all"))
        *limit = UINT32_MAX;
    return option_number(invocation, "top", 0, UINT32_MAX, limit);
}
