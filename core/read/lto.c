#include "core/read/lto.h"

#include <dirent.h>

#include "core/base/text.h"
#include "core/model/origin.h"
#include "core/read/file.h"

#define RUST_ENDING ".rcgu.o"

enum {
    FIRST_NAMING_LLD = 17 /* whose map names the temporaries as it keeps them */
};

bool lto_is_temporary(const char *path)
{
    const char *name = path_base_name(path);
    return text_equals(name, "lto.tmp") || text_starts_with(name, "lto-llvm-") || strstr(path, ".lto.") ||
           strstr(name, ".ltrans") || strstr(name, ".debug.temp.o") || strstr(name, "debugobjtem") ||
           text_starts_with(name, "llvmcache-") || text_ends_with(name, ".thinlto.o");
}

/* What a temporary's name says of its original. */
struct original_name {
    struct bytes stem;   /* of a plain object, without its extension; or the name of an archive */
    struct bytes member; /* no data for a plain object */
};

static struct bytes text_between(const char *start, const char *end)
{
    return (struct bytes){(const uint8_t *)start, (uint64_t)(end - start)};
}

/* lld writes app.lto.a.o and app.lto.libx.a(m.o at 4458).o beside the original. rustc writes app.M.rcgu.o for
 * the member M of an rlib. */
static struct original_name parse_name(const char *path)
{
    const char *name = path_base_name(path);
    const char *end = strchr(name, '\0');
    if (text_ends_with(name, RUST_ENDING RUST_ENDING)) {
        const char *member = strchr(name, '.') + 1;
        return (struct original_name){.member = text_between(member, end - strlen(RUST_ENDING))};
    }
    const char *start = strstr(name, ".lto.");
    if (!start || !text_ends_with(start + strlen(".lto."), ".o"))
        return (struct original_name){0};
    start += strlen(".lto.");
    const char *open = strchr(start, '(');
    const char *at = open && text_ends_with(name, ").o") ? strstr(open, " at ") : NULL;
    return at ? (struct original_name){text_between(start, open), text_between(open + 1, at)}
              : (struct original_name){.stem = text_between(start, end - strlen(".o"))};
}

static uint64_t key_of(struct original_name name)
{
    return hash_combine(name.stem.size ? hash_bytes(name.stem.data, (size_t)name.stem.size) : 0,
                        name.member.size ? hash_bytes(name.member.data, (size_t)name.member.size) : 1);
}

uint64_t lto_key_of_temporary(const char *path)
{
    return key_of(parse_name(path));
}

uint64_t lto_key_of_original(const struct input *input)
{
    const char *name = path_base_name(input->file);
    const char *extension = input->member ? NULL : strrchr(name, '.');
    struct original_name named = {.stem = text_between(name, extension ? extension : strchr(name, '\0'))};
    if (input->member)
        named.member = text_between(input->member, strchr(input->member, '\0'));
    if (input->member && text_ends_with(input->member, RUST_ENDING))
        named.stem.size = 0;
    return key_of(named);
}

/* The linker never sees the rlibs that rustc compiled again, so one that was not given has only its name. */
static void add_rust_member(struct sources *sources, struct bytes name)
{
    struct arena *arena = &sources->link->arena;
    const char *member = arena_copy(arena, name.data, (size_t)name.size);
    const struct input input = {.file =
                                    arena_format(arena, "lib%.*s.rlib", (int)strcspn(member, "."), member),
                                .member = member,
                                .kind = INPUT_BITCODE};
    vector_push(&sources->objects, (struct source){.input = input, .file = NO_ROW, .row = NO_ROW});
}

static bool add_original(struct sources *sources, struct source temporary, struct original_name name)
{
    if (!name.stem.size) {
        add_rust_member(sources, name.member);
        return true;
    }
    struct arena *scratch = &sources->scratch;
    const char *base =
        arena_format(scratch, "%.*s%s", (int)name.stem.size, name.stem.data, name.member.data ? "" : ".o");
    const char *path = path_beside(scratch, sources->files.items[temporary.file].path, base);
    return !file_exists(path) ||
           sources_add_path(sources, path, path_beside(scratch, temporary.input.file, base),
                            ORIGIN_DIRECTORY);
}

static bool is_rust_object(const struct input *input)
{
    return !input->member && input->kind == INPUT_OBJECT && text_ends_with(input->file, RUST_ENDING);
}

/* rustc does its own LTO, and then gives the linker neither the standard library nor any other rlib that it
 * compiled again. A map leaves out what brought nothing, so only the dependency file shows that. */
static bool rustc_used_lto(const struct sources *sources)
{
    bool has_objects = false;
    vector_each (source, &sources->objects) {
        if (!is_rust_object(&source->input) || source->input.optional)
            continue;
        if (text_ends_with(source->input.file, RUST_ENDING RUST_ENDING))
            return true;
        has_objects = true;
    }
    if (!has_objects || !sources->request->deps)
        return false;
    vector_each (file, &sources->files)
        if (file->is_recorded && (text_starts_with(path_base_name(file->path), "libcore-") ||
                                  text_starts_with(path_base_name(file->path), "libstd-")))
            return false;
    return true;
}

