/* A thread's part of its block's columns: ROWS rows of WIDTH values, all in registers. */
#pragma once

#include "panel.cuh"

template <class Real, int WIDTH> struct alignas(16) PivotRow { Real v[WIDTH], pivot; };

template <class Real, int ROWS, int WIDTH> struct Rows {
    using Column = Share<Real, ROWS>;
    static constexpr int PACK = PACKED<Real> < WIDTH ? PACKED<Real> : WIDTH;
    Real v[ROWS][WIDTH];

    /* A warp's rows are neighbours, and a thread has every 32nd of them. */
    static __device__ int place(int r) {
        return (int)(threadIdx.x / WARP * WARP * ROWS + threadIdx.x % WARP) + r * WARP;
    }

    /* The r with that place, or ROWS or more if the row is another thread's. */
    static __device__ unsigned row_with(unsigned wanted) {
        unsigned past_first = wanted - place(0);
        return past_first / WARP | past_first << 27;
    }

    /* To the matrix or from it. Register j stands for the block's column j - shift. */
    template <bool STORE>
    __device__ __forceinline__ void move(const Panel<Real> &p, Turn turn, int shift) {
        bool packs =
            turn.count == WIDTH && (p.n | p.first) % PACK == 0 && (size_t)p.matrix % 16 == 0;
        int numbers[ROWS];
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            numbers[r] = p.first && place(r) < p.height() ? p.order[p.first + place(r)] : place(r);
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            if (place(r) >= p.height()) break;
            Real *row = p.matrix + (size_t)numbers[r] * p.n + p.first + turn.left;
#pragma unroll
            for (int j = 0; j < WIDTH && packs; j += PACK) {
                Pack<Real, PACK> &in_matrix = *(Pack<Real, PACK> *)(row + j), pack;
                if (!STORE) pack = in_matrix;
#pragma unroll
                for (int i = 0; i < PACK; i++)
                    STORE ? pack.v[i] = v[r][j + i] : v[r][j + i] = pack.v[i];
                if (STORE) in_matrix = pack;
            }
#pragma unroll
            for (int j = 0; j < WIDTH && !packs; j++)
                if (j >= shift && j - shift < turn.count)
                    STORE ? row[j - shift] = v[r][j] : v[r][j] = row[j - shift];
        }
    }

    /* Moves out row r, from register LEFT on. It leaves 0 with a factor of -1, so the elimination
     * brings the row back divided. Registers have no addresses, so the row is found by halving. */
    template <int LEFT, int FROM = 0, int TO = ROWS>
    __device__ __forceinline__ void take(unsigned r, Column &factors, PivotRow<Real, WIDTH> &row) {
        if constexpr (TO - FROM > 1) {
            constexpr int MIDDLE = (FROM + TO) / 2;
            if (r < MIDDLE) take<LEFT, FROM, MIDDLE>(r, factors, row);
            else take<LEFT, MIDDLE, TO>(r, factors, row);
        } else {
            row.pivot = factors.v[FROM];
#pragma unroll
            for (int j = LEFT; j < WIDTH; j++) row.v[j] = v[FROM][j];
#ifndef __CUEMU__ /* If the branches looked alike, the compiler would merge them by copying. */
            asm volatile("// row %0" ::"n"(FROM) : "memory");
#endif
            factors.v[FROM] = -1;
#pragma unroll
            for (int j = LEFT; j < WIDTH; j++) v[FROM][j] = 0;
        }
    }

    /* Column j less a multiple of the factors. */
    __device__ __forceinline__ Column eliminated(int j, const Column &factors,
                                                 Real multiple) const {
        Column result;
#pragma unroll
        for (int r = 0; r < ROWS; r++) result.v[r] = fma(-factors.v[r], multiple, v[r][j]);
        return result;
    }

    __device__ __forceinline__ void set(int j, const Column &column) {
#pragma unroll
        for (int r = 0; r < ROWS; r++) v[r][j] = column.v[r];
    }
};
