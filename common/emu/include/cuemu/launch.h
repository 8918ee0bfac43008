/* What the rewriter turns launches, kernels and __shared__ declarations into. */
#pragma once

#include "api.h"
#include "vectors.h"

extern __thread uint3 threadIdx, blockIdx;
extern __thread dim3 blockDim, gridDim;
constexpr int warpSize = 32;

namespace cuemu {

/* `k<<<config>>>(args)` becomes `(Launch(config), k(args))`: an ordinary call, so overloads,
 * default arguments and NULL behave as they do under nvcc. */
struct Launch {
    Launch(dim3 grid_size, dim3 block_size, size_t shared_size = 0, cudaStream_t on = nullptr);
    ~Launch();
    Launch(const Launch &) = delete;
    Launch &operator=(const Launch &) = delete;

    dim3 grid, block;
    size_t dynamic_shared;
    cudaStream_t stream;
    Launch *outer; /* evaluating an argument may launch another kernel */
};

struct Kernel {
    const char *name;
    unsigned max_threads;
    void (*thread_main)(const void *body);
    const void *body;
};

void run_grid(const Kernel &kernel);

constexpr unsigned launch_bounds(unsigned threads = 1024, int /*blocks*/ = 0, int /*cluster*/ = 0) {
    return threads;
}

/* A kernel's body becomes a lambda that holds the parameters. Each thread runs its own copy. */
template <class Body>
inline __attribute__((always_inline)) void run(const char *name, unsigned max_threads,
                                               const Body &body) {
    auto thread_main = [](const void *original) {
        Body copy = *static_cast<const Body *>(original);
        copy();
    };
    run_grid(Kernel{name, max_threads, thread_main, &body});
}

extern __thread unsigned long current_launch;

/* One worker's storage for one __shared__ variable. */
struct SharedVariable {
    SharedVariable(const char *variable, size_t size, bool at_file_scope);
    void use() {
        if (launch != current_launch) enlist();
    }
    void enlist();

    const char *name;
    size_t bytes;
    void *data;
    unsigned long launch = 0;
};

void *dynamic_shared();

} // namespace cuemu
