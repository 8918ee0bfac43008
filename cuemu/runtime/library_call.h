/* A call of cuBLAS, cuFFT or cuRAND is one piece of work in a stream. Its code is not watched, so
 * it says beforehand which memory it will read and write. */
#pragma once

#include <vector>

#include "work.h"

namespace cuemu {

/* Rows of `width` bytes that begin `pitch` bytes apart. */
struct LibraryOperand {
    const char *role;
    const void *start;
    size_t width, rows, pitch;
    bool is_read, is_written;

    size_t span() const { return width && rows ? (rows - 1) * pitch + width : 0; }
};
using Operands = std::vector<LibraryOperand>;

inline LibraryOperand reads(const char *role, const void *start, size_t width, size_t rows = 1,
                            size_t pitch = 0) {
    return {role, start, width, rows, pitch, true, false};
}
inline LibraryOperand writes(const char *role, const void *start, size_t width, size_t rows = 1,
                             size_t pitch = 0) {
    return {role, start, width, rows, pitch, false, true};
}

/* Only while the work runs. If an operand is not all the device's, this says so, fails the device
 * as a kernel would, and is false. */
bool use_operands(const char *call, const Operands &operands);

cudaError_t call_library(const char *call, cudaStream_t stream, Operands operands,
                         std::function<void()> action);

} // namespace cuemu
