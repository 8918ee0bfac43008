/* How the blocks of a cluster exchange one value each. Before sm_90, and on the emulator, a cluster
 * is always one block. */
#pragma once

#include "gemm/mbarrier.cuh"

constexpr int WARP = 32, LARGEST_CLUSTER = 8;

/* A barrier across the cluster would wait for all of a thread's earlier stores. Here each value
 * reports its own arrival, and a block waits only for the bytes that it needs.
 *
 * Two sets take turns. A block sends turn k + 2 after it has received everyone's k + 1, which they
 * sent after they had finished with k. */
template <class T> struct Exchange {
    T of_blocks[2][LARGEST_CLUSTER];

#if __CUDA_ARCH__ >= 900
    Mbarrier landed[2];

    __device__ void set_up() {
        if (threadIdx.x == 0) landed[0].set_up(1), landed[1].set_up(1), Mbarrier::publish();
        /* A block must be ready before others write to it. */
        asm volatile("barrier.cluster.arrive.release; barrier.cluster.wait.acquire;" ::: "memory");
    }

    /* The same shared variable in another block of the cluster. */
    static __device__ unsigned in_block(const void *variable, unsigned block) {
        unsigned address = shared_address(variable);
        asm("mapa.shared::cluster.u32 %0, %0, %1;" : "+r"(address) : "r"(block));
        return address;
    }

    /* Every block's `own`. The whole block calls it, with a barrier between two turns. */
    __device__ const T *share(const T &own, int turn) {
        constexpr unsigned PIECES = sizeof(T) / sizeof(uint4);
        if (threadIdx.x == blockDim.x - 1) landed[turn % 2].arrive_expecting(gridDim.x * sizeof(T));
        for (unsigned i = threadIdx.x; i < gridDim.x * PIECES; i += blockDim.x) {
            uint4 piece = ((const uint4 *)&own)[i % PIECES];
            uint4 *to = (uint4 *)&of_blocks[turn % 2][blockIdx.x] + i % PIECES;
            asm volatile("st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.b32 "
                         "[%0], {%1, %2, %3, %4}, [%5];" ::"r"(in_block(to, i / PIECES)),
                         "r"(piece.x), "r"(piece.y), "r"(piece.z), "r"(piece.w),
                         "r"(in_block(&landed[turn % 2], i / PIECES))
                         : "memory");
        }
        landed[turn % 2].wait(turn / 2);
        return of_blocks[turn % 2];
    }

    /* No block may leave while a value that it sent is under way. */
    __device__ void close() {
        asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
    }
#else
    __device__ void set_up() {}
    __device__ const T *share(const T &own, int) { return &own; }
    __device__ void close() {}
#endif
};
