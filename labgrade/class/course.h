/* A course folder: who solves what. docs/labgrade.md has its format. */
#pragma once

#include "../labs.h"
#include "lookup.h"
#include "table.h"

enum { COURSE_FORMAT = 1 };

typedef enum { PLATFORM_PLAIN, PLATFORM_CANVAS, PLATFORM_MOODLE, PLATFORM_GITHUB } platform;
extern const char *const platform_names[];

typedef struct {
    const char *field[STUDENT_FIELDS]; /* empty if unknown */
    const char *handle;                /* names their files; unique, and never changed */
    bool has_left;
    int variant[MOST_LABS];
    uint64_t seed[MOST_LABS]; /* 0 until it is assigned */

    const char *key, *plain_key; /* of the name, with and without accents */
    const char *short_key;       /* plain, and without a patronymic or middle name; or "" */
    const table_row *row;        /* in a roster */
    struct json_t *stored;       /* in course.json, which may name labs that this build lacks */
} student;

typedef struct {
    const char *folder;
    platform from;
    student *students;
    size_t count;
    table source; /* of a roster */
    table_columns columns;
    const struct student_index *index; /* for the match_ functions */
} course;

/* --course. */
extern const flag_spec course_flags[];
const char *course_folder(const lab_flags *flags);

/* Adds a student with these fields, of which NULL ones are empty. Earlier pointers go stale. */
student *add_student(course *to, const char *const *fields);

bool is_course(const char *folder);
course load_course(const char *folder);
void put_course(FILE *out, const course *which);
void save_course(const course *which);

/* As "1.2E+11" is, by a spreadsheet. It then stands for many students. */
bool is_rounded(const char *number);

/* assign.c: load_course, but an exercise that is new to the course first joins it, and is dealt to
 * everyone. */
course load_course_with(const char *folder, const graded_lab *lab);

/* roster.c */
course read_roster(const char *path, const lab_flags *flags);

/* Empties a column of a plain roster's IDs that holds 1 to N. Returns whether there was one. */
bool drop_row_numbers(course *from);

/* recognise.c: gives each row of the roster that is a known student that student's handle, and
 * renews the student's fields. The others have left. */
void recognise(course *known, course *roster);

/* find_student.c: finding students. It knows them as they were at index_course, with which
 * load_course and read_roster end. */
void index_course(course *which);

/* The students that something names: `who` is set if there is exactly one. */
typedef struct {
    const student *who;
    size_t count;
    const size_t *at; /* their places among the course's students */
} student_match;

student_match match_places(const course *in, place_list places);

/* Or NULL. */
const student *match_handle(const course *in, const char *handle);

/* By an address, a login or one of the numbers, in either case. */
student_match match_field(const course *in, field which, const char *value);
student_match match_name(const course *in, const char *name);

/* By handle, address, login, number or name, whichever fits first. */
student_match match_anything(const course *in, const char *text);

/* The one student of that name, unless the row has another address or ID number; or NULL. */
const student *match_row_name(const course *in, const char *name, const table_columns *columns,
                              const table_row *row);

/* "ann-lee, bo-ek", or of very many, the first few "and 9 more". */
const char *list_handles(const course *in, student_match match);
