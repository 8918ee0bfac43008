#include "device.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <new>

#if !defined(__CUEMU__) && __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#define HAVE_NVTX
#endif

#include "cuda_try.h"
#include "error.h"
#include "host.h"

#define MUST(call) device_must(CUDA_STATUS(call))

static struct {
    int status, line;
    const char *call, *file;
} last_failure;

static cudaEvent_t timer_start, timer_stop;
static const char *current_range;

int cuda_note(cudaError_t status, const char *call, const char *file, int line) {
    if (status != cudaSuccess) last_failure = {status, line, call, file};
    return status;
}

const char *device_error_name(int status) { return cudaGetErrorName((cudaError_t)status); }

static bool is_the_machine_s(int status) {
    return status == cudaErrorMemoryAllocation || status == cudaErrorNoDevice ||
           status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnknown;
}

void device_must(int status) {
    if (status == 0) return;
    char place[512] = "a CUDA call", during[128] = "";
    if (last_failure.status == status)
        snprintf(place, sizeof place, "%s:%d: %s", last_failure.file, last_failure.line,
                 last_failure.call);
    if (current_range) snprintf(during, sizeof during, " while running '%s'", current_range);
    const char *words = cudaGetErrorString((cudaError_t)status), *name = device_error_name(status);
    if (current_range && strcmp(current_range, "starter") == 0 && !is_the_machine_s(status))
        die(EXIT_WRONG,
            "your starter.cu failed: %s (%s).\nThe fault is in that code, and not in this machine. "
            "Add --sanitize to find the line.",
            words, name);
    bool is_bad_access = status == cudaErrorIllegalAddress || status == cudaErrorMisalignedAddress;
    die(is_bad_access ? EXIT_WRONG : EXIT_CANNOT, "%s failed%s: %s (%s).%s", place, during, words,
        name, is_bad_access ? "\nAdd --sanitize to find the line." : "");
}

bool device_is_emulator(void) {
#ifdef __CUEMU__
    return true;
#else
    return false;
#endif
}

/* Only a launch shows whether this program holds code that the GPU can run. */
static __global__ void probe_kernel() {}

static int try_device(int index, device_probe *probe) {
    CUDA_TRY(cudaDriverGetVersion(&probe->driver_version));
    /* Without a driver this fails, but the runtime is linked in and its version is known. */
    if (cudaRuntimeGetVersion(&probe->runtime_version) != cudaSuccess) {
#ifdef CUDART_VERSION
        probe->runtime_version = CUDART_VERSION;
#endif
    }
    int count = 0;
    CUDA_TRY(cudaGetDeviceCount(&count));
    probe->count = count;
    CUDA_TRY(cudaSetDevice(index));
    CUDA_TRY(cudaDeviceGetAttribute(&probe->major, cudaDevAttrComputeCapabilityMajor, index));
    CUDA_TRY(cudaDeviceGetAttribute(&probe->minor, cudaDevAttrComputeCapabilityMinor, index));
    probe_kernel<<<1, 1>>>();
    CUDA_TRY(cudaGetLastError());
#ifndef __CUEMU__
    cudaFuncAttributes compiled;
    CUDA_TRY(cudaFuncGetAttributes(&compiled, probe_kernel));
    probe->runs_from_ptx = compiled.binaryVersion > compiled.ptxVersion;
#endif
    CUDA_TRY(cudaEventCreate(&timer_start));
    CUDA_TRY(cudaEventCreate(&timer_stop));
    return CUDA_STATUS(cudaDeviceSynchronize());
}

/* The emulator is C++, which would abort. */
static void on_no_memory() { die(EXIT_CANNOT, "out of memory."); }

device_probe device_open(int index) {
    std::set_new_handler(on_no_memory);
    device_probe probe = {};
    probe.status = try_device(index, &probe);
    probe.error_name = device_error_name(probe.status);
    return probe;
}

