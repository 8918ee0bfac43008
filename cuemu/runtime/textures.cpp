/* Making and destroying texture and surface objects. A handle is a place in one table, from 1. */
#include "textures.h"

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <utility>

#include "allocations.h"
#include "block.h"

using namespace cuemu;

namespace {

constexpr size_t MOST_IMAGES = 1 << 16, START_ALIGNMENT = 512, PITCH_ALIGNMENT = 32;
constexpr size_t LONGEST_ROW = size_t{1} << 28;

std::mutex images_lock;
const Image *images[MOST_IMAGES];

bool is_image(unsigned long long handle, bool is_surface) {
    return handle < MOST_IMAGES && images[handle] && images[handle]->is_surface == is_surface;
}

Image image_in(void *start, cudaChannelFormatDesc format, size_t pitch, cudaExtent size) {
    auto side = [](size_t length) { return (int)std::clamp<size_t>(length, 1, LONGEST_ROW); };
    return {static_cast<char *>(start),
            format,
            texel_size(format),
            pitch,
            {side(size.width), side(size.height), side(size.depth)},
            {},
            false};
}

cudaError_t describe(Image &image, const cudaResourceDesc &memory) {
    if (memory.resType == cudaResourceTypeArray) {
        cudaArray_t array = memory.res.array.array;
        if (!is_array(array)) return fail(cudaErrorInvalidResourceHandle);
        image = image_in(array->memory.ptr, array->format, array->memory.pitch, array->extent);
        return cudaSuccess;
    }
    if (memory.resType == cudaResourceTypeLinear) {
        const auto &row = memory.res.linear;
        image = image_in(row.devPtr, row.desc, 0,
                         {row.sizeInBytes / std::max<size_t>(texel_size(row.desc), 1), 1, 1});
    } else if (memory.resType == cudaResourceTypePitch2D) {
        const auto &rows = memory.res.pitch2D;
        image = image_in(rows.devPtr, rows.desc, rows.pitchInBytes, {rows.width, rows.height, 1});
        if (image.pitch % PITCH_ALIGNMENT || image.pitch < rows.width * image.texel_bytes)
            return fail(cudaErrorInvalidValue);
    } else {
        return fail(cudaErrorInvalidValue);
    }
    if (!image.texel_bytes) return fail(cudaErrorInvalidChannelDescriptor);
    std::optional<Allocation> found = allocation_at(image.start);
    if (!found)
        return refuse_pointer("cudaCreateTextureObject", "devPtr", image.start, 0,
                              Misuse::not_device);
    return require((image.start - found->start) % START_ALIGNMENT == 0);
}

cudaError_t enter(unsigned long long *handle, const Image &image) {
    std::lock_guard<std::mutex> hold(images_lock);
    const Image **place = std::find(images + 1, std::end(images), nullptr);
    if (place == std::end(images)) return fail(cudaErrorMemoryAllocation);
    *place = new Image(image);
    *handle = place - images;
    return cudaSuccess;
}

cudaError_t destroy(unsigned long long handle, bool is_surface) {
    catch_up(); /* a kernel that uses it may still be queued */
    std::lock_guard<std::mutex> hold(images_lock);
    if (is_image(handle, is_surface)) delete std::exchange(images[handle], nullptr);
    return sticky_error();
}

} // namespace

const Image &cuemu::image_of(unsigned long long handle, bool is_surface) {
    if (!is_image(handle, is_surface))
        Block::running().abandon(
            cudaErrorIllegalAddress,
            is_surface ? "it uses a surface object that was never created, or is destroyed"
                       : "it uses a texture object that was never created, or is destroyed");
    return *images[handle];
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture, const cudaResourceDesc *memory,
                                    const cudaTextureDesc *reading,
                                    const cudaResourceViewDesc *view) {
    Image image = {};
    if (cudaError_t error = require(texture && memory)) return error;
    if (!reading) return fail(cudaErrorInvalidResourceHandle);
    if (view || reading->sRGB || reading->seamlessCubemap) return fail(cudaErrorNotSupported);
    if (cudaError_t error = describe(image, *memory)) return error;
    bool is_float = image.format.f == cudaChannelFormatKindFloat,
         is_scaled = reading->readMode == cudaReadModeNormalizedFloat;
    if (reading->filterMode == cudaFilterModeLinear && !is_float &&
        (!is_scaled || image.format.x == 32))
        return fail(cudaErrorInvalidFilterSetting);
    if (is_scaled && (is_float || image.format.x == 32)) return fail(cudaErrorInvalidNormSetting);
    image.reading = *reading;
    return enter(texture, image);
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surface, const cudaResourceDesc *memory) {
    Image image = {};
    if (cudaError_t error = require(surface && memory && memory->resType == cudaResourceTypeArray))
        return error;
    if (cudaError_t error = describe(image, *memory)) return error;
    image.is_surface = true;
    return enter(surface, image);
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
    return destroy(texture, false);
}
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) { return destroy(surface, true); }
