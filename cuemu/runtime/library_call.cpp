#include "library_call.h"

#include <memory>

#include "../include/cuemu/library_work.h"
#include "separation.h"

namespace cuemu {
namespace {

bool is_sound(const char *call, const LibraryOperand &operand) {
    std::optional<Allocation> found = allocation_at(operand.start);
    if (!found || found->is_symbol_by_name())
        report_fault("%s of %s is not device memory. Pass a pointer from cudaMalloc.", operand.role,
                     call);
    else if (operand.span() > found->room_from(operand.start))
        report_fault("%s of %s needs %zu bytes, and its allocation has only %zu.", operand.role,
                     call, operand.span(), found->room_from(operand.start));
    else return true;
    return false;
}

} // namespace

bool use_operands(const char *call, const Operands &operands) {
    for (const LibraryOperand &operand : operands) {
        if (!operand.span() ||
            (observer ? observer->library_uses(call, operand) : is_sound(call, operand)))
            continue;
        set_sticky_error(cudaErrorIllegalAddress);
        return false;
    }
    return true;
}

cudaError_t call_library(const char *call, cudaStream_t stream, Operands operands,
                         std::function<void()> action) {
    if (cudaError_t error = require_stream(stream)) return error;
    return issue({Work::Kind::other, call}, stream, Pace::queued,
                 [call, operands = std::move(operands), action = std::move(action)] {
                     if (!observer) open_device_memory();
                     if (use_operands(call, operands)) action();
                 });
}

thread_local bool is_in_library_work;

cudaError_t issue_library_work(const char *call, cudaStream_t stream, LibraryWork *work) {
    return call_library(call, stream, {}, [kept = std::shared_ptr<LibraryWork>(work)] {
        is_in_library_work = true;
        kept->run();
        is_in_library_work = false;
    });
}

void share_device_with_host() {
    if (observer) return;
    run_work_at_once();
    keep_device_memory_open();
}

} // namespace cuemu
