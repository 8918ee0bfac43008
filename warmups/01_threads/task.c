#include "../judge/warmup.h"

void solve(const float *d_a, float *d_out, int n);

const shape sizes[] = {{1, 6}, {1, 1}, {1, 100}, {0}};

void trial(shape size) {
    int n = size.columns;
    array a = input("a", 1, n, -9, 9), out = result("out", 1, n);
    for (int i = 0; i < n; i++) out.host[i] = a.host[i] * a.host[i];
    allow_one_element_a_thread();
    solve(a.argument, out.argument, n);
}
