#include "request.h"

#include <algorithm>

namespace cuemu {

unsigned Footprint::Line::sectors() const {
    unsigned mask = 0;
    for (unsigned sector = 0; sector < 4; sector++)
        if (words >> 8 * sector & 0xFF) mask |= 1U << sector;
    return mask;
}

Footprint::Footprint(const Request &request) {
    uint64_t highest = 0;
    auto add = [&](uint64_t number, uint32_t mask) {
        unsigned at = count;
        if (number <= highest)
            while (at > 0 && lines[at - 1].number != number) at--;
        if (number <= highest && at > 0) lines[at - 1].words |= mask;
        else lines[count++] = {number, mask};
        highest = std::max(highest, number);
    };
    request.each_address([&](uint64_t address) {
        uint64_t length = (address % 4 + request.bytes + 3) / 4,
                 mask = ((uint64_t{1} << length) - 1) << address % CACHE_LINE / 4;
        add(address / CACHE_LINE, (uint32_t)mask);
        if (mask >> 32) add(address / CACHE_LINE + 1, (uint32_t)(mask >> 32));
    });
    for (const Line *line = lines; line < lines + count; line++) {
        sectors += __builtin_popcount(line->sectors());
        words += __builtin_popcount(line->words);
    }
}

unsigned Footprint::turns() const {
    uint32_t banks_with_more_than[2 * LANES];
    unsigned most = 0;
    for (const Line *line = lines; line < lines + count; line++) {
        uint32_t rising = line->words;
        for (unsigned level = 0; rising && level < most; level++) {
            uint32_t taken = banks_with_more_than[level] & rising;
            banks_with_more_than[level] |= rising;
            rising = taken;
        }
        if (rising) banks_with_more_than[most++] = rising;
    }
    return most;
}

unsigned most_at_one_address(const Request &request) {
    uint64_t sorted[LANES];
    unsigned count = 0, most = 1;
    request.each_address([&](uint64_t address) { sorted[count++] = address; });
    std::sort(sorted, sorted + count);
    for (unsigned i = 1, run = 1; i < count; i++)
        most = std::max(most, run = sorted[i] == sorted[i - 1] ? run + 1 : 1);
    return most;
}

unsigned most_in_one_bank(const Request &request) {
    unsigned in_bank[BANKS] = {}, most = 0;
    request.each_address(
        [&](uint64_t address) { most = std::max(most, ++in_bank[address / 4 % BANKS]); });
    return most;
}

bool is_irregular(const Request &request) {
    uint64_t strides[4], before = request.first_address();
    unsigned count = 0;
    request.each_address([&](uint64_t address) {
        uint64_t stride = address - before;
        before = address;
        if (stride && count < 4 && std::find(strides, strides + count, stride) == strides + count)
            strides[count++] = stride;
    });
    return count == 4;
}

uint32_t lanes_that_took(const Request &request) {
    uint32_t took = 0;
    for (uint32_t rest = request.lanes; rest; rest &= rest - 1)
        if (request.address[__builtin_ctz(rest)]) took |= rest & -rest;
    return took;
}

} // namespace cuemu
