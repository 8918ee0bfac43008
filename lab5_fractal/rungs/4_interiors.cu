/* Rung 4: less work for the pixels that last longest.
 * Those inside the set never escape, and cost the most. Many can be recognised early: by where they
 * lie, or by an orbit that has closed. A view of the boundary has hardly any of them, so the slow
 * pixels that remain get a cheaper step, and find their end by halving. interiors.cuh has each. */
#include "interiors.cuh"

/* A look for a cycle costs as much as two squares, so those go three bursts between looks. */
template <Step STEP, class Real>
static __device__ bool try_bursts(const fractal_call &call, Orbit<Real> &orbit) {
    for (int i = 0; i < (STEP == ANY_POWER ? 1 : 3); i++)
        if (!try_burst<BURST, STEP>(call, orbit)) return false;
    return true;
}

template <class Real, Step STEP> static __global__ void interiors_kernel(fractal_call call) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= call.columns || y >= call.rows) return;
    Orbit<Real> orbit = start_orbit<Real>(call, x, y);
    if (!take_first_steps<STEP>(call, orbit)) return;

    CycleWatch<Real> watch = {};
    bool is_cycle = false;
    while (!is_cycle && try_bursts<STEP>(call, orbit)) is_cycle = watch.has_returned(orbit);
    __syncwarp(); /* lanes leave the loop one by one, and should take their last steps together */
    if (is_cycle) store_escape(call, orbit.index, 0, orbit.z);
    else take_last_steps<STEP>(call, orbit);
}

int interiors_fractal(const fractal_call *call) {
    if (call->precision == DEEP || call->kind == NEWTON) return deferred_fractal(call);
    void (*kernel)(fractal_call) = VERSION_OF(interiors_kernel, call);
    if (allows_quick_squares(call)) kernel = interiors_kernel<double, QUICK_SQUARE>;
    kernel<<<dim3(blocks_for(call->columns, 8), blocks_for(call->rows, 16)), dim3(8, 16)>>>(*call);
    return LAUNCH_STATUS();
}
