/* One reader for each kind of row, in the order in which they must run. Those named _model read the row of
 * the `model` key that completes a public row of the same position. */
#ifndef SECMAP_READ_REPORT_TABLES_H
#define SECMAP_READ_REPORT_TABLES_H

#include "core/read/report/reader.h"

row_reader read_output, read_link_model, read_warning;
row_reader read_output_section, read_output_section_model;
row_reader read_input, read_input_model;
row_reader read_pool;
row_reader read_input_section_model, read_input_section;
row_reader read_symbol, read_output_symbol;
row_reader read_piece, read_span;
row_reader read_body, read_header;

#endif
