#pragma once

/* cmocka needs these first. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "error.h" /* before cmocka makes `fail` a macro */

#include <cmocka.h>
#include <string.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part)) fail_msg("'%s' lacks '%s'", text, part);                          \
    } while (0)
