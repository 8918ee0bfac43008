/* Every panel kernel of the tuned inverse, reached with small matrices by shrinking the blocks. */
#include <math.h>

#include <limits>

#include "../../../matinv_gj/rungs/inverse.h"
#include "../../expect.h"
#include "random.h"

template <class Real> static void test_shape(size_t n, inverse_tuning tuning) {
    std::vector<Real> a(n * n);
    for (size_t i = 0; i < n * n; i++) a[i] = random_uniform(n, 0, i, {-1, 1});
    bool f64 = sizeof(Real) == sizeof(double);
    DeviceArray<Real> matrix(a);
    void *d_scratch = nullptr;
    SUCCEEDS(cudaMalloc(&d_scratch, tuned_kernel.scratch_bytes(n, f64)));
    inverse_call call = {f64, (int)n, matrix.data, d_scratch};
    EXPECT(tuned_inverse(&call, tuning) == 0);
    std::vector<Real> x = matrix.read();
    SUCCEEDS(cudaFree(d_scratch));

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

int main() {
    constexpr int NEVER = 1 << 30; /* to look ahead */
    /* With 32 threads, these need 1 to 16 rows a thread, or half as many in a cluster of 2. */
    for (size_t n : {1, 32, 33, 65, 129, 257}) {
        for (int cluster : {1, 2}) {
#ifdef __CUEMU__
            if (cluster > 1) continue;
#endif
            test_shape<float>(n, {32, cluster, 64, 0});
            test_shape<double>(n, {32, cluster, 96, NEVER});
        }
    }
    test_shape<float>(131, {64, 8, 32, NEVER});
    test_shape<double>(131, {64, 8, 256, 0});
    test_shape<double>(131, {64, 8, 32, 0});

    /* With no threads allowed, only the panel in memory is left. */
    test_shape<float>(75, {0, 1, 32, NEVER});
    test_shape<double>(75, {0, 1, 64, 0});
}
