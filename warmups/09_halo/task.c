#include "../judge/warmup.h"

void solve(const float *d_a, float *d_out, int n);

const shape sizes[] = {{1, 10}, {1, 1}, {1, 8}, {1, 101}, {0}};

void trial(shape size) {
    int n = size.columns;
    array a = input("a", 1, n, 1, 9), out = result("out", 1, n);
    for (int i = 0; i < n; i++)
        for (int k = i - 1; k <= i + 1; k++) out.host[i] += k >= 0 && k < n ? a.host[k] : 0;
    allow(GLOBAL_READS, n + 2L * ((n + 3) / 4), "Read a block's own elements once, and two more.");
    allow_one_element_a_thread();
    solve(a.argument, out.argument, n);
}
