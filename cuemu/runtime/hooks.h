/* The functions that gcc calls in code compiled with -fsanitize=thread. A file that includes this
 * defines on_access<IS_WRITE, IS_VOLATILE>(address, bytes, is_aligned) first. */
#pragma once

#include <cstddef>

#define CUEMU_HOOK(name, is_write, is_volatile, bytes, is_aligned)                                 \
    extern "C" void __tsan_##name(void *address) {                                                 \
        on_access<is_write, is_volatile>(address, bytes, is_aligned);                              \
    }
#define CUEMU_HOOKS(bytes)                                                                         \
    CUEMU_HOOK(read##bytes, false, false, bytes, true)                                             \
    CUEMU_HOOK(write##bytes, true, false, bytes, true)                                             \
    CUEMU_HOOK(volatile_read##bytes, false, true, bytes, true)                                     \
    CUEMU_HOOK(volatile_write##bytes, true, true, bytes, true)
CUEMU_HOOKS(1)
CUEMU_HOOKS(2)
CUEMU_HOOKS(4)
CUEMU_HOOKS(8)
CUEMU_HOOKS(16)

extern "C" void __tsan_read_range(void *address, size_t bytes) {
    on_access<false, false>(address, bytes, false);
}
extern "C" void __tsan_write_range(void *address, size_t bytes) {
    on_access<true, false>(address, bytes, false);
}
extern "C" void __tsan_vptr_update(void **address, void * /*table*/) {
    on_access<true, false>(address, sizeof *address, true);
}
