/* In place of Thrust's own, so that a device_vector lies in the emulated card's memory. */
#pragma once

#include <new>
#include <thrust/mr/fancy_pointer_resource.h>
#include <thrust/mr/new.h>
#include <thrust/system/omp/pointer.h>

namespace cuemu {

template <Space SPACE> struct ThrustMemory final : thrust::mr::memory_resource<> {
    void *do_allocate(size_t bytes, size_t /*alignment*/ = 0) override {
        void *start;
        if (SPACE == Space::device ? cudaMalloc(&start, bytes) : cudaMallocManaged(&start, bytes))
            throw std::bad_alloc();
        return start;
    }
    void do_deallocate(void *start, size_t /*bytes*/, size_t /*alignment*/ = 0) override {
        cudaFree(start);
    }
};

} // namespace cuemu

THRUST_NAMESPACE_BEGIN
namespace system::omp {
using memory_resource =
    mr::fancy_pointer_resource<cuemu::ThrustMemory<cuemu::Space::device>, pointer<void>>;
using universal_memory_resource =
    mr::fancy_pointer_resource<cuemu::ThrustMemory<cuemu::Space::managed>, universal_pointer<void>>;
using universal_host_pinned_memory_resource = universal_memory_resource;
} // namespace system::omp
THRUST_NAMESPACE_END
