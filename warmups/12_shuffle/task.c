#include "../judge/warmup.h"

void solve(const float *d_a, float *d_out, int rows);

const shape sizes[] = {{3, 32}, {1, 32}, {200, 32}, {0}};

void trial(shape size) {
    int rows = size.rows, columns = size.columns;
    array a = input("a", rows, columns, -99, rows == 1 ? -1 : 999), out = result("out", 1, rows);
    for (int i = 0; i < rows * columns; i++)
        if (i % columns == 0 || a.host[i] > out.host[i / columns])
            out.host[i / columns] = a.host[i];
    allow(GLOBAL_BY_ONE_THREAD, 2, "Let each lane read one element, and shuffle the rest.");
    allow(SHARED_BY_ONE_THREAD, 0, "Use shuffles in place of shared memory.");
    allow(ATOMICS, 0, "Use shuffles in place of atomics.");
    solve(a.argument, out.argument, rows);
}
