/* The LAPACK routines in OpenBLAS that this lab uses. They are column-major, so they see the
 * transpose of a C matrix. The inverse of the transpose is the transpose of the inverse. */
#pragma once

#include <stddef.h>

void sgetrf_(const int *m, const int *n, float *a, const int *lda, int *pivots, int *info);
void dgetrf_(const int *m, const int *n, double *a, const int *lda, int *pivots, int *info);
void sgetri_(const int *n, float *a, const int *lda, const int *pivots, float *work,
             const int *room, int *info);
void dgetri_(const int *n, double *a, const int *lda, const int *pivots, double *work,
             const int *room, int *info);
void dgetrs_(const char *transpose, const int *n, const int *columns, const double *a,
             const int *lda, const int *pivots, double *b, const int *ldb, int *info,
             size_t transpose_length);
void dlacn2_(const int *n, double *v, double *x, int *signs, double *estimate, int *request,
             int *state);
