/* Transposes a W x W matrix, slowly. The student's guide mends it twice. Usage: transpose [W] */
#include <stdio.h>
#include <stdlib.h>

#define TILE 32

__global__ void transpose(float *to, const float *from, int width) {
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    if (x < width && y < width) to[x * width + y] = from[y * width + x];
}

static void check(cudaError_t status) {
    if (status == cudaSuccess) return;
    fprintf(stderr, "transpose: %s\n", cudaGetErrorString(status));
    exit(1);
}

int main(int argc, char **argv) {
    int width = argc > 1 ? atoi(argv[1]) : 4096;
    size_t bytes = sizeof(float) * width * width;
    float *matrix = width > 0 && width <= 4096 ? (float *)malloc(bytes) : NULL, *d_from, *d_to;
    if (!matrix) {
        fprintf(stderr, "transpose: W must be from 1 to 4096, and fit in memory.\n");
        return 2;
    }
    for (int i = 0; i < width * width; i++) matrix[i] = (float)i; /* exact, up to 2^24 */

    check(cudaMalloc(&d_from, bytes));
    check(cudaMalloc(&d_to, bytes));
    check(cudaMemcpy(d_from, matrix, bytes, cudaMemcpyHostToDevice));
    int tiles = (width + TILE - 1) / TILE;
    transpose<<<dim3(tiles, tiles), dim3(TILE, TILE)>>>(d_to, d_from, width);
    check(cudaGetLastError());
    check(cudaMemcpy(matrix, d_to, bytes, cudaMemcpyDeviceToHost));
    check(cudaFree(d_from));
    check(cudaFree(d_to));

    int wrong = 0;
    for (int y = 0; y < width; y++)
        for (int x = 0; x < width; x++) wrong += matrix[y * width + x] != (float)(x * width + y);
    printf("%d of %d elements are wrong\n", wrong, width * width);
    free(matrix);
    return wrong != 0;
}
