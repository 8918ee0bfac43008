/* The memory that the checker watches, and what it remembers of each word. */
#pragma once

#include <algorithm>
#include <cstdlib>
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
    void add_bytes(unsigned mask) { rest |= mask << 3; }
};

/* Calls `visit` with each word of a range, and with the access as far as it touches that word. */
template <class Visit> void each_word(size_t offset, size_t bytes, Access access, Visit visit) {
    for (size_t end = offset + bytes, count; offset < end; offset += count) {
        count = std::min(4 - offset % 4, end - offset);
        Access part = access;
        part.add_bytes(((1U << count) - 1) << offset % 4);
        visit(offset / 4, part);
    }
}

/* Zeros that take no memory until they are touched. free() releases them. */
void *make_zeros(size_t bytes);
template <class T> T *make_plane(size_t words) {
    return static_cast<T *>(make_zeros(words * sizeof(T)));
}

/* Up to four accesses for each word of 4 bytes. Most words meet only one thread in a launch, so the
 * first access is kept apart, and the room for the others is often never touched.
 *
 * The low four bits of a state say which bytes have been written, and the next that there may be
 * others. The rest is a stamp while the word has so many readers that one more tells nothing. */
struct Shadow {
    enum { SLOTS = 4, WRITTEN = 15, HAS_OTHERS = 16, STAMP = 32, WORDS_AHEAD = 1 << 14 };
    Access *first = nullptr;
    uint16_t *states = nullptr;
    Access (*others)[SLOTS - 1] = nullptr;
    size_t words = 0;
    uint32_t owner = 0; /* of shared memory: when the block that it belongs to began */

    int slots_at(size_t word) const { return states[word] & HAS_OTHERS ? SLOTS : 1; }
    Access &slot(size_t word, int i) const { return i ? others[word][i - 1] : first[word]; }
};

/* Gets the pages for the next first accesses at one go, which is far quicker than one by one. */
void touch_ahead(const Shadow &shadow, size_t word);

/* What holds for all global memory, or for all shared memory, from some moment on. */
struct Epoch {
    uint32_t since; /* every earlier access is sure to come before those from now on */
    uint16_t stamp;
};
extern Epoch global_epoch, shared_epoch;
/* It also forgets which words are crowded. */
void renew(Epoch &epoch, uint32_t since);

inline char *as_pointer(uintptr_t address) { return __builtin_bit_cast(char *, address); }

struct Region {
    uintptr_t start = 0;
    size_t usable = 0; /* as `bytes`, but 0 where an access needs a second look */
    Shadow shadow;     /* without states if there is nothing to check */
    const Epoch *epoch = nullptr;

    size_t bytes = 0, margin = 0;
    Space space = Space::device;
    std::string name;      /* of a variable, or of the pointer that an allocation was made for */
    std::string parameter; /* the last one of a kernel's that pointed here */
    const Site *made_at = nullptr, *freed_at = nullptr;
    std::vector<Shadow> by_seat; /* of shared memory */
    Access *last_users[3] = {};  /* see overlaps.h */
    uint32_t last_use = 0;

    bool is_shared() const { return space == Space::shared || space == Space::dynamic_shared; }
    bool is_for_host_too() const {
        return space == Space::managed || space == Space::managed_variable ||
               space == Space::pinned || space == Space::registered;
    }
    bool holds(uintptr_t address, size_t count) const {
        return address - start < bytes && count <= bytes - (address - start);
    }
    char *at(size_t offset) const { return as_pointer(start + offset); }
    std::string users_name() const;
    std::string description() const;
};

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
