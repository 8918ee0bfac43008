/* The tuned product against cuBLAS SGEMM in its default mode, which is true FP32. */
#include <cublas_v2.h>

#include <vector>

#include "bench.h"
#include "gemm/gemm.h"

extern "C" {
#include "matexpr/reference.h"
#include "text.h"
}

static void must(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS) die(EXIT_CANNOT, "cuBLAS failed with status %d.", status);
}

static void bench_width(cublasHandle_t cublas, int width, double target) {
    size_t stride = width, count = stride * stride, bytes = count * sizeof(float);
    if (3.1 * (double)bytes > device_free_bytes()) {
        notice("skipped the product at W = %d, which does not fit.", width);
        return;
    }
    std::vector<float> a(count), b(count), c(count);
    mat_problem problem = {};
    problem.expression = "AB";
    problem.range = {-1, 1};
    problem.width = stride;
    problem.inputs[MAT_A] = a.data();
    problem.inputs[MAT_B] = b.data();
    random_fill(a.data(), count, 1, MAT_A, problem.range);
    random_fill(b.data(), count, 1, MAT_B, problem.range);
    lab_error error;
    mat_reference reference;
    if (!mat_parse(problem.expression, &problem.expr, &error))
        die(error.status, "%s", error.message);
    problem.plan = mat_make_plan(&problem.expr);
    if (!mat_reference_compute(&problem, 1, &reference, &error))
        die(error.status, "%s", error.message);

    auto *d_a = (float *)device_alloc(bytes), *d_b = (float *)device_alloc(bytes),
         *d_c = (float *)device_alloc(bytes);
    device_upload(d_a, a.data(), bytes);
    device_upload(d_b, b.data(), bytes);
    auto check = [&] {
        device_download(c.data(), d_c, bytes);
        lab_array result = mat_as_array(c.data(), stride);
        return mat_reference_check(&reference, &result);
    };
    gemm_call call = gemm_square(d_a, d_b, d_c, width);
    auto ours = [&] { device_must(gemm_f32(&call)); };
    /* cuBLAS is column-major, and the transpose of AB is B'A'. */
    auto theirs = [&] {
        float one = 1, zero = 0;
        must(cublasSgemm(cublas, CUBLAS_OP_N, CUBLAS_OP_N, width, width, width, &one, d_b, width,
                         d_a, width, &zero, d_c, width));
    };
    compare({"product",
             format_short("%d", width).text,
             "cuBLAS",
             "TFLOP/s",
             2e-9 * (double)count * width,
             target,
             [&] { device_poison(d_c, bytes); },
             {ours, check},
             {theirs, check}});

    for (float *d_matrix : {d_a, d_b, d_c}) device_free(d_matrix);
    mat_reference_free(&reference);
}

void bench_product() {
    cublasHandle_t cublas;
    must(cublasCreate(&cublas));
    for (int width : {500, 1024, 2048}) bench_width(cublas, width, 0);
    for (int width : {4096, 4097, 8192}) bench_width(cublas, width, 0.85);
    must(cublasDestroy(cublas));
}
