/* Lab 4's tuned product against cuBLAS SGEMM in its default mode, which is true FP32, and against
 * the fastest of the rungs below it. */
#include <cmath>
#include <vector>

#include "blas.h"

extern "C" {
#include "ladder.h"
#include "matexpr/kernels.h"
#include "matexpr/reference.h"
#include "text.h"

extern const lab_rung tiled_ladder[];
}

constexpr int TILE = 16;

static const lab_rung *tuned_rung() { return ladder_find(tiled_ladder, "tuned"); }

static const mat_kernels &kernels_of(const lab_rung *rung) {
    return *(const mat_kernels *)rung->code;
}

/* C = A B on random values, with its reference. */
struct Product {
    int width;
    size_t count = (size_t)width * width, bytes = count * sizeof(float);
    std::vector<float> a, b, c;
    mat_reference reference = {};
    float *d_a, *d_b, *d_c;
    void *d_workspace;

    explicit Product(int w)
        : width(w), a(count), b(count), c(count), d_a((float *)device_alloc(bytes)),
          d_b((float *)device_alloc(bytes)), d_c((float *)device_alloc(bytes)),
          d_workspace(device_alloc(kernels_of(tuned_rung()).tensor->workspace_bytes(w))) {
        mat_problem problem = {};
        problem.expression = "AB";
        problem.range = {-1, 1};
        problem.width = width;
        problem.inputs[MAT_A] = a.data();
        problem.inputs[MAT_B] = b.data();
        random_fill(a.data(), count, 1, MAT_A, problem.range);
        random_fill(b.data(), count, 1, MAT_B, problem.range);
        lab_error error;
        if (!mat_parse(problem.expression, &problem.expr, &error)) die_of(&error);
        problem.plan = mat_make_plan(&problem.expr);
        if (!mat_reference_compute(&problem, 1, &reference, &error)) die_of(&error);
        device_upload(d_a, a.data(), bytes);
        device_upload(d_b, b.data(), bytes);
    }
    Product(const Product &) = delete;
    Product &operator=(const Product &) = delete;

    ~Product() {
        for (void *d_memory : {(void *)d_a, (void *)d_b, (void *)d_c, d_workspace})
            device_free(d_memory);
        mat_reference_free(&reference);
    }

    bool can_use_tensor_cores(const lab_rung *rung) const {
        return kernels_of(rung).tensor && !kernels_of(rung).tensor->obstacle(width);
    }

    std::function<void()> run_of(const lab_rung *rung) const {
        const mat_kernels *kernels = &kernels_of(rung);
        if (can_use_tensor_cores(rung))
            return
                [=] { device_must(kernels->tensor->product(d_a, d_b, d_c, width, d_workspace)); };
        return [=] { device_must(kernels->product(d_a, d_b, d_c, width, TILE)); };
    }

    void compare_with(const char *job, const char *peer, const std::function<void()> &theirs,
                      double target) {
        auto check = [&] {
            device_download(c.data(), d_c, bytes);
            lab_array result = mat_as_array(c.data(), width);
            return mat_reference_check(&reference, &result);
        };
        compare({job,
                 format_short("%d", width).text,
                 peer,
                 "TFLOP/s",
                 2e-9 * (double)count * width,
                 target,
                 [&] { device_poison(d_c, bytes); },
                 {run_of(tuned_rung()), check},
                 {theirs, check},
                 false,
                 product_ceiling() / 1000});
    }
};

static bool fits(int width) {
    if (5.2 * sizeof(float) * width * width <= device_free_bytes()) return true;
    notice("skipped the product at W = %d, which does not fit.", width);
    return false;
}

void bench_product() {
    const struct {
        int width;
        double target;
    } sizes[] = {{500, 0}, {1024, 1.2}, {2048, 0}, {4096, 2.5}, {4097, 2.5}, {8192, 3}};
    Cublas cublas;
    for (auto size : sizes) {
        if (!fits(size.width)) continue;
        Product p(size.width);
        p.compare_with(
            "product", "SGEMM", [&] { cublas.multiply(p.d_a, p.d_b, p.d_c, p.width); },
            size.target);
    }
}

void bench_rungs() {
    for (int width : {16, 64, 96, 128, 256, 512, 704, 768, 1024, 1537, 3072}) {
        if (!fits(width)) continue;
        Product p(width);
        const lab_rung *fastest = tiled_ladder;
        double least_ms = INFINITY;
        for (const lab_rung *rung = tiled_ladder; rung < tuned_rung(); rung++) {
            if (!kernels_of(rung).product && !p.can_use_tensor_cores(rung)) continue;
            double ms = median_ms(p.run_of(rung));

            if (ms < least_ms) least_ms = ms, fastest = rung;
        }

        p.compare_with("rungs", fastest->name, p.run_of(fastest), 0.95);
    }
}
