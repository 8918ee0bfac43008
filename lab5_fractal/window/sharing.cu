#include "sharing.h"

#include "cuda_try.h"
#include "device.h"

#ifdef __CUEMU__

void *share_buffer(unsigned /*buffer*/) { return nullptr; }
void unshare_buffer(void * /*shared*/) { abort(); }
void *map_shared(void * /*shared*/) { abort(); }
void unmap_shared(void * /*shared*/) { abort(); }

#else

#include <cuda_gl_interop.h>

void *share_buffer(unsigned buffer) {
    cudaGraphicsResource_t resource;
    if (cudaGraphicsGLRegisterBuffer(&resource, buffer, cudaGraphicsRegisterFlagsNone) ==
        cudaSuccess)
        return resource;
    cudaGetLastError(); /* or the next launch would get the blame */
    return nullptr;
}

void unshare_buffer(void *shared) {
    device_must(CUDA_STATUS(cudaGraphicsUnregisterResource((cudaGraphicsResource_t)shared)));
}

void *map_shared(void *shared) {
    auto *resource = (cudaGraphicsResource_t)shared;
    void *d_memory;
    size_t bytes;
    device_must(CUDA_STATUS(cudaGraphicsMapResources(1, &resource)));
    device_must(CUDA_STATUS(cudaGraphicsResourceGetMappedPointer(&d_memory, &bytes, resource)));
    return d_memory;
}

void unmap_shared(void *shared) {
    auto *resource = (cudaGraphicsResource_t)shared;
    device_must(CUDA_STATUS(cudaGraphicsUnmapResources(1, &resource)));
}

#endif
