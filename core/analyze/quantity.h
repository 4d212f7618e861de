/* Sizes and percentages as people type them. */
#ifndef SECMAP_ANALYZE_QUANTITY_H
#define SECMAP_ANALYZE_QUANTITY_H

#include <stdbool.h>
#include <stdint.h>

/* 4096, 0x1000, 4K, 4 KiB or 1.5mb. As in a linker script, every unit is a power of 1024. */
bool parse_size(const char *text, uint64_t *size);
/* 2, 2.5 or 2.5%. */
bool parse_percent(const char *text, double *percent);

#endif
