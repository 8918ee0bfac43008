/* Reading and writing a number whose type is known only as the program runs. */
#include <cmath>

#include "call.h"

namespace cuemu::blas {

constexpr int HALF = 10, BFLOAT = 7; /* bits of fraction */

size_t size_of(cudaDataType type) {
    switch (type) {
    case CUDA_R_8I: return 1;
    case CUDA_R_16F:
    case CUDA_R_16BF: return 2;
    case CUDA_R_32F:
    case CUDA_R_32I: return 4;
    case CUDA_R_64F:
    case CUDA_C_32F: return 8;
    case CUDA_C_64F: return 16;
    default: return 0;
    }
}

Number load(const void *array, size_t index, cudaDataType type) {
    switch (type) {
    case CUDA_R_8I: return static_cast<const int8_t *>(array)[index];
    case CUDA_R_16F: return widened(static_cast<const uint16_t *>(array)[index], HALF);
    case CUDA_R_16BF: return widened(static_cast<const uint16_t *>(array)[index], BFLOAT);
    case CUDA_R_32I: return static_cast<const int *>(array)[index];
    case CUDA_R_32F: return static_cast<const float *>(array)[index];
    case CUDA_R_64F: return static_cast<const double *>(array)[index];
    case CUDA_C_32F: return static_cast<const std::complex<float> *>(array)[index];
    default: return static_cast<const Number *>(array)[index];
    }
}

void store(void *array, size_t index, cudaDataType type, Number value) {
    switch (type) {
    case CUDA_R_16F: static_cast<uint16_t *>(array)[index] = narrowed(value.real(), HALF); break;
    case CUDA_R_16BF: static_cast<uint16_t *>(array)[index] = narrowed(value.real(), BFLOAT); break;
    case CUDA_R_32I: static_cast<int *>(array)[index] = (int)llrint(value.real()); break;
    case CUDA_R_32F: static_cast<float *>(array)[index] = (float)value.real(); break;
    case CUDA_R_64F: static_cast<double *>(array)[index] = value.real(); break;
    case CUDA_C_32F: static_cast<std::complex<float> *>(array)[index] = value; break;
    default: static_cast<Number *>(array)[index] = value;
    }
}

} // namespace cuemu::blas
