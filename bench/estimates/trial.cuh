/* What the kernels that test --estimate share. On a card, a program prints each kernel's median
 * time. Under cuemu it launches each once. An argument names the only kernel to run. */
#pragma once

#include <algorithm>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)
#define X THREAD
#define Y (blockIdx.y * blockDim.y + threadIdx.y)

/* Kernels of one `job` compute the same thing. */
#define TRY(job, kernel, grid, block, ...)                                                         \
    trial(job, #kernel, [&] { kernel<<<grid, block>>>(__VA_ARGS__); })

constexpr int MI = 1 << 20, ELEMENTS = 16 * MI;

/* Floats from 0 to 1, numbers below ELEMENTS, and room for results. */
static float *in, *out;
static int *numbers;
static const char *wanted;

static void must(cudaError_t status) {
    if (status == cudaSuccess) return;
    fprintf(stderr, "%s\n", cudaGetErrorString(status));
    exit(3);
}

static void prepare(int argc, char **argv) {
    wanted = argc > 1 ? argv[1] : NULL;
    must(cudaMalloc(&in, ELEMENTS * sizeof *in));
    must(cudaMalloc(&out, ELEMENTS * sizeof *out));
    must(cudaMalloc(&numbers, ELEMENTS * sizeof *numbers));
    static float floats[MI];
    static int wholes[MI];
    unsigned long long state = 1;
    for (int i = 0; i < MI; i++) {
        state = state * 6364136223846793005ULL + 1442695040888963407ULL;
        wholes[i] = (int)(state >> 40);
        floats[i] = (float)wholes[i] / ELEMENTS;
    }
    for (int at = 0; at < ELEMENTS; at += MI) {
        must(cudaMemcpy(in + at, floats, sizeof floats, cudaMemcpyHostToDevice));
        must(cudaMemcpy(numbers + at, wholes, sizeof wholes, cudaMemcpyHostToDevice));
    }
    must(cudaMemset(out, 0, ELEMENTS * sizeof *out));
    must(cudaDeviceSynchronize());
}

template <class Launch> static void trial(const char *job, const char *kernel, Launch launch) {
    if (wanted && strcmp(wanted, kernel) != 0) return;
#ifdef __CUEMU__
    launch();
    must(cudaDeviceSynchronize());
    printf("%s\t%s\n", job, kernel);
#else
    cudaEvent_t start, stop;
    must(cudaEventCreate(&start));
    must(cudaEventCreate(&stop));
    float ms[15];
    for (float &one : ms) {
        must(cudaEventRecord(start));
        launch();
        must(cudaEventRecord(stop));
        must(cudaEventSynchronize(stop));
        must(cudaEventElapsedTime(&one, start, stop));
    }
    std::sort(ms, ms + 15);
    printf("%s\t%s\t%.4g\n", job, kernel, ms[7]);
    must(cudaEventDestroy(start));
    must(cudaEventDestroy(stop));
#endif
    must(cudaGetLastError());
}
