/* The tuned fractal against the lab's own textbook kernel: no library draws fractals. */
#include <vector>

#include "bench.h"

extern "C" {
#include "../lab5_fractal/driver/canvas.h"
#include "../lab5_fractal/driver/verdict.h"
#include "text.h"
}

constexpr int INSTRUCTIONS_A_STEP = 4;

static void bench_view(const char *job, const fractal_view &view, double target, double ceiling) {
    lab_record unused = {};
    fractal_reference reference = make_reference(&view, &unused);
    fractal_call call = canvas_open(&view, false);
    std::vector<uint32_t> counts(count_pixels(&view));
    size_t bytes = counts.size() * sizeof(uint32_t);
    double steps = 0;
    for (size_t i = 0; i < counts.size(); i++) steps += steps_taken(&view, reference.counts[i]);
    auto check = [&] {
        device_download(counts.data(), call.d_counts, bytes);
        lab_array array = {
            ARRAY_U32, (size_t)view.height, (size_t)view.width, false, counts.data(), {}, 0};
        size_t excused;
        return check_counts(&reference, &array, &excused);
    };
    compare({job,
             format_short("%d", view.width).text,
             "textbook",
             "Gsteps/s",
             1e-6 * steps,
             target,
             [&] { device_poison(call.d_counts, bytes); },
             {[&] { device_must(tuned_fractal(&call)); }, check},
             {[&] { device_must(textbook_fractal(&call)); }, check},
             false,
             ceiling});
    canvas_close(&call);
    free_reference(&reference);
}

void bench_fractal() {
    double ceiling = f64_ceiling() / INSTRUCTIONS_A_STEP;
    bench_view("whole set", {MANDELBROT, 2, 0, 0, {"0"}, {"0"}, 4, 4096, 4096, 4096, F64, 0}, 5,
               ceiling);
    bench_view("seahorses",
               {MANDELBROT, 2, 0, 0, {"-0.7436"}, {"0.1318"}, 0.005, 4096, 4096, 4096, F64, 0}, 2,
               ceiling);
    for (int variant = 1; variant <= FRACTAL_VARIANTS; variant++) {
        fractal_view view = {MANDELBROT, 2, 0, 0, {"0"}, {"0"}, 4, 512, 512, 256, F64, 0};
        apply_variant(&view, variant);
        bench_view(format_short("fractal %d", variant).text, view, 1, 0);
    }
}
