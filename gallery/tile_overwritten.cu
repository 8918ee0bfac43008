/* race: the tiled product has no barrier after a tile is used, so a quick thread refills it while
 * a slow one still reads. */
#include <stdio.h>

constexpr int TILE = 16, W = 64;

__global__ void product(float *c, const float *a, const float *b) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    unsigned x = threadIdx.x, y = threadIdx.y;
    unsigned row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;
    float sum = 0;
    for (int start = 0; start < W; start += TILE) {
        a_tile[y][x] = a[row * W + start + x];
        b_tile[y][x] = b[(start + y) * W + col]; // <-
        __syncthreads();
        for (int k = 0; k < TILE; k++) sum += a_tile[y][k] * b_tile[k][x]; // <-
#ifdef FIXED
        __syncthreads();
#endif
    }
    c[row * W + col] = sum;
}

int main() {
    float *a, *c;
    cudaMallocManaged(&a, sizeof(float) * W * W);
    cudaMallocManaged(&c, sizeof(float) * W * W);
    for (int i = 0; i < W * W; i++) a[i] = (float)(i % 7);
    product<<<dim3(W / TILE, W / TILE), dim3(TILE, TILE)>>>(c, a, a);
    cudaDeviceSynchronize();
    printf("the last element is %g\n", c[W * W - 1]);
    cudaFree(a), cudaFree(c);
}
