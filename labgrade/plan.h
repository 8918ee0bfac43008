/* How a solution of one task is tried, as its lab's settings have it. */
#pragma once

#include "task.h"

/* A term of the method, such as "threads >= 4: The work is spread over threads." */
typedef struct {
    int measure; /* of cuemu/checker/measures.h */
    bool is_most;
    double limit;
    const char *words;
} method_term;

/* What a student may choose: a flag of the lab, and a regular expression for its value. */
typedef struct {
    const char *flag, *pattern;
} open_choice;

/* A trial is flags for the lab. Each list ends with NULL, or with a zeroed row. */
typedef struct {
    const char *const *trials;   /* small ones, which all run; hidden ones too */
    const char *const *large;    /* at the task's own size, once those are right */
    const char *const *launched; /* so large that only the launches are tried, and no kernel runs */
    const char *const *checked;  /* under the checker */
    const char *measured;        /* under it too, for the method */
    const char *remeasured;      /* a larger one, if that finds the method wanting; or NULL */
    const char *timed;           /* or NULL */
    double work;                 /* the least accesses a value that could solve `measured` */
    const method_term *method;   /* to miss one is a wrong method */
    const method_term *doubts;   /* to miss one is a flag */
    const char *example;         /* the problem of a handout's make run */
    const char *pictured;        /* that of its make picture, or NULL */
    const char *const *plotted;  /* the sizes that its report times */
    const open_choice *choices;
    const char *about;        /* the variant of an exercise in words, or NULL */
    const char *review;       /* the part of the task that only a person can judge, or NULL */
    const char *const *sheet; /* the sections of the lab's sheet that a handout quotes */
} trial_plan;

/* Kernels that make fewer accesses for each value have solved no task. */
#define LEAST_WORK 0.25

/* Such as "threads", and what it counts: "threads at work at once". */
const char *measure_name(int measure);
const char *measure_words(int measure);

/* "at least 4 threads at work at once" */
const char *describe_limit(const method_term *term);

trial_plan plan_for(const graded_lab *lab, int variant);

/* A trial in which the flags of `more` replace those of the same names. */
const char *with_flags(const char *trial, const char *more);

/* Dies on a line that no plan could be made of. */
void check_plans(const graded_lab *lab);
