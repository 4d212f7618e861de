/* A sheet as plain text. */
#ifndef SECMAP_UI_TEXT_SHEET_H
#define SECMAP_UI_TEXT_SHEET_H

#include "ui/text/printer.h"
#include "ui/view/sheet.h"

void print_sheet(struct printer *printer, const struct sheet *sheet);

#endif
