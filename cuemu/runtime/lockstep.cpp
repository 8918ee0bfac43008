/* The hooks of a plain build that uses volatile. Taking turns at each volatile access keeps a
 * warp's lanes in step, as older reductions need, and lets a thread wait on a flag. */
#include "block.h"
#include "work.h"

/* A host that keeps reading a volatile may be waiting for a kernel to set it. */
static void note_host_poll() {
    static thread_local unsigned polls;
    if (++polls % 4096 == 0) cuemu::catch_up();
}

template <bool IS_WRITE, bool IS_VOLATILE>
static void on_access(const void *address, size_t /*bytes*/, bool /*is_aligned*/) {
    if (!IS_VOLATILE) return;
    if (!cuemu::is_in_kernel()) return note_host_poll();
    if (address < __builtin_frame_address(0) || address >= cuemu::Block::stack().top())
        cuemu::yield();
}

#include "hooks.h"

extern "C" void __tsan_init() {}
