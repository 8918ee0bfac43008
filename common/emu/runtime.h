/* What the parts of the emulator's runtime share. */
#pragma once

#include "include/cuemu/api.h"

namespace cuemu {

/* The emulated card has the limits of compute capability 8.0. */
constexpr unsigned MAX_THREADS = 1024, MAX_BLOCK_Z = 64;
constexpr unsigned MAX_GRID_X = 2147483647, MAX_GRID_YZ = 65535;
constexpr size_t SHARED_BYTES = size_t{48} << 10, SHARED_BYTES_OPT_IN = size_t{163} << 10;
constexpr int MULTIPROCESSORS = 4;

/* Remembers `error` for cudaGetLastError and returns it. */
cudaError_t fail(cudaError_t error);

/* As on a GPU, once a running kernel has failed, every later call fails too. */
void break_device(cudaError_t error);
cudaError_t device_state();

/* For what the emulator itself cannot do: prints the reason and exits with 3. */
[[noreturn]] void give_up(const char *reason);

/* Reads a whole number from the environment. False when the variable is not set. */
bool setting(const char *name, unsigned long long *value);

bool is_stream(cudaStream_t stream);
size_t total_memory();

/* Whether something wrote just outside a device allocation. */
struct Overrun {
    size_t allocation_bytes;
    bool past_end;
};
bool find_overrun(Overrun *overrun);

} // namespace cuemu
