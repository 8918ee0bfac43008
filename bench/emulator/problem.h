/* What the two sides of the emulator's benchmark share: sizes, inputs, and the row that they print.
 * tests/bench_emulator.py reads the rows. */
#pragma once

#include <stdio.h>
#include <time.h>

enum { TILE = 16, THREADS = 256, COUNT = 1 << 22, W = 320, SIDE = 2048 };

/* Small whole numbers, so that every order of additions gives the same sum. */
static inline void fill(float *a, float *b, char *cells) {
    unsigned state = 1;
    for (int i = 0; i < COUNT; i++) {
        state = state * 1664525 + 1013904223;
        a[i] = (float)(state >> 29), b[i] = (float)(state >> 26 & 7);
        cells[i] = (char)(state >> 25 & 1);
    }
}

/* The processor's time, which other programs disturb less than they do the clock. */
static inline double used_ms(void) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return 1e3 * (double)used.tv_sec + 1e-6 * (double)used.tv_nsec;
}

static inline void print_row(const char *kernel, double ms, const void *result, size_t bytes) {
    unsigned hash = 0;
    for (size_t i = 0; i < bytes; i++) hash = hash * 31 + ((const unsigned char *)result)[i];
    printf("%s %.3f %u\n", kernel, ms, hash);
}
