/* Small files, whole, and scratch folders. For a user's files there is outfile.h. */
#pragma once

#include <stddef.h>

/* The caller frees the result, which has a 0 after its end. Both die on failure. */
char *read_whole(const char *path, size_t *size);
void write_whole(const char *path, const char *bytes, size_t size);

/* Removes a folder and all in it, as far as it can. It follows no link. */
void remove_tree(const char *path);
