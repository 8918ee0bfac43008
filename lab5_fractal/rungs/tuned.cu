/* Rung 5: dynamic scheduling.
 * Near the boundary, neighbours differ so much that half of a warp's lanes wait for the rest. Here
 * a lane whose pixel is done takes another at once. Pixels pass through three stages, each run by a
 * whole warp, with a queue in shared memory between them:
 *
 *     first steps of a new tile -> waiting -> bursts -> ending -> the last burst, in halves
 *
 * Warps stay for the whole picture, and draw their tiles from one counter. */
#include "shortcuts.cuh"

constexpr unsigned WARP = 32, WHOLE_WARP = 0xFFFFFFFF, WARPS = 4, RESIDENT_BLOCKS = 6;
constexpr unsigned THREADS = WARPS * WARP;
constexpr unsigned TILE_ACROSS = 8, TILE_DOWN = WARP / TILE_ACROSS, TILES_A_TICKET = 4;
constexpr int BURSTS_A_ROUND = 3;
constexpr uint32_t WATCH_FROM = 512; /* most pixels that escape are gone by then */

template <class Map> struct Pixel {
    typename Map::Point point;
    uint32_t count, index;
};

/* One warp's. Every lane makes every call, and `wanted` says whether it takes part. */
template <class Map> struct Queue {
    Pixel<Map> *slots; /* room for 2 WARP */
    unsigned size;

    static __device__ unsigned among_lower_lanes(unsigned lanes) {
        return __popc(lanes & ((1U << threadIdx.x % WARP) - 1));
    }

    __device__ void push(bool wanted, const Pixel<Map> &pixel) {
        unsigned lanes = __ballot_sync(WHOLE_WARP, wanted);
        if (wanted) slots[size + among_lower_lanes(lanes)] = pixel;
        size += __popc(lanes);
    }

    __device__ bool pop(bool wanted, Pixel<Map> &pixel) {
        unsigned lanes = __ballot_sync(WHOLE_WARP, wanted), rank = among_lower_lanes(lanes);
        bool served = wanted && rank < size;
        __syncwarp(); /* what other lanes pushed is there */
        if (served) pixel = slots[size - 1 - rank];
        __syncwarp(); /* and is read before a push reuses its slot */
        size -= min(size, (unsigned)__popc(lanes));
        return served;
    }
};

/* A ticket is good for a few tiles, one below the other and far apart, so that few tickets are much
 * slower than the rest. A warp's first ticket is its own number. Each warp draws one too many,
 * which brings the counter round to 0 for the next call. */
struct TileSupply {
    unsigned across, tickets;
    int gap;  /* rows between the tiles of a ticket */
    int x, y; /* of this lane's pixel in the next tile */
    unsigned left;

    __device__ void redeem(unsigned ticket) {
        unsigned lane = threadIdx.x % WARP;
        x = int(ticket % across * TILE_ACROSS + lane % TILE_ACROSS);
        y = int(ticket / across * TILE_DOWN + lane / TILE_ACROSS);
        left = ticket < tickets ? TILES_A_TICKET : 0;
    }

    __device__ void advance(unsigned *counter) {
        y += gap;
        if (--left > 0) return;
        unsigned drawn = threadIdx.x % WARP == 0 ? atomicInc(counter, tickets - 1) : 0;
        redeem(gridDim.x * WARPS + __shfl_sync(WHOLE_WARP, drawn, 0));
    }
};

/* An f64 instruction takes two turns and an integer one takes one. So this finds half of the next
 * z.im, and doubles it by adding 1 to the exponent. On the real axis z.im is left at 0. Elsewhere a
 * 0 would become 2^-1022, which the next sum with c.im loses again. */
template <uint32_t STEPS>
static __device__ __forceinline__ void quick_burst(Complex<double> &z, Complex<double> c) {
    double half_c = 0.5 * c.im;
    unsigned doubling = (unsigned)__double2hiint(c.im) << 1 ? 1U << 20 : 0;
#pragma unroll
    for (uint32_t i = 0; i < STEPS; i++) {
        double half = fma(z.re, z.im, half_c);
        z.re = fma(z.re, z.re, fma(-z.im, z.im, c.re));
        z.im = __hiloint2double((int)((unsigned)__double2hiint(half) + doubling),
                                __double2loint(half));
    }
}

/* That needs c.im to be far above 2^-1022, or z.im to be 0 throughout, as on the real axis. */
static bool quick_bursts_are_exact(const fractal_call &call) {
    if (call.kind == JULIA) return fabs(call.c_im) > 1e-100;
    return call.pixel > 1e-100 && (call.center_im == 0 || fabs(call.center_im) > 1e-100);
}

template <class Map>
constexpr bool HAS_QUICK_BURSTS = Map::QUADRATIC && sizeof(typename Map::Real) == sizeof(double);

/* Takes STEPS steps blind, and keeps them unless the pixel stops in them or runs out of iterations.
 */
template <class Map, uint32_t STEPS>
static __device__ __forceinline__ bool try_burst(const fractal_call &call, Pixel<Map> &pixel) {
    typename Map::Point ahead = pixel.point;
    if constexpr (HAS_QUICK_BURSTS<Map>) quick_burst<STEPS>(ahead.z, ahead.c);
    else burst<Map, STEPS>(call, ahead);
    bool kept = !Map::stops(ahead, call.power) && pixel.count + STEPS <= call.iterations;
    if (kept) pixel.point = ahead, pixel.count += STEPS;
    return kept;
}

