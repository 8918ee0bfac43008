#include "../judge/warmup.h"

void solve(const float *d_a, float *d_out, int n);

const shape sizes[] = {{1, 64}, {1, 1}, {1, 6}, {1, 33}, {0}};

void trial(shape size) {
    int n = size.columns;
    array a = input("a", 1, n, 0, 9), out = result("out", 1, n);
    const float weights[] = {1, 3, 3, 1};
    for (int i = 0; i < n; i++)
        for (int back = 0; back < 4; back++) out.host[(i + back) % n] += weights[back] * a.host[i];
    allow(GLOBAL_BY_ONE_THREAD, 2, "Keep the rounds in shared memory.");
    solve(a.argument, out.argument, n);
}
