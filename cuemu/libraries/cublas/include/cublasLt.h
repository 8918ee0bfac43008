/* cuBLASLt's plain product of matrices stored by columns, with no epilogue. */
#pragma once

#include "cublas_v2.h"

typedef struct cublasLtContext *cublasLtHandle_t;
typedef struct cublasLtMatrixLayoutOpaque *cublasLtMatrixLayout_t;
typedef struct cublasLtMatmulDescOpaque *cublasLtMatmulDesc_t;
typedef struct cublasLtMatmulAlgo cublasLtMatmulAlgo_t;
typedef enum {
    CUBLASLT_MATMUL_DESC_TRANSA = 3,
    CUBLASLT_MATMUL_DESC_TRANSB
} cublasLtMatmulDescAttributes_t;

CUEMU_BLAS cublasLtCreate(cublasLtHandle_t *handle);
CUEMU_BLAS cublasLtDestroy(cublasLtHandle_t handle);
CUEMU_BLAS cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t *layout, cudaDataType type,
                                      uint64_t rows, uint64_t columns, int64_t ld);
CUEMU_BLAS cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t layout);
CUEMU_BLAS cublasLtMatmulDescCreate(cublasLtMatmulDesc_t *order, cublasComputeType_t compute,
                                    cudaDataType scale);
CUEMU_BLAS cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t order);
CUEMU_BLAS cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t order,
                                          cublasLtMatmulDescAttributes_t attribute,
                                          const void *value, size_t bytes);
CUEMU_BLAS cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t order, const void *alpha,
                          const void *a, cublasLtMatrixLayout_t a_layout, const void *b,
                          cublasLtMatrixLayout_t b_layout, const void *beta, const void *c,
                          cublasLtMatrixLayout_t c_layout, void *d, cublasLtMatrixLayout_t d_layout,
                          const cublasLtMatmulAlgo_t *algorithm, void *workspace,
                          size_t workspace_bytes, cudaStream_t stream);
