/* The matrix product C = A B in tiles. A block computes one tile of C, and each of its threads one
 * element of that tile. */

#define TILE 16 /* a tile has TILE x TILE elements, and a block as many threads */

/* __global__ marks a kernel: a function that the host launches and many GPU threads run. */
__global__ void product_kernel(const float *a, const float *b, float *c, int width) {
    /* __shared__ arrays are fast memory. Each block has its own, and all its threads see them. */
    __shared__ float a_tile[TILE][TILE];
    __shared__ float b_tile[TILE][TILE];

    int tx = threadIdx.x, ty = threadIdx.y; /* this thread's place in its block */
    int row = blockIdx.y * TILE + ty;       /* and its element of C */
    int col = blockIdx.x * TILE + tx;

    float sum = 0.0f;
    for (int start = 0; start < width; start += TILE) {
        /* Each thread loads one element of each tile. Zeros past the edge add nothing. */
        a_tile[ty][tx] = row < width && start + tx < width ? a[row * width + start + tx] : 0.0f;
        b_tile[ty][tx] = start + ty < width && col < width ? b[(start + ty) * width + col] : 0.0f;
        __syncthreads(); /* no one reads a tile until it is full */

        for (int k = 0; k < TILE; k++) sum += a_tile[ty][k] * b_tile[k][tx];
        __syncthreads(); /* no one refills it while a neighbour still reads */
    }

    /* A thread past the edge has loaded for the others, but has no element of its own. */
    if (row < width && col < width) c[row * width + col] = sum;
}

/* A .cu file is compiled as C++, and extern "C" lets the C in host.c call this function. */
extern "C" void launch_product(const float *d_a, const float *d_b, float *d_c, int width) {
    int tiles = (width + TILE - 1) / TILE; /* rounded up, so no element is left out */
    dim3 blocks(tiles, tiles);             /* a dim3 holds a size in x and in y */
    dim3 threads(TILE, TILE);
    product_kernel<<<blocks, threads>>>(d_a, d_b, d_c, width);
}
