/* Measures the GPU, and prints its description for --card. It takes a few seconds.
 *
 *     nvcc -O3 -arch=native measure.cu -o measure && ./measure > mine.txt
 */
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>
#include <vector>

#define MUST(call) must(call, #call)

static void must(cudaError_t status, const char *call) {
    if (status == cudaSuccess) return;
    fprintf(stderr, "measure: %s failed: %s.\n", call, cudaGetErrorString(status));
    exit(3);
}

constexpr size_t MIB = 1 << 20, BIG = 512 * MIB;
constexpr int THREADS = 256, ROUNDS = 2048, CHAINS = 8;

static cudaDeviceProp card;
static int full_grid; /* blocks of THREADS that fill the card once */
static double clock_ghz, launch_ns;
static char *d_big;
static __device__ long long ticks;

/* The median time between two events around `work`. */
template <class Work> static double time_ns(Work work) {
    cudaEvent_t start, stop;
    MUST(cudaEventCreate(&start));
    MUST(cudaEventCreate(&stop));
    float ms[9];
    for (float &one : ms) {
        MUST(cudaEventRecord(start));
        work();
        MUST(cudaEventRecord(stop));
        MUST(cudaEventSynchronize(stop));
        MUST(cudaGetLastError());
        MUST(cudaEventElapsedTime(&one, start, stop));
    }
    MUST(cudaEventDestroy(start));
    MUST(cudaEventDestroy(stop));
    std::sort(ms, ms + 9);
    return 1e6 * ms[4];
}

template <class Work> static double kernel_ns(Work work) { return time_ns(work) - launch_ns; }

static double last_ticks() {
    long long count;
    MUST(cudaMemcpyFromSymbol(&count, ticks, sizeof count));
    return (double)count;
}

static void print(const char *key, double value) { printf("%s = %.4g\n", key, value); }

/* Launches. */

static __global__ void nothing() {}

static __global__ void spin(long long cycles) {
    for (long long start = clock64(); clock64() - start < cycles;) continue;
}

static void measure_launches() {
    time_ns([] { spin<<<full_grid, THREADS>>>(20000000); }); /* wakes the clock */
    launch_ns = time_ns([] { nothing<<<1, 32>>>(); });
    clock_ghz = 4e6 / kernel_ns([] { spin<<<1, 32>>>(4000000); });
    print("clock_ghz", clock_ghz);
    print("launch_us", launch_ns / 1e3);
    print("next_launch_us", kernel_ns([] {
                                for (int i = 0; i <= 200; i++) nothing<<<1, 32>>>();
                            }) / 200e3);
    print("block_start_ns", kernel_ns([] { nothing<<<1 << 20, 32>>>(); }) / (1 << 20));
}

/* Arithmetic. */

struct MultiplyAdd {
    template <class T> __device__ T operator()(T x, T y) const { return x * y + y; }
};
struct Shift {
    __device__ unsigned operator()(unsigned x, unsigned y) const {
        return __funnelshift_l(x, y, x);
    }
};
struct Sine {
    __device__ float operator()(float x, float /*unused*/) const { return __sinf(x); }
};

template <class T, class Step> static __global__ void compute(T *out, T y) {
    T x[CHAINS];
    for (int c = 0; c < CHAINS; c++) x[c] = (T)(threadIdx.x + c);
#pragma unroll 16
    for (int i = 0; i < ROUNDS; i++)
        for (T &one : x) one = Step()(one, y);
    for (int c = 1; c < CHAINS; c++) x[0] += x[c];
    out[blockIdx.x * THREADS + threadIdx.x] = x[0];
}

static double in_a_clock(double count, double ns) {
    return count / (ns * clock_ghz * card.multiProcessorCount);
}

template <class T, class Step> static double lanes() {
    return in_a_clock((double)full_grid * THREADS * ROUNDS * CHAINS, kernel_ns([] {
                          compute<T, Step><<<full_grid, THREADS>>>((T *)d_big, (T)1);
                      }));
}

static __global__ void read_shared(float *out) {
    __shared__ volatile float words[2 * THREADS];
    words[threadIdx.x] = words[threadIdx.x + THREADS] = 1;
    __syncthreads();
    float sum = 0;
#pragma unroll 64
    for (int i = 0; i < ROUNDS; i++) sum += words[threadIdx.x + i % 64];
    out[threadIdx.x] = sum;
}

static __global__ void wait_at_barriers() {
    long long start = clock64();
    for (int i = 0; i < ROUNDS; i++) __syncthreads();
    ticks = clock64() - start;
}

static void measure_arithmetic() {
    double threads = (double)full_grid * THREADS;
    print("float_lanes", lanes<float, MultiplyAdd>());
    print("double_lanes", lanes<double, MultiplyAdd>());
    print("integer_lanes", lanes<unsigned, Shift>());
    print("special_lanes", lanes<float, Sine>());
    print("shared_lanes", in_a_clock(threads * ROUNDS, kernel_ns([] {
                                         read_shared<<<full_grid, THREADS>>>((float *)d_big);
                                     })));
    wait_at_barriers<<<1, THREADS>>>();
    print("barrier_cycles", last_ticks() / ROUNDS);
}

/* Memory. */

static __global__ void copy(float4 *to, const float4 *from) {
    size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x;
    to[i] = from[i];
}

enum Use { READ, WRITE, ADD };

static __device__ unsigned scramble(unsigned x) {
    x = (x ^ x >> 15) * 0x2C1B3C6DU;
    x = (x ^ x >> 12) * 0x297A2D39U;
    return x ^ x >> 15;
}

