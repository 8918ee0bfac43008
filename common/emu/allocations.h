/* The table of all memory that the device knows. It lets bad calls fail as CUDA's do. */
#pragma once

#include <optional>

#include "observer.h"

namespace cuemu {

struct Allocation {
    char *start;
    size_t bytes;
    Space space;
    bool has_address; /* of a variable: the host has asked for its address on the device */

    size_t room_from(const void *pointer) const {
        return bytes - (size_t)(static_cast<const char *>(pointer) - start);
    }
    bool is_variable() const { return space == Space::variable || space == Space::constant; }
    bool is_device_only() const { return space == Space::device || is_variable(); }
};

std::optional<Allocation> allocation_at(const void *pointer);

/* Tells the checker, and returns `error`. */
cudaError_t refuse_pointer(const char *call, const char *role, const void *pointer, size_t bytes,
                           Misuse misuse, cudaError_t error = cudaErrorInvalidValue);

} // namespace cuemu
