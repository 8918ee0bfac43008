/* One line on a terminal's stderr for work that takes over two seconds. */
#pragma once

void progress_begin(const char *label);
void progress_set(double fraction); /* optional: without it the line shows only the time */
void progress_end(void);

/* Clears the line for a message. The caller holds stderr's lock. */
void progress_erase(void);
