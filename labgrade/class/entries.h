/* The files of a folder or an archive of submissions. An archive's names never reach the disk. */
#pragma once

#include "../base.h"

typedef struct {
    const char *name; /* its path in there, made printable; a nested archive counts as a folder */
    const char *path; /* of its bytes, if it could be source, a result or a report; or NULL */
    const char *refusal; /* why it was not read, or NULL */
    int64_t time;

    const char *origin; /* the full path of the folder or the archive that was named */
    const char *holder; /* its name as it was typed; of a single file, that of its folder or "" */
    uint64_t content;   /* a hash of its bytes */
    bool is_late;       /* by the instructor's word */
} entry;

typedef struct {
    entry *entries;
    size_t count;
    const char *scratch;    /* where an archive's files go */
    const word_list *apart; /* full paths of folders to leave out */
    const char *encoding;   /* of an archive's names that are not UTF-8, or NULL for a guess */
} entry_list;

/* Dies if the whole of `path` cannot be read, as its students would seem to be missing. */
void list_entries(const char *path, entry_list *list);

/* By their names. */
bool is_archive(const char *name);
bool could_be_result(const char *name);
bool is_report(const char *name);

/* The same for a file that is given again, in whichever run. */
const char *fingerprint(const char *name, uint64_t content);
