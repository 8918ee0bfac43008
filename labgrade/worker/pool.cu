/* On a GPU, a solution's cudaMalloc and cudaFree are linked to these, which keep what was freed.
 * The ladder's rungs get their memory before the clock starts, and so, after its warm-up, does a
 * solution. */
#include <cuda_runtime.h>

extern "C" cudaError_t __real_cudaMalloc(void **d_memory, size_t bytes);
extern "C" cudaError_t __real_cudaFree(void *d_memory);

namespace {

struct Piece {
    void *d_memory;
    size_t bytes;
    bool is_free;
} pieces[256];

} // namespace

extern "C" cudaError_t __wrap_cudaMalloc(void **d_memory, size_t bytes) {
    Piece *vacant = nullptr;
    for (Piece &piece : pieces) {
        if (piece.is_free && piece.bytes == bytes && d_memory) {
            piece.is_free = false;
            *d_memory = piece.d_memory;
            return cudaSuccess;
        }
        if (!piece.d_memory) vacant = &piece;
    }
    cudaError_t status = __real_cudaMalloc(d_memory, bytes);
    if (status == cudaSuccess && vacant) *vacant = {*d_memory, bytes, false};
    return status;
}

extern "C" cudaError_t __wrap_cudaFree(void *d_memory) {
    for (Piece &piece : pieces) {
        if (!d_memory || piece.d_memory != d_memory) continue;
        if (piece.is_free) return cudaErrorInvalidValue;
        piece.is_free = true;
        return cudaDeviceSynchronize(); /* as the real one does */
    }
    return __real_cudaFree(d_memory);
}
