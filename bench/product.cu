/* Lab 4's tuned product against cuBLAS SGEMM in its default mode, which is true FP32, and against
 * the fastest of the rungs below it. */
#include "matrices.h"

extern "C" {
#include "ladder.h"
#include "matexpr/kernels.h"
#include "text.h"

extern const lab_rung tiled_ladder[];
}

constexpr int TILE = 16;

static const lab_rung *tuned_rung() { return ladder_find(tiled_ladder, "tuned"); }

/* Empty if the rung cannot run here. */
static std::function<void()> run_of(const lab_rung *rung, const Product &p) {
    const auto *kernels = (const mat_kernels *)rung->code;
    if (kernels->tensor && !kernels->tensor->obstacle(p.width))
        return [=, &p] {
            device_must(kernels->tensor->product(p.d_a, p.d_b, p.d_c, p.width, p.d_workspace));
        };
    if (!kernels->product) return {};
    return [=, &p] { device_must(kernels->product(p.d_a, p.d_b, p.d_c, p.width, TILE)); };
}

static lab_verdict check(const Product &p, double allowed) {
    double worst = p.errors().worst;
    if (!(worst <= allowed))
        return verdict_failure(
            "An element is off by %.3g of its terms' magnitudes, not under %.3g.", worst, allowed);
    lab_verdict verdict = {};
    verdict.passed = true;
    return verdict;
}

/* No order of FP32 sums is off by more than W roundings. Ours may have twice `pipelined`'s error.
 */
static void compare_with(const Product &p, const char *job, const char *peer,
                         const std::function<void()> &theirs, double target) {
    double of_any_order = p.width * 0x1p-24;
    double of_ours = fmin(2 * p.errors_of(GEMM_FP32).worst, of_any_order);
    compare({job,
             format_short("%d", p.width).text,
             peer,
             "TFLOP/s",
             2e-9 * (double)p.count * p.width,
             target,
             [&] { device_poison(p.d_c, p.bytes); },
             {run_of(tuned_rung(), p), [&] { return check(p, of_ours); }},
             {theirs, [&] { return check(p, of_any_order); }},
             false,
             product_ceiling() / 1000});
}

void bench_product() {
    Cublas cublas;
    auto bench = [&](const char *job, int width, Recipe recipe, double target) {
        if (!Product::fits(width)) return;
        Product p(width);
        p.draw(cublas, recipe);
        compare_with(
            p, job, "SGEMM", [&] { p.multiply(cublas); }, target);
    };
    const struct {
        int width;
        double target;
    } sizes[] = {{500, 0}, {1024, 2}, {2048, 3}, {4096, 3.5}, {4097, 3.5}, {8192, 4.1}};
    for (auto size : sizes) bench("product", size.width, {}, size.target);
    for (auto input : STRUCTURED) bench(input.name, STRUCTURED_WIDTH, input.recipe, input.target);
}

void bench_rungs() {
    Cublas cublas;
    for (int width : {16, 64, 96, 128, 256, 384, 512, 704, 1024, 1537, 3072}) {
        if (!Product::fits(width)) continue;
        Product p(width);
        p.draw(cublas, {});
        const lab_rung *fastest = tiled_ladder;
        double least_ms = INFINITY;
        for (const lab_rung *rung = tiled_ladder; rung < tuned_rung(); rung++) {
            double ms = run_of(rung, p) ? median_ms(run_of(rung, p)) : INFINITY;
            if (ms < least_ms) least_ms = ms, fastest = rung;
        }
        compare_with(p, "rungs", fastest->name, run_of(fastest, p), 0.95);
    }
}
