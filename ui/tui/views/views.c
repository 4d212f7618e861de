#include "ui/tui/views/views.h"

const struct view_type views[VIEWS] = {
    [VIEW_SECTIONS] = {"Sections",
                       "output sections, the input sections in each, and their symbols",
                       {{"sections", &outputs_page}, {"symbols", &all_symbols_page}}},
    [VIEW_INPUTS] = {"Inputs",
                     "objects, archives and members, and what became of each of their sections",
                     {{"files", &files_page}, {"sections", &all_sections_page}}},
    [VIEW_PREFIXES] = {"Prefixes",
                       "hot, plain and unlikely bytes in each family of sections",
                       {{"families", &families_page}, {"cells", &cells_page}}},
    [VIEW_STRINGS] = {"Strings",
                      "pools of merged strings and constants, their pieces, and who brings each",
                      {{"pools", &pools_page}}},
    [VIEW_FINDINGS] = {"Findings",
                       "what `secmap check` would report, and warnings from loading",
                       {{"findings", &findings_page}}},
    [VIEW_DIFF] = {"Diff",
                   "what changed between the two sides of `secmap browse OLD --vs NEW`",
                   {{"sections", &diff_sections_page},
                    {"owners", &diff_owners_page},
                    {"symbols", &diff_symbols_page},
                    {"strings", &diff_strings_page},
                    {"moves", &diff_moves_page}}},
};

unsigned view_next_grouping(enum view view, unsigned grouping)
{
    return views[view].groupings[grouping + 1].type ? grouping + 1 : 0;
}
