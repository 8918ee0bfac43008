/* Adds the cost of each step to the assembly code of a checked build. */
#pragma once

#define STEP_FLAGS "-fsanitize-coverage=trace-pc"
#define LISTING_FLAG "-fdump-tree-optimized-raw-lineno-asmname="

/* Both files come from one run of the compiler, with those flags. Steps with no cost lose their
 * hook. */
void annotate_steps(const char *assembly_path, const char *listing_path);
