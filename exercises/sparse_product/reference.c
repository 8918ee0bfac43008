#include <stdlib.h>

/* The values and x stay random. Each element goes to a random row, and more often to an early one.
 */
void inputs(int rows, int cols, int count, int starts[rows + 1], int columns[count]) {
    for (int r = 0; r <= rows; r++) starts[r] = 0;
    for (int k = 0; k < count; k++) {
        starts[1 + rand() % (1 + rand() % rows)]++;
        columns[k] = rand() % cols;
    }
    for (int r = 0; r < rows; r++) starts[r + 1] += starts[r];
}

void reference(int rows, int cols, int count, float alpha, const int starts[rows + 1],
               const int columns[count], const float values[count], const float x[cols],
               float y[rows]) {
    for (int r = 0; r < rows; r++) {
        double sum = 0;
        for (int k = starts[r]; k < starts[r + 1]; k++) sum += values[k] * x[columns[k]];
        y[r] = (float)(alpha * sum);
    }
}
