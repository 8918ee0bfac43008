/* Whose a file is, by its name and by the instructor's --match rules. */
#pragma once

#include "attempts.h"
#include "worksheet.h"

typedef struct {
    student_match match; /* without `who` if it may be a namesake's, even of one student */
    bool is_nobody_s;    /* by a rule */
    bool is_told;        /* the worksheet has decided, which later runs may lack */
    owned_file own;
} ownership;

typedef struct owner_search owner_search;

/* `sheet` may be NULL. Dies on a bad --match. */
owner_search *begin_owner_search(grading *run, const entry_list *files, const worksheet *sheet,
                                 const lab_flags *flags);

/* Puts the name of a student's own folder or archive before the names of its files. */
void name_by_holders(const owner_search *search, entry_list *files);

/* Notes in the run's matches what it was told. */
ownership find_owner(owner_search *search, const entry *file);

/* Whether a rule gives this file of an earlier run to nobody. */
bool is_dismissed(owner_search *search, const char *name, bool has_owner);

/* Applies the rules to a stray file of an earlier run, of which only the name is left. */
void match_kept_stray(owner_search *search, stray *kept);

/* Gives a notice for each --match that has fitted no file. */
void report_unused_rules(const owner_search *search);
