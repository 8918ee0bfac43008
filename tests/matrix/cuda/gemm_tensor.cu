/* The product on tensor cores: its split and its repair on any back end, and on a GPU both rungs.
 */
#include <math.h>

#include <algorithm>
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

    void update_around(int skip_from, int skip_to) {
        call.accumulate = true, call.skip_from = skip_from, call.skip_to = skip_to;
    }

    gemm::Split split() {
        gemm::Split result;
        EXPECT(gemm::split_operands(call, workspace.data, &result) == 0);
        return result;
    }

    /* C, which starts as 0.5, after `multiply`. */
    std::vector<float> result_of(const std::function<int()> &multiply) {
        std::vector<float> before(d_c.count, 0.5);
        SUCCEEDS(cudaMemcpy(d_c.data, before.data(), 4 * before.size(), cudaMemcpyHostToDevice));
        EXPECT(multiply() == 0);
        return d_c.read();
    }
    std::vector<float> result_of(gemm_engine engine) {
        return result_of([&] { return gemm_f32_on(engine, &call, workspace.data); });
    }
};

static const Element usual = uniform(0, -1, 1), other = uniform(1, -1, 1);

static Element sparse(unsigned stream, double zeros) {
    return [=](int i, int j) {
        return uniform(stream + 2, 0, 1)(i, j) < zeros ? 0 : uniform(stream, -1, 1)(i, j);
    };
}

static Element with_one(const Element &rest, float odd) {
    return [=](int i, int j) { return i == 70 && j == 33 ? odd : rest(i, j); };
}

static Element times(float scale, const Element &element) {
    return [=](int i, int j) { return scale * element(i, j); };
}

static bool is_same(float x, float y) { return x == y || (isnan(x) && isnan(y)); }

static bool are_same(const std::vector<float> &x, const std::vector<float> &y) {
    return std::equal(x.begin(), x.end(), y.begin(), is_same);
}

