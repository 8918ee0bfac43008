/* host pointer: the host's array goes to cudaFree. */
int main() {
    char cells[256] = {}, *d_cells;
    cudaMalloc(&d_cells, sizeof cells);
    cudaMemcpy(d_cells, cells, sizeof cells, cudaMemcpyHostToDevice);
#ifdef FIXED
    cudaFree(d_cells);
#else
    cudaFree(cells); // <-
#endif
}
