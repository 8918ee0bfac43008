/* What the code that the rewriter generates calls. */
#pragma once

#include "api.h"
#include "checks.h"
#include "threads.h"

namespace cuemu {

/* `k<<<config>>>(args)` becomes `(Launch(config), k(args))`: an ordinary call, so overloads,
 * default arguments and NULL behave as they do under nvcc. */
struct Launch {
    Launch(dim3 grid_size, dim3 block_size = 1, size_t shared_size = 0, cudaStream_t on = nullptr);
    ~Launch();
    Launch(const Launch &) = default; /* for the queue; a copy is never the pending launch */
    Launch &operator=(const Launch &) = delete;

    dim3 grid, block;
    size_t dynamic_shared;
    cudaStream_t stream;
    const void *site; /* the instruction that made it */
    bool is_cooperative = false;
    Launch *outer; /* evaluating an argument may launch another kernel */
};

struct Kernel {
    const char *name;
    unsigned max_threads;
    void (*run_threads)();
    const void *body;
    size_t body_bytes;
};

void run_grid(const Kernel &kernel);

constexpr unsigned launch_bounds(unsigned threads = 1024, int /*blocks*/ = 0, int /*cluster*/ = 0) {
    return threads;
}

/* A kernel's body becomes a lambda that holds the parameters. */
template <class Body>
inline __attribute__((always_inline)) void run(const char *name, unsigned max_threads,
                                               const Body &body) {
    static_assert(sizeof body <= 32764, "cuemu: a kernel's parameters may take 32,764 bytes");
    run_grid(Kernel{name, max_threads, run_threads<Body>, &body, sizeof body});
}

/* A launch holds its parameters as bytes, and a thread uses an object in its own copy of those. So
 * no constructor or destructor runs, as on a GPU. */
template <class T> struct alignas(T) Bytes {
    explicit Bytes(const T &object) {
        __builtin_memcpy(bytes, __builtin_addressof(object), sizeof bytes);
    }
    operator T &() { return *reinterpret_cast<T *>(bytes); }
    char bytes[sizeof(T)];
};
template <class T> struct Reference {
    explicit Reference(T &object) : target(__builtin_addressof(object)) {}
    operator T &() const { return *target; }
    T *target;
};
template <class T, bool IS_CLASS = __is_class(T) || __is_union(T)> struct Parameter {
    using Held = T;
    using Own = T;
};
template <class T> struct Parameter<T, true> {
    using Held = Bytes<T>;
    using Own = T &;
};
template <class T> struct Parameter<T &, false> {
    using Held = Reference<T>;
    using Own = T &;
};
template <class T> using Held = typename Parameter<T>::Held;
template <class T> using Own = typename Parameter<T>::Own;

/* A __host__ __device__ function whose body depends on __CUDA_ARCH__ asks this. */
bool runs_a_kernel();
constexpr bool is_on_device() { return !__builtin_is_constant_evaluated() && runs_a_kernel(); }

/* Keeps gcc from trying a kernel's lambda as constexpr, which fails on a volatile local. */
#ifdef __CUEMU_DEBUG__
void at_run_time() __asm__("cuemu_thread_begins");
/* The debugger knows only the variables that a file uses. */
__attribute__((used)) static unsigned all_indices() {
    return threadIdx.x + blockIdx.x + blockDim.x + gridDim.x;
}
#else
inline __attribute__((always_inline)) void at_run_time() {}
#endif

/* In a kernel's lambda, __func__ would be "operator()". */
const char *kernel_name();

/* On a GPU this text appears only when the host next waits for the device. */
__attribute__((format(printf, 1, 2))) int device_printf(const char *format, ...);
[[noreturn]] void device_assert_fail(const char *test, const char *file, unsigned line,
                                     const char *function);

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
