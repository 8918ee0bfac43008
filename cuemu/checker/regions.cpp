#include "regions.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <sys/mman.h>
#include <utility>

#include "../runtime/format.h"

namespace cuemu {

Epoch global_epoch = {0, 2 * Shadow::STAMP - 1}, shared_epoch = global_epoch;
unsigned regions_version = 1;

namespace {

/* Margins are address space that is never touched. A variable has only the gap that aligns the
 * next. */
constexpr size_t PAGE = 1 << 16, MOST_MARGIN = 1 << 28, VARIABLE_ALIGNMENT = 256;
constexpr size_t MOST_FREED = 512, MOST_FREED_BYTES = size_t{2} << 30;

struct Regions {
    std::mutex lock;
    std::map<uintptr_t, Region *> by_start; /* a Region is never deleted, as caches point to it */
    std::deque<Region *> freed;             /* their addresses are not used again for a while */
    size_t freed_bytes = 0;
    std::vector<Region *> attached;
};

Regions &regions() {
    static Regions *only = new Regions;
    return *only;
}

size_t span_of(const Region &region) {
    return (region.space == Space::dynamic_shared ? SHARED_BYTES_OPT_IN : region.bytes) +
           2 * region.margin;
}

Shadow make_shadow(size_t bytes) {
    size_t words = (bytes + 3) / 4;
    return {make_plane<Access>(words), make_plane<uint16_t>(words),
            make_plane<Access[Shadow::SLOTS - 1]>(words), words};
}

void unlist(const Region &region) {
    regions().by_start.erase(region.start - region.margin);
    if (region.margin) munmap(region.at(0) - region.margin, span_of(region));
}

Lookup look_up(uintptr_t address, size_t slack_of_a_variable) {
    std::lock_guard<std::mutex> hold(regions().lock);
    auto after = regions().by_start.upper_bound(address);
    uintptr_t gap_end = after == regions().by_start.end() ? UINTPTR_MAX : after->first;
    if (after == regions().by_start.begin()) return {nullptr, 0, gap_end};
    auto [low, region] = *--after;
    size_t slack = region->margin || region->space == Space::registered ? 0 : slack_of_a_variable;
    return {address - low < span_of(*region) + slack ? region : nullptr, low + span_of(*region),
            gap_end};
}

template <class Visit> void each_shadow(Visit visit) {
    for (Region *region : all_regions()) {
        if (!region->is_shared()) visit(*region, region->shadow);
        for (Shadow &shadow : region->by_seat) visit(*region, shadow);
    }
}

} // namespace

void *make_zeros(size_t bytes) {
    void *zeros = calloc(bytes, 1);
    if (!zeros)
        give_up(
            "the checker needs several bytes for each on the device, and is out of memory. Use a "
            "smaller size.");
    return zeros;
}

void touch_ahead([[maybe_unused]] const Shadow &shadow, [[maybe_unused]] size_t word) {
#ifdef MADV_POPULATE_WRITE
    if (word + Shadow::WORDS_AHEAD <= shadow.words)
        madvise(as_pointer((uintptr_t)&shadow.first[word] & -4096),
                Shadow::WORDS_AHEAD * sizeof(Access) + 4096, MADV_POPULATE_WRITE);
#endif
}

/* The name at a line that makes several allocations is a helper's, and tells none from another. */
std::string Region::users_name() const {
    std::vector<Region *> all = all_regions();
    bool is_from_a_helper =
        made_at && std::any_of(all.begin(), all.end(), [&](const Region *other) {
            return other != this && other->made_at == made_at;
        });
    return name.empty() || (is_from_a_helper && !parameter.empty()) ? parameter : name;
}

std::string Region::description() const {
    static const char *const kinds[] = {"device allocation",       "managed allocation",
                                        "pinned allocation",       "registered host memory",
                                        "kernel's own allocation", "__device__ variable",
                                        "__constant__ variable",   "__managed__ variable",
                                        "shared variable",         "dynamic shared memory"};
    std::string called = users_name();
    if (!called.empty())
        called =
            " '" + called +
            (parameter.empty() || parameter == called ? "'"
                                                      : "' (the kernel's '" + parameter + "')");
    std::string text = formatted("the %s%s of %zu bytes", kinds[(int)space], called.c_str(), bytes);
    return made_at && made_at->is_users ? text + ", made at " + made_at->text() : text;
}

const char *action_of(Kind kind) {
    static const char *const actions[] = {"read", "write", "volatile read", "volatile write",
                                          "atomic"};
    return actions[(int)kind];
}

void renew(Epoch &epoch, uint32_t since) {
    epoch.since = since;
    if ((epoch.stamp += Shadow::STAMP) >= Shadow::STAMP) return;
    epoch.stamp += Shadow::STAMP;
    each_shadow([&](const Region &region, Shadow &shadow) {
        for (size_t word = 0; region.epoch == &epoch && word < shadow.words; word++)
            if (shadow.states[word] >= Shadow::STAMP) shadow.states[word] = Shadow::STAMP - 1;
    });
}

Region *add_region(void *memory, size_t bytes, Space space, const char *name) {
    size_t margin = memory ? 0 : std::min(PAGE + 2 * bytes, MOST_MARGIN) / PAGE * PAGE;
    if (!memory)
        memory = mmap(nullptr, bytes + 2 * margin, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) return nullptr;
    auto *region = new Region;
    region->start = (uintptr_t)memory + margin;
    region->bytes = bytes;
    region->margin = margin;
    region->space = space;
    region->name = name ? name : "";
    region->epoch = region->is_shared() ? &shared_epoch : &global_epoch;
    if (!region->is_shared()) {
        region->usable = bytes;
        region->shadow = make_shadow(bytes);
        if (space != Space::device && space != Space::heap) mark_written(*region, 0, bytes);
    }
    std::lock_guard<std::mutex> hold(regions().lock);
    regions().by_start[(uintptr_t)memory] = region;
    regions_version++;
    return region;
}

void remove_region(Region &region) {
    for (Access *&plane : region.last_users) free(std::exchange(plane, nullptr));
    free(region.shadow.first);
    free(region.shadow.others);
    free(region.shadow.states);
    region.shadow = {};
    region.usable = 0;
    Regions &all = regions();
    std::lock_guard<std::mutex> hold(all.lock);
    regions_version++;
    if (!region.margin) return unlist(region);
    madvise(region.at(0) - region.margin, span_of(region), MADV_DONTNEED);
    all.freed.push_back(&region);
    all.freed_bytes += span_of(region);
    while (all.freed.size() > MOST_FREED ||
           (all.freed.size() > 1 && all.freed_bytes > MOST_FREED_BYTES)) {
        all.freed_bytes -= span_of(*all.freed.front());
        unlist(*all.freed.front());
        all.freed.pop_front();
    }
}

Lookup locate(uintptr_t address) { return look_up(address, 0); }

Region *region_near(uintptr_t address) { return look_up(address, VARIABLE_ALIGNMENT).region; }

std::vector<Region *> all_regions() {
    std::lock_guard<std::mutex> hold(regions().lock);
    std::vector<Region *> list;
    for (auto [start, region] : regions().by_start) list.push_back(region);
    return list;
}

void attach_shared(Region &region, size_t seat, uint32_t block_began) {
    if (region.usable) return;
    while (region.by_seat.size() <= seat)
        region.by_seat.push_back(
            make_shadow(region.space == Space::shared ? region.bytes : SHARED_BYTES_OPT_IN));
    Shadow &shadow = region.by_seat[seat];
    if (shadow.owner != block_began)
        memset(shadow.states, 0, (region.bytes + 3) / 4 * sizeof *shadow.states);
    shadow.owner = block_began;
    region.shadow = shadow;
    region.usable = region.bytes;
    regions().attached.push_back(&region);
}

void detach_shared() {
    for (Region *region : regions().attached) region->usable = 0;
    regions().attached.clear();
}

void mark_written(Region &region, size_t offset, size_t bytes) {
    uint16_t *states = region.shadow.states;
    size_t end = offset + bytes;
    for (; offset < end && offset % 4; offset++) states[offset / 4] |= 1 << offset % 4;
    for (; offset < end && end % 4; end--) states[(end - 1) / 4] |= 1 << (end - 1) % 4;
    for (size_t word = offset / 4; word < end / 4; word++) states[word] |= Shadow::WRITTEN;
}

void forget_accesses() {
    each_shadow([](Region &region, Shadow &shadow) {
        for (Access *&plane : region.last_users) free(std::exchange(plane, nullptr));
        region.last_use = 0;
        for (size_t word = 0; word < shadow.words; word++)
            for (int i = 0; i < Shadow::SLOTS; i++) shadow.slot(word, i) = {};
        shadow.owner = 0;
    });
}

} // namespace cuemu
