/* From sources to a program: preprocess, rewrite, compile, link. Each step dies on failure. */
#pragma once

#include "settings.h"

/* Source number `number` becomes an object in the temporary folder, whose path is returned. */
const char *compile_source(const cuemu_options *options, int number);

const char *link_program(const cuemu_options *options, const cuemu_program_settings *settings,
                         const word_list *objects);

/* A file of the emulator's, which lives in libexec/cuemu beside bin. */
const char *kit_file(const char *name);
