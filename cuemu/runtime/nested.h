/* Work that a kernel gives the device. It runs after the kernel's last block, in the order of
 * issue, which is one that a card may choose too. */
#pragma once

#include <functional>

#include "runtime.h"

namespace cuemu {

/* These two are for the running CUDA thread. */
void add_child(cudaStream_t stream, std::function<void()> action);
cudaError_t fail_in_kernel(cudaError_t error);

/* Runs what the last kernel has added, and so all that those add. */
void run_children();

} // namespace cuemu
