/* The count of one pixel in variant 1 of lab 5. */
// NOLINTBEGIN(bugprone-integer-division,readability-inconsistent-declaration-parameter-name)
#include <stdint.h>

struct View {
    int width, height;
    double re, im, span;
    uint32_t iterations;

    __host__ __device__ uint32_t count(int i) const {
        double pixel = span / width, x = 0, y = 0;
        double c_re = re + (i % width - width / 2) * pixel;
        double c_im = im + (i / width - height / 2) * pixel;
        for (uint32_t n = 1; n <= iterations; n++) {
            if (x * x + y * y > 4) return n;
            double next = x * x - y * y + c_re;
            y = 2 * x * y + c_im, x = next;
        }
        return 0;
    }
};

static void draw(uint32_t *d_counts, View view);

extern "C" int solve(uint32_t *d_counts, int width, int height, double re, double im, double span,
                     uint32_t iterations) {
    draw(d_counts, {width, height, re, im, span, iterations});
    return cudaGetLastError();
}
// NOLINTEND(bugprone-integer-division,readability-inconsistent-declaration-parameter-name)
