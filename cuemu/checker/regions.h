/* The memory that the checker watches, and what it remembers of each word. */
#pragma once

#include <vector>

#include "../runtime/runtime.h"
#include "sites.h"

namespace cuemu {

enum class Kind { read, write, volatile_read, volatile_write, atomic };

inline bool changes(Kind kind) { return kind != Kind::read && kind != Kind::volatile_read; }
inline bool is_store(Kind kind) { return kind == Kind::write || kind == Kind::volatile_write; }
inline bool is_volatile(Kind kind) {
    return kind == Kind::volatile_read || kind == Kind::volatile_write;
}
const char *action_of(Kind kind);

/* One access to a word. The clock gives its block, and 0 means that there was none. */
struct Access {
    uint32_t time;
    /* Packed by hand: the compiler writes bit-fields in pieces, which stalls reading them. */
    uint32_t rest;

    static Access of(uint32_t time, unsigned site, unsigned thread, unsigned bytes, Kind kind) {
        return {time, site << (32 - SITE_BITS) | thread << 7 | bytes << 3 | (unsigned)kind};
    }
    unsigned site() const { return rest >> (32 - SITE_BITS); }
    unsigned thread() const { return rest >> 7 & 1023; }
    unsigned bytes() const { return rest >> 3 & 15; } /* a mask */
    Kind kind() const { return Kind(rest & 7); }
};

/* 34 bytes for each word of 4. The low four bits of a state say which bytes have been written. The
 * rest is a stamp while the word has so many readers that one more would tell nothing new. */
struct Shadow {
    enum { SLOTS = 4, WRITTEN = 15, STAMP = 16 };
    Access (*accesses)[SLOTS] = nullptr;
    uint16_t *states = nullptr;
    size_t words = 0;
    uint32_t owner = 0; /* of shared memory: when the block that it belongs to began */
};

inline char *as_pointer(uintptr_t address) { return __builtin_bit_cast(char *, address); }

struct Region {
    uintptr_t start = 0;
    size_t usable = 0; /* as `bytes`, but 0 where an access needs a second look */
    Shadow shadow;     /* without states if there is nothing to check */
    const uint16_t *stamp = nullptr;

    size_t bytes = 0, margin = 0;
    Space space = Space::device;
    std::string name; /* of a variable, or of the last kernel parameter that pointed here */
    const Site *made_at = nullptr, *freed_at = nullptr;
    std::vector<Shadow> by_seat; /* of shared memory */

    bool is_shared() const { return space == Space::shared || space == Space::dynamic_shared; }
    bool is_for_host_too() const {
        return space == Space::managed || space == Space::managed_variable ||
               space == Space::pinned || space == Space::registered;
    }
    bool holds(uintptr_t address, size_t count) const {
        return address - start < bytes && count <= bytes - (address - start);
    }
    char *at(size_t offset) const { return as_pointer(start + offset); }
    std::string description() const;
};

/* Such as "bytes 8 to 11 of the shared variable 'tile' of 64 bytes". */
std::string describe_bytes(const Region &region, ptrdiff_t offset, size_t bytes);

/* The stamps of global and of shared memory. Renewing one forgets which words are crowded. */
extern uint16_t global_stamp, shared_stamp;
void renew_stamp(uint16_t &stamp);

/* With `memory` null, it is made too. Null if the machine has none left. */
Region *add_region(void *memory, size_t bytes, Space space, const char *name);
void remove_region(Region &region);

struct Lookup {
    Region *region;               /* that has the address in itself or in its margins, or null */
    uintptr_t gap_start, gap_end; /* without a region: the stretch that has none */
};
Lookup locate(uintptr_t address);

/* As locate, but the gap that follows a variable counts as its margin. The host's own data may lie
 * there, so this is not for the host's accesses. */
Region *region_near(uintptr_t address);

std::vector<Region *> all_regions();

/* Changes whenever a gap between regions may have. */
extern unsigned regions_version;

/* Gives a region of shared memory the shadow of the block on this seat, until it leaves. */
void attach_shared(Region &region, size_t seat, uint32_t block_began);
void detach_shared();

void mark_written(Region &region, size_t offset, size_t bytes);
inline bool is_written(const Region &region, size_t offset) {
    return region.shadow.states[offset / 4] >> offset % 4 & 1;
}
void forget_accesses();

} // namespace cuemu
