#include "../judge/warmup.h"

void solve(const float *d_a, float *d_out, int n);

const shape sizes[] = {{1, 12}, {1, 3}, {1, 8}, {1, 201}, {0}};

void trial(shape size) {
    int n = size.columns;
    array a = input("a", 1, n, 0, 30), out = result("out", 1, n);
    for (int i = 0; i < n; i++) out.host[i] = 3 * a.host[i] + 1;
    allow(THREADS, 8, "Keep the launch as it was, and let each thread do more.");
    allow(GLOBAL_WRITES, n, "Some elements are done twice. The stride is the size of the grid.");
    allow(GLOBAL_BY_ONE_THREAD, 2L * ((n + 7) / 8),
          "Share the elements evenly among all 8 threads.");
    allow(SECTORS, 2L * ((n + 3) / 4), "Let neighbouring threads take neighbouring elements.");
    solve(a.argument, out.argument, n);
}
