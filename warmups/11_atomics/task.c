#include "../judge/warmup.h"

void solve(const float *d_a, float *d_counts, int n);

const shape sizes[] = {{1, 70}, {1, 1}, {1, 1000}, {0}};

void trial(shape size) {
    int n = size.columns;
    array a = input("a", 1, n, 0, 9), counts = cleared_result("counts", 1, 10);
    for (int i = 0; i < n; i++) counts.host[(int)a.host[i]]++;
    allow_one_element_a_thread();
    solve(a.argument, counts.argument, n);
}
