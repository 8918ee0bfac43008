#include "../judge/warmup.h"

void solve(const float *d_a, const float *d_b, float *d_out, int n);

const shape sizes[] = {{1, 6}, {1, 1}, {1, 32}, {1, 31}, {0}};

void trial(shape size) {
    int n = size.columns;
    array a = input("a", 1, n, 0, 20), b = input("b", 1, n, 1, 9);
    array out = result("out", 1, n);
    for (int i = 0; i < n; i++) out.host[i] = a.host[i] - b.host[i];
    allow_one_element_a_thread();
    solve(a.argument, b.argument, out.argument, n);
}
