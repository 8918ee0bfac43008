/* lab6_life 5: a thread slides along a row, and keeps the sums of three columns. */
#include <stdint.h>

__global__ void slide(uint8_t *next, const uint8_t *cells, int w, int h) {
    int y = blockIdx.x * 32 + threadIdx.x;
    if (y >= h) return;
    auto column = [&](int x) {
        return cells[(y + h - 1) % h * w + x] + cells[y * w + x] + cells[(y + 1) % h * w + x];
    };
    for (int x = 0, left = column(w - 1), middle = column(0); x < w; x++) {
        int right = column((x + 1) % w), own = cells[y * w + x], n = left + middle + right - own;
        next[y * w + x] = n >= 2 && n <= 3 + own;
        left = middle, middle = right;
    }
}

extern "C" int solve(uint8_t *d_next, const uint8_t *d_cells, const uint8_t *, int w, int h, int,
                     long long) {
    slide<<<(h + 31) / 32, 32>>>(d_next, d_cells, w, h);
    return cudaGetLastError();
}
