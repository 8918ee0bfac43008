/* out of bounds: the size of the augmented matrix is used for the plain one. The call fails, and
 * nothing is cleared. */
int main() {
    const size_t n = 16, bytes = n * n * sizeof(float);
    float *d_matrix;
    cudaMalloc(&d_matrix, bytes);
#ifdef FIXED
    cudaMemset(d_matrix, 0, bytes);
#else
    cudaMemset(d_matrix, 0, 2 * bytes); // <-
#endif
    cudaFree(d_matrix);
}
