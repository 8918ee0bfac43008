/* Rung 2: compact warp tiles. The kernel is rung 1's, and only the shape of a block changes.
 * A warp runs until its slowest pixel is done. In a block 16 wide, its 32 pixels are a strip of
 * 16 x 2. In one 8 wide they are 8 x 4, closer together and so more alike. */
#include "fractal.h"

int tiles_fractal(const fractal_call *call) { return launch_pixel_kernel(call, 8, 16); }
