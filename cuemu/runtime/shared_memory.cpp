#include "shared_memory.h"

#include <cstdlib>
#include <cstring>

#include "../include/cuemu/atomics.h"
#include "block.h"
#include "runtime.h"

namespace cuemu {

__thread unsigned long current_launch;

namespace {

constexpr int POISON = 0xFF;
/* An overrun lands here, not in the C library's bookkeeping. */
constexpr size_t SPARE_BYTES = 1 << 16;

struct Span {
    void *data;
    size_t bytes;
};

struct Arena {
    std::vector<Span> at_file_scope;
    std::vector<Span> in_use; /* only grows during a launch, so saved images stay valid */
    size_t static_bytes = 0, static_limit = 0;
};

thread_local Arena arena;

void *allocate(size_t bytes, const char *name) {
    if (observer)
        return observer->allocate(bytes, name ? Space::shared : Space::dynamic_shared, name);
    void *data;
    if (posix_memalign(&data, 1024, bytes + SPARE_BYTES) != 0)
        give_up("no memory for a __shared__ variable.");
    return data;
}

void put_in_use(Span span) {
    memset(span.data, POISON, span.bytes);
    arena.in_use.push_back(span);
}

} // namespace

void *dynamic_shared() {
    static thread_local void *data = allocate(SHARED_BYTES_OPT_IN, nullptr);
    return data;
}

SharedVariable::SharedVariable(const char *variable, size_t size, bool at_file_scope)
    : name(variable), bytes(size), data(allocate(size, variable)) {
    if (!at_file_scope) return;
    arena.at_file_scope.push_back({data, bytes});
    put_in_use({data, bytes});
}

void SharedVariable::enlist() {
    arena.static_bytes += bytes;
    if (arena.static_bytes > arena.static_limit)
        Block::running().abandon(cudaErrorInvalidValue, "it has too much shared memory");
    launch = current_launch;
    put_in_use({data, bytes});
}

void shared_begin_launch(size_t dynamic_bytes, size_t limit) {
    current_launch++;
    arena.in_use = arena.at_file_scope;
    arena.in_use.push_back({dynamic_shared(), dynamic_bytes});
    arena.static_bytes = 0;
    arena.static_limit = std::min(SHARED_BYTES, limit - dynamic_bytes);
}

bool lies_in_shared_memory(const void *address) {
    return std::any_of(arena.in_use.begin(), arena.in_use.end(), [=](Span span) {
        return (size_t)(static_cast<const char *>(address) - static_cast<char *>(span.data)) <
               span.bytes;
    });
}

void shared_save(std::vector<char> &image) {
    image.clear();
    for (Span span : arena.in_use) {
        const char *data = static_cast<const char *>(span.data);
        image.insert(image.end(), data, data + span.bytes);
    }
}

void shared_restore(const std::vector<char> &image) {
    size_t at = 0;
    for (Span span : arena.in_use) {
        if (at < image.size()) memcpy(span.data, &image[at], span.bytes);
        else memset(span.data, POISON, span.bytes);
        at += span.bytes;
    }
}

} // namespace cuemu
