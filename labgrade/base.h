/* What every part of labgrade uses: strings, paths, fresh seeds and hashes. */
#pragma once

#include <stdint.h>

#include "arena.h"
#include "hash.h"
#include "host.h"
#include "text.h"
#include "words.h"

/* The parts of `text` that are not empty, and NULL after them. `text` may be NULL. */
const char *const *parts_of(const char *text, const char *separators);

/* The first `length` bytes of `text`, without the white space around them. */
char *trimmed(const char *text, size_t length);

/* Adds the words of `text`, which spaces separate. */
void words_split(word_list *list, const char *text);

/* `text` as one word of a shell command. */
const char *shell_word(const char *text);

/* Without control characters but for line ends and tabs, and as valid UTF-8. */
const char *printable(const char *text);

/* For an array that lasts and only grows: the same `count` items, with a zeroed place after them.
 * It starts as NULL. Earlier pointers into it go stale. */
void *array_grow(void *items, size_t count, size_t size);

int count_cores(void);

const char *base_name(const char *path);
bool exists(const char *path);

/* Through outfile.h, so the copy is in its place after outfile_commit. */
void copy_file(const char *from, const char *to);

/* Absolute and without links, or death with `status`. */
const char *full_path(const char *path, int status);

/* The first program of that name on the PATH, or NULL. */
const char *find_program(const char *name);

/* A path under the folder that holds bin and libexec. suite_file dies if nothing is there. */
const char *suite_path(const char *relative);
const char *suite_file(const char *relative);

/* Unpredictable, and of nine digits, so that a spreadsheet keeps it whole. */
uint64_t fresh_seed(void);
uint64_t nine_digits(uint64_t bits);

/* hash_bytes of a text and of a file. */
uint64_t hash_text(uint64_t hash, const char *text);
uint64_t hash_file(uint64_t hash, const char *path);
