/* Copies and fills. */
#include <cstring>

#include "allocations.h"

using namespace cuemu;

namespace {

enum class Side { host, device, either, symbol };

cudaError_t check_side(const char *call, const char *role, const void *pointer, size_t bytes,
                       Side side) {
    std::optional<Allocation> found = allocation_at(pointer);
    if (found && side != Side::symbol && found->is_symbol_by_name())
        return refuse_pointer(call, role, pointer, bytes, Misuse::symbol_by_name);
    if (found && bytes > found->room_from(pointer))
        return refuse_pointer(call, role, pointer, bytes, Misuse::too_long);
    if (!found && (!pointer || side == Side::device))
        return refuse_pointer(call, role, pointer, bytes, Misuse::not_device);
    if (!found && observer && !observer->host_has_room(call, role, pointer, bytes))
        return fail(cudaErrorInvalidValue);
    /* A card with unified addresses lets this pass, so only the checker objects. */
    if (observer && found && found->is_device_only() && side == Side::host)
        observer->misused(call, role, pointer, bytes, Misuse::not_host);
    return cudaSuccess;
}

cudaError_t copy(const char *call, void *to, Side to_side, const void *from, Side from_side,
                 size_t bytes) {
    if (cudaError_t error = sticky_error()) return error;
    if (bytes == 0) return cudaSuccess;
    /* A copy the wrong way round is wrong on both sides. The device pointer tells more. */
    bool source_first = from_side == Side::host;
    if (cudaError_t error =
            source_first ? check_side(call, "the source", from, bytes, from_side) : cudaSuccess)
        return error;
    if (cudaError_t error = check_side(call, "the destination", to, bytes, to_side)) return error;
    if (cudaError_t error =
            source_first ? cudaSuccess : check_side(call, "the source", from, bytes, from_side))
        return error;
    if (!to || !from) return fail(cudaErrorInvalidValue);
    if (observer) observer->copied(to, from, bytes);
    memmove(to, from, bytes);
    return cudaSuccess;
}

Side source_of(cudaMemcpyKind kind) {
    return kind == cudaMemcpyDefault        ? Side::either
           : kind >= cudaMemcpyDeviceToHost ? Side::device
                                            : Side::host;
}

Side destination_of(cudaMemcpyKind kind) {
    return kind == cudaMemcpyDefault ? Side::either : kind % 2 ? Side::device : Side::host;
}

cudaError_t copy_by_kind(const char *call, void *to, const void *from, size_t bytes,
                         cudaMemcpyKind kind) {
    if ((unsigned)kind > cudaMemcpyDefault) return fail(cudaErrorInvalidMemcpyDirection);
    return copy(call, to, destination_of(kind), from, source_of(kind), bytes);
}

cudaError_t place_in_symbol(const char *call, const void *symbol, size_t offset, size_t bytes,
                            char **at) {
    size_t size;
    if (cudaError_t error = wait_for_device()) return error;
    if (cudaError_t error = cudaGetSymbolSize(&size, symbol)) return error;
    if (offset > size || bytes > size - offset)
        return refuse_pointer(call, "the symbol", symbol, offset + bytes, Misuse::too_long);
    *at = static_cast<char *>(const_cast<void *>(symbol)) + offset;
    return cudaSuccess;
}

char *layer_of(const cudaPitchedPtr &memory, cudaPos corner, size_t z) {
    return static_cast<char *>(memory.ptr) +
           ((corner.z + z) * memory.ysize + corner.y) * memory.pitch + corner.x;
}

} // namespace

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
    wait_for_device();
    return copy_by_kind("cudaMemcpy", to, from, bytes, kind);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    if (!is_stream(stream)) return fail(cudaErrorInvalidResourceHandle);
    return copy_by_kind("cudaMemcpyAsync", to, from, bytes, kind);
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
    if (width > to_pitch || width > from_pitch) return fail(cudaErrorInvalidPitchValue);
    cudaError_t error = wait_for_device();
    for (size_t y = 0; y < height && !error; y++)
        error = copy_by_kind("cudaMemcpy2D", static_cast<char *>(to) + y * to_pitch,
                             static_cast<const char *>(from) + y * from_pitch, width, kind);
    return error;
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *copy) {
    cudaError_t error = copy ? cudaSuccess : fail(cudaErrorInvalidValue);
    for (size_t z = 0; !error && copy && z < copy->extent.depth; z++)
        error = cudaMemcpy2D(layer_of(copy->dstPtr, copy->dstPos, z), copy->dstPtr.pitch,
                             layer_of(copy->srcPtr, copy->srcPos, z), copy->srcPtr.pitch,
                             copy->extent.width, copy->extent.height, copy->kind);
    return error;
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
    char *to = nullptr;
    if (destination_of(kind) == Side::host) return fail(cudaErrorInvalidMemcpyDirection);
    if (cudaError_t error = place_in_symbol("cudaMemcpyToSymbol", symbol, offset, bytes, &to))
        return error;
    return copy("cudaMemcpyToSymbol", to, Side::symbol, from, source_of(kind), bytes);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
    char *from = nullptr;
    if (source_of(kind) == Side::host) return fail(cudaErrorInvalidMemcpyDirection);
    if (cudaError_t error = place_in_symbol("cudaMemcpyFromSymbol", symbol, offset, bytes, &from))
        return error;
    return copy("cudaMemcpyFromSymbol", to, destination_of(kind), from, Side::symbol, bytes);
}

cudaError_t cudaMemset(void *to, int byte, size_t bytes) {
    if (cudaError_t error = sticky_error()) return error;
    if (bytes == 0) return cudaSuccess;
    if (cudaError_t error = check_side("cudaMemset", "the destination", to, bytes, Side::device))
        return error;
    if (observer) observer->copied(to, nullptr, bytes);
    memset(to, byte, bytes);
    return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *to, int byte, size_t bytes, cudaStream_t stream) {
    return is_stream(stream) ? cudaMemset(to, byte, bytes) : fail(cudaErrorInvalidResourceHandle);
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int byte, size_t width, size_t height) {
    cudaError_t error = width > pitch ? fail(cudaErrorInvalidValue) : cudaSuccess;
    for (size_t y = 0; y < height && !error; y++)
        error = cudaMemset(static_cast<char *>(to) + y * pitch, byte, width);
    return error;
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int byte, cudaExtent extent) {
    cudaError_t error = cudaSuccess;
    for (size_t z = 0; z < extent.depth && !error; z++)
        error =
            cudaMemset2D(layer_of(to, {0, 0, 0}, z), to.pitch, byte, extent.width, extent.height);
    return error;
}
