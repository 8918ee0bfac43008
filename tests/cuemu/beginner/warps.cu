#include <stdio.h>

__managed__ unsigned out[8][32];

__global__ void warp() {
    unsigned lane = threadIdx.x, sum = lane;
    for (int d = 1; d < warpSize; d *= 2) {
        unsigned other = __shfl_up_sync(0xffffffff, sum, d);
        if (lane >= d) sum += other;
    }
    out[0][lane] = sum;
    out[1][lane] = __popc(__ballot_sync(0xffffffff, lane % 3 == 0) & ((1u << lane) - 1));
    out[2][lane] = __shfl_sync(0xffffffff, lane, 2, 8) + __any_sync(0xffffffff, lane == 7) +
                   __all_sync(0xffffffff, lane < 7);
    out[3][lane] = __match_any_sync(0xffffffff, lane / 12);
    __syncwarp();
    if (lane % 4 == 1) out[4][lane] = __activemask();
    out[5][lane] = __brev(lane) + __byte_perm(0x03020100, 0x07060504, lane % 8 * 0x1001);
}

int main() {
    warp<<<1, 32>>>();
    cudaDeviceSynchronize();
    for (int row = 0; row < 6; row++)
        printf("%x %x %x %x\n", out[row][0], out[row][5], out[row][13], out[row][31]);
}
