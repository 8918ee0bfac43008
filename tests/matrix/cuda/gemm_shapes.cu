/* The tuned product on rectangles, strides and alignments that lab 4 never asks for. */
#include <math.h>

#include "../../expect.h"
#include "gemm/gemm.h"
#include "random.h"

/* Small integers make the product exact. The padding is NaN, so reading it shows. */
template <class Real>
static std::vector<Real> matrix(size_t rows, size_t cols, size_t pad, unsigned stream) {
    std::vector<Real> values(pad + rows * (cols + pad), NAN);
    for (size_t i = 0; i < rows * cols; i++)
        values[pad + i / cols * (cols + pad) + i % cols] =
            (Real)(random_bits(rows, stream, i) % 9) - 4;
    return values;
}

/* With padding, the product is also added to C, and leaves some columns alone. */
template <class Real>
static void test_shape(int (*multiply)(const gemm_call *), size_t m, size_t n, size_t k,
                       size_t pad) {
    std::vector<Real> a = matrix<Real>(m, k, pad, 0), b = matrix<Real>(k, n, pad, 1);
    DeviceArray<Real> d_a(a), d_b(b), d_c(std::vector<Real>(m * (n + pad), 0.5));
    size_t skip_from = pad, skip_to = pad ? n / 8 * 4 : 0;
    gemm_call call = {(int)m,         (int)n,       (int)k,  d_a.data + pad, d_b.data + pad,
                      d_c.data,       k + pad,      n + pad, n + pad,        pad > 0,
                      (int)skip_from, (int)skip_to, nullptr, nullptr,        false};
    EXPECT(multiply(&call) == 0);
    std::vector<Real> c = d_c.read();
    for (size_t i = 0; i < m; i++) {
        for (size_t j = 0; j < n + pad; j++) {
            bool written = j < n && (j < skip_from || j >= skip_to);
            double sum = written && !call.accumulate ? 0 : 0.5;
            for (size_t l = 0; l < k && written; l++)
                sum += a[pad + i * (k + pad) + l] * b[pad + l * (n + pad) + j];
            EXPECT(c[i * (n + pad) + j] == sum);
        }
    }
}

int main() {
    const size_t shapes[][3] = {{1, 1, 1},    {1, 70, 33},  {70, 1, 32},
                                {31, 33, 5},  {32, 32, 32}, {33, 36, 65},
                                {67, 131, 1}, {65, 72, 70}, {833, 1156, 17}};
    for (const size_t *shape : shapes) {
        for (size_t pad : {0, 3, 4}) {
            test_shape<float>(gemm_f32, shape[0], shape[1], shape[2], pad);
            test_shape<double>(gemm_f64, shape[0], shape[1], shape[2], pad);
#ifndef __CUEMU__ /* where it is gemm_f64 */
            test_shape<double>(gemm_f64_fastest, shape[0], shape[1], shape[2], pad);
#endif
        }
    }
}
