#include "solution.h"
#include "view.h"

static int starter_fractal(const fractal_call *call) {
    solution_shape shape = {
        .out_bytes = sizeof(uint32_t) * (size_t)call->columns * (size_t)call->rows,
        .whole = {call->columns, call->rows, call->iterations},
        .real = {call->center_re, call->center_im, call->pixel * call->columns}};
    return solution_run(&(solution_call){.shape = shape, .d_out = call->d_counts});
}

static const fractal_rung textbook = {textbook_fractal}, tiles = {tiles_fractal},
                          deferred = {deferred_fractal}, interiors = {interiors_fractal},
                          tuned = {tuned_fractal}, starter = {starter_fractal};

const lab_rung fractal_ladder[] = {
    {"textbook", "one thread a pixel", &textbook, 12, false},
    {"tiles", "warps of 8 x 4 pixels", &tiles, 12, false},
    {"deferred", "16 steps between tests", &deferred, 10, false},
    {"interiors", "known interiors and cycles are skipped", &interiors, 4, false},
    {"tuned", "a free lane takes the next pixel", &tuned, 6, false},
    {"starter", "your own starter.cu; runs only when named", &starter, 12, true},
    {0}};
