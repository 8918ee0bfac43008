/* The host's memory and clock. Byte counts are doubles wherever a product of sizes could wrap. */
#pragma once

#include <stddef.h>

#include "error.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What this process can still use: the least of free memory, its cgroup's and `ulimit -v`. */
double host_free_bytes(void);

/* False, with the bytes needed and the bytes free, when `what` would not fit. */
bool host_has_room(double bytes, const char *what, lab_error *error);

/* Zeroed memory, or death. The caller frees it. */
void *host_alloc(size_t count, size_t size);
void *host_resize(void *memory, size_t count, size_t size);

double host_clock_ms(void);

/* Sorts `values`. */
double median(double *values, int count);

#ifdef __cplusplus
}
#endif
