/* With clock.c and random.c, this needs nothing but the C library and CUDA, so that one nvcc line
 * builds a whole program. */
#include "basics.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "error.h"
#include "random.h"

/* CUDA would otherwise load a kernel at its first launch, and the clock would count that. */
__attribute__((constructor)) static void load_kernels_early(void) {
    setenv("CUDA_MODULE_LOADING", "EAGER", 0);
}

int size_argument(int argc, char **argv, int otherwise, int least, int most) {
    if (argc < 2) return otherwise;
    char *end;
    long size = strtol(argv[1], &end, 10);
    if (argc == 2 && end > argv[1] && !*end && size >= least && size <= most) return (int)size;
    fprintf(stderr, "The size must be one whole number from %d to %d. Without one it is %d.\n",
            least, most, otherwise);
    exit(EXIT_BAD_INPUT);
}

enum { UNTOUCHED = 0xCD };

void *checked_malloc(size_t bytes) {
    void *memory = malloc(bytes ? bytes : 1);
    if (memory) return memset(memory, UNTOUCHED, bytes);
    fprintf(stderr, "There is no room for %zu bytes on the host. Try a smaller size.\n", bytes);
    exit(EXIT_CANNOT);
}

void fill_random(float *values, size_t count, float low, float high) {
    static uint64_t stream;
    random_fill(values, count, 1, stream++, (lab_range){low, high});
}

void cuda_check(cudaError_t status, const char *call, const char *file, int line) {
    if (status == cudaSuccess) return;
    fflush(stdout);
    fprintf(stderr, "%s:%d: %s failed: %s (%s).\n", file, line, call, cudaGetErrorString(status),
            cudaGetErrorName(status));
    bool has_no_gpu = status == cudaErrorNoDevice || status == cudaErrorInsufficientDriver;
    if (has_no_gpu) fputs("There is no usable GPU here. make run uses the emulator.\n", stderr);
    exit(has_no_gpu || status == cudaErrorMemoryAllocation ? EXIT_CANNOT : EXIT_WRONG);
}

enum { MOST_SHOWN = 5 };

static void compare_one(size_t i, double gpu, double cpu, double tolerance, size_t *wrong) {
    if (fabs(gpu - cpu) <= tolerance) return; /* written this way round, so that NaN is wrong */
    if (++*wrong <= MOST_SHOWN)
        printf("Element %zu is %.9g on the GPU and %.9g on the CPU.\n", i, gpu, cpu);
}

/* A copy that is missing or too short leaves the last element as it was allocated. */
static bool ends_untouched(const void *array, size_t count, size_t size) {
    const unsigned char *last = (const unsigned char *)array + (count - 1) * size;
    for (size_t i = 0; i < size; i++)
        if (last[i] != UNTOUCHED) return false;
    return true;
}

static bool conclude(size_t wrong, const void *gpu, size_t count, size_t size) {
    if (wrong && ends_untouched(gpu, count, size))
        puts("The last element was never copied back. Check the cudaMemcpy, whose size is in "
             "bytes.");
    if (wrong) printf("FAILED: the GPU and the CPU differ in %zu of %zu values.\n", wrong, count);
    else printf("PASSED: the GPU and the CPU agree in %zu of %zu values.\n", count, count);
    return wrong == 0;
}

bool compare_floats(const float *gpu, const double *cpu, size_t count, double tolerance) {
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) compare_one(i, gpu[i], cpu[i], tolerance, &wrong);
    return conclude(wrong, gpu, count, sizeof *gpu);
}

bool compare_ints(const int *gpu, const int *cpu, size_t count) {
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) compare_one(i, gpu[i], cpu[i], 0, &wrong);
    return conclude(wrong, gpu, count, sizeof *gpu);
}

bool compare_bytes(const unsigned char *gpu, const unsigned char *cpu, size_t count) {
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) compare_one(i, gpu[i], cpu[i], 0, &wrong);
    return conclude(wrong, gpu, count, sizeof *gpu);
}

void print_times(double cpu_ms, double gpu_ms) {
#ifdef __CUEMU__
    printf("The CPU took %.3f ms and the emulator %.3f ms, which says nothing about a GPU.\n",
           cpu_ms, gpu_ms);
#else
    struct cudaDeviceProp device;
    CUDA_CHECK(cudaGetDeviceProperties(&device, 0));
    printf("The CPU took %.3f ms and the %s %.3f ms.\n", cpu_ms, device.name, gpu_ms);
#endif
}
