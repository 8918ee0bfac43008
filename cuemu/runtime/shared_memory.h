/* One worker's shared memory. As on a GPU, every block finds it at the same addresses. */
#pragma once

#include <cstddef>
#include <vector>

namespace cuemu {

/* `limit` is the most that static and dynamic shared memory may take together. */
void shared_begin_launch(size_t dynamic_bytes, size_t limit);

/* For taking turns between unfinished blocks. An empty image fills it with NaN, so that a value
 * which nothing wrote spoils the result. */
void shared_save(std::vector<char> &image);
void shared_restore(const std::vector<char> &image);

} // namespace cuemu
