/* A term: each student's grade in each lab, and their total. */
#pragma once

#include "platform.h"

/* These four stay different things in every output. */
typedef enum { HAS_POINTS, IS_MISSING, IS_EXCUSED, IS_NOT_GRADED } grade_state;
extern const char *const grade_state_names[];

typedef struct {
    double percent;     /* of the labs that have a grade so far; NaN if none has */
    bool is_final;      /* no lab that counts is still without a grade */
    const char *letter; /* "" until it is final */
    uint64_t dropped;   /* a bit for each lab */
    bool is_shown;
} student_total;

typedef struct {
    course class;
    rubric rules;
    size_t lab_count;
    grading labs[MOST_LABS];
    exchange exchanges[MOST_LABS];
    student_total *totals; /* in the order of class.students */
    const char *output;
} term;

/* weights.c */
grade_state state_of(const submission *work);
double weight_of(const grading *lab);
student_total total_of(const term *whole, size_t who);

/* totals_page.c. The file is in place after outfile_commit. */
void write_totals_page(const term *whole);
