#include "arrays.h"

#include <algorithm>
#include <mutex>
#include <set>

#include "runtime.h"

using namespace cuemu;

namespace {

std::mutex arrays_lock;

std::set<cudaArray_const_t> &arrays() {
    static auto *all = new std::set<cudaArray_const_t>;
    return *all;
}

size_t rows_of(const cudaArray &array) { return std::max<size_t>(array.extent.height, 1); }

bool is_possible(cudaExtent size, unsigned flags) {
    bool is_layered = flags & cudaArrayLayered, is_cube = flags & cudaArrayCubemap;
    if (!size.width || flags >= 2 * cudaArrayTextureGather) return false;
    if (is_cube)
        return size.width == size.height && size.width <= 32768 && size.depth &&
               (is_layered ? size.depth % 6 == 0 : size.depth == 6);
    if (is_layered)
        return size.depth && size.depth <= 2048 && std::max(size.width, size.height) <= 32768;
    if (size.depth) return size.height && std::max({size.width, size.height, size.depth}) <= 16384;
    return size.width <= 131072 && size.height <= 65536;
}

/* Finds the start of a rectangle in an array, which a copy of that kind must be able to use. */
cudaError_t locate(char **start, cudaArray_const_t array, size_t x, size_t y, size_t width,
                   size_t height, bool is_device_side) {
    if (cudaError_t error = require(is_array(array),
                                    array ? cudaErrorInvalidResourceHandle : cudaErrorInvalidValue))
        return error;
    if (!is_device_side) return fail(cudaErrorInvalidMemcpyDirection);
    size_t pitch = array->memory.pitch, rows = rows_of(*array);
    *start = static_cast<char *>(array->memory.ptr) + y * pitch + x;
    return require(x <= pitch && width <= pitch - x && y <= rows && height <= rows - y);
}

bool goes_to_device(cudaMemcpyKind kind) {
    return kind == cudaMemcpyHostToDevice || kind >= cudaMemcpyDeviceToDevice;
}
bool comes_from_device(cudaMemcpyKind kind) { return kind >= cudaMemcpyDeviceToHost; }

/* The older calls take the array as one run of bytes. */
cudaError_t locate_run(char **start, cudaArray_const_t array, size_t x, size_t y, size_t bytes,
                       bool is_device_side) {
    if (cudaError_t error = locate(start, array, x, y, 0, 1, is_device_side)) return error;
    return require(bytes <= (rows_of(*array) - y) * array->memory.pitch - x);
}

cudaError_t replace_array(cudaArray_t &array, cudaPitchedPtr &memory, cudaPos &corner,
                          cudaExtent box) {
    if (!is_array(array) || memory.ptr) return fail(cudaErrorInvalidValue);
    if (corner.x + box.width > array->extent.width || corner.y + box.height > rows_of(*array) ||
        corner.z + box.depth > std::max<size_t>(array->extent.depth, 1))
        return fail(cudaErrorInvalidValue);
    memory = array->memory;
    corner.x *= texel_size(array->format);
    array = nullptr;
    return cudaSuccess;
}

} // namespace

bool cuemu::is_array(cudaArray_const_t array) {
    std::lock_guard<std::mutex> hold(arrays_lock);
    return arrays().count(array) != 0;
}

size_t cuemu::texel_size(const cudaChannelFormatDesc &format) {
    int bits = format.x, count = format.z ? 4 : format.y ? 2 : 1;
    bool is_known =
        format.f < cudaChannelFormatKindNone &&
        (bits == 32 || bits == 16 || (bits == 8 && format.f != cudaChannelFormatKindFloat));
    bool is_even =
        format.y == bits * (count > 1) && format.z == bits * (count > 2) && format.w == format.z;
    return is_known && is_even ? count * bits / 8 : 0;
}

