/* The error of the product on tensor cores beside SGEMM's, over the ranges of the 25 variants. The
 * reference is DGEMM. SGEMM's TF32 mode is shown too: it is fast because it is far less accurate.
 */
#include <cmath>
#include <vector>

#include "blas.h"
#include "cuda_try.h"
#include "gemm/gemm.h"

extern "C" {
#include "matexpr/variants.h"
#include "random.h"
}

constexpr int THREADS = 256, BLOCKS = 1024;
constexpr double MOST_ERROR = 1.1; /* times SGEMM's */

static __global__ void widen(const float *from, double *to, size_t count) {
    for (size_t i = blockIdx.x * THREADS + threadIdx.x; i < count; i += BLOCKS * THREADS)
        to[i] = from[i];
}

/* Adds up the squares of the errors, and those of the exact values. */
static __global__ void add_squares(const float *c, const double *exact, size_t count,
                                   double *sums) {
    double errors = 0, values = 0;
    for (size_t i = blockIdx.x * THREADS + threadIdx.x; i < count; i += BLOCKS * THREADS)
        errors += (c[i] - exact[i]) * (c[i] - exact[i]), values += exact[i] * exact[i];
    atomicAdd(&sums[0], errors);
    atomicAdd(&sums[1], values);
}

struct Trial {
    int width;
    size_t count = (size_t)width * width;
    std::vector<float> inputs = std::vector<float>(2 * count);
    float *d_a = (float *)device_alloc(3 * count * sizeof(float));
    float *d_b = d_a + count, *d_c = d_b + count;
    double *d_wide = (double *)device_alloc((3 * count + 2) * sizeof(double));
    double *d_exact = d_wide + 2 * count, *d_sums = d_exact + count;
    void *d_workspace = device_alloc(gemm_workspace_bytes(width, width, width));

    void draw(const Cublas &cublas, int seed, lab_range range) {
        random_fill(inputs.data(), 2 * count, seed, 0, range);
        device_upload(d_a, inputs.data(), 2 * count * sizeof(float));
        widen<<<BLOCKS, THREADS>>>(d_a, d_wide, 2 * count);
        device_must(LAUNCH_STATUS());
        cublas.multiply(d_wide, d_wide + count, d_exact, width);
    }

    void multiply(const Cublas &cublas) const { cublas.multiply(d_a, d_b, d_c, width); }
    void multiply(gemm_engine engine) const {
        gemm_call call = gemm_square(d_a, d_b, d_c, width);
        device_must(gemm_f32_on(engine, &call, d_workspace));
    }

    /* Its root mean square, over the exact product's. */
    template <class Way> double error_of(const Way &way) const {
        double sums[2];
        device_poison(d_c, count * sizeof(float));
        multiply(way);
        device_zero(d_sums, sizeof sums);
        add_squares<<<BLOCKS, THREADS>>>(d_c, d_exact, count, d_sums);
        device_must(LAUNCH_STATUS());
        device_download(sums, d_sums, sizeof sums);
        if (!(sums[0] < 1e-4 * sums[1])) die(EXIT_WRONG, "a product is wrong at W = %d.", width);
        return sqrt(sums[0] / sums[1]);
    }
};

static void bench_width(const Cublas &sgemm, const Cublas &tf32, int width) {
    if (50.0 * width * width > device_free_bytes()) {
        notice("skipped the errors at W = %d, which does not fit.", width);
        return;
    }
    Trial trial = {width};
    gemm_engine tuned = gemm_fastest(width, width, width);
    bool has_mma = !gemm_obstacle(GEMM_MMA, width);
    double worst = 0, worst_of_mma = has_mma ? 0 : NAN;
    for (int variant = 1; variant <= MAT_VARIANTS; variant++) {
        trial.draw(sgemm, variant, mat_variant_number(variant).range);
        double of_sgemm = trial.error_of(sgemm);
        worst = fmax(worst, trial.error_of(tuned) / of_sgemm);
        if (has_mma) worst_of_mma = fmax(worst_of_mma, trial.error_of(GEMM_MMA) / of_sgemm);
    }
    for (double low : {-1, 0}) {
        trial.draw(sgemm, 1, {low, 1});
        printf("%5d %3g:1 %8.1e %8.1e %8.1e", width, low, trial.error_of(tuned),
               trial.error_of(sgemm), trial.error_of(tf32));
        if (low < 0)
            printf(" %13.0f %12.2f %5.2f  %.2f %s",
                   2e-9 * pow(width, 3) / median_ms([&] { trial.multiply(tf32); }), worst,
                   worst_of_mma, MOST_ERROR,
                   fmax(worst, worst_of_mma) <= MOST_ERROR ? "met" : "MISSED");
        putchar('\n');
    }
    flush_stdout();
    for (void *d_memory : {(void *)trial.d_a, (void *)trial.d_wide, trial.d_workspace})
        device_free(d_memory);
}

void bench_accuracy() {
    Cublas sgemm, tf32(CUBLAS_TF32_TENSOR_OP_MATH);
    puts("\nThe product's relative error (root mean square), and on the worst of the 25 variants'\n"
         "ranges the error of tuned and of mma over SGEMM's.");
    printf("%5s %5s %8s %8s %8s %13s %12s %5s  %s\n", "W", "range", "tuned", "SGEMM", "TF32",
           "TF32 TFLOP/s", "worst: tuned", "mma", "target");
    for (int width : {1024, 2048, 4096, 4097, 8192}) bench_width(sgemm, tf32, width);
}
