/* cuBLASLt's and cuBLASXt's ways to ask for a product. Their handles are cuBLAS's. */
#include "call.h"
#include "include/cublasLt.h"
#include "include/cublasXt.h"

using namespace cuemu;
using namespace cuemu::blas;

struct cublasLtMatrixLayoutOpaque {
    cudaDataType type;
    int rows, columns, ld;
};

struct cublasLtMatmulDescOpaque {
    cudaDataType scale_type;
    cublasOperation_t ops[2];
};

namespace {

using Layouts = Handles<cublasLtMatrixLayoutOpaque>;
using Orders = Handles<cublasLtMatmulDescOpaque>;

cublasStatus_t valid_if(bool holds) {
    return holds ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

/* A matrix's copy on the device, without gaps. */
template <class T> struct Staged {
    Staged(const T *from, size_t ld, size_t height, size_t columns)
        : rows(std::max<size_t>(height, 1)) {
        is_ready = !cudaMalloc(&data, rows * columns * sizeof(T)) &&
                   !cudaMemcpy2D(data, rows * sizeof(T), from, ld * sizeof(T), height * sizeof(T),
                                 columns, cudaMemcpyDefault);
    }
    ~Staged() { cudaFree(data); }
    Matrix matrix() const { return {data, TYPE_OF<T>, (int)rows}; }

    T *data = nullptr;
    size_t rows;
    bool is_ready;
};

template <class T> cublasStatus_t multiply_anywhere(const char *name, CUEMU_XT_GEMM(T)) {
    Staged<T> d_a(a, lda, op_a ? k : m, op_a ? m : k), d_b(b, ldb, op_b ? n : k, op_b ? k : n),
        d_c(c, ldc, m, n);
    if (!d_a.is_ready || !d_b.is_ready || !d_c.is_ready) return CUBLAS_STATUS_MAPPING_ERROR;
    Product product = {op_a,   op_b,         (int)m,       (int)n,
                       (int)k, d_a.matrix(), d_b.matrix(), d_c.matrix()};
    if (cublasStatus_t status = multiply({name, reinterpret_cast<cublasHandle_t>(handle)}, product,
                                         alpha, beta, TYPE_OF<T>))
        return status;
    return cudaMemcpy2D(c, ldc * sizeof(T), d_c.data, d_c.rows * sizeof(T), m * sizeof(T), n,
                        cudaMemcpyDefault)
               ? CUBLAS_STATUS_MAPPING_ERROR
               : CUBLAS_STATUS_SUCCESS;
}

} // namespace

cublasStatus_t cublasLtCreate(cublasLtHandle_t *handle) {
    return cublasCreate(reinterpret_cast<cublasHandle_t *>(handle));
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
    return cublasDestroy(reinterpret_cast<cublasHandle_t>(handle));
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t *layout, cudaDataType type,
                                          uint64_t rows, uint64_t columns, int64_t ld) {
    return valid_if((rows | columns | (uint64_t)ld) <= INT32_MAX &&
                    !Layouts::all().create(layout, {type, (int)rows, (int)columns, (int)ld}));
}

cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t layout) {
    return valid_if(!Layouts::all().destroy(layout));
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t *order,
                                        cublasComputeType_t /*compute*/, cudaDataType scale) {
    return valid_if(size_of(scale) && !Orders::all().create(order, {scale, {}}));
}

cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t order) {
    return valid_if(!Orders::all().destroy(order));
}

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t order,
                                              cublasLtMatmulDescAttributes_t attribute,
                                              const void *value, size_t bytes) {
    unsigned which = attribute - CUBLASLT_MATMUL_DESC_TRANSA;
    if (which > 1) return CUBLAS_STATUS_NOT_SUPPORTED;
    if (!Orders::all().has(order) || !value || bytes != sizeof(cublasOperation_t))
        return CUBLAS_STATUS_INVALID_VALUE;
    order->ops[which] = *static_cast<const cublasOperation_t *>(value);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t order,
                              const void *alpha, const void *a, cublasLtMatrixLayout_t a_layout,
                              const void *b, cublasLtMatrixLayout_t b_layout, const void *beta,
                              const void *c, cublasLtMatrixLayout_t c_layout, void *d,
                              cublasLtMatrixLayout_t d_layout,
                              const cublasLtMatmulAlgo_t * /*algorithm*/, void * /*workspace*/,
                              size_t /*workspace_bytes*/, cudaStream_t stream) {
    for (cublasLtMatrixLayout_t layout : {a_layout, b_layout, c_layout, d_layout})
        if (!Layouts::all().has(layout) || !Orders::all().has(order))
            return CUBLAS_STATUS_INVALID_VALUE;
    Call call(__func__, reinterpret_cast<cublasHandle_t>(handle));
    call.context = {stream};
    auto [op_a, op_b] = order->ops;
    int m = d_layout->rows, n = d_layout->columns, k = op_a ? a_layout->rows : a_layout->columns;
    call.require((op_a ? a_layout->columns : a_layout->rows) == m &&
                     (op_b ? b_layout->rows : b_layout->columns) == n &&
                     (op_b ? b_layout->columns : b_layout->rows) == k && c_layout->rows == m &&
                     c_layout->columns == n,
                 "the layouts' sizes do not agree");
    if (c_layout->type != d_layout->type) return CUBLAS_STATUS_NOT_SUPPORTED;
    size_t size = size_of(d_layout->type);
    if (c != d && call.scalar("beta", beta, order->scale_type).is_known_nonzero() &&
        cudaMemcpy2DAsync(d, d_layout->ld * size, c, c_layout->ld * size, m * size, n,
                          cudaMemcpyDefault, stream))
        return CUBLAS_STATUS_EXECUTION_FAILED;
    return multiply(call,
                    {op_a,
                     op_b,
                     m,
                     n,
                     k,
                     {a, a_layout->type, a_layout->ld},
                     {b, b_layout->type, b_layout->ld},
                     {d, d_layout->type, d_layout->ld}},
                    alpha, beta, order->scale_type);
}

cublasStatus_t cublasXtCreate(cublasXtHandle_t *handle) {
    return cublasCreate(reinterpret_cast<cublasHandle_t *>(handle));
}

cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle) {
    return cublasDestroy(reinterpret_cast<cublasHandle_t>(handle));
}

cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t /*handle*/, int count, int *devices) {
    return valid_if(count == 1 && devices && *devices == 0);
}

cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t /*handle*/, int size) {
    return valid_if(size > 0);
}

cublasStatus_t cublasXtSgemm(CUEMU_XT_GEMM(float)) {
    return multiply_anywhere(__func__, handle, op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c,
                             ldc);
}

cublasStatus_t cublasXtDgemm(CUEMU_XT_GEMM(double)) {
    return multiply_anywhere(__func__, handle, op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c,
                             ldc);
}
