/* cuBLAS on square row-major matrices. It is column-major, and the transpose of AB is B'A'. */
#pragma once

#include <cublas_v2.h>

#include "bench.h"

inline void must(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS) die(EXIT_CANNOT, "cuBLAS failed with status %d.", status);
}

struct Cublas {
    cublasHandle_t handle = nullptr;

    explicit Cublas(cublasMath_t mode = CUBLAS_DEFAULT_MATH) {
        must(cublasCreate(&handle));
        must(cublasSetMathMode(handle, mode));
    }
    Cublas(const Cublas &) = delete;
    Cublas &operator=(const Cublas &) = delete;
    ~Cublas() { must(cublasDestroy(handle)); }

    void multiply(const float *d_a, const float *d_b, float *d_c, int w) const {
        float one = 1, zero = 0;
        must(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, w, w, w, &one, d_b, w, d_a, w, &zero,
                         d_c, w));
    }

    void multiply(const double *d_a, const double *d_b, double *d_c, int w) const {
        double one = 1, zero = 0;
        must(cublasDgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, w, w, w, &one, d_b, w, d_a, w, &zero,
                         d_c, w));
    }
};
