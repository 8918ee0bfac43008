/* From sm_90, up to 8 blocks can run as a cluster: they can write to each other's shared memory,
 * and wait at one barrier. Elsewhere, the emulator included, a cluster is always one block. */
#pragma once

#include "cuda_try.h"

constexpr int LARGEST_CLUSTER = 8;

inline __device__ void cluster_barrier() {
#if __CUDA_ARCH__ >= 900
    asm volatile("barrier.cluster.arrive.release; barrier.cluster.wait.acquire;" ::: "memory");
#else
    __syncthreads();
#endif
}

/* The same shared variable in another block of the cluster. */
template <class T> __device__ T *in_block(T *variable, [[maybe_unused]] unsigned block) {
#if __CUDA_ARCH__ >= 900
    asm("mapa.u64 %0, %0, %1;" : "+l"(variable) : "r"(block));
#endif
    return variable;
}

#if defined(__CUEMU__) || CUDART_VERSION < 12000

template <class Kernel> int ask_for_clusters(Kernel *, bool *possible) {
    *possible = false;
    return cudaSuccess;
}

template <class Argument>
int launch_cluster(void (*kernel)(Argument), int blocks, int threads, Argument argument) {
    kernel<<<blocks, threads>>>(argument);
    return LAUNCH_STATUS();
}

#else

/* A new card may be running code that was compiled for an older one. */
template <class Kernel> int ask_for_clusters(Kernel *kernel, bool *possible) {
    cudaFuncAttributes compiled;
    CUDA_TRY(cudaFuncGetAttributes(&compiled, kernel));
    *possible = compiled.ptxVersion >= 90;
    return cudaSuccess;
}

template <class Argument>
int launch_cluster(void (*kernel)(Argument), int blocks, int threads, Argument argument) {
    cudaLaunchAttribute size = {};
    size.id = cudaLaunchAttributeClusterDimension;
    size.val.clusterDim = {(unsigned)blocks, 1, 1};
    cudaLaunchConfig_t launch = {dim3(blocks), dim3(threads), 0,
                                 nullptr,      &size,         blocks > 1 ? 1U : 0U};
    return CUDA_STATUS(cudaLaunchKernelEx(&launch, kernel, argument));
}

#endif
