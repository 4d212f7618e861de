#include "core/place/placer.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/model/bolt.h"
#include "core/model/section_name.h"
#include "core/place/order/usage.h"

/* With chained fixups, ld64.lld turns the pointers to constructors into offsets. */
#define CONSTRUCTOR_OFFSETS "__TEXT,__init_offsets"

static bool group_is_ignored(const struct link *link, const struct input_section *section)
{
    return traits_of(link)->keeps_all_macro_groups && section->group != NO_ROW &&
           !(section->flags & FLAG_LOADED) &&
           text_starts_with(link->symbols.items[link->sections.items[section->group].first_symbol].name,
                            "wm4.");
}

/* lld --debug-names makes one index of them all. Other links append one input's to the last. */
static enum role role_in_link(const struct link *link, const struct input_section *section)
{
    const enum role role = section_role(section);
    if (role == ROLE_COPY && section->kind == SECTION_CONSTRUCTORS && link->format == BINARY_MACHO &&
        link_find_output_section(link, CONSTRUCTOR_OFFSETS) != NO_ROW)
        return ROLE_REBUILD;
    if (role == ROLE_COPY && traits_of(link)->makes_descriptors && text_equals(section->name, ".opd"))
        return ROLE_REBUILD;
    if (role != ROLE_COPY || (section->flags & FLAG_LOADED) || !text_equals(section->name, ".debug_names"))
        return role;
    const uint32_t row = link_find_output_section(link, section->name);
    const struct output_section *output = row == NO_ROW ? NULL : &link->output_sections.items[row];
    const uint8_t *length = output ? bytes_at(output_bytes(output), 0, 4) : NULL;
    const bool is_one_index = length && load_unsigned(length, 4, link->output.big_endian) + 4 == output->size;
    return is_one_index && output->size != section->size ? ROLE_REBUILD : role;
}

/* Only GNU ld links for Xtensa, whatever marks it left. An unknown linker may be GNU ld. */
static bool is_edited_table(const struct placer *placer, const struct input_section *section)
{
    return placer->arch->entry_size && placer->follows_relocations &&
           placer->arch->entry_size(section->name) &&
           (placer->arch->shares_entries || !traits_of(placer->link)->copies_tables_whole);
}

static void assign_roles(void *context, uint32_t index, unsigned worker)
{
    (void)worker;
    const struct placer *placer = context;
    const struct input *input = &placer->link->inputs.items[index];
    each_section_of (row, input) {
        struct input_section *section = placer_section(placer, row);
        if (group_is_ignored(placer->link, section))
            section->group = NO_ROW;
        if (traits_of(placer->link)->collects_only_comdat &&
            (section->flags & (FLAG_LOADED | FLAG_GROUP)) == FLAG_LOADED && section->index != COMMON_INDEX)
            section->flags |= FLAG_RETAIN;
        placer->sections[row] = (struct section_state){.first_claim = NO_ROW,
                                                       .placement = NO_ROW,
                                                       .group = section->group,
                                                       .role = role_in_link(placer->link, section),
                                                       .is_edited_table = is_edited_table(placer, section)};
    }
}

/* Where a strong definition drops the weak ones, their groups have all lost to it. If it is in a member that
 * may not have been taken, they compete as plain weak definitions. */
static void weigh_groups_against_strong(struct placer *placer)
{
    const struct link *link = placer->link;
    bool *is_dissolved = memory_zeroed(link->sections.count, sizeof *is_dissolved);
    for (uint32_t row = 0; row < link->symbols.count; row++) {
        const struct symbol *symbol = &link->symbols.items[row];
        const struct name *name = symbol_is_strong(link, symbol) ? name_of(&placer->names, link, row) : NULL;
        if (!name || name->first_group == NO_ROW || placer->sections[name->first_group].is_lost)
            continue;
        const bool is_linked = !link->inputs.items[link->sections.items[symbol->section].input].optional;
        if (!is_linked && is_dissolved[name->first_group])
            continue;
        each_group (group, &placer->names, name) {
            placer->sections[group].is_lost = is_linked;
            is_dissolved[group] = !is_linked;
        }
    }
    for (uint32_t row = 0; row < link->sections.count; row++)
        if (placer->sections[row].group != NO_ROW && is_dissolved[placer->sections[row].group])
            placer->sections[row].group = link->sections.items[row].group = NO_ROW;
    free(is_dissolved);
}

