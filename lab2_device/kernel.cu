/* Vector addition on the GPU: z = x + y, with one thread for each element. */

#define THREADS 256 /* in each block */

/* __global__ marks a kernel: a function that the host launches and many GPU threads run. */
__global__ void add_kernel(const float *x, const float *y, float *z, int count) {
    /* Each thread knows its block, the size of a block, and its own place in the block. */
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) z[i] = x[i] + y[i]; /* the last block may have more threads than work */
}

/* A .cu file is compiled as C++, and extern "C" lets the C in host.c call this function. */
extern "C" void launch_add(const float *d_x, const float *d_y, float *d_z, int count) {
    int blocks = (count + THREADS - 1) / THREADS; /* rounded up, so no element is left out */
    add_kernel<<<blocks, THREADS>>>(d_x, d_y, d_z, count);
}
