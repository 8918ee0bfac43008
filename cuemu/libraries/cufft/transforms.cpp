/* cuFFT lays its data out as FFTW does, so a plan here only remembers what FFTW will be asked. */
#include <fftw3.h>
#include <mutex>

#include "../../runtime/library_call.h"
#include "include/cufft.h"

using namespace cuemu;

namespace {

/* One side of a transform. Without `sizes`, its elements follow each other. */
struct Layout {
    std::vector<int> sizes = {};
    int stride = 1, distance = 0;
};

struct Plan {
    std::vector<int> sizes = {}; /* empty until the plan is made */
    cufftType type = CUFFT_C2C;
    int batch = 1;
    Layout in = {}, out = {};
    cudaStream_t stream = nullptr;
};

struct Plans {
    std::mutex lock;
    std::map<cufftHandle, Plan> by_handle;
    cufftHandle last = 0;
};

Plans &plans() {
    static Plans *only = new Plans; /* outlives the program's static destructors */
    return *only;
}

Plan *find(cufftHandle handle) {
    std::lock_guard<std::mutex> hold(plans().lock);
    auto found = plans().by_handle.find(handle);
    return found == plans().by_handle.end() ? nullptr : &found->second;
}

/* A real transform has n / 2 + 1 complex numbers in a row. In place, a real row has room for them.
 */
int row_length(const Plan &plan, bool is_real) {
    bool is_halved = !is_real && plan.type != CUFFT_C2C && plan.type != CUFFT_Z2Z;
    return is_halved ? plan.sizes.back() / 2 + 1 : plan.sizes.back();
}

Layout complete(const Plan &plan, Layout layout, bool is_real, bool is_in_place) {
    if (!layout.sizes.empty()) return layout;
    layout = {plan.sizes, 1, 1};
    layout.sizes.back() =
        is_real && is_in_place ? 2 * row_length(plan, false) : row_length(plan, is_real);
    for (int size : layout.sizes) layout.distance *= size;
    return layout;
}

/* Adds each row of the data, or each element where there is a stride. */
void describe(Operands &operands, LibraryOperand whole, const Plan &plan, const Layout &layout,
              size_t length) {
    size_t size = whole.width, step = size * layout.stride, rank = plan.sizes.size();
    size_t planes = rank > 2 ? plan.sizes[0] : 1, rows = rank > 1 ? plan.sizes[rank - 2] : 1;
    for (size_t member = 0; member < (size_t)plan.batch; member++) {
        for (size_t row = 0; row < planes * rows; row++) {
            size_t first =
                (row / rows * (rank > 2 ? layout.sizes[1] : 0) + row % rows) * layout.sizes.back();
            LibraryOperand &one = operands.emplace_back(whole);
            one.start = static_cast<const char *>(whole.start) + member * layout.distance * size +
                        first * step;
            if (layout.stride == 1) one.width *= length;
            else one.rows = length, one.pitch = step;
        }
    }
}

void run(fftwf_plan plan) { fftwf_execute(plan), fftwf_destroy_plan(plan); }
void run(fftw_plan plan) { fftw_execute(plan), fftw_destroy_plan(plan); }

/* `last` is what FFTW's planner takes after the layouts. */
template <class In, class Out, class Planner, class... Last>
cufftResult execute(const char *call, cufftHandle handle, cufftType type, void *in, void *out,
                    Planner planner, Last... last) {
    if (!find(handle) || find(handle)->sizes.empty()) return CUFFT_INVALID_PLAN;
    Plan plan = *find(handle);
    if (plan.type != type) return CUFFT_INVALID_TYPE;
    if (!in || !out) return CUFFT_INVALID_VALUE;
    constexpr bool REAL_IN = std::is_floating_point_v<In>, REAL_OUT = std::is_floating_point_v<Out>;
    Layout from = complete(plan, plan.in, REAL_IN, in == out),
           to = complete(plan, plan.out, REAL_OUT, in == out);
    Operands operands;
    describe(operands, reads("the input", in, sizeof(In)), plan, from, row_length(plan, REAL_IN));
    describe(operands, writes("the output", out, sizeof(Out)), plan, to,
             row_length(plan, REAL_OUT));
    auto transform = [=] {
        auto made =
            planner((int)plan.sizes.size(), plan.sizes.data(), plan.batch, static_cast<In *>(in),
                    from.sizes.data(), from.stride, from.distance, static_cast<Out *>(out),
                    to.sizes.data(), to.stride, to.distance, last..., FFTW_ESTIMATE);
        if (!made) give_up("FFTW cannot do a transform of this layout.");
        run(made);
    };
    return call_library(call, plan.stream, operands, transform) ? CUFFT_EXEC_FAILED : CUFFT_SUCCESS;
}

} // namespace

cufftResult cufftCreate(cufftHandle *plan) {
    if (!plan) return CUFFT_INVALID_VALUE;
    std::lock_guard<std::mutex> hold(plans().lock);
    plans().by_handle[ *plan = ++plans().last];
    return CUFFT_SUCCESS;
}

cufftResult cufftDestroy(cufftHandle plan) {
    std::lock_guard<std::mutex> hold(plans().lock);
    return plans().by_handle.erase(plan) ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream) {
    if (!find(plan)) return CUFFT_INVALID_PLAN;
    find(plan)->stream = stream;
    return CUFFT_SUCCESS;
}

