/* lab1_reduce 9: the course's scheme for every prefix, with a launch for each shift. */
#include <utility>

__global__ void shift(const float *in, float *out, size_t count, size_t by) {
    size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
    if (i < count) out[i] = i >= by ? fminf(in[i], in[i - by]) : in[i];
}

extern "C" int solve(const float *d_in, void *d_out, size_t count) {
    float *d_from, *d_to;
    size_t bytes = count * sizeof(float);
    cudaMalloc(&d_from, bytes), cudaMalloc(&d_to, bytes);
    cudaMemcpy(d_from, d_in, bytes, cudaMemcpyDeviceToDevice);
    for (size_t by = 1; by < count; by *= 2, std::swap(d_from, d_to))
        shift<<<(count + 255) / 256, 256>>>(d_from, d_to, count, by);
    cudaMemcpy(d_out, d_from, bytes, cudaMemcpyDeviceToDevice);
    cudaFree(d_from);
    return cudaFree(d_to);
}
