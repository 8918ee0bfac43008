/* Rung 3, for every other rule: bit planes.
 * A cell with more states takes more bits, and each of them lies in a plane of its own. Counts are
 * kept in the same way, so that one logic instruction still serves 32 cells. The kernel reads the
 * rule as it runs, and makes one generation a launch. */
#include "parts/planes.cuh"

/* Which cells of a group are of this kind. This is is_in of numbers.cuh, a plane at a time. */
static __device__ __forceinline__ Group cells_of_kind(const Group *first, int planes, int groups,
                                                      life_range kind) {
    if (planes == 1 && kind.low == 1) return *first;
    Group from_low = everywhere(true), to_high = everywhere(true);
    int high = min(kind.high, (1 << planes) - 1);
#pragma unroll 1
    for (int p = 0; p < planes; p++) {
        Group bit = first[p * groups];
        from_low = majority(bit, everywhere(~kind.low >> p & 1), from_low);
        to_high = majority(~bit, everywhere(high >> p & 1), to_high);
    }
    return from_low & to_high;
}

/* `counted(dy, dz)` says which cells count in the row that lies dy below, in the layer dz deeper.
 *
 * The sum is separable: each column is added up first, and then the columns are added across. Two
 * running sums start `radius` columns to the left and to the right, and move inwards a column at a
 * time. In a square all columns are equally tall, and in a diamond they grow on the way. */
template <int BITS, int COLUMN_BITS, class Rows>
static __device__ __forceinline__ Numbers<BITS> count_around(life_shape shape, Rows counted) {
    Numbers<1> own = {counted(0, 0)};
    Numbers<COLUMN_BITS> column = {own.bit[0]};
    auto add_pair = [&](int dy, int dz) {
        column =
            add<COLUMN_BITS>(column, Numbers<1>{counted(dy, dz)}, Numbers<1>{counted(-dy, -dz)});
    };
#pragma unroll 1
    for (int dy = 1; dy <= shape.radius && !shape.diamond; dy++) add_pair(dy, 0);
#pragma unroll 1
    for (int dy = -1; dy <= 1 && shape.solid && !shape.diamond; dy++) add_pair(dy, 1);

    Numbers<BITS> from_left = {}, from_right = {};
#pragma unroll 1
    for (int step = 1; step <= shape.radius; step++) {
        from_left = move_right(add<BITS>(from_left, column));
        from_right = move_left(add<BITS>(from_right, column));
        if (shape.diamond) add_pair(step, 0);
    }
    if (shape.solid && shape.diamond) add_pair(0, 1);
    return add<BITS>(add<BITS>(from_left, from_right), subtract(column, own));
}

/* A set is a few runs of numbers. A count is in it if it has passed an odd number of their ends. */
template <int BITS>
static __device__ __forceinline__ Group is_among(const life_counts &set,
                                                 const Numbers<BITS> &counts) {
    Group inside = {};
    uint64_t carried = 0;
#pragma unroll 1
    for (int i = 0; i <= min(MOST_COUNT, (1 << BITS) - 1) / 64; i++) {
        for (uint64_t ends = set.bits[i] ^ (set.bits[i] << 1 | carried); ends; ends &= ends - 1)
            inside = inside ^ at_least(counts, 64 * i + __ffsll((long long)ends) - 1);
        carried = set.bits[i] >> 63;
    }
    return inside;
}

template <int PLANES, int BITS, int COLUMN_BITS>
static __global__ void __launch_bounds__(THREADS, BITS > 8   ? 2
                                                  : BITS > 5 ? 3
                                                             : 4)
    plane_kernel(const life_call call, const Bands bands) {
    Band band(bands);
    if (band.warp_is_idle) return;
    const life_rule &rule = call.rule;
    life_size size = call.cells.size;
    int planes = call.cells.planes, groups = bands.groups;
    auto index_of = [&](int y, int z, int planes_a_row) {
        return ((size_t)z * size.height + y) * (planes_a_row * groups) + band.group_read;
    };
    const auto *cells = (const Group *)call.cells.d_bytes;

    for (unsigned done = 0; done < (unsigned)bands.rows; done++) {
        int y = min(band.top + (int)done, size.height - 1);
        Numbers<BITS> first, all = {};
#pragma unroll 1
        for (int pass = 0; pass <= (BITS <= 8 && counts_two_kinds(rule.family)); pass++) {
            life_range kind = pass ? both_kinds(rule.family) : first_kind(rule.family, rule.param);
            all = count_around<BITS, COLUMN_BITS>(rule.shape, [&](int dy, int dz) {
                int row = y + dy, z = band.z + dz;
                if (!is_inside(row, size.height) || !is_inside(z, size.depth)) {
                    if (!call.torus) return Group{};
                    row = wrap_if(true, row, size.height);
                    z = wrap_if(true, z, size.depth);
                }
                return cells_of_kind(&cells[index_of(row, z, planes)], planes, groups, kind);
            });
            if (pass == 0) first = all;
        }
        if (done >= band.rows_to_write) continue;

        size_t own = index_of(y, band.z, planes);
        Group ground = {};
        if (call.ground.d_bytes)
            ground = ((const Group *)call.ground.d_bytes)[index_of(y, band.z, 1)];
        auto next = next_states(rule.family, rule, load_planes<PLANES>(&cells[own], planes, groups),
                                first, all, ground, [&](CountSet set, const Numbers<BITS> &counts) {
                                    return is_among(counts_of(rule, set), counts);
                                });
        store_planes((Group *)call.d_next + own - band.group_read + band.group, planes, groups,
                     keep_where(columns_inside(band.group, size.width), next));
    }
}

template <int PLANES> static auto kernel_for(int neighbours) {
    if (neighbours < 32) return plane_kernel<PLANES, 5, 4>;
    return neighbours <= MOST_OF_TWO_KINDS ? plane_kernel<PLANES, 8, 5>
                                           : plane_kernel<PLANES, 13, 7>;
}

int bits_any_rule(life_call *call) {
    if (int status = refresh_ghosts(*call, 1)) return status;
    int neighbours = count_neighbours(&call->rule);
    auto kernel =
        call->cells.planes <= 2 ? kernel_for<2>(neighbours) : kernel_for<MOST_PLANES>(neighbours);
    Bands bands(*call, 32, 1);
    kernel<<<bands.blocks(), THREADS>>>(*call, bands);
    return LAUNCH_STATUS();
}
