/* out of bounds: a function returns its own array, which ends when the function does. */
#include <stdio.h>

__device__ int *digits_of(int number, int *room) {
#ifdef FIXED
    int *digits = room;
#else
    int digits[3]; // <-
#endif
    for (int place = 0; place < 3; place++, number /= 10) digits[place] = number % 10;
    return digits;
}

__global__ void show_digit(int number, int place) {
    int room[3];
    printf("the digit is %d\n", digits_of(number, room)[place]);
}

int main() {
    show_digit<<<1, 1>>>(472, 1);
    cudaDeviceSynchronize();
}
