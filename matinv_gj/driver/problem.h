/* What the user asks for, and the matrix to invert. */
#pragma once

#include "lab.h"

typedef enum { PRECISION_F32, PRECISION_F64, PRECISION_AUTO } precision_choice;
typedef enum { CHECK_AUTO, CHECK_FULL, CHECK_PROBES } check_method;

/* The lab's own flags, read once. */
typedef struct {
    size_t n;
    const char *input;
    bool has_size, trace, menu;
    precision_choice precision;
    check_method method;
} inverse_request;

static inline bool wants_f64(const inverse_request *request, bool generated) {
    return request->precision == PRECISION_AUTO ? !generated : request->precision == PRECISION_F64;
}

/* A grid has up to 65,535 blocks of 4 rows. */
#define INVERSE_MOST_SIZE 262140

typedef struct {
    size_t n;
    bool f64;
    char *source;   /* a file's name, say; NULL if the matrix was generated */
    lab_array a;    /* in the working precision */
    double *a_wide; /* the same values as doubles */
} inverse_problem;

bool require_square(const lab_array *a, const char *source, lab_error *error);

/* Takes over `a`, which is square. */
inverse_problem problem_from(lab_array a, const char *source);

/* Both precisions get the same values. */
inverse_problem problem_generate(size_t n, bool f64, uint64_t seed);
void problem_free(inverse_problem *problem);

/* Zeroed. The caller frees its data. */
lab_array new_matrix(size_t n, bool f64);

/* A copy as doubles, or the array's own data if it is that already. release_wide frees a copy. */
double *widen(const lab_array *matrix);
void release_wide(double *wide, const lab_array *matrix);

static inline const char *precision_name(bool f64) { return f64 ? "f64" : "f32"; }
static inline double unit_roundoff(bool f64) { return f64 ? 0x1p-53 : 0x1p-24; }
