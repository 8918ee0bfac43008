/* A panel is a run of columns. Its kernels do their Gauss-Jordan steps, on the rows that have not
 * yet been a pivot. The n searches follow one another, so they set the pace of the whole inverse.
 *
 * Each block owns a few whole columns, and so can search one without help. At step k, the block
 * that owns column k leads: it sends the column to the others, and goes on without waiting. They
 * follow a step or two behind, and that delay is paid only when the next block's turn begins. */
#pragma once

#include "gemm/launch.cuh"
#include "search.cuh"

constexpr int WIDEST_PANEL = 256; /* unless it is the whole matrix */

/* Blocks can wait for each other only if they all run at once. Where that is not promised, each
 * block has a launch that ends with its own turn, and one more launch does the steps after it. */
enum Steps { ALL_STEPS, THROUGH_MY_TURN, AFTER_MY_TURN };

/* Rows are never exchanged. `order` lists their numbers: first the pivot row of each column that is
 * done, and then the unused rows. A row's place counts from the first of those. */
template <class Real> struct Panel {
    Real *matrix;
    int n, first, width; /* the columns from `first` */
    int *order;          /* null if the panel is the whole matrix */
    int *places;         /* gets the place of each step's pivot */
    Real *history;       /* gets each step's divided pivot row, WIDEST_PANEL values apart */
    Real *mailbox;       /* which has a column every `stride` values */
    Real *copies;        /* for tall_panel.cuh */
    int stride;
    Steps steps;
    int first_block;

    __host__ __device__ int height() const { return n - first; }
    __device__ Real *row_at(int place) const {
        return matrix + (size_t)(first ? order[first + place] : place) * n + first;
    }
    __device__ Real *column(int k) const { return mailbox + k * stride; }
    __device__ unsigned *label(int k) const { return (unsigned *)(column(k + 1) - LABEL); }
};

/* What one block of a launch has to do. Columns and steps count from the panel's first. */
struct Turn {
    int left, count; /* its own columns */
    int from, to;    /* its steps */

    template <class Real> __device__ Turn(const Panel<Real> &p, int block_width) {
        left = (p.first_block + (int)blockIdx.x) * block_width;
        count = min(block_width, p.width - left);
        from = p.steps == AFTER_MY_TURN ? left + count : 0;
        to = p.steps == THROUGH_MY_TURN ? left + count : p.width;
    }
};

/* A panel takes long, so it lets the next kernel start early (see launch.cuh) only near its end. */
inline __device__ void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}
