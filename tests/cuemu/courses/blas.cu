/* cuBLAS against plain loops, at sizes that no tile divides. Small whole numbers keep it exact. */
#include <cublasLt.h>
#include <cublasXt.h>
#include <cublas_v2.h>
#include <string.h>

#include "../../expect.h"

#define WORKS(call) EXPECT((call) == CUBLAS_STATUS_SUCCESS)

using Floats = std::vector<float>;
constexpr int M = 7, N = 5, K = 11, LD = 13;
static cublasHandle_t handle;
static const float two = 2, three = 3, zero = 0;

template <class T = float> static std::vector<T> numbers(int count, int seed) {
    std::vector<T> values(count);
    for (T &value : values) value = T((seed = (seed * 75 + 74) % 65537) % 9 - 4);
    return values;
}

static Floats product(const float *a, bool turn_a, const float *b, bool turn_b, Floats c) {
    for (int row = 0; row < M; row++) {
        for (int column = 0; column < N; column++) {
            float sum = 0;
            for (int i = 0; i < K; i++)
                sum += a[turn_a ? row * LD + i : i * LD + row] *
                       b[turn_b ? i * LD + column : column * LD + i];
            c[column * LD + row] = 2 * sum + 3 * c[column * LD + row];
        }
    }
    return c;
}

static void vectors() {
    DeviceArray<float> x({1, 9, -7, 9, 2}), y({10, 20, 30}), on_device({5, 0});
    float result;
    int index;
    WORKS(cublasSdot(handle, 3, x.data, 2, y.data, -1, &result));
    EXPECT(result == 30 - 140 + 20);
    WORKS(cublasSasum(handle, 3, x.data, 2, &result));
    EXPECT(result == 10);
    WORKS(cublasIsamax(handle, 3, x.data, 2, &index));
    EXPECT(index == 2);
    WORKS(cublasIsamin(handle, 4, x.data + 1, 1, &index));
    EXPECT(index == 4);
    WORKS(cublasSaxpy(handle, 3, &two, x.data, 2, y.data, 1));
    EXPECT(y.read() == Floats({12, 6, 34}));
    WORKS(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
    WORKS(cublasSscal(handle, 3, on_device.data, y.data, 1));
    WORKS(cublasSnrm2(handle, 1, y.data + 1, 1, on_device.data + 1));
    WORKS(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));
    Floats spread(3);
    WORKS(cublasGetVector(2, sizeof(float), on_device.data, 1, spread.data(), 2));
    EXPECT(spread == Floats({5, 0, 30}));

    DeviceArray<cuDoubleComplex> z(std::vector<cuDoubleComplex>{{1, 2}, {3, -1}});
    cuDoubleComplex i = {0, 1}, dot;
    WORKS(cublasZscal(handle, 1, &i, z.data, 1));
    WORKS(cublasZdotc(handle, 1, z.data, 1, z.data + 1, 1, &dot));
    EXPECT(dot.x == -7 && dot.y == -1 && cuCabs(cuCdiv(dot, cuConj(dot))) > 0.999999);
}

static void small_matrices() {
    DeviceArray<float> a({2, 1, 0, 4}), x({2, 9}), y({1, 1}), c(4);
    WORKS(cublasSgemv(handle, CUBLAS_OP_T, 2, 2, &two, a.data, 2, x.data, 1, &three, y.data, 1));
    EXPECT(y.read() == Floats({29, 75}));
    WORKS(cublasStrsv(handle, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, 2, a.data,
                      2, x.data, 1));
    EXPECT(x.read() == Floats({1, 2}));
    WORKS(cublasSgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, 2, 2, &two, a.data, 2, &zero, nullptr, 2,
                      c.data, 2));
    WORKS(cublasSger(handle, 2, 2, &two, x.data, 1, x.data, 1, c.data, 2));
    EXPECT(c.read() == Floats({6, 4, 6, 16}));
    WORKS(cublasStrsm(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N,
                      CUBLAS_DIAG_UNIT, 2, 2, &two, a.data, 2, c.data, 2));
    WORKS(cublasSsyrk(handle, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N, 2, 1, &two, x.data, 2, &zero,
                      c.data, 2));
    EXPECT(c.read() == Floats({2, -4, 4, 8}));
}