static int is_rlib(const struct dirent *entry)
{
    return text_ends_with(entry->d_name, ".rlib");
}

static bool add_rlibs_beside(struct sources *sources, const char *neighbour)
{
    struct dirent **entries = NULL;
    const int count = scandir(path_beside(&sources->scratch, neighbour, "."), &entries, is_rlib, alphasort);
    bool done = true;
    for (int at = 0; at < count; at++) {
        const char *path = path_beside(&sources->scratch, neighbour, entries[at]->d_name);
        const uint32_t row = sources->files.count;
        done = done && (!file_exists(path) || sources_add_path(sources, path, path, ORIGIN_DIRECTORY));
        if (row < sources->files.count)
            sources->files.items[row].is_only_for_origins = true;
        free(entries[at]);
    }
    free(entries);
    return done;
}

/* Nothing names the rlibs of a fat LTO. Cargo keeps them beside the object, and the standard library lies
 * beside compiler_builtins. The hashes in Rust's symbols tell which of them were used. */
static bool add_rlibs(struct sources *sources)
{
    const char *neighbours[2] = {0};
    vector_each (file, &sources->files) {
        if (file->is_recorded && text_ends_with(file->path, RUST_ENDING RUST_ENDING))
            return true;
        if (file->is_recorded && text_ends_with(file->path, RUST_ENDING))
            neighbours[0] = file->path;
        else if (file->is_recorded && text_starts_with(path_base_name(file->path), "libcompiler_builtins-"))
            neighbours[1] = file->path;
    }
    return !neighbours[0] || (add_rlibs_beside(sources, neighbours[0]) &&
                              (!neighbours[1] || add_rlibs_beside(sources, neighbours[1])));
}

bool lto_add_originals(struct sources *sources)
{
    if (rustc_used_lto(sources) && !add_rlibs(sources))
        return false;
    const uint32_t count = sources->objects.count;
    struct number_table known = {0};
    bool done = true;
    for (uint32_t row = 0; row < count && done; row++) {
        const struct source source = sources->objects.items[row];
        if (source.input.member || source.input.optional || source.left_out || source.file == NO_ROW)
            continue;
        const struct original_name name = parse_name(source.input.file);
        if (!name.stem.size && name.member.size < strlen(RUST_ENDING))
            continue;
        for (uint32_t other = known.count ? count : 0; other < count; other++)
            *number_table_slot(&known, lto_key_of_original(&sources->objects.items[other].input)) = other;
        done = number_table_find(&known, key_of(name)) != NO_ROW || add_original(sources, source, name);
    }
    number_table_free(&known);
    return done;
}

static bool link_used_lto(const struct sources *sources, enum input_kind kind)
{
    vector_each (source, &sources->objects) {
        const struct input *input = &source->input;
        if (!input->optional &&
            (kind == INPUT_SLIM_LTO ? !!strstr(path_base_name(input->file), ".ltrans")
                                    : input->lto_kind == INPUT_OBJECT && lto_is_temporary(input->file)))
            return true;
    }
    const struct format *format = format_of_link(sources->link);
    return format->shows_lto && format->shows_lto(sources->output, kind);
}

static void set_code_aside(struct input *input, enum input_kind kind)
{
    input->kind = kind;
    input->section_count = input->symbol_count = 0;
}

static void set_fat_objects_aside(struct sources *sources)
{
    bool asked[INPUT_KINDS] = {0};
    bool used_lto[INPUT_KINDS] = {0};
    vector_each (source, &sources->objects) {
        struct input *input = &source->input;
        const enum input_kind kind = source->input.lto_kind;
        if (!sources->output || kind == INPUT_OBJECT || input->kind != INPUT_OBJECT ||
            (input->symbol_count && lto_is_temporary(input->file)))
            continue;
        if (!asked[kind])
            used_lto[kind] = link_used_lto(sources, kind);
        asked[kind] = true;
        if (used_lto[kind])
            set_code_aside(input, kind);
    }
}

/* The options that keep the temporaries also keep the bytecode of each step on the way. */
static bool is_by_product(const struct input *input)
{
    static const char *const endings[] = {".0.preopt.bc", ".1.promote.bc", ".2.internalize.bc",
                                          ".3.import.bc", ".4.opt.bc",     ".5.precodegen.bc",
                                          ".index.bc"};
    const char *name = path_base_name(input->file);
    if (input->kind != INPUT_BITCODE)
        return input->lto_kind == INPUT_SLIM_LTO && !input->symbol_count && strstr(name, ".ltrans");
    for (size_t i = 0; i < COUNT_OF(endings) && input->optional; i++)
        if (text_ends_with(name, endings[i]))
            return true;
    return input->optional && strstr(name, ".rcgu.") && text_ends_with(name, ".bc");
}

