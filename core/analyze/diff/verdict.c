/* Whether the builds differ. Where no change of meaning was found, every loaded byte that differs must be
 * accounted for: if pools lie as they did, then nothing has moved, and any such byte is a change. */
#include "core/analyze/diff/comparison.h"
#include "core/base/text.h"
#include "core/place/roles.h"

/* Whether it holds only what is compared in another form, or is noise. */
static bool is_compared_otherwise(const struct output_section *section)
{
    return section->kind == SECTION_LOADER_TABLE || section->kind == SECTION_NAMES ||
           section->kind == SECTION_RELOCATIONS || text_equals(section->name, ".note.gnu.build-id");
}

static bool is_loaded(const struct output_section *section)
{
    return (section->flags & FLAG_LOADED) && !is_compared_otherwise(section);
}

/* No body covers it, and it holds no address of a string. */
static bool is_linkers_own(const struct output_section *section)
{
    return is_loaded(section) && output_is_linker_made(section) && !output_is_plt(section) &&
           !output_is_got(section);
}

bool outputs_are_equal(const struct output_section *a, const struct output_section *b)
{
    if (a->data && b->data)
        return a->size == b->size && memcmp(a->data, b->data, (size_t)a->size) == 0;
    return output_section_digest(a) == output_section_digest(b);
}

/* The rows of the new side's sections that count and differ. */
static row_list differing_sections(const struct diff *diff, bool (*counts)(const struct output_section *))
{
    row_list rows = {0};
    uint32_t *partners = output_partners(diff, DIFF_NEW);
    for (uint32_t row = 0; row < diff->links[DIFF_NEW]->output_sections.count; row++) {
        const struct output_section *section = &diff->links[DIFF_NEW]->output_sections.items[row];
        if (counts(section) &&
            (partners[row] == NO_ROW ||
             !outputs_are_equal(&diff->links[DIFF_OLD]->output_sections.items[partners[row]], section)))
            vector_push(&rows, row);
    }
    free(partners);
    return rows;
}

bool images_are_equal(const struct diff *diff)
{
    if (diff_delta(diff->allocated))
        return false;
    row_list rows = differing_sections(diff, is_loaded);
    const bool are_equal = !rows.count;
    vector_free(&rows);
    return are_equal;
}

static void add_changed(struct diff *diff, const struct input *input, const char *section, const char *symbol,
                        uint64_t size)
{
    vector_reserve(&diff->changed_contents, 1);
    const uint32_t count = diff->changed_contents.count;
    struct diff_input_section *last = &diff->changed_contents.items[count ? count - 1 : 0];
    if (count && last->input == input && last->name == section && last->symbol == symbol)
        each_side (side)
            last->size[side] += size;
    else
        vector_push(
            &diff->changed_contents,
            (struct diff_input_section){input, section, symbol, {size, size}, {section, section}, NO_ROW});
}

static void list_differing_bytes(struct diff *diff, bool (*counts)(const struct output_section *))
{
    if (!diff->links[DIFF_OLD]->from_report && !diff->links[DIFF_NEW]->from_report) {
        diff_range_list ranges = {0};
        list_output_ranges(diff, counts, &ranges);
        vector_each (range, &ranges)
            add_changed(diff, range->input, range->section, range->symbol, range->size[DIFF_NEW]);
        vector_free(&ranges);
        return;
    }
    row_list rows = differing_sections(diff, counts);
    vector_each (row, &rows) {
        const struct output_section *section = &diff->links[DIFF_NEW]->output_sections.items[*row];
        add_changed(diff, NULL, section->name, NULL, section->size);
    }
    vector_free(&rows);
}

static bool loaded_parts_differ(const struct diff *diff)
{
    vector_each (section, &diff->sections)
        if (section->allocated)
            return true;
    return diff->symbols.count || diff->output_moves.count || diff->changed_contents.count ||
           diff->headers.count || diff->reordered;
}

