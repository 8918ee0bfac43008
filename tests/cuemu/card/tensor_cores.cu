/* wmma in each shape and type: which lane holds which element, and the product. The inputs are
 * small whole numbers, so every order of additions gives the same sums. */
#include <cuda_bf16.h>
#include <mma.h>
#include <stdio.h>

using namespace nvcuda;
using wmma::col_major, wmma::row_major;

constexpr int LD = 48, CELLS = LD * LD;

template <class T> __device__ float number(T x) { return (float)x; }

/* `held` gets, for each element of each lane, the row or the column that it came from. */
template <class Use, int M, int N, int K, class T, class Stored, class Layout>
__global__ void list_elements(int *held, Stored *room) {
    wmma::fragment<Use, M, N, K, T, Layout> part;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = threadIdx.x; i < CELLS; i += 32)
            room[i] = (Stored)(float)(pass ? i % LD : i / LD);
        __syncwarp();
        if constexpr (__is_same(Layout, void))
            wmma::load_matrix_sync(part, room, LD, wmma::mem_row_major);
        else wmma::load_matrix_sync(part, room, LD);
        for (int i = 0; i < part.num_elements; i++)
            held[1 + (threadIdx.x * part.num_elements + i) * 2 + pass] = (int)number(part.x[i]);
        __syncwarp();
    }
    if (threadIdx.x == 0) *held = part.num_elements;
}

template <int M, int N, int K, class T, class Stored, class Sum, class A, class B>
__global__ void multiply(int *out, Stored *in, Sum *sums) {
    for (int i = threadIdx.x; i < CELLS; i += 32)
        in[i] = (Stored)(float)(i * 7 % 11), sums[i] = (Sum)(float)(i % 13);
    __syncwarp();
    wmma::fragment<wmma::matrix_a, M, N, K, T, A> a;
    wmma::fragment<wmma::matrix_b, M, N, K, T, B> b;
    wmma::fragment<wmma::accumulator, M, N, K, Sum> c, d;
    wmma::load_matrix_sync(a, in, LD);
    wmma::load_matrix_sync(b, in + 32, LD);
    wmma::load_matrix_sync(c, sums, LD, wmma::mem_col_major);
    wmma::fill_fragment(d, (Sum)1.0F);
    wmma::mma_sync(d, a, b, d);
    for (int i = 0; i < d.num_elements; i++) d.x[i] = d.x[i] + c.x[i] + c.x[i];
    __syncwarp();
    wmma::store_matrix_sync(sums, d, LD, wmma::mem_row_major);
    __syncwarp();
    for (int i = threadIdx.x; i < CELLS; i += 32) out[1 + i] = (int)number(sums[i]);
}

__global__ void round_to_tf32(float *x) { *x = wmma::__float_to_tf32(*x); }

static int *numbers;
static double *room, *sums;

static void show(const char *what, int count) {
    unsigned digest = cudaDeviceSynchronize();
    if (!count) count = 64 * *numbers;
    for (int i = 1; i <= count; i++) digest = digest * 31 + numbers[i];
    printf(" %s #%08x", what, digest);
}

template <int M, int N, int K, class T, class Stored, class Sum> void try_shape(const char *name) {
    printf("%dx%dx%d %s:", M, N, K, name);
    list_elements<wmma::matrix_a, M, N, K, T, Stored, row_major>
        <<<1, 32>>>(numbers, (Stored *)room);
    show("a", 0);
    list_elements<wmma::matrix_a, M, N, K, T, Stored, col_major>
        <<<1, 32>>>(numbers, (Stored *)room);
    show("a by columns", 0);
    list_elements<wmma::matrix_b, M, N, K, T, Stored, row_major>
        <<<1, 32>>>(numbers, (Stored *)room);
    show("b", 0);
    list_elements<wmma::accumulator, M, N, K, Sum, Sum, void><<<1, 32>>>(numbers, (Sum *)room);
    show("sum", 0);
    multiply<M, N, K, T, Stored, Sum, row_major, col_major>
        <<<1, 32>>>(numbers, (Stored *)room, (Sum *)sums);
    show("product", CELLS);
    multiply<M, N, K, T, Stored, Sum, col_major, row_major>
        <<<1, 32>>>(numbers, (Stored *)room, (Sum *)sums);
    show("transposed", CELLS);
    printf("\n");
}

template <class T, class Sum> void try_shapes(const char *name) {
    try_shape<16, 16, 16, T, T, Sum>(name);
    try_shape<32, 8, 16, T, T, Sum>(name);
    try_shape<8, 32, 16, T, T, Sum>(name);
}

int main() {
    cudaMallocManaged(&numbers, (1 + CELLS) * sizeof *numbers);
    cudaMalloc(&room, CELLS * sizeof *room);
    cudaMalloc(&sums, CELLS * sizeof *sums);
    try_shapes<half, float>("half");
    try_shape<16, 16, 16, half, half, half>("half sums");
    try_shapes<__nv_bfloat16, float>("bfloat16");
    try_shapes<signed char, int>("char");
    try_shape<16, 16, 8, wmma::precision::tf32, float, float>("tf32");
    try_shape<8, 8, 4, double, double, double>("double");
    for (float x : {0.1F, 1 + 0x1p-11F, -1 - 0x3p-11F}) {
        *(float *)numbers = x;
        round_to_tf32<<<1, 1>>>((float *)numbers);
        cudaDeviceSynchronize();
        printf("%a\n", *(float *)numbers);
    }
    cudaFree(room), cudaFree(sums);
    return cudaFree(numbers);
}
