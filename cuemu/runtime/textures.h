/* What a texture object or a surface object stands for. */
#pragma once

#include "arrays.h"

namespace cuemu {

struct Image {
    char *start;
    cudaChannelFormatDesc format;
    size_t texel_bytes, pitch;
    int size[3]; /* each is at least 1, and the last may count layers */
    cudaTextureDesc reading;
    bool is_surface;
};

/* For a kernel, which it ends if there is no such object. */
const Image &image_of(unsigned long long handle, bool is_surface);

} // namespace cuemu
