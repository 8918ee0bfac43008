/* From sources to a program: preprocess, rewrite, compile, link. Each step dies on failure. */
#pragma once

#include "settings.h"

/* Source number `number` becomes an object in the temporary folder, whose path is returned. */
const char *compile_source(const cuemu_options *options, int number);

const char *link_program(const cuemu_options *options, const cuemu_program_settings *settings,
                         const word_list *objects);

/* For -E and -M. */
const char *read_only(const cuemu_options *options, int number);
/* For -lib, -shared and -dlink. The last makes an empty object, as the host's linker does its job.
 */
const char *make_library(const cuemu_options *options, const word_list *objects);
