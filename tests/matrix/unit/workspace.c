/* What a rung does when its tensor cores' workspace does not fit on the device. */
#include <stdlib.h>
#include <string.h>

#include "../../unit.h"
#include "matexpr/job.h"
#include "solution.h"

static size_t wanted_bytes;
static int plain_products, tensor_products;

static const char *no_obstacle(int width) { return width > 0 ? NULL : "no matrix"; }
static size_t workspace_bytes(int width) { return wanted_bytes + (size_t)width; }

/* The matrices are 1 x 1. */
static int multiply(const float *d_a, const float *d_b, float *d_c) {
    float a, b;
    device_download(&a, d_a, sizeof a);
    device_download(&b, d_b, sizeof b);
    device_upload(d_c, &(float){a * b}, sizeof(float));
    return 0;
}

static int plain_product(const float *d_a, const float *d_b, float *d_c, int width, int tile) {
    (void)width, (void)tile;
    plain_products++;
    return multiply(d_a, d_b, d_c);
}

static int tensor_product(const float *d_a, const float *d_b, float *d_c, int width, void *d_room) {
    (void)width;
    assert_non_null(d_room);
    tensor_products++;
    return multiply(d_a, d_b, d_c);
}

int solution_adapter(const solution_call *call) { return call != NULL; }

static const mat_tensor_product tensor = {no_obstacle, workspace_bytes, tensor_product};
static const mat_kernels only_tensor = {.tensor = &tensor};
static const mat_kernels either = {.tensor = &tensor, .product = plain_product};

/* Whether the rung ran and was right. Otherwise it must say that memory is short. */
static bool runs_with(const mat_kernels *kernels, size_t bytes) {
    wanted_bytes = bytes, plain_products = tensor_products = 0;
    const lab_rung ladder[] = {{"rung", "", kernels, 0, false}, {0}};
    lab_info info = {.name = "test", .ladder = ladder};
    lab_session lab = {.info = &info, .emulated = true, .repeat = 1};
    mat_problem problem = {.range = {1, 2}, .width = 1, .expression = "AB"};
    lab_error error;
    assert_true(mat_parse(problem.expression, &problem.expr, &error));
    problem.plan = mat_make_plan(&problem.expr);
    mat_make_inputs(&lab, &problem);
    mat_reference reference;
    assert_true(mat_reference_compute(&problem, 1, &reference, &error));

    mat_job job = mat_job_open(&lab, &problem, &reference);
    lab_job steps = mat_job_for_ladder(&job);
    lab_record *record = lab_new_record(&lab, 1);
    const lab_run *run = ladder_run_rung(&lab, &steps, ladder, record);
    bool passed = !run->skipped && run->verdict.passed;
    assert_true(passed || (run->skipped && strstr(run->skipped, "device memory")));
    record_free(record);
    mat_job_close(&job);
    mat_reference_free(&reference);
    mat_free_inputs(&problem);
    return passed;
}

TEST(a_rung_falls_to_the_product_that_fits) {
    assert_int_equal(device_open(0).status, 0);
    assert_true(runs_with(&either, 256) && tensor_products && !plain_products);
    assert_true(runs_with(&either, (size_t)1 << 50) && plain_products && !tensor_products);
    assert_true(runs_with(&only_tensor, 256));
    assert_false(runs_with(&only_tensor, (size_t)1 << 50));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_rung_falls_to_the_product_that_fits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
