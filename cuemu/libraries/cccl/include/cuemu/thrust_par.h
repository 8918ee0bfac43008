/* thrust::cuda::par. An algorithm ends before it returns, so on() need only wait for the stream. */
#pragma once

#include <thrust/system/omp/execution_policy.h>

THRUST_NAMESPACE_BEGIN
namespace cuda {

struct par_t : thrust::system::omp::execution_policy<par_t> {
    par_t on(cudaStream_t stream) const { return cudaStreamSynchronize(stream), *this; }
    template <class Allocator> par_t operator()(Allocator &&) const { return *this; }
};
inline constexpr par_t par, par_nosync;

} // namespace cuda
THRUST_NAMESPACE_END
