#include "../judge/warmup.h"

void solve(const float *d_a, float *d_out, int rows, int columns);

const shape sizes[] = {{3, 5}, {1, 1}, {37, 70}, {64, 96}, {0}};

void trial(shape size) {
    int rows = size.rows, columns = size.columns;
    array a = input("a", rows, columns, 0, 99), out = result("out", columns, rows);
    int cells = rows * columns;
    for (int i = 0; i < cells; i++) out.host[i % columns * rows + i / columns] = a.host[i];
    if (rows % 32 == 0 && columns % 32 == 0)
        allow(SECTORS, 2L * cells / 8,
              "Let threadIdx.x run along a row of out when you write, as it does in a when you "
              "read.");
    solve(a.argument, out.argument, rows, columns);
}
