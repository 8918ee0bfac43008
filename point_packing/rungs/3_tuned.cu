/* Rung 3: a real optimiser.
 * Moving one point at a time stalls as soon as two pairs share the least distance. Here a block
 * shakes its whole configuration, lets it settle as soft discs, and keeps the result unless it is
 * much worse. A search that has stopped gaining begins afresh. All that is in f32; a second kernel
 * takes the best of each round to the last digits in f64. */
#include "discs.cuh"
#include "moves.h"

using Point = Pair<float>;

/* A stream of numbers from 0 to 1. Threads that start from the same bits draw the same. */
struct RandomStream {
    uint64_t bits, used = 0;

    __device__ float roll() { return (float)(split_mix(bits, used++) >> 40) * 0x1p-24F; }
    __device__ float either_way() { return 2 * roll() - 1; }
    __device__ int below(int limit) { return min((int)(roll() * (float)limit), limit - 1); }
    __device__ float between(float low, float high) {
        return low * exp2f(roll() * log2f(high / low));
    }
    __device__ RandomStream for_thread() const { return {split_mix(~bits, threadIdx.x)}; }
};

static __device__ void shake(Discs<float> &discs, RandomStream &own, float reach) {
    reach *= discs.spacing();
    discs.at = {discs.inside(discs.at.x + reach * own.either_way()),
                discs.inside(discs.at.y + reach * own.either_way())};
}

/* Every thread looks at one random place, and a random disc jumps to the emptiest of them. */
static __device__ void fill_a_hole(Discs<float> &discs, RandomStream &common, RandomStream &own) {
    int jumper = common.below(discs.count);
    discs.show();
    Point place = {discs.inside(0.55F * own.either_way()), discs.inside(0.55F * own.either_way())};
    float room = discs.clearance(place, -1), most = block_fold<float>({room, 0}, Larger()).x;
    __syncthreads(); /* between two folds */
    place = block_fold<float>(room == most ? place : Point{-1, -1}, Larger());
    if ((int)threadIdx.x == jumper) discs.at = place;
}

/* Discs in one place have no direction in which to push each other. */
static __device__ void scatter_heaps(Discs<float> &discs, RandomStream &own) {
    discs.show();
    float near = discs.spacing() / 8;
    if (discs.clearance(discs.at, (int)threadIdx.x) < near * near)
        discs.at = {own.either_way() / 2, own.either_way() / 2};
    __syncthreads(); /* no one moves on show while another still looks */
}

/* Random points, or random places in staggered rows: large squares like to be crystals. */
static __device__ void begin_afresh(Discs<float> &discs, RandomStream &common, RandomStream &own) {
    discs.at = {own.either_way() / 2, own.either_way() / 2};
    if (common.roll() >= 0.5F) return;
    int rows =
        max(2, (int)(sqrtf((float)discs.count) * (0.95F + 0.3F * common.roll()) + common.roll()));
    int columns = max(2, blocks_for(2 * discs.count, rows) - common.below(2) + common.below(2));
    int places = (rows * columns + 1) / 2, place = (int)threadIdx.x;
    for (int left = places; left > discs.count; left--) place += place >= common.below(left);
    if (place >= places) return;
    int row = 2 * (place / columns), column = 2 * (place % columns);
    if (column >= columns) row++, column = (column - columns) | 1;
    discs.at = {(float)column / (float)(columns - 1) - 0.5F, (float)row / (float)(rows - 1) - 0.5F};
    shake(discs, own, 0.1F);
}

/* Most trials are hopeless, and that shows while the discs are still soft. */
static __device__ float settle(Discs<float> &discs, float softness, float to_beat) {
    discs.diameter = to_beat > 0 ? to_beat : discs.spacing();
    for (;; softness = max(softness / 10, HARDEST)) {
        float distance = discs.relax(softness, 0.03F, (int)(10 / sqrtf(softness)) + 200);
        if (!(distance > to_beat) || softness <= HARDEST) return distance;
    }
}

static __global__ void __launch_bounds__(MOST_POINTS, 2) search_kernel(const tuned_call call) {
    extern __shared__ Point shown[];
    uint16_t list[MOST_NEIGHBOURS];
    Discs<float> discs(shown, call.round.points, list);
    int config = (int)blockIdx.x;
    size_t own_place = (size_t)config * discs.count + threadIdx.x;
    packing_search search = call.d_searches[config];
    Point kept = {}, best = {};
    if (discs.is_disc()) kept = ((const Point *)call.d_points)[own_place];
    kept = {kept.x - 0.5F, kept.y - 0.5F};
    float best_distance = 0;

    for (int64_t step = call.round.first_step; step < call.round.first_step + call.round.steps;
         step++) {
        /* Each life of a search has a temperament of its own. */
        RandomStream life = {step_bits(call.round.seed, config, -1 - search.restarts)};
        float threshold = life.between(1e-5F, 5e-3F);
        float patience = life.between(0.3F, 5) * (float)discs.count;
        RandomStream common = {step_bits(call.round.seed, config, step)}, own = common.for_thread();
        float softness = common.between(HARDEST, 0.1F);
        discs.at = kept;
        if (step == 0 && call.has_start) {
            scatter_heaps(discs, own);
            if (config == 0) softness = HARDEST; /* the first search only polishes */
            else shake(discs, own, common.between(0.01F, 0.5F));
        } else if (step == 0 || (float)search.stale_steps > patience) {
            search = {0, 0, search.restarts + 1};
            begin_afresh(discs, common, own);
        } else if (common.roll() < 0.4F) {
            fill_a_hole(discs, common, own);
            shake(discs, own, 0.05F);
        } else {
            shake(discs, own, common.between(0.08F, 1.0F));
        }
        float to_beat = search.record * (1 - threshold),
              distance = settle(discs, softness, to_beat);
        search.stale_steps = distance > search.record * (1 + 2e-5F) ? 0 : search.stale_steps + 1;
        if (!(distance > to_beat)) continue;
        kept = discs.at;
        search.record = max(search.record, distance);
        if (distance > best_distance) best_distance = distance, best = kept;
    }

    if (discs.is_disc()) {
        ((Point *)call.d_points)[own_place] = {kept.x + 0.5F, kept.y + 0.5F};
        ((Pair<double> *)call.d_candidates)[own_place] = {best.x, best.y};
    }
    if (threadIdx.x != 0) return;
    call.d_searches[config] = search;
    call.d_distances[config] = best_distance;
}

int tuned_steps(const tuned_call *call) {
    int points = call->round.points, configs = call->round.configs;
    search_kernel<<<configs, threads_for(points), points * sizeof(Point)>>>(*call);
    if (int status = LAUNCH_STATUS()) return status;
    return polish_candidates(*call);
}

/* At 64 registers a thread, 1,024 threads fill a multiprocessor. */
int tuned_searches_a_multiprocessor(int points, int threads_a_multiprocessor) {
    int threads = threads_a_multiprocessor < 1024 ? threads_a_multiprocessor : 1024;
    return threads / (blocks_for(points, WARP) * WARP);
}
