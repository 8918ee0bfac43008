/* The tuned inverse against cuSOLVER: getrf, and then getrs on the identity. Both overwrite A, so
 * it is restored before each run, outside the time. So is the peer's identity. */
#include <cusolverDn.h>

#include <vector>

#include "../matinv_gj/rungs/inverse.h"
#include "bench.h"

extern "C" {
#include "../matinv_gj/driver/verdict.h"
#include "text.h"
}

static void must(cusolverStatus_t status) {
    if (status != CUSOLVER_STATUS_SUCCESS)
        die(EXIT_CANNOT, "cuSOLVER failed with status %d.", status);
}

template <class Real, class Size, class Factor, class Solve>
static void bench_size(cusolverDnHandle_t solver, Size work_size, Factor getrf, Solve getrs, int n,
                       double target) {
    constexpr bool F64 = sizeof(Real) == sizeof(double);
    size_t bytes = sizeof(Real) * n * n;
    if (5.1 * (double)bytes > device_free_bytes()) {
        notice("skipped the inverse at n = %d, which does not fit.", n);
        return;
    }
    inverse_problem problem = problem_generate(n, F64, 1);
    lab_array x = new_matrix(n, F64);
    for (size_t i = 0; i < x.rows; i++) array_set(&x, i * n + i, 1);
    auto allocate = [&] { return (Real *)device_alloc(bytes); };
    Real *d_original = allocate(), *d_identity = allocate(), *d_a = allocate(), *d_x = allocate();
    device_upload(d_original, problem.a.data, bytes);
    device_upload(d_identity, x.data, bytes);
    int work_count;
    must(work_size(solver, n, n, d_a, n, &work_count));
    auto *d_work = (Real *)device_alloc(sizeof(Real) * work_count);
    auto *d_pivots = (int *)device_alloc(sizeof(int) * (n + 1)), *d_info = d_pivots + n;
    inverse_call call = {F64, n, d_a, device_alloc(tuned_kernel.scratch_bytes(n, F64))};

    auto restore = [&] {
        device_copy(d_x, d_identity, bytes);
        device_copy(d_a, d_original, bytes);
    };
    auto check = [&](const Real *d_inverse) {
        inverse_scores scores;
        device_download(x.data, d_inverse, bytes);
        return judge_inverse(&problem, &x, CHECK_AUTO, &scores);
    };
    /* It is column-major, and inverts the transpose into the transpose of the inverse. */
    auto theirs = [&] {
        must(getrf(solver, n, n, d_a, n, d_work, d_pivots, d_info));
        must(getrs(solver, CUBLAS_OP_N, n, n, d_a, n, d_pivots, d_x, n, d_info));
    };
    compare({F64 ? "inverse f64" : "inverse f32",
             format_short("%d", n).text,
             "cuSOLVER",
             "GFLOP/s",
             2e-6 * n * n * n,
             target,
             restore,
             {[&] { device_must(tuned_kernel.run(&call)); }, [&] { return check(d_a); }},
             {theirs, [&] { return check(d_x); }},
             true,
             F64 ? dgemm_ceiling() : product_ceiling()});

    for (void *d_memory :
         std::vector<void *>{d_original, d_identity, d_a, d_x, d_work, d_pivots, call.d_scratch})
        device_free(d_memory);
    free(x.data);
    problem_free(&problem);
}

void bench_inverse() {
    cusolverDnHandle_t solver;
    must(cusolverDnCreate(&solver));
    const struct {
        int n;
        double f32_target, f64_target;
    } sizes[] = {{32, 4, 1.2}, {256, 3, 1.2}, {1024, 4, 2.7}, {4500, 4, 2.8}, {8192, 5, 2.4}};
    for (auto size : sizes)
        bench_size<float>(solver, cusolverDnSgetrf_bufferSize, cusolverDnSgetrf, cusolverDnSgetrs,
                          size.n, size.f32_target);
    for (auto size : sizes)
        bench_size<double>(solver, cusolverDnDgetrf_bufferSize, cusolverDnDgetrf, cusolverDnDgetrs,
                           size.n, size.f64_target);
    must(cusolverDnDestroy(solver));
}
