/* Routines on matrices, but for the general product. */
#include "call.h"

using namespace cuemu::blas;

namespace {

using cuemu::blas::for_cblas;
CBLAS_UPLO for_cblas(cublasFillMode_t half) {
    return half == CUBLAS_FILL_MODE_LOWER ? CblasLower : CblasUpper;
}
CBLAS_DIAG for_cblas(cublasDiagType_t diagonal) {
    return diagonal == CUBLAS_DIAG_UNIT ? CblasUnit : CblasNonUnit;
}
CBLAS_SIDE for_cblas(cublasSideMode_t side) {
    return side == CUBLAS_SIDE_LEFT ? CblasLeft : CblasRight;
}

/* The other half of the square need not have been set. */
template <class T>
void triangle(Call &call, const char *role, Use use, const T *a, int n, int ld,
              cublasFillMode_t half, int gap) {
    call.matrix(role, Use{}, a, n, n, ld);
    for (long column = 0; column < n && !call.status; column++) {
        if (half == CUBLAS_FILL_MODE_LOWER)
            call.vector(role, use, a + column * ld + column + gap, (int)(n - column - gap), 1);
        else call.vector(role, use, a + column * ld, (int)(column + 1 - gap), 1);
    }
}

template <class T, class Routine> cublasStatus_t gemv(Call call, Routine routine, CUEMU_GEMV(T)) {
    Scalar first = call.scalar("alpha", alpha), second = call.scalar("beta", beta);
    call.require(incx && incy, "incx or incy is 0");
    call.matrix("A", READS, a, m, n, lda);
    call.vector("x", READS, x, op ? m : n, incx),
        call.vector("y", result_use(second), y, op ? n : m, incy);
    return call.run([=] {
        routine(CblasColMajor, for_cblas(op), m, n, Argument<T>(first), a, lda, x, incx,
                Argument<T>(second), y, incy);
    });
}

template <class T, class Routine> cublasStatus_t ger(Call call, Routine routine, CUEMU_GER(T)) {
    Scalar factor = call.scalar("alpha", alpha);
    call.require(incx && incy, "incx or incy is 0");
    call.vector("x", READS, x, m, incx), call.vector("y", READS, y, n, incy);
    call.matrix("A", UPDATES, a, m, n, lda);
    return call.run(
        [=] { routine(CblasColMajor, m, n, Argument<T>(factor), x, incx, y, incy, a, lda); });
}

template <class T, class Routine> cublasStatus_t trsv(Call call, Routine routine, CUEMU_TRSV(T)) {
    call.require(incx, "incx is 0");
    triangle(call, "A", READS, a, n, lda, half, diagonal);
    call.vector("x", UPDATES, x, n, incx);
    return call.run([=] {
        routine(CblasColMajor, for_cblas(half), for_cblas(op), for_cblas(diagonal), n, a, lda, x,
                incx);
    });
}

template <class T, class Routine> cublasStatus_t trsm(Call call, Routine routine, CUEMU_TRSM(T)) {
    Scalar factor = call.scalar("alpha", alpha);
    triangle(call, "A", READS, a, side == CUBLAS_SIDE_LEFT ? m : n, lda, half, diagonal);
    call.matrix("B", UPDATES, b, m, n, ldb);
    return call.run([=] {
        routine(CblasColMajor, for_cblas(side), for_cblas(half), for_cblas(op), for_cblas(diagonal),
                m, n, Argument<T>(factor), a, lda, b, ldb);
    });
}

template <class T, class Routine> cublasStatus_t syrk(Call call, Routine routine, CUEMU_SYRK(T)) {
    Scalar first = call.scalar("alpha", alpha), second = call.scalar("beta", beta);
    call.matrix("A", READS, a, op ? k : n, op ? n : k, lda);
    triangle(call, "C", result_use(second), c, n, ldc, half, 0);
    return call.run([=] {
        routine(CblasColMajor, for_cblas(half), op ? CblasTrans : CblasNoTrans, n, k,
                Argument<T>(first), a, lda, Argument<T>(second), c, ldc);
    });
}

/* A matrix whose factor is 0 is not read, and may be null. */
template <class T>
Number term(Number factor, const T *a, int ld, cublasOperation_t op, size_t row, size_t column) {
    if (factor == 0.0) return 0;
    Number value = load(a, op ? row * ld + column : column * ld + row, TYPE_OF<T>);
    return factor * (op == CUBLAS_OP_C ? conj(value) : value);
}

template <class T> cublasStatus_t geam(Call call, CUEMU_GEAM(T)) {
    Scalar first = call.scalar("alpha", alpha), second = call.scalar("beta", beta);
    call.require((c != a || !op_a) && (c != b || !op_b), "a matrix cannot be transposed in place");
    if (first.is_known_nonzero()) call.matrix("A", READS, a, op_a ? n : m, op_a ? m : n, lda);
    if (second.is_known_nonzero()) call.matrix("B", READS, b, op_b ? n : m, op_b ? m : n, ldb);
    call.matrix("C", WRITES, c, m, n, ldc);
    return call.run([=] {
        for (size_t column = 0; column < (size_t)n; column++)
            for (size_t row = 0; row < (size_t)m; row++)
                store(c, column * ldc + row, TYPE_OF<T>,
                      term(first.get(), a, lda, op_a, row, column) +
                          term(second.get(), b, ldb, op_b, row, column));
    });
}

} // namespace

#define CALL                                                                                       \
    { __func__, handle }
#define ROUTINES(L, l, N, T, Real)                                                                 \
    cublasStatus_t cublas##L##gemv(cublasHandle_t handle, CUEMU_GEMV(T)) {                         \
        return gemv(CALL, cblas_##l##gemv, op, m, n, alpha, a, lda, x, incx, beta, y, incy);       \
    }                                                                                              \
    cublasStatus_t cublas##L##trsv(cublasHandle_t handle, CUEMU_TRSV(T)) {                         \
        return trsv(CALL, cblas_##l##trsv, half, op, diagonal, n, a, lda, x, incx);                \
    }                                                                                              \
    cublasStatus_t cublas##L##trsm(cublasHandle_t handle, CUEMU_TRSM(T)) {                         \
        return trsm(CALL, cblas_##l##trsm, side, half, op, diagonal, m, n, alpha, a, lda, b, ldb); \
    }                                                                                              \
    cublasStatus_t cublas##L##syrk(cublasHandle_t handle, CUEMU_SYRK(T)) {                         \
        return syrk(CALL, cblas_##l##syrk, half, op, n, k, alpha, a, lda, beta, c, ldc);           \
    }                                                                                              \
    cublasStatus_t cublas##L##geam(cublasHandle_t handle, CUEMU_GEAM(T)) {                         \
        return geam(CALL, op_a, op_b, m, n, alpha, a, lda, beta, b, ldb, c, ldc);                  \
    }
CUEMU_BLAS_TYPES(ROUTINES)

cublasStatus_t cublasSger(cublasHandle_t handle, CUEMU_GER(float)) {
    return ger(CALL, cblas_sger, m, n, alpha, x, incx, y, incy, a, lda);
}

cublasStatus_t cublasDger(cublasHandle_t handle, CUEMU_GER(double)) {
    return ger(CALL, cblas_dger, m, n, alpha, x, incx, y, incy, a, lda);
}
