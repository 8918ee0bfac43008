/* The table of all memory that the device knows. It lets bad calls fail as CUDA's do. */
#pragma once

#include <optional>
#include <vector>

#include "observer.h"

namespace cuemu {

/* The bytes next to an allocation are watched. Read as floats, they are huge. */
constexpr size_t WATCHED_BYTES = 1024;
constexpr int CANARY = 0x7F;

struct Allocation {
    char *start;
    size_t bytes;
    Space space;
    bool has_address; /* of a variable: the host has asked for its address on the device */
    char
        *other_copy; /* of a variable, in a plain run: the value for the side that is not running */

    bool holds(const void *pointer) const { return pointer < start + bytes; }
    bool has_margins() const { return is_on_card(space) || space == Space::pinned; }
    size_t room_from(const void *pointer) const {
        return bytes - (size_t)(static_cast<const char *>(pointer) - start);
    }
    bool is_variable() const { return space == Space::variable || space == Space::constant; }
    bool is_device_only() const { return space == Space::device || is_variable(); }
    /* The host can have got a pointer to it only from the variable's name, which a GPU refuses. */
    bool is_symbol_by_name() const { return is_variable() && !has_address; }
};

std::optional<Allocation> allocation_at(const void *pointer);
/* It may also lie just outside, as the end of an array does. */
std::optional<Allocation> allocation_around(const void *pointer);
std::vector<Allocation> all_allocations(); /* in the order of their addresses */
cudaMemoryType memory_type(const void *pointer);

/* Tells the checker, and returns `error`. */
cudaError_t refuse_pointer(const char *call, const char *role, const void *pointer, size_t bytes,
                           Misuse misuse, cudaError_t error = cudaErrorInvalidValue);

/* For pools.cpp. */
cudaError_t allocate_for_stream(void **pointer, size_t bytes);
cudaError_t free_in_stream(void *pointer, cudaStream_t stream);

size_t total_memory();
/* All but the variables. */
void release_allocations();

} // namespace cuemu