template <class Map>
static __device__ void start_tile(const fractal_call &call, TileSupply &supply,
                                  Queue<Map> &waiting) {
    int x = supply.x, y = supply.y;
    Pixel<Map> pixel = {Map::start(call, x, y), 1, (uint32_t)y * call.columns + x};
    bool goes_on = false;
    if (x < call.columns && y < call.rows) {
        if (is_known_interior<Map>(call, pixel.point)) pixel.count = 0;
        else if (escape_is_final<Map>(pixel.point) && try_burst<Map, CAREFUL_STEPS>(call, pixel))
            goes_on = true;
        else step_carefully<Map>(call, pixel.point, pixel.count, call.iterations);
        if (!goes_on) store<Map>(call, pixel.index, pixel.count, pixel.point);
    }
    waiting.push(goes_on, pixel);
    supply.advance(call.d_ticket);
}

/* The end lies within one burst. Halving finds it with four tests, and the same path in every lane.
 */
template <class Map>
static __device__ void finish_pixels(const fractal_call &call, Queue<Map> &ending) {
    Pixel<Map> pixel;
    if (!ending.pop(true, pixel)) return;
    static_assert(BURST == 16);
    try_burst<Map, 8>(call, pixel);
    try_burst<Map, 4>(call, pixel);
    try_burst<Map, 2>(call, pixel);
    try_burst<Map, 1>(call, pixel);
    if (call.d_ends) Map::step(call, pixel.point, call.power);
    store<Map>(call, pixel.index, pixel.count < call.iterations ? pixel.count + 1 : 0, pixel.point);
}

template <class Map>
static __global__ void __launch_bounds__(THREADS, RESIDENT_BLOCKS)
    scheduled_kernel(const fractal_call call, TileSupply supply) {
    __shared__ Pixel<Map> slots[WARPS][2][2 * WARP];
    unsigned warp = threadIdx.x / WARP;
    Queue<Map> waiting = {slots[warp][0], 0}, ending = {slots[warp][1], 0};
    supply.redeem(blockIdx.x * WARPS + warp);
    Pixel<Map> mine = {};
    CycleWatch<typename Map::Real> watch = {};
    bool busy = false;
    for (;;) {
        while (waiting.size < WARP && supply.left > 0) start_tile<Map>(call, supply, waiting);
        if (waiting.pop(!busy, mine)) busy = true, watch.renew_at = 0;
        if (!__any_sync(WHOLE_WARP, busy)) break;

        /* Trading pixels costs about as much as a burst, so it waits for several. */
        bool goes_on = false;
#pragma unroll
        for (int i = 0; i < BURSTS_A_ROUND; i++) goes_on = try_burst<Map, BURST>(call, mine);
        ending.push(busy && !goes_on, mine);
        busy = busy && goes_on;
        if (busy && mine.count > WATCH_FROM && watch.has_returned(mine.point.z, mine.count)) {
            store<Map>(call, mine.index, 0, mine.point);
            busy = false;
        }
        if (ending.size >= WARP) finish_pixels<Map>(call, ending);
    }
    finish_pixels<Map>(call, ending);
}

/* A card with little shared memory, such as a T4, holds fewer than were planned for. */
template <class Map> static int count_resident_blocks(unsigned *blocks) {
    int device, multiprocessors, fitting;
    CUDA_TRY(cudaGetDevice(&device));
    CUDA_TRY(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    CUDA_TRY(
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fitting, scheduled_kernel<Map>, THREADS, 0));
    *blocks = multiprocessors * (fitting < (int)RESIDENT_BLOCKS ? fitting : RESIDENT_BLOCKS);
    return cudaSuccess;
}

/* A picture that hardly fills the card is over when its slowest pixel is, and queues would only
 * delay that. Newton's method and deep zoom have no bursts to schedule. */
struct Scheduled {
    template <class Map> static int run(const fractal_call &call) {
        if constexpr (Map::ESCAPES) {
            static unsigned blocks; /* asked once, as a lab keeps to one card */
            if (blocks == 0)
                if (int status = count_resident_blocks<Map>(&blocks)) return status;
            unsigned across = blocks_for(call.columns, TILE_ACROSS),
                     down = blocks_for(call.rows, TILE_DOWN * TILES_A_TICKET);
            if (across * down >= 4 * WARPS * blocks &&
                (!HAS_QUICK_BURSTS<Map> || quick_bursts_are_exact(call))) {
                scheduled_kernel<Map><<<blocks, THREADS>>>(
                    call, {across, across * down, int(down * TILE_DOWN), 0, 0, 0});
                return LAUNCH_STATUS();
            }
        }
        /* A Julia set has no known interior, and in a few cheap steps looking for cycles only
         * costs. */
        bool is_short = Map::QUADRATIC && call.kind == JULIA && call.iterations <= WATCH_FROM;
        return (is_short ? deferred_fractal : interiors_fractal)(&call);
    }
};

int tuned_fractal(const fractal_call *call) { return dispatch<Scheduled>(*call); }
