#pragma once

#include <cuda_runtime.h>

#include "nvToolsExt.h"

static inline void nvtxNameCudaDeviceA(int device, const char *name) {}
static inline void nvtxNameCudaStreamA(cudaStream_t stream, const char *name) {}
static inline void nvtxNameCudaEventA(cudaEvent_t event, const char *name) {}

#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA
