#include "../judge/warmup.h"

void solve(const float *d_a, float *d_out, int n);

const shape sizes[] = {{1, 8}, {1, 1}, {1, 37}, {1, 64}, {0}};

void trial(shape size) {
    int n = size.columns;
    array a = input("a", 1, n, 0, 99), out = result("out", 1, n);
    for (int i = 0; i < n * n; i++) out.host[i / n] += (float)(a.host[i % n] < a.host[i / n]);
    allow(GLOBAL_READS, n, "Read each element of a once, into shared memory, and use that copy.");
    allow(GLOBAL_BY_ONE_THREAD, 2, "Let each thread fetch one element, and write one.");
    solve(a.argument, out.argument, n);
}
