/* A student's host code can crash the lab. While this is on, a crash first says what to try. */
#pragma once

#include <stdbool.h>

void crash_hint_set(bool on);
