#include "ladder.h"
#include "rungs.h"
#include "solution.h"

static int starter_life(life_call *call) {
    life_size size = call->cells.size;
    size_t bytes = count_cells(size);
    solution_shape shape = {.out_bytes = bytes,
                            .in_bytes = {bytes, call->ground.d_bytes ? bytes : 0},
                            .whole = {size.width, size.height, size.depth, call->births[0]}};
    return solution_run(
        &(solution_call){shape, call->d_next, .d_in = {call->cells.d_bytes, call->ground.d_bytes}});
}

static const life_rung textbook = {.step = textbook_life}, tiles = {.step = tiles_life},
                       bits = {.step = bits_life, .packs_bits = true},
                       tuned = {.step = tuned_life, .packs_bits = true},
                       starter = {.step = starter_life, .makes_births = true};

const lab_rung life_ladder[] = {
    {"textbook", "a byte and a thread a cell", &textbook, 40, false},
    {"tiles", "shared tiles with a halo", &tiles, 25, false},
    {"bits", "32 cells a word, in bit planes", &bits, 0.6, false},
    {"tuned", "many generations a launch, in registers", &tuned, 6, false},
    {"starter", "your own starter.cu; runs only when named", &starter, 30, true},
    {0}};

const lab_rung *rung_named(const char *name) { return ladder_find(life_ladder, name); }
