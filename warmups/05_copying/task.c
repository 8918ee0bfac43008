#include "../judge/warmup.h"

void solve(const float *a, float *out, int n);

const shape sizes[] = {{1, 8}, {1, 1}, {1, 300}, {0}};

void trial(shape size) {
    int n = size.columns;
    keep_arrays_on_host();
    array a = input("a", 1, n, 1, 99), out = result("out", 1, n);
    for (int i = 0; i < n; i++) out.host[i] = -a.host[i];
    solve(a.argument, out.argument, n);
}
