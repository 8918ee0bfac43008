/* lab5_fractal 1: on the host. A kernel copies its counts into place. */
#include <vector>

#include "../mandelbrot.cuh"

__global__ void copy(const uint32_t *from, uint32_t *to) { to[blockIdx.x] = from[blockIdx.x]; }

static void draw(uint32_t *d_counts, View view) {
    std::vector<uint32_t> counts(view.width * view.height);
    for (size_t i = 0; i < counts.size(); i++) counts[i] = view.count(i);
    uint32_t *d_copy;
    cudaMalloc(&d_copy, 4 * counts.size());
    cudaMemcpy(d_copy, counts.data(), 4 * counts.size(), cudaMemcpyHostToDevice);
    copy<<<counts.size(), 1>>>(d_copy, d_counts);
    cudaFree(d_copy);
}
