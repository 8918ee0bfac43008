/* Rung 5: dynamic scheduling.
 * Near the boundary, neighbours differ so much that half of a warp's lanes wait for the rest. Here
 * a lane whose pixel is done takes another at once. Pixels pass through three stages, each run by a
 * whole warp, with a queue in shared memory between them:
 *
 *     a new tile, while it is alike -> waiting -> bursts -> ending -> the last burst, in halves
 *
 * Warps stay for the whole picture, and draw their tiles from one counter. */
#include "interiors.cuh"

constexpr unsigned WARP = 32, WHOLE_WARP = 0xFFFFFFFF, WARPS = 4, RESIDENT_BLOCKS = 6;
constexpr unsigned THREADS = WARPS * WARP;
constexpr unsigned TILE_ACROSS = 8, TILE_DOWN = WARP / TILE_ACROSS, TILES_A_TICKET = 8;
constexpr int BURSTS_A_ROUND = 3, ENOUGH_LANES = 20;
constexpr uint32_t WATCH_FROM = 512; /* most pixels that escape in squares are gone by then */

/* One warp's. Every lane makes every call, and `wanted` says whether it takes part. */
template <class Real> struct Queue {
    Orbit<Real> *slots; /* room for 2 WARP */
    unsigned size;

    static __device__ unsigned among_lower_lanes(unsigned lanes) {
        return __popc(lanes & ((1U << threadIdx.x % WARP) - 1));
    }

    __device__ void push(bool wanted, const Orbit<Real> &orbit) {
        unsigned lanes = __ballot_sync(WHOLE_WARP, wanted);
        if (wanted) slots[size + among_lower_lanes(lanes)] = orbit;
        size += __popc(lanes);
    }

    __device__ bool pop(bool wanted, Orbit<Real> &orbit) {
        unsigned lanes = __ballot_sync(WHOLE_WARP, wanted), rank = among_lower_lanes(lanes);
        bool served = wanted && rank < size;
        __syncwarp(); /* what other lanes pushed is there */
        if (served) orbit = slots[size - 1 - rank];
        __syncwarp(); /* and is read before a push reuses its slot */
        size -= min(size, (unsigned)__popc(lanes));
        return served;
    }
};

/* A ticket is good for a few tiles of one row, far apart, so that few tickets are much slower than
 * the rest. The rows go from the middle outwards: the slow pixels tend to lie there, and one that
 * started last would leave the card waiting.
 *
 * A warp's first ticket is its own number. Each warp draws one too many, which brings the counter
 * round to 0 for the next call. */
struct TileSupply {
    unsigned across, down; /* in tickets */
    int x, y;              /* of this lane's pixel in the next tile */
    unsigned left;

    __device__ void redeem(unsigned ticket) {
        unsigned lane = threadIdx.x % WARP, turn = ticket / across;
        unsigned row = down / 2 + (turn % 2 ? ~(turn / 2) : turn / 2);
        x = int(ticket % across * TILE_ACROSS + lane % TILE_ACROSS);
        y = int(row * TILE_DOWN + lane / TILE_ACROSS);
        left = turn < down ? TILES_A_TICKET : 0;
    }

    __device__ void advance(unsigned *counter) {
        x += int(across * TILE_ACROSS);
        if (--left > 0) return;
        unsigned drawn = threadIdx.x % WARP == 0 ? atomicInc(counter, across * down - 1) : 0;
        redeem(gridDim.x * WARPS + __shfl_sync(WHOLE_WARP, drawn, 0));
    }
};

template <Step STEP, class Real>
static __device__ void finish_pixels(const fractal_call &call, Queue<Real> &ending) {
    Orbit<Real> orbit;
    if (ending.pop(true, orbit)) take_last_steps<STEP>(call, orbit);
}

/* Most tiles are alike all over and need no trading, so their pixels stay together while enough of
 * them go on. */
template <Step STEP, class Real>
static __device__ void start_tile(const fractal_call &call, int x, int y, Queue<Real> &waiting,
                                  Queue<Real> &ending) {
    Orbit<Real> orbit = start_orbit<Real>(call, x, y);
    bool is_open = x < call.columns && y < call.rows && take_first_steps<STEP>(call, orbit);
    unsigned going = __ballot_sync(WHOLE_WARP, is_open);
    if (!going) return;
    bool goes_on = is_open;
    constexpr int MOST_BURSTS = STEP == ANY_POWER ? 0 : WATCH_FROM / BURST;
#pragma unroll 1
    for (int i = 0; i < MOST_BURSTS && __popc(going) >= ENOUGH_LANES; i++) {
        goes_on = try_burst<BURST, STEP>(call, orbit) && goes_on;
        going = __ballot_sync(WHOLE_WARP, goes_on);
    }
    if (!going) {
        if (is_open) take_last_steps<STEP>(call, orbit);
        return;
    }
    waiting.push(goes_on, orbit);
    ending.push(is_open && !goes_on, orbit);
    if (ending.size >= WARP) finish_pixels<STEP>(call, ending);
}

