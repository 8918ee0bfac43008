#include "../judge/warmup.h"

void solve(const float *d_a, const float *d_b, float *d_out, int rows, int columns);

const shape sizes[] = {{3, 6}, {7, 2}, {1, 1}, {8, 8}, {19, 37}, {0}};

void trial(shape size) {
    int rows = size.rows, columns = size.columns;
    array a = input("a", 1, rows, 1, 9), b = input("b", 1, columns, 1, 9);
    array out = result("out", rows, columns);
    for (int i = 0; i < rows * columns; i++)
        out.host[i] = a.host[i / columns] * b.host[i % columns];
    allow_one_element_a_thread();
    solve(a.argument, b.argument, out.argument, rows, columns);
}
