/* race: cudaMemcpyAsync returns at once, so the host reads its buffer before the copy is done. */
#include <stdio.h>

__global__ void answer(int *out) { *out = 42; }

int main() {
    int *d_out, *pinned;
    cudaMalloc(&d_out, sizeof(int));
    cudaMallocHost(&pinned, sizeof(int));
    *pinned = 0;
    answer<<<1, 1>>>(d_out);
    cudaMemcpyAsync(pinned, d_out, sizeof(int), cudaMemcpyDeviceToHost); // <-
#ifdef FIXED
    cudaDeviceSynchronize();
#endif
    printf("the answer is %d\n", *pinned); // <-
    cudaFreeHost(pinned);
    cudaFree(d_out);
}
