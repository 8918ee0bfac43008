/* The kinds of matrix that the product is timed on, and the error of a product of two of them. */
#pragma once

#include <cmath>

#include "blas.h"
#include "cuda_try.h"
#include "gemm/gemm.h"

enum class Kind { UNIFORM, SPARSE, TRIANGULAR, LOG_NORMAL, SOFTMAX, GRADED };

struct Recipe {
    Kind kind = Kind::UNIFORM;
    /* The share of zeros, the sigma of the logarithms, or the decades from the first row down. */
    double amount = 0;
    double low = -1, high = 1; /* of the uniform values that all but the logarithms start from */
};

/* Both matrices of a product are of the kind. */
constexpr struct {
    const char *name;
    Recipe recipe;
    double target;
} STRUCTURED[] = {
    {"half zeros", {Kind::SPARSE, 0.5}, 3},   {"triangular", {Kind::TRIANGULAR}, 3},
    {"log-normal", {Kind::LOG_NORMAL, 2}, 3}, {"softmax", {Kind::SOFTMAX, 4}, 3},
    {"graded rows", {Kind::GRADED, 12}, 3},   {"99% zeros", {Kind::SPARSE, 0.99}, 1.6}};
constexpr int STRUCTURED_WIDTH = 4096;

struct Errors {
    double worst; /* of any element, as a share of the sum of its terms' magnitudes */
    double squares, exact_squares;

    double rms() const { return sqrt(squares / exact_squares); }
};

/* Each kernel has a block for each row. */
namespace matrices {

constexpr int THREADS = 256;

/* Between 0 and 1, by splitmix64. */
inline __device__ double draw(unsigned long long counter) {
    unsigned long long bits = counter * 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return ((double)((bits ^ bits >> 31) >> 11) + 0.5) * 0x1p-53;
}

inline __device__ double element(Recipe recipe, int seed, int row, int col, int width) {
    unsigned long long counter = 2 * (((unsigned long long)seed * width + row) * width + col);
    double x = recipe.low + draw(counter) * (recipe.high - recipe.low), other = draw(counter + 1);
    switch (recipe.kind) {
    case Kind::UNIFORM: return x;
    case Kind::SPARSE: return other < recipe.amount ? 0 : x;
    case Kind::TRIANGULAR: return col < row ? 0 : x;
    case Kind::GRADED: return x * exp10(-recipe.amount * row / width);
    default: return exp(recipe.amount * normcdfinv(other));
    }
}

static __global__ void fill(float *matrix, double *wide, Recipe recipe, int seed, int width) {
    __shared__ float sums[THREADS];
    size_t first = (size_t)blockIdx.x * width;
    sums[threadIdx.x] = 0;
    for (int col = (int)threadIdx.x; col < width; col += THREADS)
        sums[threadIdx.x] += matrix[first + col] =
            (float)element(recipe, seed, (int)blockIdx.x, col, width);
    __syncthreads();
    float sum = 0;
    for (float part : sums) sum += part;
    for (size_t i = first + threadIdx.x; i < first + width; i += THREADS)
        wide[i] = matrix[i] /= recipe.kind == Kind::SOFTMAX ? sum : 1;
}

static __global__ void drop_signs(double *wide, int width) {
    size_t first = (size_t)blockIdx.x * width;
    for (size_t i = first + threadIdx.x; i < first + width; i += THREADS) wide[i] = fabs(wide[i]);
}

static __global__ void add_errors(const float *c, const double *exact, const double *sizes,
                                  int width, Errors *all) {
    Errors own = {};
    size_t first = (size_t)blockIdx.x * width;
    for (size_t i = first + threadIdx.x; i < first + width; i += THREADS) {
        double error = isnan(c[i]) ? INFINITY : fabs(c[i] - exact[i]);
        if (error > 0) own.worst = fmax(own.worst, error / sizes[i]);
        own.squares += error * error, own.exact_squares += exact[i] * exact[i];
    }
    /* Doubles that are not negative sort as their bits do. */
    atomicMax((long long *)&all->worst, __double_as_longlong(own.worst));
    atomicAdd(&all->squares, own.squares);
    atomicAdd(&all->exact_squares, own.exact_squares);
}

} // namespace matrices

/* A and B on the device, with DGEMM's product of them and of their magnitudes. */
struct Product {
    int width;
    size_t count = (size_t)width * width, bytes = count * sizeof(float);
    float *d_a = (float *)device_alloc(bytes), *d_b = (float *)device_alloc(bytes);
    float *d_c = (float *)device_alloc(bytes);
    double *d_wide = (double *)device_alloc(4 * count * sizeof(double));
    double *d_exact = d_wide + 2 * count, *d_sizes = d_exact + count;
    Errors *d_errors = (Errors *)device_alloc(sizeof(Errors));
    void *d_workspace = device_alloc(gemm_workspace_bytes(width, width, width));

    static bool fits(int w) {
        if (54.0 * w * w <= device_free_bytes()) return true;
        notice("skipped the product at W = %d, which does not fit.", w);
        return false;
    }

    explicit Product(int w) : width(w) {}
    Product(const Product &) = delete;
    Product &operator=(const Product &) = delete;
    ~Product() {
        void *all[] = {d_a, d_b, d_c, d_wide, d_errors, d_workspace};
        for (void *d_memory : all) device_free(d_memory);
    }

    void draw(const Cublas &cublas, Recipe recipe) const {
        using namespace matrices;
        fill<<<width, THREADS>>>(d_a, d_wide, recipe, 1, width);
        fill<<<width, THREADS>>>(d_b, d_wide + count, recipe, 2, width);
        cublas.multiply(d_wide, d_wide + count, d_exact, width);
        drop_signs<<<2 * width, THREADS>>>(d_wide, width);
        cublas.multiply(d_wide, d_wide + count, d_sizes, width);
        device_must(LAUNCH_STATUS());
    }

    void multiply(const Cublas &cublas) const { cublas.multiply(d_a, d_b, d_c, width); }
    void multiply(gemm_engine engine) const {
        gemm_call call = gemm_square(d_a, d_b, d_c, width);
        device_must(gemm_f32_on(engine, &call, d_workspace));
    }

    /* Of the C that is there. */
    Errors errors() const {
        Errors found;
        device_zero(d_errors, sizeof found);
        matrices::add_errors<<<width, matrices::THREADS>>>(d_c, d_exact, d_sizes, width, d_errors);
        device_must(LAUNCH_STATUS());
        device_download(&found, d_errors, sizeof found);
        return found;
    }

    template <class Way> Errors errors_of(const Way &way) const {
        device_poison(d_c, bytes);
        multiply(way);
        Errors found = errors();
        if (!(found.rms() < 0.01)) die(EXIT_WRONG, "a product is wrong at W = %d.", width);
        return found;
    }
};
