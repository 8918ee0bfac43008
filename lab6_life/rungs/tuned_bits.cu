/* Rung 4, for two states on 8 neighbours: many generations a launch.
 * Rung 3 waits for memory. Here a lane walks down a band of rows with a pipeline in its registers.
 * Each row that it reads goes into the first stage, which then knows the row above, one generation
 * on. That goes into the second stage, and so on, and what leaves the last is written.
 *
 * Lanes side by side trade their edge words by shuffles. The first and last lane of a warp only
 * feed the others, so 30 of 32 give results, and a band reads a few rows more than it writes. No
 * other work is done twice. */
#include <algorithm>

#include "adders.cuh"

constexpr int THREADS = 128, WRITING_LANES = 30, SHORTEST_BAND = 4;
constexpr unsigned WHOLE_WARP = ~0U;

/* B3/S23 in six instructions. A search found this network; the tests try all 512 neighbourhoods. */
struct Conway {
    __device__ uint32_t operator()(Count above, Count middle, Count below, uint32_t cells) const {
        uint32_t ones_agree = logic<0x81>(above.ones, middle.ones, below.ones);
        uint32_t even = logic<0x69>(above.ones, middle.ones, below.ones);
        uint32_t not_one_two = logic<0xE9>(above.twos, middle.twos, below.twos);
        uint32_t carry = logic<MAJORITY>(below.ones, above.twos, below.twos);
        uint32_t three_or_four = logic<0x19>(carry, not_one_two, ones_agree);
        return logic<0x8A>(even, cells, three_or_four);
    }
};

static __device__ RowCounts count_in_warp(const Group &row) {
    return count_row(__shfl_up_sync(WHOLE_WARP, row.word[3], 1), row,
                     __shfl_down_sync(WHOLE_WARP, row.word[0], 1));
}

/* What a stage remembers of the last two rows. Rows come in pairs, so that the new counts replace
 * the old ones whole and no register has to move. */
struct Stage {
    RowCounts above, middle;
    Group cells; /* of the middle row */

    /* Each of the two becomes the row above it, one generation on. */
    template <class Rule> __device__ void push(Group (&rows)[2], const Rule &rule) {
        RowCounts upper = count_in_warp(rows[0]), lower = count_in_warp(rows[1]);
        Group last = rows[1];
#pragma unroll
        for (int k = 0; k < 4; k++) {
            rows[1].word[k] = rule(middle.word[k], upper.word[k], lower.word[k], rows[0].word[k]);
            rows[0].word[k] = rule(above.word[k], middle.word[k], upper.word[k], cells.word[k]);
        }
        *this = {upper, lower, last};
    }
};

/* Nothing may be born past a dead edge, even between two stages. */
static __device__ void clear_outside(Group &row, const Group &inside, int y, int height) {
    uint32_t row_inside = (unsigned)y < (unsigned)height ? ~0U : 0;
#pragma unroll
    for (int k = 0; k < 4; k++) row.word[k] = logic<0x80>(row.word[k], inside.word[k], row_inside);
}

/* Reads one column of groups downwards, from any row, inside the field or not. */
template <bool TORUS> struct RowReader {
    const Group *column;
    int groups, height, y;

    __device__ Group next() {
        Group row = {};
        if (TORUS || (y >= 0 && y < height)) row = column[(size_t)y * groups];
        if (++y == height && TORUS) y = 0;
        return row;
    }
};

/* The lanes take the groups of the first band, then those of the second, and so on. Where one band
 * meets the next, the wrong neighbour spoils only ghosts. */
template <int STAGES, int BLOCKS, bool TORUS, class Rule>
static __global__ void __launch_bounds__(THREADS, BLOCKS)
    pipeline_kernel(const life_call call, const Rule rule, int groups, int band_rows, int tasks) {
    static_assert(STAGES <= GHOSTS, "errors creep in from a row's end, a column a generation");
    int lane = (int)threadIdx.x % 32, warp = (int)(blockIdx.x * THREADS + threadIdx.x) / 32;
    if (warp * WRITING_LANES >= tasks) return;
    int task = warp * WRITING_LANES + lane - 1, height = call.cells.size.height;
    bool writes = lane >= 1 && lane <= WRITING_LANES && task < tasks;
    task = min(max(task, 0), tasks - 1);
    int group = task % groups, top = task / groups * band_rows, first = top - STAGES;
    unsigned rows_to_write = writes ? min(band_rows, height - top) : 0;

    RowReader<TORUS> reader = {(const Group *)call.cells.d_bytes + group, groups, height,
                               TORUS ? (first + STAGES * height) % height : first};
    Group *column = (Group *)call.d_next + (size_t)top * groups + group;
    Group inside;
#pragma unroll
    for (int k = 0; k < 4; k++) inside.word[k] = bits_inside(4 * group + k, call.cells.size.width);

    Stage stages[STAGES] = {};
    Group ahead[2] = {reader.next(), reader.next()};
#pragma unroll 1
    for (int step = 0; step < band_rows + 2 * STAGES; step += 2) {
        Group rows[2] = {ahead[0], ahead[1]};
        for (Group &row : ahead) row = reader.next(); /* they arrive while the stages work */
#pragma unroll
        for (int s = 0; s < STAGES; s++) {
            stages[s].push(rows, rule);
            for (int i = 0; i < 2 && !TORUS; i++)
                clear_outside(rows[i], inside, first + step + i - s - 1, height);
        }
        for (int i = 0; i < 2; i++)
            if (unsigned done = step + i - 2 * STAGES; done < rows_to_write)
                column[(size_t)done * groups] = rows[i];
    }
}

/* The bands are as tall as they can be while the whole card is busy, in one wave of blocks. */
template <int STAGES, int BLOCKS, class Rule> static int run(life_call *call, const Rule &rule) {
    if (int status = refresh_ghosts(*call)) return status;
    int groups = (int)(call->cells.pitch / sizeof(Group)), height = call->cells.size.height;
    int tasks_a_block = THREADS / 32 * WRITING_LANES;
    int bands = std::max(1, call->multiprocessors * BLOCKS * tasks_a_block / groups);
    int band_rows = std::max(SHORTEST_BAND, blocks_for(height, bands));
    int tasks = blocks_for(height, band_rows) * groups;
    auto kernel = call->torus ? pipeline_kernel<STAGES, BLOCKS, true, Rule>
                              : pipeline_kernel<STAGES, BLOCKS, false, Rule>;
    kernel<<<blocks_for(tasks, tasks_a_block), THREADS>>>(*call, rule, groups, band_rows, tasks);
    call->generations = STAGES;
    return LAUNCH_STATUS();
}

int tuned_bits_life(life_call *call) {
    bool is_conway = call->table.born == 1 << 3 && call->table.survives == (1 << 2 | 1 << 3);
    if (is_conway && call->most_generations >= 8) return run<8, 2>(call, Conway());
    if (call->most_generations >= 4) return run<4, 3>(call, AnyRule(call->table));
    return bits_life(call);
}
