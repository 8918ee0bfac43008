/* make/toolkit.mk wraps each of CCCL's headers in this and cccl_end.h. CCCL then takes the compiler
 * for a plain one, and Thrust runs on its OpenMP back end, with one thread. */
#if !__has_include(<thrust/detail/config/config.h>) || !__has_include(<cuda/std/detail/__config>)
#error "cuemu: no CCCL is installed"
#endif

#include <cuda_runtime.h>

/* CCCL would look inside NVIDIA's short floats. */
#define CCCL_DISABLE_FP16_SUPPORT
#define CCCL_DISABLE_BF16_SUPPORT

#undef THRUST_DEVICE_SYSTEM
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_OMP

#pragma push_macro("__CUDACC__")
#pragma push_macro("__NVCC__")
#pragma push_macro("__CUDA_ARCH__")
#pragma push_macro("__CUDACC_VER_MAJOR__")
#pragma push_macro("__host__")
#pragma push_macro("__device__")
#pragma push_macro("_OPENMP")
#undef __CUDACC__
#undef __NVCC__
#undef __CUDA_ARCH__
#undef __CUDACC_VER_MAJOR__
#undef __host__
#undef __device__
#define __host__
#define __device__
#ifndef _OPENMP
#define _OPENMP 201511
#endif