static bool anything_differs(const struct diff *diff)
{
    vector_each (section, &diff->sections)
        if (section->status != DIFF_CHANGED || !holds_only_names(section->name))
            return true;
    vector_each (merging, &diff->merging)
        if (!holds_only_names(merging->pool->name))
            return true;
    return loaded_parts_differ(diff) || diff->linker_changed || diff->strings_added.count ||
           diff->strings_removed.count || diff->prefix_moves.count || diff->renames.count ||
           diff->members_added.count || diff->members_removed.count;
}

static void account_for_bytes(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    compare_headers(comparison, true);
    if (diff->headers.count || (diff->basis == DIFF_OF_OUTPUTS && images_are_equal(diff)))
        return;
    compare_derived_bodies(comparison);
    if (diff->basis != DIFF_OF_OUTPUTS || diff->changed_contents.count)
        return;
    const bool nothing_moved =
        comparison->contents_are_alike &&
        comparison->contents[DIFF_OLD].arrangement == comparison->contents[DIFF_NEW].arrangement;
    list_differing_bytes(diff, nothing_moved ? is_loaded : is_linkers_own);
    if (nothing_moved)
        diff->unsure_contents.count = 0;
}

static const char *why_unknown(struct diff *diff, enum diff_side side)
{
    const struct link *link = diff->links[side];
    const char *which = side == DIFF_OLD ? "old" : "new";
    if (link->has_output && output_lacks_bytes(&link->output))
        return arena_format(&diff->arena,
                            "The %s side has none of the program's bytes. Give its linked file.", which);
    if (link->has_output && !link->output_sections.count)
        return arena_format(&diff->arena,
                            "The %s side has no section headers. Give it as the linker wrote it.", which);
    if (link->has_output && link->output.kind == OUTPUT_RELOCATABLE)
        return "The relocations of a partial link are compared only when it is given as an object. Leave out "
               "--linked.";
    if (!link->contents.is_known)
        return arena_format(&diff->arena,
                            "The %s report is from a secmap that did not save what references lead to, the "
                            "headers or the order. Save it again.",
                            which);
    vector_each (input, &link->inputs)
        if (!link->has_output && input->kind != INPUT_OBJECT)
            return arena_format(&diff->arena,
                                "%s is an LTO object, which has no machine code yet. Give the linked files.",
                                input_label(&diff->arena, input));
    return NULL;
}

static const char without_code[] =
    "A snapshot lacks the instructions that would show whether some functions or "
    "variables changed, or only what they refer to was moved or renamed. Give the files of that build.";

static const char *find_doubt(const struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    if (diff->links[DIFF_OLD]->has_output != diff->links[DIFF_NEW]->has_output)
        return "Only one side has a linked file. Give each side its own, or only objects to both.";
    each_side (side) {
        const char *why = why_unknown(diff, side);
        const uint64_t digest = why ? link_files_digest(diff->links[DIFF_OLD]) : 0;
        if (why)
            return digest && digest == link_files_digest(diff->links[DIFF_NEW]) ? NULL : why;
    }
    if (!comparison->contents_are_alike && !images_are_equal(diff))
        return "Loaded bytes differ, and one side comes with inputs or symbols that the other lacks. Give "
               "both sides the same kinds of file.";
    if (!diff->unsure_contents.count)
        return NULL;
    if (comparison->lacked_code)
        return without_code;
    return "Loaded bytes differ in a way that another order of strings could also cause. Give each side all "
           "its objects, as with --deps.";
}

void reach_verdict(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    if (contents_are_known(diff) && !loaded_parts_differ(diff) && !diff->strings_added.count &&
        !diff->strings_removed.count)
        account_for_bytes(comparison);
    diff->differs = anything_differs(diff);
    if (!diff->differs) {
        diff->doubt = find_doubt(comparison);
        return;
    }
    each_side (side) {
        const char *why = why_unknown(diff, side);
        if (why)
            vector_push(&diff->notes, why);
    }
    if (comparison->lacked_code && diff->unsure_contents.count)
        vector_push(&diff->notes, without_code);
    if (contents_are_known(diff) && !comparison->contents_are_alike)
        vector_push(&diff->notes, "One side comes with inputs or symbols that the other lacks, so "
                                  "contents are not compared.");
}
