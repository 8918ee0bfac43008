/* The commonly taught calls of cuBLAS. Names and numbers are NVIDIA's. */
#pragma once
#define CUBLAS_API_H_
#define CUBLAS_V2_H_
#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VERSION 130000

#include <cuComplex.h>
#include <cuda_runtime.h>
#include <stdint.h>
#ifdef __cplusplus
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

#define CUEMU_BLAS_STATUSES(X)                                                                     \
    X(SUCCESS, 0, "success")                                                                       \
    X(NOT_INITIALIZED, 1, "the library was not initialized")                                       \
    X(ALLOC_FAILED, 3, "the resource allocation failed")                                           \
    X(INVALID_VALUE, 7, "an unsupported value or parameter was passed to the function")            \
    X(ARCH_MISMATCH, 8, "the function requires an architectural feature absent from the device")   \
    X(MAPPING_ERROR, 11, "an access to GPU memory space failed")                                   \
    X(EXECUTION_FAILED, 13, "the function failed to launch on the GPU")                            \
    X(INTERNAL_ERROR, 14, "an internal operation failed")                                          \
    X(NOT_SUPPORTED, 15, "the requested functionality is not supported")                           \
    X(LICENSE_ERROR, 16, "the license check failed")
#define CUEMU_ENUMERATOR(name, number, text) CUBLAS_STATUS_##name = (number),
typedef enum { CUEMU_BLAS_STATUSES(CUEMU_ENUMERATOR) } cublasStatus_t;
#undef CUEMU_ENUMERATOR

typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C } cublasOperation_t;
typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum {
    CUBLAS_DEFAULT_MATH,
    CUBLAS_TENSOR_OP_MATH,
    CUBLAS_PEDANTIC_MATH,
    CUBLAS_TF32_TENSOR_OP_MATH
} cublasMath_t;
typedef enum {
    CUBLAS_GEMM_DFALT = -1,
    CUBLAS_GEMM_DEFAULT = -1,
    CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
    CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99
} cublasGemmAlgo_t;
typedef enum {
    CUBLAS_COMPUTE_16F = 64,
    CUBLAS_COMPUTE_16F_PEDANTIC,
    CUBLAS_COMPUTE_32F = 68,
    CUBLAS_COMPUTE_32F_PEDANTIC,
    CUBLAS_COMPUTE_64F,
    CUBLAS_COMPUTE_64F_PEDANTIC,
    CUBLAS_COMPUTE_32I,
    CUBLAS_COMPUTE_32I_PEDANTIC,
    CUBLAS_COMPUTE_32F_FAST_16F,
    CUBLAS_COMPUTE_32F_FAST_16BF,
    CUBLAS_COMPUTE_32F_FAST_TF32 = 77
} cublasComputeType_t;
typedef cudaDataType cublasDataType_t;
typedef struct cublasContext *cublasHandle_t;

#define CUEMU_BLAS CUEMU_C cublasStatus_t
CUEMU_BLAS cublasCreate(cublasHandle_t *handle);
CUEMU_BLAS cublasDestroy(cublasHandle_t handle);
CUEMU_BLAS cublasGetVersion(cublasHandle_t handle, int *version);
CUEMU_BLAS cublasSetStream(cublasHandle_t handle, cudaStream_t stream);
CUEMU_BLAS cublasGetStream(cublasHandle_t handle, cudaStream_t *stream);
CUEMU_BLAS cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode);
CUEMU_BLAS cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t *mode);
CUEMU_BLAS cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
CUEMU_BLAS cublasGetMathMode(cublasHandle_t handle, cublasMath_t *mode);
CUEMU_C const char *cublasGetStatusName(cublasStatus_t status);
CUEMU_C const char *cublasGetStatusString(cublasStatus_t status);

#define CUEMU_VECTOR_COPY int n, int size, const void *x, int incx, void *y, int incy
#define CUEMU_MATRIX_COPY int rows, int columns, int size, const void *a, int lda, void *b, int ldb
CUEMU_BLAS cublasSetVector(CUEMU_VECTOR_COPY);
CUEMU_BLAS cublasGetVector(CUEMU_VECTOR_COPY);
CUEMU_BLAS cublasSetMatrix(CUEMU_MATRIX_COPY);
CUEMU_BLAS cublasGetMatrix(CUEMU_MATRIX_COPY);
CUEMU_BLAS cublasSetVectorAsync(CUEMU_VECTOR_COPY, cudaStream_t stream);
CUEMU_BLAS cublasGetVectorAsync(CUEMU_VECTOR_COPY, cudaStream_t stream);
CUEMU_BLAS cublasSetMatrixAsync(CUEMU_MATRIX_COPY, cudaStream_t stream);
CUEMU_BLAS cublasGetMatrixAsync(CUEMU_MATRIX_COPY, cudaStream_t stream);

