/* Rung 3: deferred tests.
 * A quadratic step is four instructions and its test three more, with a branch to wait for. Here a
 * thread takes a burst of 16 steps and tests once. That pays only if the compiler knows the type
 * and the power, and can lay the steps out in a row, so the kernels become templates. */
#include "bursts.cuh"

template <class Real, Step STEP> static __global__ void deferred_kernel(fractal_call call) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= call.columns || y >= call.rows) return;
    Orbit<Real> orbit = start_orbit<Real>(call, x, y);
    uint32_t careful = escape_is_final(orbit) ? min(FIRST_STEPS, call.iterations) : call.iterations;
    if (!step_carefully<STEP>(call, orbit, careful)) {
        for (; orbit.count + BURST <= call.iterations; orbit.count += BURST) {
            Complex<Real> ahead = burst<BURST, STEP>(call, orbit);
            if (has_escaped(ahead)) break;
            orbit.z = ahead;
        }
        step_carefully<STEP>(call, orbit, call.iterations); /* the last burst again */
    }
    store_escape(call, orbit.index, orbit.count, orbit.z);
}

/* Newton's method takes too few steps for bursts. But a root lies on the unit circle, so the costly
 * test can wait until z is near that. NaN, which is what z = 0 leads to, never gets there. */
template <class Real, Step STEP> static __global__ void newton_kernel(fractal_call call) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= call.columns || y >= call.rows) return;
    complex_f64 p = point_of(call, x, y);
    Complex<Real> z = {(Real)p.re, (Real)p.im};
    uint32_t count = 1;
    with_known_power<STEP>(call.power, [&](int n) {
        for (;; count++) {
            Real from_circle = fabs(norm(z) - 1);
            if (from_circle < Real(1e-3) && is_root(z, n)) return;
            if (count == call.iterations || isnan(from_circle)) break;
            z = newton_step(z, n);
        }
        count = 0;
    });
    store_newton(call, (size_t)y * call.columns + x, count, z);
}

int deferred_fractal(const fractal_call *call) {
    if (call->precision == DEEP) return tiles_fractal(call); /* it must look at z in every step */
    void (*kernel)(fractal_call) =
        call->kind == NEWTON ? VERSION_OF(newton_kernel, call) : VERSION_OF(deferred_kernel, call);
    kernel<<<dim3(blocks_for(call->columns, 8), blocks_for(call->rows, 16)), dim3(8, 16)>>>(*call);
    return LAUNCH_STATUS();
}
