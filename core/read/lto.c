#include "core/read/lto.h"

#include "core/base/text.h"

bool lto_is_temporary(const char *path)
{
    const char *name = path_base_name(path);
    return text_equals(name, "lto.tmp") || text_starts_with(name, "lto-llvm-") || strstr(path, ".lto.") ||
           strstr(name, ".ltrans") || strstr(name, ".debug.temp.o") || strstr(name, "debugobjtem") ||
           text_starts_with(name, "llvmcache-") || text_ends_with(name, ".thinlto.o");
}

static bool link_used_lto(const struct sources *sources, enum input_kind kind)
{
    vector_each (source, &sources->objects) {
        const struct input *input = &source->input;
        if (!input->optional &&
            (kind == INPUT_SLIM_LTO ? !!strstr(path_base_name(input->file), ".ltrans")
                                    : input->lto_kind == INPUT_ELF && lto_is_temporary(input->file)))
            return true;
    }
    return elf_shows_lto(sources->output, kind);
}

void lto_set_fat_objects_aside(struct sources *sources)
{
    bool asked[INPUT_KINDS] = {0};
    bool used_lto[INPUT_KINDS] = {0};
    vector_each (source, &sources->objects) {
        struct input *input = &source->input;
        const enum input_kind kind = source->input.lto_kind;
        if (!sources->output || kind == INPUT_ELF || input->kind != INPUT_ELF ||
            (input->symbol_count && lto_is_temporary(input->file)))
            continue;
        if (!asked[kind])
            used_lto[kind] = link_used_lto(sources, kind);
        asked[kind] = true;
        if (used_lto[kind]) {
            input->kind = kind;
            input->section_count = input->symbol_count = 0;
        }
    }
}

static const char *way_to_keep(const struct link *link, bool is_gcc)
{
    if (is_gcc)
        return "link with -save-temps, and give the *.ltrans.o and *.debug.temp.o files too";
    if (link->output.linker == LINKER_LLD)
        return "link with -Wl,--save-temps, and give the *.lto.*o files too";
    if (link->output.linker)
        return "link with -Wl,-plugin-opt=save-temps, and give the *.lto.o* files too";
    return "link with -Wl,--save-temps (lld) or -Wl,-plugin-opt=save-temps (other linkers), and give the "
           "*.lto.*o* files too";
}

void lto_warn(struct link *link)
{
    const struct input *first = NULL;
    uint32_t count = 0;
    const struct input *gone = NULL;
    vector_each (input, &link->inputs) {
        const bool is_temporary = !input->member && lto_is_temporary(input->file);
        if (input->kind == INPUT_ELF && is_temporary)
            return;
        if (input->kind == INPUT_MISSING && is_temporary && !gone)
            gone = input;
        if ((input->kind == INPUT_BITCODE || input->kind == INPUT_SLIM_LTO) && !count++)
            first = input;
    }
    if (first) {
        const bool is_gcc = first->kind == INPUT_SLIM_LTO;
        const char *others = count > 1 ? arena_format(&link->arena, " (as are %u more)", count - 1) : "";
        link_warn(link, "%s: is %s%s, so the linker's real inputs were the LTO temporaries; %s",
                  input_label(&link->arena, first),
                  is_gcc ? "GCC LTO bytecode (a slim or fat object)" : "LLVM bitcode", others,
                  way_to_keep(link, is_gcc));
    } else if (gone) {
        link_warn(link, "%s: is an LTO temporary that is gone, so only what the map says is known of it; %s",
                  gone->file,
                  way_to_keep(link, strstr(gone->file, ".ltrans") || strstr(gone->file, "debug")));
    }
}
