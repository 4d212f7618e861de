#include "cmd/show.h"

#include "cmd/options.h"
#include "ui/markdown/markdown.h"
#include "ui/text/sheet.h"

struct sheet sheet_for(struct invocation *invocation, const struct link *link, uint32_t limit)
{
    struct scene *scene = arena_allocate(&invocation->arena, 1, sizeof *scene);
    const bool is_page = invocation->format == FORMAT_HTML;
    *scene = (struct scene){.link = link,
                            .gate = &invocation->gate,
                            .medium = invocation->format == FORMAT_MARKDOWN || is_page ? MEDIUM_DOCUMENT
                                                                                       : MEDIUM_LOG,
                            .limit = limit,
                            .is_page = is_page,
                            .width = is_page ? 0 : invocation->printer.width,
                            .jobs = invocation->jobs,
                            .exact_sizes = option_given(invocation, "bytes")};
    scene_shorten_paths(scene);
    return (struct sheet){.scene = scene};
}

void show_sheet(struct invocation *invocation, struct sheet *sheet)
{
    if (invocation->format == FORMAT_MARKDOWN)
        markdown_sheet(invocation->printer.stream, sheet, !option_given(invocation, "all"));
    else
        print_sheet(&invocation->printer, sheet);
    scene_free(sheet->scene);
    sheet_free(sheet);
}

void exploration_open(struct exploration *exploration, struct scene *scene, uint64_t page_size)
{
    *exploration = (struct exploration){0};
    contributions_measure(&exploration->contributions, scene->link);
    prefixes_make(&exploration->prefixes, scene->link, page_size);
    pool_study_make(&exploration->study, scene->link, &(struct pool_question){0});
    link_graph_build(&exploration->graph, scene->link);
    scene->contributions = &exploration->contributions;
    scene->prefixes = &exploration->prefixes;
    scene->study = &exploration->study;
    scene->graph = &exploration->graph;
}

void exploration_close(struct exploration *exploration)
{
    link_graph_free(&exploration->graph);
    pool_study_free(&exploration->study);
    prefixes_free(&exploration->prefixes);
    contributions_free(&exploration->contributions);
}
