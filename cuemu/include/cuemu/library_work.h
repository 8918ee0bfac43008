/* For the libraries that are templates, and so are compiled with the program. */
#pragma once

#include "api.h"

namespace cuemu {

/* Code that runs on the host's processor in a stream's order, with the device's rights. */
struct LibraryWork {
    virtual void run() = 0;
    virtual ~LibraryWork() = default;
};
extern thread_local bool is_in_library_work;

/* It deletes `work` when that is no longer needed. */
cudaError_t issue_library_work(const char *call, cudaStream_t stream, LibraryWork *work);

/* Thrust's CPU back end gives no sign of where an algorithm begins. So from this call on, a plain
 * run does all work at once and leaves the device's memory open. The checker goes by the stack. */
void share_device_with_host();

} // namespace cuemu
