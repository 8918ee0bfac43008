/* The short description of a GPU from which --estimate works. docs/estimates.md explains each
 * number. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#define CARD_NUMBERS(X)                                                                            \
    X(multiprocessors)                                                                             \
    X(threads_per_multiprocessor)                                                                  \
    X(blocks_per_multiprocessor)                                                                   \
    X(shared_kib)                                                                                  \
    X(cache_mib)                                                                                   \
    X(memory_gib)                                                                                  \
    X(clock_ghz)                                                                                   \
    X(launch_us)                                                                                   \
    X(next_launch_us)                                                                              \
    X(block_start_ns)                                                                              \
    X(float_lanes)                                                                                 \
    X(double_lanes)                                                                                \
    X(integer_lanes)                                                                               \
    X(special_lanes)                                                                               \
    X(shared_lanes)                                                                                \
    X(barrier_cycles)                                                                              \
    X(memory_gb_s)                                                                                 \
    X(cache_gb_s)                                                                                  \
    X(scattered_memory_g_s)                                                                        \
    X(scattered_read_g_s)                                                                          \
    X(scattered_write_g_s)                                                                         \
    X(scattered_atomic_g_s)                                                                        \
    X(atomic_ns)                                                                                   \
    X(l1_cycles)                                                                                   \
    X(cache_cycles)                                                                                \
    X(memory_cycles)                                                                               \
    X(copy_us)                                                                                     \
    X(pageable_gb_s)                                                                               \
    X(pinned_gb_s)

typedef struct {
    char name[96], source[96]; /* `source` says where the numbers came from */
#define CARD_FIELD(key) double key;
    CARD_NUMBERS(CARD_FIELD)
#undef CARD_FIELD
} card_description;

/* `name` is that of a card in libexec/cuemu/cards, or a file, or NULL for the H100. Dies on a bad
 * one. */
card_description card_read(const char *name);

#ifdef __cplusplus
}
#endif