static void products() {
    Floats a = numbers(2 * LD * LD, 1), b = numbers(LD * LD, 2), c = numbers(LD * N, 3);
    DeviceArray<float> d_a(a), d_b(b);
    for (int turns = 0; turns < 4; turns++) {
        DeviceArray<float> d_c(c);
        WORKS(cublasSgemm(handle, cublasOperation_t(turns % 2), cublasOperation_t(turns / 2), M, N,
                          K, &two, d_a.data, LD, d_b.data, LD, &three, d_c.data, LD));
        EXPECT(d_c.read() == product(a.data(), turns % 2, b.data(), turns / 2, c));
    }
    Floats first = product(a.data(), false, b.data(), false, c),
           second = product(&a[LD * LD], false, b.data(), false, c), both = c, wanted = first;
    both.insert(both.end(), c.begin(), c.end());
    wanted.insert(wanted.end(), second.begin(), second.end());
    DeviceArray<float> strided(both), listed(both), d_c(c), d_d(c);
    WORKS(cublasSgemmStridedBatched(handle, CUBLAS_OP_N, CUBLAS_OP_N, M, N, K, &two, d_a.data, LD,
                                    LD * LD, d_b.data, LD, 0, &three, strided.data, LD, LD * N, 2));
    DeviceArray<float *> pointers(
        {d_a.data, d_a.data + LD * LD, d_b.data, d_b.data, listed.data, listed.data + LD * N});
    WORKS(cublasSgemmBatched(handle, CUBLAS_OP_N, CUBLAS_OP_N, M, N, K, &two, pointers.data, LD,
                             pointers.data + 2, LD, &three, pointers.data + 4, LD, 2));
    EXPECT(strided.read() == wanted && listed.read() == wanted);
    EXPECT(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, M, N, K, &two, d_a.data, M - 1, d_b.data,
                       LD, &three, d_c.data, LD) == CUBLAS_STATUS_INVALID_VALUE);

    cublasLtHandle_t light;
    cublasLtMatmulDesc_t order;
    cublasLtMatrixLayout_t layouts[3];
    WORKS(cublasLtCreate(&light));
    WORKS(cublasLtMatmulDescCreate(&order, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    for (int i = 0; i < 3; i++)
        WORKS(cublasLtMatrixLayoutCreate(&layouts[i], CUDA_R_32F, i == 1 ? K : M, i ? N : K, LD));
    WORKS(cublasLtMatmul(light, order, &two, d_a.data, layouts[0], d_b.data, layouts[1], &three,
                         d_c.data, layouts[2], d_d.data, layouts[2], nullptr, nullptr, 0, nullptr));
    EXPECT(d_d.read() == first && d_c.read() == c);

    cublasXtHandle_t anywhere;
    int device = 0;
    WORKS(cublasXtCreate(&anywhere));
    WORKS(cublasXtDeviceSelect(anywhere, 1, &device));
    WORKS(cublasXtSgemm(anywhere, CUBLAS_OP_N, CUBLAS_OP_N, M, N, K, &two, a.data(), LD, b.data(),
                        LD, &three, c.data(), LD));
    EXPECT(c == first);
}

/* As halves: 1.5, -2, the smallest number and 1024. The second sum is too large for one. */
static void short_types() {
    DeviceArray<unsigned short> a({0x3E00, 0xC000, 0x0001, 0x6400}), b({0x3C01, 0x6400}), c(2);
    const float one = 1;
    WORKS(cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 1, 2, &one, a.data, CUDA_R_16F, 2,
                       b.data, CUDA_R_16F, 2, &zero, c.data, CUDA_R_16F, 2, CUBLAS_COMPUTE_32F,
                       CUBLAS_GEMM_DEFAULT));
    EXPECT(c.read() == std::vector<unsigned short>({0x3E02, 0x7C00}));
    DeviceArray<signed char> bytes(std::vector<signed char>(16, -100));
    DeviceArray<int> sums(16);
    const int factors[] = {1, 0};
    WORKS(cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, 4, 4, 4, factors, bytes.data, CUDA_R_8I, 4,
                       bytes.data, CUDA_R_8I, 4, factors + 1, sums.data, CUDA_R_32I, 4,
                       CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
    EXPECT(sums.read()[15] == 40000);
}

static void in_a_graph() {
    DeviceArray<float> x({1, 2});
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    SUCCEEDS(cudaStreamCreate(&stream));
    WORKS(cublasSetStream(handle, stream));
    SUCCEEDS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    WORKS(cublasSscal(handle, 2, &three, x.data, 1));
    SUCCEEDS(cudaStreamEndCapture(stream, &graph));
    SUCCEEDS(cudaGraphInstantiate(&exec, graph));
    for (int i = 0; i < 2; i++) SUCCEEDS(cudaGraphLaunch(exec, stream));
    EXPECT(x.read() == Floats({9, 18}));
}

int main() {
    WORKS(cublasCreate(&handle));
    vectors();
    small_matrices();
    products();
    short_types();
    in_a_graph();
    WORKS(cublasDestroy(handle));
    EXPECT(strcmp(cublasGetStatusName(CUBLAS_STATUS_INVALID_VALUE),
                  "CUBLAS_STATUS_INVALID_VALUE") == 0);
}