/* Each routine's parameters after the handle, for numbers of type T. */
#define CUEMU_X(T) int n, const T *x, int incx
#define CUEMU_COPY(T) CUEMU_X(T), T *y, int incy
#define CUEMU_SWAP(T) int n, T *x, int incx, T *y, int incy
#define CUEMU_SCAL(T) int n, const T *alpha, T *x, int incx
#define CUEMU_AXPY(T) int n, const T *alpha, const T *x, int incx, T *y, int incy
#define CUEMU_DOT(T) CUEMU_X(T), const T *y, int incy, T *result
#define CUEMU_GEMV(T)                                                                              \
    cublasOperation_t op, int m, int n, const T *alpha, const T *a, int lda, const T *x, int incx, \
        const T *beta, T *y, int incy
#define CUEMU_GER(T)                                                                               \
    int m, int n, const T *alpha, const T *x, int incx, const T *y, int incy, T *a, int lda
#define CUEMU_TRSV(T)                                                                              \
    cublasFillMode_t half, cublasOperation_t op, cublasDiagType_t diagonal, int n, const T *a,     \
        int lda, T *x, int incx
#define CUEMU_TRSM(T)                                                                              \
    cublasSideMode_t side, cublasFillMode_t half, cublasOperation_t op, cublasDiagType_t diagonal, \
        int m, int n, const T *alpha, const T *a, int lda, T *b, int ldb
#define CUEMU_SYRK(T)                                                                              \
    cublasFillMode_t half, cublasOperation_t op, int n, int k, const T *alpha, const T *a,         \
        int lda, const T *beta, T *c, int ldc
#define CUEMU_OPS cublasOperation_t op_a, cublasOperation_t op_b, int m, int n
#define CUEMU_GEAM(T)                                                                              \
    CUEMU_OPS, const T *alpha, const T *a, int lda, const T *beta, const T *b, int ldb, T *c,      \
        int ldc
#define CUEMU_GEMM(T)                                                                              \
    CUEMU_OPS, int k, const T *alpha, const T *a, int lda, const T *b, int ldb, const T *beta,     \
        T *c, int ldc
#define CUEMU_GEMM_BATCHED(T)                                                                      \
    CUEMU_OPS, int k, const T *alpha, const T *const *a, int lda, const T *const *b, int ldb,      \
        const T *beta, T *const *c, int ldc, int count
#define CUEMU_GEMM_STRIDED(T)                                                                      \
    CUEMU_OPS, int k, const T *alpha, const T *a, int lda, long long stride_a, const T *b,         \
        int ldb, long long stride_b, const T *beta, T *c, int ldc, long long stride_c, int count
#define CUEMU_GEMM_EX(T)                                                                           \
    CUEMU_OPS, int k, const T *alpha, const void *a, cudaDataType a_type, int lda, const void *b,  \
        cudaDataType b_type, int ldb, const T *beta, void *c, cudaDataType c_type, int ldc

/* The letter of a routine, that letter in BLAS, the letters of its norms, and their types. */
#define CUEMU_BLAS_TYPES(X)                                                                        \
    X(S, s, S, float, float)                                                                       \
    X(D, d, D, double, double)                                                                     \
    X(C, c, Sc, cuComplex, float)                                                                  \
    X(Z, z, Dz, cuDoubleComplex, double)

#define CUEMU_PRODUCTS(L, T)                                                                       \
    CUEMU_BLAS cublas##L##gemm(cublasHandle_t handle, CUEMU_GEMM(T));                              \
    CUEMU_BLAS cublas##L##gemmBatched(cublasHandle_t handle, CUEMU_GEMM_BATCHED(T));               \
    CUEMU_BLAS cublas##L##gemmStridedBatched(cublasHandle_t handle, CUEMU_GEMM_STRIDED(T));
