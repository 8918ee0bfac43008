/* warning: uninitialised: 250 / 16 is 15 blocks, so the last ten cells get no thread. */
constexpr int W = 250;

__global__ void fill(int *cells) {
    unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    if (x < W) cells[x] = 1;
}

int main() {
    int cells[W], *d_cells;
    cudaMalloc(&d_cells, sizeof cells);
#ifdef FIXED
    fill<<<(W + 15) / 16, 16>>>(d_cells);
#else
    fill<<<W / 16, 16>>>(d_cells);
#endif
    cudaMemcpy(cells, d_cells, sizeof cells, cudaMemcpyDeviceToHost); // <-
    cudaFree(d_cells);
}
