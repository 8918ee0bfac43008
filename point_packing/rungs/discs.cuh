/* Points as soft discs, a thread each, in the square from -1/2 to 1/2.
 *
 * A pressure makes the common diameter D grow, and discs that overlap push each other apart:
 *
 *     energy = sum of overlap^2 / 2 - pressure * D
 *
 * Unlike the least distance, this has a gradient that moves all the points at once. As the
 * pressure falls, the overlaps vanish and D becomes the least distance. */
#pragma once

#include "cuda_try.h"
#include "packing.h"

constexpr int WARP = 32, SMALL_BLOCK = 16, MOST_NEIGHBOURS = 16;

/* Overlaps smaller than this share of a diameter are lost in f32, so there the polish takes over.
 */
constexpr float HARDEST = 1e-4F;

/* A small block has no idle threads and sums without shuffles. A larger one has whole warps. */
inline int threads_for(int points) {
    return points <= SMALL_BLOCK ? points : blocks_for(points, WARP) * WARP;
}

template <class Real> struct alignas(2 * sizeof(Real)) Pair { Real x, y; };

/* Every thread gets the same two results, combined in a fixed order. A barrier must pass between
 * two calls. */
template <class Real, class Combine>
__device__ Pair<Real> block_fold(Pair<Real> own, Combine combine) {
    __shared__ Pair<Real> parts[WARP];
    unsigned count = blockDim.x;
    if (count <= SMALL_BLOCK) {
        parts[threadIdx.x] = own;
    } else {
        /* After one exchange, even lanes carry x and odd lanes y, which halves the shuffles. */
        bool odd = threadIdx.x & 1;
        Real value = combine(odd ? own.y : own.x, __shfl_xor_sync(~0U, odd ? own.x : own.y, 1));
#pragma unroll
        for (int flip = 2; flip < WARP; flip *= 2)
            value = combine(value, __shfl_xor_sync(~0U, value, flip));
        if (threadIdx.x % WARP < 2)
            (odd ? parts[threadIdx.x / WARP].y : parts[threadIdx.x / WARP].x) = value;
        count /= WARP;
    }
    __syncthreads();
    Pair<Real> total = parts[0];
#pragma unroll 1
    for (unsigned i = 1; i < count; i++)
        total = {combine(total.x, parts[i].x), combine(total.y, parts[i].y)};
    return total;
}

struct Add {
    template <class Real> __device__ Real operator()(Real a, Real b) const { return a + b; }
};

struct Larger {
    template <class Real> __device__ Real operator()(Real a, Real b) const { return max(a, b); }
};

__device__ inline float inverse_root(float x) { return rsqrtf(x); }
__device__ inline double inverse_root(double x) { return rsqrt(x); }

