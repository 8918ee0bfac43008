/* Lab 1's kernels past 2^31 values. The data is made and checked on the device, which takes
 * milliseconds. The emulator runs a short array, and so does a GPU without the memory. */
#include "../../../lab1_reduce/rungs/reduce.h"
#include "../../expect.h"

constexpr size_t SPACING = 1009;

__global__ void place_ones(float *in, size_t count) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count;
         i += (size_t)gridDim.x * blockDim.x)
        in[i] = i % SPACING == 0 ? 1 : 0;
}

/* Result i is the sum of inputs 0 to first + i. */
__global__ void find_wrong(const float *out, size_t count, size_t first, int *wrong) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count;
         i += (size_t)gridDim.x * blockDim.x) {
        size_t ones = (first + i) / SPACING + 1;
        if (out[i] != (float)ones) atomicExch(wrong, 1);
    }
}

static void test_kernel(const reduce_kernel &kernel, reduce_algorithm algorithm, reduce_call call) {
    reduce_scratch scratch = {};
    call.algorithm = algorithm;
    call.scratch = &scratch;
    scratch.bytes = kernel.needs(&call).scratch_bytes;
    SUCCEEDS(cudaMalloc(&scratch.d_memory, scratch.bytes));
    SUCCEEDS(cudaMemset(scratch.d_memory, 0, scratch.bytes));
    scratch.calls = ~0U - 1; /* so that the stamp wraps between the two runs */
    size_t results = algorithm == PARTIAL_SUMS ? call.count : 1;
    DeviceArray<int> wrong(1);
    for (int run = 0; run < 2; run++) {
        SUCCEEDS(cudaMemset(call.d_out, 0xFF, results * sizeof(float)));
        EXPECT(kernel.run(&call) == 0);
        find_wrong<<<512, 256>>>((float *)call.d_out, results, call.count - results, wrong.data);
        EXPECT(wrong.read()[0] == 0);
    }
    SUCCEEDS(cudaFree(scratch.d_memory));
}

int main() {
    size_t count = (size_t{1} << 31) + 100003, free_bytes, total_bytes;
    SUCCEEDS(cudaMemGetInfo(&free_bytes, &total_bytes));
#ifdef __CUEMU__
    count = 20011;
#else
    if (free_bytes < 13 * count) {
        count = 20011;
        puts("SKIPPED: 2^31 values need 26 GiB of device memory");
    }
#endif
    float *d_in, *d_out;
    SUCCEEDS(cudaMalloc(&d_in, count * sizeof(float)));
    SUCCEEDS(cudaMalloc(&d_out, count * sizeof(float)));
    place_ones<<<512, 256>>>(d_in, count);
    reduce_call call = {CASCADE, SUM, count, d_in, d_out, nullptr};
    for (const reduce_kernel *kernel :
         {&textbook_kernel, &sequential_kernel, &coarse_kernel, &shuffles_kernel, &tuned_reduction})
        test_kernel(*kernel, CASCADE, call);
    test_kernel(textbook_kernel, MODIFIED_CASCADE, call);
    for (const reduce_kernel *kernel : {&textbook_kernel, &blocks_kernel, &tuned_scan})
        test_kernel(*kernel, PARTIAL_SUMS, call);
    SUCCEEDS(cudaFree(d_in));
    SUCCEEDS(cudaFree(d_out));
}
