/* printf and assert in kernels. What they print is held until the host waits. */
#include <cstdarg>
#include <cstdlib>
#include <map>
#include <mutex>
#include <printf.h>
#include <string>

#include "block.h"
#include "format.h"

namespace cuemu {
namespace {

/* A GPU's buffer is about this large too, and then loses text. Here it is shown early instead. */
constexpr size_t MOST_HELD = 1 << 23;

struct Output {
    std::mutex lock;
    /* Of the running launch, so that blocks come in order. */
    std::map<size_t, std::string> by_block;
    std::string held;
    size_t bytes = 0;

    void gather() {
        for (const auto &[block, text] : by_block) held += text;
        by_block.clear();
    }

    void show() {
        fwrite(held.data(), 1, held.size(), stdout);
        bytes -= held.size();
        held.clear();
    }
};

Output &output() {
    static Output *only = new Output; /* outlives the program's static destructors */
    return *only;
}

} // namespace

/* On a card it returns the number of its arguments. */
static int count_arguments(const char *format) {
    return (int)parse_printf_format(format, 0, nullptr);
}

int device_printf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    std::string text = vformatted(format, arguments);
    va_end(arguments);
    Block *block = Block::running_or_null();
    if (!block) {
        fwrite(text.data(), 1, text.size(), stdout);
    } else {
        std::lock_guard<std::mutex> hold(output().lock);
        output().by_block[block->number] += text;
        if ((output().bytes += text.size()) > MOST_HELD) output().gather(), output().show();
    }
    if (block) block->yield(); /* a warp prints one statement for all its lanes before the next */
    return block ? count_arguments(format) : (int)text.size();
}

void device_assert_fail(const char *test, const char *file, unsigned line, const char *function) {
    Block *block = Block::running_or_null();
    if (!block) {
        fprintf(stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line, function, test);
        abort();
    }
    fprintf(stderr, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
            file, line, running_kernel, blockIdx.x, blockIdx.y, blockIdx.z, threadIdx.x,
            threadIdx.y, threadIdx.z, test);
    block->abandon(cudaErrorAssert, nullptr);
}

void gather_device_output() {
    std::lock_guard<std::mutex> hold(output().lock);
    output().gather();
}

size_t unshown_device_output() { return output().bytes; }

void show_device_output() {
    std::lock_guard<std::mutex> hold(output().lock);
    output().show();
}

} // namespace cuemu