template <class Real, Step STEP, bool IS_MANDELBROT>
static __global__ void __launch_bounds__(THREADS, RESIDENT_BLOCKS)
    scheduled_kernel(fractal_call call, TileSupply supply) {
    if (IS_MANDELBROT) call.kind = MANDELBROT; /* so the compiler drops the tests of the kind */
    __shared__ Orbit<Real> slots[WARPS][2][2 * WARP], leftovers[THREADS];
    __shared__ unsigned leftover_count;
    if (threadIdx.x == 0) leftover_count = 0;
    __syncthreads(); /* before any warp adds to it */
    unsigned warp = threadIdx.x / WARP;
    Queue<Real> waiting = {slots[warp][0], 0}, ending = {slots[warp][1], 0};
    supply.redeem(blockIdx.x * WARPS + warp);
    Orbit<Real> mine = {};
    CycleWatch<Real> watch = {};
    bool busy = false, is_alone = false;
    for (;;) {
        unsigned idle = __popc(__ballot_sync(WHOLE_WARP, !busy));
        for (; waiting.size < idle && supply.left > 0; supply.advance(call.d_ticket))
            start_tile<STEP>(call, supply.x, supply.y, waiting, ending);
        if (waiting.size == 0 && supply.left == 0) {
            if (is_alone && idle == WARP) break;
            /* Each warp would now go on for long with a few slow pixels, so one takes them all. */
            if (!is_alone) {
                if (busy) leftovers[atomicAdd(&leftover_count, 1U)] = mine;
                __syncthreads(); /* every warp comes here once */
                if (warp != blockIdx.x * WARPS / gridDim.x) break;
                waiting = {leftovers, leftover_count};
                busy = false, is_alone = true;
            }
        }
        if (waiting.pop(!busy, mine)) busy = true, watch.renew_at = 0;

        /* Trading pixels costs about as much as a burst, so it waits for several. */
        bool goes_on = false;
#pragma unroll
        for (int i = 0; i < BURSTS_A_ROUND; i++) goes_on = try_burst<BURST, STEP>(call, mine);
        ending.push(busy && !goes_on, mine);
        busy = busy && goes_on;
        if (busy && (STEP == ANY_POWER || mine.count > WATCH_FROM) && watch.has_returned(mine)) {
            store_escape(call, mine.index, 0, mine.z);
            busy = false;
        }
        if (ending.size >= WARP) finish_pixels<STEP>(call, ending);
    }
    finish_pixels<STEP>(call, ending);
}

template <class Real, Step STEP, bool IS_MANDELBROT = false>
static int schedule(const fractal_call *call) {
    static unsigned blocks; /* asked once, as a lab keeps to one card */
    if (blocks == 0) {
        int device, multiprocessors, fitting;
        CUDA_TRY(cudaGetDevice(&device));
        CUDA_TRY(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
        CUDA_TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
            &fitting, scheduled_kernel<Real, STEP, IS_MANDELBROT>, THREADS, 0));
        /* A card with little shared memory, such as a T4, holds fewer than were planned for. */
        blocks = multiprocessors * (fitting < (int)RESIDENT_BLOCKS ? fitting : RESIDENT_BLOCKS);
    }
    unsigned across = blocks_for(call->columns, TILE_ACROSS * TILES_A_TICKET),
             down = blocks_for(call->rows, TILE_DOWN), tickets = across * down;

    /* A picture that hardly fills the card is over when its slowest pixel is. Queues would only
     * delay that pixel, and in a short run so would a search for cycles. */
    if (tickets < 4 * WARPS * blocks) {
        bool is_short = call->iterations <= WATCH_FROM;
        bool gains_little = call->kind == JULIA || tickets < WARPS * blocks;
        return is_short && gains_little ? deferred_fractal(call) : interiors_fractal(call);
    }
    scheduled_kernel<Real, STEP, IS_MANDELBROT>
        <<<blocks, THREADS>>>(*call, {across, down, 0, 0, 0});
    return LAUNCH_STATUS();
}

int tuned_fractal(const fractal_call *call) {
    if (call->precision == DEEP || call->kind == NEWTON) return deferred_fractal(call);
    if (!allows_quick_squares(call)) return VERSION_OF(schedule, call)(call);
    return call->kind == MANDELBROT ? schedule<double, QUICK_SQUARE, true>(call)
                                    : schedule<double, QUICK_SQUARE>(call);
}
