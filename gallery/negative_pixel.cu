/* warning: arithmetic: a negative float becomes a byte, and a card and a CPU disagree on which. */
#include <stdio.h>

__global__ void darken(float brightness) {
#ifdef FIXED
    unsigned char pixel = (unsigned char)fmaxf(brightness - 40, 0);
#else
    unsigned char pixel = (unsigned char)(brightness - 40); // <-
#endif
    printf("the pixel is %d\n", pixel);
}

int main() {
    darken<<<1, 1>>>(30);
    cudaDeviceSynchronize();
}
