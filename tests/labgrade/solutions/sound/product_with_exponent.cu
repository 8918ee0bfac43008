/* lab1_reduce 2: groups of 16, again and again, each with its own exponent. */
#include <stdint.h>

struct Product {
    float mantissa;
    int64_t exponent;
};

__device__ Product load(const float *in, size_t i) { return {in[i], 0}; }
__device__ Product load(const Product *in, size_t i) { return in[i]; }

template <class T> __global__ void fold(const T *in, Product *out, size_t count) {
    size_t group = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
    double mantissa = 1;
    int64_t exponent = 0;
    for (size_t i = 16 * group; i < 16 * group + 16 && i < count; i++) {
        Product next = load(in, i);
        mantissa *= next.mantissa, exponent += next.exponent;
    }
    int more, carry;
    float rounded = frexpf((float)frexp(mantissa, &more), &carry);
    if (16 * group < count) out[group] = {rounded, rounded ? exponent + more + carry : 0};
}

template <class T> static void reduce(const T *d_in, Product *d_out, size_t count) {
    size_t groups = (count + 15) / 16;
    Product *d_next = d_out;
    if (groups > 1) cudaMalloc(&d_next, groups * sizeof(Product));
    fold<<<(groups + 63) / 64, 64>>>(d_in, d_next, count);
    if (groups > 1) reduce(d_next, d_out, groups), cudaFree(d_next);
}

extern "C" int solve(const float *d_in, void *d_out, size_t count) {
    reduce(d_in, (Product *)d_out, count);
    return cudaGetLastError();
}
