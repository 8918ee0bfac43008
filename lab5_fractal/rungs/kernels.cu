#include "maps.cuh"

/* Rung 1: one thread for each pixel, which iterates until its point stops. */
template <class Map> static __global__ void pixel_kernel(const fractal_call call) {
    int x = (int)(blockIdx.x * blockDim.x + threadIdx.x),
        y = (int)(blockIdx.y * blockDim.y + threadIdx.y);
    if (x >= call.columns || y >= call.rows) return;
    typename Map::Point point = Map::start(call, x, y);
    uint32_t count = count_from<Map>(call, point, 1, call.power);
    store<Map>(call, (size_t)y * call.columns + x, count, point);
}

template <int ACROSS, int DOWN> struct InBlocks {
    template <class Map> static int run(const fractal_call &call) {
        dim3 grid(blocks_for(call.columns, ACROSS), blocks_for(call.rows, DOWN));
        pixel_kernel<Map><<<grid, dim3(ACROSS, DOWN)>>>(call);
        return LAUNCH_STATUS();
    }
};

int textbook_fractal(const fractal_call *call) { return dispatch<InBlocks<16, 16>>(*call); }

/* Rung 2: compact warp tiles.
 * A warp runs until its slowest pixel is done. In a block 16 wide, its 32 pixels are a strip of
 * 16 x 2. In one 8 wide they are 8 x 4, closer together and so more alike. */
int tiles_fractal(const fractal_call *call) { return dispatch<InBlocks<8, 16>>(*call); }
