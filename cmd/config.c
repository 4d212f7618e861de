#include "cmd/config.h"

#include "cmd/arguments.h"
#include "cmd/gate.h"
#include "cmd/options.h"
#include "cmd/region_options.h"
#include "core/base/text.h"
#include "core/read/lines.h"

static const struct option_spec *find_gate_option(const char *name, size_t length)
{
    const struct option_spec *spec = find_option(layout_options, name, length);
    spec = spec ? spec : find_option(region_options, name, length);
    return spec ? spec : find_option(limit_options, name, length);
}

static bool split_line(char *line, text_list *words, struct error *error)
{
    bool unclosed = false;
    words->count = 0;
    for (char *word = line_next_word(&line, &unclosed); word; word = line_next_word(&line, &unclosed))
        vector_push(words, word);
    return !unclosed || error_set(error, "a quote is never closed");
}

/* Takes `name`, `name VALUE`, `name=VALUE` or `name = VALUE` from the words at `*at`. */
static bool take_option(struct invocation *config, const text_list *words, uint32_t *at)
{
    const char *word = words->items[(*at)++];
    const char *name = word + (text_starts_with(word, "--") ? 2 : 0);
    const size_t length = strcspn(name, "=");
    const struct option_spec *spec = find_gate_option(name, length);
    if (!spec && *at > 1 && name == word)
        return error_set(&config->error, "'%s' is left over; put quotes around a value that has spaces",
                         word);
    if (!spec || text_equals(spec->name, "config"))
        return error_set(
            &config->error,
            "'%.*s' cannot stand in a config, which holds the gate's options; see 'secmap check --help'",
            (int)strcspn(word, "="), word);
    const char *value = name[length] ? name + length + 1 : NULL;
    if (value && !spec->value)
        return error_set(&config->error, "--%s takes no value", spec->name);
    if (spec->value && !value && *at < words->count && text_equals(words->items[*at], "="))
        ++*at;
    if (spec->value && !value && *at < words->count)
        value = words->items[(*at)++];
    if (spec->value && !value)
        return error_set(&config->error, "--%s needs a value: --%s %s", spec->name, spec->name, spec->value);
    vector_push(&config->options,
                (struct given_option){spec, value ? arena_copy_string(&config->arena, value) : NULL, 0});
    return true;
}

/* Each line is judged alone, as an invocation of its own, so that an error can give its number. */
static bool read_line(struct invocation *config, char *line, text_list *words)
{
    config->options.count = 0;
    if (!split_line(line, words, &config->error))
        return false;
    for (uint32_t at = 0; at < words->count;)
        if (!take_option(config, words, &at))
            return false;
    return policy_from_options(config, &(struct policy){0}) && region_options_apply(config);
}

static bool read_config(struct invocation *invocation, const char *path)
{
    struct invocation config = {0};
    struct lines lines = {0};
    text_list words = {0};
    bool is_read = lines_open(&lines, path, "a config", &invocation->error);
    for (char *line = NULL; is_read && (line = lines_next(&lines));) {
        is_read = read_line(&config, line, &words) ||
                  error_set(&invocation->error, "%s:%u: %s", path, lines.number, config.error.message);
        vector_each (option, &config.options)
            if (invocation->command->gate_use == GATE_WHOLE ||
                !find_option(limit_options, option->spec->name, strlen(option->spec->name)))
                vector_push(&invocation->options, *option);
    }
    arena_adopt(&invocation->arena, &config.arena);
    vector_free(&config.options);
    vector_free(&words);
    lines_close(&lines);
    return is_read;
}

bool config_apply(struct invocation *invocation)
{
    const text_list paths = option_texts(invocation, "config");
    option_list typed = invocation->options;
    invocation->options = (option_list){0};
    bool is_read = true;
    vector_each (path, &paths)
        is_read = is_read && read_config(invocation, *path);
    vector_each (option, &typed)
        vector_push(&invocation->options, *option);
    vector_free(&typed);
    return is_read;
}
