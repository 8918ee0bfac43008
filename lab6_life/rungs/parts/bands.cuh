/* Sharing out a field of bits among the lanes of warps.
 *
 * The field is cut into bands of rows, and a lane walks down one group of one band. The lanes take
 * the groups of the first band, then those of the second, and so on. Lanes side by side trade their
 * edge words by shuffles. Where one band meets the next, the wrong neighbour spoils only ghosts.
 * The first and last lane of a warp only feed the others, so 30 of 32 give results. */
#pragma once

#include "bits.cuh"

constexpr int THREADS = 128, WRITING_LANES = 30, WRITERS_A_BLOCK = THREADS / 32 * WRITING_LANES;
constexpr unsigned WHOLE_WARP = ~0U;

__host__ __device__ constexpr int lesser(int a, int b) { return a < b ? a : b; }

struct Bands {
    int groups, height, rows, per_layer, writers;
    bool wraps;

    /* The bands are as tall as they can be while the whole card is busy, in one wave of blocks. */
    Bands(const life_call &call, int blocks_a_multiprocessor, int least_rows) {
        groups = groups_a_row(call.cells.size.width);
        wraps = wraps_by_groups(call);
        height = call.cells.size.height;
        int columns = groups * call.cells.size.depth;
        int wanted = call.multiprocessors * blocks_a_multiprocessor * WRITERS_A_BLOCK / columns;
        rows = blocks_for(height, wanted > 0 ? wanted : 1);
        if (rows < least_rows) rows = lesser(least_rows, height);
        per_layer = blocks_for(height, rows);
        writers = per_layer * columns;
    }

    int blocks() const { return blocks_for(writers, WRITERS_A_BLOCK); }
};

/* One lane's share. */
struct Band {
    bool warp_is_idle;
    int group, group_read, top, z;
    unsigned rows_to_write;

    __device__ explicit Band(const Bands &bands) {
        int lane = (int)threadIdx.x % 32, warp = (int)(blockIdx.x * THREADS + threadIdx.x) / 32;
        int writer = warp * WRITING_LANES + lane - 1;
        bool writes = lane >= 1 && lane <= WRITING_LANES && writer < bands.writers;
        warp_is_idle = warp * WRITING_LANES >= bands.writers;
        writer = min(max(writer, 0), bands.writers - 1);
        group = writer % bands.groups;
        group_read = group_to_read(group, bands.groups, bands.wraps);
        top = writer / bands.groups % bands.per_layer * bands.rows;
        z = writer / bands.groups / bands.per_layer;
        rows_to_write = writes ? min(bands.rows, bands.height - top) : 0;
    }
};

/* A row or a layer at most MOST_RADIUS outside the field. On a torus it comes back inside. */
__device__ inline int wrap_if(bool torus, int at, int size) {
    return torus ? (at + MOST_RADIUS * size) % size : at;
}

__device__ inline bool is_inside(int at, int size) { return (unsigned)at < (unsigned)size; }
