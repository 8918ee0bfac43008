/* What the kernels that keep a byte a cell share. */
#pragma once

#include "cuda_try.h"
#include "life.h"

/* Brings a coordinate back onto a torus. False if it is past a dead edge. */
__device__ inline bool bring_inside(int &at, int size, bool torus) {
    if (at >= 0 && at < size) return true;
    if (!torus) return false;
    at = (at % size + size) % size; /* in C, -1 % size is -1 */
    return true;
}

__device__ inline size_t place_of(const life_gpu_field &field, int x, int y, int z) {
    return ((size_t)z * field.size.height + y) * field.pitch + x;
}

/* The row at any coordinates, or NULL past a dead edge. */
__device__ inline const uint8_t *row_at(const life_call &call, int y, int z) {
    bool inside = bring_inside(y, call.cells.size.height, call.torus) &&
                  bring_inside(z, call.cells.size.depth, call.torus);
    return inside ? call.cells.d_bytes + place_of(call.cells, 0, y, z) : nullptr;
}

__device__ inline int state_at(const life_call &call, const uint8_t *row, int x) {
    return row && bring_inside(x, call.cells.size.width, call.torus) ? row[x] : 0;
}

/* How far the neighbourhood reaches left and right in the row at (dy, dz). Below 0 it has no cell
 * in that row. */
__device__ inline int reach_of(int radius, bool diamond, int dy, int dz) {
    return diamond ? radius - abs(dy) - abs(dz) : radius;
}

__device__ inline void write_next(const life_call &call, int x, int y, int z, int sum) {
    size_t place = place_of(call.cells, x, y, z);
    int ground = call.d_ground ? call.d_ground[place] : 0, state = call.cells.d_bytes[place];
    call.d_next[place] =
        call.table.d_table[(ground * call.table.states + state) * call.table.sums + sum];
}

inline dim3 grid_for(life_size size, int across, int down) {
    return dim3(blocks_for(size.width, across), blocks_for(size.height, down), size.depth);
}