/* Each run of `together` lanes goes to a random place among `count` elements. */
template <Use USE, class T> static __global__ void scatter(T *data, unsigned count, int together) {
    unsigned thread = blockIdx.x * THREADS + threadIdx.x;
    float sum = 0;
#pragma unroll 8
    for (unsigned i = 0; i < 64; i++) {
        unsigned run = __umulhi(scramble(thread / together * 64 + i), count / together);
        T *element = data + run * together + thread % together;
        if (USE == READ) {
            T value = *element;
            for (size_t part = 0; part < sizeof value / 4; part++) sum += ((float *)&value)[part];
        }
        if (USE == WRITE) *element = T();
        if (USE == ADD) atomicAdd((float *)element, 1.0f);
    }
    if (sum == 12345.678f) *(float *)data = sum;
}

/* In thousands of millions of elements a second. */
template <Use USE, class T> static double scatter_rate(size_t bytes, int together) {
    return 8.0 * full_grid * THREADS * 64 / kernel_ns([=] {
               scatter<USE><<<8 * full_grid, THREADS>>>((T *)d_big, bytes / sizeof(T), together);
           });
}

static __global__ void chase(const unsigned *next, unsigned at, int steps) {
    long long start = clock64();
    for (int i = 0; i < steps; i++) at = next[at];
    ticks = clock64() - start + (at == ~0U);
}

/* Follows a random round of 128-byte lines. */
static double latency(size_t bytes, int steps, bool is_cold) {
    std::vector<unsigned> order(bytes / 128), next(bytes / 4);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), std::mt19937(bytes));
    for (size_t i = 0; i < order.size(); i++)
        next[32UL * order[i]] = 32 * order[(i + 1) % order.size()];
    MUST(cudaMemcpy(d_big, next.data(), bytes, cudaMemcpyHostToDevice));
    chase<<<1, 1>>>((unsigned *)d_big, 0, steps);
    if (is_cold) MUST(cudaMemset(d_big + BIG / 2, 0, BIG / 2));
    chase<<<1, 1>>>((unsigned *)d_big, 0, steps);
    return last_ticks() / steps;
}

static __global__ void add_to_one(float *total) { atomicAdd(total, 1.0f); }

static void measure_memory() {
    size_t cached = card.l2CacheSize / 3;
    MUST(cudaMemset(d_big, 0, BIG));
    double memory =
        BIG / kernel_ns([] {
            copy<<<BIG / 32 / THREADS, THREADS>>>((float4 *)d_big, (float4 *)(d_big + BIG / 2));
        });
    print("memory_gb_s", memory);
    print("cache_gb_s", 16 * scatter_rate<READ, float4>(cached, 32));
    print("scattered_memory_g_s", scatter_rate<READ, float>(BIG, 1));
    print("scattered_read_g_s", scatter_rate<READ, float>(cached, 1));
    print("scattered_write_g_s", scatter_rate<WRITE, float>(cached, 1));
    print("scattered_atomic_g_s", scatter_rate<ADD, float>(cached, 1));
    print("atomic_ns",
          kernel_ns([] { add_to_one<<<1024, THREADS>>>((float *)d_big); }) / 1024 / THREADS);
    print("l1_cycles", latency(8192, 20000, false));
    print("cache_cycles", latency(MIB, 8192, false));
    print("memory_cycles", latency(8 * MIB, 8192, true));
}

static double copy_ns(void *host, size_t bytes) {
    double best = 1e300;
    for (int i = 0; i < 5; i++) {
        auto start = std::chrono::steady_clock::now();
        MUST(cudaMemcpy(d_big, host, bytes, cudaMemcpyHostToDevice));
        MUST(cudaMemcpy(host, d_big, bytes, cudaMemcpyDeviceToHost));
        std::chrono::duration<double, std::nano> both = std::chrono::steady_clock::now() - start;
        best = std::min(best, both.count() / 2);
    }
    return best;
}

static void measure_copies() {
    std::vector<char> pageable(64 * MIB, 1);
    void *pinned;
    MUST(cudaMallocHost(&pinned, 64 * MIB));
    print("copy_us", copy_ns(pageable.data(), 4) / 1e3);
    print("pageable_gb_s", 64 * MIB / copy_ns(pageable.data(), 64 * MIB));
    print("pinned_gb_s", 64 * MIB / copy_ns(pinned, 64 * MIB));
    MUST(cudaFreeHost(pinned));
}

int main() {
    MUST(cudaGetDeviceProperties(&card, 0));
    MUST(cudaMalloc(&d_big, BIG));
    full_grid = card.multiProcessorCount * (card.maxThreadsPerMultiProcessor / THREADS);
    printf("name = %s\nsource = measured\n", card.name);
    print("multiprocessors", card.multiProcessorCount);
    print("threads_per_multiprocessor", card.maxThreadsPerMultiProcessor);
    print("blocks_per_multiprocessor", card.maxBlocksPerMultiProcessor);
    print("shared_kib", (double)card.sharedMemPerMultiprocessor / 1024);
    print("cache_mib", (double)card.l2CacheSize / MIB);
    print("memory_gib", (double)card.totalGlobalMem / 1024 / MIB);
    measure_launches();
    measure_arithmetic();
    measure_memory();
    measure_copies();
    MUST(cudaFree(d_big));
    return fflush(stdout) == 0 ? 0 : 3;
}
