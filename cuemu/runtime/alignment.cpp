/* gcc checks that a pointer is aligned for its type, which a card needs and the CPU does not. */
#include <cstdint>

#include "block.h"

struct AlignmentCheck {
    const char *file;
    uint32_t line, column;
    const void *type;
    unsigned char log_of_alignment, use; /* a use of 1 is a store */
};

extern "C" void __ubsan_handle_type_mismatch_v1(const AlignmentCheck *check, const char *address) {
    using namespace cuemu;
    /* A card keeps a thread's own arrays in registers, or aligns them as they are used. */
    auto height = (uintptr_t)(address - static_cast<const char *>(__builtin_frame_address(0)));
    if (!is_in_kernel() || height < 1 << 16) return;
    if (observer)
        observer->misaligned(address, size_t{1} << check->log_of_alignment, check->use == 1);
    Block::running().abandon(cudaErrorMisalignedAddress,
                             "a pointer was cast to a wider type, at an address that is no "
                             "multiple of that type's size");
}
