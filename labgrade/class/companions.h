/* The headers, further sources and choices that go with a graded file. */
#pragma once

#include "attempts.h"

/* `graded` first, and then those of `others` that it includes or that came with it. */
file_list with_companions(const owned_file *graded, owned_files others);
