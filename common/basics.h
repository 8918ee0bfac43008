/* All that a lab's host.c takes from the library: its size, memory, random numbers, a clock, and
 * the comparison of the GPU's answer with the CPU's. The code is in basics/. */
#pragma once

#include <cuda_runtime.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus /* so that a .cu file can use these too */
extern "C" {
#endif

/* The number on the command line, or `otherwise` if there is none. Ends the program with a
 * message unless it is a whole number from `least` to `most`. */
int size_argument(int argc, char **argv, int otherwise, int least, int most);

/* malloc, which ends the program with a message when there is no room. It marks the memory, so
 * that a comparison can tell what was never copied into it. */
void *checked_malloc(size_t bytes);

/* Random numbers between `low` and `high`. Each call gives others, and each run the same ones. */
void fill_random(float *values, size_t count, float low, float high);

/* A clock in milliseconds. The difference of two readings is the time between them. */
double host_clock_ms(void);

/* Every CUDA call returns a status. If that is an error, CUDA_CHECK prints the file, the line, the
 * call and the error, and ends the program. */
#define CUDA_CHECK(call) cuda_check((call), #call, __FILE__, __LINE__)
void cuda_check(cudaError_t status, const char *call, const char *file, int line);

/* Each prints PASSED, or FAILED with the first elements that differ, and is true if it passed.
 * The GPU rounds floats in another order than the CPU, so they may be up to `tolerance` apart. */
bool compare_floats(const float *gpu, const double *cpu, size_t count, double tolerance);
bool compare_ints(const int *gpu, const int *cpu, size_t count);
bool compare_bytes(const unsigned char *gpu, const unsigned char *cpu, size_t count);

/* Prints both times, and the name of the device. */
void print_times(double cpu_ms, double gpu_ms);

#ifdef __cplusplus
}
#endif
