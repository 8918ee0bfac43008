/* Runs one warm-up's trials under the checker, and stops at the first that fails. */
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

#include "judge.h"
#include "text.h"

static short_text text_of(shape size) {
    return size.rows == 1 ? format_short("n = %d", size.columns)
                          : format_short("%d rows of %d", size.rows, size.columns);
}

static size_t free_device_bytes(void) {
    size_t free_bytes = 0, total;
    if (cudaMemGetInfo(&free_bytes, &total) != cudaSuccess)
        die(EXIT_CANNOT, "the emulator failed.");
    return free_bytes;
}

/* False, after saying why, if the trial that has just run is not right. */
static bool judge_trial(const char *size, cudaError_t error, const cuemu_report *report) {
    float *got = report->ended_a_launch || error ? NULL : fetch_result();
    int wrong = got ? count_wrong_cells(got) : 0,
        cells = arrays.result.rows * arrays.result.columns;
    bool is_right = false;
    if (report->faults) printf("Not yet. With %s, the checker finds a mistake.\n\n", size);
    else if (error)
        printf("Not yet. With %s, a launch or a call fails: %s (%s).%s\n", size,
               cudaGetErrorString(error), cudaGetErrorName(error),
               error == cudaErrorInvalidConfiguration || error == cudaErrorInvalidValue
                   ? "\nA launch needs at least one block, of 1 to 1024 threads."
                   : "");
    else if (wrong && cells == 1) printf("Not yet. With %s, the result is wrong.\n\n", size);
    else if (wrong)
        printf("Not yet. With %s, %d of %d cells %s wrong.\n\n", size, wrong, cells,
               wrong == 1 ? "is" : "are");
    else if (cost_of(GLOBAL_WRITES) == 0)
        printf("Not yet. With %s the result is right, but no kernel made it.\n", size);
    else if (!is_within_budget())
        printf("Not yet. With %s the result is right, but it is over the budget.\n\n", size);
    else is_right = true;
    if (report->faults || wrong) fputs(report->text, stdout);
    if (wrong) show_wrong_cells(got);
    else if (got && !report->faults && !is_within_budget()) show_budget();
    free(got);
    return is_right;
}

/* The emulator has more to say at a normal exit, about arrays that are not the student's. */
static _Noreturn void finish(int status) {
    flush_stdout();
    _Exit(status);
}

int main(void) {
    set_program_name("warmup");
    cuemu_embed(true, false);
    watch_kernels();
    char *warnings = NULL;
    const shape *size = sizes;
    for (; size->rows; size++) {
        forget_accesses();
        clear_budget();
        size_t room = free_device_bytes();
        trial(*size);
        cudaError_t error = cudaDeviceSynchronize();
        if (!error) error = cudaGetLastError();
        cuemu_report report = cuemu_take_report();
        if (!judge_trial(text_of(*size).text, error, &report)) finish(EXIT_WRONG);
        if (report.warnings && !warnings) warnings = report.text;
        free_arrays();
        if (free_device_bytes() < room) {
            printf("Not yet. The result is right, but some of the memory that solve takes with "
                   "cudaMalloc is never given to cudaFree.\n");
            finish(EXIT_WRONG);
        }
    }
    printf("Solved: right at all %d sizes, and the checker finds no mistake.\n",
           (int)(size - sizes));
    if (warnings) printf("\nIt has a warning, though.\n\n%s", warnings);
    if (has_budget()) {
        printf("\nWith %s:\n", text_of(size[-1]).text);
        show_budget();
    }
    finish(EXIT_AGREES);
}
