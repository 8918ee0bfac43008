/* One problem of lab 3 or 4: an expression, a size, and the matrices A and B. */
#pragma once

#include "lab.h"
#include "plan.h"

/* The grids have up to 65,535 blocks of 32 rows. No card has the memory to get near. */
#define MAT_MOST_WIDTH 2000000

typedef enum { MAT_AUTO, MAT_PLAIN, MAT_BLAS, MAT_PROBES } mat_method;

/* All that the flags say, which nothing reads again, and then the matrices. */
typedef struct {
    int variant;
    const char *expression; /* NULL until mat_for_variant, unless --expr gave it */
    mat_expr expr;
    mat_plan plan;
    lab_range range; /* likewise NaN, unless --range gave it */
    size_t width;
    int tile;             /* the edge of lab 4's blocks; 0 in lab 3, which has only one */
    mat_method method;    /* of the reference */
    const char *files[2]; /* of A and B; NULL for a random one */
    bool has_size, finds_limits, saves_inputs, runs_starter;
    float *inputs[MAT_INPUTS]; /* NULL until made, and for those that nothing reads */
} mat_problem;

extern const flag_spec mat_flags[];

/* Dies if they are bad. */
mat_problem mat_read_flags(const lab_session *lab, size_t usual_width);

/* Takes from the variant's row what the flags left open, and plans the steps. */
mat_problem mat_for_variant(mat_problem problem, int variant);

/* Reads --input-a and --input-b, which then decide the width. */
void mat_read_files(const lab_session *lab, mat_problem *problem);

/* Generates the inputs that no file gave. */
void mat_make_inputs(const lab_session *lab, mat_problem *problem);
void mat_save_inputs(const lab_session *lab, const mat_problem *problem);
void mat_free_inputs(mat_problem *problem);

/* How many W x W arrays mat_make_inputs has yet to allocate. */
int mat_inputs_to_make(const mat_problem *problem);

/* A new record that states the problem. */
lab_record *mat_new_record(const lab_session *lab, const mat_problem *problem);

lab_array mat_as_array(float *values, size_t width);
