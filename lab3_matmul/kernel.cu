/* The matrix product C = A B in one block, with one thread for each element of C. */

/* __global__ marks a kernel: a function that the host launches and many GPU threads run. */
__global__ void product_kernel(const float *a, const float *b, float *c, int width) {
    /* The threads of this block form a square, and threadIdx is this one's place in it. */
    int row = threadIdx.y;
    int col = threadIdx.x;

    float sum = 0.0f;
    for (int k = 0; k < width; k++) sum += a[row * width + k] * b[k * width + col];
    c[row * width + col] = sum;
}

/* A .cu file is compiled as C++, and extern "C" lets the C in host.c call this function. */
extern "C" void launch_product(const float *d_a, const float *d_b, float *d_c, int width) {
    dim3 threads(width, width); /* a dim3 holds a size in x and in y */
    product_kernel<<<1, threads>>>(d_a, d_b, d_c, width);
}
