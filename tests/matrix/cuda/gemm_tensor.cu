/* The product on tensor cores: its split on any back end, and on a GPU both of its rungs. */
#include <math.h>
#include <string.h>

#include <functional>

#include "../../expect.h"
#include "gemm/split.cuh"
#include "random.h"

using Element = std::function<float(int row, int col)>;

static Element uniform(unsigned stream, double low, double high) {
    /* The third fills all 24 bits. */
    return [=](int row, int col) {
        return (float)(random_uniform(stream, row, col, {3 * low, 3 * high}) / 3);
    };
}

/* Rows lie `pad` elements of NaN apart. */
struct Problem {
    int m, n, k, pad;
    std::vector<float> a, b;
    DeviceArray<float> d_a, d_b, d_c;
    DeviceArray<unsigned char> workspace;
    gemm_call call = {};

    static std::vector<float> fill(int rows, int cols, int pad, const Element &element) {
        std::vector<float> values((size_t)rows * (cols + pad), NAN);
        for (int i = 0; i < rows * cols; i++)
            values[i / cols * (cols + pad) + i % cols] = element(i / cols, i % cols);
        return values;
    }

    Problem(int m, int n, int k, int pad, const Element &of_a, const Element &of_b)
        : m(m), n(n), k(k), pad(pad), a(fill(m, k, pad, of_a)), b(fill(k, n, pad, of_b)), d_a(a),
          d_b(b), d_c(std::vector<float>((size_t)m * (n + pad), 0.5)),
          workspace(std::vector<unsigned char>(gemm_workspace_bytes(m, n, k), 0xFF)) {
        call.m = m, call.n = n, call.k = k;
        call.d_a = d_a.data, call.d_b = d_b.data, call.d_c = d_c.data;
        call.a_stride = k + pad, call.b_stride = call.c_stride = n + pad;
    }

    double at_a(int i, int l) const { return i < m && l < k ? a[i * (k + pad) + l] : 0; }
    double at_b(int l, int j) const { return j < n && l < k ? b[l * (n + pad) + j] : 0; }

    bool is_unfit() {
        gemm::Split split;
        unsigned flag;
        EXPECT(gemm::split_operands(call, workspace.data, &split) == 0);
        SUCCEEDS(cudaMemcpy(&flag, split.is_unfit, sizeof flag, cudaMemcpyDeviceToHost));
        return flag;
    }
};

