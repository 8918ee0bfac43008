/* Rung 5: dynamic scheduling.
 * Near the boundary, neighbours differ so much that half of a warp's lanes wait for the rest. Here
 * a lane whose pixel is done takes another at once. Pixels pass through three stages, each run by a
 * whole warp, with a queue in shared memory between them:
 *
 *     new tile: first steps  ->  waiting  ->  bursts  ->  ending  ->  the last burst again, tested
 *
 * Warps stay for the whole picture, and draw their tiles from one counter. */
#include "shortcuts.cuh"

constexpr unsigned WARP = 32, WHOLE_WARP = 0xFFFFFFFF, WARPS = 4, RESIDENT_BLOCKS = 8;
constexpr unsigned TILE_ACROSS = 8, TILE_DOWN = WARP / TILE_ACROSS, TILES_A_TICKET = 4;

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

/* A warp's first ticket is its own number. Each warp draws one ticket too many, which brings the
 * counter round to 0 for the next call. */
struct TileSupply {
    unsigned next, across, tiles;

    __device__ bool is_empty() const { return next >= tiles; }

    __device__ unsigned take(unsigned *counter) {
        unsigned tile = next++, ticket = 0;
        if (next % TILES_A_TICKET != 0 && next < tiles) return tile;
        if (threadIdx.x % WARP == 0)
            ticket = atomicInc(counter, blocks_for(tiles, TILES_A_TICKET) - 1);
        next = (gridDim.x * WARPS + __shfl_sync(WHOLE_WARP, ticket, 0)) * TILES_A_TICKET;
        return tile;
    }
};

template <class Map>
static __device__ void start_tile(const fractal_call &call, TileSupply &supply,
                                  Queue<Map> &waiting) {
    unsigned tile = supply.take(call.d_ticket), lane = threadIdx.x % WARP;
    int x = int(tile % supply.across * TILE_ACROSS + lane % TILE_ACROSS),
        y = int(tile / supply.across * TILE_DOWN + lane / TILE_ACROSS);
    Pixel<Map> pixel = {Map::start(call, x, y), 1, (uint32_t)y * call.columns + x};
    bool goes_on = false;
    if (x < call.columns && y < call.rows) {
        uint32_t careful = escape_is_final<Map>(pixel.point) ? min(CAREFUL_STEPS, call.iterations)
                                                             : call.iterations;
        if (is_known_interior<Map>(call, pixel.point)) pixel.count = 0;
        else goes_on = !step_carefully<Map>(call, pixel.point, pixel.count, careful);
        if (!goes_on) store<Map>(call, pixel.index, pixel.count, pixel.point);
    }
    waiting.push(goes_on, pixel);
}

template <class Map>
static __device__ void finish_pixels(const fractal_call &call, Queue<Map> &ending) {
    Pixel<Map> pixel;
    if (!ending.pop(true, pixel)) return;
    step_carefully<Map>(call, pixel.point, pixel.count, call.iterations);
    store<Map>(call, pixel.index, pixel.count, pixel.point);
}

template <class Map>
static __global__ void __launch_bounds__(WARPS *WARP, RESIDENT_BLOCKS)
    scheduled_kernel(const fractal_call call, unsigned across, unsigned tiles) {
    __shared__ Pixel<Map> slots[WARPS][2][2 * WARP];
    unsigned warp = threadIdx.x / WARP;
    Queue<Map> waiting = {slots[warp][0], 0}, ending = {slots[warp][1], 0};
    TileSupply supply = {(blockIdx.x * WARPS + warp) * TILES_A_TICKET, across, tiles};
    Pixel<Map> mine = {};
    CycleWatch<typename Map::Real> watch = {};
    bool busy = false;
    for (;;) {
        while (waiting.size < WARP && !supply.is_empty()) start_tile<Map>(call, supply, waiting);
        if (waiting.pop(!busy, mine)) busy = true, watch = {mine.point.z, 0};
        if (!__any_sync(WHOLE_WARP, busy)) break;

        bool ends, cycles;
        do {
            typename Map::Point ahead = mine.point;
            burst<Map>(call, ahead);
            ends = busy && (Map::stops(ahead, call.power) || mine.count + BURST > call.iterations);
            if (!ends) mine.point = ahead, mine.count += BURST;
            cycles = busy && !ends && watch.has_returned(mine.point.z, mine.count);
        } while (!__any_sync(WHOLE_WARP, ends || cycles));

        if (cycles) store<Map>(call, mine.index, 0, mine.point);
        ending.push(ends, mine);
        busy = busy && !ends && !cycles;
        if (ending.size >= WARP) finish_pixels<Map>(call, ending);
    }
    finish_pixels<Map>(call, ending);
}

/* A picture that hardly fills the card is over when its slowest pixel is, and queues would only
 * delay that. Newton's method and deep zoom have no bursts to schedule. */
struct Scheduled {
    template <class Map> static int run(const fractal_call &call) {
        if constexpr (Map::ESCAPES) {
            int device, multiprocessors;
            CUDA_TRY(cudaGetDevice(&device));
            CUDA_TRY(
                cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
            unsigned across = blocks_for(call.columns, TILE_ACROSS),
                     tiles = across * blocks_for(call.rows, TILE_DOWN);
            unsigned blocks = multiprocessors * RESIDENT_BLOCKS;
            if (tiles >= 4 * TILES_A_TICKET * WARPS * blocks) {
                scheduled_kernel<Map><<<blocks, WARPS * WARP>>>(call, across, tiles);
                return LAUNCH_STATUS();
            }
        }
        return interiors_fractal(&call);
    }
};

int tuned_fractal(const fractal_call *call) { return dispatch<Scheduled>(*call); }
