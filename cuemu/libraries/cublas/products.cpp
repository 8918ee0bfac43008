/* The general product, in all its forms. */
#include "call.h"

using namespace cuemu;
using namespace cuemu::blas;

namespace {

template <class T, class Routine>
void gemm(Routine routine, const Product &p, const Scalar &alpha, const Scalar &beta) {
    routine(CblasColMajor, for_cblas(p.op_a), for_cblas(p.op_b), p.m, p.n, p.k, Argument<T>(alpha),
            static_cast<const T *>(p.a.start), p.a.ld, static_cast<const T *>(p.b.start), p.b.ld,
            Argument<T>(beta), static_cast<T *>(const_cast<void *>(p.c.start)), p.c.ld);
}

void convert(const Matrix &to, const Matrix &from, int rows, int columns) {
    for (size_t column = 0; column < (size_t)columns; column++)
        for (size_t row = 0; row < (size_t)rows; row++)
            store(const_cast<void *>(to.start), column * to.ld + row, to.type,
                  load(from.start, column * from.ld + row, from.type));
}

template <class T> Matrix widen(const Matrix &narrow, int rows, int columns, std::vector<T> &room) {
    room.resize((size_t)rows * columns);
    Matrix wide = {room.data(), TYPE_OF<T>, std::max(rows, 1)};
    convert(wide, narrow, rows, columns);
    return wide;
}

/* BLAS has no short types. A float holds a half exactly, and a double any sum of bytes' products.
 */
template <class T, class Routine>
void gemm_widened(Routine routine, const Product &p, const Scalar &alpha, const Scalar &beta) {
    std::vector<T> a, b, c;
    Product wide = p;
    wide.a = widen(p.a, p.op_a ? p.k : p.m, p.op_a ? p.m : p.k, a);
    wide.b = widen(p.b, p.op_b ? p.n : p.k, p.op_b ? p.k : p.n, b);
    wide.c = widen(p.c, p.m, p.n, c);
    gemm<T>(routine, wide, alpha, beta);
    convert(p.c, wide.c, p.m, p.n);
}

void compute(const Product &p, const Scalar &alpha, const Scalar &beta) {
    switch (p.a.type) {
    case CUDA_R_32F: return gemm<float>(cblas_sgemm, p, alpha, beta);
    case CUDA_R_64F: return gemm<double>(cblas_dgemm, p, alpha, beta);
    case CUDA_C_32F: return gemm<cuComplex>(cblas_cgemm, p, alpha, beta);
    case CUDA_C_64F: return gemm<cuDoubleComplex>(cblas_zgemm, p, alpha, beta);
    case CUDA_R_8I: return gemm_widened<double>(cblas_dgemm, p, alpha, beta);
    default: return gemm_widened<float>(cblas_sgemm, p, alpha, beta);
    }
}

bool has_known_types(const Product &p) {
    if (p.a.type != p.b.type || !size_of(p.a.type) || p.a.type == CUDA_R_32I) return false;
    if (p.a.type == CUDA_R_8I) return p.c.type == CUDA_R_32I || p.c.type == CUDA_R_32F;
    return p.c.type == p.a.type || (size_of(p.a.type) == 2 && p.c.type == CUDA_R_32F);
}

Operands operands_of(Call &call, const Product &p, const Scalar &beta) {
    Call one(call.name, call.context);
    one.status = call.status;
    one.matrix("A", READS, p.a.start, size_of(p.a.type), p.op_a ? p.k : p.m, p.op_a ? p.m : p.k,
               p.a.ld);
    one.matrix("B", READS, p.b.start, size_of(p.b.type), p.op_b ? p.n : p.k, p.op_b ? p.k : p.n,
               p.b.ld);
    one.matrix("C", result_use(beta), p.c.start, size_of(p.c.type), p.m, p.n, p.c.ld);
    call.status = one.status;
    return one.operands;
}

Product member_of(Product batch, int index) {
    for (Matrix *matrix : {&batch.a, &batch.b, &batch.c})
        matrix->start = batch.has_pointer_arrays
                            ? static_cast<const void *const *>(matrix->start)[index]
                            : static_cast<const char *>(matrix->start) +
                                  index * matrix->stride * (long)size_of(matrix->type);
    return batch;
}

cudaDataType scale_type_of(cublasComputeType_t compute, cudaDataType result) {
    if (result == CUDA_C_32F || result == CUDA_C_64F || result == CUDA_R_64F ||
        result == CUDA_R_32I)
        return result;
    return compute <= CUBLAS_COMPUTE_16F_PEDANTIC ? CUDA_R_16F : CUDA_R_32F;
}

} // namespace

