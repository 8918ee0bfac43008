/* A trial's inputs and its result. */
#include <cuda_runtime.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"
#include "judge.h"
#include "random.h"

trial_arrays arrays;

/* A NaN that no arithmetic gives. */
static const uint32_t untouched = 0x7FA5A5A5;

static void must(cudaError_t status) {
    if (status != cudaSuccess)
        die(EXIT_WRONG, "the judge cannot use its own arrays: %s. Does solve free one of them?",
            cudaGetErrorString(status));
}

static size_t cells_of(array a) { return (size_t)a.rows * (size_t)a.columns; }

static array make_array(const char *name, int rows, int columns) {
    array made = {name, rows, columns, NULL, NULL};
    made.host = host_alloc(cells_of(made), sizeof(float));
    if (arrays.is_on_host) made.argument = host_alloc(cells_of(made), sizeof(float));
    else must(cudaMalloc((void **)&made.argument, cells_of(made) * sizeof(float)));
    return made;
}

static void upload(array a) {
    must(cudaMemcpy(a.argument, a.host, cells_of(a) * sizeof(float), cudaMemcpyDefault));
}

void keep_arrays_on_host(void) { arrays.is_on_host = true; }

array input(const char *name, int rows, int columns, int low, int high) {
    static uint64_t drawn;
    if (arrays.input_count == MOST_ARRAYS) die(EXIT_BAD_INPUT, "task.c has too many inputs.");
    array made = make_array(name, rows, columns);
    for (size_t i = 0; i < cells_of(made); i++)
        made.host[i] =
            (float)(low + (int)(random_bits(1, 0, drawn++) % (uint64_t)(high - low + 1)));
    upload(made);
    return arrays.inputs[arrays.input_count++] = made;
}

array cleared_result(const char *name, int rows, int columns) {
    upload(arrays.result = make_array(name, rows, columns));
    return arrays.result;
}

array result(const char *name, int rows, int columns) {
    array made = make_array(name, rows, columns);
    for (size_t i = 0; i < cells_of(made); i++) memcpy(&made.host[i], &untouched, sizeof(float));
    upload(made);
    memset(made.host, 0, cells_of(made) * sizeof(float));
    return arrays.result = made;
}

bool is_untouched(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits == untouched;
}

float *fetch_result(void) {
    size_t cells = cells_of(arrays.result);
    float *got = host_alloc(cells, sizeof *got);
    must(cudaMemcpy(got, arrays.result.argument, cells * sizeof *got, cudaMemcpyDefault));
    return got;
}

static void free_array(array a) {
    free(a.host);
    if (arrays.is_on_host) free(a.argument);
    else must(cudaFree(a.argument));
}

void free_arrays(void) {
    for (int i = 0; i < arrays.input_count; i++) free_array(arrays.inputs[i]);
    free_array(arrays.result);
    arrays = (trial_arrays){0};
}