static void sort_rust_inputs(struct sources *sources)
{
    if (!rustc_used_lto(sources))
        return;
    vector_each (source, &sources->objects) {
        struct input *input = &source->input;
        input->made_by_lto |= is_rust_object(input);
        if (!input->member || source->file == NO_ROW)
            continue;
        const struct known_file *archive = &sources->files.items[source->file];
        if (input->embeds_bitcode && !archive->is_recorded && text_ends_with(input->member, RUST_ENDING) &&
            !text_starts_with(input->member, "compiler_builtins"))
            set_code_aside(input, INPUT_BITCODE);
        source->left_out |= archive->is_only_for_origins && input->kind != INPUT_BITCODE;
    }
}

void lto_sort_inputs(struct sources *sources)
{
    set_fat_objects_aside(sources);
    vector_each (source, &sources->objects) {
        struct input *input = &source->input;
        if (input->member)
            continue;
        source->left_out |= is_by_product(input);
        input->made_by_lto = !input_is_bytecode(input) && lto_is_temporary(input->file);
    }
    sort_rust_inputs(sources);
}

static bool lies_beside_output(const struct link *link, const struct input *input)
{
    struct arena scratch = {0};
    const bool is_beside =
        file_is_same(path_beside(&scratch, input->file, "."), path_beside(&scratch, link->output.path, "."));
    arena_free(&scratch);
    return is_beside;
}

static bool originals_lie_beside_output(const struct link *link)
{
    for (uint32_t row = 0; row < link->inputs.count; row = link_end_of_file(link, row))
        if (input_is_bytecode(&link->inputs.items[row]) &&
            !lies_beside_output(link, &link->inputs.items[row]))
            return false;
    return true;
}

/* Most temporaries are written beside the output, and named after it. But those of lld's ThinLTO and GCC's
 * debug info lie beside each original, where only the linker's map finds them all. */
static const char *way_to_keep(struct link *link, bool is_gcc)
{
    const struct output *output = &link->output;
    const char *option = is_gcc                         ? "-save-temps"
                         : output->linker == LINKER_LLD ? "-Wl,--save-temps"
                                                        : "-Wl,-plugin-opt=save-temps";
    if (!link->has_output)
        return arena_format(&link->arena,
                            "link with %s, and with -Wl,-Map=FILE, and give the linked file and --map FILE",
                            option);
    const bool is_old_lld =
        output->linker == LINKER_LLD && !linker_is_at_least(output, LINKER_LLD, FIRST_NAMING_LLD);
    const bool has_debug_info = link_find_output_section(link, ".debug_info") != NO_ROW;
    const bool may_be_scattered = is_gcc ? has_debug_info : output->linker == LINKER_LLD && !is_old_lld;
    if (link->map_path && !is_old_lld)
        return arena_format(&link->arena, "link with %s, and give the new map", option);
    if (may_be_scattered && (is_gcc || !originals_lie_beside_output(link)))
        return arena_format(&link->arena, "link with %s, and with -Wl,-Map=%s.map, and add --map %s.map",
                            option, output->path, output->path);
    /* GCC leaves these two extensions out of the names. */
    const bool is_cut = is_gcc && (text_ends_with(output->path, ".exe") ||
                                   text_equals(path_base_name(output->path), "a.out"));
    return arena_format(&link->arena, "link with %s, and give the %.*s%s files too", option,
                        (int)(strlen(output->path) - (is_cut ? strlen(".exe") : 0)), output->path,
                        is_gcc                         ? ".lt*.o"
                        : is_old_lld                   ? "*.lto.o"
                        : output->linker == LINKER_LLD ? ".lto.*o"
                                                       : ".lto.o*");
}

void lto_warn(struct link *link)
{
    const struct input *first = NULL;
    uint32_t count = 0;
    const struct input *gone = NULL;
    vector_each (input, &link->inputs) {
        if (input->kind == INPUT_OBJECT && input->made_by_lto)
            return;
        if (input->kind == INPUT_MISSING && input->made_by_lto && !gone)
            gone = input;
        if (input_is_bytecode(input) && !count++)
            first = input;
    }
    if (first) {
        const bool is_gcc = first->kind == INPUT_SLIM_LTO;
        const char *others = count > 1 ? arena_format(&link->arena, " (as are %u more)", count - 1) : "";
        link_warn(link,
                  "%s: is %s%s, so the linker's real inputs were the LTO temporaries; build under 'secmap "
                  "record', or %s",
                  input_label(&link->arena, first),
                  is_gcc ? "GCC LTO bytecode (a slim or fat object)" : "LLVM bitcode", others,
                  way_to_keep(link, is_gcc));
    } else if (gone) {
        link_warn(link,
                  "%s: is an LTO temporary that is gone, so only what the map says is known of it; build "
                  "under 'secmap record', or %s",
                  gone->file,
                  way_to_keep(link, strstr(gone->file, ".ltrans") || strstr(gone->file, "debug")));
    }
}
