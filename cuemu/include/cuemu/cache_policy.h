/* Asking a card to keep some memory in its L2 cache. */
#pragma once

#include "api.h"

enum cudaAccessProperty {
    cudaAccessPropertyNormal,
    cudaAccessPropertyStreaming,
    cudaAccessPropertyPersisting
};
struct cudaAccessPolicyWindow {
    void *base_ptr;
    size_t num_bytes;
    float hitRatio;
    enum cudaAccessProperty hitProp, missProp;
};
typedef enum { cudaStreamAttributeAccessPolicyWindow = 1 } cudaStreamAttrID;
typedef union {
    struct cudaAccessPolicyWindow accessPolicyWindow;
} cudaStreamAttrValue;

CUEMU_C cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                           const cudaStreamAttrValue *value);
CUEMU_C cudaError_t cudaCtxResetPersistingL2Cache(void);
