/* The runtime's calls that know a kernel only by its address. */
#pragma once

#include "api.h"
#include "vectors.h"

/* The emulator has no registers to count, and learns of shared memory only as a kernel runs. */
struct cudaFuncAttributes {
    size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
    int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA;
    int maxDynamicSharedSizeBytes, preferredShmemCarveout;
};

CUEMU_C cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes,
                                          const void *kernel);
CUEMU_C cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                     size_t shared_bytes CUEMU_DEFAULT(0),
                                     cudaStream_t stream CUEMU_DEFAULT(nullptr));
/* All its blocks run at once, so that they can wait for each other. */
CUEMU_C cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block,
                                                void **arguments,
                                                size_t shared_bytes CUEMU_DEFAULT(0),
                                                cudaStream_t stream CUEMU_DEFAULT(nullptr));

#ifdef __cplusplus
template <class T>
cudaError_t cudaLaunchCooperativeKernel(T *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t shared_bytes = 0, cudaStream_t stream = nullptr) {
    return cudaLaunchCooperativeKernel((const void *)kernel, grid, block, arguments, shared_bytes,
                                       stream);
}
template <class T> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *kernel) {
    return cudaFuncGetAttributes(attributes, (const void *)kernel);
}
template <class T>
cudaError_t cudaLaunchKernel(T *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes = 0, cudaStream_t stream = nullptr) {
    return cudaLaunchKernel((const void *)kernel, grid, block, arguments, shared_bytes, stream);
}

namespace cuemu {

struct KernelFacts {
    unsigned max_threads, parameters;
    void (*call)(const void *kernel, void **arguments);
};

/* Each kernel begins with `if (is_asked()) return tell<ITS TYPE>(...)`, before it looks at its
 * parameters. So the runtime can call one with no arguments, to learn how to call it properly. */
bool is_asked();
void tell(KernelFacts facts);
/* All zeros for what is no kernel. */
KernelFacts facts_of(const void *kernel);

/* C++ passes an object with a constructor by its address, so naming that skips the constructor. */
template <class T, bool = __is_trivially_constructible(T, T &&) && __has_trivial_destructor(T)>
struct Passed {
    using Type = T;
    using Stored = T;
};
template <class T> struct Passed<T, false> {
    using Type = T &;
    using Stored = T;
};
template <class T> struct Passed<T &, true> {
    using Type = void *;
    using Stored = void *;
};

template <class Type> struct Caller;
template <class... Parameters> struct Caller<void(Parameters...)> {
    static constexpr unsigned PARAMETERS = sizeof...(Parameters);

    template <class... Pointers>
    __attribute__((no_sanitize("thread"))) static void
    call(const void *kernel, [[maybe_unused]] void **arguments, Pointers... taken) {
        if constexpr (sizeof...(taken) < sizeof...(Parameters))
            call(kernel, arguments + 1, taken..., *arguments);
        else
            ((void (*)(typename Passed<Parameters>::Type...))kernel)(
                (typename Passed<Parameters>::Type &&) *
                (typename Passed<Parameters>::Stored *)taken...);
    }
};

template <class Type> void tell(unsigned max_threads) {
    tell({max_threads, Caller<Type>::PARAMETERS, Caller<Type>::template call<>});
}

} // namespace cuemu
#endif
