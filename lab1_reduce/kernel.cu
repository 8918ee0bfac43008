/* A sum on the GPU: each block adds up its own 256 values, in a tree. */

#define THREADS 256 /* in each block; the halving below needs a power of two */

/* __global__ marks a kernel: a function that the host launches and many GPU threads run. */
__global__ void sum_kernel(const float *x, float *block_sums, int count) {
    /* There is one __shared__ array for each block, and all of the block's threads see it. */
    __shared__ float tree[THREADS];
    int t = threadIdx.x;                 /* this thread's place in its block */
    int i = blockIdx.x * blockDim.x + t; /* and among all threads */
    tree[t] = i < count ? x[i] : 0.0f;   /* zeros past the end add nothing */

    /* Each step adds the upper half of what is left to the lower half: 256, 128, 64, ... 1. */
    for (int gap = THREADS / 2; gap > 0; gap /= 2) {
        __syncthreads(); /* no thread goes on until the whole block has finished the last step */
        if (t < gap) tree[t] += tree[t + gap];
    }
    if (t == 0) block_sums[blockIdx.x] = tree[0];
}

/* A .cu file is compiled as C++, and extern "C" lets the C in host.c call these functions. */
extern "C" int count_blocks(int count) {
    return (count + THREADS - 1) / THREADS; /* rounded up, so no value is left out */
}

extern "C" void launch_sum(const float *d_x, float *d_block_sums, int count) {
    sum_kernel<<<count_blocks(count), THREADS>>>(d_x, d_block_sums, count);
}
