/* No rung, but the least that a launch can do. The rows `launch` and `launch-wait` time it. */
#include "cuda_try.h"
#include "vector_add.h"

static __global__ void count_kernel(unsigned *counter) { *counter += 1; }

int count_launch(unsigned *d_counter) {
    count_kernel<<<1, 1>>>(d_counter);
    return LAUNCH_STATUS();
}