cudaError_t cuemu::replace_arrays(cudaMemcpy3DParms &copy) {
    cudaArray_t either = copy.srcArray ? copy.srcArray : copy.dstArray;
    if (!either) return cudaSuccess;
    if ((copy.srcArray && !comes_from_device(copy.kind)) ||
        (copy.dstArray && !goes_to_device(copy.kind)))
        return fail(cudaErrorInvalidMemcpyDirection);
    cudaError_t error = copy.srcArray
                            ? replace_array(copy.srcArray, copy.srcPtr, copy.srcPos, copy.extent)
                            : cudaSuccess;
    if (!error && copy.dstArray)
        error = replace_array(copy.dstArray, copy.dstPtr, copy.dstPos, copy.extent);
    if (!error) copy.extent.width *= texel_size(either->format);
    return error;
}

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
    return {x, y, z, w, kind};
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const cudaChannelFormatDesc *format,
                              cudaExtent extent, unsigned flags) {
    if (cudaError_t error = require(array && format && is_possible(extent, flags))) return error;
    if (!texel_size(*format)) return fail(cudaErrorInvalidChannelDescriptor);
    size_t pitch = extent.width * texel_size(*format);
    cudaArray made = {
        *format, extent, flags, {nullptr, pitch, pitch, std::max<size_t>(extent.height, 1)}};
    if (cudaError_t error =
            cudaMalloc(&made.memory.ptr, pitch * rows_of(made) * std::max<size_t>(extent.depth, 1)))
        return error;
    std::lock_guard<std::mutex> hold(arrays_lock);
    arrays().insert(*array = new cudaArray(made));
    return cudaSuccess;
}

cudaError_t cudaMallocArray(cudaArray_t *array, const cudaChannelFormatDesc *format, size_t width,
                            size_t height, unsigned flags) {
    return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
    if (cudaError_t error = require(!array || is_array(array), cudaErrorInvalidResourceHandle))
        return error;
    if (!array) return cudaSuccess;
    cudaError_t error = cudaFree(array->memory.ptr);
    std::lock_guard<std::mutex> hold(arrays_lock);
    arrays().erase(array);
    delete array;
    return error;
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc *format, cudaExtent *extent, unsigned *flags,
                             cudaArray_t array) {
    if (cudaError_t error = require(is_array(array), cudaErrorInvalidResourceHandle)) return error;
    if (format) *format = array->format;
    if (extent) *extent = array->extent;
    if (flags) *flags = array->flags;
    return cudaSuccess;
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *format, cudaArray_const_t array) {
    return format ? cudaArrayGetInfo(format, nullptr, nullptr, const_cast<cudaArray_t>(array))
                  : fail(cudaErrorInvalidValue);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
    char *start;
    cudaError_t error = locate(&start, to, x, y, width, height, goes_to_device(kind));
    return error ? error : cudaMemcpy2D(start, to->memory.pitch, from, pitch, width, height, kind);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
    char *start;
    cudaError_t error = locate(&start, to, x, y, width, height, goes_to_device(kind));
    return error ? error
                 : cudaMemcpy2DAsync(start, to->memory.pitch, from, pitch, width, height, kind,
                                     stream);
}

cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, cudaMemcpyKind kind) {
    char *start;
    cudaError_t error = locate(&start, from, x, y, width, height, comes_from_device(kind));
    return error ? error : cudaMemcpy2D(to, pitch, start, from->memory.pitch, width, height, kind);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height, cudaMemcpyKind kind,
                                       cudaStream_t stream) {
    char *start;
    cudaError_t error = locate(&start, from, x, y, width, height, comes_from_device(kind));
    return error ? error
                 : cudaMemcpy2DAsync(to, pitch, start, from->memory.pitch, width, height, kind,
                                     stream);
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t bytes,
                              cudaMemcpyKind kind) {
    char *start;
    cudaError_t error = locate_run(&start, to, x, y, bytes, goes_to_device(kind));
    return error ? error : cudaMemcpy(start, from, bytes, kind);
}

cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
    char *start;
    cudaError_t error = locate_run(&start, from, x, y, bytes, comes_from_device(kind));
    return error ? error : cudaMemcpy(to, start, bytes, kind);
}
