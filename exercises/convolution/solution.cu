constexpr int TILE = 16, SIDE = 2 * RADIUS + 1;

__global__ void convolve(int width, int height, const float *image, const float *filter,
                         float *result) {
    // BEGIN SOLUTION: Load a tile with its border, wait, and add up this thread's products.
    constexpr int WHOLE = TILE + 2 * RADIUS;
    __shared__ float tile[WHOLE][WHOLE];
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE, tx = threadIdx.x, ty = threadIdx.y;
    for (int i = ty * TILE + tx; i < WHOLE * WHOLE; i += TILE * TILE) {
        int y = top + i / WHOLE - RADIUS, x = left + i % WHOLE - RADIUS;
        int row = min(max(y, 0), height - 1), col = min(max(x, 0), width - 1);
        tile[i / WHOLE][i % WHOLE] =
            CLAMPS || (row == y && col == x) ? image[row * width + col] : 0;
    }
    __syncthreads();
    if (left + tx >= width || top + ty >= height) return;
    float sum = 0;
    for (int k = 0; k < SIDE * SIDE; k++) sum += tile[ty + k / SIDE][tx + k % SIDE] * filter[k];
    result[(top + ty) * width + left + tx] = sum;
    // END SOLUTION
}

/* The arrays are already on the device. Returns CUDA's status. */
extern "C" int solve(int width, int height, const float *d_image, const float *d_filter,
                     float *d_result) {
    dim3 grid((width + TILE - 1) / TILE, (height + TILE - 1) / TILE);
    convolve<<<grid, dim3(TILE, TILE)>>>(width, height, d_image, d_filter, d_result);
    return cudaGetLastError();
}
