/* What a .cu file sees in place of NVIDIA's header when it is built for the emulator.
 * docs/emulator.md lists what is modelled. */
#pragma once

#define __CUEMU__ 1

#define __host__
#define __device__
#define __constant__
#define __grid_constant__
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))

/* The rewriter acts on __cuemu_kernel__, __launch_bounds__ and __shared__. A kernel is known by its
 * address, so the compiler may not inline, clone or merge it. */
#ifdef __clang__
#define __global__ __cuemu_kernel__ __attribute__((noinline))
#else
#define __global__ __cuemu_kernel__ __attribute__((noipa))
#endif

#include "cuemu/api.h"
#include "cuemu/atomics.h"
#include "cuemu/intrinsics.h"
#include "cuemu/launch.h"
#include "cuemu/sync.h"
#include "cuemu/vectors.h"
