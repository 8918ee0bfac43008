/* The C interface between lab 2's driver and its kernels. Pointers are the device's, and every
 * function returns CUDA's status. */
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* z = x + y */
typedef int vector_add(const float *d_x, const float *d_y, float *d_z, size_t count);
vector_add textbook_add, tuned_add, solve;

typedef struct {
    vector_add *add;
} add_kernels;

/* The least a kernel can do and still be checked: one thread adds 1 to a counter. */
int count_launch(unsigned *d_counter);

#ifdef __cplusplus
}
#endif
