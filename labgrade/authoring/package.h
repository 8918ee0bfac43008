/* What of an exercise leaves the instructor's machine. */
#pragma once

#include "../check/check.h"

typedef struct {
    const char *name, *bytes;
    size_t size;
} packed_file;

typedef struct {
    packed_file *files;
    size_t count;
} package;

/* A second file of the same name is left out. */
void pack(package *into, packed_file file);
void pack_text(package *into, const char *name, const char *text);
void pack_file(package *into, const char *name, const char *path);

/* The model's files without what is marked in them, under their own names. */
package starter_files(const graded_lab *lab);

/* Judges files as a student's, from a new folder in the setup's scratch. */
outcome check_package(const lab_task *task, const check_setup *setup, package files);

/* The starter and pictures of a handout, and under `folder` an exercise for one variant that has no
 * model and no hidden trial. It has the reference, or else a record of each trial's answer. */
void pack_for_student(package *into, const graded_lab *lab, int variant, const char *folder);

/* Under `folder`, all that grading needs, with the starter in the place of the model. */
void pack_for_grader(package *into, const graded_lab *lab, const char *folder);

/* Why handouts would give the model or a hidden trial away, or NULL. It runs nothing. */
const char *find_leak(const graded_lab *lab);
