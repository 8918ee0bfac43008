#pragma once

#include "cuda_fp16.h"

#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#define CUEMU_NAMED(before, after) before##bfloat16##after
#define CUEMU_ONE __nv_bfloat16
#define CUEMU_TWO __nv_bfloat162
#define CUEMU_RAW(ending) __nv_bfloat16##ending
#define CUEMU_FRACTION_BITS 7
#include "cuemu/halves.h"

#ifdef __cplusplus
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3F80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7F7F)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7F80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7FFF)
#endif
