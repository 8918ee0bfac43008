#include "product.cuh"

int gemm_f64(const gemm_call *call) {
    return gemm::multiply<gemm::Shape<double, 64, 128, 8, 8, 2>,
                          gemm::Shape<double, 32, 32, 16, 4, 4>>(*call);
}
