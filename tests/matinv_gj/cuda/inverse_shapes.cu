/* Every panel kernel of the tuned inverse, reached with small matrices by shrinking the blocks. */
#include <math.h>

#include <limits>

#include "../../../matinv_gj/rungs/inverse.h"
#include "../../expect.h"
#include "random.h"

#ifdef __CUEMU__
constexpr bool IS_EMULATED = true;
#else
constexpr bool IS_EMULATED = false;
#endif

template <class Real>
static std::vector<Real> invert(DeviceArray<Real> &matrix, size_t n, inverse_tuning tuning) {
    bool f64 = sizeof(Real) == sizeof(double);
    void *d_scratch = nullptr;
    SUCCEEDS(cudaMalloc(&d_scratch, tuned_scratch_bytes(n, f64, tuning)));
    inverse_call call = {f64, (int)n, matrix.data, d_scratch};
    EXPECT(tuned_inverse(&call, tuning) == 0);
    std::vector<Real> x = matrix.read();
    SUCCEEDS(cudaFree(d_scratch));
    return x;
}

template <class Real> static void test_shape(size_t n, inverse_tuning tuning) {
    std::vector<Real> a(n * n);
    for (size_t i = 0; i < n * n; i++) a[i] = random_uniform(n, 0, i, {-1, 1});
    DeviceArray<Real> matrix(a);
    std::vector<Real> x = invert(matrix, n, tuning);

    for (size_t i = 0; i < n; i++) {
        std::vector<double> row_of_xa(n);
        double size = 0;
        for (size_t k = 0; k < n; k++) {
            size += fabs(x[i * n + k]);
            for (size_t j = 0; j < n; j++) row_of_xa[j] += (double)x[i * n + k] * a[k * n + j];
        }
        double tolerance =
            fmin(0.1, 4 * sqrt((double)n) * size * std::numeric_limits<Real>::epsilon());
        for (size_t j = 0; j < n; j++) EXPECT(fabs(row_of_xa[j] - (i == j)) <= tolerance);
    }
}

/* A NaN with every bit set is what an empty mailbox holds. No block may wait for it to change. */
template <class Real> static void test_poison(size_t n, inverse_tuning tuning) {
    DeviceArray<Real> matrix{std::vector<Real>(n * n)};
    SUCCEEDS(cudaMemset(matrix.data, 0xFF, n * n * sizeof(Real)));
    for (Real value : invert(matrix, n, tuning)) EXPECT(isnan(value));
}

int main() {
    for (bool takes_turns : {true, false}) {
        if (IS_EMULATED && !takes_turns) continue;
        /* With 32 threads, these begin with 1, 4 and 12 rows a thread. */
        for (size_t n : {1, 31, 32, 33, 100, 129}) {
            test_shape<float>(n, {32, 2, 64, takes_turns});
            test_shape<double>(n, {32, 3, 50, takes_turns});
        }
        /* One panel is the whole matrix, with two warps in a block. */
        test_shape<float>(131, {64, 17, 256, takes_turns});
        test_shape<double>(131, {64, 17, 256, takes_turns});
        test_poison<double>(40, {32, 8, 64, takes_turns});
        test_poison<float>(70, {32, 2, 64, takes_turns});

        /* With no threads allowed, only the panel in the cache is left. */
        test_shape<float>(75, {0, 5, 32, takes_turns});
        test_shape<double>(75, {0, 4, 64, takes_turns});
        test_poison<float>(9, {0, 4, 32, takes_turns});
    }

    /* 16 and 32 rows a thread, and used rows that replay more than 128 steps. */
    test_shape<double>(385, {32, 40, 256, IS_EMULATED});
    test_shape<float>(514, {32, 20, 256, IS_EMULATED});
}
