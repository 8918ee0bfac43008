/* The compiler's messages, as the author of the program should see them. */
#pragma once

/* Prints a tool's log to stderr. Each message comes once in a run, at a line of the program's own,
 * and without the functions and types that the rewriter adds. */
void show_diagnostics(const char *log);
