/* A CUDA array is plain device memory here, row after row. */
#pragma once

#include "../include/cuemu/textures.h"

struct cudaArray {
    cudaChannelFormatDesc format;
    cudaExtent extent; /* as it was asked for, with 0 for a dimension that it lacks */
    unsigned flags;
    cudaPitchedPtr memory;
};

namespace cuemu {

bool is_array(cudaArray_const_t array);

/* In bytes, or 0 for a format that no card has. */
size_t texel_size(const cudaChannelFormatDesc &format);

/* Puts each array's memory in its place, and counts in bytes. */
cudaError_t replace_arrays(cudaMemcpy3DParms &copy);

} // namespace cuemu
