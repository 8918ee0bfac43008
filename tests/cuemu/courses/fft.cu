/* cuFFT against the sums that define a transform. */
#include <cufft.h>
#include <math.h>

#include "../../expect.h"

#define WORKS(call) EXPECT((call) == CUFFT_SUCCESS)

constexpr int ROWS = 3, COLUMNS = 7, HALF = COLUMNS / 2 + 1;

static double sample(int row, int column) { return (row * 5 + column * column) % 11 - 3; }

static bool is_near(double x, double y) { return fabs(x - y) < 1e-3; }

/* The whole picture's term, or with a row that of the row alone. */
template <class Complex> static bool is_term(Complex got, int u, int v, int only_row = -1) {
    double real = 0, imaginary = 0;
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS && (only_row < 0 || row == only_row); column++) {
            double angle = -2 * M_PI * ((double)u * row / ROWS + (double)v * column / COLUMNS);
            real += sample(row, column) * cos(angle), imaginary += sample(row, column) * sin(angle);
        }
    }
    return is_near(got.x, real) && is_near(got.y, imaginary);
}

static void interleaved_batch() {
    std::vector<cufftComplex> values(ROWS * COLUMNS);
    for (int i = 0; i < ROWS * COLUMNS; i++) values[i] = {(float)sample(i % ROWS, i / ROWS), 0};
    DeviceArray<cufftComplex> in(values), out(values.size());
    cufftHandle plan;
    int size = COLUMNS;
    WORKS(cufftPlanMany(&plan, 1, &size, &size, ROWS, 1, &size, 1, COLUMNS, CUFFT_C2C, ROWS));
    WORKS(cufftExecC2C(plan, in.data, out.data, CUFFT_FORWARD));
    values = out.read();
    for (int i = 0; i < ROWS * COLUMNS; i++)
        EXPECT(is_term(values[i], 0, i % COLUMNS, i / COLUMNS));
    WORKS(cufftDestroy(plan));
    WORKS(cufftPlan1d(&plan, COLUMNS, CUFFT_C2C, ROWS));
    WORKS(cufftExecC2C(plan, out.data, out.data, CUFFT_INVERSE));
    EXPECT(is_near(out.read()[2 * COLUMNS + 3].x, COLUMNS * sample(2, 3)));
    WORKS(cufftDestroy(plan));
    EXPECT(cufftPlan1d(&plan, 0, CUFFT_C2C, 1) == CUFFT_INVALID_SIZE);
}

static void real_in_place_and_back() {
    std::vector<double> padded(2 * ROWS * HALF);
    for (int i = 0; i < ROWS * COLUMNS; i++)
        padded[i / COLUMNS * 2 * HALF + i % COLUMNS] = sample(i / COLUMNS, i % COLUMNS);
    DeviceArray<double> data(padded), back(ROWS * COLUMNS);
    auto *terms = reinterpret_cast<cufftDoubleComplex *>(data.data);
    cufftHandle forward, inverse;
    WORKS(cufftPlan2d(&forward, ROWS, COLUMNS, CUFFT_D2Z));
    WORKS(cufftPlan3d(&inverse, 1, ROWS, COLUMNS, CUFFT_Z2D));
    WORKS(cufftExecD2Z(forward, data.data, terms));
    padded = data.read();
    for (int i = 0; i < ROWS * HALF; i++)
        EXPECT(is_term(double2{padded[2 * i], padded[2 * i + 1]}, i / HALF, i % HALF));
    WORKS(cufftExecZ2D(inverse, terms, back.data));
    padded = back.read();
    for (int i = 0; i < ROWS * COLUMNS; i++)
        EXPECT(is_near(padded[i], ROWS * COLUMNS * sample(i / COLUMNS, i % COLUMNS)));
}

int main() {
    interleaved_batch();
    real_in_place_and_back();
}
