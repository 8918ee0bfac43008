/* Copies and fills. Each is of a box: rows of bytes, in layers. */
#include <cstring>

#include "arrays.h"
#include "separation.h"
#include "work.h"

using namespace cuemu;

namespace {

enum class Side { host, device, either, symbol };

struct Call {
    const char *name;
    bool is_async = false;
    cudaStream_t stream = nullptr;
};

struct End {
    const void *start;
    Side side;
    size_t pitch = 0, layer_pitch = 0;

    char *row(size_t y, size_t z) const {
        return static_cast<char *>(const_cast<void *>(start)) + z * layer_pitch + y * pitch;
    }
    size_t span(cudaExtent box) const {
        return (box.depth - 1) * layer_pitch + (box.height - 1) * pitch + box.width;
    }
};

bool is_empty(cudaExtent box) { return !box.width || !box.height || !box.depth; }

Side source_of(cudaMemcpyKind kind) {
    return kind == cudaMemcpyDefault        ? Side::either
           : kind >= cudaMemcpyDeviceToHost ? Side::device
                                            : Side::host;
}

Side destination_of(cudaMemcpyKind kind) {
    return kind == cudaMemcpyDefault ? Side::either : kind % 2 ? Side::device : Side::host;
}

End corner_of(const cudaPitchedPtr &memory, cudaPos corner, Side side) {
    End end = {memory.ptr, side, memory.pitch, memory.pitch * memory.ysize};
    end.start = end.row(corner.y, corner.z) + corner.x;
    return end;
}

cudaError_t check_end(const char *call, const char *role, const End &end, cudaExtent box) {
    const void *pointer = end.start;
    size_t bytes = end.span(box);
    std::optional<Allocation> found = allocation_at(pointer);
    if (found && end.side != Side::symbol && found->is_symbol_by_name())
        return refuse_pointer(call, role, pointer, bytes, Misuse::symbol_by_name);
    if (found && bytes > found->room_from(pointer))
        return refuse_pointer(call, role, pointer, bytes, Misuse::too_long);
    if (!found && (!pointer || end.side == Side::device))
        return refuse_pointer(call, role, pointer, bytes, Misuse::not_device);
    if (!found && observer && !observer->host_has_room(call, role, pointer, bytes))
        return fail(cudaErrorInvalidValue);
    /* A card with unified addresses lets this pass, so only the checker objects. */
    if (observer && found && found->is_device_only() && end.side == Side::host)
        observer->misused(call, role, pointer, bytes, Misuse::not_host);
    return cudaSuccess;
}

/* As an H100 does it, which tests/cuemu/card/waits.cu records. */
Pace pace_of(const Call &call, const End &to, const End &from) {
    cudaMemoryType target = memory_type(to.start), source = memory_type(from.start);
    bool is_staged = source == cudaMemoryTypeUnregistered;
    bool returns =
        call.is_async
            ? target >= cudaMemoryTypeDevice || (target == cudaMemoryTypeHost && source > target)
            : target == cudaMemoryTypeDevice && (is_staged || source == target);
    return !returns ? Pace::host_waits : is_staged ? Pace::at_once : Pace::queued;
}

cudaError_t copy(const Call &call, const End &to, const End &from, cudaExtent box) {
    if (cudaError_t error = require_stream(call.stream)) return error;
    if (is_empty(box)) return cudaSuccess;
    if (observer) observer->copy_requested(call.name, to.start, from.start, box.width);
    /* A copy the wrong way round is wrong on both sides. The device pointer tells more. */
    for (bool is_source : {from.side == Side::host, from.side != Side::host})
        if (cudaError_t error = check_end(call.name, is_source ? "the source" : "the destination",
                                          is_source ? from : to, box))
            return error;
    Pace pace = pace_of(call, to, from);
    /* From pageable memory, cudaMemcpy waits for earlier work, but not for its own last bytes. */
    if (pace == Pace::at_once && !call.is_async) wait_for(start_of_next(call.stream));
    return issue({Work::Kind::copy, call.name}, call.stream, pace, [=] {
        OpenRange target(to.start, to.span(box)), source(from.start, from.span(box));
        for (size_t z = 0; z < box.depth; z++) {
            for (size_t y = 0; y < box.height; y++) {
                if (observer) observer->copied(to.row(y, z), from.row(y, z), box.width);
                memmove(to.row(y, z), from.row(y, z), box.width);
            }
        }
    });
}

cudaError_t copy_rows(const Call &call, void *to, size_t to_pitch, const void *from,
                      size_t from_pitch, size_t width, size_t height, cudaMemcpyKind kind) {
    if ((unsigned)kind > cudaMemcpyDefault) return fail(cudaErrorInvalidMemcpyDirection);
    for (size_t pitch : {to_pitch, from_pitch})
        if (width > pitch && height > !pitch)
            return fail(height > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue);
    return copy(call, {to, destination_of(kind), to_pitch}, {from, source_of(kind), from_pitch},
                {width, height, 1});
}

cudaError_t copy_box(const Call &call, const cudaMemcpy3DParms *asked) {
    if (!asked) return fail(cudaErrorInvalidValue);
    cudaMemcpy3DParms order = *asked;
    if (cudaError_t error = replace_arrays(order)) return error;
    cudaExtent box = order.extent;
    if ((unsigned)order.kind > cudaMemcpyDefault) return fail(cudaErrorInvalidMemcpyDirection);
    for (const cudaPitchedPtr &memory : {order.dstPtr, order.srcPtr})
        if (!is_empty(box) &&
            (box.width > memory.pitch || (box.depth > 1 && box.height > memory.ysize)))
            return fail(cudaErrorInvalidPitchValue);
    return copy(call, corner_of(order.dstPtr, order.dstPos, destination_of(order.kind)),
                corner_of(order.srcPtr, order.srcPos, source_of(order.kind)), box);
}

cudaError_t copy_symbol(const Call &call, bool is_target, const void *symbol, const void *other,
                        size_t bytes, size_t offset, cudaMemcpyKind kind) {
    size_t size;
    if (bytes == 0) return sticky_error();
    if ((is_target ? destination_of(kind) : source_of(kind)) == Side::host)
        return fail(cudaErrorInvalidMemcpyDirection);
    if (cudaError_t error = cudaGetSymbolSize(&size, symbol)) return error;
    if (offset > size || bytes > size - offset)
        return refuse_pointer(call.name, "the symbol", symbol, offset + bytes, Misuse::too_long);
    End variable = {static_cast<const char *>(symbol) + offset, Side::symbol};
    return is_target ? copy(call, variable, {other, source_of(kind)}, {bytes, 1, 1})
                     : copy(call, {other, destination_of(kind)}, variable, {bytes, 1, 1});
}

cudaError_t fill(const Call &call, const End &to, int byte, cudaExtent box) {
    if (cudaError_t error = require_stream(call.stream)) return error;
    if (is_empty(box)) return cudaSuccess;
    if (observer) observer->copy_requested(call.name, to.start, nullptr, box.width);
    if (box.height > 1 && box.width > to.pitch) return fail(cudaErrorInvalidValue);
    if (cudaError_t error = check_end(call.name, "the destination", to, box)) return error;
    bool returns = call.is_async || memory_type(to.start) == cudaMemoryTypeDevice;
    return issue({Work::Kind::fill, call.name}, call.stream,
                 returns ? Pace::queued : Pace::host_waits, [=] {
                     OpenRange target(to.start, to.span(box));
                     for (size_t z = 0; z < box.depth; z++) {
                         for (size_t y = 0; y < box.height; y++) {
                             if (observer) observer->copied(to.row(y, z), nullptr, box.width);
                             memset(to.row(y, z), byte, box.width);
                         }
                     }
                 });
}

} // namespace

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
    return copy_rows({__func__}, to, bytes, from, bytes, bytes, 1, kind);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    return copy_rows({__func__, true, stream}, to, bytes, from, bytes, bytes, 1, kind);
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
    return copy_rows({__func__}, to, to_pitch, from, from_pitch, width, height, kind);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
    return copy_rows({__func__, true, stream}, to, to_pitch, from, from_pitch, width, height, kind);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *order) { return copy_box({__func__}, order); }

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *order, cudaStream_t stream) {
    return copy_box({__func__, true, stream}, order);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
    return copy_symbol({__func__}, true, symbol, from, bytes, offset, kind);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_symbol({__func__, true, stream}, true, symbol, from, bytes, offset, kind);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
    return copy_symbol({__func__}, false, symbol, to, bytes, offset, kind);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_symbol({__func__, true, stream}, false, symbol, to, bytes, offset, kind);
}

cudaError_t cudaMemset(void *to, int byte, size_t bytes) {
    return fill({__func__}, {to, Side::device}, byte, {bytes, 1, 1});
}

cudaError_t cudaMemsetAsync(void *to, int byte, size_t bytes, cudaStream_t stream) {
    return fill({__func__, true, stream}, {to, Side::device}, byte, {bytes, 1, 1});
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int byte, size_t width, size_t height) {
    return fill({__func__}, {to, Side::device, pitch}, byte, {width, height, 1});
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int byte, cudaExtent extent) {
    return fill({__func__}, corner_of(to, {0, 0, 0}, Side::device), byte, extent);
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int byte, size_t width, size_t height,
                              cudaStream_t stream) {
    return fill({__func__, true, stream}, {to, Side::device, pitch}, byte, {width, height, 1});
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int byte, cudaExtent extent, cudaStream_t stream) {
    return fill({__func__, true, stream}, corner_of(to, {0, 0, 0}, Side::device), byte, extent);
}
