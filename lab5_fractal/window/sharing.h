/* Letting CUDA write straight into an OpenGL buffer. Only share_buffer may fail. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/* NULL where GL is not on this GPU: under WSL, a remote display, or the emulator. */
void *share_buffer(unsigned buffer);
void unshare_buffer(void *shared);

/* GL may not use the buffer between these two. */
void *map_shared(void *shared);
void unmap_shared(void *shared);

#ifdef __cplusplus
}
#endif
