/* The window's pixels: a GL buffer shared with CUDA where that works, and a copy elsewhere. */
#pragma once

#include <stdint.h>

typedef struct {
    int width, height;
    unsigned buffer;
    void *shared;             /* or NULL, and then: */
    uint32_t *d_image, *copy; /* the pixels on the device, and on the host */
} surface;

/* These need a current GL context. */
surface surface_open(int width, int height);
void surface_close(surface *s);
void surface_draw(const surface *s);

/* The pixels on the device, until surface_release, which is told the rows that changed. */
uint32_t *surface_acquire(const surface *s);
void surface_release(const surface *s, int first_row, int rows);
