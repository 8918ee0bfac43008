/* Rung 2: the search stays on the device.
 * Rung 1 spends its time on copies and launches. Here a block keeps its configuration in shared
 * memory and makes many steps a launch. A thread takes a point, so there is no table of pairs. */
#include "cuda_try.h"
#include "moves.h"
#include "packing.h"

static __device__ float squared_distance(float2 a, float2 b) {
    float dx = a.x - b.x, dy = a.y - b.y;
    return fmaf(dx, dx, dy * dy);
}

/* Every thread gets the score. Floats that are not negative are ordered like their bits. */
static __device__ float block_score(const float2 *points, int *least) {
    unsigned own = threadIdx.x;
    if (own == 0) *least = __float_as_int(INFINITY);
    __syncthreads(); /* the points and `least` are ready */
    float nearest = INFINITY;
    for (unsigned other = 0; other < own; other++)
        nearest = fminf(nearest, squared_distance(points[own], points[other]));
    atomicMin(least, __float_as_int(nearest));
    __syncthreads(); /* everyone has had a say */
    return sqrtf(__int_as_float(*least));
}

static __global__ void climb_kernel(const packing_round round, float2 *all_points, float *scores) {
    extern __shared__ float2 points[];
    __shared__ int least[2]; /* used in turns, so that a slow thread can still read the last one */
    int own = (int)threadIdx.x, config = (int)blockIdx.x;
    float2 *home = &all_points[(size_t)config * round.points + own], kept = points[own] = *home;
    float score = block_score(points, &least[1]);
    for (int step = 0; step < round.steps; step++) {
        packing_move move =
            choose_move(step_bits(round.seed, config, round.first_step + step), round.points);
        float2 tried =
            move.point == own ? make_float2(moved(kept.x, move.dx), moved(kept.y, move.dy)) : kept;
        points[own] = tried;
        float new_score = block_score(points, &least[step % 2]);
        if (new_score >= score) score = new_score, kept = tried;
    }
    *home = kept;
    if (own == 0) scores[config] = score;
}

int resident_steps(packing_round round, float *d_points, float *d_scores) {
    climb_kernel<<<round.configs, round.points, round.points * sizeof(float2)>>>(
        round, (float2 *)d_points, d_scores);
    return LAUNCH_STATUS();
}
