/* lab1_reduce 23: a thread scans a chunk, and the host scans the chunks' totals. */
#include <vector>

constexpr int CHUNK = 128;

__global__ void total(const float *in, double *totals, size_t count) {
    size_t chunk = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
    double x = 0;
    for (size_t i = chunk * CHUNK; i < (chunk + 1) * CHUNK && i < count; i++) x += in[i];
    totals[chunk] = x;
}

__global__ void scan(const float *in, const double *before, float *out, size_t count) {
    size_t chunk = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
    double x = before[chunk];
    for (size_t i = chunk * CHUNK; i < (chunk + 1) * CHUNK && i < count; i++)
        out[i] = (float)((x += in[i]) / (i + 1));
}

extern "C" int solve(const float *d_in, void *d_out, size_t count) {
    size_t blocks = count / CHUNK / 32 + 1, bytes = blocks * 32 * sizeof(double);
    std::vector<double> totals(blocks * 32 + 1);
    double *d_totals;
    cudaMalloc(&d_totals, bytes);
    total<<<blocks, 32>>>(d_in, d_totals, count);
    cudaMemcpy(&totals[1], d_totals, bytes, cudaMemcpyDeviceToHost);
    for (size_t i = 1; i < totals.size(); i++) totals[i] += totals[i - 1];
    cudaMemcpy(d_totals, totals.data(), bytes, cudaMemcpyHostToDevice);
    scan<<<blocks, 32>>>(d_in, d_totals, (float *)d_out, count);
    return cudaFree(d_totals);
}
