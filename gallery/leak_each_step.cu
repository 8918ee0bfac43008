/* warning: leak: every generation allocates a buffer, and none is freed. */
int main() {
    for (int generation = 0; generation < 100; generation++) {
        char *d_next;
        cudaMalloc(&d_next, 65536); // <-
        cudaMemset(d_next, 0, 65536);
#ifdef FIXED
        cudaFree(d_next);
#endif
    }
}
