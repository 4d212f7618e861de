/* cmocka, with the headers that it wants first. */
#ifndef SECMAP_TESTS_UNIT_SUPPORT_H
#define SECMAP_TESTS_UNIT_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Opens the definition of a test that needs no state. */
#define TEST(name) static void name(__attribute__((unused)) void **state)

#endif
