/* Choosing the kernel and the width of the panel that starts at a column, and launching it. */
#pragma once

#include <algorithm>

#include "../inverse.h"
#include "register_panel.cuh"
#include "tall_panel.cuh"

template <class Real> struct PanelPlan {
    void (*kernel)(Panel<Real>) = nullptr;
    int threads = 0, block_width = 1;
    int stride = 0; /* of the mailbox: the height, rounded up to fill the threads, and a label */
    int width = 0;
    bool takes_turns, is_tall = false;
    bool is_whole = false; /* the one panel of a small matrix */

    /* A thread has 64 to 96 registers for the matrix. The more rows it holds, the shorter they are.
     */
    PanelPlan(int n, int first, inverse_tuning tuning) : takes_turns(tuning.takes_turns) {
        constexpr bool F32 = sizeof(Real) == sizeof(float);
        constexpr int PACK = PACKED<Real>;
        int height = n - first, most = tuning.panel_threads;
        consider<1, WARP, WARP, false>(height, most);
        consider<4, 4 * PACK, 512, true>(height, most);
        consider<12, 2 * PACK, 384, true>(height, most);
        consider<16, PACK, 512, F32>(height, most);
        if constexpr (F32) consider<32, 2, 512, false>(height, most);
        if (!kernel) {
            kernel = panel_in_cache<Real>, is_tall = true;
            threads = std::clamp(most, WARP, TALL_THREADS);
            stride =
                blocks_for(height, WARP * PIECE_COUNT<Real>) * WARP * PIECE_COUNT<Real> + LABEL;
        }
        width = tuning.panel_blocks * block_width;
        is_whole &= first == 0 && width >= n && (n <= block_width || !takes_turns);
        int to_end_of_band = tuning.band_width - first % tuning.band_width;
        width = is_whole ? n : std::min({width, WIDEST_PANEL, to_end_of_band, height});
    }

    template <int ROWS, int WIDTH, int MOST_THREADS, bool AHEAD>
    void consider(int height, int most) {
        int needed = blocks_for(height, ROWS * WARP) * WARP;
        if (kernel || needed > std::min(most, MOST_THREADS)) return;
        kernel = panel_in_registers<Real, ROWS, WIDTH, MOST_THREADS, AHEAD>;
        threads = needed, block_width = WIDTH, stride = ROWS * needed + LABEL;
        is_whole = ROWS * MOST_THREADS <= LARGEST_WHOLE;
    }

    /* The column after the last is asked for, though never used. */
    size_t mailbox_bytes() const { return (size_t)(width + 1) * stride * sizeof(Real); }

    /* A cooperative launch is CUDA's promise that all the blocks run at once. */
    int launch(Panel<Real> panel, cudaStream_t stream) const {
        unsigned blocks = blocks_for(width, block_width);
        if (blocks == 1) return start(kernel, {1, (unsigned)threads, stream, false, false}, panel);
#ifndef __CUEMU__
        void *arguments[] = {&panel};
        if (!takes_turns)
            return CUDA_STATUS(
                cudaLaunchCooperativeKernel((void *)kernel, blocks, threads, arguments, 0, stream));
#endif
        for (panel.steps = THROUGH_MY_TURN; panel.first_block < (int)blocks; panel.first_block++)
            kernel<<<1, threads, 0, stream>>>(panel);
        panel.steps = AFTER_MY_TURN, panel.first_block = 0;
        kernel<<<blocks - 1, threads, 0, stream>>>(panel);
        return LAUNCH_STATUS();
    }
};
