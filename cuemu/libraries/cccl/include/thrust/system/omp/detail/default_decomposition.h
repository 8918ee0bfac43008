/* In place of Thrust's own, which has a piece for each core. A long sum of floats in so few pieces
 * would lose digits that a card keeps. */
#pragma once

#include <thrust/system/detail/internal/decompose.h>

THRUST_NAMESPACE_BEGIN
namespace system::omp::detail {

template <class Index>
system::detail::internal::uniform_decomposition<Index> default_decomposition(Index count) {
    return {count, 1, 4096};
}

} // namespace system::omp::detail
THRUST_NAMESPACE_END
