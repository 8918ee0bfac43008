/* What a program is told of cuemu's flags. */
#pragma once

#include "../runtime/settings.h"
#include "options.h"

/* Dies on a bad card. */
cuemu_program_settings settings_for(const cuemu_options *options);

/* As a C file that defines cuemu_settings. */
void write_settings(const char *path, const cuemu_program_settings *settings);
