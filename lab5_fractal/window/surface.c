#include "surface.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <stdlib.h>

#include "device.h"
#include "host.h"
#include "sharing.h"

surface surface_open(int width, int height) {
    surface s = {.width = width, .height = height};
    size_t bytes = (size_t)width * (size_t)height * sizeof(uint32_t);
    /* Pixel buffers came with OpenGL 2.1, and a remote display may offer only 1.4. */
    const char *version = (const char *)glGetString(GL_VERSION);
    if (version && strtod(version, NULL) >= 2.1) {
        glGenBuffers(1, &s.buffer);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, s.buffer);
        glBufferData(GL_PIXEL_UNPACK_BUFFER, (GLsizeiptr)bytes, NULL, GL_DYNAMIC_DRAW);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
        if (!(s.shared = share_buffer(s.buffer))) glDeleteBuffers(1, &s.buffer);
    }
    if (!s.shared) {
        s.d_image = device_alloc(bytes);
        s.copy = host_alloc(bytes, 1);
    }
    device_zero(surface_acquire(&s), bytes);
    surface_release(&s, 0, 0);
    return s;
}

void surface_close(surface *s) {
    if (s->shared) {
        unshare_buffer(s->shared);
        glDeleteBuffers(1, &s->buffer);
    }
    device_free(s->d_image);
    free(s->copy);
    *s = (surface){0};
}

uint32_t *surface_acquire(const surface *s) {
    return s->shared ? map_shared(s->shared) : s->d_image;
}

void surface_release(const surface *s, int first_row, int rows) {
    size_t start = (size_t)first_row * (size_t)s->width;
    if (s->shared) unmap_shared(s->shared);
    else
        device_download(s->copy + start, s->d_image + start,
                        (size_t)rows * (size_t)s->width * sizeof(uint32_t));
}

void surface_draw(const surface *s) {
    glRasterPos2i(0, 0);
    if (s->shared) glBindBuffer(GL_PIXEL_UNPACK_BUFFER, s->buffer);
    glDrawPixels(s->width, s->height, GL_RGBA, GL_UNSIGNED_BYTE,
                 s->copy); /* NULL is the buffer's start */
    if (s->shared) glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}
