/* Rung 4, for every other rule: the pipeline on bit planes.
 * Rung 3 fetches each row once for every row that sees it, and decides as it runs what to count.
 * Here the family and the neighbourhood are template arguments, so those decisions are made by the
 * compiler. A lane keeps the last few rows of each generation in registers, as in 4_tuned.cu. */
#include "parts/planes.cuh"
#include "parts/shapes.cuh"

constexpr int SHORTEST_BAND = 4;

template <int RADIUS_, bool DIAMOND_, bool SOLID_> struct Shape {
    static constexpr int RADIUS = RADIUS_;
    static constexpr bool DIAMOND = DIAMOND_, SOLID = SOLID_;
};

/* A set of counts as a table, in which the bits of a count look up its entry. */
struct CountTable {
    static constexpr int PAIRS = 14;

    /* For the counts 2n and 2n + 1 the answer is lowest_bit * factor[n] + term[n]: one of 0, ~0,
     * that bit and its opposite. A multiplication leaves the busy logic unit free. */
    uint32_t factor[PAIRS], term[PAIRS];

    /* Each higher bit then chooses between two answers, until one is left. */
    template <int MOST> __device__ Group has(const Numbers<bits_for(MOST)> &counts) const {
        Group answer[MOST / 2 + 1];
#pragma unroll
        for (int n = 0; n <= MOST / 2; n++)
#pragma unroll
            for (int k = 0; k < 4; k++)
                answer[n].word[k] = counts.bit[0].word[k] * factor[n] + term[n];
#pragma unroll
        for (int i = 1; i < bits_for(MOST); i++)
#pragma unroll
            for (int n = 0, gap = 1 << (i - 1); n <= MOST / 2; n++)
                if (n % (2 * gap) == 0 && n + gap <= MOST / 2)
                    answer[n] = choose(counts.bit[i], answer[n + gap], answer[n]);
        return answer[0];
    }
};

struct Tables {
    CountTable of[COUNT_SETS];

    explicit Tables(const life_rule &rule) {
        for (CountSet set : {BORN_ON, SURVIVES_ON, ACTIVE_ON}) {
            for (int n = 0; n < CountTable::PAIRS; n++) {
                uint32_t even = counts_have(&counts_of(rule, set), 2 * n);
                of[set].factor[n] = counts_have(&counts_of(rule, set), 2 * n + 1) - even;
                of[set].term[n] = 0 - even;
            }
        }
    }
};

/* A group on its way through the pipeline. The compiler drops whatever a kernel does not use. */
template <int PLANES> struct Row {
    int y;
    Numbers<PLANES> state;
    Group ground;
    Group layer_before, layer_after; /* in 3D */
    Group first, all;                /* which of its cells are counted */
};

/* Variant 11's births, by column and row. */
struct Births {
    int x[MOST_GENERATIONS_A_LAUNCH], y[MOST_GENERATIONS_A_LAUNCH];

    explicit Births(const life_call &call) {
        for (int g = 0; g < MOST_GENERATIONS_A_LAUNCH; g++) {
            x[g] = (int)(call.births[g] % call.cells.size.width);
            y[g] = (int)(call.births[g] / call.cells.size.width);
        }
    }
};

/* The cell in column x, and every ghost of it. */
static __device__ Group column_and_ghosts(int group, int x, int width) {
    Group cells = {};
#pragma unroll 1
    for (x -= (x + GROUP) / width * width; x < width + MOST_RADIUS; x += width)
#pragma unroll
        for (int k = 0; k < 4; k++)
            cells.word[k] |= (uint32_t)(word_of(x) == 4 * group + k) << bit_of(x);
    return cells;
}

/* The middle row of the window, one generation on. */
template <life_family FAMILY, class S, int PLANES>
static __device__ __forceinline__ Row<PLANES>
step_row(const Row<PLANES> *window, const life_rule &rule, const Tables &tables) {
    const Row<PLANES> *middle = &window[S::RADIUS];
    auto first = count_in_shape<S::RADIUS, S::DIAMOND, S::SOLID>([&](int dy, int dz) {
        return Counts<1>{{dz < 0   ? middle[dy].layer_before
                          : dz > 0 ? middle[dy].layer_after
                                   : middle[dy].first}};
    });
    auto all = first;
    if constexpr (FAMILY == TWO_POPULATIONS || FAMILY == PREDATORS ||
                  FAMILY == PREDATORS_ON_GROUND || FAMILY == THREE_AGES || FAMILY == SIXTY_AGES)
        all = count_in_shape<S::RADIUS, S::DIAMOND, S::SOLID>(
            [&](int dy, int) { return Counts<1>{{middle[dy].all}}; });
    Row<PLANES> next = *middle;
    next.state =
        next_states(FAMILY, rule, middle->state, first, all, middle->ground,
                    [&](CountSet set, const auto &counts) {
                        return tables.of[set].template has<decltype(first)::LARGEST>(counts);
                    });
    return next;
}

