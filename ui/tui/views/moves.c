/* The Diff view's last grouping: what changed other than in size. */
#include "core/model/demangle.h"
#include "ui/tui/views/changes.h"
#include "ui/tui/views/views.h"
#include "ui/tui/wording.h"

static struct change move_of(const char *topic, const char *name, const uint64_t size[DIFF_SIDES],
                             const char *status)
{
    return (struct change){
        .topic = topic, .name = name, .size = {size[DIFF_OLD], size[DIFF_NEW]}, .status = status};
}

static void add_prefix_moves(struct page *page, change_list *changes)
{
    vector_each (move, &page->scene->diff->prefix_moves) {
        struct change change =
            move_of("symbol", move->name, move->size,
                    arena_format(&page->arena, "%s -> %s", prefix_label(move->prefix[DIFF_OLD]),
                                 prefix_label(move->prefix[DIFF_NEW])));
        change.owner = move->owner;
        locate_change(page->scene, &change, move->output[DIFF_NEW]);
        vector_push(changes, change);
    }
}

/* Without a status, these are sections that went to another output section. */
static void add_input_sections(struct page *page, change_list *changes,
                               const diff_input_section_list *sections, const char *status)
{
    vector_each (section, sections) {
        struct change change =
            move_of(status && section->symbol ? "symbol" : "section",
                    status && section->symbol ? section->symbol : section->name, section->size,
                    status ? status
                           : arena_format(&page->arena, "%s -> %s", section->output[DIFF_OLD],
                                          section->output[DIFF_NEW]));
        change.owner = (struct diff_owner){section->input ? OWNER_INPUT : OWNER_UNKNOWN, section->input};
        change.below = page_of(section->pair == NO_ROW ? NULL : &diff_listing_page, section->pair, NO_ROW);
        locate_change(page->scene, &change, section->output[DIFF_NEW]);
        vector_push(changes, change);
    }
}

static void add_members(struct page *page, change_list *changes, const diff_member_list *members,
                        enum diff_side side)
{
    vector_each (member, members) {
        const struct diff_owner owner = {OWNER_INPUT, member->input};
        uint64_t size[DIFF_SIDES] = {0};
        size[side] = member->bytes;
        struct change change = move_of("member", owner_label(page->scene, owner), size,
                                       side == DIFF_NEW ? "pulled in" : "dropped");
        change.owner = owner;
        vector_push(changes, change);
    }
}

static void add_merging(struct page *page, change_list *changes)
{
    vector_each (merging, &page->scene->diff->merging) {
        struct change change =
            move_of("saving", merging->pool->is_strings ? "(saved on strings)" : "(saved on constants)",
                    merging->saved, "merging");
        change.output = merging->pool->name;
        change.is_saving = true;
        vector_push(changes, change);
    }
}

static void add_findings(struct page *page, change_list *changes, enum diff_side side)
{
    vector_each (finding, &page->scene->diff->findings[side].list) {
        uint64_t size[DIFF_SIDES] = {0};
        size[side] = finding->bytes;
        vector_push(changes, move_of(rule_words[finding->rule], finding->message, size,
                                     side == DIFF_NEW ? "new finding" : "finding gone"));
    }
}

static void add_sizeless(struct page *page, change_list *changes)
{
    const struct diff *diff = page->scene->diff;
    struct arena *arena = &page->arena;
    static const uint64_t none[DIFF_SIDES] = {0};
    vector_each (rename, &diff->renames)
        vector_push(changes,
                    move_of("name", rename->name[DIFF_NEW], (const uint64_t[]){rename->size, rename->size},
                            arena_format(arena, "was %s", demangle(arena, rename->name[DIFF_OLD]))));
    vector_each (header, &diff->headers)
        vector_push(changes,
                    move_of("header", header->name, none,
                            arena_format(arena, "%s -> %s",
                                         header->value[DIFF_OLD] ? header->value[DIFF_OLD] : "(none)",
                                         header->value[DIFF_NEW] ? header->value[DIFF_NEW] : "(none)")));
    if (diff->reordered)
        vector_push(changes, move_of("layout", "(order)", none,
                                     arena_format(arena, "%s moved", count_words(arena, diff->reordered))));
    vector_each (row, &diff->layout)
        vector_push(
            changes,
            move_of("layout",
                    arena_format(arena, ".%s.%s", family_words[row->family], prefix_words[row->prefix]), none,
                    arena_format(arena, "%s -> %s pages", count_words(arena, row->pages[DIFF_OLD]),
                                 count_words(arena, row->pages[DIFF_NEW]))));
}

static void fill_moves(struct page *page)
{
    const struct diff *diff = page->scene->diff;
    if (!start_diff_page(page, "moves and other changes"))
        return;
    change_list changes = {0};
    page->sizes_overlap = true;
    each_side(side) add_findings(page, &changes, side);
    add_prefix_moves(page, &changes);
    add_input_sections(page, &changes, &diff->output_moves, NULL);
    add_input_sections(page, &changes, &diff->changed_contents, "other contents");
    add_input_sections(page, &changes, &diff->unsure_contents, "may have changed");
    add_sizeless(page, &changes);
    add_members(page, &changes, &diff->members_added, DIFF_NEW);
    add_members(page, &changes, &diff->members_removed, DIFF_OLD);
    add_merging(page, &changes);
    show_changes(page, &changes);
}

const struct page_type diff_moves_page = CHANGE_PAGE(fill_moves);
