/* Rung 4, for two states on 8 neighbours: many generations a launch.
 * Rung 3 waits for memory. Here a lane walks down a band of rows with a pipeline in its registers.
 * Each row that it reads goes into the first stage, which then knows the row above, one generation
 * on. That goes into the second stage, and so on, and what leaves the last is written.
 * A band reads a few rows more than it writes, and no other work is done twice. */
#include "parts/adders.cuh"
#include "parts/bands.cuh"

constexpr int SHORTEST_BAND = 4, ROWS = 3;
constexpr int LIFE_STAGES = 8, LIFE_BLOCKS = 2, OTHER_STAGES = 4, OTHER_BLOCKS = 3;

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

/* What a stage remembers of the last two rows. Rows come in threes, so that the old counts are
 * spent before the ones that stay are made, and no register has to move. */
struct Stage {
    RowCounts above, middle;
    Group cells; /* of the middle row */

    /* The row becomes the one above it, a generation on. */
    template <class Rule> __device__ void push(Group &row, const Rule &rule) {
        RowCounts below = count_in_warp(row);
        Group next;
#pragma unroll
        for (int k = 0; k < 4; k++)
            next.word[k] = rule(above.word[k], middle.word[k], below.word[k], cells.word[k]);
        *this = {middle, below, row};
        row = next;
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

template <int STAGES, int BLOCKS, bool TORUS, class Rule>
static __global__ void __launch_bounds__(THREADS, BLOCKS)
    pipeline_kernel(const Group *cells, Group *next, int width, const Rule rule,
                    const Bands bands) {
    static_assert(STAGES <= MOST_RADIUS, "errors creep in from a row's end, a column a generation");
    Band band(bands);
    if (band.warp_is_idle) return;
    int groups = bands.groups, height = bands.height, first = band.top - STAGES;
    RowReader<TORUS> reader = {cells + band.group_read, groups, height,
                               wrap_if(TORUS, first, height)};
    Group *out = next + (ptrdiff_t)(band.top - 2 * STAGES) * groups + band.group;
    Group inside = columns_inside(band.group, width);

    Stage stages[STAGES] = {};
    Group ahead[ROWS];
    for (Group &row : ahead) row = reader.next();
#pragma unroll 1
    for (int done = -2 * STAGES; done < bands.rows; done += ROWS) {
        Group rows[ROWS];
#pragma unroll
        for (int i = 0; i < ROWS; i++) {
            rows[i] = ahead[i];
            ahead[i] = reader.next(); /* it arrives while the stages work */
        }
#pragma unroll
        for (int s = 0; s < STAGES; s++) {
            if (s == 2 && done + 2 * STAGES + ROWS <= 2 * s) break; /* no row has come this far */
#pragma unroll
            for (int i = 0; i < ROWS; i++) {
                stages[s].push(rows[i], rule);
                if (!TORUS)
                    clear_outside(rows[i], inside, band.top + done + i + STAGES - s - 1, height);
            }
        }
#pragma unroll
        for (int i = 0; i < ROWS; i++, out += groups)
            if ((unsigned)(done + i) < band.rows_to_write) *out = rows[i];
    }
}

template <int STAGES, int BLOCKS, class Rule> static int run(life_call *call, const Rule &rule) {
    call->generations = STAGES;
    if (int status = refresh_ghosts(*call, STAGES)) return status;
    Bands bands(*call, BLOCKS, SHORTEST_BAND);
    auto kernel = call->torus ? pipeline_kernel<STAGES, BLOCKS, true, Rule>
                              : pipeline_kernel<STAGES, BLOCKS, false, Rule>;
    kernel<<<bands.blocks(), THREADS>>>((const Group *)call->cells.d_bytes, (Group *)call->d_next,
                                        call->cells.size.width, rule, bands);
    return LAUNCH_STATUS();
}

int tuned_life(life_call *call) {
    const life_rule &rule = call->rule;
    if (rule.family != PLAIN || !is_life_like(&rule)) return tuned_any_rule(call);
    bool is_conway = rule.born.bits[0] == 1 << 3 && rule.survives.bits[0] == (1 << 2 | 1 << 3);
    if (is_conway && call->most_generations >= LIFE_STAGES)
        return run<LIFE_STAGES, LIFE_BLOCKS>(call, Conway());
    if (call->most_generations < OTHER_STAGES) return bits_life(call);
    return uses_extremes(rule) ? run<OTHER_STAGES, OTHER_BLOCKS>(call, AnyRule<true>(rule))
                               : run<OTHER_STAGES, OTHER_BLOCKS>(call, AnyRule<false>(rule));
}
