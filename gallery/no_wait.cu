/* race: a launch returns at once, so the host reads managed memory too early. */
#include <stdio.h>

__global__ void answer(int *out) {
    *out = 42; // <-
}

int main() {
    int *out;
    cudaMallocManaged(&out, sizeof *out);
    answer<<<1, 1>>>(out);
#ifdef FIXED
    cudaDeviceSynchronize();
#endif
    printf("the answer is %d\n", *out); // <-
    cudaFree(out);
}
