/* NVTX marks a program for NVIDIA's profilers. These calls do what its own do when none is
 * attached. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))
#define NVTX_NO_PUSH_POP_TRACKING (-2)

enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB };
enum {
    NVTX_MESSAGE_UNKNOWN,
    NVTX_MESSAGE_TYPE_ASCII,
    NVTX_MESSAGE_TYPE_UNICODE,
    NVTX_MESSAGE_TYPE_REGISTERED
};
enum {
    NVTX_PAYLOAD_UNKNOWN,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
    NVTX_PAYLOAD_TYPE_INT64,
    NVTX_PAYLOAD_TYPE_DOUBLE,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
    NVTX_PAYLOAD_TYPE_INT32,
    NVTX_PAYLOAD_TYPE_FLOAT
};

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;

typedef struct {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t payloadType, reserved0;
    union {
        uint64_t ullValue;
        int64_t llValue;
        double dValue;
        uint32_t uiValue;
        int32_t iValue;
        float fValue;
    } payload;
    int32_t messageType;
    union {
        const char *ascii;
        const wchar_t *unicode;
        nvtxStringHandle_t registered;
    } message;
} nvtxEventAttributes_t;

#define CUEMU_EVENT const nvtxEventAttributes_t *event
#define CUEMU_DOMAIN nvtxDomainHandle_t domain
static inline void nvtxMarkA(const char *text) {}
static inline void nvtxMarkW(const wchar_t *text) {}
static inline void nvtxMarkEx(CUEMU_EVENT) {}
static inline int nvtxRangePushA(const char *text) { return NVTX_NO_PUSH_POP_TRACKING; }
static inline int nvtxRangePushW(const wchar_t *text) { return NVTX_NO_PUSH_POP_TRACKING; }
static inline int nvtxRangePushEx(CUEMU_EVENT) { return NVTX_NO_PUSH_POP_TRACKING; }
static inline int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }
static inline nvtxRangeId_t nvtxRangeStartA(const char *text) { return 0; }
static inline nvtxRangeId_t nvtxRangeStartEx(CUEMU_EVENT) { return 0; }
static inline void nvtxRangeEnd(nvtxRangeId_t range) {}
static inline void nvtxNameCategoryA(uint32_t category, const char *name) {}
static inline void nvtxNameOsThreadA(uint32_t thread, const char *name) {}

static inline nvtxDomainHandle_t nvtxDomainCreateA(const char *name) { return NULL; }
static inline nvtxStringHandle_t nvtxDomainRegisterStringA(CUEMU_DOMAIN, const char *text) {
    return NULL;
}
static inline void nvtxDomainMarkEx(CUEMU_DOMAIN, CUEMU_EVENT) {}
static inline int nvtxDomainRangePushEx(CUEMU_DOMAIN, CUEMU_EVENT) {
    return NVTX_NO_PUSH_POP_TRACKING;
}
static inline int nvtxDomainRangePop(CUEMU_DOMAIN) { return NVTX_NO_PUSH_POP_TRACKING; }
static inline nvtxRangeId_t nvtxDomainRangeStartEx(CUEMU_DOMAIN, CUEMU_EVENT) { return 0; }
static inline void nvtxDomainRangeEnd(CUEMU_DOMAIN, nvtxRangeId_t range) {}
static inline void nvtxDomainDestroy(CUEMU_DOMAIN) {}
#undef CUEMU_DOMAIN
#undef CUEMU_EVENT

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxDomainCreate nvtxDomainCreateA
