/* Variants 0, 11 and 19, which differ in their arguments, and 17, which has layers. */
#include <cuda_runtime.h>
#include <stdint.h>

constexpr int LAYERS = 0;

__global__ void step(uint8_t *next, const uint8_t *cells, const uint8_t *ground, int width,
                     int height, int depth, long long birth) {
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y, z = blockIdx.z;
    if (x >= width || y >= height) return;
    int i = (z * height + y) * width + x, n = -cells[i];
    for (int dz = -LAYERS; dz <= LAYERS; dz++)
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++)
                n +=
                    cells[((z + dz + depth) % depth * height + (y + dy + height) % height) * width +
                          (x + dx + width) % width];
    int reach = ground && ground[i] ? 2 : 0, born = 3 + 2 * LAYERS;
    bool survives = n >= born - 1 - reach / 2 && n <= born + LAYERS + reach;
    next[i] = i == birth || (cells[i] ? survives : n == born);
}

extern "C" int solve(uint8_t *d_next, const uint8_t *d_cells, const uint8_t *d_ground, int width,
                     int height, int depth, long long birth) {
    dim3 grid((width + 15) / 16, (height + 15) / 16, depth);
    step<<<grid, dim3(16, 16)>>>(d_next, d_cells, d_ground, width, height, depth, birth);
    return cudaGetLastError();
}