cufftResult cufftGetSize(cufftHandle plan, size_t *work_bytes) {
    if (work_bytes) *work_bytes = 0;
    return find(plan) ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftMakePlanMany(cufftHandle plan, CUEMU_MANY, size_t *work_bytes) {
    Plan *made = find(plan);
    if (!made) return CUFFT_INVALID_PLAN;
    if (int kind = type & ~0x40; kind != CUFFT_C2C && kind != CUFFT_R2C && kind != CUFFT_C2R)
        return CUFFT_INVALID_TYPE;
    if (rank < 1 || rank > 3 || !sizes) return CUFFT_INVALID_VALUE;
    double elements = batch;
    for (int i = 0; i < rank; i++) elements *= std::max(sizes[i], 0);
    if (elements < 1 || elements / batch > INT32_MAX / 2) return CUFFT_INVALID_SIZE;
    *made = {{sizes, sizes + rank}, type, batch, {}, {}, made->stream};
    if (in_sizes && out_sizes) {
        if (in_stride < 1 || out_stride < 1) return CUFFT_INVALID_VALUE;
        made->in = {{in_sizes, in_sizes + rank}, in_stride, in_distance};
        made->out = {{out_sizes, out_sizes + rank}, out_stride, out_distance};
    }
    return cufftGetSize(plan, work_bytes);
}

cufftResult cufftMakePlan1d(cufftHandle plan, int nx, cufftType type, int batch,
                            size_t *work_bytes) {
    return cufftMakePlanMany(plan, 1, &nx, nullptr, 1, 0, nullptr, 1, 0, type, batch, work_bytes);
}

cufftResult cufftMakePlan2d(cufftHandle plan, int nx, int ny, cufftType type, size_t *work_bytes) {
    int sizes[] = {nx, ny};
    return cufftMakePlanMany(plan, 2, sizes, nullptr, 1, 0, nullptr, 1, 0, type, 1, work_bytes);
}

cufftResult cufftMakePlan3d(cufftHandle plan, int nx, int ny, int nz, cufftType type,
                            size_t *work_bytes) {
    int sizes[] = {nx, ny, nz};
    return cufftMakePlanMany(plan, 3, sizes, nullptr, 1, 0, nullptr, 1, 0, type, 1, work_bytes);
}

cufftResult cufftPlan1d(cufftHandle *plan, int nx, cufftType type, int batch) {
    return cufftCreate(plan) ? CUFFT_INVALID_VALUE
                             : cufftMakePlan1d(*plan, nx, type, batch, nullptr);
}

cufftResult cufftPlan2d(cufftHandle *plan, int nx, int ny, cufftType type) {
    return cufftCreate(plan) ? CUFFT_INVALID_VALUE : cufftMakePlan2d(*plan, nx, ny, type, nullptr);
}

cufftResult cufftPlan3d(cufftHandle *plan, int nx, int ny, int nz, cufftType type) {
    return cufftCreate(plan) ? CUFFT_INVALID_VALUE
                             : cufftMakePlan3d(*plan, nx, ny, nz, type, nullptr);
}

cufftResult cufftPlanMany(cufftHandle *plan, CUEMU_MANY) {
    if (cufftResult result = cufftCreate(plan)) return result;
    return cufftMakePlanMany(*plan, rank, sizes, in_sizes, in_stride, in_distance, out_sizes,
                             out_stride, out_distance, type, batch, nullptr);
}

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex *in, cufftComplex *out, int direction) {
    if (direction != CUFFT_FORWARD && direction != CUFFT_INVERSE) return CUFFT_INVALID_VALUE;
    return execute<fftwf_complex, fftwf_complex>(__func__, plan, CUFFT_C2C, in, out,
                                                 fftwf_plan_many_dft, direction);
}

cufftResult cufftExecR2C(cufftHandle plan, cufftReal *in, cufftComplex *out) {
    return execute<float, fftwf_complex>(__func__, plan, CUFFT_R2C, in, out,
                                         fftwf_plan_many_dft_r2c);
}

cufftResult cufftExecC2R(cufftHandle plan, cufftComplex *in, cufftReal *out) {
    return execute<fftwf_complex, float>(__func__, plan, CUFFT_C2R, in, out,
                                         fftwf_plan_many_dft_c2r);
}

cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex *in, cufftDoubleComplex *out,
                         int direction) {
    if (direction != CUFFT_FORWARD && direction != CUFFT_INVERSE) return CUFFT_INVALID_VALUE;
    return execute<fftw_complex, fftw_complex>(__func__, plan, CUFFT_Z2Z, in, out,
                                               fftw_plan_many_dft, direction);
}

cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal *in, cufftDoubleComplex *out) {
    return execute<double, fftw_complex>(__func__, plan, CUFFT_D2Z, in, out,
                                         fftw_plan_many_dft_r2c);
}

cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex *in, cufftDoubleReal *out) {
    return execute<fftw_complex, double>(__func__, plan, CUFFT_Z2D, in, out,
                                         fftw_plan_many_dft_c2r);
}
