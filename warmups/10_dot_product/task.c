#include "../judge/warmup.h"

void solve(const float *d_a, const float *d_b, float *d_out, int n);

const shape sizes[] = {{1, 6}, {1, 1}, {1, 33}, {1, 64}, {0}};

void trial(shape size) {
    int n = size.columns;
    array a = input("a", 1, n, 1, 9), b = input("b", 1, n, 1, 9), out = result("out", 1, 1);
    for (int i = 0; i < n; i++) out.host[0] += a.host[i] * b.host[i];
    allow(GLOBAL_BY_ONE_THREAD, 3, "Let each thread read one pair of elements.");
    allow(SHARED_BY_ONE_THREAD, 26, "One thread does too much. In a tree, none adds over 6 times.");
    allow(ATOMICS, 0, "Atomics on one value take turns. Use a tree here.");
    solve(a.argument, b.argument, out.argument, n);
}
