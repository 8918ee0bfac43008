/* Calls about a second card, which answer as they do on a machine that has one card. */
#pragma once

#include "api.h"

enum cudaDeviceP2PAttr {
    cudaDevP2PAttrPerformanceRank = 1,
    cudaDevP2PAttrAccessSupported,
    cudaDevP2PAttrNativeAtomicSupported,
    cudaDevP2PAttrCudaArrayAccessSupported
};

CUEMU_C cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer);
CUEMU_C cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags);
CUEMU_C cudaError_t cudaDeviceDisablePeerAccess(int peer);
CUEMU_C cudaError_t cudaDeviceGetP2PAttribute(int *value, enum cudaDeviceP2PAttr attribute,
                                              int from_device, int to_device);
CUEMU_C cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device,
                                   size_t bytes);
CUEMU_C cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                                        size_t bytes, cudaStream_t stream CUEMU_DEFAULT(nullptr));
