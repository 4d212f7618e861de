#include "ui/tui/scene.h"

#include "core/base/text.h"

enum {
    SEVERAL = NO_ROW - 1
};

static uint32_t *first_with_base_name(struct text_table *table, const struct input *input)
{
    const char *name = path_base_name(input->file);
    return text_table_slot(table, 0, name, strlen(name));
}

static void label_inputs(struct scene *scene)
{
    const struct input *inputs = scene->link->inputs.items;
    const uint32_t count = scene->link->inputs.count;
    struct text_table table = {0};
    for (uint32_t row = 0; row < count; row++) {
        uint32_t *first = first_with_base_name(&table, &inputs[row]);
        if (*first == NO_ROW)
            *first = row;
        else if (*first != SEVERAL && !text_equals(inputs[*first].file, inputs[row].file))
            *first = SEVERAL;
    }
    scene->inputs = arena_allocate(&scene->arena, count, sizeof *scene->inputs);
    for (uint32_t row = 0; row < count; row++) {
        struct input shortened = inputs[row];
        if (*first_with_base_name(&table, &shortened) != SEVERAL)
            shortened.file = path_base_name(shortened.file);
        scene->inputs[row] = (struct input_name){shortened.file, input_label(&scene->arena, &shortened)};
    }
    text_table_free(&table);
}

void scene_init(struct scene *scene)
{
    scene->demangles = true;
    contributions_measure(&scene->contributions, scene->link);
    prefixes_make(&scene->prefixes, scene->link, DEFAULT_PAGE_SIZE);
    link_graph_build(&scene->graph, scene->link);
    missed_savings_find(&scene->missed, scene->link, NULL);
    label_inputs(scene);
    for (enum reason reason = REASON_NONE + 1; reason < REASONS; reason++)
        scene->reason_labels[reason] = arena_format(&scene->arena, "(%s)", reason_words[reason]);
}

void scene_deinit(struct scene *scene)
{
    contributions_free(&scene->contributions);
    prefixes_free(&scene->prefixes);
    link_graph_free(&scene->graph);
    missed_savings_free(&scene->missed);
    names_free(&scene->names);
    arena_free(&scene->arena);
}

const char *scene_name(struct scene *scene, const char *raw)
{
    return scene->demangles ? names_demangled(&scene->names, raw) : raw;
}
