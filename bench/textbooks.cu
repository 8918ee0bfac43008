/* Each lab's `textbook` rung beside its plain kernel.cu, on the same problem. Speed-ups are quoted
 * over `textbook`, so serving every variant must not have made it slow. */
#include <math.h>

#include <algorithm>

#include "bench.h"
#include "cuda_try.h"

extern "C" {
#include "../point_packing/rungs/packing.h"
#include "random.h"
#include "text.h"
}

/* Each file is a program's own, so they share some names. */
#include "../lab1_reduce/kernel.cu"
#undef THREADS
#include "../lab2_device/kernel.cu"
#undef THREADS
#include "../lab4_tiled/kernel.cu"
#undef TILE
#define product_kernel one_block_kernel
#define launch_product launch_one_block
#include "../lab3_matmul/kernel.cu"
#undef launch_product
#include "../lab5_fractal/kernel.cu"
#undef TILE
#include "../lab6_life/kernel.cu"
#include "../matinv_gj/kernel.cu"
#undef THREADS
#include "../point_packing/kernel.cu"

constexpr double MOST_RATIO = 1.2;

/* Every problem below fits in arrays of this many floats. */
constexpr int COUNT = 1 << 26;

static void print_row(const char *lab, double textbook_ms, double plain_ms) {
    device_must(LAUNCH_STATUS());
    double ratio = textbook_ms / plain_ms;
    printf("%-14s %11s %12s %6.3f  %.2f %s\n", lab, format_figure(textbook_ms).text,
           format_figure(plain_ms).text, ratio, MOST_RATIO, ratio <= MOST_RATIO ? "met" : "MISSED");
    flush_stdout();
}

static void compare_lab(const char *lab, const char *flags, const std::function<void()> &plain,
                        const std::function<void()> &prepare = {}) {
    std::string command = std::string(lab) + " --kernel textbook " + flags;
    double textbook_ms = time_rungs(command.c_str())[0].ms;
    print_row(lab, textbook_ms, median_ms(plain, prepare));
}

static void compare_life(const std::vector<float> &random, void *d_first, void *d_second) {
    constexpr int SIDE = 8192, GENERATIONS = 16;
    std::vector<unsigned char> cells(random.size());
    for (size_t i = 0; i < cells.size(); i++) cells[i] = random[i] < 0.3F;
    device_upload(d_first, cells.data(), cells.size());
    compare_lab("lab6_life", "--size 8192 --generations 16", [&] {
        for (int i = 0; i < GENERATIONS; i++, std::swap(d_first, d_second))
            launch_life((unsigned char *)d_second, (const unsigned char *)d_first, SIDE);
    });
}

/* kernel.cu does not pivot, so it gets a heavy diagonal, with the identity beside it. */
static void compare_inverse(const std::vector<float> &random, float *d_matrix, float *d_factors) {
    constexpr size_t N = 1024;
    std::vector<float> matrix(2 * N * N);
    for (size_t row = 0; row < N; row++) {
        std::copy_n(&random[row * N], N, &matrix[2 * N * row]);
        matrix[2 * N * row + row] += N;
        matrix[2 * N * row + N + row] = 1;
    }
    compare_lab(
        "matinv_gj", "--size 1024", [&] { launch_invert(d_matrix, d_factors, N); },
        [&] { device_upload(d_matrix, matrix.data(), matrix.size() * sizeof(float)); });
}

void bench_textbooks() {
    printf("\n%-14s %11s %12s %6s  %s\n", "lab", "textbook ms", "kernel.cu ms", "ratio", "at most");
    std::vector<float> random(COUNT);
    random_fill(random.data(), COUNT, 1, 0, {0, 1});
    size_t bytes = COUNT * sizeof(float);
    auto *d_x = (float *)device_alloc(3 * bytes), *d_y = d_x + COUNT, *d_z = d_y + COUNT;
    device_upload(d_x, random.data(), bytes);
    device_upload(d_y, random.data(), bytes);

    compare_lab("lab1_reduce", "--size 2^26", [&] { launch_sum(d_x, d_z, COUNT); });
    compare_lab("lab2_device", "--size 2^26", [&] { launch_add(d_x, d_y, d_z, COUNT); });
    compare_lab("lab3_matmul", "--expr AB --size 32", [&] { launch_one_block(d_x, d_y, d_z, 32); });
    compare_lab("lab4_tiled", "--expr AB --size 2048",
                [&] { launch_product(d_x, d_y, d_z, 2048); });
    compare_lab("lab5_fractal", "--size 4096 --precision f32 --center=-0.75,0 --span 2.5",
                [&] { launch_mandelbrot((int *)d_z, 4096, 2.5F / 4096, 256); });
    compare_life(random, d_y, d_z);
    compare_inverse(random, d_y, d_z);
    /* The lab only runs whole searches, and kernel.cu scores one configuration. */
    print_row("point_packing", median_ms([&] { device_must(textbook_scores(d_z, d_x, 32, 1)); }),
              median_ms([&] { launch_nearest(d_x, d_x + 32, d_z, 32); }));
    device_free(d_x);
}
