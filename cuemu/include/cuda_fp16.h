#pragma once

#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#define CUEMU_NAMED(before, after) before##half##after
#define CUEMU_ONE __half
#define CUEMU_TWO __half2
#define CUEMU_RAW(ending) __half##ending
#define CUEMU_FRACTION_BITS 10
#include "cuemu/halves.h"

#ifdef __cplusplus
typedef __half half, __nv_half;
typedef __half2 half2, __nv_half2;

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_ONE_FP16 __ushort_as_half(0x3C00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7BFF)
#define CUDART_INF_FP16 __ushort_as_half(0x7C00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7FFF)
#endif
