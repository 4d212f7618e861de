#include "cmd/show.h"

#include "cmd/options.h"
#include "ui/markdown/markdown.h"
#include "ui/text/sheet.h"

struct sheet sheet_for(struct invocation *invocation, const struct link *link, uint32_t limit)
{
    struct scene *scene = arena_allocate(&invocation->arena, 1, sizeof *scene);
    *scene = (struct scene){.link = link,
                            .gate = &invocation->gate,
                            .medium = invocation->format == FORMAT_MARKDOWN ? MEDIUM_DOCUMENT : MEDIUM_LOG,
                            .limit = limit,
                            .width = invocation->printer.width,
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
    discard_sheet(sheet);
}

void discard_sheet(struct sheet *sheet)
{
    scene_free(sheet->scene);
    sheet_free(sheet);
}