template <life_family FAMILY, int PLANES, class S, int STAGES, int BLOCKS>
static __global__ void __launch_bounds__(THREADS, BLOCKS)
    pipeline_kernel(const life_call call, const Tables tables, const Births births,
                    const Bands bands) {
    constexpr int SPAN = 2 * S::RADIUS;
    Band band(bands);
    if (band.warp_is_idle) return;
    life_size size = call.cells.size;
    int planes = PLANES <= 2 ? PLANES : call.cells.planes, groups = bands.groups;
    Group inside = columns_inside(band.group, size.width);

    auto column_in = [&](const life_gpu_field &field, int z) {
        return (const Group *)(field.d_bytes + (size_t)z * size.height * field.pitch) +
               band.group_read;
    };
    int z_before = wrap_if(call.torus, band.z - 1, size.depth),
        z_after = wrap_if(call.torus, band.z + 1, size.depth);
    int y = wrap_if(call.torus, band.top - call.generations * S::RADIUS, size.height);
    auto read_row = [&] {
        Row<PLANES> row = {};
        row.y = y;
        if (is_inside(y, size.height)) {
            size_t down = (size_t)y * groups;
            row.state =
                load_planes<PLANES>(column_in(call.cells, band.z) + down * planes, planes, groups);
            if (has_ground(FAMILY)) row.ground = column_in(call.ground, band.z)[down];
            if (S::SOLID && is_inside(z_before, size.depth))
                row.layer_before = column_in(call.cells, z_before)[down];
            if (S::SOLID && is_inside(z_after, size.depth))
                row.layer_after = column_in(call.cells, z_after)[down];
        }
        if (++y == size.height && call.torus) y = 0;
        return row;
    };
    Group *out =
        (Group *)(call.d_next + ((size_t)band.z * size.height + band.top) * call.cells.pitch) +
        band.group;

    Row<PLANES> windows[STAGES][SPAN + 1] = {}, ahead = read_row();
#pragma unroll 1
    for (int done = -SPAN * call.generations; done < bands.rows; done++) {
        Row<PLANES> row = ahead;
        ahead = read_row(); /* it arrives while the stages work */
#pragma unroll
        for (int s = 0; s < STAGES; s++) {
            if (s > 0 && s >= call.generations) continue;
            row.first = is_in(first_kind(FAMILY, call.rule.param), row.state);
            row.all = is_in(both_kinds(FAMILY), row.state);
#pragma unroll
            for (int i = 0; i < SPAN; i++) windows[s][i] = windows[s][i + 1];
            windows[s][SPAN] = row;
            row = step_row<FAMILY, S>(windows[s], call.rule, tables);
            if (FAMILY == RANDOM_BIRTHS && row.y == births.y[s])
                row.state.bit[0] =
                    row.state.bit[0] | column_and_ghosts(band.group, births.x[s], size.width);
            if (!call.torus) /* nothing may be born past a dead edge, even between two stages */
                row.state =
                    keep_where(inside & everywhere(is_inside(row.y, size.height)), row.state);
        }
        if ((unsigned)done < band.rows_to_write)
            store_planes(out + (size_t)done * (planes * groups), planes, groups, row.state);
    }
}

/* There are as many stages as keep the kernel from waiting for memory, and fit its registers. */
template <life_family FAMILY, int PLANES, class S = Shape<1, false, false>>
static int run(life_call *call) {
    constexpr int STAGES = S::SOLID ? 1 : (PLANES <= 2 ? 4 : 2) / S::RADIUS;
    constexpr int BLOCKS =
        PLANES > 4 || FAMILY == TWO_POPULATIONS || FAMILY == PREDATORS_ON_GROUND ? 2 : 3;
    call->generations = lesser(STAGES, call->most_generations);
    if (int status = refresh_ghosts(*call, call->generations)) return status;
    Bands bands(*call, BLOCKS, SHORTEST_BAND);
    pipeline_kernel<FAMILY, PLANES, S, STAGES, BLOCKS>
        <<<bands.blocks(), THREADS>>>(*call, Tables(call->rule), Births(*call), bands);
    return LAUNCH_STATUS();
}

template <class S> static int run_with_states(life_call *call) {
    int planes = call->cells.planes;
    return planes == 1   ? run<PLAIN, 1, S>(call)
           : planes == 2 ? run<PLAIN, 2, S>(call)
           : planes <= 4 ? run<PLAIN, 4, S>(call)
                         : run<PLAIN, 8, S>(call);
}

template <bool DIAMOND> static int run_rule_string(life_call *call) {
    life_shape shape = call->rule.shape;
    if (shape.solid) return run<PLAIN, 1, Shape<1, DIAMOND, true>>(call);
    if (shape.radius == 1) return run_with_states<Shape<1, DIAMOND, false>>(call);
    if (shape.radius == 2) return run_with_states<Shape<2, DIAMOND, false>>(call);
    return bits_any_rule(call);
}

int tuned_any_rule(life_call *call) {
    const life_rule &rule = call->rule;
    if (rule.family == PLAIN)
        return rule.shape.diamond ? run_rule_string<true>(call) : run_rule_string<false>(call);
    if (!has_eight_neighbours(rule.shape)) return bits_any_rule(call);
    switch (rule.family) {
    case RANDOM_BIRTHS: return run<RANDOM_BIRTHS, 1>(call);
    case ACTIVE_GROUND: return run<ACTIVE_GROUND, 1>(call);
    case JUST_DEAD: return run<JUST_DEAD, 2>(call);
    case NEWBORN: return run<NEWBORN, 2>(call);
    case BLOCKED: return run<BLOCKED, 2>(call);
    case UNCOUNTED_NEWBORN: return run<UNCOUNTED_NEWBORN, 2>(call);
    case DELAYED_DEATH: return run<DELAYED_DEATH, 2>(call);
    case TWO_POPULATIONS: return run<TWO_POPULATIONS, 2>(call);
    case PREDATORS: return run<PREDATORS, 2>(call);
    case PREDATORS_ON_GROUND: return run<PREDATORS_ON_GROUND, 2>(call);
    case THREE_AGES:
        return call->cells.planes <= 4 ? run<THREE_AGES, 4>(call) : run<THREE_AGES, 8>(call);
    default: return run<SIXTY_AGES, 8>(call);
    }
}
