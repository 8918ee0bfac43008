/* wrong answer: Newton's method is stopped when z is small, but the roots lie on |z| = 1. */
#include <stdio.h>

__managed__ int steps;

__global__ void newton(double z) {
#ifdef FIXED
    for (; steps < 99 && fabs(z * z * z - 1) >= 1e-4; steps++) z -= (z * z * z - 1) / (3 * z * z);
#else
    for (; steps < 99 && fabs(z) >= 1e-4; steps++) z -= (z * z * z - 1) / (3 * z * z);
#endif
}

int main() {
    newton<<<1, 1>>>(2);
    cudaDeviceSynchronize();
    printf("%d steps\n", steps);
    return steps == 99;
}