template <class Real> struct Discs {
    using Point = Pair<Real>;

    /* A disc lists those within REACH diameters. That holds until one has moved by SLACK, or the
     * diameter has grown by GROWTH. */
    static constexpr Real REACH = 1.45, SLACK = 0.2, GROWTH = 1.05;
    /* The stiffest packing, the hexagonal one, makes a longer step unstable. */
    static constexpr Real STEP = 0.15;

    Point *shown; /* in shared memory: where every disc is */
    int count;
    Point at = {};
    Real diameter = 0;

    uint16_t *neighbours; /* room for MOST_NEIGHBOURS, the thread's own */
    int listed = 0;
    Point listed_at = {};
    Real listed_diameter = 0;

    __device__ Discs(Point *shared, int points, uint16_t *list)
        : shown(shared), count(points), neighbours(list) {}

    __device__ bool is_disc() const { return (int)threadIdx.x < count; }
    __device__ static Real inside(Real x) { return min(max(x, Real(-0.5)), Real(0.5)); }
    __device__ static Real squared(Real x, Real y) { return x * x + y * y; }

    /* About the distance that `count` points can keep. It sets the scale of pressures and moves. */
    __device__ Real spacing() const { return Real(1.07) / (sqrt((Real)count) - Real(0.65)); }

    __device__ void show() {
        if (is_disc()) shown[threadIdx.x] = at;
        __syncthreads();
    }

    __device__ void list_neighbours(Point place, Real size) {
        listed = 0;
        listed_at = place;
        listed_diameter = size;
        for (int other = 0; other < count && is_disc(); other++) {
            if (squared(place.x - shown[other].x, place.y - shown[other].y) >=
                    REACH * REACH * size * size ||
                other == (int)threadIdx.x)
                continue;
            if (listed < MOST_NEIGHBOURS) neighbours[listed++] = (uint16_t)other;
            else listed_diameter = 0; /* in a crowd, the list is made again until it is whole */
        }
    }

    struct Push {
        Point force;
        Real overlap, overlap_squared;
    };

    /* Puts every disc at its `place`, and returns what the others do to this one. */
    __device__ Push feel(Point place, Real size) {
        if (is_disc()) shown[threadIdx.x] = place;
        Real slack = SLACK * listed_diameter;
        bool is_outdated = squared(place.x - listed_at.x, place.y - listed_at.y) > slack * slack ||
                           size > GROWTH * listed_diameter;
        if (__syncthreads_or(is_outdated)) list_neighbours(place, max(size, spacing() / 2));
        Push push = {};
#pragma unroll 2
        for (int i = 0; i < listed; i++) {
            Point other = shown[neighbours[i]];
            Real dx = place.x - other.x, dy = place.y - other.y;
            Real square = squared(dx, dy) + Real(1e-30), inverse = inverse_root(square);
            Real overlap = max(size - square * inverse, Real(0));
            push.force.x += overlap * inverse * dx;
            push.force.y += overlap * inverse * dy;
            push.overlap += overlap;
            push.overlap_squared += overlap * overlap;
        }
        return push;
    }

    /* Gradient descent with Nesterov's momentum, which is dropped whenever it leads uphill.
     * `softness` is about the overlap, in diameters, that the pressure causes. It ends when the
     * force on every disc is under `tolerance` of such an overlap. */
    __device__ Real relax(Real softness, Real tolerance, int most_steps) {
        Real typical = softness * spacing(), settled = STEP * tolerance * typical;
        Real per_contact = Real(0.25) / (Real)count; /* each of about 2P is felt twice */
        Point ahead = at;
        Real diameter_ahead = diameter, run = 0;
        for (int step = 1; step <= most_steps; step++) {
            Push push = feel(ahead, diameter_ahead);
            Point next = {inside(ahead.x + STEP * push.force.x),
                          inside(ahead.y + STEP * push.force.y)};
            Point pushed = {next.x - ahead.x, next.y - ahead.y},
                  moved = {next.x - at.x, next.y - at.y};
            Point sums =
                block_fold<Real>({push.overlap, pushed.x * moved.x + pushed.y * moved.y}, Add());
            Real growth = STEP * (typical - per_contact * sums.x),
                 next_diameter = diameter_ahead + growth;
            bool is_downhill =
                sums.y + growth * (next_diameter - diameter) / (2 * per_contact) >= 0;
            run = is_downhill ? run + 1 : 0;
            Real momentum = (Real)__fdividef((float)run, (float)run + 3);
            ahead = {next.x + momentum * moved.x, next.y + momentum * moved.y};
            diameter_ahead = next_diameter + momentum * (next_diameter - diameter);
            at = next;
            diameter = next_diameter;
            if (step % 8 == 0 && !__syncthreads_or(squared(pushed.x, pushed.y) + growth * growth >
                                                   settled * settled))
                break;
        }
        return unpressed_distance();
    }

    /* The least distance that the discs would reach with no pressure, if they kept their contacts.
     */
    __device__ Real unpressed_distance() {
        Push push = feel(at, diameter);
        Real walls = squared(at.x - inside(at.x), at.y - inside(at.y));
        Point sums = block_fold<Real>({push.overlap, push.overlap_squared + 2 * walls}, Add());
        return sums.x > 0 ? diameter - sums.y / sums.x : diameter;
    }

    /* The squared distance from `place` to the nearest disc but `ignored`. */
    __device__ Real clearance(Point place, int ignored) const {
        Real least = 4;
        for (int other = 0; other < count; other++)
            if (other != ignored)
                least = min(least, squared(place.x - shown[other].x, place.y - shown[other].y));
        return least;
    }
};

int polish_candidates(const tuned_call &call);
