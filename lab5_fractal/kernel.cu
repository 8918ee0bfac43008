/* The Mandelbrot set on the GPU, with one thread for each pixel. */

#define TILE 16 /* a block is a square of 16 x 16 threads */

/* Pixel (x, y) stands for a complex number c. Its count is how many steps of z = z^2 + c it takes
 * z to get from 0 out of the circle of radius 2, or `most_steps` if it takes that many or more. */
__global__ void mandelbrot_kernel(int *counts, int side, float pixel, int most_steps) {
    /* Blocks and threads are numbered in two directions here, as the pixels are. */
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= side || y >= side) return; /* blocks at the edges reach past the picture */

    /* fmaf(a, b, c) is a * b + c, rounded once. nvcc would choose by itself where to use it, and
     * the CPU's compiler would choose otherwise. Written out, both sides round alike. */
    float c_re = fmaf(x, pixel, -2.0f), c_im = fmaf(-y, pixel, 1.25f);
    float re = 0, im = 0;
    int steps = 0;
    while (steps < most_steps && fmaf(re, re, im * im) <= 4) {
        float next_re = fmaf(re, re, fmaf(-im, im, c_re)); /* the next line needs the old re */
        im = fmaf(2 * re, im, c_im);
        re = next_re;
        steps++;
    }
    counts[y * side + x] = steps; /* the rows lie one after another in memory */
}

/* A .cu file is compiled as C++, and extern "C" lets the C in host.c call this function. */
extern "C" void launch_mandelbrot(int *d_counts, int side, float pixel, int most_steps) {
    int tiles = (side + TILE - 1) / TILE; /* rounded up, so no pixel is left out */
    dim3 grid(tiles, tiles);              /* a dim3 holds a size in x and one in y */
    dim3 block(TILE, TILE);
    mandelbrot_kernel<<<grid, block>>>(d_counts, side, pixel, most_steps);
}