static void index_names(void *context)
{
    struct placer *placer = context;
    global_names_init(&placer->names, placer->link, placer->arch->dynamic.copy, placer->jobs);
}

static void index_the_rest(void *context)
{
    struct placer *placer = context;
    image_init(&placer->image, placer->link);
    parallel_for(placer->jobs, placer->link->inputs.count, assign_roles, placer);
}

/* A smaller copy often fits the start of the largest. Which one won is open until its input is known to be
 * linked. */
static void choose_largest_copies(struct placer *placer)
{
    const struct link *link = placer->link;
    for (uint32_t row = 0; row < link->sections.count; row++) {
        const struct name *signature =
            link->sections.items[row].group == row ? signature_of(&placer->names, link, row) : NULL;
        if (!signature || signature->first_group != row)
            continue;
        uint64_t largest = 0;
        uint64_t largest_linked = 0;
        bool goes_by_size = false;
        each_group (group, &placer->names, signature) {
            const struct input_section *copy = &link->sections.items[group];
            goes_by_size |= copy->flags & FLAG_LARGEST_WINS;
            largest = larger_of(largest, copy->size);
            largest_linked =
                larger_of(largest_linked, link->inputs.items[copy->input].optional ? 0 : copy->size);
        }
        bool is_open = false;
        each_group (group, &placer->names, signature) {
            const uint64_t size = link->sections.items[group].size;
            placer->sections[group].is_lost = goes_by_size && size < largest_linked;
            is_open |= goes_by_size && size >= largest_linked && size < largest;
        }
        each_group (group, &placer->names, signature)
            placer->sections[group].is_doubted = is_open;
    }
}

static void prepare_grouping_by_name(struct placer *placer)
{
    memset(placer->is_merged_family, true, sizeof placer->is_merged_family);
    for (uint32_t row = 0; row < placer->link->output_sections.count; row++)
        placer->is_merged_family[placer->image.sections[row].family] = false;
    placer->output_of_family[FAMILY_RODATA] = placer_output_named(placer, ".rdata");
    if (placer->link->output.linker != LINKER_BFD) /* which keeps the first, whatever it is asked */
        choose_largest_copies(placer);
}

void placer_init(struct placer *placer, struct link *link, const struct link_request *request)
{
    const struct arch *arch = arch_of(link);
    *placer = (struct placer){.link = link,
                              .request = request,
                              .arch = arch,
                              .jobs = request->jobs,
                              .due = UINT_MAX,
                              .buffers = section_buffers_create(request->jobs),
                              .follows_relocations = arch->rules && link->output.kind != OUTPUT_RELOCATABLE &&
                                                     !output_lacks_bytes(&link->output),
                              .sections = memory_resize(NULL, link->sections.count, sizeof *placer->sections),
                              .starts_with_fde = memory_zeroed(link->sections.count, sizeof(bool)),
                              .inputs = memory_zeroed(link->inputs.count, sizeof *placer->inputs)};
    memset(placer->output_of_family, 0xff, sizeof placer->output_of_family);
    parallel_both(request->jobs, index_names, index_the_rest, placer);
    placer->code_was_rewritten = link_has_bolt_code(link);
    if (format_traits_of(link)->drops_overridden_weak)
        weigh_groups_against_strong(placer);
    for (uint32_t row = link->output_sections.count; row--;) {
        const char *name = link->output_sections.items[row].name;
        *text_table_slot(&placer->outputs_by_name, 0, name, strlen(name)) = row;
    }
    if (format_traits_of(link)->groups_by_name)
        prepare_grouping_by_name(placer);
}

