/* Writing files without ever damaging an older one. Each is written under a temporary name, and
 * outfile_commit renames them. An error or a signal before that removes the temporaries. */
#pragma once

#include <stdio.h>

#include "error.h"

/* Dies now, before any work, if `path` could not be written later. */
void outfile_check(const char *path);
bool outfile_can_write(const char *path, lab_error *error);

/* These die on failure. */
FILE *outfile_open(const char *path);
void outfile_close(FILE *file);
void outfile_commit(void);
void make_folders(const char *path);
