/* Rung 1: one thread for each pixel, as in kernel.cu.
 * What is new is the variants. Each kind of fractal has its own short loop, once for doubles and
 * once for floats, and the kernel picks one. All threads pick the same, so none of them waits. */
#include "steps.cuh"

static __device__ void escape_f64(fractal_call call, complex_f64 p, size_t i, int n) {
    complex_f64 z = first_z(call, p), c = constant_c(call, p);
    uint32_t count = 1;
    for (; count <= call.iterations && !has_escaped(z); count++) z = escape_step(z, c, n);
    store_escape(call, i, count <= call.iterations ? count : 0, z);
}

static __device__ void escape_f32(fractal_call call, complex_f64 p, size_t i, int n) {
    complex_f32 z = to_f32(first_z(call, p)), c = to_f32(constant_c(call, p));
    uint32_t count = 1;
    for (; count <= call.iterations && !has_escaped(z); count++) z = escape_step(z, c, n);
    store_escape(call, i, count <= call.iterations ? count : 0, z);
}

static __device__ void newton_f64(fractal_call call, complex_f64 z, size_t i, int n) {
    uint32_t count = 1;
    for (; count <= call.iterations && !is_root(z, n); count++) z = newton_step(z, n);
    store_newton(call, i, count <= call.iterations ? count : 0, z);
}

static __device__ void newton_f32(fractal_call call, complex_f32 z, size_t i, int n) {
    uint32_t count = 1;
    for (; count <= call.iterations && !is_root(z, n); count++) z = newton_step(z, n);
    store_newton(call, i, count <= call.iterations ? count : 0, z);
}

static __device__ void escape_deep(fractal_call call, deep_orbit orbit, size_t i) {
    uint32_t count = 1;
    for (; count <= call.iterations && !has_escaped(orbit.z); count++)
        orbit = deep_step(call, orbit);
    store_escape(call, i, count <= call.iterations ? count : 0, orbit.z);
}

static __global__ void pixel_kernel(fractal_call call) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= call.columns || y >= call.rows) return;
    size_t i = (size_t)y * call.columns + x;
    complex_f64 p = point_of(call, x, y);

    /* Given the power as a plain 2, the compiler leaves out the loop that raises z to it. */
    switch (call.precision) {
    case F64:
        if (call.kind == NEWTON) newton_f64(call, p, i, call.power);
        else if (call.power == 2) escape_f64(call, p, i, 2);
        else escape_f64(call, p, i, call.power);
        break;
    case F32:
        if (call.kind == NEWTON) newton_f32(call, to_f32(p), i, call.power);
        else if (call.power == 2) escape_f32(call, p, i, 2);
        else escape_f32(call, p, i, call.power);
        break;
    case DEEP: escape_deep(call, deep_start(call, x, y), i); break;
    }
}

int launch_pixel_kernel(const fractal_call *call, int block_width, int block_height) {
    dim3 block(block_width, block_height);
    dim3 grid(blocks_for(call->columns, block_width), blocks_for(call->rows, block_height));
    pixel_kernel<<<grid, block>>>(*call);
    return LAUNCH_STATUS();
}

int textbook_fractal(const fractal_call *call) { return launch_pixel_kernel(call, 16, 16); }
