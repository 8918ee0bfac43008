/* The error of the product on tensor cores, against DGEMM. SGEMM's TF32 mode is shown too: it is
 * fast because it is far less accurate. */
#include "matrices.h"

extern "C" {
#include "matexpr/variants.h"
}

/* Root mean squares beside SGEMM's, over the ranges of the 25 variants. */
static void bench_ranges(const Cublas &sgemm, const Cublas &tf32, int width) {
    constexpr double MOST_ERROR = 1.1;
    Product p(width);
    gemm_engine tuned = gemm_fastest(width, width, width);
    bool has_mma = !gemm_obstacle(GEMM_MMA, width);
    double worst = 0, worst_of_mma = has_mma ? 0 : NAN;
    for (int variant = 1; variant <= MAT_VARIANTS; variant++) {
        lab_range range = mat_variant_number(variant).range;
        p.draw(sgemm, {Kind::UNIFORM, 0, range.low, range.high});
        double of_sgemm = p.errors_of(sgemm).rms();
        worst = fmax(worst, p.errors_of(tuned).rms() / of_sgemm);
        if (has_mma) worst_of_mma = fmax(worst_of_mma, p.errors_of(GEMM_MMA).rms() / of_sgemm);
    }
    for (double low : {-1, 0}) {
        p.draw(sgemm, {Kind::UNIFORM, 0, low, 1});
        printf("%5d %3g:1 %8.1e %8.1e %8.1e", width, low, p.errors_of(tuned).rms(),
               p.errors_of(sgemm).rms(), p.errors_of(tf32).rms());
        if (low < 0)
            printf(" %13.0f %12.2f %5.2f  %.2f %s",
                   2e-9 * pow(width, 3) / median_ms([&] { p.multiply(tf32); }), worst, worst_of_mma,
                   MOST_ERROR, fmax(worst, worst_of_mma) <= MOST_ERROR ? "met" : "MISSED");
        putchar('\n');
    }
    flush_stdout();
}

static void bench_worst_element(const Cublas &sgemm, const char *name, Recipe recipe) {
    constexpr double MOST_ERROR = 2;
    Product p(STRUCTURED_WIDTH);
    p.draw(sgemm, recipe);
    auto roundings = [&](const auto &way) { return p.errors_of(way).worst * 0x1p24; };
    double tuned = roundings(gemm_fastest(p.width, p.width, p.width)), fp32 = roundings(GEMM_FP32);
    double mma = gemm_obstacle(GEMM_MMA, p.width) ? NAN : roundings(GEMM_MMA);
    double ratio = fmax(tuned, mma) / fp32;
    printf("%-11s %7.1f %7.1f %9.1f %7.1f %6.2f  %.2f %s\n", name, tuned, mma, fp32,
           roundings(sgemm), ratio, MOST_ERROR, ratio <= MOST_ERROR ? "met" : "MISSED");
}

void bench_accuracy() {
    Cublas sgemm, tf32(CUBLAS_TF32_TENSOR_OP_MATH);
    puts("\nThe product's relative error (root mean square), and on the worst of the 25 variants'\n"
         "ranges the error of tuned and of mma over SGEMM's.");
    printf("%5s %5s %8s %8s %8s %13s %12s %5s  %s\n", "W", "range", "tuned", "SGEMM", "TF32",
           "TF32 TFLOP/s", "worst: tuned", "mma", "target");
    for (int width : {1024, 2048, 4096, 4097, 8192})
        if (Product::fits(width)) bench_ranges(sgemm, tf32, width);

    if (!Product::fits(STRUCTURED_WIDTH)) return;
    printf("\nThe worst error of an element at W = %d, in 2^-24 of the sum of its terms' "
           "magnitudes.\nThe ratio is that of tuned or mma, whichever is worse, to pipelined.\n",
           STRUCTURED_WIDTH);
    printf("%-11s %7s %7s %9s %7s %6s  %s\n", "input", "tuned", "mma", "pipelined", "SGEMM",
           "ratio", "target");
    bench_worst_element(sgemm, "uniform", {});
    for (auto input : STRUCTURED) bench_worst_element(sgemm, input.name, input.recipe);
}
