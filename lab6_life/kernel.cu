/* One generation of the Game of Life on a square torus, with one thread for each cell. */

#define TILE 16 /* a block is TILE x TILE threads */

/* __global__ marks a kernel: a function that the host launches and many GPU threads run. It reads
 * one field and writes another, because a cell's neighbours still need its old state. */
__global__ void life_kernel(unsigned char *next, const unsigned char *cells, int side) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= side || y >= side) return; /* the last blocks may hang over the edge */

    int neighbours = 0;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            /* Past an edge we come back at the other. Add `side` first: in C, -1 % side is -1. */
            int row = (y + dy + side) % side;
            int col = (x + dx + side) % side;
            if (dx != 0 || dy != 0) neighbours += cells[row * side + col];
        }
    }

    /* An empty cell is born with 3 neighbours, and a live one survives with 2 or 3. */
    if (cells[y * side + x] == 0) next[y * side + x] = neighbours == 3;
    else next[y * side + x] = neighbours == 2 || neighbours == 3;
}

/* A .cu file is compiled as C++, and extern "C" lets the C in host.c call this function. */
extern "C" void launch_life(unsigned char *d_next, const unsigned char *d_cells, int side) {
    int blocks = (side + TILE - 1) / TILE; /* along each side, rounded up */
    life_kernel<<<dim3(blocks, blocks), dim3(TILE, TILE)>>>(d_next, d_cells, side);
}
