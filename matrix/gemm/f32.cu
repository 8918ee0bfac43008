#include "product.cuh"

int gemm_f32(const gemm_call *call) {
    return gemm::multiply<gemm::Shape<float, 64, 128, 16, 8, 3>,
                          gemm::Shape<float, 32, 32, 32, 4, 4>>(*call);
}
