#include "ui/view/views.h"

const struct view_type views[VIEWS] = {
    [VIEW_SECTIONS] = {"Sections",
                       "output sections, the input sections in each, and their symbols",
                       {{"sections", &outputs_table},
                        {"regions", &regions_table},
                        {"symbols", &all_symbols_table}}},
    [VIEW_INPUTS] = {"Inputs",
                     "objects, archives and members, and what became of each of their sections",
                     {{"files", &files_table}, {"sections", &all_sections_table}}},
    [VIEW_PREFIXES] = {"Prefixes",
                       "hot, plain and unlikely bytes in each family of sections",
                       {{"families", &families_table}, {"cells", &cells_table}}},
    [VIEW_STRINGS] = {"Strings",
                      "pools of merged strings and constants, their pieces, and who brings each",
                      {{"pools", &pools_table}}},
    [VIEW_FINDINGS] = {"Findings",
                       "what `secmap check` would report, and warnings from loading",
                       {{"findings", &findings_table}}},
    [VIEW_DIFF] = {"Diff",
                   "what changed between the two sides of `secmap browse OLD --vs NEW`",
                   {{"sections", &diff_sections_table},
                    {"owners", &diff_owners_table},
                    {"symbols", &diff_symbols_table},
                    {"strings", &diff_strings_table},
                    {"moves", &diff_moves_table}}},
    [VIEW_SIZE] = {"Size",
                   "who uses the loaded bytes; at each level, v changes the dimension",
                   {{"sections", &size_rows_table}}},
};

unsigned view_next_grouping(const struct scene *scene, enum view view, unsigned grouping)
{
    grouping += views[view].groupings[grouping + 1].type == &regions_table && !scene->link->regions.count;
    return views[view].groupings[grouping + 1].type ? grouping + 1 : 0;
}
