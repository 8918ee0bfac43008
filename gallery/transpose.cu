/* slow: for --profile. The first kernel's stores are scattered. The second goes through a tile,
 * whose columns all lie in one bank unless the tile is padded. */
#include <stdio.h>

constexpr int TILE = 32, W = 256;
#ifdef FIXED
constexpr int PADDING = 1;
#else
constexpr int PADDING = 0;
#endif

__global__ void direct(float *to, const float *from) {
    unsigned x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    to[x * W + y] = from[y * W + x];
}

__global__ void tiled(float *to, const float *from) {
    __shared__ float tile[TILE][TILE + PADDING];
    unsigned x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    tile[y][x] = from[(top + y) * W + left + x];
    __syncthreads();
    to[(left + y) * W + top + x] = tile[x][y];
}

int main() {
    float *d_a, *d_b;
    cudaMalloc(&d_a, sizeof(float) * W * W);
    cudaMalloc(&d_b, sizeof(float) * W * W);
    cudaMemset(d_a, 0, sizeof(float) * W * W);
    direct<<<dim3(W / TILE, W / TILE), dim3(TILE, TILE)>>>(d_b, d_a);
    tiled<<<dim3(W / TILE, W / TILE), dim3(TILE, TILE)>>>(d_a, d_b);
    cudaFree(d_a), cudaFree(d_b);
}
