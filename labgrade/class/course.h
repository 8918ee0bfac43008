/* A course folder: who solves what. docs/labgrade.md has its format. */
#pragma once

#include "../labs.h"
#include "table.h"

enum { COURSE_FORMAT = 1 };

typedef enum { PLATFORM_PLAIN, PLATFORM_CANVAS, PLATFORM_MOODLE } platform;
extern const char *const platform_names[];

typedef struct {
    const char *field[STUDENT_FIELDS]; /* empty if unknown */
    const char *handle;                /* names their files; unique, and never changed */
    bool has_left;
    int variant[GRADED_LABS];
    uint64_t seed[GRADED_LABS]; /* 0 until it is assigned */

    const char *key, *plain_key; /* of the name, with and without accents */
    const char *run_together;    /* as Canvas writes it; made when first needed */
    long line;                   /* in a roster */
} student;

typedef struct {
    const char *folder;
    platform from;
    student *students;
    size_t count;
} course;

/* --course. */
extern const flag_spec course_flags[];
const char *course_folder(const lab_flags *flags);

/* Adds a student with these fields, of which NULL ones are empty. Earlier pointers go stale. */
student *add_student(course *to, const char *const *fields);
void set_field(student *who, field which, const char *value);

bool is_course(const char *folder);
course load_course(const char *folder);
void put_course(FILE *out, const course *which);
void save_course(const course *which);

course read_roster(const char *path, const lab_flags *flags);

/* The students that something names: `who` is set if there is exactly one. */
typedef struct {
    student *who;
    size_t count;
    student *all[8];
} student_match;

void add_match(student_match *match, student *who);
student_match match_field(const course *in, field which, const char *value);
student_match match_name(const course *in, const char *name);

/* By handle, address, login, number or name, whichever fits first. */
student_match match_anything(const course *in, const char *text);
