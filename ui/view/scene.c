#include "ui/view/scene.h"

#include "core/analyze/size/sizes.h"
#include "core/base/text.h"
#include "core/model/demangle.h"

void scene_shorten_paths(struct scene *scene)
{
    const struct link *link = scene->link;
    vector_each (input, &link->inputs) {
        if (input > link->inputs.items && text_equals(input[-1].file, input->file))
            continue;
        const char *name = path_base_name(input->file);
        uint32_t *count = text_table_slot(&scene->base_names, 0, name, strlen(name));
        *count = *count == NO_ROW ? 1 : *count + 1;
    }
    scene->inputs = arena_allocate(&scene->arena, link->inputs.count, sizeof *scene->inputs);
    for (uint32_t row = 0; row < link->inputs.count; row++) {
        struct input shortened = link->inputs.items[row];
        shortened.file = scene_path(scene, shortened.file);
        scene->inputs[row] = (struct input_name){shortened.file, input_label(&scene->arena, &shortened)};
    }
}

void scene_explore(struct scene *scene)
{
    scene->medium = MEDIUM_SCREEN;
    scene->limit = UINT32_MAX;
    scene->demangles = true;
    scene_shorten_paths(scene);
    for (enum reason reason = REASON_NONE + 1; reason < REASONS; reason++)
        scene->reason_labels[reason] = arena_format(&scene->arena, "(%s)", reason_words[reason]);
}

void scene_free(struct scene *scene)
{
    text_table_free(&scene->base_names);
    names_free(&scene->names);
    for (struct size_answer *answer = scene->size_answers; answer; answer = answer->next)
        tree_free(&answer->tree);
    arena_free(&scene->arena);
}

const char *scene_path(const struct scene *scene, const char *path)
{
    const char *name = path_base_name(path);
    return path[0] == '/' && text_table_find(&scene->base_names, 0, name, strlen(name)) == 1 ? name : path;
}

const char *scene_input(struct scene *scene, uint32_t input)
{
    return scene->inputs ? scene->inputs[input].label
                         : input_label(&scene->arena, &scene->link->inputs.items[input]);
}

/* A screen is drawn again and again, so its names are kept. */
const char *scene_name(struct scene *scene, const char *raw)
{
    if (!on_screen(scene))
        return demangle(&scene->arena, raw);
    return scene->demangles ? names_demangled(&scene->names, raw) : raw;
}