device_facts device_describe(int index) {
    cudaDeviceProp card;
    MUST(cudaGetDeviceProperties(&card, index));
    device_facts facts = {};
    snprintf(facts.name, sizeof facts.name, "%s", card.name);
    facts.major = card.major;
    facts.minor = card.minor;
    facts.multiprocessors = card.multiProcessorCount;
    facts.warp_size = card.warpSize;
    facts.threads_per_block = card.maxThreadsPerBlock;
    facts.threads_per_multiprocessor = card.maxThreadsPerMultiProcessor;
    for (int axis = 0; axis < 3; axis++) {
        facts.block_limit[axis] = card.maxThreadsDim[axis];
        facts.grid_limit[axis] = card.maxGridSize[axis];
    }
    facts.registers_per_block = card.regsPerBlock;
    facts.registers_per_multiprocessor = card.regsPerMultiprocessor;
    facts.memory = card.totalGlobalMem;
    facts.constant_memory = card.totalConstMem;
    facts.l2_cache = (size_t)card.l2CacheSize;
    facts.shared_per_block = card.sharedMemPerBlock;
    facts.shared_per_block_on_request = card.sharedMemPerBlockOptin;
    facts.shared_per_multiprocessor = card.sharedMemPerMultiprocessor;
    facts.bus_bits = card.memoryBusWidth;
    facts.copy_engines = card.asyncEngineCount;
    facts.ecc = card.ECCEnabled;
    facts.integrated = card.integrated;
    facts.concurrent_kernels = card.concurrentKernels;
    facts.unified_addressing = card.unifiedAddressing;
    facts.managed_memory = card.managedMemory;
    facts.cooperative = card.cooperativeLaunch;
    facts.pci_domain = card.pciDomainID;
    facts.pci_bus = card.pciBusID;
    facts.pci_device = card.pciDeviceID;
    /* CUDA 13 has the clocks only as attributes. */
    MUST(cudaDeviceGetAttribute(&facts.clock_khz, cudaDevAttrClockRate, index));
    MUST(cudaDeviceGetAttribute(&facts.memory_clock_khz, cudaDevAttrMemoryClockRate, index));
    return facts;
}

double device_free_bytes(void) {
    size_t free_bytes, total_bytes;
    MUST(cudaMemGetInfo(&free_bytes, &total_bytes));
    return (double)free_bytes;
}

void *device_alloc(size_t bytes) {
    void *d_memory;
    MUST(cudaMalloc(&d_memory, bytes));
    return d_memory;
}

void device_free(void *d_memory) { MUST(cudaFree(d_memory)); }

void *device_alloc_pinned(size_t bytes) {
    void *memory;
    MUST(cudaMallocHost(&memory, bytes));
    return memory;
}

void device_free_pinned(void *memory) { MUST(cudaFreeHost(memory)); }

void device_upload(void *d_to, const void *from, size_t bytes) {
    MUST(cudaMemcpy(d_to, from, bytes, cudaMemcpyHostToDevice));
}

void device_download(void *to, const void *d_from, size_t bytes) {
    MUST(cudaMemcpy(to, d_from, bytes, cudaMemcpyDeviceToHost));
}

void device_copy(void *d_to, const void *d_from, size_t bytes) {
    MUST(cudaMemcpy(d_to, d_from, bytes, cudaMemcpyDeviceToDevice));
}

void device_zero(void *d_memory, size_t bytes) { MUST(cudaMemset(d_memory, 0, bytes)); }

static double (*estimated_clock_ms)(void);
static double estimated_start_ms;

void device_use_estimates(double (*clock_ms)(void)) { estimated_clock_ms = clock_ms; }

double device_clock_ms(void) { return estimated_clock_ms ? estimated_clock_ms() : host_clock_ms(); }

void device_poison(void *d_memory, size_t bytes) {
    if (!estimated_clock_ms) MUST(cudaMemset(d_memory, 0xFF, bytes));
}

void device_wait(void) { MUST(cudaDeviceSynchronize()); }

void device_timer_start(void) {
    if (estimated_clock_ms) estimated_start_ms = estimated_clock_ms();
    MUST(cudaEventRecord(timer_start));
}

double device_timer_stop_ms(void) {
    float ms;
    MUST(cudaEventRecord(timer_stop));
    MUST(cudaEventSynchronize(timer_stop));
    MUST(cudaEventElapsedTime(&ms, timer_start, timer_stop));
    return estimated_clock_ms ? estimated_clock_ms() - estimated_start_ms : ms;
}

double device_copy_speed(size_t cache_bytes) {
    size_t bytes = 16 * cache_bytes;
    if (bytes == 0 || 3.0 * (double)bytes > device_free_bytes()) return NAN;
    char *d_both = (char *)device_alloc(2 * bytes);
    device_poison(d_both, bytes);
    double times[5];
    for (double &ms : times) {
        device_timer_start();
        device_copy(d_both + bytes, d_both, bytes);
        ms = device_timer_stop_ms();
    }
    device_free(d_both);
    return 2e-6 * (double)bytes / median(times, 5);
}

void device_range_begin(const char *name) {
    current_range = name;
#ifdef HAVE_NVTX
    nvtxRangePushA(name);
#endif
}

void device_range_end(void) {
    current_range = nullptr;
#ifdef HAVE_NVTX
    nvtxRangePop();
#endif
}
