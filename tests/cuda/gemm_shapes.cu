/* The tuned product on rectangles, strides and alignments that lab 4 never asks for. */
#include <math.h>

#include "expect.h"
#include "gemm/gemm.h"
#include "random.h"

/* Small integers make the product exact. The padding is NaN, so reading it shows. */
static std::vector<float> matrix(size_t rows, size_t cols, size_t pad, unsigned stream) {
    std::vector<float> values(pad + rows * (cols + pad), NAN);
    for (size_t i = 0; i < rows * cols; i++)
        values[pad + i / cols * (cols + pad) + i % cols] =
            (float)(random_bits(rows, stream, i) % 9) - 4;
    return values;
}

static void test_shape(size_t m, size_t n, size_t k, size_t pad) {
    std::vector<float> a = matrix(m, k, pad, 0), b = matrix(k, n, pad, 1);
    DeviceArray<float> d_a(a), d_b(b), d_c(std::vector<float>(m * (n + pad), 0.5F));
    EXPECT(gemm_f32((int)m, (int)n, (int)k, {d_a.data + pad, k + pad}, {d_b.data + pad, n + pad},
                    d_c.data, n + pad) == 0);
    std::vector<float> c = d_c.read();
    for (size_t i = 0; i < m; i++) {
        for (size_t j = 0; j < n + pad; j++) {
            double sum = j < n ? 0 : 0.5;
            for (size_t l = 0; l < k && j < n; l++)
                sum += a[pad + i * (k + pad) + l] * b[pad + l * (n + pad) + j];
            EXPECT(c[i * (n + pad) + j] == sum);
        }
    }
}

int main() {
    const size_t shapes[][3] = {{1, 1, 1},    {1, 70, 33},      {70, 1, 32},
                                {31, 33, 5},  {32, 32, 32},     {33, 36, 65},
                                {67, 131, 1}, {1153, 1412, 17}, {1217, 1283, 3}};
    for (const size_t *shape : shapes)
        for (size_t pad : {0, 3, 4}) test_shape(shape[0], shape[1], shape[2], pad);
}