void placer_free(struct placer *placer)
{
    vector_free(&placer->link->name_ranks);
    image_free(&placer->image);
    global_names_free(&placer->names);
    free(placer->sections);
    free(placer->inputs);
    section_buffers_destroy(placer->buffers, placer->jobs);
    free(placer->starts_with_fde);
    text_table_free(&placer->outputs_by_name);
    vector_free(&placer->claims);
    vector_free(&placer->places);
    number_table_free(&placer->place_at);
    vector_free(&placer->worklist);
    vector_free(&placer->unfollowed);
    vector_free(&placer->resolutions);
    vector_free(&placer->deletions);
    vector_free(&placer->likely_members);
    vector_free(&placer->vacated);
    vector_free(&placer->piece_references);
    vector_free(&placer->unwind_entries);
    vector_free(&placer->unwind_by_location);
}

uint32_t placer_output_named(const struct placer *placer, const char *name)
{
    return text_table_find(&placer->outputs_by_name, 0, name, strlen(name));
}

uint32_t placer_expected_output(const struct placer *placer, const struct input_section *section)
{
    const char *renamed =
        section->kind == SECTION_CONSTRUCTORS && placer_output_named(placer, CONSTRUCTOR_OFFSETS) != NO_ROW
            ? CONSTRUCTOR_OFFSETS
            : section_name_renamed(section->name);
    if (renamed && placer_output_named(placer, renamed) != NO_ROW)
        return placer_output_named(placer, renamed);
    for (size_t length = strlen(section->name); length; length--) {
        if (section->name[length] && section->name[length] != '.' && section->name[length] != '$')
            continue;
        const uint32_t row = text_table_find(&placer->outputs_by_name, 0, section->name, length);
        if (row != NO_ROW && placer_family_fits(placer, section, row) &&
            output_can_hold(&placer->link->output_sections.items[row], section))
            return row;
    }
    if (placer->arch->entry_size && text_equals(section->name, ".toc"))
        return placer_output_named(placer, ".got");
    /* lld puts .xdata, .idata, .CRT and .ctors into .rdata, and GNU ld .ctors into .text. */
    if (!section->family && (section->flags & FLAG_LOADED) &&
        format_traits_of(placer->link)->groups_by_name && section_role(section) == ROLE_COPY)
        return placer
            ->output_of_family[placer->link->output.linker == LINKER_BFD ? FAMILY_TEXT : FAMILY_RODATA];
    return section->family == FAMILY_NONE ? NO_ROW : placer->output_of_family[section->family];
}

uint32_t placer_unwind_entry(const struct placer *placer, uint64_t location)
{
    const keyed_list *entries = &placer->unwind_by_location;
    const uint32_t at = first_key_from(entries->items, entries->count, location);
    return at < entries->count && entries->items[at].key == location ? entries->items[at].row : NO_ROW;
}

bool placer_section_defines(const struct placer *placer, uint32_t section, const struct symbol *found)
{
    const size_t length = strcspn(found->name, "@");
    each_defined_symbol (row, placer->link, placer_section(placer, section)) {
        const struct symbol *own = &placer->link->symbols.items[row];
        if (placer->symbols_were_renamed ? own->size == found->size
                                         : strncmp(own->name, found->name, length) == 0 &&
                                               (!own->name[length] || own->name[length] == '@'))
            return true;
    }
    return false;
}

uint64_t placer_location_in(const struct placer *placer, uint32_t section, uint64_t offset)
{
    const struct claim *claim = placer_claim(placer, placer->sections[section].placement);
    if (claim->is_edited && claim->deletion_count && offset)
        return NO_LOCATION;
    if (claim->deletion_count)
        offset -=
            deleted_before(placer->deletions.items + claim->first_deletion, claim->deletion_count, offset);
    return location_after(claim->location, offset);
}
