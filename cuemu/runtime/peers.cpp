/* There is one card, and it is no peer of itself. */
#include "../include/cuemu/peers.h"

#include "runtime.h"

using namespace cuemu;

cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer) {
    if (cudaError_t error = give(can, 0)) return error;
    return require_device(device | peer);
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned /*flags*/) {
    return fail(peer == 0 ? cudaErrorPeerAccessUnsupported : cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
    return fail(peer == 0 ? cudaErrorPeerAccessNotEnabled : cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceGetP2PAttribute(int *, cudaDeviceP2PAttr, int, int) {
    return fail(cudaErrorInvalidDevice);
}

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device,
                           size_t bytes) {
    return cudaMemcpyPeerAsync(to, to_device, from, from_device, bytes, nullptr);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                                size_t bytes, cudaStream_t stream) {
    if (cudaError_t error = require_device(to_device | from_device)) return error;
    return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}
