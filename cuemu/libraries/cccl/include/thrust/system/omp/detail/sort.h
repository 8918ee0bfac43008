/* In place of Thrust's own, which counts on a team of threads. It is the merge sort, since the
 * CPU's radix sort in CCCL 3.0 puts negative ints last. */
#pragma once

#include <thrust/system/detail/sequential/stable_merge_sort.h>
#include <thrust/system/omp/detail/execution_policy.h>

THRUST_NAMESPACE_BEGIN
namespace system::omp::detail {

template <class Policy, class Keys, class Order>
void stable_sort(execution_policy<Policy> &policy, Keys first, Keys end, Order order) {
    system::detail::sequential::stable_merge_sort(policy, first, end, order);
}

template <class Policy, class Keys, class Values, class Order>
void stable_sort_by_key(execution_policy<Policy> &policy, Keys first, Keys end, Values values,
                        Order order) {
    system::detail::sequential::stable_merge_sort_by_key(policy, first, end, values, order);
}

} // namespace system::omp::detail
THRUST_NAMESPACE_END