#define CUEMU_ROUTINES(L, l, N, T, Real)                                                           \
    CUEMU_BLAS cublas##L##copy(cublasHandle_t handle, CUEMU_COPY(T));                              \
    CUEMU_BLAS cublas##L##swap(cublasHandle_t handle, CUEMU_SWAP(T));                              \
    CUEMU_BLAS cublas##L##scal(cublasHandle_t handle, CUEMU_SCAL(T));                              \
    CUEMU_BLAS cublas##L##axpy(cublasHandle_t handle, CUEMU_AXPY(T));                              \
    CUEMU_BLAS cublas##N##nrm2(cublasHandle_t handle, CUEMU_X(T), Real *result);                   \
    CUEMU_BLAS cublas##N##asum(cublasHandle_t handle, CUEMU_X(T), Real *result);                   \
    CUEMU_BLAS cublasI##l##amax(cublasHandle_t handle, CUEMU_X(T), int *result);                   \
    CUEMU_BLAS cublasI##l##amin(cublasHandle_t handle, CUEMU_X(T), int *result);                   \
    CUEMU_BLAS cublas##L##gemv(cublasHandle_t handle, CUEMU_GEMV(T));                              \
    CUEMU_BLAS cublas##L##trsv(cublasHandle_t handle, CUEMU_TRSV(T));                              \
    CUEMU_BLAS cublas##L##trsm(cublasHandle_t handle, CUEMU_TRSM(T));                              \
    CUEMU_BLAS cublas##L##syrk(cublasHandle_t handle, CUEMU_SYRK(T));                              \
    CUEMU_BLAS cublas##L##geam(cublasHandle_t handle, CUEMU_GEAM(T));                              \
    CUEMU_PRODUCTS(L, T)
CUEMU_BLAS_TYPES(CUEMU_ROUTINES)
CUEMU_BLAS cublasSdot(cublasHandle_t handle, CUEMU_DOT(float));
CUEMU_BLAS cublasDdot(cublasHandle_t handle, CUEMU_DOT(double));
CUEMU_BLAS cublasCdotu(cublasHandle_t handle, CUEMU_DOT(cuComplex));
CUEMU_BLAS cublasCdotc(cublasHandle_t handle, CUEMU_DOT(cuComplex));
CUEMU_BLAS cublasZdotu(cublasHandle_t handle, CUEMU_DOT(cuDoubleComplex));
CUEMU_BLAS cublasZdotc(cublasHandle_t handle, CUEMU_DOT(cuDoubleComplex));
CUEMU_BLAS cublasSger(cublasHandle_t handle, CUEMU_GER(float));
CUEMU_BLAS cublasDger(cublasHandle_t handle, CUEMU_GER(double));
CUEMU_BLAS cublasSgemmEx(cublasHandle_t handle, CUEMU_GEMM_EX(float));
CUEMU_BLAS cublasGemmEx(cublasHandle_t handle, CUEMU_GEMM_EX(void), cublasComputeType_t compute,
                        cublasGemmAlgo_t algorithm);
CUEMU_BLAS cublasGemmStridedBatchedEx(cublasHandle_t handle, CUEMU_OPS, int k, const void *alpha,
                                      const void *a, cudaDataType a_type, int lda,
                                      long long stride_a, const void *b, cudaDataType b_type,
                                      int ldb, long long stride_b, const void *beta, void *c,
                                      cudaDataType c_type, int ldc, long long stride_c, int count,
                                      cublasComputeType_t compute, cublasGemmAlgo_t algorithm);

#ifdef __cplusplus
CUEMU_PRODUCTS(H, __half)

/* Before CUDA 11, a data type also named the precision of the sums. */
inline cublasStatus_t cublasGemmEx(cublasHandle_t handle, CUEMU_GEMM_EX(void), cudaDataType sums,
                                   cublasGemmAlgo_t algorithm) {
    cublasComputeType_t compute = sums == CUDA_R_16F                         ? CUBLAS_COMPUTE_16F
                                  : sums == CUDA_R_32I                       ? CUBLAS_COMPUTE_32I
                                  : sums == CUDA_R_64F || sums == CUDA_C_64F ? CUBLAS_COMPUTE_64F
                                                                             : CUBLAS_COMPUTE_32F;
    return cublasGemmEx(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c,
                        c_type, ldc, compute, algorithm);
}
#endif

#define cublasCreate_v2 cublasCreate
#define cublasDestroy_v2 cublasDestroy
#define cublasSetStream_v2 cublasSetStream
#define cublasSgemm_v2 cublasSgemm
#define cublasDgemm_v2 cublasDgemm