cublasStatus_t blas::multiply(Call call, const Product &product, const void *alpha,
                              const void *beta, cudaDataType scale_type) {
    if (!has_known_types(product)) return CUBLAS_STATUS_NOT_SUPPORTED;
    Scalar first = call.scalar("alpha", alpha, scale_type),
           second = call.scalar("beta", beta, scale_type);
    call.require(product.count >= 0, "the batch's count is negative");
    operands_of(call, product, second);
    if (product.has_pointer_arrays)
        for (const Matrix &matrix : {product.a, product.b, product.c})
            call.vector("an array of pointers", READS,
                        static_cast<const void *const *>(matrix.start), product.count, 1);
    return call.run([=]() mutable {
        for (int i = 0; i < product.count; i++) {
            Product one = member_of(product, i);
            if (!use_operands(call.name, operands_of(call, one, second))) return;
            compute(one, first, second);
        }
    });
}

#define CALL                                                                                       \
    { __func__, handle }
#define SHAPE op_a, op_b, m, n, k
#define PRODUCTS(L, l, N, T, Real)                                                                 \
    cublasStatus_t cublas##L##gemm(cublasHandle_t handle, CUEMU_GEMM(T)) {                         \
        return multiply(CALL,                                                                      \
                        {SHAPE, {a, TYPE_OF<T>, lda}, {b, TYPE_OF<T>, ldb}, {c, TYPE_OF<T>, ldc}}, \
                        alpha, beta, TYPE_OF<T>);                                                  \
    }                                                                                              \
    cublasStatus_t cublas##L##gemmBatched(cublasHandle_t handle, CUEMU_GEMM_BATCHED(T)) {          \
        return multiply(CALL,                                                                      \
                        {SHAPE,                                                                    \
                         {a, TYPE_OF<T>, lda},                                                     \
                         {b, TYPE_OF<T>, ldb},                                                     \
                         {c, TYPE_OF<T>, ldc},                                                     \
                         count,                                                                    \
                         true},                                                                    \
                        alpha, beta, TYPE_OF<T>);                                                  \
    }                                                                                              \
    cublasStatus_t cublas##L##gemmStridedBatched(cublasHandle_t handle, CUEMU_GEMM_STRIDED(T)) {   \
        return multiply(CALL,                                                                      \
                        {SHAPE,                                                                    \
                         {a, TYPE_OF<T>, lda, stride_a},                                           \
                         {b, TYPE_OF<T>, ldb, stride_b},                                           \
                         {c, TYPE_OF<T>, ldc, stride_c},                                           \
                         count},                                                                   \
                        alpha, beta, TYPE_OF<T>);                                                  \
    }
CUEMU_BLAS_TYPES(PRODUCTS)
PRODUCTS(H, h, H, __half, float)

cublasStatus_t cublasSgemmEx(cublasHandle_t handle, CUEMU_GEMM_EX(float)) {
    return multiply(CALL, {SHAPE, {a, a_type, lda}, {b, b_type, ldb}, {c, c_type, ldc}}, alpha,
                    beta, CUDA_R_32F);
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, CUEMU_GEMM_EX(void), cublasComputeType_t compute,
                            cublasGemmAlgo_t /*algorithm*/) {
    return multiply(CALL, {SHAPE, {a, a_type, lda}, {b, b_type, ldb}, {c, c_type, ldc}}, alpha,
                    beta, scale_type_of(compute, c_type));
}

cublasStatus_t cublasGemmStridedBatchedEx(
    cublasHandle_t handle, CUEMU_OPS, int k, const void *alpha, const void *a, cudaDataType a_type,
    int lda, long long stride_a, const void *b, cudaDataType b_type, int ldb, long long stride_b,
    const void *beta, void *c, cudaDataType c_type, int ldc, long long stride_c, int count,
    cublasComputeType_t compute, cublasGemmAlgo_t /*algorithm*/) {
    return multiply(CALL,
                    {SHAPE,
                     {a, a_type, lda, stride_a},
                     {b, b_type, ldb, stride_b},
                     {c, c_type, ldc, stride_c},
                     count},
                    alpha, beta, scale_type_of(compute, c_type));
}
