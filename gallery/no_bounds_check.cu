/* out of bounds: 250 x 150 is not a whole number of blocks, and the spare threads write too. */
constexpr int W = 250, H = 150;

__global__ void clear(unsigned char *cells) {
    unsigned x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
#ifdef FIXED
    if (x >= W || y >= H) return;
#endif
    cells[y * W + x] = 0; // <-
}

int main() {
    unsigned char *d_cells;
    cudaMalloc(&d_cells, W * H);
    clear<<<dim3((W + 15) / 16, (H + 15) / 16), dim3(16, 16)>>>(d_cells);
    cudaFree(d_cells);
}
