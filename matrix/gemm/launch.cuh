/* Two things that a launch can ask for from sm_90.
 *
 * A cluster is up to 8 blocks that run at once and can write to each other's shared memory.
 *
 * An early start lets a kernel's blocks take their places while the kernel before still runs, which
 * hides most of the gap between the two. Such a kernel begins with `wait_for_previous_kernel`. */
#pragma once

#include "cuda_try.h"

struct Launch {
    dim3 grid, block;
    cudaStream_t stream;
    bool starts_early, is_cluster; /* both need `has_hopper_launches` */
    size_t shared_bytes = 0;
};

inline __device__ void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

#if defined(__CUEMU__) || CUDART_VERSION < 12000

template <class Kernel> int has_hopper_launches(Kernel *, bool *has) {
    *has = false;
    return cudaSuccess;
}

template <class Argument> int start(void (*kernel)(Argument), Launch how, Argument argument) {
    kernel<<<how.grid, how.block, how.shared_bytes, how.stream>>>(argument);
    return LAUNCH_STATUS();
}

#else

/* A new card may be running code that was compiled for an older one. */
template <class Kernel> int has_hopper_launches(Kernel *kernel, bool *has) {
    cudaFuncAttributes compiled;
    CUDA_TRY(cudaFuncGetAttributes(&compiled, kernel));
    *has = compiled.ptxVersion >= 90;
    return cudaSuccess;
}

template <class Argument> int start(void (*kernel)(Argument), Launch how, Argument argument) {
    cudaLaunchAttribute wishes[2] = {};
    unsigned count = 0;
    if (how.starts_early) {
        wishes[count].id = cudaLaunchAttributeProgrammaticStreamSerialization;
        wishes[count++].val.programmaticStreamSerializationAllowed = 1;
    }
    if (how.is_cluster) {
        wishes[count].id = cudaLaunchAttributeClusterDimension;
        wishes[count++].val.clusterDim = {how.grid.x, 1, 1};
    }
    cudaLaunchConfig_t launch = {how.grid, how.block, how.shared_bytes, how.stream, wishes, count};
    return CUDA_STATUS(cudaLaunchKernelEx(&launch, kernel, argument));
}

#endif
