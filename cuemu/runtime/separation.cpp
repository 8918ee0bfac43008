#include "separation.h"

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

namespace cuemu {
namespace {

/* A kernel that runs off an array lands in a margin, which is a whole number of pages anywhere. */
constexpr size_t MARGIN = 1 << 16;
constexpr size_t LARGE = 8 << 20;

bool is_open, stays_open;
struct sigaction earlier_handler;

size_t span_of(size_t bytes) { return (bytes + bytes / 4) / MARGIN * MARGIN + 3 * MARGIN; }

void protect(const char *first, const char *end, int rights) {
    static const auto page = (uintptr_t)sysconf(_SC_PAGESIZE);
    first -= (uintptr_t)first % page;
    if (first < end && mprotect(const_cast<char *>(first), (size_t)(end - first), rights) != 0)
        give_up("the system has no room for the device's memory. Make fewer allocations.");
}

/* On a card, a variable's name in host code is a second variable, which kernels never see. */
void change_sides(int rights) {
    const char *first = nullptr, *end = nullptr; /* neighbours are done with one call */
    for (const Allocation &allocation : all_allocations()) {
        if (allocation.other_copy)
            std::swap_ranges(allocation.start, allocation.start + allocation.bytes,
                             allocation.other_copy);
        if (allocation.space != Space::device) continue;
        if (allocation.start - MARGIN != end) {
            protect(first, end, rights);
            first = allocation.start - MARGIN;
        }
        end = allocation.start - MARGIN + span_of(allocation.bytes);
    }
    protect(first, end, rights);
}

void on_bad_access(int number, siginfo_t *cause, void *context) {
    std::optional<Allocation> found = is_open ? std::nullopt : allocation_at(cause->si_addr);
    if (found)
        report_fault("the host code used device memory directly, at byte %zu of an allocation of "
                     "%zu bytes. Only kernels can. Copy it with cudaMemcpy, or allocate it with "
                     "cudaMallocManaged.",
                     found->bytes - found->room_from(cause->si_addr), found->bytes);
    if (earlier_handler.sa_flags & SA_SIGINFO) earlier_handler.sa_sigaction(number, cause, context);
    else if (found) _exit(EXIT_FAULT);
    else sigaction(number, &earlier_handler, nullptr); /* which gets it when it happens again */
}

bool watch_for_bad_accesses() {
    struct sigaction action = {};
    action.sa_sigaction = on_bad_access;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
    return sigaction(SIGSEGV, &action, &earlier_handler) == 0;
}

} // namespace

char *map_with_margins(size_t bytes) {
    void *block =
        mmap(nullptr, span_of(bytes), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED) return nullptr;
    /* Large pages are quicker to fill, to open and to close. A refusal does no harm. */
    if (bytes >= LARGE) madvise(block, span_of(bytes), MADV_HUGEPAGE);
    return static_cast<char *>(block) + MARGIN;
}

void unmap(const Allocation &allocation) {
    munmap(allocation.start - MARGIN, span_of(allocation.bytes));
}

void close_new_allocation(const Allocation &allocation) {
    [[maybe_unused]] static const bool is_watching = watch_for_bad_accesses();
    if (stays_open) return;
    const char *first = allocation.start - MARGIN;
    protect(first, first + span_of(allocation.bytes), PROT_NONE);
}

void open_device_memory() {
    if (!is_open) change_sides(PROT_READ | PROT_WRITE);
    is_open = true;
}

void keep_device_memory_open() {
    open_device_memory();
    stays_open = true;
}

void close_device_memory() {
    if (stays_open) return;
    if (is_open) change_sides(PROT_NONE);
    is_open = false;
}

OpenRange::OpenRange(const void *start, size_t bytes) {
    std::optional<Allocation> found = observer || is_open ? std::nullopt : allocation_at(start);
    if (found && found->other_copy) open_device_memory();
    if (!found || found->space != Space::device) return;
    first = static_cast<const char *>(start);
    protect(first, end = first + bytes, PROT_READ | PROT_WRITE);
}

OpenRange::~OpenRange() {
    if (!is_open) protect(first, end, PROT_NONE);
}

} // namespace cuemu
