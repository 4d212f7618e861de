#include "ui/text/paths.h"

#include "core/base/text.h"

void short_paths_make(struct short_paths *paths, const struct link *link)
{
    *paths = (struct short_paths){0};
    vector_each (input, &link->inputs) {
        if (input > link->inputs.items && text_equals(input[-1].file, input->file))
            continue;
        const char *name = path_base_name(input->file);
        uint32_t *count = text_table_slot(&paths->counts, 0, name, strlen(name));
        *count = *count == NO_ROW ? 1 : *count + 1;
    }
}

void short_paths_free(struct short_paths *paths)
{
    text_table_free(&paths->counts);
}

const char *short_path(const struct short_paths *paths, const char *path)
{
    const char *name = path_base_name(path);
    return path[0] == '/' && text_table_find(&paths->counts, 0, name, strlen(name)) == 1 ? name : path;
}
