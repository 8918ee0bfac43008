/* Rung 4, for every other variant: four cells a word.
 * The weights of four cells sit in the bytes of one word, so one addition serves them all and one
 * shift moves them sideways. A thread takes several rows, which share most of their sums. */
#include "neighbours.cuh"

constexpr int WORDS = 32, DOWN = 8, ROWS_A_THREAD = 8, ROWS = DOWN * ROWS_A_THREAD;
constexpr int THREADS = WORDS * DOWN;
constexpr int ANY_RADIUS = 0, LARGEST_RADIUS = 8;

/* The four cells from x on. Only at the field's sides are they gathered one by one. */
static __device__ uint32_t states_at(const life_call &call, int x, int y, int z) {
    const uint8_t *row = row_at(call, y, z);
    if (row && x >= 0 && x + 4 <= call.cells.size.width) return __ldg((const uint32_t *)(row + x));
    uint32_t states = 0;
#pragma unroll 1
    for (int i = 0; i < 4; i++) states |= (uint32_t)state_at(call, row, x + i) << 8 * i;
    return states;
}

static __device__ uint32_t byte_of(uint32_t word, int i) { return word >> 8 * i & 0xFF; }

static __device__ uint32_t weigh(const life_table &table, uint32_t states) {
    uint32_t weights = 0;
#pragma unroll
    for (int i = 0; i < 4; i++)
        weights += (uint32_t)__ldg(&table.d_weights[byte_of(states, i)]) << 8 * i;
    return weights;
}

static __device__ uint32_t weigh_other_layers(const life_call &call, int x, int y, int z) {
    return weigh(call.table, states_at(call, x, y, z - 1)) +
           weigh(call.table, states_at(call, x, y, z + 1));
}

static __device__ uint32_t sum_of_row(const uint32_t *own, int reach) {
    uint32_t sum = 0;
#pragma unroll
    for (int dx = -reach; dx <= reach; dx++)
        sum +=
            dx & 3 ? __funnelshift_r(own[dx >> 2], own[(dx >> 2) + 1], 8 * (dx & 3)) : own[dx >> 2];
    return sum;
}

static __device__ uint32_t next_states(const life_table &table, uint32_t states, uint32_t ground,
                                       uint32_t sums) {
    uint32_t table_rows = states + ground * table.states, next = 0;
#pragma unroll
    for (int i = 0; i < 4; i++)
        next +=
            (uint32_t)__ldg(&table.d_table[byte_of(table_rows, i) * table.sums + byte_of(sums, i)])
            << 8 * i;
    return next;
}

/* In a cube, the tile holds three layers added together. In a solid diamond, the other layers give
 * one neighbour each, and those are added last. */
template <int RADIUS, bool DIAMOND, bool SOLID>
static __global__ void __launch_bounds__(THREADS) word_kernel(const life_call call) {
    constexpr int HALO = RADIUS == ANY_RADIUS ? LARGEST_RADIUS : RADIUS,
                  HALO_WORDS = (HALO + 3) / 4;
    constexpr int ACROSS = WORDS + 2 * HALO_WORDS;
    constexpr bool CUBE = SOLID && !DIAMOND;
    __shared__ uint32_t weights[ROWS + 2 * HALO][ACROSS], states[ROWS + 2 * HALO][ACROSS];
    const life_size &size = call.cells.size;
    int radius = RADIUS == ANY_RADIUS ? call.table.radius : RADIUS;
    int left = (int)blockIdx.x * 4 * WORDS, top = (int)blockIdx.y * ROWS, z = (int)blockIdx.z;

    for (int i = (int)(threadIdx.y * WORDS + threadIdx.x); i < (ROWS + 2 * HALO) * ACROSS;
         i += THREADS) {
        int row = i / ACROSS, word = i % ACROSS;
        int x = left + 4 * (word - HALO_WORDS), y = top + row - HALO;
        bool needed = x < size.width + radius && y < size.height + radius;
        uint32_t four = states[row][word] = needed ? states_at(call, x, y, z) : 0;
        weights[row][word] =
            weigh(call.table, four) + (CUBE && needed ? weigh_other_layers(call, x, y, z) : 0);
    }
    __syncthreads(); /* no one adds until the tile is full */

    int x = left + 4 * (int)threadIdx.x, word = (int)threadIdx.x + HALO_WORDS;
    if (x >= size.width) return;
    [[maybe_unused]] constexpr int UNROLLED = RADIUS == ANY_RADIUS ? 1 : ROWS_A_THREAD;
#pragma unroll UNROLLED
    for (int i = 0; i < ROWS_A_THREAD; i++) {
        int row = (int)threadIdx.y * ROWS_A_THREAD + i + HALO, y = top + row - HALO;
        if (y >= size.height) return;
        uint32_t own = states[row][word], sums = 0;
#pragma unroll
        for (int dy = -radius; dy <= radius; dy++)
            sums += sum_of_row(&weights[row + dy][word], reach_of(radius, DIAMOND, dy, 0));
        sums -= CUBE ? weigh(call.table, own) : weights[row][word];
        if (SOLID && DIAMOND) sums += weigh_other_layers(call, x, y, z);
        size_t place = place_of(call.cells, x, y, z);
        uint32_t ground = call.d_ground ? __ldg((const uint32_t *)(call.d_ground + place)) : 0;
        *(uint32_t *)(call.d_next + place) = next_states(call.table, own, ground, sums);
    }
}

template <bool DIAMOND> static auto kernel_for(const life_table &table) {
    if (table.solid) return word_kernel<1, DIAMOND, true>;
    if (table.radius == 1) return word_kernel<1, DIAMOND, false>;
    if (table.radius == 2) return word_kernel<2, DIAMOND, false>;
    return word_kernel<ANY_RADIUS, DIAMOND, false>;
}

int tuned_bytes_life(life_call *call) {
    const life_table &table = call->table;
    if (!table.sums_fit_a_byte || table.radius > LARGEST_RADIUS) return tiles_life(call);
    auto kernel = table.diamond ? kernel_for<true>(table) : kernel_for<false>(table);
    kernel<<<grid_for(call->cells.size, 4 * WORDS, ROWS), dim3(WORDS, DOWN)>>>(*call);
    return LAUNCH_STATUS();
}
