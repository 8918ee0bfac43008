/* Running a lab as a program, and reading its verdict. It holds no student code. */
#pragma once

#include "../labs.h"
#include "array.h"
#include "process.h"

enum { MOST_TIMED_RUNGS = 16 };

typedef struct {
    const char *name;
    double ms;
} rung_time;

typedef struct {
    int status;          /* the lab's exit code */
    const char *json;    /* its record, or NULL if it made none */
    const char *message; /* the mismatch report, or else its complaint */
} lab_answer;

/* The lab's emulator build or the exercise's reference, with the task's variant and this seed, and
 * --json. */
process_plan judge_plan(const lab_task *task, uint64_t seed);

/* Starts a lab whose starter rung sends its calls to labgrade, as solution.h describes. */
process *judge_start_remote(process_plan plan);

/* Waits for the lab's end. */
lab_answer judge_finish(process *lab);
lab_answer judge_run(process_plan plan);

/* Dies unless the lab gave a verdict: anything else is no fault of the student's. */
void require_verdict(lab_answer answer);

/* The times of the rungs that passed. Returns how many. */
int read_rung_times(lab_answer answer, rung_time *times);

/* Whether --verify could read the file, and found as many values as the result has. */
bool has_right_shape(lab_answer answer);

sketch read_sketch(lab_answer answer);

/* What the lab has against these flags, or NULL. */
const char *refusal_of_flags(const lab_task *task, const char *scratch, const char *flags);

/* Dies if the lab refuses the instructor's flags, which would otherwise fail every student. */
void check_task_flags(const lab_task *task, const char *scratch);

/* Writes the inputs of the task's result file. */
void save_inputs(const lab_task *task, const char *scratch, const char *folder);

/* The heading and the variant's row of the lab's --list, or "". */
const char *variant_row(const lab_task *task);
