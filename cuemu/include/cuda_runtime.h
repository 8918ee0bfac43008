/* What a program sees in place of NVIDIA's header when it is built for the emulator.
 * docs/emulator.md lists what is modelled. */
#pragma once
#pragma GCC system_header /* and so are all that it includes, which the rewriter leaves alone */

/* NVIDIA's include guards, which other people's headers test. */
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define __VECTOR_TYPES_H__

#define CUDART_CB

#define __grid_constant__
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))

#include "cuemu/api.h"
#include "cuemu/cache_policy.h"
#include "cuemu/graphs.h"
#include "cuemu/kernel_calls.h"
#include "cuemu/memory.h"
#include "cuemu/peers.h"
#include "cuemu/pools.h"
#include "cuemu/textures.h"
#include "cuemu/vectors.h"
#include "library_types.h"

#ifdef __CUDACC__

/* The rewriter acts on these, and on __shared__ and __launch_bounds__. A kernel is known by its
 * address, so the compiler may not inline, clone or merge it. */
#define __host__ __cuemu_host__
#define __device__ __cuemu_device__
#define __constant__ __cuemu_constant__
#define __managed__ __cuemu_managed__
#ifdef __clang__
#define __global__ __cuemu_kernel__ __attribute__((noinline))
#else
#define __global__ __cuemu_kernel__ __attribute__((noipa))
#endif

#include "cuemu/atomics.h"
#include "cuemu/fetches.h"
#include "cuemu/floats.h"
#include "cuemu/heap.h"
#include "cuemu/intrinsics.h"
#include "cuemu/launch.h"
#include "cuemu/nested.h"
#include "cuemu/rare_intrinsics.h"
#include "cuemu/sync.h"

#else

/* A .c or .cpp file holds no device code, but may share a header that declares some. */
#define __host__
#define __device__
#define __constant__
#define __managed__
#define __shared__
#define __global__

#endif
