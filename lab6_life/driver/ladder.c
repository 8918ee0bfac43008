#include "ladder.h"
#include "rungs.h"
#include "solution.h"

static int starter_life(life_call *call) {
    life_size size = call->cells.size;
    size_t bytes = count_cells(size);
    solution_shape shape = {.out_bytes = bytes,
                            .in_bytes = {bytes, call->d_ground ? bytes : 0},
                            .whole = {size.width, size.height, size.depth, call->birth}};
    return solution_run(
        &(solution_call){shape, call->d_next, .d_in = {call->cells.d_bytes, call->d_ground}});
}

static const life_rung textbook = {{textbook_life, LAYOUT_BYTES},
                                   {textbook_life, LAYOUT_BYTES},
                                   false},
                       tiles = {{tiles_life, LAYOUT_BYTES}, {tiles_life, LAYOUT_BYTES}, false},
                       bits = {{bits_life, LAYOUT_BITS}, {NULL, LAYOUT_BYTES}, false},
                       tuned = {{tuned_bits_life, LAYOUT_BITS},
                                {tuned_bytes_life, LAYOUT_WORDS},
                                false},
                       starter = {{starter_life, LAYOUT_BYTES}, {starter_life, LAYOUT_BYTES}, true};

const lab_rung life_ladder[] = {
    {"textbook", "a byte and a thread a cell", &textbook, 40, false},
    {"tiles", "shared tiles with a halo", &tiles, 25, false},
    {"bits", "one bit a cell", &bits, 0.6, false},
    {"tuned", "many generations a launch, or four cells a word", &tuned, 6, false},
    {"starter", "your own starter.cu; runs only when named", &starter, 30, true},
    {0}};

const lab_rung *rung_named(const char *name) { return ladder_find(life_ladder, name); }
