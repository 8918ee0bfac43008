#include "product.cuh"

int gemm_f32(const gemm_call *call) {
    return gemm::multiply<gemm::LargeF32, gemm::Shape<float, 32, 32, 32, 4, 4>>(*call);
}
