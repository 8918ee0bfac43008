/* lab6_life 4: each live cell adds 1 to its neighbours' sums, and a table gives the rule. */
#include <stdint.h>

__constant__ uint8_t rule[2][9];

__global__ void scatter(int *sums, const uint8_t *cells, int w, int h) {
    int i = blockIdx.x * 128 + threadIdx.x;
    for (int k = 0; i < w * h && k < 9 && cells[i]; k++)
        if (k != 4)
            atomicAdd(&sums[(i / w + k / 3 + h - 1) % h * w + (i % w + k % 3 + w - 1) % w], 1);
}

__global__ void decide(uint8_t *next, const uint8_t *cells, const int *sums, int count) {
    int i = blockIdx.x * 128 + threadIdx.x;
    if (i < count) next[i] = rule[cells[i]][sums[i]];
}

extern "C" int solve(uint8_t *d_next, const uint8_t *d_cells, const uint8_t *, int w, int h, int,
                     long long) {
    const uint8_t table[2][9] = {{0, 0, 0, 1, 1}, {0, 0, 0, 1, 1, 1}};
    int *d_sums, blocks = (w * h + 127) / 128;
    cudaMemcpyToSymbol(rule, table, sizeof table);
    cudaMalloc(&d_sums, sizeof(int) * w * h);
    cudaMemset(d_sums, 0, sizeof(int) * w * h);
    scatter<<<blocks, 128>>>(d_sums, d_cells, w, h);
    decide<<<blocks, 128>>>(d_next, d_cells, d_sums, w * h);
    return cudaFree(d_sums);
}
