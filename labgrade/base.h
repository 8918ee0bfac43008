/* What every part of labgrade uses: strings, the suite's files, and fresh seeds. */
#pragma once

#include <stdint.h>

#include "host.h"
#include "lasting.h"
#include "text.h"
#include "words.h"

/* Adds the words of `text`, which spaces separate. */
void words_split(word_list *list, const char *text);

/* `text` as one word of a shell command. */
const char *shell_word(const char *text);

/* Without control characters but for line ends and tabs, and as valid UTF-8. */
const char *printable(const char *text);

int count_cores(void);

const char *base_name(const char *path);
bool exists(const char *path);

/* Absolute and without links, or death with `status`. */
const char *full_path(const char *path, int status);

/* A path under the folder that holds bin and libexec. suite_file dies if nothing is there. */
const char *suite_path(const char *relative);
const char *suite_file(const char *relative);

/* Unpredictable, and of nine digits, so that a spreadsheet keeps it whole. */
uint64_t fresh_seed(void);
uint64_t nine_digits(uint64_t bits);

/* Not cryptographic: it tells whether something has changed. */
uint64_t hash_text(uint64_t hash, const char *text);
uint64_t hash_file(uint64_t hash, const char *path);

/* A new folder inside `parent`, or inside TMPDIR if that is NULL. It is removed when this process
 * exits or is interrupted. A process has one at most. */
const char *make_scratch(const char *parent);

/* SIGINT, SIGTERM and SIGHUP set a flag once there is a scratch folder. This acts on it. */
void stop_if_interrupted(void);
