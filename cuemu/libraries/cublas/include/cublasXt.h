/* cuBLASXt's product, which takes the host's memory too and returns when it is done. */
#pragma once

#include "cublas_v2.h"

typedef struct cublasXtContext *cublasXtHandle_t;

#define CUEMU_XT_GEMM(T)                                                                           \
    cublasXtHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, size_t m, size_t n,   \
        size_t k, const T *alpha, const T *a, size_t lda, const T *b, size_t ldb, const T *beta,   \
        T *c, size_t ldc

CUEMU_BLAS cublasXtCreate(cublasXtHandle_t *handle);
CUEMU_BLAS cublasXtDestroy(cublasXtHandle_t handle);
CUEMU_BLAS cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int *devices);
CUEMU_BLAS cublasXtSetBlockDim(cublasXtHandle_t handle, int size);
CUEMU_BLAS cublasXtSgemm(CUEMU_XT_GEMM(float));
CUEMU_BLAS cublasXtDgemm(CUEMU_XT_GEMM(double));