static double half_at(const unsigned char *bytes) {
    int bits = bytes[0] | bytes[1] << 8, exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

static void test_the_parts_add_up(int m, int n, int k) {
    Element scaled_rows = [](int i, int l) { return ldexpf(sparse(0, 0.3)(i, l), i % 99 - 40); };
    Element wide_columns = [](int l, int j) { return ldexpf(other(l, j), 60 - l % (j + 1)); };
    Problem p(m, n, k, 3, scaled_rows, wide_columns);
    gemm::Split split = p.split();
    std::vector<unsigned char> bytes = p.workspace.read();
    auto *lines = (gemm::Line *)&bytes[(unsigned char *)split.lines - p.workspace.data];
    int a_lines = (m + 127) / 128 * 128, steps = (k + 31) / 32;
    for (int line = 0; line < a_lines + (n + 127) / 128 * 128; line++) {
        auto value = [&](int l) {
            return line < a_lines ? p.at_a(line, l) : p.at_b(l, line - a_lines);
        };
        double largest = 0, least = INFINITY, norm = 0;
        int nonzeros = 0;
        for (int l = 0; l < k; l++) {
            double size = fabs(value(l));
            largest = fmax(largest, size), norm += size;
            if (size > 0) least = fmin(least, size), nonzeros++;
        }
        double unit = largest > 0 ? ldexp(1, ilogb(largest)) : 1;
        EXPECT(lines[line].unit == unit && lines[line].nonzeros == nonzeros);
        EXPECT(fabs(lines[line].norm * unit - norm) <= 1e-5 * norm);
        EXPECT(lines[line].has_tiny == (least < 0x1p-27 * unit));
        for (int l = 0; l < steps * 32; l++) {
            auto part = [&](int chunk) {
                return half_at(&bytes[((line / 128 * steps + l / 32) * 128 + line % 128) * 128 +
                                      (chunk ^ line % 8) * 16 + l % 8 * 2]);
            };
            double sum = (part(l % 32 / 8) + part(4 + l % 32 / 8) / 2048) * unit / 16384;
            EXPECT(fabs(sum - value(l)) <= fmax(0x1p-23 * fabs(value(l)), 0x1p-49 * unit));
        }
    }
}

/* With few terms the repair does everything. Row 70 is dense, so its patches are not sparse. */
static void test_few_terms_are_repaired() {
    Element one_dense_row = [](int i, int l) { return (i == 70 ? usual : sparse(0, 0.99))(i, l); };
    for (float odd : {1.0f, INFINITY}) {
        Problem p(131, 133, 259, 2, one_dense_row, with_one(sparse(1, 0.9), odd));
        if (odd == 1) p.update_around(100, 104);
        EXPECT(
            are_same(p.result_of([&] { return gemm::repair(p.split()); }), p.result_of(GEMM_FP32)));
    }
}

static void test_only_doubted_patches_are_repaired() {
    Problem p(131, 133, 33, 0, usual, other);
    gemm::Split split = p.split();
    const int doubts[4][2] = {{0, 1}, {1, 0}, {0, 1}, {}};
    SUCCEEDS(cudaMemcpy(split.doubts, doubts, sizeof doubts, cudaMemcpyHostToDevice));
    std::vector<float> c = p.result_of([&] { return gemm::repair(split); });
    std::vector<float> of_fp32 = p.result_of(GEMM_FP32);
    for (int i = 0; i < p.m * p.n; i++)
        EXPECT(c[i] == (doubts[i / p.n / 64][i % p.n / 128] ? of_fp32[i] : 0.5f));
}

/* As shares of the sum of each element's terms' magnitudes. */
struct Errors {
    double worst = 0, squares = 0;

    void add(double share) { worst = fmax(worst, share), squares += share * share; }
};

/* Each engine must do as well as the FP32 units. Where they give an infinity, a NaN or a subnormal
 * sum of subnormal terms, it must give the same. Returns whether any result differs at all. */
static bool expect_as_good_as_fp32(const std::vector<gemm_engine> &engines, Problem &p,
                                   double most_rms = 4) {
    std::vector<float> of_fp32 = p.result_of(GEMM_FP32);
    std::vector<double> sums(of_fp32.size()), sizes(of_fp32.size());
    int stride = p.n + p.pad;
    for (int i = 0; i < p.m; i++) {
        for (int j = 0; j < p.n; j++) {
            if (j >= p.call.skip_from && j < p.call.skip_to) continue;
            double sum = p.call.accumulate ? 0.5 : 0, size = sum;
            for (int l = 0; l < p.k; l++)
                sum += p.at_a(i, l) * p.at_b(l, j), size += fabs(p.at_a(i, l) * p.at_b(l, j));
            sums[i * stride + j] = sum, sizes[i * stride + j] = size;
        }
    }
    bool differs = false;
    for (gemm_engine engine : engines) {
        std::vector<float> c = p.result_of(engine);
        Errors ours, theirs;
        for (size_t i = 0; i < c.size(); i++) {
            if (!isfinite(of_fp32[i]) || sizes[i] < 0x1p-126) {
                EXPECT(is_same(c[i], of_fp32[i]));
                continue;
            }
            EXPECT(isfinite(c[i]));
            ours.add(fabs(c[i] - sums[i]) / sizes[i]);
            theirs.add(fabs(of_fp32[i] - sums[i]) / sizes[i]);
        }
        if (ours.worst > 2 * theirs.worst || ours.squares > pow(most_rms, 2) * theirs.squares)
            printf("engine %d: worst %g against %g, squares %g against %g\n", engine, ours.worst,
                   theirs.worst, ours.squares, theirs.squares);
        EXPECT(ours.worst <= 2 * theirs.worst && ours.squares <= pow(most_rms, 2) * theirs.squares);
        differs |= !are_same(c, of_fp32);
    }
    return differs;
}

/* The last three have lines too long for registers, and more tiles than a card has SMs. */
static void test_shapes(const std::vector<gemm_engine> &engines) {
    const int shapes[][4] = {{1, 1, 256, 0},      {128, 128, 256, 0},  {129, 257, 257, 0},
                             {131, 400, 487, 2},  {65, 129, 12330, 0}, {1667, 1290, 263, 3},
                             {1410, 2177, 257, 1}};
    for (const int *shape : shapes) {
        double low = shape[0] % 2 - 1;
        Problem p(shape[0], shape[1], shape[2], shape[3], uniform(0, low, 1), uniform(1, low, 1));
        if (p.pad) p.update_around(100, p.n - 29);
        if (p.pad == 1) p.call.stream = cudaStreamPerThread;
        EXPECT(expect_as_good_as_fp32(engines, p, 1.1) == (p.m > 1));
    }
}

/* Enough tiles for twins, in an odd number of rows so that some have no B in common. Small whole
 * numbers make every engine exact. */
static void test_many_tiles(const std::vector<gemm_engine> &engines) {
    Element a = [](int i, int l) { return floorf(8 * usual(i, l)) + 9; };
    Element b = [](int l, int j) { return floorf(8 * other(l, j)) + 9; };
    Problem p(1031, 15101, 257, 0, a, b);
    std::vector<float> exact = p.result_of(GEMM_FP32);
    for (gemm_engine engine : engines) EXPECT(p.result_of(engine) == exact);
}

static Element graded(const Element &element, int down, int across) {
    return [=](int i, int j) { return ldexpf(element(i, j), (i * down + j * across) / 259); };
}

static void test_structure_stays_on_tensor_cores(const std::vector<gemm_engine> &engines) {
    Element upper = [](int i, int j) { return j >= i ? usual(i, j) : 0; };
    Element wide = [](int i, int j) { return expf(6 * (usual(i, j) + other(i, j))); };
    for (const Element &element : {sparse(0, 0.5), upper, wide, graded(usual, -40, 0),
                                   with_one(usual, 1e-42f), times(1e17f, usual)}) {
        Problem p(259, 259, 259, 0, element, element);
        EXPECT(expect_as_good_as_fp32(engines, p));
    }
}

static void test_awkward_values(const std::vector<gemm_engine> &engines) {
    Element diagonal = [](int i, int j) { return i == j ? usual(i, j) : 0; };
    for (const Element &element :
         {with_one(usual, NAN), with_one(usual, INFINITY), with_one(usual, 1e12f),
          with_one(usual, 3e38f), times(1e-41f, usual), times(1e-36f, usual), times(1e38f, usual),
          times(0, usual), diagonal, sparse(0, 0.95), graded(usual, 120, -120)}) {
        Problem left(131, 133, 259, 0, element, other), right(131, 133, 259, 0, other, element);
        expect_as_good_as_fp32(engines, left);
        expect_as_good_as_fp32(engines, right);
    }
    /* Every term has the same size, but most rest on values that a half cannot hold. */
    Problem opposite(131, 133, 259, 0, graded(usual, 0, 90), graded(other, -90, 0));
    expect_as_good_as_fp32(engines, opposite);
    /* One element rests on such values alone, and is mended where it lies. */
    Element a = [](int i, int l) { return usual(i, l) * (i == 70 && l > 0 ? 1e-15f : 1); };
    Element b = [](int l, int j) { return l == 0 && j == 33 ? 0 : other(l, j); };
    Problem mended(131, 133, 259, 0, a, b);
    expect_as_good_as_fp32(engines, mended);
}

int main() {
    test_the_parts_add_up(1, 1, 1);
    test_the_parts_add_up(129, 131, 67);
    test_few_terms_are_repaired();
    test_only_doubted_patches_are_repaired();
    std::vector<gemm_engine> engines;
    for (gemm_engine engine : {GEMM_MMA, GEMM_WGMMA}) {
        EXPECT(gemm_obstacle(engine, GEMM_LEAST_TENSOR_DEPTH - 1));
        const char *obstacle = gemm_obstacle(engine, GEMM_LEAST_TENSOR_DEPTH);
        printf("%s: %s\n", engine == GEMM_MMA ? "mma" : "wgmma", obstacle ? obstacle : "tested");
        if (!obstacle) engines.push_back(engine);
    }
    if (engines.empty()) return 0;
    test_the_parts_add_up(3, 5, 8300);
    test_shapes(engines);
    test_many_tiles(engines);
    test_structure_stays_on_tensor_cores(engines);
    test_awkward_values(engines);
}
