/* device pointer: a copy's destination comes first. */
int main() {
    int values[32] = {}, *d_values;
    cudaMalloc(&d_values, sizeof values);
#ifdef FIXED
    cudaMemcpy(d_values, values, sizeof values, cudaMemcpyHostToDevice);
#else
    cudaMemcpy(values, d_values, sizeof values, cudaMemcpyHostToDevice); // <-
#endif
    cudaFree(d_values);
}
