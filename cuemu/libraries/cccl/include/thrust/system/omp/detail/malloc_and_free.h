/* In place of Thrust's own, so that device_malloc gives the emulated card's memory. */
#pragma once

#include <cuemu/library_work.h>
#include <thrust/detail/raw_pointer_cast.h>
#include <thrust/system/omp/detail/execution_policy.h>

THRUST_NAMESPACE_BEGIN
namespace system::omp::detail {

inline const bool is_in_use = (cuemu::share_device_with_host(), true);

template <class Policy> void *malloc(execution_policy<Policy> &, size_t bytes) {
    void *start;
    return cudaMalloc(&start, bytes) ? nullptr : start;
}

template <class Policy, class Pointer> void free(execution_policy<Policy> &, Pointer start) {
    cudaFree(thrust::raw_pointer_cast(start));
}

} // namespace system::omp::detail
THRUST_NAMESPACE_END
