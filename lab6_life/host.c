/* A whole CUDA program: play the Game of Life on the CPU and on the GPU, and compare the answers.
 * Its argument is the side of the square field. */
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "basics.h"

#define GENERATIONS 50

/* This is in kernel.cu. */
void launch_life(unsigned char *d_next, const unsigned char *d_cells, int side);

static void life_on_cpu(unsigned char *next, const unsigned char *cells, int side) {
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            int neighbours = -cells[y * side + x]; /* the loops below count the cell itself too */
            for (int row = y - 1; row <= y + 1; row++)
                for (int col = x - 1; col <= x + 1; col++)
                    neighbours += cells[(row + side) % side * side + (col + side) % side];
            next[y * side + x] = neighbours == 3 || (neighbours == 2 && cells[y * side + x]);
        }
    }
}

int main(int argc, char **argv) {
    int side = size_argument(argc, argv, 200, 1, 16384);
    size_t count = (size_t)side * side; /* of cells, and so of bytes */
    printf("Playing %d generations of Life on a torus of %d x %d.\n", GENERATIONS, side, side);

    /* 1. Make the input. Three cells in ten start live. */
    float *chance = checked_malloc(count * sizeof(float));
    unsigned char *cells = checked_malloc(count);
    fill_random(chance, count, 0, 1);
    for (size_t i = 0; i < count; i++) cells[i] = chance[i] < 0.3f;

    /* 2. Compute the CPU's answer. */
    unsigned char *expected = checked_malloc(count);
    unsigned char *before = checked_malloc(count);
    memcpy(expected, cells, count);
    double start = host_clock_ms();
    for (int generation = 0; generation < GENERATIONS; generation++) {
        memcpy(before, expected, count);
        life_on_cpu(expected, before, side);
    }
    double cpu_ms = host_clock_ms() - start;

    /* 3. Allocate on the GPU. d_ marks a pointer into its memory, which the host may not read. */
    unsigned char *d_cells, *d_next;
    CUDA_CHECK(cudaMalloc((void **)&d_cells, count));
    CUDA_CHECK(cudaMalloc((void **)&d_next, count));

    /* 4. Copy the input there. */
    CUDA_CHECK(cudaMemcpy(d_cells, cells, count, cudaMemcpyHostToDevice));

    /* 5. Launch the kernel once for each generation, and time it all. */
    start = host_clock_ms();
    for (int generation = 0; generation < GENERATIONS; generation++) {
        launch_life(d_next, d_cells, side);
        CUDA_CHECK(cudaGetLastError()); /* a launch that was refused shows up here */

        /* Swap the pointers, so that what was just written is read next. No cell is copied. */
        unsigned char *d_old = d_cells;
        d_cells = d_next;
        d_next = d_old;
    }
    CUDA_CHECK(cudaDeviceSynchronize()); /* a launch returns at once, so wait for the GPU */
    double gpu_ms = host_clock_ms() - start;

    /* 6. Copy the result back. After the last swap it is in d_cells. */
    CUDA_CHECK(cudaMemcpy(cells, d_cells, count, cudaMemcpyDeviceToHost));

    /* 7. Check it. Nothing is rounded, so every cell must be the same. */
    bool passed = compare_bytes(cells, expected, count);
    print_times(cpu_ms, gpu_ms);

    /* 8. Free the memory on both sides. */
    CUDA_CHECK(cudaFree(d_cells));
    CUDA_CHECK(cudaFree(d_next));
    free(chance);
    free(cells);
    free(expected);
    free(before);
    return passed ? 0 : 1;
}
