#include "shortcuts.cuh"

/* Rung 3: deferred tests.
 * A quadratic step is four instructions and its test three more, with a branch to wait for. Here a
 * thread takes 16 steps blind and tests once.
 *
 * Rung 4: skipping interiors.
 * The pixels that never stop cost the most, and many can be recognised early: by where they lie, or
 * by an orbit that has closed. */
template <class Map, bool SKIP_INTERIORS>
static __device__ uint32_t count_in_bursts(const fractal_call &call, typename Map::Point &point) {
    if (SKIP_INTERIORS && is_known_interior<Map>(call, point)) return 0;
    uint32_t count = 1, careful = escape_is_final<Map>(point) ? min(CAREFUL_STEPS, call.iterations)
                                                              : call.iterations;
    if (step_carefully<Map>(call, point, count, careful)) return count;

    CycleWatch<typename Map::Real> watch = {};
    for (; count + BURST <= call.iterations; count += BURST) {
        typename Map::Point ahead = point;
        burst<Map, BURST>(call, ahead);
        if (Map::stops(ahead, call.power)) break;
        point = ahead;
        if (SKIP_INTERIORS && watch.has_returned(point.z, count)) return 0;
    }
    step_carefully<Map>(call, point, count, call.iterations);
    return count;
}

template <class Map, bool SKIP_INTERIORS>
static __global__ void deferred_kernel(const fractal_call call) {
    int x = (int)(blockIdx.x * blockDim.x + threadIdx.x),
        y = (int)(blockIdx.y * blockDim.y + threadIdx.y);
    if (x >= call.columns || y >= call.rows) return;
    typename Map::Point point = Map::start(call, x, y);
    uint32_t count;
    if constexpr (Map::ESCAPES) count = count_in_bursts<Map, SKIP_INTERIORS>(call, point);
    else count = count_without_bursts<Map>(call, point);
    store<Map>(call, (size_t)y * call.columns + x, count, point);
}

template <bool SKIP_INTERIORS> struct Deferred {
    template <class Map> static int run(const fractal_call &call) {
        dim3 grid(blocks_for(call.columns, 8), blocks_for(call.rows, 16));
        deferred_kernel<Map, SKIP_INTERIORS && Map::ESCAPES><<<grid, dim3(8, 16)>>>(call);
        return LAUNCH_STATUS();
    }
};

int deferred_fractal(const fractal_call *call) { return dispatch<Deferred<false>>(*call); }
int interiors_fractal(const fractal_call *call) { return dispatch<Deferred<true>>(*call); }
