#include "ui/tui/scene.h"

#include "ui/text/paths.h"

static void label_inputs(struct scene *scene)
{
    const struct link *link = scene->link;
    struct short_paths paths;
    short_paths_make(&paths, link);
    scene->inputs = arena_allocate(&scene->arena, link->inputs.count, sizeof *scene->inputs);
    for (uint32_t row = 0; row < link->inputs.count; row++) {
        struct input shortened = link->inputs.items[row];
        shortened.file = short_path(&paths, shortened.file);
        scene->inputs[row] = (struct input_name){shortened.file, input_label(&scene->arena, &shortened)};
    }
    short_paths_free(&paths);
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
