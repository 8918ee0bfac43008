/* One call of cuBLAS: it gathers its operands, checks their sizes, and then issues its work. */
#pragma once

#include <cblas.h>
#include <complex>
#include <memory>

#include "../../runtime/handles.h"
#include "../../runtime/library_call.h"
#include "include/cublas_v2.h"

struct cublasContext {
    cudaStream_t stream = nullptr;
    cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
    cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
};

namespace cuemu::blas {

using Contexts = Handles<cublasContext>;

/* Any of the library's numbers fits one. */
using Number = std::complex<double>;

/* numbers.cpp */
size_t size_of(cudaDataType type);
Number load(const void *array, size_t index, cudaDataType type);
void store(void *array, size_t index, cudaDataType type, Number value);

template <class T> inline constexpr cudaDataType TYPE_OF = CUDA_R_16F;
template <> inline constexpr cudaDataType TYPE_OF<float> = CUDA_R_32F;
template <> inline constexpr cudaDataType TYPE_OF<double> = CUDA_R_64F;
template <> inline constexpr cudaDataType TYPE_OF<cuComplex> = CUDA_C_32F;
template <> inline constexpr cudaDataType TYPE_OF<cuDoubleComplex> = CUDA_C_64F;

/* alpha or beta. One on the host is read at the call, and one on the device when the work runs. */
struct Scalar {
    Number value;
    const void *on_device;
    cudaDataType type;

    Number get() const { return on_device ? load(on_device, 0, type) : value; }
    bool is_known_nonzero() const { return !on_device && value != 0.0; }
};

/* A scalar as CBLAS takes it: a real one by value, and a complex one by its address. */
template <class T> struct Argument {
    explicit Argument(const Scalar &scalar) { store(&value, 0, TYPE_OF<T>, scalar.get()); }
    operator T() const { return value; }
    operator const void *() const { return &value; }
    T value;
};

enum Use { READS = 1, WRITES = 2, UPDATES = READS | WRITES };

/* What a result is added to need not have been set, where its factor is 0. */
inline Use result_use(const Scalar &beta) { return beta.is_known_nonzero() ? UPDATES : WRITES; }

class Call {
public:
    Call(const char *call, cublasHandle_t handle);
    Call(const char *call, const cublasContext &settings) : name(call), context(settings) {}

    void require(bool holds, const char *what);
    Scalar scalar(const char *role, const void *pointer, cudaDataType type);
    template <class T> Scalar scalar(const char *role, const T *pointer) {
        return scalar(role, pointer, TYPE_OF<T>);
    }
    void matrix(const char *role, Use use, const void *start, size_t size, long rows, long columns,
                long ld);
    template <class T>
    void matrix(const char *role, Use use, const T *start, long rows, long columns, long ld) {
        matrix(role, use, start, sizeof(T), rows, columns, ld);
    }
    template <class T> void vector(const char *role, Use use, const T *start, int n, int step) {
        if (std::abs(step) > 1) matrix(role, use, start, 1, std::max(n, 0), std::abs(step));
        else matrix(role, use, start, std::max(step ? n : std::min(n, 1), 0), 1, std::max(n, 1));
    }

    cublasStatus_t run(std::function<void()> action);

    /* The host waits for a result that goes to its own memory. */
    template <class T, class Compute> cublasStatus_t answer(T *result, Compute compute) {
        require(result, "the result is null");
        if (context.pointer_mode == CUBLAS_POINTER_MODE_DEVICE) {
            vector("the result", WRITES, result, 1, 1);
            return run([=] { *result = compute(); });
        }
        auto value = std::make_shared<T>();
        if (run([=] { *value = compute(); })) return status;
        if (cudaStreamSynchronize(context.stream)) return CUBLAS_STATUS_EXECUTION_FAILED;
        *result = *value;
        return status;
    }

    const char *name;
    cublasContext context;
    Operands operands;
    cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
};

inline CBLAS_TRANSPOSE for_cblas(cublasOperation_t op) {
    return op == CUBLAS_OP_N ? CblasNoTrans : op == CUBLAS_OP_T ? CblasTrans : CblasConjTrans;
}

/* products.cpp */
struct Matrix {
    const void *start;
    cudaDataType type;
    int ld;
    long long stride = 0; /* in a batch */
};
struct Product {
    cublasOperation_t op_a, op_b;
    int m, n, k;
    Matrix a, b, c;
    int count = 1;
    bool has_pointer_arrays = false;
};
cublasStatus_t multiply(Call call, const Product &product, const void *alpha, const void *beta,
                        cudaDataType scale_type);

} // namespace cuemu::blas
