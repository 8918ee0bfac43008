/* The waits of cooperative groups that are wider than a warp. */
#include "block.h"

namespace cuemu {

/* It takes turns with the other threads until its whole tile has come. */
const void *const *Block::meet_tile(unsigned size, const void *own) {
    unsigned thread = up_to_date()->thread, first = thread & -size;
    /* The tiles of all sizes are numbered as the nodes of a binary tree. */
    TileMeeting &tile = tile_meetings[(MAX_THREADS + first) / size];
    if (first + size > threads)
        abandon(cudaErrorLaunchFailure, "the block's size is no multiple of the tile's");
    brought[thread] = own;
    unsigned round = tile.round;
    at_tiles++;
    if (++tile.arrived == size) at_tiles -= size, tile = {0, round + 1};
    while (tile.round == round) {
        if (started == threads && at_tiles == ready_end - ready_begin + 1)
            abandon(cudaErrorLaunchFailure,
                    "deadlock: some threads of a tile never reach its sync()");
        yield();
    }
    return brought + first;
}

unsigned Block::meeting_flag(unsigned size) {
    if (size == 0) return grid_round % 2;
    unsigned node = (MAX_THREADS + up_to_date()->thread) / size;
    return 2 * node + tile_meetings[node].round % 2;
}

void Block::meet_grid() {
    if (!is_cooperative_launch())
        abandon(cudaErrorLaunchFailure,
                "a grid's sync() needs a launch by cudaLaunchCooperativeKernel");
    make_ready(up_to_date());
    grid_round++;
    state = State::at_grid_barrier;
    switch_to(back_to_host());
}

const void *const *meet_tile(unsigned threads, const void *own) {
    return Block::running().meet_tile(threads, own);
}
unsigned meeting_flag(unsigned threads) { return Block::running().meeting_flag(threads); }
void meet_grid() { Block::running().meet_grid(); }

} // namespace cuemu
