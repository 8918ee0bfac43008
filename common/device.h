/* The GPU as a C driver sees it. Drivers include no CUDA header, so their objects link against the
 * real runtime and the emulator alike. Functions that return no status die on a CUDA error. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a first look at CUDA found. Versions are 1000 * major + 10 * minor; 0 means none. */
typedef struct {
    int status; /* CUDA's, and 0 when a kernel of this program can run */
    const char *error_name;
    int count, driver_version, runtime_version;
    int major, minor;   /* of the chosen device, if it answered */
    bool runs_from_ptx; /* the driver compiles each kernel at its first launch */
} device_probe;

typedef struct {
    char name[256];
    int major, minor, multiprocessors, warp_size;
    int threads_per_block, threads_per_multiprocessor, block_limit[3], grid_limit[3];
    int registers_per_block, registers_per_multiprocessor;
    size_t memory, constant_memory, l2_cache;
    size_t shared_per_block, shared_per_block_on_request, shared_per_multiprocessor;
    int clock_khz, memory_clock_khz, bus_bits, copy_engines;
    bool ecc, integrated, concurrent_kernels, unified_addressing, managed_memory, cooperative;
    int pci_domain, pci_bus, pci_device;
} device_facts;

bool device_is_emulator(void);

/* Makes `index` the current device, if that is possible. */
device_probe device_open(int index);
device_facts device_describe(int index);

double device_free_bytes(void);
void *device_alloc(size_t bytes);
void device_free(void *d_memory);
void *device_alloc_pinned(size_t bytes);
void device_free_pinned(void *memory);

void device_upload(void *d_to, const void *from, size_t bytes);
void device_download(void *to, const void *d_from, size_t bytes);
void device_copy(void *d_to, const void *d_from, size_t bytes);
void device_zero(void *d_memory, size_t bytes);
void device_wait(void);

/* Sets every bit. As a float that is a NaN, so an element that no thread writes cannot pass. */
void device_poison(void *d_memory, size_t bytes);

/* The device's own time between two events. Stopping waits for the work in between. */
void device_timer_start(void);
double device_timer_stop_ms(void);

/* The host's clock, for timing calls that wait for the device. */
double device_clock_ms(void);

/* From now on that clock and the timer follow `clock_ms`, and nothing is poisoned. */
void device_use_estimates(double (*clock_ms)(void));

/* In GB/s, bytes read plus written, on arrays far larger than the cache. NaN without the room. */
double device_copy_speed(size_t cache_bytes);

/* Dies unless `status`, from a rung, is 0. The message names the call, its file and its line. */
void device_must(int status);
const char *device_error_name(int status);

/* Named ranges on a profiler's timeline. */
void device_range_begin(const char *name);
void device_range_end(void);

#ifdef __cplusplus
}
#endif
