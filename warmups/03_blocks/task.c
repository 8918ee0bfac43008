#include "../judge/warmup.h"

void solve(const float *d_a, float *d_out, int n);

const shape sizes[] = {{1, 10}, {1, 1}, {1, 8}, {1, 1031}, {0}};

void trial(shape size) {
    int n = size.columns;
    array a = input("a", 1, n, 0, 99), out = result("out", 1, n);
    for (int i = 0; i < n; i++) out.host[n - 1 - i] = a.host[i];
    allow_one_element_a_thread();
    allow(THREADS, n + 255, "Launch only as many blocks as the elements need.");
    solve(a.argument, out.argument, n);
}
