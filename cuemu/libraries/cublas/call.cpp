/* Handles, copies, and what every routine checks. */
#include "call.h"

#include <cstdio>

#include "../../runtime/format.h"

using namespace cuemu;
using namespace cuemu::blas;

Call::Call(const char *call, cublasHandle_t handle) : name(call) {
    if (Contexts::all().has(handle)) context = *handle;
    else status = CUBLAS_STATUS_NOT_INITIALIZED;
}

/* NVIDIA's library also prints a line, which gives only the parameter's number. */
void Call::require(bool holds, const char *what) {
    if (holds || status) return;
    fprintf(stderr, "%s: %s.\n", name, what);
    status = CUBLAS_STATUS_INVALID_VALUE;
}

Scalar Call::scalar(const char *role, const void *pointer, cudaDataType type) {
    require(pointer, "alpha or beta is null");
    if (context.pointer_mode == CUBLAS_POINTER_MODE_HOST)
        return {status ? 0 : load(pointer, 0, type), nullptr, type};
    operands.push_back(reads(role, pointer, size_of(type)));
    return {0, pointer, type};
}

void Call::matrix(const char *role, Use use, const void *start, size_t size, long rows,
                  long columns, long ld) {
    require(rows >= 0 && columns >= 0, "a size is negative");
    if (ld < std::max(rows, 1L))
        require(false, formatted("the leading dimension of %s is %ld, but it has %ld rows. cuBLAS "
                                 "stores a matrix by columns",
                                 role, ld, rows)
                           .c_str());
    operands.push_back({role, start, size * (size_t)rows, (size_t)columns, size * (size_t)ld,
                        (use & READS) != 0, (use & WRITES) != 0});
}

cublasStatus_t Call::run(std::function<void()> action) {
    if (!status && call_library(name, context.stream, operands, std::move(action)))
        status = CUBLAS_STATUS_EXECUTION_FAILED;
    return status;
}

namespace {

template <class T> cublasStatus_t set(cublasHandle_t handle, T cublasContext::*setting, T value) {
    if (!Contexts::all().has(handle)) return CUBLAS_STATUS_NOT_INITIALIZED;
    handle->*setting = value;
    return CUBLAS_STATUS_SUCCESS;
}

template <class T> cublasStatus_t get(cublasHandle_t handle, T cublasContext::*setting, T *value) {
    if (!Contexts::all().has(handle)) return CUBLAS_STATUS_NOT_INITIALIZED;
    if (!value) return CUBLAS_STATUS_INVALID_VALUE;
    *value = handle->*setting;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t copy(CUEMU_MATRIX_COPY, cudaMemcpyKind kind, const cudaStream_t *stream) {
    if (rows < 0 || columns < 0 || size <= 0 || lda <= 0 || ldb <= 0)
        return CUBLAS_STATUS_INVALID_VALUE;
    size_t width = (size_t)rows * size, height = columns, from = (size_t)lda * size,
           to = (size_t)ldb * size;
    if (lda == rows && ldb == rows) from = to = width *= height, height = 1;
    cudaError_t error = stream ? cudaMemcpy2DAsync(b, to, a, from, width, height, kind, *stream)
                               : cudaMemcpy2D(b, to, a, from, width, height, kind);
    return error ? CUBLAS_STATUS_MAPPING_ERROR : CUBLAS_STATUS_SUCCESS;
}

} // namespace

cublasStatus_t cublasCreate(cublasHandle_t *handle) {
    return Contexts::all().create(handle, {}) ? CUBLAS_STATUS_NOT_INITIALIZED
                                              : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    if (!Contexts::all().has(handle)) return CUBLAS_STATUS_NOT_INITIALIZED;
    cudaDeviceSynchronize();
    Contexts::all().destroy(handle);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetVersion(cublasHandle_t /*handle*/, int *version) {
    return give(version, CUBLAS_VERSION) ? CUBLAS_STATUS_INVALID_VALUE : CUBLAS_STATUS_SUCCESS;
}

#define SETTING(Name, T, member)                                                                   \
    cublasStatus_t cublasSet##Name(cublasHandle_t handle, T value) {                               \
        return set(handle, &cublasContext::member, value);                                         \
    }                                                                                              \
    cublasStatus_t cublasGet##Name(cublasHandle_t handle, T *value) {                              \
        return get(handle, &cublasContext::member, value);                                         \
    }
SETTING(Stream, cudaStream_t, stream)
SETTING(PointerMode, cublasPointerMode_t, pointer_mode)
SETTING(MathMode, cublasMath_t, math_mode)

#define COPIES(Verb, kind)                                                                         \
    cublasStatus_t cublas##Verb##Vector(CUEMU_VECTOR_COPY) {                                       \
        return copy(1, n, size, x, incx, y, incy, kind, nullptr);                                  \
    }                                                                                              \
    cublasStatus_t cublas##Verb##VectorAsync(CUEMU_VECTOR_COPY, cudaStream_t stream) {             \
        return copy(1, n, size, x, incx, y, incy, kind, &stream);                                  \
    }                                                                                              \
    cublasStatus_t cublas##Verb##Matrix(CUEMU_MATRIX_COPY) {                                       \
        return copy(rows, columns, size, a, lda, b, ldb, kind, nullptr);                           \
    }                                                                                              \
    cublasStatus_t cublas##Verb##MatrixAsync(CUEMU_MATRIX_COPY, cudaStream_t stream) {             \
        return copy(rows, columns, size, a, lda, b, ldb, kind, &stream);                           \
    }
COPIES(Set, cudaMemcpyHostToDevice)
COPIES(Get, cudaMemcpyDeviceToHost)

const char *cublasGetStatusName(cublasStatus_t status) {
#define NAME(name, number, text)                                                                   \
    case number: return "CUBLAS_STATUS_" #name;
    switch (status) { CUEMU_BLAS_STATUSES(NAME) }
    return "<unknown>";
}

const char *cublasGetStatusString(cublasStatus_t status) {
#define TEXT(name, number, text)                                                                   \
    case number: return text;
    switch (status) { CUEMU_BLAS_STATUSES(TEXT) }
    return "<unknown>";
}