static double half_at(const unsigned char *bytes) {
    int bits = bytes[0] | bytes[1] << 8, exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

static void test_the_parts_add_up(int m, int n, int k) {
    Element scaled_rows = [](int i, int l) { return ldexpf(uniform(0, -1, 1)(i, l), i % 99 - 40); };
    Problem p(m, n, k, 3, scaled_rows, uniform(1, 0, 1e20));
    EXPECT(!p.is_unfit());
    std::vector<unsigned char> bytes = p.workspace.read();
    int a_lines = (m + 127) / 128 * 128, steps = (k + 31) / 32;
    for (int line = 0; line < a_lines + (n + 127) / 128 * 128; line++) {
        auto value = [&](int l) {
            return line < a_lines ? p.at_a(line, l) : p.at_b(l, line - a_lines);
        };
        double largest = 0;
        for (int l = 0; l < k; l++) largest = fmax(largest, fabs(value(l)));
        for (int l = 0; l < steps * 32; l++) {
            auto part = [&](int chunk) {
                return half_at(&bytes[((line / 128 * steps + l / 32) * 128 + line % 128) * 128 +
                                      (chunk ^ line % 8) * 16 + l % 8 * 2]);
            };
            double sum =
                ldexp(part(l % 32 / 8) + part(4 + l % 32 / 8), largest ? ilogb(largest) - 14 : 0);
            EXPECT(fabs(sum - value(l)) <= fmax(0x1p-23 * fabs(value(l)), 0x1p-39 * largest));
        }
    }
}

/* The root mean square of the errors, each as a share of the sum of its terms' magnitudes. */
static double error_of(gemm_engine engine, Problem &p) {
    std::vector<float> before(p.d_c.count, 0.5);
    SUCCEEDS(cudaMemcpy(p.d_c.data, before.data(), 4 * before.size(), cudaMemcpyHostToDevice));
    EXPECT(gemm_f32_on(engine, &p.call, p.workspace.data) == 0);
    std::vector<float> c = p.d_c.read();
    double squares = 0;
    for (int i = 0; i < p.m; i++) {
        for (int j = 0; j < p.n + p.pad; j++) {
            double sum = p.call.accumulate ? 0.5 : 0, size = sum, got = c[i * (p.n + p.pad) + j];
            if (j >= p.n || (j >= p.call.skip_from && j < p.call.skip_to)) {
                EXPECT(got == 0.5);
                continue;
            }
            for (int l = 0; l < p.k; l++)
                sum += p.at_a(i, l) * p.at_b(l, j), size += fabs(p.at_a(i, l) * p.at_b(l, j));
            EXPECT(fabs(got - sum) <= 0x1p-18 * size);
            if (size > 0) squares += pow((got - sum) / size, 2);
        }
    }
    return sqrt(squares / p.m / p.n);
}

static void test_shapes(gemm_engine engine) {
    const int shapes[][4] = {{1, 1, 256, 0},
                             {128, 128, 256, 0},
                             {129, 257, 257, 0},
                             {131, 400, 487, 2},
                             {1667, 130, 263, 3}};
    for (const int *shape : shapes) {
        for (double low : {-1, 0}) {
            Problem p(shape[0], shape[1], shape[2], shape[3], uniform(0, low, 1),
                      uniform(1, low, 1));
            if (p.pad) p.call.accumulate = true, p.call.skip_from = 100, p.call.skip_to = p.n - 29;
            EXPECT(!p.is_unfit());
            double ours = error_of(engine, p), of_fp32 = error_of(GEMM_FP32, p);
            EXPECT(p.m == 1 || (ours <= 1.1 * of_fp32 && ours != of_fp32));
        }
    }
}

static void test_awkward_values(const std::vector<gemm_engine> &engines) {
    Element usual = uniform(0, -1, 1);
    auto with_one = [&](float odd) -> Element {
        return [=](int i, int j) { return i == 70 && j == 33 ? odd : usual(i, j); };
    };
    const Element unfit[] = {with_one(NAN),
                             with_one(INFINITY),
                             with_one(1e6),
                             with_one(3e38),
                             [&](int i, int j) { return usual(i, j) * 1e-40f; },
                             [&](int i, int j) { return usual(i, j) * 1e30f; },
                             [&](int i, int j) { return ldexpf(usual(i, j), (i + j) % 60 - 30); },
                             [&](int i, int j) { return i == j ? usual(i, j) : 0; }};
    for (const Element &element : unfit) {
        for (bool is_a : {true, false}) {
            Problem p(131, 133, 259, 0, is_a ? element : usual, is_a ? usual : element);
            EXPECT(p.is_unfit());
            for (gemm_engine engine : engines) {
                EXPECT(gemm_f32_on(engine, &p.call, p.workspace.data) == 0);
                std::vector<float> c = p.d_c.read();
                EXPECT(gemm_f32(&p.call) == 0);
                EXPECT(memcmp(c.data(), p.d_c.read().data(), 4 * c.size()) == 0);
            }
        }
    }
    const Element fit[] = {
        with_one(1e-42f), [](int, int) { return 0.0f; },
        [&](int i, int j) { return i % 3 ? ldexpf(usual(i, j), i - 45) * (i < 99) : 0; }};
    for (const Element &element : fit) {
        Problem p(131, 133, 259, 0, element, uniform(1, -1e-9, 1e-9));
        EXPECT(!p.is_unfit());
        for (gemm_engine engine : engines) EXPECT(error_of(engine, p) < 0x1p-24);
    }
}

int main() {
    test_the_parts_add_up(1, 1, 1);
    test_the_parts_add_up(129, 257, 67);
    std::vector<gemm_engine> engines;
    for (gemm_engine engine : {GEMM_MMA, GEMM_WGMMA}) {
        EXPECT(gemm_obstacle(engine, GEMM_LEAST_TENSOR_DEPTH - 1));
        const char *obstacle = gemm_obstacle(engine, GEMM_LEAST_TENSOR_DEPTH);
        printf("%s: %s\n", engine == GEMM_MMA ? "mma" : "wgmma", obstacle ? obstacle : "tested");
        if (!obstacle) engines.push_back(engine), test_shapes(engine);
    }
    test_awkward_values(engines);
}
