/* wrong answer: with no choice of pivot, [[0, 1], [1, 0]] is called singular. */
#include <stdio.h>

__managed__ float a[2][2] = {{0, 1}, {1, 0}}, pivot;

__global__ void choose_pivot() {
#ifdef FIXED
    pivot = fabsf(a[1][0]) > fabsf(a[0][0]) ? a[1][0] : a[0][0];
#else
    pivot = a[0][0];
#endif
}

int main() {
    choose_pivot<<<1, 1>>>();
    cudaDeviceSynchronize();
    puts(pivot == 0 ? "singular" : "not singular");
    return pivot == 0;
}
