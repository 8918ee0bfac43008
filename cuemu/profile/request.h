/* A request is one instruction of one warp that uses memory. These work out what it takes. */
#pragma once

#include <cstdint>

namespace cuemu {

constexpr unsigned LANES = 32, BANKS = 32, SECTOR = 32, CACHE_LINE = 128, WIDEST_ACCESS = 16;

enum class Use : uint8_t { load, store, atomic, float_atomic, branch, step };
enum class Where : uint8_t { global, shared, constant, host };

struct Request {
    uint32_t lanes = 0;      /* a mask of those that take part */
    uint64_t address[LANES]; /* of those lanes; of a branch, whether each took it */
    unsigned bytes = 0;      /* for each lane */
    Use use = Use::load;
    Where where = Where::global;
    bool is_volatile = false;

    bool is_atomic() const { return use == Use::atomic || use == Use::float_atomic; }
    uint64_t first_address() const { return address[__builtin_ctz(lanes)]; }

    template <class Visit> void each_address(Visit visit) const {
        for (uint32_t rest = lanes; rest; rest &= rest - 1) visit(address[__builtin_ctz(rest)]);
    }
};

/* The 128-byte lines of memory that a request touches, each with a mask of its 4-byte words. */
struct Footprint {
    explicit Footprint(const Request &request);

    struct Line {
        uint64_t number;
        uint32_t words;
        unsigned sectors() const; /* as a mask */
    } lines[2 * LANES];
    unsigned count = 0, sectors = 0, words = 0;

    /* A bank gives one word a turn. */
    unsigned turns() const;
    /* Turns that wide accesses need anyway are no conflict. */
    unsigned conflicts() const { return turns() - (words + BANKS - 1) / BANKS; }
};

/* The most lanes that have one address. */
unsigned most_at_one_address(const Request &request);
/* The most lanes whose addresses are in one bank, be they equal or not. */
unsigned most_in_one_bank(const Request &request);
/* Whether the lanes' addresses follow no stride, as when they come from a table. */
bool is_irregular(const Request &request);
/* Of a branch. */
uint32_t lanes_that_took(const Request &request);

} // namespace cuemu
