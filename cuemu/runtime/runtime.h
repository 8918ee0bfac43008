/* What the parts of the emulator's runtime share. */
#pragma once

#include "../include/cuemu/launch.h"
#include "../include/cuemu/memory.h"
#include "../include/cuemu/sync.h"

namespace cuemu {

/* The emulated card has the limits of compute capability 8.0. */
constexpr unsigned MAX_THREADS = 1024, MAX_BLOCK_Z = 64;
constexpr unsigned MAX_GRID_X = 2147483647, MAX_GRID_YZ = 65535;
constexpr size_t SHARED_BYTES = size_t{48} << 10, SHARED_BYTES_OPT_IN = size_t{163} << 10;
constexpr int MULTIPROCESSORS = 4;
/* Each stack takes two memory mappings, and Linux allows a process 65,530 by default. */
constexpr size_t MAX_FIBERS = 16384, MAX_COOPERATING_BLOCKS = 512;
constexpr size_t PITCH_BYTES = 512;

/* As in common/error.h. */
constexpr int EXIT_FAULT = 1, EXIT_BAD_INPUT = 2, EXIT_CANNOT = 3;

/* Whether an allocation counts against the card's memory. */
inline bool is_on_card(Space space) { return space == Space::device || space == Space::managed; }
/* Whether a declaration makes it, and not a call. */
inline bool is_declared(Space space) { return space >= Space::variable; }

inline size_t volume(dim3 shape) { return (size_t)shape.x * shape.y * shape.z; }

inline uint3 position_in(dim3 shape, size_t number) {
    return {unsigned(number % shape.x), unsigned(number / shape.x % shape.y),
            unsigned(number / shape.x / shape.y)};
}

/* The CUDA thread that this host thread is running. Outside a kernel there is no stack_top.
 * Only under the checker is it always up to date; see Block::Shortcut. */
struct ThreadPlace {
    unsigned thread;
    const char *stack_top;
};
extern __thread ThreadPlace place;
extern const char *volatile running_kernel;

inline bool is_in_kernel() { return place.stack_top != nullptr; }

/* Whether a card has such a grid and such a block. */
bool is_possible_shape(const Launch &launch);

/* The most dynamic shared memory that a launch of this kernel may ask for. */
size_t dynamic_shared_limit(const void *kernel);

/* grid.cpp. `shared_limit` is the most shared memory that a block may have. */
cudaError_t run_blocks(const Kernel &kernel, const Launch &launch, size_t shared_limit);
bool is_cooperative_launch();

/* Remembers `error` for cudaGetLastError and returns it. */
cudaError_t fail(cudaError_t error);
cudaError_t swap_last_error(cudaError_t error);

/* As on a GPU, once a running kernel has failed, every later call fails too. */
void set_sticky_error(cudaError_t error);
void clear_errors();
cudaError_t sticky_error();
bool kernel_has_failed(); /* as sticky_error, but cudaGetLastError does not learn of it */

/* How most calls begin: the sticky error if there is one, and else `error` unless `is_valid`. */
inline cudaError_t require(bool is_valid, cudaError_t error = cudaErrorInvalidValue) {
    if (cudaError_t earlier = sticky_error()) return earlier;
    return is_valid ? cudaSuccess : (fail(error), error);
}

inline cudaError_t require_device(int device) {
    return require(device == 0, cudaErrorInvalidDevice);
}

/* How a call that only answers a question ends. */
template <class T, class Value> cudaError_t give(T *to, const Value &value) {
    if (!to) return fail(cudaErrorInvalidValue);
    *to = value;
    return cudaSuccess;
}

/* After a launch: puts what it printed in the order of its blocks. */
void gather_device_output();
void show_device_output();
size_t unshown_device_output(); /* in bytes */

/* Prints a fault of the program's that the plain emulator has noticed, and keeps the first. */
__attribute__((format(printf, 1, 2))) void report_fault(const char *format, ...);
extern char first_fault[512]; /* not a string, as it is read after static destructors */

/* For what the emulator itself cannot do: prints the reason and ends the program. */
[[noreturn]] void give_up(const char *reason);

/* Reads a whole number from the environment. False when the variable is not set. */
bool setting(const char *name, unsigned long long *value);

bool is_stream(cudaStream_t stream);
cudaError_t require_stream(cudaStream_t stream);

} // namespace cuemu
