/* Gauss-Jordan with row pivoting, in place, on one CPU thread. reference.c includes this once for
 * each precision, with REAL and GAUSS_JORDAN defined. */

static void GAUSS_JORDAN(REAL *m, size_t n, int *exchanged) {
    for (size_t k = 0; k < n; k++) {
        size_t best = k;
        for (size_t i = k + 1; i < n; i++)
            if (fabs((double)m[i * n + k]) > fabs((double)m[best * n + k])) best = i;
        exchanged[k] = (int)best;

        /* Column k becomes a column of I, which need not be stored. The inverse's takes its place.
         */
        REAL *pivot_row = &m[k * n], pivot = m[best * n + k];
        m[best * n + k] = 1;
        for (size_t j = 0; j < n; j++) {
            REAL value = m[best * n + j];
            m[best * n + j] = pivot_row[j];
            pivot_row[j] = value / pivot;
        }
        for (REAL *row = m; row < m + n * n; row += n) {
            if (row == pivot_row) continue;
            REAL factor = row[k];
            row[k] = 0;
#pragma omp simd
            for (size_t j = 0; j < n; j++) row[j] -= factor * pivot_row[j];
        }
    }
    /* Exchanging rows of A has exchanged columns of its inverse. */
    for (REAL *row = m; row < m + n * n; row += n) {
        for (size_t k = n; k-- > 0;) {
            REAL value = row[k];
            row[k] = row[exchanged[k]];
            row[exchanged[k]] = value;
        }
    }
}

#undef REAL
#undef GAUSS_JORDAN
