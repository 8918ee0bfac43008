/* A whole CUDA program: draw the Mandelbrot set on the CPU and on the GPU, and compare the answers.
 * Its argument is the side of the square picture, in pixels. */
#include <cuda_runtime.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "basics.h"

#define MOST_STEPS 256

/* This is in kernel.cu. */
void launch_mandelbrot(int *d_counts, int side, float pixel, int most_steps);

/* One pixel's count, by the same arithmetic as the kernel's. */
static int count_steps(int x, int y, float pixel) {
    float c_re = fmaf(x, pixel, -2.0f), c_im = fmaf(-y, pixel, 1.25f);
    float re = 0, im = 0;
    int steps = 0;
    while (steps < MOST_STEPS && fmaf(re, re, im * im) <= 4) {
        float next_re = fmaf(re, re, fmaf(-im, im, c_re));
        im = fmaf(2 * re, im, c_im);
        re = next_re;
        steps++;
    }
    return steps;
}

/* Shows a sample of the pixels as text. The more steps a pixel took, the denser its character. */
static void print_picture(const int *counts, int side) {
    const int columns = 66, rows = 30; /* a character is about twice as tall as it is wide */
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            int steps = counts[row * side / rows * side + column * side / columns];
            putchar(steps >= MOST_STEPS ? '#' : steps >= 12 ? '+' : steps >= 5 ? '.' : ' ');
        }
        putchar('\n');
    }
}

int main(int argc, char **argv) {
    int side = size_argument(argc, argv, 1000, 1, 16384);
    size_t count = (size_t)side * side, bytes = count * sizeof(int);
    printf("Drawing the Mandelbrot set in %d x %d pixels.\n", side, side);

    /* 1. Make the inputs. There is only one: the picture is 2.5 wide, so this is a pixel's size. */
    float pixel = 2.5f / side;

    /* 2. Compute the CPU's answer. */
    int *expected = checked_malloc(bytes);
    double start = host_clock_ms();
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++) expected[y * side + x] = count_steps(x, y, pixel);
    double cpu_ms = host_clock_ms() - start;

    /* 3. Allocate on the GPU. d_ marks a pointer into its memory, which the host may not read. */
    int *d_counts;
    CUDA_CHECK(cudaMalloc((void **)&d_counts, bytes));

    /* 4. Copy the inputs there. No array is needed: single numbers travel with the launch. */

    /* 5. Launch the kernel, and time it. */
    start = host_clock_ms();
    launch_mandelbrot(d_counts, side, pixel, MOST_STEPS);
    CUDA_CHECK(cudaGetLastError());      /* a launch that was refused shows up here */
    CUDA_CHECK(cudaDeviceSynchronize()); /* a launch returns at once, so wait for the GPU */
    double gpu_ms = host_clock_ms() - start;

    /* 6. Copy the result back. */
    int *counts = checked_malloc(bytes);
    CUDA_CHECK(cudaMemcpy(counts, d_counts, bytes, cudaMemcpyDeviceToHost));
    print_picture(counts, side);

    /* 7. Check it. Both sides round alike, so every count must be the same. */
    bool passed = compare_ints(counts, expected, count);
    print_times(cpu_ms, gpu_ms);

    /* 8. Free the memory on both sides. */
    CUDA_CHECK(cudaFree(d_counts));
    free(counts);
    free(expected);
    return passed ? 0 : 1;
}
