/* Level 1: routines on vectors. */
#include "call.h"

using namespace cuemu::blas;

namespace {

template <class T, class Routine> cublasStatus_t copy(Call call, Routine routine, CUEMU_COPY(T)) {
    call.vector("x", READS, x, n, incx), call.vector("y", WRITES, y, n, incy);
    return call.run([=] { routine(n, x, incx, y, incy); });
}

template <class T, class Routine> cublasStatus_t swap(Call call, Routine routine, CUEMU_SWAP(T)) {
    call.vector("x", UPDATES, x, n, incx), call.vector("y", UPDATES, y, n, incy);
    return call.run([=] { routine(n, x, incx, y, incy); });
}

template <class T, class Routine> cublasStatus_t scal(Call call, Routine routine, CUEMU_SCAL(T)) {
    Scalar factor = call.scalar("alpha", alpha);
    call.vector("x", UPDATES, x, n, incx);
    return call.run([=] { routine(n, Argument<T>(factor), x, incx); });
}

template <class T, class Routine> cublasStatus_t axpy(Call call, Routine routine, CUEMU_AXPY(T)) {
    Scalar factor = call.scalar("alpha", alpha);
    call.vector("x", READS, x, n, incx), call.vector("y", UPDATES, y, n, incy);
    return call.run([=] { routine(n, Argument<T>(factor), x, incx, y, incy); });
}

/* A negative step goes backwards from the far end. */
template <class T> Number element(const T *x, int n, int step, long i) {
    return load(x, (size_t)((step < 0 ? i + 1 - n : i) * step), TYPE_OF<T>);
}

/* Sums are kept in double. A card adds in a tree, and so also loses little on a long vector. */
template <class T> cublasStatus_t dot(Call call, bool conjugates, CUEMU_DOT(T)) {
    call.vector("x", READS, x, n, incx), call.vector("y", READS, y, n, incy);
    return call.answer(result, [=] {
        Number sum = 0;
        for (int i = 0; i < n; i++)
            sum += (conjugates ? conj(element(x, n, incx, i)) : element(x, n, incx, i)) *
                   element(y, n, incy, i);
        return Argument<T>({sum, nullptr, TYPE_OF<T>}).value;
    });
}

template <class T> double magnitude(CUEMU_X(T), int i) {
    Number value = element(x, n, incx, i);
    return fabs(value.real()) + fabs(value.imag());
}

template <class T, class Real> cublasStatus_t asum(Call call, CUEMU_X(T), Real *result) {
    call.vector("x", READS, x, n, incx);
    return call.answer(result, [=] {
        double sum = 0;
        for (int i = 0; i < n && incx > 0; i++) sum += magnitude(n, x, incx, i);
        return (Real)sum;
    });
}

template <class T, class Real, class Routine>
cublasStatus_t nrm2(Call call, Routine routine, CUEMU_X(T), Real *result) {
    call.vector("x", READS, x, n, incx);
    return call.answer(result, [=] { return routine(n, x, incx); });
}

/* It counts from 1, as Fortran does. */
template <class T> cublasStatus_t extreme(Call call, int sign, CUEMU_X(T), int *result) {
    call.vector("x", READS, x, n, incx);
    return call.answer(result, [=] {
        int best = 0;
        for (int i = 0; i < n && incx > 0; i++)
            if (!best || sign * magnitude(n, x, incx, i) > sign * magnitude(n, x, incx, best - 1))
                best = i + 1;
        return best;
    });
}

constexpr auto S_NORM = cblas_snrm2;
constexpr auto D_NORM = cblas_dnrm2;
constexpr auto C_NORM = cblas_scnrm2;
constexpr auto Z_NORM = cblas_dznrm2;

} // namespace

#define CALL                                                                                       \
    { __func__, handle }
#define ROUTINES(L, l, N, T, Real)                                                                 \
    cublasStatus_t cublas##L##copy(cublasHandle_t handle, CUEMU_COPY(T)) {                         \
        return copy(CALL, cblas_##l##copy, n, x, incx, y, incy);                                   \
    }                                                                                              \
    cublasStatus_t cublas##L##swap(cublasHandle_t handle, CUEMU_SWAP(T)) {                         \
        return swap(CALL, cblas_##l##swap, n, x, incx, y, incy);                                   \
    }                                                                                              \
    cublasStatus_t cublas##L##scal(cublasHandle_t handle, CUEMU_SCAL(T)) {                         \
        return scal(CALL, cblas_##l##scal, n, alpha, x, incx);                                     \
    }                                                                                              \
    cublasStatus_t cublas##L##axpy(cublasHandle_t handle, CUEMU_AXPY(T)) {                         \
        return axpy(CALL, cblas_##l##axpy, n, alpha, x, incx, y, incy);                            \
    }                                                                                              \
    cublasStatus_t cublas##N##nrm2(cublasHandle_t handle, CUEMU_X(T), Real *result) {              \
        return nrm2(CALL, L##_NORM, n, x, incx, result);                                           \
    }                                                                                              \
    cublasStatus_t cublas##N##asum(cublasHandle_t handle, CUEMU_X(T), Real *result) {              \
        return asum(CALL, n, x, incx, result);                                                     \
    }                                                                                              \
    cublasStatus_t cublasI##l##amax(cublasHandle_t handle, CUEMU_X(T), int *result) {              \
        return extreme(CALL, 1, n, x, incx, result);                                               \
    }                                                                                              \
    cublasStatus_t cublasI##l##amin(cublasHandle_t handle, CUEMU_X(T), int *result) {              \
        return extreme(CALL, -1, n, x, incx, result);                                              \
    }
CUEMU_BLAS_TYPES(ROUTINES)

#define DOT(name, T, conjugates)                                                                   \
    cublasStatus_t name(cublasHandle_t handle, CUEMU_DOT(T)) {                                     \
        return dot(CALL, conjugates, n, x, incx, y, incy, result);                                 \
    }
DOT(cublasSdot, float, false)
DOT(cublasDdot, double, false)
DOT(cublasCdotu, cuComplex, false)
DOT(cublasCdotc, cuComplex, true)
DOT(cublasZdotu, cuDoubleComplex, false)
DOT(cublasZdotc, cuDoubleComplex, true)
